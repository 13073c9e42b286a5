// The cell: its corners, its diagonal, its two halves, and their ids.
//
//   row r+1   2---------3      2---------3      A corner's bit 0 is its column and its bit 1 its
//             | half  / |      | \  half |      row, counted from the cell's own.
//             |  1  /   |      |   \  1  |
//             |   /  0  |      |  0  \   |      Half h holds the cell's side on row r+h. That side
//             | /  half |      | half  \ |      is its leg along x. Its leg along y is the left or
//   row r     0---------1      0---------1      the right side, as the diagonal leaves it.
//             c        c+1
//           main: anti = 0       anti = 1
//
// `half` and `anti` are the integers 0 and 1, so that they can index and be computed with. A branch
// on either would be mispredicted. All is constexpr, for the tables of SIMD kernels.
// The queries that are inlined into a host get these facts as tables, in a `SurfaceView`.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "base/point.hpp"
#include "grid/sample_coding.hpp"
#include "terrain/layout.hpp"

namespace terrain::detail {

/// Cell (c,r) has the anti diagonal where ((c & columns) ^ (r & rows) ^ all) is 1.
struct DiagonalPattern {
  constexpr DiagonalPattern() = default;
  constexpr explicit DiagonalPattern(Diagonal diagonal)
      : columns(diagonal == Diagonal::checker ? 1 : 0),
        rows(diagonal == Diagonal::checker || diagonal == Diagonal::rows ? 1 : 0),
        all(diagonal == Diagonal::anti ? 1 : 0) {}

  constexpr bool is_main() const { return (rows | all) == 0; }

  constexpr std::int32_t anti_bit(std::int32_t column, std::int32_t row) const {
    return (column & columns) ^ (row & rows) ^ all;
  }

  std::int32_t columns = 0;
  std::int32_t rows = 0;
  std::int32_t all = 0;
};

constexpr int corner_at(int column, int row) { return column + 2 * row; }
constexpr int column_of_corner(int corner) { return corner & 1; }
constexpr int row_of_corner(int corner) { return corner >> 1; }

/// The column, 0 or 1, of a half's leg along y.
constexpr int leg_column(int half, int anti) { return half ^ anti ^ 1; }

/// The corner at which a half's legs meet.
constexpr int right_angle(int half, int anti) { return corner_at(leg_column(half, anti), half); }

/// A half's right angle, the other end of its leg along x, and that of its leg along y.
constexpr std::array<int, 3> corners_of(int half, int anti) {
  const int corner = right_angle(half, anti);
  return {corner, corner ^ 1, corner ^ 2};
}

/// The same corners, counter-clockwise seen from above, starting at the right angle.
constexpr std::array<int, 3> corners_counter_clockwise(int half, int anti, UpAxis up) {
  const auto [corner, along_x, along_y] = corners_of(half, anti);
  // With the anti diagonal, turning left from the leg along x leads to the leg along y. Swapping
  // the up axis mirrors the frame, which reverses that.
  const bool x_first = (anti != 0) == (up == UpAxis::z);
  return {corner, x_first ? along_x : along_y, x_first ? along_y : along_x};
}

/// The starts of a half's legs along x and y, and then their ends. A leg runs with its axis.
constexpr std::array<int, 4> leg_corners(int half, int anti) {
  const int column = leg_column(half, anti);
  return {corner_at(0, half), corner_at(column, 0), corner_at(1, half), corner_at(column, 1)};
}

/// The ends of the diagonal, which both halves have: first the one on row r.
constexpr std::array<int, 2> diagonal_corners(int anti) {
  return {corner_at(anti, 0), corner_at(1 - anti, 1)};
}

/// A half lacks only the other half's right angle.
constexpr bool has_corner(int half, int anti, int corner) {
  return corner != right_angle(1 - half, anti);
}

/// The y of the diagonal at x. Both are offsets into the cell, from 0 to 1.
inline float diagonal_at(float x, int anti) { return std::abs(x - static_cast<float>(anti)); }

/// The half that an offset lies in. The diagonal itself belongs to half 0.
inline int half_at(float x, float y, int anti) {
  return static_cast<int>(y > diagonal_at(x, anti));
}

/// Interpolates `value_at(corner)` over a half, at an offset into the cell, by barycentric weights.
template <class ValueAt>
auto blend_over_half(int half, int anti, double x, double y, ValueAt value_at) {
  const auto [corner, along_x, along_y] = corners_of(half, anti);
  const double weight_x = std::abs(x - column_of_corner(corner));
  const double weight_y = std::abs(y - row_of_corner(corner));
  return value_at(corner) * (1 - weight_x - weight_y) + value_at(along_x) * weight_x +
         value_at(along_y) * weight_y;
}

/// A triangle, by its cell in the world.
struct CellHalf {
  std::int32_t column = 0;
  std::int32_t row = 0;
  int half = 0;
};

constexpr TriangleId triangle_id(const CellHalf& triangle, std::int32_t cells_in_row) {
  return 2 * (static_cast<TriangleId>(triangle.row) * static_cast<TriangleId>(cells_in_row) +
              static_cast<TriangleId>(triangle.column)) +
         static_cast<TriangleId>(triangle.half);
}

/// The inverse of `triangle_id`, for an id that the world has.
constexpr CellHalf split_triangle_id(TriangleId id, std::int32_t cells_in_row) {
  const auto width = static_cast<TriangleId>(cells_in_row);
  return {static_cast<std::int32_t>(id / 2 % width), static_cast<std::int32_t>(id / 2 / width),
          static_cast<int>(id % 2)};
}

/// One cell's ground.
struct Cell {
  int right_angle(int half) const { return detail::right_angle(half, anti); }
  bool is_cut(int half) const { return ((cut >> half) & 1U) != 0; }

  /// Whether a half is there: no hole, and none of its corners void.
  bool has(int half) const {
    const auto [corner, along_x, along_y] = corners_of(half, anti);
    return !is_cut(half) && !is_nan(heights[corner] + heights[along_x] + heights[along_y]);
  }

  std::array<float, 4> heights = {no_height, no_height, no_height, no_height};  ///< NaN if void.
  int anti = 0;
  unsigned cut = 0;  ///< A bit for each half that is a hole.
  bool loaded = false;
};

}  // namespace terrain::detail
