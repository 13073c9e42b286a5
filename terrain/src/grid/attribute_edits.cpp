// Setting holes, materials and layers, and reading them back.
#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "grid/guarded.hpp"
#include "grid/tile_parts.hpp"
#include "terrain/edits.hpp"

namespace terrain {
namespace {

using detail::Grid;
using detail::Places;
using detail::Rows;
using detail::Tile;
using detail::TilePart;

/// Calls `visit(column, row, value)` for each cell of a part, as its tile counts them.
template <class T, class Visit>
void for_each_cell(const GridRect& in_tile, Rows<T> values, Visit visit) {
  detail::for_each_in(in_tile, [&](std::int32_t column, std::int32_t row) {
    visit(column, row, values[row - in_tile.row][column - in_tile.column]);
  });
}

DirtyRegion write_cells(Grid& grid, const GridRect& cells, Rows<const Hole> holes) {
  return apply_edit(
      grid, {cells, Places::cells},
      [&](Tile& tile, const TilePart& part) {
        for_each_cell(part.in_tile, holes.from(part.in_rect), [&](int column, int row, Hole hole) {
          if (hole != Hole::none) {
            tile.holes.reserve(column, row);
          }
        });
      },
      [&](Tile& tile, const TilePart& part) {
        for_each_cell(part.in_tile, holes.from(part.in_rect), [&](int column, int row, Hole hole) {
          tile.holes.set_halves(column, row, static_cast<unsigned>(hole));
        });
      });
}

DirtyRegion write_cells(Grid& grid, const GridRect& cells, Rows<const MaterialId> materials) {
  return apply_edit(
      grid, {cells, Places::cells},
      [&](Tile& tile, const TilePart& part) {
        if (!all_zero(part.in_tile, materials.from(part.in_rect))) {
          tile.materials.reserve(1);
        }
      },
      [&](Tile& tile, const TilePart& part) {
        tile.materials.write(part.in_tile, materials.from(part.in_rect), 1);
      });
}

/// `values` has one for each cell, or if `uniform` one for all.
template <class T>
Result<DirtyRegion> set_cells(Grid& grid, const GridRect& cells, std::span<const T> values,
                              bool uniform) noexcept {
  return detail::guarded([&]() -> Result<DirtyRegion> {
    const std::uint64_t count = uniform ? detail::area_of(cells) : values.size();
    if (auto checked = check_edit(grid, {cells, Places::cells}, count); !checked) {
      return checked.error();
    }
    if constexpr (std::is_same_v<T, Hole>) {
      if (std::ranges::any_of(values, [](Hole hole) { return hole > Hole::both; })) {
        return detail::invalid_argument("a hole is none of the named values, 0 to 3");
      }
    }
    if (!uniform) {
      return write_cells(grid, cells, detail::rows_of(values.data(), cells));
    }
    const std::vector<T> row(static_cast<std::size_t>(cells.columns), values.front());
    return write_cells(grid, cells, Rows<const T>{row.data(), 0});
  });
}

Result<void> check_layer(std::int32_t layer, std::int32_t channels) {
  if (layer < 0 || layer >= layer_count) {
    return detail::invalid_argument("there is no layer " + std::to_string(layer) +
                                    "; they are numbered from 0 to 7");
  }
  if (channels < 1 || channels > 4) {
    return detail::invalid_argument("a layer has 1 to 4 channels, not " + std::to_string(channels));
  }
  return {};
}

}  // namespace

Result<DirtyRegion> set_holes(Terrain& terrain, const GridRect& cells,
                              std::span<const Hole> holes) noexcept {
  return set_cells(terrain.grid(), cells, holes, false);
}

Result<DirtyRegion> set_holes(Terrain& terrain, const GridRect& cells, Hole everywhere) noexcept {
  return set_cells<Hole>(terrain.grid(), cells, {&everywhere, 1}, true);
}

Result<DirtyRegion> set_hole(Terrain& terrain, TriangleId triangle, bool cut) noexcept {
  return detail::guarded([&]() -> Result<DirtyRegion> {
    const Grid& grid = terrain.grid();
    if (triangle >= grid.triangle_id(0, grid.y.cells, 0)) {
      return detail::invalid_argument("the terrain has no triangle " + std::to_string(triangle));
    }
    const auto cells_in_row = static_cast<TriangleId>(grid.x.cells);
    const GridRect cell = {static_cast<std::int32_t>(triangle / 2 % cells_in_row),
                           static_cast<std::int32_t>(triangle / 2 / cells_in_row), 1, 1};
    const unsigned half = 1U << (triangle % 2);
    const unsigned halves = grid.cut_halves(cell.column, cell.row);
    return set_holes(terrain, cell, static_cast<Hole>(cut ? halves | half : halves & ~half));
  });
}

Result<DirtyRegion> set_materials(Terrain& terrain, const GridRect& cells,
                                  std::span<const MaterialId> materials) noexcept {
  return set_cells(terrain.grid(), cells, materials, false);
}

Result<DirtyRegion> set_materials(Terrain& terrain, const GridRect& cells,
                                  MaterialId everywhere) noexcept {
  return set_cells<MaterialId>(terrain.grid(), cells, {&everywhere, 1}, true);
}

Result<DirtyRegion> set_layer(Terrain& terrain, std::int32_t layer, const GridRect& samples,
                              std::span<const float> values, std::int32_t channels) noexcept {
  return detail::guarded([&]() -> Result<DirtyRegion> {
    const detail::WorldRect area = {samples, Places::samples};
    Result<void> checked = check_layer(layer, channels);
    if (checked) {
      checked = check_edit(terrain.grid(), area, values.size(), channels);
    }
    if (!checked) {
      return checked.error();
    }
    if (!std::ranges::all_of(values, [](float value) { return value - value == 0; })) {
      return detail::invalid_argument("a layer's values must be finite");
    }
    const Rows<const float> rows = detail::rows_of(values.data(), samples, channels);
    return apply_edit(
        terrain.grid(), area,
        [&](Tile& tile, const TilePart&) { tile.layers[layer].reserve(channels); },
        [&](Tile& tile, const TilePart& part) {
          tile.layers[layer].write(part.in_tile, rows.from(part.in_rect, channels), channels);
        });
  });
}

Result<void> read_holes(const Terrain& terrain, const GridRect& cells,
                        std::span<Hole> holes) noexcept {
  const auto read = [](const Tile& tile, const GridRect& part, Rows<Hole> rows) {
    for_each_cell(part, rows, [&](int column, int row, Hole& hole) {
      hole = tile.holes.unused() ? Hole::none : static_cast<Hole>(tile.holes.halves(column, row));
    });
  };
  return detail::guarded([&] {
    return read_parts(terrain.grid(), {cells, Places::cells}, holes, 1, read);
  });
}

Result<void> read_materials(const Terrain& terrain, const GridRect& cells,
                            std::span<MaterialId> materials) noexcept {
  const auto read = [](const Tile& tile, const GridRect& part, Rows<MaterialId> rows) {
    tile.materials.read(part, rows, 1);
  };
  return detail::guarded([&] {
    return read_parts(terrain.grid(), {cells, Places::cells}, materials, 1, read);
  });
}

Result<void> read_layer(const Terrain& terrain, std::int32_t layer, const GridRect& samples,
                        std::span<float> values, std::int32_t channels) noexcept {
  const auto read = [&](const Tile& tile, const GridRect& part, Rows<float> rows) {
    tile.layers[layer].read(part, rows, channels);
  };
  return detail::guarded([&] {
    const Result<void> checked = check_layer(layer, channels);
    return checked ? read_parts(terrain.grid(), {samples, Places::samples}, values, channels, read)
                   : checked;
  });
}

}  // namespace terrain
