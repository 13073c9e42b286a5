// Endless hills for tests and benchmarks: 1 m cells, a median slope of 23°, and heights within
// ±165 m. A sample depends on its place and the seed alone, so a map is a corner of any larger one.
#pragma once

#include "generator/heightmap.hpp"

namespace terrain::generator {

Heightmap fractal(std::int32_t columns, std::int32_t rows, std::uint64_t seed = 1);

/// The two halves of that, for a world too large to generate at once.
Layout fractal_layout(std::int32_t columns, std::int32_t rows);
std::vector<std::uint16_t> fractal_samples(const GridRect& rectangle, std::uint64_t seed = 1);

}  // namespace terrain::generator
