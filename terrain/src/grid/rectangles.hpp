// Rectangles of samples or cells, and the arrays that hold a value for each.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "terrain/grid.hpp"

namespace terrain::detail {

inline bool is_empty(const GridRect& rect) { return rect.columns <= 0 || rect.rows <= 0; }

inline std::uint64_t area_of(const GridRect& rect) {
  return static_cast<std::uint64_t>(rect.columns) * static_cast<std::uint64_t>(rect.rows);
}

/// Safe for any `inner`, even one whose far side would overflow.
inline bool contains(const GridRect& outer, const GridRect& inner) {
  return inner.columns >= 0 && inner.rows >= 0 && inner.column >= outer.column &&
         inner.row >= outer.row && inner.column <= outer.column + outer.columns - inner.columns &&
         inner.row <= outer.row + outer.rows - inner.rows;
}

inline GridRect intersection(const GridRect& a, const GridRect& b) {
  const std::int32_t column = std::max(a.column, b.column);
  const std::int32_t row = std::max(a.row, b.row);
  return {column, row, std::max(0, std::min(a.column + a.columns, b.column + b.columns) - column),
          std::max(0, std::min(a.row + a.rows, b.row + b.rows) - row)};
}

/// `rect`, counted from the first corner of `frame`.
inline GridRect relative_to(const GridRect& frame, const GridRect& rect) {
  return {rect.column - frame.column, rect.row - frame.row, rect.columns, rect.rows};
}

inline GridRect samples_of(const GridRect& cells) {
  return {cells.column, cells.row, cells.columns + 1, cells.rows + 1};
}

/// The cells that have all their corners among these samples.
inline GridRect cells_within(const GridRect& samples) {
  return {samples.column, samples.row, samples.columns - 1, samples.rows - 1};
}

/// The cells that have any corner among these samples, whether or not a map has them.
inline GridRect cells_touching(const GridRect& samples) {
  return {samples.column - 1, samples.row - 1, samples.columns + 1, samples.rows + 1};
}

inline GridRect all_samples(const Layout& layout) { return {0, 0, layout.columns, layout.rows}; }

/// The squares, `1 << shift` cells wide, that hold any of these cells.
inline GridRect squares_over(const GridRect& cells, int shift) {
  const std::int32_t column = cells.column >> shift;
  const std::int32_t row = cells.row >> shift;
  return {column, row, ((cells.column + cells.columns - 1) >> shift) - column + 1,
          ((cells.row + cells.rows - 1) >> shift) - row + 1};
}

/// Calls `visit(column, row)` row by row.
template <class Visit>
void for_each_in(const GridRect& rect, Visit&& visit) {
  for (std::int32_t row = rect.row; row < rect.row + rect.rows; ++row) {
    for (std::int32_t column = rect.column; column < rect.column + rect.columns; ++column) {
      visit(column, row);
    }
  }
}

inline std::string text_of(std::int64_t column, std::int64_t row) {
  return '(' + std::to_string(column) + ',' + std::to_string(row) + ')';
}

inline std::string text_of(TileIndex index) { return "tile " + text_of(index.column, index.row); }

/// Values whose rows start `stride` apart. With a stride of 0, one row stands for all.
template <class T>
struct Rows {
  T* operator[](std::int32_t row) const { return first + static_cast<std::size_t>(row) * stride; }

  /// Those from the first corner of `part` on, where each place has `channels` values.
  Rows from(const GridRect& part, std::int32_t channels = 1) const {
    return {(*this)[part.row] + static_cast<std::size_t>(part.column) * channels, stride};
  }

  T* first = nullptr;
  std::size_t stride = 0;
};

/// The rows of an array that holds `rect` and no more.
template <class T>
Rows<T> rows_of(T* values, const GridRect& rect, std::int32_t channels = 1) {
  return {values, static_cast<std::size_t>(rect.columns) * static_cast<std::size_t>(channels)};
}

}  // namespace terrain::detail
