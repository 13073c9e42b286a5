// Asks for samples ahead of the query that needs them.
#pragma once

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include "collision/search/contact.hpp"

namespace terrain::detail {

// These must be inlined: GCC drops the call of a function that does nothing but prefetch.

/// The rows that a window would load, from this cell of the map on, moved `back` along both axes.
HWY_INLINE void prefetch_window(const Grid& grid, std::int32_t column, std::int32_t row, int back) {
  const TileView& view = grid.view_at(column, row);
  if (view.samples == nullptr) {
    return;
  }
  // Addresses as integers, because they may lie outside the tile, which a prefetch does not mind.
  const std::uintptr_t sample_bytes = grid.coding().sample_bytes();
  const std::uintptr_t row_bytes = sample_bytes * static_cast<std::uintptr_t>(view.columns);
  std::uintptr_t address = reinterpret_cast<std::uintptr_t>(view.samples) +
                           static_cast<std::uintptr_t>(grid.in_tile(row) - back) * row_bytes +
                           static_cast<std::uintptr_t>(grid.in_tile(column) - back) * sample_bytes;
  for (int rows = 0; rows <= leaf_cells; ++rows, address += row_bytes) {
    // NOLINTBEGIN(performance-no-int-to-ptr)
    hwy::Prefetch(reinterpret_cast<const char*>(address));
    hwy::Prefetch(reinterpret_cast<const char*>(address + 7 * sample_bytes));
    // NOLINTEND(performance-no-int-to-ptr)
  }
}

/// A child of a node, given by its first cell: a leaf's samples, or the bounds of 4×4 leaves.
/// The levels above those are small enough to stay in the caches.
HWY_INLINE void prefetch_child(const Grid& grid, int level, std::int32_t column, std::int32_t row) {
  if (column >= grid.x.cells || row >= grid.y.cells) {
    return;
  }
  if (level == 0) {
    prefetch_window(grid, column, row, 0);
  } else {
    hwy::Prefetch(&grid.node(0, column >> node_shift(0), row >> node_shift(0)));
  }
}

/// The bounds of the leaves along a path in the world, whose cache misses would otherwise come one
/// after the other. A long path is left alone, since it mostly passes high over its leaves.
HWY_INLINE void prefetch_bounds_along(const Grid& grid, const Point<double>& from,
                                      const Point<double>& travel) {
  constexpr int steps = 6;
  const Point<double> across = travel_in_cells(grid, travel);
  if (!grid.outgrows_caches() || std::abs(across.x) + std::abs(across.y) > steps << node_shift(0)) {
    return;
  }
  Point<double> point = in_cells(grid, from);
  for (int step = 0; step <= steps; ++step, point = point + across * (1.0 / steps)) {
    if (is_below(point.x, grid.x.length) && is_below(point.y, grid.y.length)) {
      prefetch_child(grid, 1, static_cast<std::int32_t>(point.x),
                     static_cast<std::int32_t>(point.y));
    }
  }
}

/// The samples around a point.
HWY_INLINE void prefetch_ground(const Grid& grid, double x, double y) {
  if (!grid.outgrows_caches()) {
    return;
  }
  const double in_columns = grid.x.to_cells(x);
  const double in_rows = grid.y.to_cells(y);
  if (is_below(in_columns, grid.x.length) && is_below(in_rows, grid.y.length)) {
    prefetch_window(grid, static_cast<std::int32_t>(in_columns - 0.5),
                    static_cast<std::int32_t>(in_rows - 0.5), 1);
  }
}

}  // namespace terrain::detail
