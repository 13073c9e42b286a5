// The island is laid out in coordinates from −1 to 1, y growing down the picture, and then eroded.
#include "generator/island.hpp"

#include <algorithm>
#include <cmath>

#include "generator/erosion.hpp"
#include "generator/random.hpp"

namespace terrain::generator {
namespace {

constexpr int island_size = 513;
constexpr double summit_height = 120;

struct Point {
  double x;
  double y;
};

double distance(Point a, Point b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

double distance_to_segment(Point p, Point a, Point b) {
  const double length = distance(a, b);
  const double along = (p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y);
  const double t = std::clamp(along / (length * length), 0.0, 1.0);
  return distance(p, {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)});
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
double ramp(double from, double to, double value) {
  const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

/// Gradient noise, within about ±1, whose features are `1 / frequency` wide.
class Noise {
 public:
  Noise(std::uint64_t key, double frequency) : key_(key), frequency_(frequency) {}

  double hills(Point p, int octaves) const {
    return sum(p, octaves, [](double noise) { return noise; });
  }

  /// Folded at zero, which turns smooth crossings into sharp crests.
  double ridges(Point p, int octaves) const {
    return sum(p, octaves, [](double noise) { return 0.5 - 2 * std::abs(noise); });
  }

 private:
  double sum(Point p, int octaves, double (*shape)(double)) const {
    p = {p.x * frequency_, p.y * frequency_};
    double total = 0;
    double amplitude = 1;
    for (int octave = 0; octave < octaves; ++octave) {
      total += amplitude * shape(at(p));
      amplitude *= 0.46;
      p = {1.6 * p.x - 1.2 * p.y + 7.3, 1.2 * p.x + 1.6 * p.y + 3.1};  // Doubles, turns and shifts.
    }
    return total;
  }

  double at(Point p) const {
    const auto column = static_cast<std::int32_t>(std::floor(p.x));
    const auto row = static_cast<std::int32_t>(std::floor(p.y));
    const auto corner = [&](std::int32_t x, std::int32_t y) {
      const std::uint64_t bits = lattice_bits(key_, x, y);
      const double slope_x = static_cast<std::int32_t>(bits) * 0x1p-31;
      const double slope_y = static_cast<std::int32_t>(bits >> 32) * 0x1p-31;
      return (slope_x * (p.x - x) + slope_y * (p.y - y)) * ramp(1, 0, std::abs(p.x - x)) *
             ramp(1, 0, std::abs(p.y - y));
    };
    return corner(column, row) + corner(column + 1, row) + corner(column, row + 1) +
           corner(column + 1, row + 1);
  }

  std::uint64_t key_;
  double frequency_;
};

class Landforms {
 public:
  explicit Landforms(std::uint64_t seed) : keys_(seed) {}

  double height(Point place) const {
    // Bending the plane hides the circles and lines that the forms start from.
    const Point p{place.x + 0.16 * bend_x_.hills(place, 3),
                  place.y + 0.16 * bend_y_.hills(place, 3)};
    const double bay = 0.3 * ramp(0.42, 0, distance(p, {-0.38, 0.66}));
    const double firth = 0.3 * ramp(0.2, 0, distance_to_segment(p, {0.55, -0.14}, {0.9, -0.1}));
    const double islet = 0.42 * ramp(0.2, 0, distance(p, {-0.58, 0.66}));
    const double inland =
        0.84 - distance(p, {0, 0}) + 0.28 * coast_.hills(p, 6) - bay - firth + islet;
    const double border = std::max(std::abs(place.x), std::abs(place.y));
    return (plains(p, inland) + mountains(p) * ramp(-0.06, 0.32, inland) + plateau(p, inland)) *
           ramp(1, 0.9, border);
  }

 private:
  double plains(Point p, double inland) const {
    return island_sea_level * ramp(-0.2, 0.04, inland) +
           (8 + 7 * rolling_.hills(p, 5)) * ramp(-0.05, 0.3, inland);
  }

  double mountains(Point p) const {
    constexpr Point summit{-0.16, -0.36};
    const double to_crest =
        std::min({distance_to_segment(p, summit, {-0.55, 0.02}) + 0.05,
                  distance_to_segment(p, summit, {0.36, -0.46}) + 0.04,
                  distance_to_segment(p, summit, {0, -0.06}) + 0.6 * distance(p, summit)});
    const double mass = std::max(0.0, 1 - (to_crest + 0.16 * distance(p, summit)) / 0.56);
    return 100 * mass * mass + 42 * ramp(0, 0.75, mass) * (0.2 + crags_.ridges(p, 5));
  }

  /// Two tiers, which the sea cuts off. A ramp from the plains leads up the lower one.
  double plateau(Point p, double inland) const {
    const double roughness = 0.13 * rim_.hills(p, 5);
    const double within = std::min(0.36 - distance(p, {0.47, 0.36}), inland - 0.02) + roughness;
    const double cliff_width = 0.022 + 0.42 * ramp(0.26, 0.08, distance(p, {0.14, 0.3}));
    const double scree = 5 * ramp(-0.09, 0.03, within);
    return scree + 19 * ramp(-cliff_width / 2, cliff_width / 2, within) +
           3 * ramp(0.06, 0.16, within) + 11 * ramp(0.14, 0.158, within);
  }

  Random keys_;
  Noise bend_x_{keys_.bits(), 1.7};
  Noise bend_y_{keys_.bits(), 1.7};
  Noise coast_{keys_.bits(), 3.4};
  Noise rolling_{keys_.bits(), 4.5};
  Noise crags_{keys_.bits(), 3.8};
  Noise rim_{keys_.bits(), 5};
};

}  // namespace

Heightmap island(std::uint64_t seed) {
  const Landforms landforms(seed);
  std::vector<double> heights;
  constexpr double half = (island_size - 1) / 2.0;
  for (int row = 0; row < island_size; ++row) {
    for (int column = 0; column < island_size; ++column) {
      heights.push_back(landforms.height({column / half - 1, row / half - 1}));
    }
  }
  erode(heights, island_size, island_sea_level, seed);

  Heightmap map{
      {.columns = island_size, .rows = island_size, .height_scale = summit_height / 65535}, {}};
  // Stretches the land, and leaves the shore where it is.
  const double highest = *std::max_element(heights.begin(), heights.end());
  const double stretch = (summit_height - island_sea_level) / (highest - island_sea_level);
  for (const double height : heights) {
    const double stretched = height + (stretch - 1) * std::max(0.0, height - island_sea_level);
    map.samples.push_back(static_cast<std::uint16_t>(
        std::lround(std::max(0.0, stretched) / map.layout.height_scale)));
  }
  return map;
}

}  // namespace terrain::generator
