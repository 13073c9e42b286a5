#include "grid/edits/tile_parts.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "base/guarded.hpp"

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
      for_each_part(grid, {sample, Places::samples}, [&](const Tile*, const TilePart& holder) {
        found = found || grid.is_attached(grid.slot_of(holder.index));
      });
      held = held && found;
    }
  }
  return held;
}

}  // namespace

Result<void> check_ground(const Grid& grid) {
  if (!grid.has_cell(0, 0)) {
    return invalid_argument("the terrain has no ground");
  }
  return {};
}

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

Result<void> check_edit(const Grid& grid, const WorldRect& area, std::uint64_t values,
                        std::int32_t channels) {
  if (auto inside = check_inside(grid, area); !inside) {
    return inside;
  }
  const std::uint64_t needed = area_of(area.rect) * static_cast<std::uint64_t>(channels);
  if (values != needed) {
    return invalid_argument(size_text(area.rect, area.places) + " need " + std::to_string(needed) +
                            " values, not " + std::to_string(values));
  }
  return check_ground(grid);
}

Result<void> check_read(const Grid& grid, const WorldRect& area, std::uint64_t values,
                        std::int32_t channels) {
  if (auto checked = check_edit(grid, area, values, channels); !checked) {
    return checked;
  }
  std::optional<TileIndex> missing;
  for_each_part(grid, area, [&](const Tile*, const TilePart& part) {
    if (!grid.is_attached(grid.slot_of(part.index)) && !missing &&
        !(area.places == Places::samples && is_held_by_neighbours(grid, area.rect, part.in_rect))) {
      missing = part.index;
    }
  });
  if (missing) {
    return invalid_argument(text_of(*missing) +
                            " holds part of the rectangle, and is not attached");
  }
  return {};
}

Result<void> check_layer(std::int32_t layer, std::int64_t channels, std::span<const float> values) {
  if (layer < 0 || layer >= layer_count) {
    return invalid_argument("there is no layer " + std::to_string(layer) +
                            "; they are numbered from 0 to 7");
  }
  if (channels < 1 || channels > 4) {
    return invalid_argument("a layer has 1 to 4 channels, not " + std::to_string(channels));
  }
  if (!std::ranges::all_of(values, [](float value) { return value - value == 0; })) {
    return invalid_argument("a layer's values must be finite");
  }
  return {};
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
