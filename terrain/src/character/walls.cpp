#include "character/walls.hpp"

#include "placing/plane_solver.hpp"

namespace terrain::detail {
namespace {

/// The share of a stride that may go into keeping a margin.
constexpr double margin_share = 0.01;

}  // namespace

bool Walls::has(const Barrier& wall) const {
  return std::any_of(walls_.begin(), walls_.end(), [&](const Barrier& known) {
    return dot(known.normal, wall.normal) > same_direction &&
           known.clearance(wall.point) < body_.touch;
  });
}

bool Walls::add(const Barrier& wall) {
  if (walls_.is_full() || has(wall)) {
    return false;
  }
  walls_.add(wall);
  has_obstacle_ |= wall.is_obstacle();
  return true;
}

bool Walls::cut_off(const Vector& clear_place) const {
  return std::any_of(walls_.begin(), walls_.end(), [&](const Barrier& wall) {
    return wall.clearance(clear_place) < -body_.resting_error();
  });
}

Vector Walls::steer(const Floor& floor, const Vector& wanted, double run) const {
  const double nudge = margin_share * run;
  Limits limits;
  for (const Barrier& wall : walls_) {
    const Vector outwards = horizontal(wall.normal) + floor.gradient * wall.normal.z;
    const double steepness = length(outwards);
    if (steepness < arithmetic_rounding) {
      continue;
    }
    const double per_steepness = 1 / steepness;
    const double gap = wall.clearance(floor.start) * per_steepness;
    // At the very foot of a slope, rounding would decide between it and the floor. A margin
    // prevents that, and is gained little by little, so that it costs no headway.
    const double margin = wall.is_obstacle() ? 0 : body_.touch + body_.rounding * per_steepness;
    limits.add({outwards * per_steepness, std::min(margin - gap, std::max(-gap, 0.0) + nudge)});
  }
  return nearest_allowed(limits, wanted).value_or(Vector{});
}

}  // namespace terrain::detail
