// Keeps the nearest few of what it is offered, in order, without allocating.
#pragma once

#include <algorithm>
#include <array>
#include <span>

namespace terrain::detail::navigation {

template <class T, std::size_t Capacity>
class NearestFew {
 public:
  struct Entry {
    double distance = 0;
    T value = {};
  };

  /// Among equals, the earlier offer comes first.
  void offer(double distance, const T& value) {
    if (size_ == Capacity && !(distance < entries_.back().distance)) {
      return;
    }
    size_ = std::min(size_ + 1, Capacity);
    std::size_t place = size_ - 1;
    for (; place > 0 && distance < entries_[place - 1].distance; --place) {
      entries_[place] = entries_[place - 1];
    }
    entries_[place] = {distance, value};
  }

  std::span<const Entry> entries() const { return {entries_.data(), size_}; }

 private:
  std::array<Entry, Capacity> entries_;
  std::size_t size_ = 0;
};

}  // namespace terrain::detail::navigation
