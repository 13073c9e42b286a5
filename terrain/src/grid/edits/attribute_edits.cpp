// Setting holes, materials and layers, and reading them back.
#include <algorithm>
#include <string>
#include <vector>

#include "base/guarded.hpp"
#include "grid/edits/revision.hpp"
#include "grid/edits/transaction.hpp"
#include "terrain/edits.hpp"

namespace terrain {
namespace {

using detail::Content;
using detail::Grid;
using detail::NextRevision;
using detail::Operation;
using detail::Places;
using detail::Rows;
using detail::Tile;

/// Calls `visit(column, row, value)` for each cell of a part, as its tile counts them.
template <class T, class Visit>
void for_each_cell(const GridRect& in_tile, Rows<T> values, Visit visit) {
  detail::for_each_in(in_tile, [&](std::int32_t column, std::int32_t row) {
    visit(column, row, values[row - in_tile.row][column - in_tile.column]);
  });
}

void write_cells(Tile& tile, const GridRect& cells, Rows<const Hole> holes) {
  for_each_cell(cells, holes, [&](int column, int row, Hole hole) {
    if (hole != Hole::none) {
      tile.holes.reserve(column, row);
    }
  });
  for_each_cell(cells, holes, [&](int column, int row, Hole hole) {
    tile.holes.set_halves(column, row, static_cast<unsigned>(hole));
  });
}

void write_cells(Tile& tile, const GridRect& cells, Rows<const MaterialId> materials) {
  if (!all_zero(cells, materials)) {
    tile.materials.reserve(1);
  }
  tile.materials.write(cells, materials, 1);
}

/// Runs a checked edit that nothing has to remember, so of an untiled terrain. `write(tile)` may
/// run out of memory, but only before it changes a value.
template <class Write>
DirtyRegion edit_in_place(Grid& grid, const detail::WorldRect& area, std::uint64_t revision,
                          Write&& write) {
  if (!detail::is_empty(area.rect)) {
    write(*grid.tile(0));
    grid.refresh({0, 0});
  }
  grid.ledger().advance_to(revision);
  return dirty_region(grid, area);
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
    constexpr bool are_holes = std::is_same_v<T, Hole>;
    const detail::WorldRect area = {cells, Places::cells};
    const std::uint64_t revision =
        NextRevision(grid.ledger().revision,
                     are_holes ? Operation::set_holes : Operation::set_materials)
            .with(cells)
            .with_all(values)
            .value();
    const std::vector<T> one_row(uniform ? static_cast<std::size_t>(cells.columns) : 0,
                                 uniform ? values.front() : T{});
    const Rows<const T> rows =
        uniform ? Rows<const T>{one_row.data(), 0} : detail::rows_of(values.data(), cells);
    if (!grid.ledger().is_recording()) {
      return edit_in_place(grid, area, revision,
                           [&](Tile& tile) { write_cells(tile, cells, rows); });
    }
    constexpr Content content = are_holes ? Content::holes : Content::materials;
    detail::Transaction transaction(grid);
    transaction.edit(
        cells, content, content, detail::Need::none,
        [&](Content, int column, int row, const std::uint32_t*) {
          return static_cast<std::uint32_t>(rows[row - cells.row][column - cells.column]);
        });
    return transaction.commit(revision, area);
  });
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
    Grid& grid = terrain.grid();
    const std::optional<detail::CellHalf> found = grid.find_triangle(triangle);
    if (!found) {
      return detail::invalid_argument("the terrain has no triangle " + std::to_string(triangle));
    }
    const GridRect cell = {found->column, found->row, 1, 1};
    const unsigned half = 1U << found->half;
    detail::Transaction transaction(grid);
    transaction.edit(cell, Content::holes, Content::holes, detail::Need::always,
                     [&](Content, int, int, const std::uint32_t* halves) {
                       return cut ? *halves | half : *halves & ~half;
                     });
    return transaction.commit(
        NextRevision(grid.ledger().revision, Operation::set_holes).with(triangle).with(cut).value(),
        {cell, Places::cells});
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
    Grid& grid = terrain.grid();
    Result<void> checked = detail::check_layer(layer, channels, values);
    if (checked) {
      checked = check_edit(grid, area, values.size(), channels);
    }
    if (!checked) {
      return checked.error();
    }
    const std::uint64_t revision = NextRevision(grid.ledger().revision, Operation::set_layer)
                                       .with(layer)
                                       .with(samples)
                                       .with_all(values)
                                       .value();
    const Rows<const float> rows = detail::rows_of(values.data(), samples, channels);
    if (!grid.ledger().is_recording()) {
      return edit_in_place(grid, area, revision, [&](Tile& tile) {
        tile.layers[layer].reserve(channels);
        tile.layers[layer].write(samples, rows, channels);
      });
    }
    const Content first = detail::layer_content(layer, 0);
    detail::Transaction transaction(grid);
    transaction.edit(samples, first, detail::layer_content(layer, detail::most_channels - 1),
                     detail::Need::none,
                     [&](Content content, int column, int row, const std::uint32_t*) {
                       const int channel = static_cast<int>(content) - static_cast<int>(first);
                       const float* const own =
                           rows.from({column - samples.column, row - samples.row}, channels).first;
                       return detail::bits_of(channel < channels ? own[channel] : 0);
                     });
    return transaction.commit(revision, area);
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
    return read_parts(terrain.grid(), {cells, Places::cells}, holes, 1, Hole::none, read);
  });
}

Result<void> read_materials(const Terrain& terrain, const GridRect& cells,
                            std::span<MaterialId> materials) noexcept {
  const auto read = [](const Tile& tile, const GridRect& part, Rows<MaterialId> rows) {
    tile.materials.read(part, rows, 1);
  };
  return detail::guarded([&] {
    return read_parts(terrain.grid(), {cells, Places::cells}, materials, 1, MaterialId{0}, read);
  });
}

Result<void> read_layer(const Terrain& terrain, std::int32_t layer, const GridRect& samples,
                        std::span<float> values, std::int32_t channels) noexcept {
  const auto read = [&](const Tile& tile, const GridRect& part, Rows<float> rows) {
    tile.layers[layer].read(part, rows, channels);
  };
  return detail::guarded([&] {
    const Result<void> checked = detail::check_layer(layer, channels, {});
    return checked ? read_parts(terrain.grid(), {samples, Places::samples}, values, channels, 0.0F,
                                read)
                   : checked;
  });
}

}  // namespace terrain
