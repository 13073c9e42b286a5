// Marks, and the two uses of the history since one: sending it, and taking it back.
#include "terrain/changes.hpp"

#include <algorithm>
#include <string>

#include "base/guarded.hpp"
#include "grid/edits/change_bytes.hpp"
#include "grid/edits/transaction.hpp"

namespace terrain {
namespace detail {
namespace {

/// The terrain at a mark, as far as it has been edited since.
struct Past {
  std::uint64_t revision = 0;
  Stamp last_applied;
  std::map<PageKey, const Page*> pages;
};

Result<Past> past_at(const Grid& grid, const Mark& mark) {
  if (auto checked = check_ground(grid); !checked) {
    return checked.error();
  }
  const std::vector<History::Period>& periods = grid.ledger().history.periods;
  auto period = std::ranges::find_if(periods, [&](const History::Period& candidate) {
    return mark.token && candidate.mark.lock() == mark.token;
  });
  if (period == periods.end()) {
    return invalid_argument("the mark was not made on this terrain");
  }
  Past past = {period->revision, period->last_applied, {}};
  for (; period != periods.end(); ++period) {
    for (const auto& [key, page] : period->earlier) {
      past.pages.try_emplace(key, &page);
    }
  }
  return past;
}

/// A page that has changed since a mark is always at hand.
Page page_now(const Grid& grid, PageKey key, const Page& at_mark) {
  return page_at_hand(grid, key).value_or(at_mark);
}

Changes changes_from(const Grid& grid, const Past& past) {
  Changes changes = {past.revision, grid.ledger().revision, grid.ledger().clock, {}};
  // Unchanged heights are sent for their check alone, if other content at their place has changed.
  std::optional<PageChange> heights;
  for (const auto& [key, before] : past.pages) {
    const Page now = page_now(grid, key, *before);
    const PageChange change = {key, check_of(*before), {places_that_differ(*before, now), now}};
    if (change.patch.places != 0) {
      if (heights && heights->key == key.heights()) {
        changes.pages.push_back(*heights);
      }
      heights.reset();
      changes.pages.push_back(change);
    } else if (key.content == Content::heights) {
      heights = change;
    }
  }
  return changes;
}

Result<std::vector<DirtyRegion>> commit(Transaction& transaction, std::uint64_t revision) {
  std::vector<DirtyRegion> dirty = transaction.dirty_regions();
  if (auto done = transaction.commit(revision); !done) {
    return done.error();
  }
  return dirty;
}

Result<std::vector<DirtyRegion>> apply_decoded(Grid& grid, Changes& changes) {
  Ledger& ledger = grid.ledger();
  if (changes.stamp.is_before(ledger.last_applied)) {
    return Error{ErrorCode::bad_data, "the changes are late: newer ones have been applied already"};
  }
  if (changes.from_revision != ledger.revision) {
    return Error{ErrorCode::bad_data,
                 changes.to_revision == ledger.revision
                     ? "the changes have been applied already"
                     : "the changes follow revision " + std::to_string(changes.from_revision) +
                           ", and this terrain is at " + std::to_string(ledger.revision) +
                           "; earlier changes are missing, or it has edits of its own"};
  }
  std::ranges::sort(changes.pages, {}, [&](const PageChange& change) {
    return std::pair(grid.slot_of(owner_of(grid, change.key)), change.key);
  });
  Transaction transaction(grid);
  for (const auto& [key, check, patch] : changes.pages) {
    const std::optional<Page> before = transaction.read(key, Need::if_possible);
    if (before && check_of(*before) != check) {
      return Error{ErrorCode::bad_data,
                   "the changes are for another map: its ground differs near sample " +
                       text_of(key.places().column, key.places().row)};
    }
    transaction.write(key, patch, before);
  }
  auto dirty = commit(transaction, changes.to_revision);
  if (dirty) {
    ledger.last_applied = changes.stamp;
    ledger.clock.count = std::max(ledger.clock.count, changes.stamp.count + 1);
  }
  return dirty;
}

}  // namespace
}  // namespace detail

Result<Mark> mark(Terrain& terrain) noexcept {
  return detail::guarded([&]() -> Result<Mark> {
    if (auto checked = detail::check_ground(terrain.grid()); !checked) {
      return checked.error();
    }
    detail::Ledger& ledger = terrain.grid().ledger();
    Mark made = {std::make_shared<const char>()};
    ledger.history.prune();
    ledger.history.periods.push_back({made.token, ledger.revision, ledger.last_applied, {}});
    return made;
  });
}

Result<std::vector<std::byte>> changes_since(const Terrain& terrain, const Mark& mark) noexcept {
  return detail::guarded([&]() -> Result<std::vector<std::byte>> {
    const Result<detail::Past> past = detail::past_at(terrain.grid(), mark);
    if (!past) {
      return past.error();
    }
    return encode_changes(terrain.grid(), detail::changes_from(terrain.grid(), *past));
  });
}

Result<std::vector<DirtyRegion>> apply_changes(Terrain& terrain,
                                               std::span<const std::byte> changes) noexcept {
  return detail::guarded([&]() -> Result<std::vector<DirtyRegion>> {
    if (auto checked = detail::check_ground(terrain.grid()); !checked) {
      return checked.error();
    }
    Result<detail::Changes> decoded = detail::decode_changes(terrain.grid(), changes);
    return decoded ? detail::apply_decoded(terrain.grid(), *decoded) : decoded.error();
  });
}

Result<std::vector<DirtyRegion>> undo_to(Terrain& terrain, const Mark& mark) noexcept {
  return detail::guarded([&]() -> Result<std::vector<DirtyRegion>> {
    detail::Grid& grid = terrain.grid();
    if (auto checked = detail::check_ground(grid); !checked) {
      return checked.error();
    }
    // First, because it prunes the history that `past` points into.
    detail::Transaction transaction(grid);
    const Result<detail::Past> past = detail::past_at(grid, mark);
    if (!past) {
      return past.error();
    }
    for (const auto& [key, at_mark] : past->pages) {
      if (const std::optional<detail::Page> now = detail::page_at_hand(grid, key)) {
        transaction.write(key, {~detail::PlaceMask{0}, *at_mark}, now);
      }
    }
    auto dirty = detail::commit(transaction, past->revision);
    if (!dirty) {
      return dirty;
    }
    grid.ledger().last_applied = past->last_applied;
    detail::History::Period& last = grid.ledger().history.periods.back();
    if (last.mark.lock() == mark.token) {
      last.earlier.clear();
    }
    return dirty;
  });
}

std::uint64_t revision(const Terrain& terrain) noexcept {
  return terrain.grid().has_cell(0, 0) ? terrain.grid().ledger().revision : 0;
}

Result<void> set_revision(Terrain& terrain, std::uint64_t revision) noexcept {
  return detail::guarded([&] {
    Result<void> checked = detail::check_ground(terrain.grid());
    if (checked) {
      detail::Ledger& ledger = terrain.grid().ledger();
      ledger.revision = revision;
      // The count runs on, for the sake of the copies that follow this one.
      ledger.clock.start = revision;
      ledger.last_applied = {};
    }
    return checked;
  });
}

}  // namespace terrain
