// The pixels of a TIFF. They come in blocks, which are tiles or strips of the full width.
#include <algorithm>
#include <cmath>
#include <limits>

#include "io/readers/geotiff_tags.hpp"
#include "io/readers/readers.hpp"
#include "io/sample_writer.hpp"

namespace terrain::detail {
namespace {

ValueType tiff_value_type(int sample_format, int bits) {
  const bool is_signed = sample_format == SAMPLEFORMAT_INT;
  if (sample_format == SAMPLEFORMAT_IEEEFP) {
    if (bits == 16 || bits == 32 || bits == 64) {
      return bits == 64 ? ValueType::f64 : ValueType::f32;
    }
  } else if (is_signed || sample_format == SAMPLEFORMAT_UINT ||
             sample_format == SAMPLEFORMAT_VOID) {
    if (bits == 8 || (!is_signed && (bits == 1 || bits == 2 || bits == 4))) {
      return is_signed ? ValueType::i8 : ValueType::u8;
    }
    if (bits == 16) {
      return is_signed ? ValueType::i16 : ValueType::u16;
    }
    if (bits == 32) {
      return is_signed ? ValueType::i32 : ValueType::u32;
    }
  }
  refuse_data("TIFF samples of ", bits, " bits in sample format ", sample_format,
              " are not supported; save them as 16-bit integers or 32-bit floats");
}

float widen_half(std::uint16_t half) {
  constexpr int special_exponent = 31;
  const int exponent = half >> 10 & 31;
  const int fraction = half & 1023;
  float magnitude = fraction == 0 ? std::numeric_limits<float>::infinity()
                                  : std::numeric_limits<float>::quiet_NaN();
  if (exponent != special_exponent) {
    const int digits = exponent == 0 ? fraction : 1024 + fraction;
    magnitude = std::ldexp(static_cast<float>(digits), std::max(exponent, 1) - 25);
  }
  return half >> 15 != 0 ? -magnitude : magnitude;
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

class TiffReader final : public RasterReader {
 public:
  TiffReader(ByteSource& source, const LoadOptions& options) : source_(source), file_(source) {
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
    read_blocks(options.max_samples);
  }

  void decode(SampleWriter& writer) override {
    if (block_error_) {
      throw Refusal(*block_error_);
    }
    const std::int32_t first_top = writer.first_row() / block_rows_ * block_rows_;
    for (std::int32_t top = first_top; top < writer.end_row(); top += block_rows_) {
      const std::int32_t rows = std::min(block_rows_, raster.rows - top);
      for (std::int32_t left = 0; left < raster.columns; left += block_columns_) {
        const std::byte* const pixels = read_block(left, top, rows);
        const std::int32_t columns = std::min(block_columns_, raster.columns - left);
        for (std::int32_t row = 0; row < rows; ++row) {
          const Run run{top + row, left, columns};
          if (pixels == nullptr) {
            writer.write_voids(run);
          } else {
            writer.write(run, pixels + row * raster.pixel.row_bytes(block_columns_));
          }
        }
      }
    }
  }

 private:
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

  void read_blocks(std::uint64_t max_samples) {
    TIFF* const tiff = file_.get();
    tiled_ = TIFFIsTiled(tiff) != 0;
    if (file_.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
      planes_ = raster.pixel.channels;
    }
    const auto whole_height = static_cast<std::uint32_t>(raster.rows);
    const std::uint64_t columns =
        tiled_ ? file_.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : raster.columns;
    const std::uint64_t rows =
        tiled_ ? file_.field<std::uint32_t>(TIFFTAG_TILELENGTH)
               : std::min(file_.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), whole_height);
    raster.check_block(columns, rows);
    block_columns_ = static_cast<std::int32_t>(columns);
    block_rows_ = static_cast<std::int32_t>(rows);

    // These wait for `decode`, so that a map past the limit is refused for that first.
    try {
      check_blocks(max_samples);
    } catch (const Refusal& refusal) {
      block_error_ = Error{refusal.code(), refusal.what()};
    }
  }

  void check_blocks(std::uint64_t max_samples) {
    const std::uint64_t pixels = static_cast<std::uint64_t>(block_columns_) * block_rows_;
    constexpr std::uint64_t usual_block_pixels = std::uint64_t{1} << 20;
    const std::uint64_t images = (raster.pixel.channels + 3) / 4;  // Counted as RGBA.
    if (pixels > std::max(max_samples, usual_block_pixels) / images) {
      refuse(ErrorCode::too_large, "a block of ", block_columns_, "x", block_rows_, " pixels with ",
             raster.pixel.channels, " channels is too large: the limit is ", max_samples,
             " samples; raise it with --max-samples if the file is sound");
    }
    TIFF* const tiff = file_.get();
    const std::uint32_t blocks = tiled_ ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    source_.require(blocks);
    for (std::uint32_t block = 0; block < blocks; ++block) {
      int failed = 0;
      const std::uint64_t bytes = TIFFGetStrileByteCountWithErr(tiff, block, &failed);
      file_.check(failed == 0);
      const std::uint64_t offset = TIFFGetStrileOffset(tiff, block);
      if (bytes == 0 && offset != 0) {
        refuse_data("the file is damaged: block ", block, " has a place but no length");
      }
      source_.require(std::max({offset, bytes, offset + bytes}));
      raster.has_gaps = raster.has_gaps || bytes == 0;
    }
  }

  /// The first `rows` rows of a block, in the raster's pixel format. Null if it is not stored.
  const std::byte* read_block(std::int32_t left, std::int32_t top, std::int32_t rows) {
    TIFF* const tiff = file_.get();
    const std::size_t plane_values =
        static_cast<std::size_t>(block_columns_) * raster.pixel.channels / planes_;
    const std::size_t plane_bytes = (plane_values * raster.bits + 7) / 8 * rows;
    stored_.resize(plane_bytes);
    for (int plane = 0; plane < planes_; ++plane) {
      const auto sample = static_cast<std::uint16_t>(plane);
      const std::uint32_t block = tiled_ ? TIFFComputeTile(tiff, left, top, 0, sample)
                                         : TIFFComputeStrip(tiff, top, sample);
      if (raster.has_gaps && TIFFGetStrileByteCount(tiff, block) == 0) {
        return nullptr;
      }
      const auto wanted = static_cast<tmsize_t>(plane_bytes);
      const auto read = tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
      file_.check(read(tiff, block, stored_.data(), wanted) == wanted);
      if (planes_ == 1 && !has_halves()) {
        return stored_.data();
      }
      interleave(plane, plane_values * rows);
    }
    return interleaved_.data();
  }

  bool has_halves() const { return raster.bits == 16 && raster.pixel.type == ValueType::f32; }

  /// Moves one plane's values to their places among the pixels, widening half floats.
  void interleave(int plane, std::size_t count) {
    const std::size_t size = value_bytes(raster.pixel.type);
    interleaved_.resize(count * planes_ * size);
    for (std::size_t i = 0; i < count; ++i) {
      std::byte* const place = &interleaved_[(i * planes_ + plane) * size];
      if (has_halves()) {
        const float value = widen_half(unaligned<std::uint16_t>(&stored_[2 * i]));
        std::memcpy(place, &value, sizeof value);
      } else {
        std::memcpy(place, &stored_[i * size], size);
      }
    }
  }

  ByteSource& source_;
  TiffFile file_;
  bool tiled_ = false;
  int planes_ = 1;
  std::int32_t block_columns_ = 0;
  std::int32_t block_rows_ = 0;
  std::optional<Error> block_error_;
  Buffer<std::byte> stored_;
  Buffer<std::byte> interleaved_;
};

}  // namespace

ReaderPointer open_tiff(ByteSource& source, const LoadOptions& options) {
  return std::make_unique<TiffReader>(source, options);
}

}  // namespace terrain::detail
