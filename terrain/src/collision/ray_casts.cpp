// Rays and lines of sight against solid ground.
#include <algorithm>
#include <array>
#include <span>

#include "collision/features/exact_triangle.hpp"
#include "collision/ray/ray.hpp"
#include "collision/search/prefetch.hpp"
#include "collision/search/tolerance.hpp"
#include "collision/slide_normal.hpp"
#include "collision/solid_ground.hpp"

namespace terrain::detail {
namespace {

enum class Clearance : std::uint8_t { free, touching, inside, not_loaded };

/// How a ray's end stands to the ground straight above or below it.
struct End {
  Clearance clearance = Clearance::free;
  bool has_ground = false;  ///< The rest holds only if so. Its lengths are vertical.
  Contact ground;
  Point<double> normal;  ///< The ground's, in full precision.
  double depth = 0;      ///< Negative above the ground.
  double tolerance = 0;  ///< The gap or the depth that rounding explains.
  Leeway leeway = {};
};

/// Whether a point is clearly above the ground or has none, which is all that most rays need.
bool is_free(const Grid& grid, const Point<double>& point, Precision precision) {
  // A point high in the air is known by the coarse bounds, which are likely to be in the cache.
  const Point<double> place = in_cells(grid, point);
  if (grid.root_level() > 0 && is_below(place.x, grid.x.length) &&
      is_below(place.y, grid.y.length)) {
    const std::int32_t column = static_cast<std::int32_t>(place.x) >> child_shift(1);
    const std::int32_t row = static_cast<std::int32_t>(place.y) >> child_shift(1);
    const double highest =
        grid.node(1, column >> 2, row >> 2).highest[(row & 3) * 4 + (column & 3)];
    if (point.z - highest > 2 * skin_at(grid, point.z, 0) + 8 * grid.cell_shape.diagonal) {
      return true;
    }
  }
  const Answer<float> height = height_under(grid, point.x, point.y, precision);
  return height ? point.z - *height > 2 * skin_at(grid, *height, 0)
                : height.status() != Status::not_loaded;
}

/// How a point stands to the plane of the triangle at a location.
End examine(const Grid& grid, const Point<double>& point, const Location& at, Precision precision) {
  const ExactTriangle triangle(grid, grid.cell(at.column, at.row), at.column, at.row, at.half,
                               in_cells(grid, point));
  End end = {Clearance::free, true, *contact_at(grid, at, point.x, point.y, 0), triangle.normal()};
  const Point<double> gradient = end.normal / end.normal.z;
  const double rise = std::abs(gradient.x) * grid.x.spacing + std::abs(gradient.y) * grid.y.spacing;
  const double skin = skin_at(grid, end.ground.point.z, rise);
  const double rounding = position_rounding(point, gradient, precision);
  end.depth = -triangle.distance_of({}) / end.normal.z;
  end.tolerance = 2 * skin + rounding;
  end.leeway = {(skin + rounding) / 2, skin + rounding, 2 * skin + 3 * rounding};
  if (end.depth >= -end.tolerance) {
    end.clearance = end.depth > end.leeway.inside ? Clearance::inside : Clearance::touching;
  }
  return end;
}

/// Whether a point was rounded in under the top of a steeper slope, which it is on.
bool is_beside_lower_ground(const Grid& grid, const Point<double>& point, const End& end,
                            Precision precision) {
  constexpr double steepest_slope = 1024;
  const double x = 2 * position_rounding(point, {1, 0, 0}, precision);
  const double y = 2 * position_rounding(point, {0, 1, 0}, precision);
  const auto is_lower = [&](double across, double down) {
    return height_under(grid, point.x + across, point.y + down, precision).value_or(infinity) <=
           point.z;
  };
  return end.depth < steepest_slope * (x + y) &&
         (is_lower(x, y) || is_lower(x, -y) || is_lower(-x, y) || is_lower(-x, -y));
}

End examine(const Grid& grid, const Point<double>& point, Precision precision) {
  const Answer<Location> at = locate(grid, point.x, point.y, precision);
  if (!at) {
    End end;
    if (at.status() == Status::not_loaded && !is_above_bounds(grid, point, precision)) {
      end.clearance = Clearance::not_loaded;
    }
    return end;
  }
  End end = examine(grid, point, *at, precision);
  if (end.clearance == Clearance::inside && is_beside_lower_ground(grid, point, end, precision)) {
    end.clearance = Clearance::touching;
  }
  return end;
}

/// A ray that keeps to a grid line or a border, but for rounding, is put exactly on it.
double start_in_cells(const Axis& axis, double coordinate, double travel, Precision precision) {
  const double position = axis.to_cells(coordinate);
  if (travel != 0 || !axis.contains(coordinate, precision)) {
    return position;
  }
  const double line = std::floor(position + 0.5);
  return std::clamp(std::abs(position - line) <= edge_rounding ? line : position, 0.0, axis.length);
}

Ray ray_from(const Grid& grid, const Point<double>& from, const Point<double>& travel,
             Precision precision) {
  Ray ray;
  ray.start = {start_in_cells(grid.x, from.x, travel.x, precision),
               start_in_cells(grid.y, from.y, travel.y, precision), from.z};
  ray.travel = {travel.x * grid.x.per_unit, travel.y * grid.y.per_unit, travel.z};
  // Far more than double arithmetic loses, even on the steepest face.
  ray.skin = arithmetic_skin(grid, 0) +
             0x1p-36 * (std::abs(from.z) + std::abs(ray.start.x) + std::abs(ray.start.y));
  return ray;
}

/// Starts the first misses of a ray together, which would otherwise come one after the other.
HWY_INLINE void prefetch_start(const Grid& grid, const Point<double>& from,
                               const Point<double>& travel) {
  const Point<double> across = {travel.x * grid.x.per_unit, travel.y * grid.y.per_unit, 0};
  if (grid.outgrows_caches() && is_short(across)) {
    prefetch_bounds_along(grid, in_cells(grid, from), across);
  }
}

/// How much nearer to the plane of an end's ground a movement brings a point, vertically.
double descent_towards(const End& end, const Point<double>& travel) {
  return -dot(travel, end.normal) / end.normal.z;
}

/// How much of that a movement along the plane may have, if it was worked out in floats.
double stray_towards(const End& end, const Point<double>& travel) {
  const Point<double>& normal = end.normal;
  return float_rounding *
         magnitude(Point<double>{travel.x * normal.x, travel.y * normal.y, travel.z * normal.z}) /
         normal.z;
}

/// Keeps a ray clear of the slope that one of its ends lies on, until it is `sinking` deep.
void lift_off(const End& end, double sinking, const Point<double>& travel, Ray& ray) {
  ray.lift = std::max({ray.lift, sinking, end.depth + ray.skin});
  ray.lift_rate = std::max(ray.lift_rate, stray_towards(end, travel));
}

/// The hit of a ray that is at `end` at this fraction of its travel.
Contact hit_at(const End& end, const Point<double>& travel, double fraction) {
  Contact contact = end.ground;
  contact.measure = fraction;
  lean_to_climb_out(end.normal, travel * (1 / end.normal.z), end.depth, end.leeway, contact);
  return contact;
}

/// A vertical ray sees exactly what the height query does.
Answer<Contact> cast_vertically(const Grid& grid, const Point<double>& from, double climb,
                                const End& start) {
  if (!start.has_ground || start.clearance == Clearance::inside || climb >= 0) {
    return Status::clear;
  }
  const double gap = from.z - start.ground.point.z;
  const bool hits = start.clearance == Clearance::touching
                        ? start.depth - climb > start.leeway.sinking
                        : gap + climb <= skin_at(grid, start.ground.point.z, 0);
  if (!hits) {
    return Status::clear;
  }
  return hit_at(start, {0, 0, climb}, std::clamp(gap / -climb, 0.0, 1.0));
}

/// A ray on the ground, at a fraction of its travel.
struct Stop {
  double fraction;
  End end;
};

/// A ray that runs beneath one triangle comes in under the next. It should have stopped where it
/// met that one's plane, which may be under a third. Each turn goes back past a triangle for good.
Stop back_to_surface(const Grid& grid, const Point<double>& from, const Point<double>& travel,
                     Stop stop, Precision precision) {
  for (End under = stop.end; under.depth > under.leeway.resting;) {
    const double descent = descent_towards(under, travel);
    if (!(descent > stray_towards(under, travel))) {
      break;
    }
    const double earlier = std::max(stop.fraction - under.depth / descent, 0.0);
    const End there = examine(grid, from + travel * earlier, precision);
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
Answer<Contact> cast_along_ground(const Grid& grid, const Point<double>& from,
                                  const Point<double>& travel, const End& start,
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
  // Any deeper, and it has gone beneath the surface through a hole.
  const auto is_just_beneath = [&](const End& end) {
    return end.depth <= 2 * (ray.lift + ray.lift_rate + end.leeway.inside + start.tolerance);
  };
  // Gentler or lower ground has less leeway than the ray was lifted by.
  hits = hits || (stop.end.depth > stop.end.leeway.sinking && is_just_beneath(stop.end) &&
                  descent_towards(stop.end, travel) > stray_towards(stop.end, travel));
  if (hits) {
    stop = back_to_surface(grid, from, travel, stop, precision);
  }
  const End landed = examine(grid, landing_of(from, travel * stop.fraction, precision), precision);
  if (landed.clearance == Clearance::inside && is_just_beneath(landed)) {
    return hit_at(hits ? stop.end : landed, travel, 0);
  }
  if (hits) {
    return hit_at(stop.end, travel, stop.fraction);
  }
  return landed.clearance == Clearance::not_loaded ? Status::not_loaded : Status::clear;
}

/// For a ray that starts above the ground or beside it, or that may start beneath it.
HWY_INLINE Answer<Contact> cast_freely(const Grid& grid, const Point<double>& from,
                                       const Point<double>& travel, Precision precision) {
  Ray ray = ray_from(grid, from, travel, precision);
  ray.end_reach = skin_at(grid, std::min(std::abs(from.z + travel.z), greatest_length), 0);
  RayHit hit;
  if (const Status status = trace(grid, ray, hit); status != Status::ok) {
    return status;
  }
  return contact_at(grid, hit.at, from.x + travel.x * hit.fraction,
                    from.y + travel.y * hit.fraction, hit.fraction);
}

HWY_INLINE Answer<Contact> first_contact(const Grid& grid, const Point<double>& from,
                                         const Point<double>& travel, Precision precision,
                                         CastOptions options) {
  const bool vertical = travel.x == 0 && travel.y == 0;
  if (vertical || !is_free(grid, from, precision)) {
    End start = examine(grid, from, precision);
    const bool drops_unseen =
        vertical && !start.has_ground && travel.z < 0 &&
        examine(grid, from + travel, precision).clearance == Clearance::not_loaded;
    if (start.clearance == Clearance::not_loaded || drops_unseen) {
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

/// Whether a line passes down through the surface. It is kept clear of ground that its ends lie on.
HWY_INLINE Status trace_sight(const Grid& grid, const Point<double>& from, const Point<double>& to,
                              std::span<const End> ends, Precision precision) {
  const Point<double> path = (to - from) * shortening_for(to - from);
  Ray ray = ray_from(grid, from, path, precision);
  for (const End& end : ends) {
    if (end.clearance == Clearance::touching) {
      lift_off(end, 2 * end.tolerance, path, ray);
    }
  }
  RayHit hit;
  return trace(grid, ray, hit);
}

/// For a line with an end that is not clearly in the air.
Status obstruction_near_ground(const Grid& grid, const Point<double>& from, const Point<double>& to,
                               Precision precision, CastOptions options) {
  const std::array ends = {examine(grid, from, precision), examine(grid, to, precision)};
  const auto buried_ends = std::ranges::count(ends, Clearance::inside, &End::clearance);
  const bool vertical = from.x == to.x && from.y == to.y;
  if (buried_ends > 0 && (!options.underground || (vertical && buried_ends == 1))) {
    return Status::ok;
  }
  Status status = vertical ? Status::clear : trace_sight(grid, from, to, ends, precision);
  // A ray sees the surface from above only, so a line that runs beneath it is traced both ways.
  if (status != Status::ok && buried_ends > 0 && !vertical) {
    const Status back = trace_sight(grid, to, from, ends, precision);
    status = back == Status::clear ? status : back;
  }
  const bool is_end_unknown = std::ranges::count(ends, Clearance::not_loaded, &End::clearance) > 0;
  return status == Status::clear && is_end_unknown ? Status::not_loaded : status;
}

}  // namespace

Answer<Contact> cast_ray(const Grid& grid, const Point<double>& from, const Point<double>& travel,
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
  prefetch_start(grid, from, travel);
  return cast_for_sliding(grid, from, travel, precision,
                          [&](const Point<double>& start, const Point<double>& path) {
                            return first_contact(grid, start, path, precision, options);
                          });
}

void prefetch_ray_bounds(const Grid& grid, const Point<double>& from, const Point<double>& travel) {
  prefetch_start(grid, from, travel);
}

void prefetch_ray_samples(const Grid& grid, const Point<double>& from,
                          const Point<double>& travel) {
  // The comparison also keeps out what is not finite.
  if (magnitude(from) + magnitude(travel) <= farthest_start) {
    prefetch_ground(grid, from.x, from.y);
    // Scouting a long ray would wait for its bounds, and gain nothing.
    if (const Ray ray = ray_from(grid, from, travel, Precision::full); is_short(ray.travel)) {
      scout(grid, ray);
    }
  }
}

Status obstruction(const Grid& grid, const Point<double>& from, const Point<double>& to,
                   Precision precision, CastOptions options) {
  if (grid.layout.units != Units::uniform || !is_finite(from) || !is_finite(to)) {
    return Status::invalid;
  }
  if (starts_too_far(from) || !grid.has_cell(0, 0)) {
    return Status::clear;
  }
  prefetch_start(grid, from, to - from);
  if (!is_free(grid, from, precision) || !is_free(grid, to, precision)) {
    return obstruction_near_ground(grid, from, to, precision, options);
  }
  return from.x == to.x && from.y == to.y ? Status::clear
                                          : trace_sight(grid, from, to, {}, precision);
}

}  // namespace terrain::detail
