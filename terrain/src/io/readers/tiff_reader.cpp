// The pixels of a TIFF's first full-size image, for the usual kinds, which we decode faster than
// GDAL does. The rest are left to GDAL, and so is all that the pixels of a GeoTIFF mean.
#include <algorithm>

#include "io/readers/readers.hpp"
#include "io/readers/tiff_blocks.hpp"

namespace terrain::detail {
namespace {

struct TiffNumber {
  int sample_format;
  int bits;
  ValueType type;
};

constexpr auto tiff_numbers = std::to_array<TiffNumber>({
    {SAMPLEFORMAT_UINT, 1, ValueType::u8},
    {SAMPLEFORMAT_UINT, 2, ValueType::u8},
    {SAMPLEFORMAT_UINT, 4, ValueType::u8},
    {SAMPLEFORMAT_UINT, 8, ValueType::u8},
    {SAMPLEFORMAT_UINT, 16, ValueType::u16},
    {SAMPLEFORMAT_UINT, 32, ValueType::u32},
    {SAMPLEFORMAT_INT, 8, ValueType::i8},
    {SAMPLEFORMAT_INT, 16, ValueType::i16},
    {SAMPLEFORMAT_INT, 32, ValueType::i32},
    {SAMPLEFORMAT_IEEEFP, 16, ValueType::f32},
    {SAMPLEFORMAT_IEEEFP, 32, ValueType::f32},
    {SAMPLEFORMAT_IEEEFP, 64, ValueType::f64},
});

std::optional<ValueType> tiff_value_type(int sample_format, int bits) {
  const int format = sample_format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : sample_format;
  for (const TiffNumber& number : tiff_numbers) {
    if (number.sample_format == format && number.bits == bits) {
      return number.type;
    }
  }
  return std::nullopt;
}

std::vector<Colour> tiff_palette(const TiffFile& file, int bits) {
  std::array<std::uint16_t*, 3> levels{};
  file.check(TIFFGetField(file.get(), TIFFTAG_COLORMAP, levels.data(), &levels[1], &levels[2]) !=
             0);
  std::vector<Colour> palette(std::size_t{1} << bits, Colour{0, 0, 0, 255});
  for (std::size_t i = 0; i < palette.size(); ++i) {
    for (std::size_t channel = 0; channel < levels.size(); ++channel) {
      palette[i][channel] = static_cast<std::uint8_t>(levels[channel][i] >> 8);
    }
  }
  return palette;
}

bool second_channel_is_alpha(const TiffFile& file) {
  std::uint16_t count = 0;
  std::uint16_t* kinds = nullptr;
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  return count == 1 && kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

std::optional<PixelFormat> tiff_pixel_format(const TiffFile& file, int bits) {
  const std::optional<ValueType> type =
      tiff_value_type(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits);
  const int channels = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  int photometric = file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
  if (photometric == PHOTOMETRIC_YCBCR &&
      file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    file.check(TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0);
    photometric = PHOTOMETRIC_RGB;
  }
  const bool has_palette = photometric == PHOTOMETRIC_PALETTE;
  if (!type || photometric > PHOTOMETRIC_PALETTE || (channels != 1 && (bits < 8 || has_palette)) ||
      (has_palette && bits > 8) ||
      TIFFIsCODECConfigured(file.field<std::uint16_t>(TIFFTAG_COMPRESSION)) == 0) {
    return std::nullopt;
  }

  const bool is_image = channels == 1 || (channels == 2 && second_channel_is_alpha(file)) ||
                        (photometric == PHOTOMETRIC_RGB && (channels == 3 || channels == 4));
  PixelFormat format =
      is_image ? PixelFormat::image(*type, channels) : PixelFormat::bands(*type, channels);
  format.packed_bits = bits < 8 ? bits : 0;
  if (has_palette) {
    format.type = ValueType::u8;
    format.palette = tiff_palette(file, bits);
  }
  return format;
}

class TiffReader final : public RasterReader {
 public:
  explicit TiffReader(ByteSource& source) : file_(source) {}

  /// False for a kind that is left to GDAL.
  bool open(ByteSource& source, const LoadOptions& options) {
    raster.format = MapFormat::tiff;
    raster.reads_rows_alone = true;
    raster.set_size(file_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                    file_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    raster.bits = file_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const std::optional<PixelFormat> pixel = tiff_pixel_format(file_, raster.bits);
    if (!pixel) {
      return false;
    }
    raster.pixel = *pixel;
    raster.is_lossy = file_.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
    if (raster.bits < 8 && raster.pixel.palette.empty()) {
      raster.highest_value = (1 << raster.bits) - 1;
    }
    raster.has_gis_tags = file_.has_gis_tags() ||
                          (TIFFLastDirectory(file_.get()) == 0 && TiffFile(source).go_to_mask());
    read_orientation();
    blocks_ = std::make_unique<TiffBlocks>(file_, raster, options.max_samples);
    raster.block_columns = blocks_->block_columns();
    raster.block_rows = blocks_->block_rows();
    return !blocks_->has_gaps();
  }

  void decode(SampleWriter& writer) override {
    blocks_->read(writer.window(),
                  [&](Run run, const std::byte* pixels) { writer.write(run, pixels); });
  }

 private:
  void read_orientation() {
    const int orientation = file_.field<std::uint16_t>(TIFFTAG_ORIENTATION);
    if (orientation != ORIENTATION_TOPLEFT && orientation != ORIENTATION_BOTLEFT &&
        !raster.has_gis_tags) {
      refuse_data("the TIFF is rotated or mirrored by its orientation tag; save it upright");
    }
    raster.bottom_up = orientation == ORIENTATION_BOTLEFT;
  }

  TiffFile file_;
  std::unique_ptr<TiffBlocks> blocks_;
};

}  // namespace

ReaderPointer open_tiff(ByteSource& source, const LoadOptions& options) {
  auto reader = std::make_unique<TiffReader>(source);
  return reader->open(source, options) ? std::move(reader) : nullptr;
}

}  // namespace terrain::detail
