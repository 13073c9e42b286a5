// How the end of a ray stands to the ground: over it, on it or in it.
#pragma once

#include <algorithm>
#include <optional>

#include "collision/ray/ray.hpp"
#include "collision/search/tolerance.hpp"

namespace terrain::detail {

enum class Clearance : std::uint8_t { free, touching, inside, not_loaded };

/// How a ray's end stands to the ground straight above or below it.
struct RayEnd {
  Clearance clearance = Clearance::free;
  bool has_ground = false;  ///< The rest holds only if so. Its lengths are vertical.
  Impact ground;
  Point<double> normal;  ///< The ground's, in full precision.
  double depth = 0;      ///< Negative above the ground.
  double tolerance = 0;  ///< The gap or the depth that rounding explains.
  Leeway leeway = {};
};

RayEnd examine(const Grid& grid, const Point<double>& point, Precision precision);

/// How a point stands to the plane of the triangle at a location.
RayEnd examine(const Grid& grid, const Point<double>& point, const Location& at,
               Precision precision);

/// Whether `z` is over ground of this height by more than rounding explains. False for NaN.
inline bool is_clear_of(const Grid& grid, double z, double height) {
  return z - height > 2 * skin_at(grid, height, 0);
}

/// For a point high in the air, a bound on the ground beneath it. That comes from the coarse
/// bounds, which unlike the samples are likely to be in the cache.
inline std::optional<float> bound_far_below(const Grid& grid, const Point<double>& point) {
  constexpr float high_in_cell_diagonals = 8;
  const Point<double> place = in_cells(grid, point);
  if (grid.root_level() > 0 && is_below(place.x, grid.x.length) &&
      is_below(place.y, grid.y.length)) {
    const std::int32_t column = static_cast<std::int32_t>(place.x) >> child_shift(1);
    const std::int32_t row = static_cast<std::int32_t>(place.y) >> child_shift(1);
    const float highest = grid.node(1, column >> 2, row >> 2).highest[(row & 3) * 4 + (column & 3)];
    if (point.z - highest >
        2 * skin_at(grid, point.z, 0) + high_in_cell_diagonals * grid.cell_shape().diagonal) {
      return std::max(highest, -float{greatest_length});  // Over voids it is −∞.
    }
  }
  return std::nullopt;
}

/// Whether a point is clearly above the ground or has none. Such an end needs no `examine`.
inline bool is_free(const Grid& grid, const Point<double>& point, Precision precision) {
  if (bound_far_below(grid, point)) {
    return true;
  }
  const Answer<float> height = height_under(grid, point.x, point.y, precision);
  return height ? is_clear_of(grid, point.z, *height) : height.status() != Status::not_loaded;
}

/// How much nearer to the plane of an end's ground a movement brings a point, vertically.
inline double descent_towards(const RayEnd& end, const Point<double>& travel) {
  return -dot(travel, end.normal) / end.normal.z;
}

/// The descent that rounding can give a movement which was worked out in floats to follow the
/// plane.
inline double stray_towards(const RayEnd& end, const Point<double>& travel) {
  const Point<double>& normal = end.normal;
  return float_rounding *
         magnitude(Point<double>{travel.x * normal.x, travel.y * normal.y, travel.z * normal.z}) /
         normal.z;
}

/// Keeps a ray clear of the slope that one of its ends lies on, until it is `sinking` deep.
inline void lift_off(const RayEnd& end, double sinking, const Point<double>& travel, Ray& ray) {
  ray.lift = std::max({ray.lift, sinking, end.depth + ray.skin});
  ray.lift_rate = std::max(ray.lift_rate, stray_towards(end, travel));
}

}  // namespace terrain::detail
