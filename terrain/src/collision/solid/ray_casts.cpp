// A ray against solid ground. What it does depends on where it starts:
//
//   in the air, or beside the map   it is traced as it is
//   on the ground                   it is lifted clear of that ground, and then traced
//   in the ground                   it hits at once, unless it is allowed underground
//
// A vertical ray is not traced, since the height under it is the answer.
#include <algorithm>

#include "collision/ray/ray.hpp"
#include "collision/ray/ray_end.hpp"
#include "collision/search/prefetch.hpp"
#include "collision/search/tolerance.hpp"
#include "collision/solid/ray_batches.hpp"
#include "collision/solid/slide_normal.hpp"
#include "collision/solid/solid_ground.hpp"

namespace terrain::detail {
namespace {

/// The hit of a ray that is at `end` at this fraction of its travel.
Impact hit_at(const RayEnd& end, const Point<double>& travel, double fraction) {
  Impact contact = end.ground;
  contact.fraction = fraction;
  lean_to_climb_out(end.normal, travel * (1 / end.normal.z), end.depth, end.leeway, contact);
  return contact;
}

/// For a vertical ray that starts in the air over this ground.
Answer<Impact> drop_onto(const Grid& grid, double z, double climb, const Impact& ground) {
  const double gap = z - ground.point.z;
  if (climb >= 0 || gap + climb > skin_at(grid, ground.point.z, 0)) {
    return Status::clear;
  }
  return Impact{ground, std::clamp(gap / -climb, 0.0, 1.0)};
}

/// Whether a point is so far over its ground that `examine` would find it free, on any slope.
bool is_well_over(const Grid& grid, const Point<double>& point, const Impact& ground,
                  Precision precision) {
  const double rounding =
      skin_at(grid, ground.point.z, 0) + position_rounding(point, {1, 1, 0}, precision);
  return (point.z - ground.point.z) * ground.normal.z > 2 * skins_of_error * rounding;
}

/// A vertical ray sees exactly what the height query does.
Answer<Impact> cast_vertically(const Grid& grid, const Point<double>& from, double climb,
                               const RayEnd& start) {
  if (!start.has_ground || start.clearance == Clearance::inside) {
    return Status::clear;
  }
  if (start.clearance != Clearance::touching) {
    return drop_onto(grid, from.z, climb, start.ground);
  }
  if (climb >= 0 || !(start.depth - climb > start.leeway.sinking)) {
    return Status::clear;
  }
  const double gap = from.z - start.ground.point.z;
  return hit_at(start, {0, 0, climb}, std::clamp(gap / -climb, 0.0, 1.0));
}

/// A ray on the ground, at a fraction of its travel.
struct Stop {
  double fraction;
  RayEnd end;
};

/// A lifted ray can run just beneath one triangle, and so enter the next from below its plane. This
/// moves the stop back to where the ray met that plane, and again if that place is too deep under
/// an earlier triangle. The loop ends because each turn leaves one triangle behind.
Stop back_to_surface(const Grid& grid, const Point<double>& from, const Point<double>& travel,
                     Stop stop, Precision precision) {
  for (RayEnd under = stop.end; under.depth > under.leeway.resting;) {
    const double descent = descent_towards(under, travel);
    if (!(descent > stray_towards(under, travel))) {
      break;
    }
    const double earlier = std::max(stop.fraction - under.depth / descent, 0.0);
    const RayEnd there = examine(grid, from + travel * earlier, precision);
    // Over a ridge, the plane runs on through the air.
    if (there.clearance != Clearance::touching && there.clearance != Clearance::inside) {
      break;
    }
    under.depth -= (stop.fraction - earlier) * descent;
    under.ground.point = there.ground.point;
    const bool has_moved = earlier < stop.fraction;
    stop = {earlier, under};
    if (!has_moved || there.depth <= there.leeway.sinking) {
      break;
    }
    under = there;
  }
  return stop;
}

/// For a ray that starts on the ground, and so may run a little beneath it.
Answer<Impact> cast_along_ground(const Grid& grid, const Point<double>& from,
                                 const Point<double>& travel, const RayEnd& start,
                                 Precision precision) {
  Ray ray = ray_from(grid, from, travel, precision);
  lift_off(start, start.leeway.sinking, travel, ray);
  RayHit hit;
  const Status status = trace(grid, ray, hit);
  if (status == Status::not_loaded) {
    return status;
  }
  bool hits = status == Status::ok;
  Stop stop =
      hits ? Stop{hit.fraction, examine(grid, from + travel * hit.fraction, hit.at, precision)}
           : Stop{1, examine(grid, from + travel, precision)};
  // An end that is deeper than this got beneath the surface through a hole.
  const auto is_just_beneath = [&](const RayEnd& end) {
    return end.depth <= 2 * (ray.lift + ray.lift_rate + end.leeway.inside + start.tolerance);
  };
  // The lift suits the start's slope. It can hide a hit on gentler or lower ground, whose leeway is
  // smaller.
  hits = hits || (stop.end.depth > stop.end.leeway.sinking && is_just_beneath(stop.end) &&
                  descent_towards(stop.end, travel) > stray_towards(stop.end, travel));
  if (hits) {
    stop = back_to_surface(grid, from, travel, stop, precision);
  }
  const RayEnd landed =
      examine(grid, landing_of(from, travel * stop.fraction, precision), precision);
  if (landed.clearance == Clearance::inside && is_just_beneath(landed)) {
    return hit_at(hits ? stop.end : landed, travel, 0);
  }
  if (hits) {
    return hit_at(stop.end, travel, stop.fraction);
  }
  return landed.clearance == Clearance::not_loaded ? Status::not_loaded : Status::clear;
}

/// For a ray that starts above the ground or beside it, or that may start beneath it.
HWY_INLINE Answer<Impact> cast_freely(const Grid& grid, const Point<double>& from,
                                      const Point<double>& travel, Precision precision) {
  const Ray ray = including_its_end(grid, ray_from(grid, from, travel, precision));
  RayHit hit;
  if (const Status status = trace(grid, ray, hit); status != Status::ok) {
    return status;
  }
  return contact_at(grid, hit.at, from.x + travel.x * hit.fraction,
                    from.y + travel.y * hit.fraction, hit.fraction);
}

HWY_INLINE Answer<Impact> first_contact(const Grid& grid, const Point<double>& from,
                                        const Point<double>& travel, Precision precision,
                                        CastOptions options) {
  const bool vertical = is_vertical(travel);
  if (vertical) {
    if (const Answer<Location> at = locate(grid, from.x, from.y, precision)) {
      const Answer<Impact> ground = contact_at(grid, *at, from.x, from.y, 0);
      if (is_well_over(grid, from, *ground, precision)) {
        return drop_onto(grid, from.z, travel.z, *ground);
      }
    }
  }
  if (vertical || !is_free(grid, from, precision)) {
    RayEnd start = examine(grid, from, precision);
    const bool drops_into_missing_tile =
        vertical && !start.has_ground && travel.z < 0 &&
        examine(grid, from + travel, precision).clearance == Clearance::not_loaded;
    if (start.clearance == Clearance::not_loaded || drops_into_missing_tile) {
      return Status::not_loaded;
    }
    if (start.clearance == Clearance::inside && !options.underground) {
      start.ground.started_inside = true;
      return start.ground;
    }
    if (vertical) {
      return cast_vertically(grid, from, travel.z, start);
    }
    if (start.clearance == Clearance::touching) {
      return cast_along_ground(grid, from, travel, start, precision);
    }
  }
  return cast_freely(grid, from, travel, precision);
}

}  // namespace

Answer<Impact> cast_ray(const Grid& grid, const Point<double>& from, const Point<double>& travel,
                        Precision precision, CastOptions options) {
  if (!(magnitude(travel) <= longest_travel)) [[unlikely]] {
    return cast_shortened(travel, [&](const Point<double>& path) {
      return cast_ray(grid, from, path, precision, options);
    });
  }
  if (grid.layout.units != Units::uniform) {
    return Status::invalid;
  }
  if (!(magnitude(from) <= farthest_start) || !grid.has_cell(0, 0)) {
    return is_finite(from) ? Status::clear : Status::invalid;
  }
  prefetch_bounds_along(grid, from, travel);
  return cast_for_sliding(grid, from, travel, precision,
                          [&](const Point<double>& start, const Point<double>& path) {
                            return first_contact(grid, start, path, precision, options);
                          });
}

std::optional<Ray> free_ray(const Grid& grid, const Point<double>& from,
                            const Point<double>& travel, Precision precision) {
  if (!(magnitude(from) + magnitude(travel) <= farthest_start) || is_vertical(travel) ||
      !is_free(grid, from, precision)) {
    return std::nullopt;
  }
  return including_its_end(grid, ray_from(grid, from, travel, precision));
}

}  // namespace terrain::detail
