// A vertex's normal is that of the mean slope of the triangles around it. Each counts by its angle
// at the vertex, on a square cell, so that all four cells have the same say whatever their
// diagonals.
#pragma once

#include <array>
#include <cstdint>

#include "grid/grid.hpp"

namespace terrain::detail {

/// A cell, and what it adds to the normal at each of its corners.
struct ShadedCell {
  /// Beyond the map's borders there is no ground, and nothing to wait for.
  ShadedCell() { cell.loaded = true; }

  ShadedCell(const Grid& grid, std::int32_t column, std::int32_t row) : ShadedCell() {
    if (!grid.has_cell(column, row)) {
      return;
    }
    cell = grid.cell(column, row);
    // The grid's scales apply to samples, and a cell holds heights.
    const SlopeScale scale = grid.slope_scale(row);
    const float per_height = grid.coding.scale != 0 ? 1 / grid.coding.scale : 0;
    for (int half = 0; half < 2; ++half) {
      if (cell.has(half)) {
        const int corner = cell.right_angle(half);
        const Point<float> normal = {
            (cell.heights[corner & 2] - cell.heights[corner | 1]) * (scale.x * per_height),
            (cell.heights[corner & 1] - cell.heights[corner | 2]) * (scale.y * per_height), 1};
        shares[corner] = normal * 2;
        shares[corner ^ 1] = shares[corner ^ 1] + normal;
        shares[corner ^ 2] = shares[corner ^ 2] + normal;
      }
    }
  }

  Cell cell;
  std::array<Point<float>, 4> shares{};
};

/// The normal, of any length, at the vertex between four cells. Zero if no triangle touches it.
inline Point<float> vertex_normal(const ShadedCell& south_west, const ShadedCell& south_east,
                                  const ShadedCell& north_west, const ShadedCell& north_east) {
  return south_west.shares[3] + south_east.shares[2] + north_west.shares[1] + north_east.shares[0];
}

/// In double precision, where the squares of the steepest slopes still fit.
inline Point<double> unit_normal(const Point<float>& normal) {
  const Point<double> wide = convert<double>(normal);
  return wide * (1 / length(wide));
}

}  // namespace terrain::detail
