#include "io/readers/tiff_blocks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/option_names.hpp"

namespace terrain::detail {
namespace {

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

}  // namespace

TiffBlocks::TiffBlocks(const TiffFile& file, const Raster& raster, std::uint64_t max_samples)
    : file_(file), raster_(raster), tiled_(TIFFIsTiled(file.get()) != 0) {
  if (file_.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
    planes_ = raster_.pixel.channels;
  }
  const auto whole_height = static_cast<std::uint32_t>(raster_.rows);
  const std::uint64_t columns =
      tiled_ ? file_.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : raster_.columns;
  const std::uint64_t rows =
      tiled_ ? file_.field<std::uint32_t>(TIFFTAG_TILELENGTH)
             : std::min(file_.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), whole_height);
  raster_.check_block(columns, rows);
  block_columns_ = static_cast<std::int32_t>(columns);
  block_rows_ = static_cast<std::int32_t>(rows);

  // Errors in blocks wait for `read`, so that a map that is too large is refused for its size.
  try {
    check_blocks(max_samples);
  } catch (const Refusal& refusal) {
    block_error_ = refusal.error();
  }
}

void TiffBlocks::read(const GridRect& window, const Visitor& visit) {
  if (block_error_) {
    throw Refusal(*block_error_);
  }
  const std::uint64_t row_bytes = raster_.pixel.row_bytes(block_columns_);
  for (std::int32_t top = window.row - window.row % block_rows_; top < window.row + window.rows;
       top += block_rows_) {
    const std::int32_t rows = std::min(block_rows_, raster_.rows - top);
    for (std::int32_t left = window.column; left < window.column + window.columns;
         left += block_columns_) {
      const std::byte* const pixels = read_block(left, top, rows);
      const std::int32_t columns = std::min(block_columns_, raster_.columns - left);
      for (std::int32_t row = 0; row < rows; ++row) {
        visit({top + row, left, columns}, pixels + row * row_bytes);
      }
    }
  }
}

void TiffBlocks::check_blocks(std::uint64_t max_samples) {
  const std::uint64_t pixels = static_cast<std::uint64_t>(block_columns_) * block_rows_;
  constexpr std::uint64_t usual_block_pixels = std::uint64_t{1} << 20;
  const std::uint64_t images = (raster_.pixel.channels + 3) / 4;  // Counted as RGBA.
  if (pixels > std::max(max_samples, usual_block_pixels) / images) {
    refuse(ErrorCode::too_large, "a block of ", block_columns_, "x", block_rows_, " pixels with ",
           raster_.pixel.channels, " channels is too large: the limit is ", max_samples,
           " samples; raise it with ", option::max_samples, " if the file is sound");
  }
  TIFF* const tiff = file_.get();
  const std::uint32_t blocks = tiled_ ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  file_.source().require(blocks);
  for (std::uint32_t block = 0; block < blocks; ++block) {
    int failed = 0;
    const std::uint64_t bytes = TIFFGetStrileByteCountWithErr(tiff, block, &failed);
    file_.check(failed == 0);
    const std::uint64_t offset = TIFFGetStrileOffset(tiff, block);
    if (bytes == 0 && offset != 0) {
      refuse_data("the file is damaged: block ", block, " has a place but no length");
    }
    file_.source().require(std::max({offset, bytes, offset + bytes}));
    has_gaps_ = has_gaps_ || bytes == 0;
  }
}

const std::byte* TiffBlocks::read_block(std::int32_t left, std::int32_t top, std::int32_t rows) {
  TIFF* const tiff = file_.get();
  const std::size_t plane_values =
      static_cast<std::size_t>(block_columns_) * raster_.pixel.channels / planes_;
  const std::size_t plane_bytes = (plane_values * raster_.bits + 7) / 8 * rows;
  stored_.resize(plane_bytes);
  for (int plane = 0; plane < planes_; ++plane) {
    const auto sample = static_cast<std::uint16_t>(plane);
    const std::uint32_t block =
        tiled_ ? TIFFComputeTile(tiff, left, top, 0, sample) : TIFFComputeStrip(tiff, top, sample);
    prepare_to_inflate(rows);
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

// Through libdeflate, libtiff accepts a block that holds more than it was asked for, but leaves the
// end of the output unwritten. Writers that pad the last strip make such blocks, and zlib reads
// them.
void TiffBlocks::prepare_to_inflate(std::int32_t rows) {
  const int compression = file_.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (compression != COMPRESSION_ADOBE_DEFLATE && compression != COMPRESSION_DEFLATE) {
    return;
  }
  std::fill(stored_.begin(), stored_.end(), std::byte{0});
  if (!tiled_ &&
      static_cast<std::uint32_t>(rows) < file_.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP)) {
    file_.check(TIFFSetField(file_.get(), TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB) != 0);
  }
}

void TiffBlocks::interleave(int plane, std::size_t count) {
  const std::size_t size = value_bytes(raster_.pixel.type);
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

}  // namespace terrain::detail
