#include "grid/edits/ledger.hpp"

#include <algorithm>
#include <utility>

#include "base/guarded.hpp"
#include "grid/tile_source.hpp"

namespace terrain::detail {
namespace {

/// A map's node has three links and a colour besides its value.
template <class Map>
std::size_t bytes_of_map(const Map& map) {
  return map.size() * (sizeof(typename Map::value_type) + 4 * sizeof(void*));
}

/// Calls `visit(key, difference)` for the pages that hold any of a tile's samples.
template <class Differences, class Visit>
void for_each_difference(Differences& differences, const GridRect& cells, Visit visit) {
  const GridRect pages = squares_over(samples_of(cells), page_shift);
  auto next = differences.lower_bound({pages.row, pages.column});
  while (next != differences.end() && next->first.row < pages.row + pages.rows) {
    const PageKey key = next->first;
    if (key.column < pages.column) {
      next = differences.lower_bound({key.row, pages.column});
    } else if (key.column >= pages.column + pages.columns) {
      next = differences.lower_bound({key.row + 1, pages.column});
    } else {
      visit(key, next->second);
      ++next;
    }
  }
}

PlaceMask edited_places(const Grid& grid, PageKey key) {
  const auto found = grid.ledger().differences.find(key);
  return found == grid.ledger().differences.end() ? 0 : found->second.patch.places;
}

PlaceMask overriding_places(const Grid& world, const GridRect& cells, const Grid& tile,
                            PageKey key) {
  const PageKey in_tile = key.moved_by(-cells.column, -cells.row);
  return edited_places(world, key) & ~edited_places(tile, in_tile);
}

}  // namespace

bool History::prune() noexcept {
  // A destroyed mark's period joins the period before. Where both hold a page, the older stays.
  std::size_t kept = 0;
  for (Period& period : periods) {
    if (!period.mark.expired()) {
      if (&period != &periods[kept]) {
        periods[kept] = std::move(period);
      }
      ++kept;
    } else if (kept > 0) {
      periods[kept - 1].earlier.merge(period.earlier);
    }
  }
  periods.erase(periods.begin() + static_cast<std::ptrdiff_t>(kept), periods.end());
  return kept > 0;
}

Ledger::Ledger(SampleType type, bool is_tiled, std::size_t tiles)
    : source_type(type),
      prefers_steps(type != SampleType::f32),
      keeps_differences(is_tiled),
      is_replaceable(is_tiled ? tiles : 0) {}

std::shared_ptr<const TileSource> Ledger::source() const {
  std::shared_ptr<const TileSource> lent = streamers_source.lock();
  return lent ? lent : own_source;
}

std::size_t Ledger::edit_bytes() const {
  std::size_t bytes = bytes_of_map(differences);
  for (const History::Period& period : history.periods) {
    bytes += sizeof period + bytes_of_map(period.earlier);
  }
  return bytes;
}

std::optional<Page> page_at_hand(const Grid& grid, PageKey key) {
  const TileIndex owner = owner_of(grid, key);
  if (const Tile* const tile = grid.tile(grid.slot_of(owner))) {
    return read_page(*tile, grid.cells_of(owner), key);
  }
  if (grid.is_attached(grid.slot_of(owner))) {
    return void_page(grid.cells_of(owner), key);
  }
  const auto found = grid.ledger().differences.find(key);
  if (found == grid.ledger().differences.end() || !found->second.is_whole) {
    return std::nullopt;
  }
  return found->second.patch.values;
}

void note_edited_samples(Grid& grid, const GridRect& samples) {
  if (!grid.ledger().keeps_differences || is_empty(samples)) {
    return;
  }
  std::map<PageKey, Difference>& differences = grid.ledger().differences;
  const GridRect pages = squares_over(samples, page_shift);
  std::vector<std::pair<PlaceMask*, PlaceMask>> additions;
  additions.reserve(static_cast<std::size_t>(area_of(pages)));
  auto next = differences.end();
  for_each_in(pages, [&](std::int32_t column, std::int32_t row) {
    // Pages side by side are neighbours in the map, which saves a search.
    next = differences.try_emplace(next, {row, column});
    additions.emplace_back(&next->second.patch.places, places_within(next->first, samples));
    ++next;
  });
  for (const auto& [places, added] : additions) {
    *places |= added;
  }
}

void keep_edits_of(Grid& world, TileIndex index) noexcept {
  for_each_difference(
      world.ledger().differences, world.cells_of(index), [&](PageKey key, Difference& kept) {
        if (owner_of(world, key) == index) {
          kept = {{kept.patch.places, page_at_hand(world, key).value_or(Page{})}, true};
        }
      });
}

void keep_patch(Grid& grid, PageKey key, const Patch& patch) noexcept {
  Patch& kept = grid.ledger().differences.find(key)->second.patch;
  copy_places(patch, kept.values);
  kept.places |= patch.places;
  if (key.content != Content::heights || patch.places == 0) {
    return;
  }
  // A void fails both comparisons.
  HeightRange range = {infinity, -infinity};
  for_each_place(patch.places, [&](std::size_t index) {
    const float height = grid.coding().height_of(float_of(patch.values[index]));
    range = {std::min(range.lowest, height), std::max(range.highest, height)};
  });
  for_each_in(squares_over(cells_with(grid, key, patch.places), grid.tile_shift()),
              [&](int column, int row) {
                grid.widen_expected_range({column, row}, range);
              });
}

bool overrides(const Grid& world, TileIndex index, const Grid& tile, std::int32_t column,
               std::int32_t row) {
  const PageKey key = {row >> page_shift, column >> page_shift};
  return (overriding_places(world, world.cells_of(index), tile, key) &
          places_within(key, {column, row, 1, 1})) != 0;
}

void lay_edits_over(const Grid& world, TileIndex index, Grid& tile) {
  if (world.coding().is_float()) {
    tile.widen();
  }
  const GridRect cells = world.cells_of(index);
  const auto for_each_patch = [&](auto step) {
    for_each_difference(world.ledger().differences, cells,
                        [&](PageKey key, const Difference& kept) {
                          step(*tile.tile(0), cells, key,
                               Patch{overriding_places(world, cells, tile, key),
                                     page_at_hand(world, key).value_or(kept.patch.values)});
                        });
  };
  for_each_patch(reserve_patch);
  for_each_patch(write_patch);
  tile.refresh({0, 0});
}

void forget_source(Grid& world) noexcept {
  world.expect_ranges({});
  Ledger& ledger = world.ledger();
  ledger.history.prune();
  for (auto& entry : ledger.differences) {
    // A mark needs its pages whole, to compare them and to put them back.
    entry.second.is_whole &= std::ranges::any_of(
        ledger.history.periods,
        [&](const History::Period& period) { return period.earlier.contains(entry.first); });
  }
}

Result<Terrain> fetch_tile(const Grid& world, TileIndex index, const TileSource& source) {
  Result<Terrain> tile = take_tile(source, index);
  if (!tile) {
    return tile;
  }
  if (auto checked = check_fit(world, index, tile->grid()); !checked) {
    return checked.error();
  }
  if (tile->grid().coding().is_float() && !world.coding().is_float()) {
    return invalid_argument("the source gives " + text_of(index) +
                            " as floats, and the world stores 16 bits; call store_floats on it");
  }
  lay_edits_over(world, index, tile->grid());
  return tile;
}

}  // namespace terrain::detail
