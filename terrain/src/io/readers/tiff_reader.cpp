// TIFF: the first full-size image, its pixel format, and the mask that may follow it.
#include <algorithm>

#include "io/readers/geotiff_tags.hpp"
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

ValueType tiff_value_type(int sample_format, int bits) {
  const int format = sample_format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : sample_format;
  for (const TiffNumber& number : tiff_numbers) {
    if (number.sample_format == format && number.bits == bits) {
      return number.type;
    }
  }
  refuse_data("TIFF samples of ", bits, " bits in sample format ", sample_format,
              " are not supported; save them as 16-bit integers or 32-bit floats");
}

std::vector<Colour> tiff_palette(const TiffFile& file, int bits) {
  std::array<std::uint16_t*, 3> levels{};
  file.check(bits <= 8 && TIFFGetField(file.get(), TIFFTAG_COLORMAP, levels.data(), &levels[1],
                                       &levels[2]) != 0);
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

PixelFormat tiff_pixel_format(const TiffFile& file, int bits) {
  const ValueType type = tiff_value_type(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits);
  const int channels = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  int photometric = file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
  if (photometric == PHOTOMETRIC_YCBCR &&
      file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    file.check(TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0);
    photometric = PHOTOMETRIC_RGB;
  }
  const bool has_palette = photometric == PHOTOMETRIC_PALETTE;
  if (photometric > PHOTOMETRIC_PALETTE || (channels != 1 && (bits < 8 || has_palette))) {
    refuse_data("a TIFF of colour model ", photometric, " with ", channels, " channels of ", bits,
                " bits is not supported; save it as greyscale");
  }

  const bool is_image = channels == 1 || (channels == 2 && second_channel_is_alpha(file)) ||
                        (photometric == PHOTOMETRIC_RGB && (channels == 3 || channels == 4));
  PixelFormat format =
      is_image ? PixelFormat::image(type, channels) : PixelFormat::bands(type, channels);
  format.packed_bits = bits < 8 ? bits : 0;
  if (has_palette) {
    format.type = ValueType::u8;
    format.palette = tiff_palette(file, bits);
  }
  return format;
}

/// An image of its own within the file, which is 0 where the map has a void.
class TiffMask {
 public:
  /// Null if the map has none.
  static std::unique_ptr<TiffMask> find(ByteSource& source, const Raster& map,
                                        std::uint64_t max_samples) {
    auto file = std::make_unique<TiffFile>(source);
    return file->go_to_mask() ? std::make_unique<TiffMask>(std::move(file), map, max_samples)
                              : nullptr;
  }

  TiffMask(std::unique_ptr<TiffFile> file, const Raster& map, std::uint64_t max_samples)
      : file_(std::move(file)),
        raster_(shape_of(*file_, map)),
        blocks_(*file_, raster_, max_samples) {}

  void apply(SampleWriter& writer) {
    blocks_.read_rows(writer.first_row(), writer.end_row(), [&](Run run, const std::byte* bits) {
      for (std::int32_t i = 0; i < run.count; ++i) {
        if (bits == nullptr || (std::to_integer<int>(bits[i / 8]) & 0x80 >> i % 8) == 0) {
          writer.write_voids({run.row, run.column + i, 1});
        }
      }
    });
  }

 private:
  static Raster shape_of(const TiffFile& file, const Raster& map) {
    Raster mask;
    mask.set_size(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                  file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    mask.bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    mask.pixel.packed_bits = 1;
    if (mask.columns != map.columns || mask.rows != map.rows || mask.bits != 1 ||
        file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) != 1) {
      refuse_data("the TIFF's mask is not one bit for each pixel; mark the voids with a nodata ",
                  "value instead, as gdalwarp -dstnodata does");
    }
    return mask;
  }

  std::unique_ptr<TiffFile> file_;
  Raster raster_;
  TiffBlocks blocks_;
};

class TiffReader final : public RasterReader {
 public:
  TiffReader(ByteSource& source, const LoadOptions& options) : file_(source) {
    raster.format = MapFormat::tiff;
    raster.reads_rows_alone = true;
    raster.set_size(file_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                    file_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    raster.bits = file_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    raster.pixel = tiff_pixel_format(file_, raster.bits);
    if (raster.bits < 8 && raster.pixel.palette.empty()) {
      raster.highest_value = (1 << raster.bits) - 1;
    }
    const auto channel = static_cast<std::size_t>(options.channel.value_or(Channel::r));
    read_geotiff_tags(file_, raster.pixel.place.at(channel), raster);
    read_orientation();
    blocks_ = std::make_unique<TiffBlocks>(file_, raster, options.max_samples);
    if (TIFFLastDirectory(file_.get()) == 0) {
      mask_ = TiffMask::find(source, raster, options.max_samples);
    }
    // GIS tools mark the voids of an elevation model so. In a mere picture, alpha means nothing.
    hides_by_alpha_ = raster.georeference && !options.channel && !raster.pixel.unnamed_bands &&
                      raster.pixel.place[3] != PixelFormat::absent;
    raster.has_gaps = blocks_->has_gaps() || mask_ != nullptr || hides_by_alpha_;
  }

  void decode(SampleWriter& writer) override {
    blocks_->read_rows(writer.first_row(), writer.end_row(), [&](Run run, const std::byte* pixels) {
      if (pixels == nullptr) {
        writer.write_voids(run);
      } else {
        writer.write(run, pixels);
        if (hides_by_alpha_) {
          void_transparent(writer, run, pixels);
        }
      }
    });
    if (mask_) {
      mask_->apply(writer);
    }
  }

 private:
  void void_transparent(SampleWriter& writer, Run run, const std::byte* pixels) const {
    const int bytes = value_bytes(raster.pixel.type);
    const std::byte* alpha = pixels + raster.pixel.place[3] * bytes;
    for (std::int32_t i = 0; i < run.count; ++i, alpha += raster.pixel.channels * bytes) {
      if (std::count(alpha, alpha + bytes, std::byte{0}) == bytes) {
        writer.write_voids({run.row, run.column + i, 1});
      }
    }
  }

  void read_orientation() {
    const int orientation = file_.field<std::uint16_t>(TIFFTAG_ORIENTATION);
    if (raster.georeference || orientation == ORIENTATION_TOPLEFT) {
      return;
    }
    if (orientation != ORIENTATION_BOTLEFT) {
      refuse_data("the TIFF is rotated or mirrored by its orientation tag; save it upright");
    }
    raster.bottom_up = true;
  }

  TiffFile file_;
  std::unique_ptr<TiffBlocks> blocks_;
  std::unique_ptr<TiffMask> mask_;
  bool hides_by_alpha_ = false;
};

}  // namespace

ReaderPointer open_tiff(ByteSource& source, const LoadOptions& options) {
  return std::make_unique<TiffReader>(source, options);
}

}  // namespace terrain::detail
