// The sample island: 513² samples one metre apart and up to 120 m high, with a mountain ridge, a
// plateau ringed by cliffs, and plains. island.png holds the one with the default seed.
#pragma once

#include "generator/heightmap.hpp"

namespace terrain::generator {

constexpr double island_sea_level = 6;

Heightmap island(std::uint64_t seed = 1);

}  // namespace terrain::generator
