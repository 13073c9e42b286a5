// Single triangles of the implicit mesh, written out.
#pragma once

#include "grid/grid.hpp"
#include "terrain/surface.hpp"

namespace terrain::detail {

/// A half's corners, counter-clockwise seen from above, starting at the right angle.
inline std::array<int, 3> corners_in_order(const Cell& cell, int half, UpAxis up) {
  const int first = cell.right_angle(half);
  // Under the anti diagonal both legs point the same way, so x comes before y. Swapping the up
  // axis mirrors the frame, which turns the order round.
  const bool x_first = (cell.anti != 0) == (up == UpAxis::z);
  return {first, first ^ (x_first ? 1 : 2), first ^ (x_first ? 2 : 1)};
}

/// A half that `cell`, the one at (column, row), has.
Triangle triangle_in(const Grid& grid, const Cell& cell, std::int32_t column, std::int32_t row,
                     int half);

}  // namespace terrain::detail
