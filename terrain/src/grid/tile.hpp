// One rectangle of stored ground. Its coordinates are its own: it does not know where it stands.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/buffer.hpp"
#include "grid/attribute.hpp"
#include "grid/bounds_tree.hpp"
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
  /// Its samples are unset until they are filled in.
  Tile(std::int32_t columns, std::int32_t rows, const SampleCoding& coding,
       const Allocator& allocator);

  /// The same ground with the same heights, from 16-bit samples into floats.
  Tile(const Tile& narrow, const SampleCoding& floats);

  /// What `memory_bytes` will be while such a tile has no holes, materials or layers.
  static std::size_t bare_bytes(std::int32_t columns, std::int32_t rows,
                                const SampleCoding& coding);

  std::int32_t columns() const { return columns_; }
  std::int32_t rows() const { return rows_; }
  GridRect all_samples() const { return {0, 0, columns_, rows_}; }

  /// Row 0 first, as `SampleCoding` stores them.
  const std::byte* samples() const { return samples_.data(); }
  const BoundsTree& bounds() const { return bounds_; }

  /// Makes every sample void, for the first time. The coding must hold voids.
  void fill_with_voids() noexcept;

  /// Room for all samples, of the tile's own type, and for `sample_padding` bytes more. Writing
  /// them here and calling `fill_in_place` does what `fill` does, without a copy.
  std::byte* unfilled_samples() { return samples_.data(); }
  void fill_in_place() noexcept;

  // These three take samples of the tile's own type.

  /// Stores samples for the first time, with the bounds of the cells within them.
  template <class Sample>
  void fill(const GridRect& samples, Rows<const Sample> values) noexcept;
  /// Changes samples, with the bounds of every cell that touches them.
  template <class Sample>
  void rewrite(const GridRect& samples, Rows<const Sample> values) noexcept;
  template <class Sample>
  void read(const GridRect& samples, Rows<Sample> values) const noexcept;

  void read_heights(const GridRect& samples, Rows<float> heights) const noexcept;
  /// A sample's own value, or NaN for a void.
  float value_at(std::int32_t column, std::int32_t row) const;
  /// For a value that the coding holds. Afterwards, call `update_bounds_around`.
  void set_value(std::int32_t column, std::int32_t row, float value) noexcept;
  /// Brings the bounds of every cell that touches these samples up to date.
  void update_bounds_around(const GridRect& samples) noexcept;

  /// Whether it is all void, and has no holes, materials or layers.
  bool is_blank() const;
  std::size_t memory_bytes() const;

  HoleMask holes;
  Attribute<MaterialId> materials;                   ///< For each cell.
  std::array<Attribute<float>, layer_count> layers;  ///< For each sample.

 private:
  template <class Stored>
  Rows<const Stored> stored(const GridRect& samples) const;
  template <class Sample>
  void store(const GridRect& samples, Rows<const Sample> values);
  void update_bounds(const GridRect& cells);

  std::int32_t columns_;
  std::int32_t rows_;
  SampleCoding coding_;
  Buffer<std::byte> samples_;
  BoundsTree bounds_;
};

}  // namespace terrain::detail
