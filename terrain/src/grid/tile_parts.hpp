// A rectangle of the world, cut into the parts that each tile holds, to be read or edited.
#pragma once

#include <cstdint>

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

/// Refuses a rectangle that the terrain does not contain.
Result<void> check_inside(const Grid& grid, const WorldRect& area);
/// Also refuses other than `channels` values for each place, and a place in no attached tile.
Result<void> check_read(const Grid& grid, const WorldRect& area, std::uint64_t values,
                        std::int32_t channels = 1);
/// Likewise, but needs every tile that holds a place, so that seams go on agreeing.
Result<void> check_edit(const Grid& grid, const WorldRect& area, std::uint64_t values,
                        std::int32_t channels = 1);

/// The cells that have any of these places.
GridRect cells_affected(const Grid& grid, const WorldRect& area);
DirtyRegion dirty_region(const Grid& grid, const WorldRect& area);

/// Calls `visit(tile, part)` for each part. The tile is a pointer, and null if it is missing.
template <class AnyGrid, class Visit>
void for_each_part(AnyGrid& grid, const WorldRect& area, Visit&& visit) {
  if (is_empty(area.rect)) {
    return;
  }
  const GridRect tiles = squares_over(cells_affected(grid, area), grid.tile_shift);
  for_each_in(tiles, [&](std::int32_t column, std::int32_t row) {
    const GridRect cells = grid.cells_of({column, row});
    const GridRect part =
        intersection(area.rect, area.places == Places::samples ? samples_of(cells) : cells);
    visit(grid.tile(grid.slot_of({column, row})),
          TilePart{{column, row}, relative_to(cells, part), relative_to(area.rect, part)});
  });
}

/// Runs a checked edit. `reserve(tile, part)` may run out of memory but changes no value, and
/// `write(tile, part)` cannot fail, so the edit happens everywhere or nowhere.
template <class Reserve, class Write>
DirtyRegion apply_edit(Grid& grid, const WorldRect& area, Reserve&& reserve, Write&& write) {
  for_each_part(grid, area, [&](Tile* tile, const TilePart& part) { reserve(*tile, part); });
  for_each_part(grid, area, [&](Tile* tile, const TilePart& part) {
    write(*tile, part);
    tile->is_replaceable = false;
    grid.refresh(part.index);
  });
  return dirty_region(grid, area);
}

/// Checks a reading into `values`, then calls `read(tile, rect, rows)` for each attached part.
template <class T, class Read>
Result<void> read_parts(const Grid& grid, const WorldRect& area, std::span<T> values,
                        std::int32_t channels, Read&& read) {
  Result<void> checked = check_read(grid, area, values.size(), channels);
  if (checked) {
    for_each_part(grid, area, [&](const Tile* tile, const TilePart& part) {
      if (tile != nullptr) {
        read(*tile, part.in_tile,
             rows_of(values.data(), area.rect, channels).from(part.in_rect, channels));
      }
    });
  }
  return checked;
}

}  // namespace terrain::detail
