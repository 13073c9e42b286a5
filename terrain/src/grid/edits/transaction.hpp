// An edit that is worked out page by page, and then happens everywhere or nowhere: in the attached
// tiles, in the differences and in the history.
#pragma once

#include <optional>
#include <vector>

#include "grid/edits/ledger.hpp"
#include "grid/edits/tile_parts.hpp"

namespace terrain::detail {

/// How much an edit needs the values that it replaces, where only the source has them.
enum class Need : std::uint8_t { none, if_possible, always };

/// After a failure it does nothing more, and `commit` returns the error. All of it may throw
/// `std::bad_alloc`, and then no value has changed.
class Transaction {
 public:
  explicit Transaction(Grid& grid);

  /// A page as it was before the transaction. Ask tile by tile, so that each is fetched once.
  std::optional<Page> read(PageKey key, Need need);
  /// Takes one patch for each page, with what `read` gave for that page.
  void write(PageKey key, const Patch& patch, const std::optional<Page>& before);
  void fail(Error error);
  bool has_failed() const { return failure_.has_value(); }

  /// Gives each place of a checked rectangle, for each content from `first` to `last`, the value
  /// `change(content, column, row, before)`, if there is one. `before` points to the place's value,
  /// or is null.
  template <class Change>
  void edit(const GridRect& rect, Content first, Content last, Need need, Change change) {
    check_size(rect);
    for_each_page(rect, [&](std::int32_t column, std::int32_t row) {
      for (auto number = static_cast<int>(first); number <= static_cast<int>(last); ++number) {
        const PageKey key = {row, column, static_cast<Content>(number)};
        const std::optional<Page> before = read(key, need);
        if (has_failed()) {
          return;
        }
        Patch patch = {places_within(key, rect)};
        for_each_place(key, patch.places, {}, [&](std::size_t index, int across, int down) {
          const std::optional<std::uint32_t> value =
              change(key.content, across, down, before ? &(*before)[index] : nullptr);
          patch.values[index] = value.value_or(0);
          patch.places &= ~(static_cast<PlaceMask>(!value) << index);
        });
        write(key, patch, before);
      }
    });
  }

  Result<void> commit(std::uint64_t revision);
  /// The same, for an edit of one rectangle.
  Result<DirtyRegion> commit(std::uint64_t revision, const WorldRect& area);
  /// What `commit` changes, by blocks of 64×64 places.
  std::vector<DirtyRegion> dirty_regions() const;

 private:
  struct Entry {
    PageKey key;
    Difference after;
  };

  /// Tile by tile.
  template <class Visit>
  void for_each_page(const GridRect& rect, Visit visit) const {
    if (is_empty(rect) || has_failed()) {
      return;
    }
    const GridRect pages = squares_over(rect, page_shift);
    const int shift = grid_.tile_shift() - page_shift;
    for_each_in(squares_over(pages, shift), [&](std::int32_t column, std::int32_t row) {
      for_each_in(intersection(pages, {column << shift, row << shift, 1 << shift, 1 << shift}),
                  visit);
    });
  }

  void check_size(const GridRect& rect);
  std::optional<Page> look_up(PageKey key, Need need);
  bool is_remembered(PageKey key) const;
  bool needs_floats() const;
  /// Calls `visit(index, entry)` for each tile that holds a changed place of an entry.
  template <class Visit>
  void for_each_holder(Visit visit) const;

  Grid& grid_;
  Ledger& ledger_;
  bool keeps_history_;
  std::vector<Entry> entries_;
  std::map<PageKey, Page> earlier_;  ///< What the history does not have yet.
  std::optional<Terrain> fetched_;   ///< The last tile that was read from the source.
  TileIndex fetched_index_;
  std::optional<Error> failure_;
};

}  // namespace terrain::detail
