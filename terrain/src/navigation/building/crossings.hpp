// The cost between each two gates of a patch, and with it their regions.
#pragma once

#include "navigation/search/patch_search.hpp"

namespace terrain::detail::navigation {

class CrossingFinder {
 public:
  explicit CrossingFinder(const WalkMap& map) : search_(map) {}

  /// For a patch that has its gates, and its roadmap if it needs one.
  void fill(Patch& patch);

 private:
  PatchSearch search_;
  std::vector<float> costs_;
};

}  // namespace terrain::detail::navigation
