// Where a sweep's results go, and where the few samples that it cannot decide get a line each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "base/point.hpp"
#include "terrain/vector.hpp"
#include "visibility/view.hpp"

namespace terrain::detail {

/// A word for each row of a block, with a bit for each sample.
using BlockBits = std::array<std::uint16_t, block_cells>;

/// Fills either a mask or least heights. Those are in place already for what is never seen.
class Findings {
 public:
  /// One of `mask` and `heights` is null. The options have a window.
  Findings(const Terrain& terrain, const Point<double>& eye, const ViewOptions& options,
           std::uint8_t* mask, float* heights)
      : terrain_(terrain), eye_(eye), options_(options), mask_(mask), heights_(heights) {}

  bool wants_heights() const { return heights_ != nullptr; }

  void set_height(std::int32_t column, std::int32_t row, float height) {
    heights_[index_of(column, row)] = height;
  }

  /// For the block of an octant's samples from (i,j) on. Only samples of the window have a bit.
  void mark_visible(const Octant& octant, std::int32_t i, std::int32_t j, BlockBits seen);

  /// Answers for a sample of the window with a line of its own, now or by `finish`.
  void trace(std::int32_t column, std::int32_t row);

  /// Returns how many samples depend on a missing tile.
  std::size_t finish();

 private:
  static constexpr std::size_t batch_size = 128;

  std::ptrdiff_t index_of(std::int32_t column, std::int32_t row) const {
    const GridRect& window = options_.window;
    return (std::ptrdiff_t{row} - window.row) * window.columns + column - window.column;
  }

  void note_unknown(std::ptrdiff_t index);
  void trace_waiting();

  const Terrain& terrain_;
  Point<double> eye_;  ///< In the world, with z up.
  const ViewOptions& options_;
  std::uint8_t* mask_;
  float* heights_;
  std::size_t unknown_ = 0;

  std::size_t waiting_ = 0;
  std::array<Vec3d, batch_size> targets_;
  std::array<std::ptrdiff_t, batch_size> indices_;

  /// The part of a merged mask that holds this call's marks.
  std::ptrdiff_t first_mark_ = std::numeric_limits<std::ptrdiff_t>::max();
  std::ptrdiff_t last_mark_ = -1;
};

}  // namespace terrain::detail
