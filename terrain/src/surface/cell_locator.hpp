// From a point to the triangle under it.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "grid/grid.hpp"

namespace terrain::detail {

/// A point as a cell and an offset into it, which keeps a float's precision anywhere on a map.
struct Location {
  std::int32_t column = 0;
  std::int32_t row = 0;
  float x = 0;  ///< From 0 to 1.
  float y = 0;
  int half = 0;
};

/// How near to an edge, in cells, a point counts as on it: what an offset near 1 loses as a float.
constexpr float edge_rounding = 0x1p-25F;

/// Locates a point given in cells, which must be from 0 up to but excluding the far borders.
inline Location split_into_cells(const Grid& grid, double in_columns, double in_rows) {
  const auto column = static_cast<std::int32_t>(in_columns);
  const auto row = static_cast<std::int32_t>(in_rows);
  const auto x = static_cast<float>(in_columns - column);
  const auto y = static_cast<float>(in_rows - row);
  return {column, row, x, y, half_at(x, y, grid.diagonals().anti_bit(column, row))};
}

/// 0 ≤ value < limit, in one comparison: as integers, negative doubles and NaN are the largest.
inline bool is_below(double value, double limit) {
  return std::bit_cast<std::uint64_t>(value) < std::bit_cast<std::uint64_t>(limit);
}

/// The cell under a point, borders included, whatever is or is not in it. Longitudes wrap.
Answer<Location> locate_cell(const Grid& grid, double x, double y, Precision precision);

/// The triangle under a point. On the rim of a hole, that is one of the triangles that remain.
Answer<Location> locate(const Grid& grid, double x, double y, Precision precision);

}  // namespace terrain::detail
