// A rectangle of the world, cut into the parts that each tile holds, to be read or edited.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "grid/grid.hpp"
#include "terrain/edits.hpp"

namespace terrain::detail {

/// What a rectangle counts. A sample on a seam is in several parts, and a cell is in one.
enum class Places : std::uint8_t { samples, cells };

struct TilePart {
  TileIndex index;
  GridRect in_tile;  ///< As the tile counts it.
  GridRect in_rect;  ///< Counted from the rectangle's first corner.
};

struct WorldRect {
  GridRect rect;
  Places places;
};

/// Refuses a terrain that was never made, or has been moved from.
Result<void> check_ground(const Grid& grid);
/// Refuses a rectangle that the terrain does not contain.
Result<void> check_inside(const Grid& grid, const WorldRect& area);
/// Also refuses other than `channels` values for each place.
Result<void> check_edit(const Grid& grid, const WorldRect& area, std::uint64_t values,
                        std::int32_t channels = 1);
/// Also refuses a place that is in no attached tile.
Result<void> check_read(const Grid& grid, const WorldRect& area, std::uint64_t values,
                        std::int32_t channels = 1);
Result<void> check_layer(std::int32_t layer, std::int64_t channels, std::span<const float> values);

/// The cells that have any of these places.
GridRect cells_affected(const Grid& grid, const WorldRect& area);
DirtyRegion dirty_region(const Grid& grid, const WorldRect& area);

/// Calls `visit(tile, part)` for each part. The tile is a pointer, and null if missing or void.
template <class Visit>
void for_each_part(const Grid& grid, const WorldRect& area, Visit&& visit) {
  if (is_empty(area.rect)) {
    return;
  }
  const GridRect tiles = squares_over(cells_affected(grid, area), grid.tile_shift());
  for_each_in(tiles, [&](std::int32_t column, std::int32_t row) {
    const GridRect cells = grid.cells_of({column, row});
    const GridRect part =
        intersection(area.rect, area.places == Places::samples ? samples_of(cells) : cells);
    visit(grid.tile(grid.slot_of({column, row})),
          TilePart{{column, row}, relative_to(cells, part), relative_to(area.rect, part)});
  });
}

/// Checks a reading into `values`, then calls `read(tile, rect, rows)` for each attached part. A
/// tile that is all void reads as `in_void`.
template <class T, class Read>
Result<void> read_parts(const Grid& grid, const WorldRect& area, std::span<T> values,
                        std::int32_t channels, T in_void, Read&& read) {
  Result<void> checked = check_read(grid, area, values.size(), channels);
  if (checked) {
    for_each_part(grid, area, [&](const Tile* tile, const TilePart& part) {
      const Rows<T> rows = rows_of(values.data(), area.rect, channels).from(part.in_rect, channels);
      if (tile != nullptr) {
        read(*tile, part.in_tile, rows);
      } else if (grid.is_attached(grid.slot_of(part.index))) {
        for (std::int32_t row = 0; row < part.in_rect.rows; ++row) {
          std::fill_n(rows[row], std::ptrdiff_t{part.in_rect.columns} * channels, in_void);
        }
      }
    });
  }
  return checked;
}

}  // namespace terrain::detail
