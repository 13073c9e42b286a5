// Joins the nodes of a roadmap. Each is joined to the nearest that it can walk straight to, in each
// of sixteen directions: a Yao graph, whose ways are within a few percent of the shortest.
// Ways that need a rehearsal come last, shortest first, and only where they would save much.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

struct Joint {
  NodeIndex from = 0;
  NodeIndex to = 0;
};

/// The roadmap of these spots, in their order, with its regions. The `sinks` are joined by drops
/// alone. Returns the number of regions. The rehearsals of the patch's last roadmap still hold
/// outside the lattice's `changed` cells.
std::uint32_t join_stops(const WalkMap& map, const Patch& patch, std::span<const Spot> stops,
                         std::span<const Joint> drops, const std::vector<bool>& sinks,
                         std::span<const GridRect> changed, Roadmap& roadmap);

}  // namespace terrain::detail::navigation
