// The priority queue of the searches.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace terrain::detail::navigation {

/// A heap with four children to a node. Ties go to the lower id, so the order is the same anywhere.
class OpenList {
 public:
  void reserve(std::size_t count) { entries_.reserve(count); }
  void clear() { entries_.clear(); }
  bool empty() const { return entries_.empty(); }
  float least_key() const {
    return std::bit_cast<float>(static_cast<std::uint32_t>(entries_[0] >> 32));
  }

  /// Makes room for this many more, if it lacks that, by dropping the entries that are out of date.
  /// It allocates only if the rest fill three quarters of it.
  template <class IsStale>
  void make_room(std::size_t count, IsStale is_stale) {
    if (entries_.size() + count > entries_.capacity()) [[unlikely]] {
      std::erase_if(entries_, [&](std::uint64_t entry) {
        return is_stale(std::bit_cast<float>(static_cast<std::uint32_t>(entry >> 32)),
                        static_cast<std::uint32_t>(entry));
      });
      std::sort(entries_.begin(), entries_.end());
      if (4 * (entries_.size() + count) > 3 * entries_.capacity()) {
        entries_.reserve(2 * entries_.capacity());
      }
    }
  }

  /// Floats that are not negative are in the order of their bits.
  void push(float key, std::uint32_t id) {
    const std::uint64_t entry = std::uint64_t{std::bit_cast<std::uint32_t>(key)} << 32 | id;
    entries_.push_back(entry);
    raise(entries_.size() - 1, entry);
  }

  std::uint32_t pop() {
    const auto id = static_cast<std::uint32_t>(entries_[0]);
    const std::uint64_t last = entries_.back();
    const std::size_t size = entries_.size() - 1;
    // The gap sinks to the bottom, which takes no branch on the keys.
    std::size_t gap = 0;
    for (std::size_t first = 1; first < size; first = 4 * gap + 1) {
      const auto lesser = [&](std::size_t one, std::size_t other) {
        return one + (other - one) * std::size_t{entries_[other] < entries_[one]};
      };
      const std::size_t child =
          lesser(lesser(first, std::min(first + 1, size - 1)),
                 lesser(std::min(first + 2, size - 1), std::min(first + 3, size - 1)));
      entries_[gap] = entries_[child];
      gap = child;
    }
    raise(gap, last);
    entries_.pop_back();
    return id;
  }

 private:
  void raise(std::size_t gap, std::uint64_t entry) {
    for (; gap > 0 && entry < entries_[(gap - 1) / 4]; gap = (gap - 1) / 4) {
      entries_[gap] = entries_[(gap - 1) / 4];
    }
    entries_[gap] = entry;
  }

  std::vector<std::uint64_t> entries_;
};

}  // namespace terrain::detail::navigation
