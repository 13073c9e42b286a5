#pragma once

#include <cstdint>
#include <span>

namespace terrain::generator {

/// Lets rain run down a square of heights, in metres and one metre apart, until it reaches the
/// sea. It cuts gullies into slopes and leaves the soil where they level out.
void erode(std::span<double> heights, int size, double sea_level, std::uint64_t seed);

}  // namespace terrain::generator
