// The places that become the nodes of a roadmap: just clear of each corner of the terrain and of
// the props, on the props' tops, and here and there between them.
#pragma once

#include "character/props/solid.hpp"
#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// All heights over a patch and a margin.
Bounds bounds_of(const WalkMap& map, const Patch& patch, double margin);

/// Whether any prop is near enough to a patch to be in a character's way.
bool has_props(const WalkMap& map, const Patch& patch);

/// How far from its bounds a prop can matter.
double prop_reach(const WalkMap& map);

/// Appends spots of open ground within a patch. Their order depends only on the ground.
void find_stops(const WalkMap& map, const Patch& patch, std::vector<Spot>& stops);

/// The same on the border between two patches, where that passes props. `gates` ends with those
/// that the terrain alone would have, from `first` on, and keeps the ones that are still open.
void find_stops_on_border(const WalkMap& map, const Spot& from, const Spot& to,
                          std::vector<Spot>& gates, std::size_t first);

}  // namespace terrain::detail::navigation
