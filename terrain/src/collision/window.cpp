#include "collision/window.hpp"

#include <hwy/cache_control.h>

namespace terrain::detail {

bool load_across_seam(const Grid& grid, Window& window) {
  for (auto& row : window.heights) {
    std::fill(std::begin(row), std::end(row), no_height);
  }
  for (int row = 0; row < window.cells.rows; ++row) {
    for (int column = 0; column < window.cells.columns; ++column) {
      const Cell cell = grid.cell(window.cells.column + column, window.cells.row + row);
      if (!cell.loaded) {
        return false;
      }
      for (int corner = 0; corner < 4; ++corner) {
        window.heights[row + corner / 2][column + corner % 2] = cell.heights[corner];
      }
      window.uncut &= ~(cell.cut << Window::triangle_bit(column, row, 0));
    }
  }
  return true;
}

void prefetch_ground(const Grid& grid, double x, double y) {
  const double in_columns = grid.x.to_cells(x);
  const double in_rows = grid.y.to_cells(y);
  if (!is_below(in_columns, grid.x.length) || !is_below(in_rows, grid.y.length)) {
    return;
  }
  const auto column = static_cast<std::int32_t>(in_columns);
  const auto row = static_cast<std::int32_t>(in_rows);
  const TileView& view = grid.view(grid.tile_slot(column, row));
  if (view.samples == nullptr) {
    return;
  }
  // Addresses as integers, because they may lie outside the tile, which a prefetch does not mind.
  const std::uintptr_t sample_bytes = grid.coding.sample_bytes();
  const std::uintptr_t row_bytes = sample_bytes * static_cast<std::uintptr_t>(view.columns);
  std::uintptr_t address = reinterpret_cast<std::uintptr_t>(view.samples) +
                           static_cast<std::uintptr_t>(grid.in_tile(row) - 1) * row_bytes +
                           static_cast<std::uintptr_t>(grid.in_tile(column) - 1) * sample_bytes;
  for (int rows = 0; rows < 4; ++rows, address += row_bytes) {
    // NOLINTBEGIN(performance-no-int-to-ptr)
    hwy::Prefetch(reinterpret_cast<const char*>(address));
    hwy::Prefetch(reinterpret_cast<const char*>(address + 7 * sample_bytes));
    // NOLINTEND(performance-no-int-to-ptr)
  }
}

}  // namespace terrain::detail
