// The part of a cast's path that is near enough to the map to matter.
#pragma once

#include <algorithm>

namespace terrain::detail {

/// A range of fractions of a path.
struct Stretch {
  bool empty() const { return !(first <= last); }

  /// The fraction of the whole path that is this far through the stretch.
  double at(double fraction) const { return first + fraction * (last - first); }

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
    const double to_low = (low - start) / change;
    const double to_high = (high - start) / change;
    first = std::max(first, std::min(to_low, to_high));
    last = std::min(last, std::max(to_low, to_high));
  }

  double first = 0;
  double last = 1;
};

}  // namespace terrain::detail
