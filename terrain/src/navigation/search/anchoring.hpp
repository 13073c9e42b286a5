// Joins a spot on open ground to the nodes that searches work on.
#pragma once

#include "navigation/ground/walk_map.hpp"
#include "navigation/search/anchor.hpp"

namespace terrain::detail::navigation {

class NodeSearch;

/// The anchor of a spot on open ground, with at most this many links. In a roadmap it may have
/// none. They are the nearest, or the best for getting to the source of a `field`.
Anchor anchor_at(const WalkMap& map, const Spot& spot, std::size_t most_links,
                 const NodeSearch* field = nullptr);

/// Links an anchor among cells of mixed costs to the four whose middles are nearest, each at its
/// true cost. At the very edge of dear ground, the middle of its own cell is a poor stand-in.
Anchor with_cells_around(const WalkMap& map, const Anchor& anchor);

/// The region or the pocket that its links are in.
Locale locale_of(const WalkMap& map, const Anchor& anchor);

/// None if it has no link, or is in a pocket that neither a gate nor a pass leads out of.
std::optional<Passes::Area> area_of(const WalkMap& map, const Anchor& anchor);

}  // namespace terrain::detail::navigation
