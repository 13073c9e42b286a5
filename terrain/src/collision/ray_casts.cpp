// Rays and lines of sight against solid ground.
#include <utility>

#include "collision/prefetch.hpp"
#include "collision/ray.hpp"
#include "collision/solid_ground.hpp"
#include "collision/tolerance.hpp"

namespace terrain::detail {
namespace {

enum class Footing : std::uint8_t { free, touching, inside, not_loaded };

/// How a ray's end stands to the ground straight above or below it.
struct End {
  Footing footing = Footing::free;
  double tolerance = 0;    ///< If touching: the depth that rounding explains.
  Point<double> gradient;  ///< If touching.
  Contact ground;          ///< If touching or inside.
};

/// Whether a point is clearly above the ground or has none, which is all that most rays need.
bool is_free(const Grid& grid, const Point<double>& point, Precision precision) {
  // A point high in the air is known by the coarse bounds, which are likely to be in the cache.
  const Point<double> place = in_cells(grid, point);
  if (grid.root_level > 0 && is_below(place.x, grid.x.length) && is_below(place.y, grid.y.length)) {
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
                : height.status() != Status::not_loaded || is_above_bounds(grid, point, precision);
}

End examine(const Grid& grid, const Point<double>& point, Precision precision) {
  const Answer<Location> at = locate(grid, point.x, point.y, precision);
  End end;
  if (!at) {
    end.footing = at.status() == Status::not_loaded ? Footing::not_loaded : Footing::free;
    return end;
  }
  end.ground = *contact_at(grid, *at, point.x, point.y, 0);
  end.gradient = convert<double>(end.ground.normal) / double{-end.ground.normal.z};
  const double rise =
      std::abs(end.gradient.x) * grid.x.spacing + std::abs(end.gradient.y) * grid.y.spacing;
  end.tolerance = 2 * skin_at(grid, end.ground.point.z, rise) +
                  position_rounding(point, end.gradient, precision);
  const double gap = point.z - end.ground.point.z;
  if (gap <= end.tolerance) {
    end.footing = gap < -end.tolerance ? Footing::inside : Footing::touching;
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
  if (grid.outgrows_caches && is_short(across)) {
    prefetch_bounds_along(grid, in_cells(grid, from), across);
  }
}

/// Keeps a ray clear of the slope that one of its ends lies on.
void lift_off(const End& end, const Point<double>& travel, Ray& ray) {
  if (end.footing == Footing::touching) {
    ray.lift = std::max(ray.lift, 2 * end.tolerance);
    ray.lift_rate = std::max(
        ray.lift_rate, float_rounding * (std::abs(travel.x * end.gradient.x) +
                                         std::abs(travel.y * end.gradient.y) + std::abs(travel.z)));
  }
}

/// A vertical ray sees exactly what the height query does.
Answer<Contact> cast_vertically(const Grid& grid, const Point<double>& from, double climb,
                                const End& start) {
  if (start.tolerance == 0 || climb >= 0) {
    return Status::clear;
  }
  const double gap = from.z - start.ground.point.z;
  const double reach = start.footing == Footing::touching ? -2 * start.tolerance
                                                          : skin_at(grid, start.ground.point.z, 0);
  if (gap + climb > reach) {
    return Status::clear;
  }
  Contact contact = start.ground;
  contact.measure = std::clamp(gap / -climb, 0.0, 1.0);
  return contact;
}

bool is_buried(const Grid& grid, const Point<double>& point, Precision precision) {
  return examine(grid, point, precision).footing == Footing::inside;
}

/// A ray sees the surface from above only, so a line that may run beneath it is cast both ways.
Status obstruction_underground(const Grid& grid, const Point<double>& from, const Point<double>& to,
                               Precision precision) {
  Status status = Status::clear;
  for (const auto& [eye, target] : {std::pair(from, to), std::pair(to, from)}) {
    const Status seen =
        cast_ray(grid, eye, target - eye, precision, {.underground = true}).status();
    status = status == Status::ok || seen == Status::clear ? status : seen;
  }
  return status;
}

}  // namespace

Answer<Contact> cast_ray(const Grid& grid, const Point<double>& from, const Point<double>& travel,
                         Precision precision, CastOptions options) {
  if (grid.layout.units != Units::uniform || !is_finite(from) || !is_finite(travel)) {
    return Status::invalid;
  }
  if (starts_too_far(from) || !grid.has_cell(0, 0)) {
    return Status::clear;
  }
  prefetch_start(grid, from, travel);
  const double scale = shortening_for(travel);
  const Point<double> path = travel * scale;
  Ray ray = ray_from(grid, from, path, precision);
  ray.end_reach = skin_at(grid, std::min(std::abs(from.z + path.z), greatest_length), 0);

  const bool vertical = travel.x == 0 && travel.y == 0;
  if (vertical || !is_free(grid, from, precision)) {
    End start = examine(grid, from, precision);
    if (start.footing == Footing::not_loaded) {
      const Point<double> lower_end = {from.x, from.y, from.z + std::min(travel.z, 0.0)};
      return vertical && is_above_bounds(grid, lower_end, precision) ? Status::clear
                                                                     : Status::not_loaded;
    }
    if (start.footing == Footing::inside && options.underground && vertical) {
      return Status::clear;
    }
    if (start.footing == Footing::inside && !options.underground) {
      start.ground.started_inside = true;
      return start.ground;
    }
    if (vertical) {
      return cast_vertically(grid, from, travel.z, start);
    }
    lift_off(start, path, ray);
    ray.end_reach = start.footing == Footing::touching ? 0 : ray.end_reach;
  }

  RayHit hit;
  if (const Status status = trace(grid, ray, hit); status != Status::ok) {
    return status;
  }
  return contact_at(grid, hit.at, from.x + path.x * hit.fraction, from.y + path.y * hit.fraction,
                    hit.fraction * scale);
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
  if (options.underground && (is_buried(grid, from, precision) || is_buried(grid, to, precision))) {
    return obstruction_underground(grid, from, to, precision);
  }
  prefetch_start(grid, from, to - from);
  const Point<double> path = (to - from) * shortening_for(to - from);
  Ray ray = ray_from(grid, from, path, precision);
  bool is_end_unknown = false;
  for (const Point<double>& point : {from, to}) {
    if (!is_free(grid, point, precision)) {
      const End end = examine(grid, point, precision);
      if (end.footing == Footing::inside) {
        return Status::ok;
      }
      is_end_unknown = is_end_unknown || end.footing == Footing::not_loaded;
      lift_off(end, path, ray);
    }
  }
  RayHit hit;
  const Status status = path.x == 0 && path.y == 0 ? Status::clear : trace(grid, ray, hit);
  return status == Status::clear && is_end_unknown ? Status::not_loaded : status;
}

}  // namespace terrain::detail
