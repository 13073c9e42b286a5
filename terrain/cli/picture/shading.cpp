#include "picture/shading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "picture/lighting.hpp"

namespace terrain::cli {
namespace {

struct Stop {
  float at;
  Colour colour;
};

/// By the share of the land's range of heights.
constexpr std::array<Stop, 7> land_colours = {{{0.00F, {122, 158, 96}},
                                               {0.12F, {140, 168, 100}},
                                               {0.30F, {178, 184, 116}},
                                               {0.50F, {200, 180, 132}},
                                               {0.70F, {176, 152, 128}},
                                               {0.86F, {200, 194, 188}},
                                               {1.00F, {250, 250, 250}}}};
/// By the share of the greatest depth.
constexpr std::array<Stop, 4> sea_colours = {{{0.00F, {176, 222, 216}},
                                              {0.12F, {116, 190, 200}},
                                              {0.50F, {66, 140, 178}},
                                              {1.00F, {42, 96, 146}}}};
/// By degrees.
constexpr std::array<Stop, 6> slope_colours = {{{0, {240, 244, 232}},
                                                {15, {250, 226, 130}},
                                                {30, {244, 158, 76}},
                                                {45, {212, 72, 72}},
                                                {60, {122, 42, 110}},
                                                {90, {40, 20, 66}}}};
constexpr Colour rock{150, 142, 132};
constexpr Colour sand{226, 212, 166};
constexpr Colour walkable{160, 204, 144};
constexpr Colour too_steep{224, 96, 80};

Colour colour_at(std::span<const Stop> stops, float value) {
  const auto upper = std::find_if(stops.begin() + 1, stops.end() - 1,
                                  [&](const Stop& stop) { return value <= stop.at; });
  const Stop& lower = *(upper - 1);
  return mix(lower.colour, upper->colour,
             std::clamp((value - lower.at) / (upper->at - lower.at), 0.0F, 1.0F));
}

/// The same colours at even steps.
std::vector<Colour> ramp_of(std::span<const Stop> stops) {
  constexpr int steps = 24;
  std::vector<Colour> colours(steps + 1);
  for (int step = 0; step <= steps; ++step) {
    colours[step] = colour_at(stops, stops.back().at * static_cast<float>(step) / steps);
  }
  return colours;
}

/// Where `value` lies from `from` to `to`, within 0 to 1.
float share_of(float value, float from, float to) {
  return from == to ? 0 : std::clamp((value - from) / (to - from), 0.0F, 1.0F);
}

/// Sunlight is warm, and the sky's is cool.
Colour lit(const Colour& colour, const Light& light, float strength) {
  const Colour full{colour.red * (0.48F * light.sun + 0.52F * light.sky),
                    colour.green * (0.43F * light.sun + 0.57F * light.sky),
                    colour.blue * (0.33F * light.sun + 0.67F * light.sky)};
  // Bright ground nears white without reaching it, so that sunlit slopes keep their detail.
  const auto eased = [](float value) {
    constexpr float knee = 190;
    const float excess = std::max(value - knee, 0.0F);
    return value - excess + excess / (1 + excess / 110);
  };
  return mix(colour, {eased(full.red), eased(full.green), eased(full.blue)}, strength);
}

class Painter {
 public:
  Painter(const Relief& relief, const Shading& shading) : shading_(shading) {
    for (const float height : relief.heights.values()) {
      lowest_ = std::min(lowest_, height);  // Both skip NaN.
      highest_ = std::max(highest_, height);
    }
    lowest_ = relief.lowest.value_or(lowest_);
    highest_ = relief.highest.value_or(highest_);
    shore_ = shading.sea_level.value_or(lowest_);
  }

  Colour paint(float height, float slope, const Light& light) const {
    if (std::isnan(height)) {
      return {0, 0, 0, 0};
    }
    if (height < shore_) {
      return lit(colour_at(sea_colours, share_of(height, shore_, lowest_)), light, 0.3F);
    }
    switch (shading_.style) {
      case Style::slope:
        return lit(colour_at(slope_colours, slope), light, 0.25F);
      case Style::walkable:
        return lit(slope <= shading_.max_slope ? walkable : too_steep, light, 0.55F);
      case Style::relief:
        break;
    }
    const float share = share_of(height, std::max(shore_, lowest_), highest_);
    Colour land = colour_at(land_colours, share);
    if (shore_ > lowest_) {
      land = mix(sand, land, share_of(share, 0.002F, 0.012F));
    }
    return lit(mix(land, rock, 0.7F * (1 - share * share) * share_of(slope, 30, 55)), light, 0.9F);
  }

  std::vector<LegendEntry> legend(const LengthUnit& unit) const {
    std::vector<LegendEntry> entries;
    if (shading_.style == Style::walkable) {
      entries = {{fmt::format("Up to {:g} degrees", shading_.max_slope), {walkable}},
                 {"Steeper", {too_steep}}};
    } else if (shading_.style == Style::slope) {
      entries = {{"Slope 0 to 90 degrees", ramp_of(slope_colours)}};
    } else if (const float low = std::max(shore_, lowest_); low <= highest_) {
      entries = {{"Height " + unit.heights(low, highest_), ramp_of(land_colours)}};
    }
    if (shore_ > lowest_) {
      entries.push_back({"Depth " + unit.heights(0, shore_ - lowest_), ramp_of(sea_colours)});
    }
    return entries;
  }

 private:
  const Shading& shading_;
  float lowest_ = std::numeric_limits<float>::max();
  float highest_ = std::numeric_limits<float>::lowest();
  float shore_ = 0;
};

}  // namespace

Picture shade(const Relief& relief, const Frame& frame, const Shading& shading) {
  const Raster<Light> light = light_on(relief.heights, frame);
  const Painter painter(relief, shading);
  Picture picture(frame.width(), frame.height());
  for (int y = 0; y < frame.height(); ++y) {
    for (int x = 0; x < frame.width(); ++x) {
      picture(x, y) = painter.paint(relief.heights(x, y), relief.slopes(x, y), light(x, y));
    }
  }
  return picture;
}

std::vector<LegendEntry> legend_of(const Relief& relief, const Shading& shading,
                                   const LengthUnit& unit) {
  return Painter(relief, shading).legend(unit);
}

}  // namespace terrain::cli
