// What a terrain remembers of its edits.
//
//   differences   what the edited places hold now      laid over each tile that the source gives
//   history       what they held at each living mark   read by `changes_since` and `undo_to`
//
// Both hold values, never operations. Laying a value over a tile twice does no harm, so it does not
// matter whether the source already has it, and neither grows when a place is edited again.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "grid/edits/page.hpp"

namespace terrain::detail {

/// While a page's tile is attached it holds the values, and only `patch.places` is kept up to date.
struct Difference {
  Patch patch;
  /// Whether the values of the other places are right too, which saves asking the source.
  bool is_whole = false;
};

/// When changes were taken, by their sender's logical (Lamport) clock. An undo brings an earlier
/// revision back, so the revision alone cannot tell a late repeat from the same edit made anew.
struct Stamp {
  /// Clocks that started at different revisions cannot be compared.
  bool is_before(const Stamp& other) const { return start == other.start && count < other.count; }

  std::uint64_t start = 0;  ///< The revision that the copy was loaded with, or given.
  std::uint64_t count = 0;  ///< Rises with every edit and undo, and past any stamp that is applied.
};

class History {
 public:
  /// From one mark to the next.
  struct Period {
    std::weak_ptr<const void> mark;
    std::uint64_t revision = 0;
    Stamp last_applied;
    std::map<PageKey, Page> earlier;  ///< Each page before the period's first edit of it.
  };

  History() = default;
  History(const History& /*other*/) {}  // Marks belong to one terrain.
  History& operator=(const History&) = delete;
  ~History() = default;

  /// Forgets what only dead marks needed, and tells whether any mark lives.
  bool prune() noexcept;

  std::vector<Period> periods;  ///< The oldest first.
};

struct Ledger {
  Ledger(SampleType type, bool is_tiled, std::size_t tiles);

  /// Whether an edit has to be remembered, and so cannot go straight into the storage.
  bool is_recording() { return history.prune() || keeps_differences; }
  /// Null if there is none.
  std::shared_ptr<const TileSource> source() const;

  void advance_to(std::uint64_t next_revision) {
    revision = next_revision;
    ++clock.count;
  }

  std::size_t fixed_bytes() const { return sizeof(Ledger) + is_replaceable.size() / 8; }
  std::size_t edit_bytes() const;

  SampleType source_type;  ///< What the samples were made as, and the source's tiles still are.
  bool prefers_steps;      ///< They were made as 16 bits, and nobody has asked for floats.
  bool keeps_differences;  ///< In a tiled world, and in a tile that has been detached from one.
  std::uint64_t revision = 0;
  Stamp clock;
  Stamp last_applied;  ///< An undo takes it back, so that changes can be replayed.
  std::map<PageKey, Difference> differences;
  History history;

  std::shared_ptr<const TileSource> own_source;
  std::weak_ptr<const TileSource> streamers_source;
  std::vector<bool> is_replaceable;  ///< By slot: the tile came from the source, not from the game.
  std::uint64_t voids_filled = 0;    ///< How often an edit has given a void tile storage.
};

/// A page as it is now, if that is known without the source.
std::optional<Page> page_at_hand(const Grid& grid, PageKey key);

/// Notes an edit of samples in attached tiles. If it throws, nothing is noted.
void note_edited_samples(Grid& grid, const GridRect& samples);
/// Copies the edited pages out of a tile that is about to be detached.
void keep_edits_of(Grid& world, TileIndex index) noexcept;
/// Adds a patch to a difference that exists, and to the heights that missing tiles may have.
void keep_patch(Grid& grid, PageKey key, const Patch& patch) noexcept;

/// Whether the world will lay a sample of its own over a tile's, at a place counted in the world.
bool overrides(const Grid& world, TileIndex index, const Grid& tile, std::int32_t column,
               std::int32_t row);

/// Gives a tile that fits its place the world's edits and, if those are floats, its storage. What
/// was edited in the tile while it was detached stays. If it throws, no height has changed.
void lay_edits_over(const Grid& world, TileIndex index, Grid& tile);

/// For a world whose tiles will come from elsewhere: drops what it knew of the missing ones' bounds
/// and unedited ground.
void forget_source(Grid& world) noexcept;

/// A tile from a source, checked and with the world's edits.
Result<Terrain> fetch_tile(const Grid& world, TileIndex index, const TileSource& source);

}  // namespace terrain::detail
