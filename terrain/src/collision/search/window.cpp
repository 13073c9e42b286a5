#include "collision/search/window.hpp"

namespace terrain::detail {

namespace {

void keep_halves_of(const Cell& cell, int square, Window& window) {
  for (int half = 0; half < 2; ++half) {
    window.present[half] &= ~(static_cast<std::uint32_t>(!cell.has(half)) << square);
  }
}

/// Packs the lowest bit of every pair together.
std::uint32_t even_bits_of(std::uint32_t bits) {
  bits &= 0x55555555U;
  bits = (bits | bits >> 1U) & 0x33333333U;
  bits = (bits | bits >> 2U) & 0x0F0F0F0FU;
  bits = (bits | bits >> 4U) & 0x00FF00FFU;
  return (bits | bits >> 8U) & 0xFFFFU;
}

}  // namespace

bool load_across_seam(const Grid& grid, Window& window) {
  float samples[leaf_cells + 1][leaf_cells + 1] = {};
  for (std::uint32_t rest = window.inside; rest != 0; rest &= rest - 1) {
    const int square = std::countr_zero(rest);
    const Cell cell = grid.cell(window.cells.column + square % 4, window.cells.row + square / 4);
    if (!cell.loaded) {
      return false;
    }
    for (int corner = 0; corner < 4; ++corner) {
      samples[square / 4 + corner / 2][square % 4 + corner % 2] = cell.heights[corner];
    }
    keep_halves_of(cell, square, window);
  }
  for (int corner = 0; corner < 4; ++corner) {
    for (int row = 0; row < leaf_cells; ++row) {
      std::copy_n(&samples[row + corner / 2][corner % 2], 4, &window.heights[corner][4 * row]);
    }
  }
  return true;
}

void remove_holes(const Grid& grid, const HoleMask& holes, Window& window) {
  const GridRect& cells = window.cells;
  std::uint32_t cut = 0;
  for (int row = 0; row < leaf_cells; ++row) {
    const std::int32_t from = grid.in_tile(cells.row) + std::min(row, cells.rows - 1);
    cut |= (holes.run(grid.in_tile(cells.column), from, cells.columns) & 0xFFU) << (8 * row);
  }
  if (cut != 0) {
    window.present[0] &= ~even_bits_of(cut);
    window.present[1] &= ~even_bits_of(cut >> 1U);
  }
}

void remove_void_triangles(std::uint32_t cells_with_voids, Window& window) {
  for (std::uint32_t rest = cells_with_voids & window.inside; rest != 0; rest &= rest - 1) {
    const int square = std::countr_zero(rest);
    const auto& heights = window.heights;
    keep_halves_of(
        {{heights[0][square], heights[1][square], heights[2][square], heights[3][square]},
         static_cast<int>((window.anti >> square) & 1U)},
        square, window);
  }
}

}  // namespace terrain::detail
