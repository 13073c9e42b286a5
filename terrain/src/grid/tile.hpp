// One rectangle of stored ground. Its coordinates are its own: it does not know where it stands.
#pragma once

#include <cstddef>
#include <cstdint>

#include "grid/bounds_tree.hpp"
#include "grid/buffer.hpp"
#include "grid/hole_mask.hpp"
#include "grid/sample_coding.hpp"

namespace terrain::detail {

/// The level of the node that covers the largest tile. Every tile has the levels up to this one,
/// however small it is, so that it can take any place in a world.
constexpr int largest_tile_level = 5;

/// A vector load that starts at any sample may read this many bytes past the last one.
constexpr std::size_t sample_padding = 64;

class Tile {
 public:
  /// Its samples are unset until they are written.
  Tile(std::int32_t columns, std::int32_t rows, const SampleCoding& coding,
       const Allocator& allocator);

  std::int32_t columns() const { return columns_; }
  std::int32_t rows() const { return rows_; }

  /// Row 0 first, as `SampleCoding` stores them.
  const std::byte* samples() const { return samples_.data(); }
  const BoundsTree& bounds() const { return bounds_; }

  /// Stores a rectangle of samples of the tile's own type, whose rows start `stride` samples
  /// apart. The bounds are stale until `refresh_bounds` has covered the cells around them.
  template <class Sample>
  void write_samples(const GridRect& samples, const Sample* values, std::size_t stride);
  void refresh_bounds(const GridRect& cells);

  std::size_t cell_index(std::int32_t column, std::int32_t row) const {
    return static_cast<std::size_t>(row) * static_cast<std::size_t>(columns_ - 1) +
           static_cast<std::size_t>(column);
  }

  std::size_t memory_bytes() const;

  HoleMask holes;
  Buffer<MaterialId> materials;  ///< One for each cell, or none while all are 0.

 private:
  std::int32_t columns_;
  std::int32_t rows_;
  SampleCoding coding_;
  Buffer<std::byte> samples_;
  BoundsTree bounds_;
};

}  // namespace terrain::detail
