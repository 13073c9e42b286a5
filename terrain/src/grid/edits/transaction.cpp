#include "grid/edits/transaction.hpp"

#include <algorithm>
#include <utility>

#include "base/guarded.hpp"

namespace terrain::detail {
namespace {

/// Remembering this many takes some 1.4 GB.
constexpr std::uint64_t most_places = std::uint64_t{1} << 28;

bool fits_16_bits(const SampleCoding& coding, std::uint32_t bits) {
  const float value = float_of(bits);
  if (is_nan(value)) {
    return coding.void_code >= 0;
  }
  const float code = value + static_cast<float>(coding.bias);
  return code >= 0 && code <= 65535 &&
         bits == bits_of(static_cast<float>(static_cast<std::int32_t>(value)));
}

GridRect rect_around(const GridRect& one, const GridRect& other) {
  const std::int32_t column = std::min(one.column, other.column);
  const std::int32_t row = std::min(one.row, other.row);
  return {column, row, std::max(one.column + one.columns, other.column + other.columns) - column,
          std::max(one.row + one.rows, other.row + other.rows) - row};
}

}  // namespace

Transaction::Transaction(Grid& grid)
    : grid_(grid), ledger_(grid.ledger()), keeps_history_(ledger_.history.prune()) {}

void Transaction::fail(Error error) {
  if (!has_failed()) {
    failure_ = std::move(error);
  }
}

void Transaction::check_size(const GridRect& rect) {
  if (grid_.is_tiled() && area_of(rect) > most_places) {
    fail({ErrorCode::too_large,
          "one edit of a tiled world may cover 2^28 places, and this covers " +
              std::to_string(area_of(rect)) + "; make such a change in the source's tiles"});
  }
}

std::optional<Page> Transaction::read(PageKey key, Need need) {
  return look_up(key, keeps_history_ ? Need::always : need);
}

std::optional<Page> Transaction::look_up(PageKey key, Need need) {
  std::optional<Page> page = page_at_hand(grid_, key);
  if (page || need == Need::none || has_failed()) {
    return page;
  }
  const TileIndex owner = owner_of(grid_, key);
  if (!fetched_ || fetched_index_ != owner) {
    const std::shared_ptr<const TileSource> source = ledger_.source();
    if (!source) {
      if (need == Need::always) {
        fail(invalid_argument(text_of(owner) + " is not attached, and " +
                              (keeps_history_ ? "a mark" : "this edit") +
                              " needs its ground; attach it, or give the world a source"));
      }
      return std::nullopt;
    }
    fetched_.reset();
    Result<Terrain> tile = fetch_tile(grid_, owner, *source);
    if (!tile) {
      fail(tile.error());
      return std::nullopt;
    }
    fetched_ = std::move(*tile);
    fetched_index_ = owner;
  }
  return read_page(*fetched_->grid().tile(0), grid_.cells_of(owner), key);
}

bool Transaction::is_remembered(PageKey key) const {
  return earlier_.contains(key) || ledger_.history.periods.back().earlier.contains(key);
}

void Transaction::write(PageKey key, const Patch& patch, const std::optional<Page>& before) {
  if (has_failed()) {
    return;
  }
  if (!before) {
    if (patch.places != 0) {
      entries_.push_back({key, {patch, false}});
    }
    return;
  }
  Patch after = {0, *before};
  copy_places(patch, after.values);
  after.places = places_that_differ(*before, after.values);
  // A page that had to be fetched is worth keeping even if it is unchanged.
  if (after.places != 0 || !grid_.is_attached(grid_.slot_of(owner_of(grid_, key)))) {
    entries_.push_back({key, {after, true}});
  }
  if (after.places == 0 || !keeps_history_ || is_remembered(key)) {
    return;
  }
  earlier_.emplace(key, *before);
  // Many maps have the same holes and materials, so the check covers their heights too.
  if (!is_remembered(key.heights())) {
    if (const std::optional<Page> heights = look_up(key.heights(), Need::if_possible)) {
      earlier_.emplace(key.heights(), *heights);
    }
  }
}

bool Transaction::needs_floats() const {
  return !grid_.coding().is_float() && std::ranges::any_of(entries_, [&](const Entry& entry) {
    bool fits = true;
    if (entry.key.content == Content::heights) {
      for_each_place(entry.after.patch.places, [&](std::size_t index) {
        fits = fits && fits_16_bits(grid_.coding(), entry.after.patch.values[index]);
      });
    }
    return !fits;
  });
}

template <class Visit>
void Transaction::for_each_holder(Visit visit) const {
  for (const Entry& entry : entries_) {
    const PlaceMask places = entry.after.patch.places;
    if (places == 0) {
      continue;
    }
    const GridRect cells = cells_with(grid_, entry.key, places);
    for_each_in(squares_over(cells, grid_.tile_shift()),
                [&](std::int32_t column, std::int32_t row) {
                  if (grid_.is_attached(grid_.slot_of({column, row}))) {
                    visit(TileIndex{column, row}, entry);
                  }
                });
  }
}

Result<void> Transaction::commit(std::uint64_t revision) {
  if (failure_) {
    return *failure_;
  }

  // First all that takes memory, which changes no value.
  if (needs_floats()) {
    grid_.widen();
  }
  std::vector<TileIndex> changed;
  for_each_holder([&](TileIndex index, const Entry& entry) {
    if (grid_.tile(grid_.slot_of(index)) == nullptr) {
      grid_.exchange(index, grid_.make_void_tile(index));
      ++ledger_.voids_filled;
    }
    reserve_patch(*grid_.tile(grid_.slot_of(index)), grid_.cells_of(index), entry.key,
                  entry.after.patch);
    if (changed.empty() || changed.back() != index) {
      changed.push_back(index);
    }
  });
  const std::span<const Entry> kept =
      ledger_.keeps_differences ? entries_ : std::span<const Entry>();
  for (const Entry& entry : kept) {
    ledger_.differences.try_emplace(entry.key);
  }

  // Nothing fails from here on.
  for (const auto& [key, after] : kept) {
    if (after.is_whole) {
      Difference& difference = ledger_.differences.find(key)->second;
      difference = {{difference.patch.places, after.patch.values}, true};
    }
    keep_patch(grid_, key, after.patch);
  }
  for_each_holder([&](TileIndex index, const Entry& entry) {
    write_patch(*grid_.tile(grid_.slot_of(index)), grid_.cells_of(index), entry.key,
                entry.after.patch);
  });
  for (const TileIndex index : changed) {
    grid_.refresh(index);
  }
  if (keeps_history_) {
    ledger_.history.periods.back().earlier.merge(earlier_);
  }
  ledger_.advance_to(revision);
  return {};
}

Result<DirtyRegion> Transaction::commit(std::uint64_t revision, const WorldRect& area) {
  if (auto done = commit(revision); !done) {
    return done.error();
  }
  return dirty_region(grid_, area);
}

std::vector<DirtyRegion> Transaction::dirty_regions() const {
  constexpr int block_shift = 6 - page_shift;
  std::map<std::pair<std::int32_t, std::int32_t>, GridRect> blocks;
  for (const auto& [key, after] : entries_) {
    if (after.patch.places != 0) {
      const GridRect cells = cells_with(grid_, key, after.patch.places);
      GridRect& block =
          blocks.try_emplace({key.row >> block_shift, key.column >> block_shift}, cells)
              .first->second;
      block = rect_around(block, cells);
    }
  }
  std::vector<DirtyRegion> regions;
  regions.reserve(blocks.size());
  for (const auto& [place, cells] : blocks) {
    regions.push_back(dirty_region(grid_, {cells, Places::cells}));
  }
  return regions;
}

}  // namespace terrain::detail
