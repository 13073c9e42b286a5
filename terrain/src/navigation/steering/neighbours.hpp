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

/// A member as the others see it: as it was at the end of the last step.
struct Presence {
  Point<double> place;
  CrowdSignal signal;
  std::uint32_t index = 0;
  std::uint64_t arrived_at = 0;  ///< The key of a goal, or 0.
};

struct Neighbour {
  const Presence* who;
  Flat offset;
};

/// Twice as many as fit within the range without overlapping.
constexpr std::size_t most_neighbours = 64;
using Neighbours = ShortList<Neighbour, most_neighbours>;

/// Square cells as wide as the range, whose rows are wound around a table. So the memory depends on
/// the crowd alone, however it is spread, and three cells of a row are one run of members.
class NeighbourGrid {
 public:
  /// Members are neighbours within `range` seen from above, and within `height` up or down.
  NeighbourGrid(std::size_t capacity, double range, double height);

  /// The span must last for as long as `find` is used.
  void fill(std::span<const Presence> everyone);

  /// The neighbours of one of those, by its place in the span.
  void find(std::uint32_t self, Neighbours& found) const {
    const std::uint32_t slot = slots_[self];
    const Point<double> place = everyone_[self].place;
    // Which are in range cannot be predicted, so they are sifted without a branch.
    std::array<std::uint32_t, 3 * longest_run> sifted;
    std::size_t count = 0;
    for (const std::uint32_t row : {slot - row_stride_, slot, slot + row_stride_}) {
      const std::uint32_t first = (row - 1) & mask_;
      const std::uint32_t begin = starts_[first];
      const std::uint32_t end = std::min(starts_[first + 3], begin + longest_run);
      for (std::uint32_t at = begin; at < end; ++at) {
        const Flat offset = entries_[at].place - flat(place);
        sifted[count] = entries_[at].who;
        count += std::size_t{dot(offset, offset) < squared_range_} &
                 std::size_t{entries_[at].who != self};
      }
    }
    for (const std::uint32_t who : std::span(sifted).first(count)) {
      const Point<double> offset = everyone_[who].place - place;
      if (std::abs(offset.z) < height_ && !found.is_full()) {
        found.add({&everyone_[who], flat(offset)});
      }
    }
  }

 private:
  struct Entry {
    Flat place;
    std::uint32_t who = 0;
  };

  /// Three cells hold about 25 on each floor. This keeps a heap of members that were all put in one
  /// place from taking quadratic time.
  static constexpr std::uint32_t longest_run = 512;

  double cells_in_a_unit_;
  double squared_range_;
  double height_;
  std::uint32_t mask_ = 0;
  std::uint32_t row_stride_ = 0;
  std::span<const Presence> everyone_;
  std::vector<std::uint32_t> slots_;
  /// Where each slot's entries start. The first two slots stand again after the last.
  std::vector<std::uint32_t> starts_;
  std::vector<Entry> entries_;
};

/// A hash table from the key of a goal to the number that have arrived there.
class Gatherings {
 public:
  explicit Gatherings(std::size_t capacity);

  void count(std::span<const Presence> everyone);
  std::uint32_t size_at(std::uint64_t goal) const { return table_[slot_of(goal)].size; }

 private:
  struct Gathering {
    std::uint64_t goal = 0;
    std::uint32_t size = 0;
  };

  std::size_t slot_of(std::uint64_t goal) const;

  std::vector<Gathering> table_;
  std::vector<std::size_t> used_;
};

}  // namespace terrain::detail::navigation
