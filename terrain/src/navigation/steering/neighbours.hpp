// Who is near whom, and how many have gathered at each goal. Both are found anew in each step.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/short_list.hpp"
#include "navigation/steering/flat.hpp"
#include "terrain/detail/crowd_memory.hpp"

namespace terrain::detail::navigation {

/// A place in floats. Seen from above it keeps 48 bits, so offsets are fine far from the origin
/// too.
struct SplitPlace {
  static SplitPlace of(const Point<double>& place) {
    const auto x = static_cast<float>(place.x);
    const auto y = static_cast<float>(place.y);
    return {x, y, static_cast<float>(place.x - x), static_cast<float>(place.y - y),
            static_cast<float>(place.z)};
  }

  Flat offset_from(const SplitPlace& other) const {
    return {(x - other.x) + (x_rest - other.x_rest), (y - other.y) + (y_rest - other.y_rest)};
  }

  float x = 0;
  float y = 0;
  float x_rest = 0;
  float y_rest = 0;
  float z = 0;
};

/// In radii from the origin. Within it, an offset is good to 1/128 of a radius at the worst.
constexpr double farthest_member = 0x1p40;

/// The half of a goal's key that others know it by. It is odd, or 0 for no goal.
using GoalTag = std::uint32_t;
inline GoalTag tag_of(const CrowdMemory& memory) { return static_cast<GoalTag>(memory.goal_key); }

constexpr std::size_t cache_line = 64;

/// A member as the others see it: as it was at the end of the last step.
struct alignas(cache_line) Presence {
  SplitPlace place;
  std::uint32_t index = 0;
  CrowdSignal signal;
  GoalTag arrived_at = 0;  ///< Or 0.
};

/// Members that follow each other in the grid's order.
struct Run {
  std::uint32_t size() const { return end - begin; }

  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// Sorts members by square cells as wide as the range, whose rows are wound around a table. So the
/// memory depends on the crowd alone, however it is spread, and a run of members has all of its
/// neighbours in three others:
///
///        |  o | o  |    |o  o| o  |      the row above
///        | o  | x x|  x |x   |  o |      a run (x), and one cell more at each end
///        |    |o   | o o|    | o  |      the row below
class NeighbourGrid {
 public:
  static constexpr std::uint32_t longest_block = 16;

  explicit NeighbourGrid(std::size_t capacity);

  // Each step clears it, adds everyone, and sorts them.

  void clear(std::size_t members, double range);
  void add(const Point<double>& place, std::uint32_t index, const CrowdSignal& signal,
           GoalTag arrived_at) {
    const std::uint32_t slot = (cell_of(place.y) * row_stride_ + cell_of(place.x)) & mask_;
    const bool has_room = starts_[slot] < most_in_a_slot;
    added_slots_[size_] = has_room ? slot : mask_ + 1;
    ++starts_[added_slots_[size_]];
    added_[size_++] = {SplitPlace::of(place), index, signal, arrived_at};
  }
  void sort();

  std::span<const Presence> everyone() const { return std::span(sorted_).first(size_); }

  /// The members from `begin` on that can look around together. It is empty after the last.
  Run block_at(std::uint32_t begin) const;

  /// The runs that hold all neighbours of some part of a block, and nobody twice. A member meets
  /// its neighbours in the same order, whichever part it is in.
  using Runs = ShortList<Run, 4>;
  void find_around(Run part, Runs& runs) const;

 private:
  /// A cell holds about 7 on each floor. Members past this many neither see nor are seen, which
  /// keeps a heap that was put in one place from taking quadratic time.
  static constexpr std::uint32_t most_in_a_slot = 256;

  std::uint32_t cell_of(double coordinate) const {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(coordinate * cells_in_a_unit_));
  }

  double cells_in_a_unit_ = 0;
  std::uint32_t mask_ = 0;
  std::uint32_t row_stride_ = 0;
  std::uint32_t size_ = 0;
  std::vector<Presence> added_;
  std::vector<std::uint32_t> added_slots_;
  std::vector<Presence> sorted_;
  std::vector<std::uint32_t> sorted_slots_;
  std::vector<std::uint32_t> order_;  ///< Where each of those was added.
  /// Where each slot's members start. One slot more takes those that found no room.
  std::vector<std::uint32_t> starts_;
};

/// A hash table from a goal to the number that have arrived there.
class Gatherings {
 public:
  explicit Gatherings(std::size_t capacity);

  void clear();
  void add(GoalTag goal);
  std::uint32_t size_at(GoalTag goal) const { return table_[slot_of(goal)].size; }

 private:
  struct Gathering {
    GoalTag goal = 0;
    std::uint32_t size = 0;
  };

  std::size_t slot_of(GoalTag goal) const;

  std::vector<Gathering> table_;
  std::vector<std::size_t> used_;
};

}  // namespace terrain::detail::navigation
