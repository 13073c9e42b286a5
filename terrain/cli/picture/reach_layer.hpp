// The ground that a character can walk to, on top of a picture.
#pragma once

#include <vector>

#include "picture/legend.hpp"
#include "walking/ground_on_map.hpp"

namespace terrain::cli {

/// For each pixel, whether its middle can be reached from a place where the character stands.
Raster<std::uint8_t> survey_reach(const Map& map, const WalkableGround& ground,
                                  const GivenPlace& from, const Frame& frame);

/// Tints what can be reached, and greys the rest.
std::vector<LegendEntry> draw_reach(const Raster<std::uint8_t>& reach, Picture& picture);

}  // namespace terrain::cli
