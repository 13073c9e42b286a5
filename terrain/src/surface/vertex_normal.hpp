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
  void read(const Grid& grid, std::int32_t column, std::int32_t row) {
    if (!grid.has_cell(column, row)) {
      // Beyond the map's borders there is no ground, and nothing to wait for.
      *this = {{.loaded = true}};
      return;
    }
    const Cell source = grid.cell(column, row);
    const auto [south_west, south_east, north_west, north_east] = source.heights;
    const std::array<float, 2> falls_y = {south_west - north_west, south_east - north_east};
    // The grid's scales apply to samples, and a cell holds heights.
    const SlopeScale scale = grid.slope_scale(row);
    const float per_height = grid.coding().scale != 0 ? 1 / grid.coding().scale : 0;
    const auto normal_of = [&](int half, float fall_x) {
      const float fall_y = falls_y[leg_column(half, source.anti)];
      if (is_nan(fall_x + fall_y) || source.is_cut(half)) {
        return Point<float>();
      }
      Slopes falls = {fall_x * (scale.x * per_height), fall_y * (scale.y * per_height)};
      if (grid.stretch_varies()) [[unlikely]] {
        falls = stretched_slopes(grid.layout, column, row, falls);
      }
      return Point<float>{falls.x, falls.y, 1};
    };
    const Point<float> south = normal_of(0, south_west - south_east);
    const Point<float> north = normal_of(1, north_west - north_east);

    shares[source.right_angle(0)] = south * 2;
    shares[source.right_angle(1)] = north * 2;
    for (const int corner : diagonal_corners(source.anti)) {
      shares[corner] = south + north;
    }
    // Field by field: a wide copy of what was just written piecemeal would stall.
    cell.heights = {south_west, south_east, north_west, north_east};
    cell.anti = source.anti;
    cell.cut = source.cut;
    cell.loaded = source.loaded;
  }

  /// The same as `cell.has`, with the work already done.
  bool has(int half) const { return shares[cell.right_angle(half)].z != 0; }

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
