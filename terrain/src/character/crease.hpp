// Walking along the bottom of a gully, both of whose sides are too steep.
#pragma once

#include "character/stride.hpp"

namespace terrain::detail {

/// A stride along a crease between two of the `walls` in its way, or of those that hold it now.
Stride stride_along_crease(Surroundings& world, const Footing& from, const Barriers& walls,
                           const Vector& heading, double distance);

}  // namespace terrain::detail
