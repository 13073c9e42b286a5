// Which halves of a patch's cells are free: there, gentle enough or a lip, in shallow enough water,
// and of a material that is not forbidden.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

std::array<BitRows, 2> find_free_halves(const WalkMap& map, std::int32_t patch_column,
                                        std::int32_t patch_row);

}  // namespace terrain::detail::navigation
