// Finds passes. Each patch looks at itself and a margin, and joins the stretches of open ground
// that are apart there. So its passes depend on nothing farther off, and a repair stays local.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// The cells around a patch through which its passes may lead.
int margin_of_passes(const Lattice& lattice);

/// Appends a patch's passes, with no locales, in an order that depends only on the ground.
void find_passes(const WalkMap& map, const Patch& patch, std::vector<Pass>& passes);

}  // namespace terrain::detail::navigation
