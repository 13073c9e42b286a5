// The part of a cast's path that is near enough to the map to matter.
#pragma once

#include <algorithm>

namespace terrain::detail {

/// A range of fractions of a path.
struct Stretch {
  /// From one fraction to another, in either order. If `one` is NaN, it narrows no other stretch.
  static Stretch between(double one, double other) {
    return {std::min(one, other), std::max(one, other)};
  }

  bool empty() const { return !(first <= last); }

  /// The fraction of the whole path that is this far through the stretch.
  double at(double fraction) const { return first + fraction * (last - first); }

  Stretch overlap(const Stretch& other) const {
    return {std::max(first, other.first), std::min(last, other.last)};
  }

  /// Keeps the part where `start + fraction·change` is from `low` to `high`.
  void keep_within(double start, double change, double low, double high) {
    const double end = start + change;
    if (start >= low && start <= high && end >= low && end <= high) {
      return;
    }
    if (change == 0) {
      last = -1;
      return;
    }
    *this = overlap(between((low - start) / change, (high - start) / change));
  }

  double first = 0;
  double last = 1;
};

}  // namespace terrain::detail
