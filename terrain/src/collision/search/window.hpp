// A few cells of ground as plain floats, so that shape queries know neither sample types nor seams.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "surface/cell_locator.hpp"

namespace terrain::detail {

/// Up to 4×4 cells, of which (c,r) is square 4r + c. A set of cells has a bit for each square.
struct Window {
  /// Starts out with both halves of every cell present.
  void place(const Grid& grid, const GridRect& rectangle) {
    const DiagonalPattern& pattern = grid.diagonals();
    cells = rectangle;
    inside = (0x1111U >> (16 - 4 * cells.rows)) * ((1U << cells.columns) - 1);
    anti = pattern.is_main() ? 0
                             : (pattern.columns * 0xAAAAU) ^ (pattern.rows * 0xF0F0U) ^
                                   (pattern.anti_bit(cells.column, cells.row) * 0xFFFFU);
    present = {inside, inside};
  }

  bool has(int square, int half) const { return ((present[half] >> square) & 1U) != 0; }
  bool has_every_triangle() const { return (present[0] & present[1]) == inside; }

  /// By corner, as `Cell` numbers them, and then by square. NaN for a void, and anything at all
  /// for a sample that no cell inside touches.
  alignas(64) float heights[4][16];
  GridRect cells;
  std::uint32_t inside = 0;                   ///< The squares that are in `cells`.
  std::uint32_t anti = 0;                     ///< Those with the anti diagonal.
  std::array<std::uint32_t, 2> present = {};  ///< For each half, the cells that have it.
};

/// Fills a window whose cells lie in more than one tile. False if one of them is missing.
bool load_across_seam(const Grid& grid, Window& window);
/// For a window that lies in the tile with these holes.
void remove_holes(const Grid& grid, const HoleMask& holes, Window& window);
void remove_void_triangles(std::uint32_t cells_with_voids, Window& window);

/// The cells of the map that a rectangle, given in cells, touches. It has no columns if there are
/// none.
inline GridRect cells_touching(const Grid& grid, double min_x, double min_y, double max_x,
                               double max_y) {
  // Nearly every rectangle is wholly on the map, and needs no clipping.
  if (!(is_below(min_x, grid.x.length) && is_below(max_x, grid.x.length) &&
        is_below(min_y, grid.y.length) && is_below(max_y, grid.y.length))) {
    if (!(max_x >= 0 && max_y >= 0 && min_x <= grid.x.length && min_y <= grid.y.length &&
          grid.x.cells > 0)) {
      return {};
    }
    min_x = std::clamp(min_x, 0.0, grid.x.length - 1);
    max_x = std::clamp(max_x, 0.0, grid.x.length - 1);
    min_y = std::clamp(min_y, 0.0, grid.y.length - 1);
    max_y = std::clamp(max_y, 0.0, grid.y.length - 1);
  }
  const auto column = static_cast<std::int32_t>(min_x);
  const auto row = static_cast<std::int32_t>(min_y);
  return {column, row, static_cast<std::int32_t>(max_x) - column + 1,
          static_cast<std::int32_t>(max_y) - row + 1};
}

/// The level of the smallest node that holds all of these cells.
inline int common_level(const GridRect& cells) {
  const std::int32_t differing = (cells.column ^ (cells.column + cells.columns - 1)) |
                                 (cells.row ^ (cells.row + cells.rows - 1));
  return (static_cast<int>(std::bit_width(static_cast<std::uint32_t>(differing) >> node_shift(0))) +
          1) /
         2;
}

}  // namespace terrain::detail
