// Where the border between two patches can be crossed. Both get the same answer.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// Appends the spots of the gates on one side of a patch, in an order that is the same from both.
void find_gates(const WalkMap& map, const Patch& patch, Side side, std::vector<Spot>& gates);

}  // namespace terrain::detail::navigation
