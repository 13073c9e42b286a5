// Brings patches up to date. A build is a repair of everything, so the two cannot differ.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// Thrown for a patch that is past `most_gates`.
struct TooManyGates {
  Spot corner;
};

/// After changes within these rectangles of the terrain's cells, which may reach off the map. If it
/// throws, the map is marked as outdated, and the next repair does this one's work too.
void repair(WalkMap& map, std::span<const GridRect> changes);

bool hold_the_same_ground(const WalkMap& one, const WalkMap& other);

}  // namespace terrain::detail::navigation
