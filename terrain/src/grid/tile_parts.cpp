#include "grid/tile_parts.hpp"

#include <optional>
#include <string>

#include "grid/guarded.hpp"

namespace terrain::detail {
namespace {

std::string size_text(const GridRect& rect, Places places) {
  return std::to_string(rect.columns) + 'x' + std::to_string(rect.rows) +
         (places == Places::samples ? " samples" : " cells");
}

/// Whether each sample of a missing tile's part lies on a seam with a tile that is attached.
bool is_held_by_neighbours(const Grid& grid, const GridRect& rect, const GridRect& part) {
  // The first, second and last of a run stand for one seam, the inside and the other seam.
  bool held = true;
  for (const std::int32_t row : {0, std::min(1, part.rows - 1), part.rows - 1}) {
    for (const std::int32_t column : {0, std::min(1, part.columns - 1), part.columns - 1}) {
      const GridRect sample = {rect.column + part.column + column, rect.row + part.row + row, 1, 1};
      bool found = false;
      for_each_part(grid, {sample, Places::samples},
                    [&](const Tile* tile, const TilePart&) { found = found || tile != nullptr; });
      held = held && found;
    }
  }
  return held;
}

Result<void> check_access(const Grid& grid, const WorldRect& area, std::uint64_t values,
                          std::int32_t channels, bool one_side_will_do) {
  if (auto inside = check_inside(grid, area); !inside) {
    return inside;
  }
  const std::uint64_t needed = area_of(area.rect) * static_cast<std::uint64_t>(channels);
  if (values != needed) {
    return invalid_argument(size_text(area.rect, area.places) + " need " + std::to_string(needed) +
                            " values, not " + std::to_string(values));
  }
  std::optional<TileIndex> missing;
  for_each_part(grid, area, [&](const Tile* tile, const TilePart& part) {
    if (tile == nullptr && !missing &&
        !(one_side_will_do && is_held_by_neighbours(grid, area.rect, part.in_rect))) {
      missing = part.index;
    }
  });
  if (missing) {
    return invalid_argument(text_of(*missing) +
                            " holds part of the rectangle, and is not attached");
  }
  return {};
}

}  // namespace

Result<void> check_inside(const Grid& grid, const WorldRect& area) {
  const GridRect whole =
      area.places == Places::samples ? all_samples(grid.layout) : grid.all_cells();
  if (!contains(whole, area.rect)) {
    return invalid_argument(size_text(area.rect, area.places) + " from " +
                            text_of(area.rect.column, area.rect.row) +
                            " do not lie within the terrain's " + size_text(whole, area.places));
  }
  return {};
}

Result<void> check_read(const Grid& grid, const WorldRect& area, std::uint64_t values,
                        std::int32_t channels) {
  return check_access(grid, area, values, channels, area.places == Places::samples);
}

Result<void> check_edit(const Grid& grid, const WorldRect& area, std::uint64_t values,
                        std::int32_t channels) {
  return check_access(grid, area, values, channels, false);
}

GridRect cells_affected(const Grid& grid, const WorldRect& area) {
  return area.places == Places::cells ? area.rect
                                      : intersection(cells_touching(area.rect), grid.all_cells());
}

DirtyRegion dirty_region(const Grid& grid, const WorldRect& area) {
  if (is_empty(area.rect)) {
    return {};
  }
  const GridRect cells = cells_affected(grid, area);
  return {cells, cells_affected(grid, {samples_of(cells), Places::samples})};
}

}  // namespace terrain::detail
