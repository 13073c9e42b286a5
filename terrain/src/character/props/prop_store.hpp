// Keeps props, and finds those in a box: a hierarchical hash grid, seen from above.
//
// Each level's cells are four times as wide as the last's. A prop lives on the finest level whose
// cells are as wide as it is, so it lies in at most 2×2 of them, and has a link in the list of each
// one's bucket. A small box therefore costs about one bucket for each level that is in use.
// A bucket also tells which sixteenths of its cell's columns and rows have props, so a box that is
// near none reads no list.
//
// The order of a visit depends on the set's history. Whoever chooses among props breaks ties by
// their indices.
#pragma once

#include <bit>
#include <span>

#include "base/buffer.hpp"
#include "base/up_axis.hpp"
#include "character/props/solid.hpp"

namespace terrain::detail {

using PropIndex = std::uint32_t;

class PropStore {
 public:
  PropStore(UpAxis up, const Allocator& allocator)
      : up_(up), entries_(allocator), slots_(allocator), buckets_(allocator) {}

  /// Throws `std::bad_alloc`, before it changes anything.
  PropIndex add(const Prop& prop);
  void replace(PropIndex index, const Prop& prop);
  void remove(PropIndex index);

  std::size_t size() const { return size_; }
  std::size_t memory_bytes() const;
  bool has(PropId id) const {
    return id.index < slots_.size() && slots_[id.index].is_used &&
           slots_[id.index].generation == id.generation;
  }
  PropId id_of(PropIndex index) const { return {index, slots_[index].generation}; }
  const Prop& prop(PropIndex index) const { return slots_[index].prop; }
  const Bounds& bounds(PropIndex index) const { return entries_[index].bounds; }
  Solid solid(PropIndex index) const { return {prop(index), up_}; }
  Vector velocity(PropIndex index) const { return to_z_up(prop(index).velocity, up_); }
  bool has_moving_props() const { return speed_bound_ > 0; }

  /// False only if no prop's bounds meet the box.
  bool may_meet(const Bounds& box) const {
    Lists found;
    find_lists(box, found);
    return found.count > 0 || found.large_levels != 0;
  }

  /// Calls `visit(index)` once for each prop whose bounds meet the box.
  template <class Visit>
  void for_each_in(const Bounds& box, Visit visit) const {
    Lists found;
    find_lists(box, found);
    for (const auto& [head, level, corner] : std::span(found.lists).first(found.count)) {
      const Cell first = cell_of(level, box.low);
      visit_list(head, level, cell_beside(first, corner), first, box, visit);
    }
    for (unsigned rest = found.large_levels; rest != 0; rest &= rest - 1) {
      visit_level(std::countr_zero(rest), box, visit);
    }
  }

  /// The same for those that meet it at any moment as they move on for a time.
  template <class Visit>
  void for_each_passing(const Bounds& box, double time, Visit visit) const {
    const double farthest = speed_bound_ * time;
    for_each_in(box.grown(farthest), [&](PropIndex index) {
      if (farthest == 0 || passes(index, box, time)) {
        visit(index);
      }
    });
  }
  bool passes(PropIndex index, const Bounds& box, double time) const {
    return (has_moving_props() ? bounds(index).swept(velocity(index) * time) : bounds(index))
        .meets(box);
  }

  /// Calls `visit(place, index)`, perhaps more than once, for each prop that passes within `reach`
  /// of one of up to 64 places along x and y, and for some others. False, with no call, if that is
  /// too far to tell quickly.
  template <class Visit>
  bool for_each_passing_near(std::span<const Vector> places, double reach, double time,
                             Visit visit) const {
    Sieve sieve;
    if (!load(sieve, places, reach + speed_bound_ * time)) {
      return false;
    }
    for (unsigned rest = levels_in_use_; rest != 0; rest &= rest - 1) {
      for (const std::uint32_t find : sift(sieve, std::countr_zero(rest))) {
        for (Link link = buckets_[find / Sieve::most_places].first; link != none;
             link = next_of(link)) {
          visit(find % Sieve::most_places, link / 4);
        }
      }
    }
    return true;
  }

  /// Visits, perhaps more than once, each prop whose bounds a box meets as it moves by `delta`,
  /// up to the fraction `end`. `visit` returns the fraction that is still of interest.
  template <class Visit>
  void for_each_along(const Bounds& box, const Vector& delta, Visit visit, double end = 1) const {
    const auto shorten = [&](PropIndex index) { end = std::min(end, visit(index)); };
    for (unsigned rest = levels_in_use_; rest != 0; rest &= rest - 1) {
      const int level = std::countr_zero(rest);
      const Stretch near = box.stretch_near(levels_[level].bounds, delta).overlap({0, end});
      if (near.empty()) {
        continue;
      }
      // Pieces of two cells waste least on their corners and on the cells that they share.
      const double piece_size = std::max(2 / cells_per_unit(level), box.high.x - box.low.x);
      const double span = near.last - near.first;
      const double pieces = std::floor(magnitude(horizontal(delta)) * span / piece_size) + 1;
      const int count = pieces > levels_[level].size ? 1 : static_cast<int>(pieces);
      const double share = span / count;
      for (int piece = 0; piece < count && near.first + piece * share <= end; ++piece) {
        const Vector from = delta * (near.first + piece * share);
        const Vector to = delta * (near.first + (piece + 1) * share);
        visit_level(level,
                    Bounds{box.low + from, box.high + from}.joined({box.low + to, box.high + to}),
                    shorten);
      }
    }
  }

  // The layout of the grid is open to the SIMD kernel of `sift`.

  /// A prop's index times four, plus which of its 2×2 cells this is.
  using Link = std::uint32_t;
  static constexpr std::uint32_t none = 0xFFFFFFFF;
  /// The last has cells of 4¹¹ units, which hold the greatest box at any rotation.
  static constexpr int level_count = 11;
  static constexpr std::uint32_t golden_ratio = 0x9E3779B9;

  /// A bit for each of a cell's 16 strips along one axis.
  using Strips = std::uint16_t;
  static constexpr int strip_shift = 4;
  static constexpr int strips_in_a_cell = 1 << strip_shift;

  struct Bucket {
    Link first = none;
    /// All that the bounds in its list have met since that was last empty.
    Strips columns = 0;
    Strips rows = 0;
  };

  /// Squares that reach `half` strips from their middles, of which the low 32 bits are given.
  struct Sieve {
    static constexpr std::uint32_t most_places = 64;

    std::span<const Bucket> buckets;
    int row_shift = 0;
    std::uint32_t half = 0;
    std::uint32_t count = 0;
    std::array<std::uint32_t, most_places> xs = {};
    std::array<std::uint32_t, most_places> ys = {};
    /// Each is a bucket that may have a prop in a square, times `most_places`, plus that square.
    std::array<std::uint32_t, std::size_t{4} * most_places> finds;
  };

 private:
  struct Cell {
    std::int32_t x = 0;
    std::int32_t y = 0;
    bool operator==(const Cell&) const = default;
  };

  /// All that a search reads of a prop that it passes by: one cache line.
  struct Entry {
    Bounds bounds;
    std::array<Link, 4> next = {};
  };

  struct Slot {
    Prop prop;
    std::array<Link, 4> previous = {};
    /// Its neighbours in its level's list. The free slots are a list too.
    PropIndex earlier = none;
    PropIndex later = none;
    std::uint32_t generation = 1;
    std::uint8_t level = 0;
    bool is_used = false;
  };

  struct Level {
    PropIndex first = none;
    std::uint32_t size = 0;
    Bounds bounds;  ///< Around all the props that it has had since it was last empty.
  };

  /// The finest cells are 4 units wide: a few times a person, in metres.
  static double cells_per_unit(int level) {
    constexpr int exponent_bias = 1023;
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent_bias - 2 - 2 * level) << 52);
  }

  /// Counts the strips of the finest level, from a border of every level that is beyond all props.
  static std::int64_t strip_of(double coordinate) {
    constexpr double edge = 0x1p33;
    const double strips = coordinate * (strips_in_a_cell * cells_per_unit(0));
    // Counting from there makes truncation round down. In this order, NaN comes out as 0.
    return static_cast<std::int64_t>(std::min(std::max(-edge, strips), edge) + edge);
  }
  static std::int32_t cell_of(int level, std::int64_t strip) {
    return static_cast<std::int32_t>(strip >> (2 * level + strip_shift));
  }
  static Cell cell_of(int level, const Vector& point) {
    return {cell_of(level, strip_of(point.x)), cell_of(level, strip_of(point.y))};
  }

  /// What a box covers of one level along one axis, from the finest strips at its ends.
  struct Cover {
    Cover(int level, std::int64_t low, std::int64_t high)
        : first(cell_of(level, low)), last(cell_of(level, high)) {
      const std::int64_t start = std::int64_t{first} << strip_shift;
      constexpr std::int64_t last_bit = 2 * strips_in_a_cell - 1;
      strips =
          (2U << (((high >> 2 * level) - start) & last_bit)) - (1U << ((low >> 2 * level) - start));
    }

    std::int32_t first;  ///< Cells.
    std::int32_t last;
    std::uint32_t strips = 0;  ///< Of the first cell and then the next, if it covers no more.
  };

  bool load(Sieve& sieve, std::span<const Vector> places, double reach) const;
  static std::span<const std::uint32_t> sift(Sieve& sieve, int level);

  /// Where the props in a box may be. It is left unset until it is filled.
  struct Lists {
    struct List {
      Link head;
      std::uint8_t level;
      std::uint8_t corner;  ///< Which of the box's 2×2 cells it is.
    };
    std::array<List, std::size_t{4} * level_count> lists;
    std::size_t count;
    unsigned large_levels;  ///< A bit for each on which the box has more cells, and no lists.
  };
  void find_lists(const Bounds& box, Lists& found) const;

  /// Cells that are neighbours along x have neighbouring buckets. Only the low 32 bits of a strip's
  /// number count, since a SIMD lane holds no more.
  std::size_t bucket_of(int level, Cell cell) const {
    const std::uint32_t kept = ~0U >> (2 * level + strip_shift);
    const std::uint32_t row = (cell.y & kept) * level_count + level;
    return ((row * golden_ratio >> row_shift_) + (cell.x & kept)) & (buckets_.size() - 1);
  }

  template <class Visit>
  void visit_level(int level, const Bounds& box, Visit& visit) const {
    const Cell first = cell_of(level, box.low);
    const Cell last = cell_of(level, box.high);
    // A box that has more cells than the level has props is quicker to test against each.
    const std::int64_t cells = std::int64_t{last.x - first.x + 1} * (last.y - first.y + 1);
    if (cells > levels_[level].size) {
      for (PropIndex index = levels_[level].first; index != none; index = slots_[index].later) {
        if (bounds(index).meets(box)) {
          visit(index);
        }
      }
      return;
    }
    for (Cell cell = first; cell.y <= last.y; ++cell.y) {
      for (cell.x = first.x; cell.x <= last.x; ++cell.x) {
        visit_list(buckets_[bucket_of(level, cell)].first, level, cell, first, box, visit);
      }
    }
  }

  template <class Visit>
  void visit_list(Link head, int level, Cell cell, Cell first_searched, const Bounds& box,
                  Visit& visit) const {
    for (Link link = head; link != none; link = next_of(link)) {
      if (bounds(link / 4).meets(box) && is_first_meeting(link, level, cell, first_searched)) {
        visit(link / 4);
      }
    }
  }

  /// Whether a link is of this cell, and that is the first which its prop shares with a search.
  bool is_first_meeting(Link link, int level, Cell cell, Cell first_searched) const {
    const Cell corner = cell_of(level, bounds(link / 4).low);
    return cell == cell_beside(corner, link) && slots_[link / 4].level == level &&
           cell == Cell{std::max(corner.x, first_searched.x), std::max(corner.y, first_searched.y)};
  }

  static Cell cell_beside(Cell corner, Link link) {
    return {corner.x + static_cast<std::int32_t>(link % 2),
            corner.y + static_cast<std::int32_t>(link / 2 % 2)};
  }
  Link next_of(Link link) const { return entries_[link / 4].next[link % 4]; }

  template <class Visit>
  void for_each_link(PropIndex index, Visit visit);
  void link(PropIndex index);
  void unlink(PropIndex index);
  void enter(PropIndex index, const Prop& prop);
  void leave(PropIndex index);
  void count_speed(PropIndex index, int change);
  void make_room();

  UpAxis up_;
  Buffer<Entry> entries_;
  Buffer<Slot> slots_;
  Buffer<Bucket> buckets_;  ///< A power of two of them.
  int row_shift_ = 0;       ///< Leaves as many of a hash's top bits as number the buckets.
  std::array<Level, level_count> levels_ = {};
  unsigned levels_in_use_ = 0;  ///< A bit for each.
  PropIndex first_free_ = none;
  std::size_t size_ = 0;

  /// How many moving props have a speed under each power of two, and not under the one before.
  std::array<std::int32_t, 21> speed_counts_ = {};
  double speed_bound_ = 0;  ///< No prop is faster along any axis.
};

}  // namespace terrain::detail
