// Which halves of a patch's cells are free: there, gentle enough or a lip, in shallow enough water,
// and of a material that is not forbidden.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

std::array<BitRows, 2> find_free_halves(const WalkMap& map, std::int32_t patch_column,
                                        std::int32_t patch_row);

/// How far from a triangle the ground can decide whether it is a lip. It is 0 if cells are so large
/// that none is.
double lip_reach(const WalkMap& map);

}  // namespace terrain::detail::navigation
