// Erosion by single drops, each of which can carry soil in proportion to its descent.
#include "generator/erosion.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "generator/random.hpp"

namespace terrain::generator {
namespace {

constexpr int steps_per_drop = 70;
constexpr double inertia = 0.25;
constexpr double capacity_per_descent = 0.9;
constexpr double greatest_descent = 0.9;  // Per step. Cliffs are rock, and wear no faster.
constexpr double pick_up_rate = 0.06;
constexpr double settling_rate = 0.08;

/// The bilinear ground at one place.
class Spot {
 public:
  Spot(std::span<double> heights, int size, double x, double y)
      : near_(&heights[static_cast<int>(y) * size + static_cast<int>(x)]),
        far_(near_ + size),
        size_(size),
        u_(x - std::floor(x)),
        v_(y - std::floor(y)) {}

  double height() const { return mix(mix(near_[0], near_[1], u_), mix(far_[0], far_[1], u_), v_); }
  double slope_x() const { return mix(near_[1] - near_[0], far_[1] - far_[0], v_); }
  double slope_y() const { return mix(far_[0] - near_[0], far_[1] - near_[1], u_); }

  /// Spreads soil over the 4×4 samples around; on the cell alone it would dig pits.
  void add(double soil) const {
    const std::array<double, 4> across = spread(u_);
    const std::array<double, 4> along = spread(v_);
    double* row = near_ - size_ - 1;
    for (const double share : along) {
      for (std::size_t i = 0; i < across.size(); ++i) {
        row[i] += soil * share * across[i];
      }
      row += size_;
    }
  }

 private:
  static double mix(double a, double b, double t) { return a + t * (b - a); }
  static std::array<double, 4> spread(double t) {
    return {(1 - t) / 4, (2 - t) / 4, (1 + t) / 4, t / 4};
  }

  double* near_;
  double* far_;
  int size_;
  double u_;
  double v_;
};

void run_drop(std::span<double> heights, int size, double sea_level, double x, double y) {
  double heading_x = 0;
  double heading_y = 0;
  double load = 0;
  for (int step = 0; step < steps_per_drop; ++step) {
    const Spot here(heights, size, x, y);
    heading_x = inertia * heading_x - (1 - inertia) * here.slope_x();
    heading_y = inertia * heading_y - (1 - inertia) * here.slope_y();
    const double length = std::sqrt(heading_x * heading_x + heading_y * heading_y);
    if (length == 0 || here.height() < sea_level) {
      return;
    }
    heading_x /= length;
    heading_y /= length;
    x += heading_x;
    y += heading_y;
    if (std::min(x, y) < 2 || std::max(x, y) > size - 3) {
      return;
    }

    const double descent = here.height() - Spot(heights, size, x, y).height();
    const double room = capacity_per_descent * std::clamp(descent, 0.0, greatest_descent) - load;
    const double taken = room * (room > 0 ? pick_up_rate : settling_rate);
    here.add(-taken);
    load += taken;
  }
}

}  // namespace

void erode(std::span<double> heights, int size, double sea_level, std::uint64_t seed) {
  Random random(seed);
  for (std::size_t drop = 0; drop < heights.size(); ++drop) {
    const double x = random.uniform(2, size - 3);
    const double y = random.uniform(2, size - 3);
    run_drop(heights, size, sea_level, x, y);
  }
}

}  // namespace terrain::generator
