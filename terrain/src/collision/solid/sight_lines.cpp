// A line of sight against solid ground. Unlike a ray, it may lie on the ground at either end, and
// does not get beneath the ground through a hole or a border.
#include <algorithm>
#include <array>
#include <span>

#include "collision/ray/ray.hpp"
#include "collision/ray/ray_end.hpp"
#include "collision/search/prefetch.hpp"
#include "collision/solid/bent_casts.hpp"
#include "collision/solid/ray_batches.hpp"

namespace terrain::detail {
namespace {

/// The ray of a line, kept clear of the ground that its ends lie on.
HWY_INLINE Ray ray_between(const Grid& grid, const Point<double>& from, const Point<double>& to,
                           std::span<const RayEnd> ends, Precision precision, CastOptions options) {
  const Point<double> path = (to - from) * shortening_for(to - from);
  Ray ray = ray_from(grid, from, path, precision);
  for (const RayEnd& end : ends) {
    if (end.clearance == Clearance::touching) {
      lift_off(end, 2 * end.tolerance, path, ray);
    }
  }
  return as_sight_line(ray, options);
}

/// With a drop the ray is bent, and still joins its ends.
HWY_INLINE Status status_of_trace(const Grid& grid, const Ray& ray, double drop) {
  RayHit hit;
  if (std::abs(drop) < least_drop) {
    return trace(grid, ray, hit);
  }
  BentRay bent = {ray, drop};
  bent.travel.z += drop;
  return trace(grid, bent, hit);
}

/// For a line with an end that is not clearly in the air.
SightPlan plan_near_ground(const Grid& grid, const Point<double>& from, const Point<double>& to,
                           double drop, Precision precision, CastOptions options) {
  const std::array ends = {examine(grid, from, precision), examine(grid, to, precision)};
  const auto buried_ends = std::ranges::count(ends, Clearance::inside, &RayEnd::clearance);
  const bool is_end_unknown =
      std::ranges::count(ends, Clearance::not_loaded, &RayEnd::clearance) > 0;
  const bool vertical = is_vertical(to - from);
  if (buried_ends > 0 && (!options.underground || (vertical && buried_ends == 1))) {
    return Status::ok;
  }
  Status status = Status::clear;
  if (!vertical) {
    const Ray ray = ray_between(grid, from, to, ends, precision, options);
    if (!is_end_unknown) {
      return ray;
    }
    status = status_of_trace(grid, ray, drop);
  }
  return status == Status::clear && is_end_unknown ? Status::not_loaded : status;
}

/// For finite ends, in any units.
HWY_INLINE SightPlan plan_line(const Grid& grid, const Point<double>& from, const Point<double>& to,
                               double drop, Precision precision, CastOptions options) {
  if (starts_too_far(from) || !grid.has_cell(0, 0)) {
    return Status::clear;
  }
  if (!is_free(grid, from, precision) || !is_free(grid, to, precision)) {
    return plan_near_ground(grid, from, to, drop, precision, options);
  }
  if (is_vertical(to - from)) {
    return Status::clear;
  }
  return ray_between(grid, from, to, {}, precision, options);
}

HWY_INLINE Status status_of_plan(const Grid& grid, const SightPlan& plan, double drop) {
  const Ray* const ray = std::get_if<Ray>(&plan);
  return ray != nullptr ? status_of_trace(grid, *ray, drop) : *std::get_if<Status>(&plan);
}

}  // namespace

SightPlan plan_sight(const Grid& grid, const Point<double>& from, const Point<double>& to,
                     Precision precision, CastOptions options) {
  if (grid.layout.units != Units::uniform || !is_finite(from) || !is_finite(to)) {
    return Status::invalid;
  }
  return plan_line(grid, from, to, 0, precision, options);
}

Status bent_obstruction(const Grid& grid, const Point<double>& from, const Point<double>& to,
                        double drop, Precision precision, CastOptions options) {
  return status_of_plan(grid, plan_line(grid, from, to, drop, precision, options), drop);
}

Status obstruction(const Grid& grid, const Point<double>& from, const Point<double>& to,
                   Precision precision, CastOptions options) {
  prefetch_bounds_along(grid, from, to - from);
  return status_of_plan(grid, plan_sight(grid, from, to, precision, options), 0);
}

}  // namespace terrain::detail
