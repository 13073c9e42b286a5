// A ray against the cells that it crosses, in double precision, with z up.
//
// The ray's height over the ground is linear within each triangle, and the ray hits where that
// goes from positive to negative. Neighbouring cells compute the fraction at their shared edge
// alike, and a triangle accepts a ray that enters it within rounding below the surface, so a
// crossing cannot fall between two triangles.
#pragma once

#include <algorithm>
#include <cmath>

#include "collision/search/contact.hpp"
#include "collision/search/tolerance.hpp"

namespace terrain::detail {

struct Ray {
  Point<double> start;   ///< x and y in cells.
  Point<double> travel;  ///< Likewise.
  /// The ray is lifted by `lift + lift_rate·fraction` to decide whether it hits, though not where.
  /// That is how one that runs along the ground stays clear of it.
  double lift = 0;
  double lift_rate = 0;
  double skin = 0;       ///< How far below a triangle the ray may enter it and still hit it.
  double end_reach = 0;  ///< How far over the ground its end may be and still hit.
  /// A ray that enters a triangle from deeper than its skin hits it if it leaves no deeper than
  /// this. A cast never does, and passes freely beneath the surface.
  double reach_from_beneath = -std::numeric_limits<double>::infinity();
};

struct RayHit {
  static constexpr double never = std::numeric_limits<double>::infinity();

  double fraction = never;
  Location at;
};

inline bool is_vertical(const Point<double>& travel) { return travel.x == 0 && travel.y == 0; }

/// The ray from a start that is in cells, by a travel that is in the world's units.
inline Ray ray_at(const Grid& grid, const Point<double>& start, const Point<double>& travel) {
  // Relative to the start's coordinates. Far more than doubles lose, even on the steepest face.
  constexpr double crossing_rounding = 0x1p-36;
  return {.start = start,
          .travel = travel_in_cells(grid, travel),
          .skin = arithmetic_skin(grid, 0) +
                  crossing_rounding * (std::abs(start.z) + std::abs(start.x) + std::abs(start.y))};
}

/// The same from a start in the world. A ray that keeps to a grid line or a border, but for
/// rounding, is put exactly on it.
inline Ray ray_from(const Grid& grid, const Point<double>& from, const Point<double>& travel,
                    Precision precision) {
  const auto start_along = [precision](const Axis& axis, double coordinate, double change) {
    const double position = axis.to_cells(coordinate);
    if (change != 0 || !axis.contains(coordinate, precision)) {
      return position;
    }
    const double line = std::floor(position + 0.5);
    return std::clamp(std::abs(position - line) <= edge_rounding ? line : position, 0.0,
                      axis.length);
  };
  return ray_at(
      grid, {start_along(grid.x, from.x, travel.x), start_along(grid.y, from.y, travel.y), from.z},
      travel);
}

/// Lets a ray hit the ground that it ends on.
inline Ray including_its_end(const Grid& grid, Ray ray) {
  const double altitude = std::abs(ray.start.z + ray.travel.z);
  ray.end_reach = skin_at(grid, std::min(altitude, double{greatest_length}), 0);
  return ray;
}

/// Whether a ray surely runs along neither axis. It has no branches.
inline bool is_oblique(const Ray& ray) {
  return std::min(std::abs(ray.travel.x), std::abs(ray.travel.y)) >=
         std::numeric_limits<double>::min();
}

/// Whether a ray runs along a grid line, and so through two rows of cells at once.
inline bool is_on_grid_line(const Ray& ray) {
  const auto keeps_to_line = [](double start, double travel) {
    return !is_finite(1 / travel) && start == std::floor(start);
  };
  return !is_oblique(ray) &&
         (keeps_to_line(ray.start.x, ray.travel.x) || keeps_to_line(ray.start.y, ray.travel.y));
}

/// Where a ray is in a triangle, at a fraction of its travel.
inline Location location_on(const Ray& ray, const CellHalf& triangle, double fraction) {
  const auto offset = [fraction](double start, double travel) {
    return static_cast<float>(std::min(std::max(start + travel * fraction, 0.0), 1.0));
  };
  return {triangle.column, triangle.row, offset(ray.start.x - triangle.column, ray.travel.x),
          offset(ray.start.y - triangle.row, ray.travel.y), triangle.half};
}

/// For a ray that is not vertical. `clear` or `not_loaded` if there is no hit.
Status trace(const Grid& grid, const Ray& ray, RayHit& hit);

}  // namespace terrain::detail
