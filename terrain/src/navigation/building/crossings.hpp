// The cost between each two gates of a patch, and with it their regions.
#pragma once

#include "navigation/search/patch_search.hpp"

namespace terrain::detail::navigation {

class CrossingFinder {
 public:
  explicit CrossingFinder(const WalkMap& map) : map_(map), search_(map) {}

  /// For a patch that has its gates, and its roadmap if it needs one.
  void fill(Patch& patch);

 private:
  void find_regions_of_cells(Patch& patch) const;

  const WalkMap& map_;
  PatchSearch search_;

  std::vector<float> costs_;
};

}  // namespace terrain::detail::navigation
