// Which regions of the whole map lead to which, so that no search is made in vain.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace terrain::detail::navigation {

class WalkMap;

/// Union-find, in which a set is named by its least member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  std::uint32_t find(std::uint32_t member) {
    while (parents_[member] != member) {
      member = parents_[member] = parents_[parents_[member]];
    }
    return member;
  }
  void join(std::uint32_t one, std::uint32_t other) {
    one = find(one);
    other = find(other);
    parents_[std::max(one, other)] = std::min(one, other);
  }

  /// Gives each member the number of its set, counted from 0, and returns how many there are.
  std::uint32_t number_into(std::vector<std::uint32_t>& numbers) {
    numbers.resize(parents_.size());
    std::uint32_t count = 0;
    for (std::uint32_t member = 0; member < parents_.size(); ++member) {
      numbers[member] = parents_[member] == member ? count++ : numbers[parents_[member]];
    }
    return count;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

/// A component is the regions that can be walked between, both ways. Drops lead from one to others.
class Components {
 public:
  using Id = std::uint32_t;

  /// For a map that has been numbered.
  void update(const WalkMap& map);
  /// Makes a component of each set. Its "regions" are then the members, which begin with the map's
  /// own components.
  void update_from_areas(const WalkMap& map, DisjointSets& areas);

  Id count() const { return static_cast<Id>(marks_.size()); }

  /// The region is counted over the whole map.
  Id of_region(std::uint32_t region) const { return of_region_[region]; }
  bool leads(Id from, Id to) const;
  /// Whether it leads to the edge of a tile that is missing, and whether such an edge leads to it.
  bool may_leave(Id id) const { return (marks_[id] & to_missing) != 0; }
  bool may_be_entered(Id id) const { return (marks_[id] & from_missing) != 0; }

  std::size_t memory_bytes() const;
  bool operator==(const Components&) const = default;

 private:
  using Pairs = std::vector<std::pair<Id, Id>>;
  enum Mark : std::uint8_t { to_missing = 1, from_missing = 2, to_hub = 4, from_hub = 8 };

  template <class IdOf>
  void mark(const WalkMap& map, IdOf id_of_region);
  void spread(const Pairs& links, Mark mark);
  void follow_drops(Pairs& drops);

  std::vector<Id> of_region_;
  std::vector<std::uint8_t> marks_;
  /// Every pair, in order, of which the first leads to the second other than through the hub: the
  /// component with the most drops. Those through it would be most of them, so marks tell them.
  Pairs leads_;
};

}  // namespace terrain::detail::navigation
