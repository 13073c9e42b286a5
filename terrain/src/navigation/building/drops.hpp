// Ways off ledges, which can be walked in one direction only.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// The farthest that a drop leads, seen from above.
double longest_drop(const WalkMap& map);

/// Appends the drops that start in a patch, in an order that depends only on the ground. Each ends
/// in the same patch or in one beside it.
void find_drops(const WalkMap& map, const Patch& patch, std::vector<Drop>& drops);

}  // namespace terrain::detail::navigation
