// The pixels of a TIFF image. They come in blocks, which are tiles or strips of the full width.
#pragma once

#include <functional>

#include "io/readers/tiff_file.hpp"
#include "io/sample_writer.hpp"

namespace terrain::detail {

class TiffBlocks {
 public:
  /// Gets pixels in the raster's format.
  using Visitor = std::function<void(Run run, const std::byte* pixels)>;

  /// Of the image that `file` stands at, whose size, bits and pixel format `raster` has.
  TiffBlocks(const TiffFile& file, const Raster& raster, std::uint64_t max_samples);

  /// Whether some block is not stored at all. Such an image cannot be read here.
  bool has_gaps() const { return has_gaps_; }
  std::int32_t block_columns() const { return block_columns_; }
  std::int32_t block_rows() const { return block_rows_; }
  /// Visits the blocks that hold any of these pixels.
  void read(const GridRect& window, const Visitor& visit);

 private:
  void check_blocks(std::uint64_t max_samples);
  /// The first `rows` rows of a block.
  const std::byte* read_block(std::int32_t left, std::int32_t top, std::int32_t rows);
  void prepare_to_inflate(std::int32_t rows);
  bool has_halves() const { return raster_.bits == 16 && raster_.pixel.type == ValueType::f32; }
  /// Moves one plane's values to their places among the pixels, widening half floats.
  void interleave(int plane, std::size_t count);

  const TiffFile& file_;
  const Raster& raster_;
  bool tiled_;
  bool has_gaps_ = false;
  int planes_ = 1;
  std::int32_t block_columns_ = 0;
  std::int32_t block_rows_ = 0;
  std::optional<Error> block_error_;
  Buffer<std::byte> stored_;
  Buffer<std::byte> interleaved_;
};

}  // namespace terrain::detail
