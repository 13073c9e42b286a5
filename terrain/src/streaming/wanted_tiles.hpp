// Which tiles the players want.
#pragma once

#include <vector>

#include "terrain/streaming.hpp"

namespace terrain::detail {

/// The tiles within `radius` of any position, the nearest first.
std::vector<TileIndex> tiles_around(const Terrain& world, Strided<const Vec3d> positions,
                                    double radius);

}  // namespace terrain::detail
