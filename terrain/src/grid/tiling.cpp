// Worlds of tiles that come and go.
#include <bit>
#include <string>
#include <utility>

#include "grid/grid.hpp"
#include "grid/guarded.hpp"

namespace terrain {
namespace {

using detail::Grid;
using detail::invalid_argument;

constexpr std::int32_t smallest_tile = 1 << detail::node_shift(0);
constexpr std::int32_t largest_tile = 1 << detail::node_shift(detail::largest_tile_level);
/// The table of tiles is dense, at 24 bytes a tile.
constexpr std::int64_t most_tiles = std::int64_t{1} << 22;

bool has_tile(const Grid& grid, TileIndex index) {
  return index.column >= 0 && index.row >= 0 && index.column < grid.tile_counts.column &&
         index.row < grid.tile_counts.row;
}

std::string name_of(TileIndex index) {
  return "tile (" + std::to_string(index.column) + "," + std::to_string(index.row) + ")";
}

Result<void> check_place(const Grid& grid, TileIndex index) {
  if (!grid.is_tiled()) {
    return invalid_argument("the terrain is not tiled; make it with Terrain::tiled");
  }
  if (!has_tile(grid, index)) {
    return invalid_argument(name_of(index) + " is outside a world of " +
                            std::to_string(grid.tile_counts.column) + "x" +
                            std::to_string(grid.tile_counts.row) + " tiles");
  }
  return {};
}

}  // namespace

Result<Terrain> Terrain::tiled(const Layout& layout, SampleType type, std::int32_t tile_cells,
                               const Allocator& allocator) noexcept {
  return detail::guarded([&]() -> Result<Terrain> {
    if (auto checked = detail::check_layout(layout); !checked) {
      return checked.error();
    }
    if (type > SampleType::f32) {
      return invalid_argument("the sample type is none of the named values");
    }
    const auto width = static_cast<std::uint32_t>(tile_cells);
    if (tile_cells < smallest_tile || tile_cells > largest_tile || !std::has_single_bit(width)) {
      return invalid_argument("a tile of " + std::to_string(tile_cells) +
                              " cells a side is not a power of two from 16 to 16384");
    }
    const int shift = std::countr_zero(width);
    const GridRect tiles = detail::squares_over({0, 0, layout.columns - 1, layout.rows - 1}, shift);
    if (std::int64_t{tiles.columns} * tiles.rows > most_tiles) {
      return Error{ErrorCode::too_large, "the world has more than 2^22 tiles; use larger ones"};
    }
    return Terrain(std::make_unique<Grid>(layout, type, shift, allocator));
  });
}

TileIndex Terrain::tile_counts() const noexcept { return grid_->tile_counts; }

GridRect Terrain::tile_samples(TileIndex index) const noexcept {
  if (!has_tile(*grid_, index)) {
    return {};
  }
  const GridRect cells = grid_->cells_of(index);
  return {cells.column, cells.row, cells.columns + 1, cells.rows + 1};
}

Layout Terrain::tile_layout(TileIndex index) const noexcept {
  const GridRect samples = tile_samples(index);
  Layout layout = grid_->layout;
  layout.columns = samples.columns;
  layout.rows = samples.rows;
  layout.origin_x = grid_->x.to_world(samples.column);
  layout.origin_y = grid_->y.to_world(samples.row);
  return layout;
}

bool Terrain::is_attached(TileIndex index) const noexcept {
  return has_tile(*grid_, index) && grid_->tile(grid_->slot_of(index)) != nullptr;
}

Result<void> Terrain::attach(TileIndex index, Terrain&& tile) noexcept {
  return detail::guarded([&]() -> Result<void> {
    if (auto checked = check_place(*grid_, index); !checked) {
      return checked;
    }
    if (tile.grid_->is_tiled() || tile.sample_type() != sample_type() ||
        tile.layout() != tile_layout(index)) {
      return invalid_argument(name_of(index) +
                              " does not fit its place; build it from samples of "
                              "the world's type, with the layout that tile_layout gives");
    }
    // The husk is destroyed before anything can query it.
    const Terrain husk(std::move(tile));
    grid_->exchange(index, husk.grid_->exchange({0, 0}, nullptr));
    return {};
  });
}

Result<Terrain> Terrain::detach(TileIndex index) noexcept {
  return detail::guarded([&]() -> Result<Terrain> {
    if (auto checked = check_place(*grid_, index); !checked) {
      return checked.error();
    }
    if (!is_attached(index)) {
      return invalid_argument(name_of(index) + " is not attached");
    }
    // All that can fail comes before the tile leaves the world.
    auto alone = std::make_unique<Grid>(tile_layout(index), sample_type());
    alone->exchange({0, 0}, grid_->exchange(index, nullptr));
    return Terrain(std::move(alone));
  });
}

}  // namespace terrain
