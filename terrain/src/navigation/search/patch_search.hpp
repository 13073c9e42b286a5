// The ways from one spot to others in its patch, by the quickest search that fits that patch.
#pragma once

#include "navigation/search/node_search.hpp"
#include "navigation/search/wavefront.hpp"

namespace terrain::detail::navigation {

class PatchSearch {
 public:
  explicit PatchSearch(const WalkMap& map) : map_(map), nodes_(map) {}
  /// Takes the room for any patch of the map as it is now, and forgets the last search.
  void fit() {
    nodes_.clear();
    nodes_.reserve(0);
  }

  /// Finds the ways to the patch's first few gates, and perhaps to one more anchor. Both return
  /// the work done, in the steps of a budget.
  std::size_t spread(const Anchor& source, Heading heading, std::size_t gates,
                     const Anchor* other = nullptr);
  /// Appends the way between two anchors that are joined, without its first point.
  std::size_t append_way(const Anchor& from, const Anchor& to, Path& path);

  // These are for what the last `spread` was asked about, and give infinity if there is no way.
  float cost_to(const Anchor& anchor) const;
  float cost_to_gate(std::uint32_t gate) const;

 private:
  float cost_by_wavefront(NodeIndex cell, const Spot& spot) const;

  const WalkMap& map_;
  Wavefront wavefront_;
  NodeSearch nodes_;
  const Patch* patch_ = nullptr;
  Spot source_;
  bool is_all_free_ = false;  ///< Then every cost is that of the straight line.
  bool uses_wavefront_ = false;
};

/// Appends the way that an inward search has found from an anchor to its source, without the first
/// point.
void append_found_way(const NodeSearch& search, const Anchor& from, const Anchor& to, Path& path);

}  // namespace terrain::detail::navigation
