// Worlds of tiles that come and go.
#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <utility>

#include "base/guarded.hpp"
#include "grid/edits/revision.hpp"
#include "grid/edits/transaction.hpp"

namespace terrain {
namespace {

using detail::Grid;
using detail::invalid_argument;
using detail::text_of;

constexpr std::int32_t smallest_tile = 1 << detail::node_shift(0);
constexpr std::int32_t largest_tile = 1 << detail::node_shift(detail::largest_tile_level);
/// The table of tiles is dense, at some 40 bytes a tile.
constexpr std::int64_t most_tiles = std::int64_t{1} << 22;

Result<void> check_place(const Grid& grid, TileIndex index) {
  if (!grid.is_tiled()) {
    return invalid_argument("the terrain is not tiled; make it with Terrain::tiled");
  }
  if (!grid.has_tile(index)) {
    return invalid_argument(text_of(index) + " is outside a world of " +
                            std::to_string(grid.tile_counts().column) + "x" +
                            std::to_string(grid.tile_counts().row) + " tiles");
  }
  return {};
}

/// Refuses a tile that would leave a crack between itself and an attached neighbour.
Result<void> check_seams(const Grid& grid, TileIndex index, const Grid& given) {
  const detail::Tile& tile = *given.tile(0);
  const GridRect own = detail::samples_of(grid.cells_of(index));
  Result<void> checked;
  detail::for_each_in({index.column - 1, index.row - 1, 3, 3}, [&](int across, int down) {
    const TileIndex beside = {across, down};
    if (beside == index || !grid.has_tile(beside) || !grid.is_attached(grid.slot_of(beside))) {
      return;
    }
    const detail::Tile* const neighbour = grid.tile(grid.slot_of(beside));
    const GridRect other = detail::samples_of(grid.cells_of(beside));
    detail::for_each_in(detail::intersection(own, other), [&](int column, int row) {
      const float ours = tile.value_at(column - own.column, row - own.row);
      const float theirs = neighbour == nullptr
                               ? detail::no_height
                               : neighbour->value_at(column - other.column, row - other.row);
      if (ours != theirs && !(detail::is_nan(ours) && detail::is_nan(theirs)) && checked &&
          !overrides(grid, index, given, column, row)) {
        checked = Error{ErrorCode::bad_data, text_of(index) + " has " + text_of(ours) +
                                                 " at sample " + text_of(column, row) + " and " +
                                                 text_of(beside) + " has " + text_of(theirs) +
                                                 "; tiles must agree on their seams"};
      }
    });
  });
  return checked;
}

/// Makes what was edited in a detached tile an edit of the world, and so of the tile's neighbours.
Result<void> adopt_edits(Grid& world, TileIndex index, const Grid& tile) {
  if (tile.ledger().differences.empty()) {
    return {};
  }
  const GridRect cells = world.cells_of(index);
  detail::Transaction transaction(world);
  for (const auto& [key, edited] : tile.ledger().differences) {
    const detail::PageKey in_world = key.moved_by(cells.column, cells.row);
    transaction.write(in_world, {edited.patch.places, read_page(*tile.tile(0), cells, in_world)},
                      std::nullopt);
  }
  return transaction.commit(
      detail::NextRevision(world.ledger().revision, detail::Operation::attach_edited)
          .with(index)
          .with(tile.ledger().revision)
          .value());
}

/// The cells along one axis that an interval touches: the first, and how many.
std::pair<std::int32_t, std::int32_t> cells_between(const detail::Axis& axis, double low,
                                                    double high) {
  // A whole cell of slack is kept for whatever a border may round to.
  const double first = axis.to_cells(low);
  const double last = axis.to_cells(high);
  if (!(low <= high && last >= -1 && first <= axis.length + 1)) {
    return {0, 0};
  }
  const auto cell_at = [&](double place) {
    return static_cast<std::int32_t>(std::clamp(place, 0.0, axis.length - 1));
  };
  const std::int32_t first_cell = cell_at(std::ceil(first) - 1);
  return {first_cell, cell_at(last) - first_cell + 1};
}

}  // namespace

Result<TileIndex> detail::count_tiles(const Layout& layout, SampleType type,
                                      std::int32_t tile_cells) {
  if (auto checked = check_layout(layout); !checked) {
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
  const GridRect tiles = squares_over({0, 0, layout.columns - 1, layout.rows - 1}, shift);
  if (std::int64_t{tiles.columns} * tiles.rows > most_tiles) {
    return Error{ErrorCode::too_large, "the world has more than 2^22 tiles; use larger ones"};
  }
  return TileIndex{tiles.columns, tiles.rows};
}

Result<void> detail::check_fit(const Grid& world, TileIndex index, const Grid& tile) {
  Layout given = tile.layout;
  Layout needed = layout_of(world.layout, samples_of(world.cells_of(index)));
  // Only the world's are used, and a layout that has been through C has neither.
  given.georeference = needed.georeference;
  given.row_zero_on_top = needed.row_zero_on_top;
  if (is_nan(tile.coding().void_value) && is_nan(world.coding().void_value)) {
    given.nodata = needed.nodata = std::nullopt;  // A NaN would be unequal to itself.
  }
  // Either may have been turned into floats since it was made.
  const auto is_of_world = [&](SampleType type) {
    return type == world.coding().type || type == world.ledger().source_type;
  };
  if (tile.is_tiled() || given != needed || !is_of_world(tile.ledger().source_type)) {
    return invalid_argument(text_of(index) +
                            " does not fit its place; build it from samples of "
                            "the world's type, with the layout that tile_layout gives");
  }
  return {};
}

Result<Terrain> Terrain::tiled(const Layout& layout, SampleType type, std::int32_t tile_cells,
                               const Allocator& allocator) noexcept {
  return detail::guarded([&]() -> Result<Terrain> {
    if (auto counts = detail::count_tiles(layout, type, tile_cells); !counts) {
      return counts.error();
    }
    const int shift = std::countr_zero(static_cast<std::uint32_t>(tile_cells));
    return Terrain(std::make_unique<Grid>(layout, type, shift, allocator));
  });
}

TileIndex Terrain::tile_counts() const noexcept { return grid_->tile_counts(); }

GridRect Terrain::tile_samples(TileIndex index) const noexcept {
  return grid_->has_tile(index) ? detail::samples_of(grid_->cells_of(index)) : GridRect{};
}

Layout Terrain::tile_layout(TileIndex index) const noexcept {
  return detail::layout_of(layout(), tile_samples(index));
}

GridRect Terrain::tiles_in(const Extent& area) const noexcept {
  if (!grid_->has_cell(0, 0)) {
    return {};
  }
  const auto [column, columns] = cells_between(grid_->x, area.min_x, area.max_x);
  const auto [row, rows] = cells_between(grid_->y, area.min_y, area.max_y);
  const GridRect cells = {column, row, columns, rows};
  return detail::is_empty(cells) ? GridRect{} : detail::squares_over(cells, grid_->tile_shift());
}

bool Terrain::is_attached(TileIndex index) const noexcept {
  return grid_->has_tile(index) && grid_->is_attached(grid_->slot_of(index));
}

Result<void> Terrain::set_source(TileSource source) noexcept {
  return detail::guarded([&] {
    Result<void> checked = check_place(*grid_, {0, 0});
    if (checked) {
      grid_->ledger().own_source =
          source ? std::make_shared<const TileSource>(std::move(source)) : nullptr;
      forget_source(*grid_);
    }
    return checked;
  });
}

Result<void> Terrain::attach(TileIndex index, Terrain&& tile) noexcept {
  return detail::guarded([&]() -> Result<void> {
    if (auto checked = check_place(*grid_, index); !checked) {
      return checked;
    }
    if (auto checked = check_fit(*grid_, index, *tile.grid_); !checked) {
      return checked;
    }
    if (auto checked = check_seams(*grid_, index, *tile.grid_); !checked) {
      return checked;
    }
    if (!tile.grid_->ledger().differences.empty() && grid_->ledger().history.prune()) {
      return invalid_argument(text_of(index) +
                              " was edited while it was detached, which a mark could not undo; "
                              "edit the world itself, or let go of its marks");
    }
    if (tile.grid_->coding().is_float()) {
      grid_->widen();
    }
    lay_edits_over(*grid_, index, *tile.grid_);
    if (auto adopted = adopt_edits(*grid_, index, *tile.grid_); !adopted) {
      return adopted;
    }
    // The emptied terrain is destroyed before anything can query it.
    const Terrain emptied(std::move(tile));
    std::unique_ptr<detail::Tile> storage = emptied.grid_->exchange({0, 0}, nullptr);
    if (storage->is_blank()) {
      grid_->exchange(index, nullptr);
      grid_->attach_voids({&index, 1});
    } else {
      grid_->exchange(index, std::move(storage));
    }
    grid_->ledger().is_replaceable[grid_->slot_of(index)] = false;
    return {};
  });
}

Result<Terrain> Terrain::detach(TileIndex index) noexcept {
  return detail::guarded([&]() -> Result<Terrain> {
    if (auto checked = check_place(*grid_, index); !checked) {
      return checked.error();
    }
    if (!is_attached(index)) {
      return invalid_argument(text_of(index) + " is not attached");
    }
    // All that can fail comes before the tile leaves the world.
    auto alone = std::make_unique<Grid>(tile_layout(index), sample_type());
    if (grid_->tile(grid_->slot_of(index)) == nullptr) {
      grid_->exchange(index, grid_->make_void_tile(index));
    }
    keep_edits_of(*grid_, index);
    alone->exchange({0, 0}, grid_->exchange(index, nullptr));
    alone->ledger().source_type = grid_->ledger().source_type;
    alone->ledger().prefers_steps = grid_->ledger().prefers_steps;
    alone->ledger().keeps_differences = true;
    return Terrain(std::move(alone));
  });
}

}  // namespace terrain
