// The colours of the ground.
#pragma once

#include <cstdint>
#include <optional>

#include "picture/legend.hpp"

namespace terrain::cli {

enum class Style : std::uint8_t { relief, slope, walkable };

struct Shading {
  Style style = Style::relief;
  float max_slope = 45;  ///< Of walkable ground, in degrees.
  std::optional<float> sea_level;
};

/// The ground at each pixel's centre. NaN is none, and comes out transparent.
struct Relief {
  Raster<float> heights;
  Raster<float> slopes;  ///< In degrees.
  /// The map's own, if they are known: the pixels' centres miss the summits.
  std::optional<float> lowest = std::nullopt;
  std::optional<float> highest = std::nullopt;
};

Picture shade(const Relief& relief, const Frame& frame, const Shading& shading);

/// What those colours mean.
std::vector<LegendEntry> legend_of(const Relief& relief, const Shading& shading,
                                   const LengthUnit& unit);

}  // namespace terrain::cli
