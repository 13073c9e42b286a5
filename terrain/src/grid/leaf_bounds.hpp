// The lowest level of a tile's bounds, measured from its samples.
#pragma once

#include "grid/tile.hpp"

namespace terrain::detail {

/// Writes the bounds of a rectangle of leaves into level 0 of `bounds`.
void measure_leaves(const Tile& tile, const SampleCoding& coding, const GridRect& leaves,
                    BoundsTree& bounds);

}  // namespace terrain::detail
