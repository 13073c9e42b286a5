// Where a shape meets the ground: first as a search records it, then as a point in the world.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "collision/search/tolerance.hpp"
#include "collision/search/window.hpp"
#include "grid/grid.hpp"
#include "surface/point_query.hpp"

namespace terrain::detail {

/// The best triangle that a search has met so far.
struct Candidate {
  bool found() const { return key != std::numeric_limits<double>::infinity(); }

  /// Ties go to the lowest triangle id.
  bool loses_to(double other_key, TriangleId other) const {
    return other_key < key || (other_key == key && other < triangle);
  }

  double key = std::numeric_limits<double>::infinity();  ///< What the search minimises.
  TriangleId triangle = 0;
  Location at;  ///< Rounding may have left it just outside its triangle.
  bool on_face = false;
  Point<float> offset;  ///< From the point to the shape's centre or axis.
  double measure = 0;   ///< The query's own number, which the key is made from.
};

/// A point on the ground, with z up.
struct Contact {
  Point<double> point;
  Point<float> normal;
  MaterialId material = 0;
  TriangleId triangle = 0;
};

struct Closest : Contact {
  double distance = 0;  ///< Negative below the ground.
};

struct Rest : Contact {
  double height = 0;  ///< Of the sphere's lowest point.
};

struct Impact : Contact {
  double fraction = 0;  ///< The time of impact, as a share of the path.
  bool started_inside = false;
};

struct Penetration : Contact {
  double depth = 0;  ///< Along the normal.
};

// These two never miss. They return an `Answer` so that a query can pass it on without a copy,
// which would stall on the fresh stores.

/// The impact at a location, with its triangle's normal and the height that `height_at` gives.
Answer<Impact> contact_at(const Grid& grid, const Location& at, double x, double y,
                          double fraction);

/// A `Closest`, a `Rest` or an `Impact`, whose number is the candidate's measure times `side`. Off
/// the face, the normal is the direction of the offset times `side`, provided that the offset is
/// long enough to have one and that it points up.
template <class Kind>
Answer<Kind> contact_of(const Grid& grid, const Candidate& candidate, float side = 1,
                        float least_offset = 0);

/// A sphere around `centre`, drawn out along `axis` into a capsule. With z up.
struct Shape {
  bool is_sphere() const { return magnitude(axis) == 0; }

  Point<double> centre;
  Point<double> axis;
  double radius = 0;
};

/// The shape that touches the ground as the capsule from `a` to `b` does.
inline Shape capsule_between(const Point<double>& a, const Point<double>& b, double radius) {
  if (a.x == b.x && a.y == b.y && is_finite(a.z - b.z)) {
    return {{a.x, a.y, std::min(a.z, b.z)}, {}, radius};
  }
  return {{a.x, a.y, a.z}, b - a, radius};
}

/// Whether shape queries apply to this map, and to a shape of this size.
inline bool is_valid(const Grid& grid, const Shape& shape) {
  return grid.layout.units == Units::uniform && is_finite(shape.centre) && shape.radius >= 0 &&
         shape.radius + magnitude(shape.axis) <= greatest_length;
}

/// A cast that starts farther out than this is `clear`: a double there is coarser
/// than a metre.
constexpr double farthest_start = 1e16;

inline bool starts_too_far(const Point<double>& from) { return magnitude(from) > farthest_start; }

/// Whether a hit may be within rounding of the start, which few are. A test of the slope would be
/// mispredicted.
inline bool may_be_stopped_at_once(const Grid& grid, const Point<double>& from,
                                   const Point<double>& travel, const Point<float>& normal,
                                   double fraction) {
  return -fraction * dot(travel, convert<double>(normal)) <= 4 * skin_at(grid, magnitude(from), 0);
}

/// Whether a point is known, by the bounds alone, to be above any ground that is under it. That
/// needs no tile.
bool is_above_bounds(const Grid& grid, const Point<double>& point, Precision precision);

/// A world point with its x and y in cells.
inline Point<double> in_cells(const Grid& grid, const Point<double>& point) {
  return {grid.x.to_cells(point.x), grid.y.to_cells(point.y), point.z};
}

/// Likewise for a movement.
inline Point<double> travel_in_cells(const Grid& grid, const Point<double>& travel) {
  return {travel.x * grid.x.per_unit, travel.y * grid.y.per_unit, travel.z};
}

/// A shape's radius, with a margin so wide that rounding brings no feature beyond it into contact.
/// Any window that holds this reach therefore gives the same answer.
inline double reach_of(const Grid& grid, double radius) {
  return radius + 2 * arithmetic_skin(grid, radius);
}

/// The cells under a sphere.
inline GridRect cells_around(const Grid& grid, const Shape& sphere) {
  const Point<double> middle = in_cells(grid, sphere.centre);
  const double reach_x = reach_of(grid, sphere.radius) * grid.x.per_unit;
  const double reach_y = reach_of(grid, sphere.radius) * grid.y.per_unit;
  return cells_touching(grid, middle.x - reach_x, middle.y - reach_y, middle.x + reach_x,
                        middle.y + reach_y);
}

/// The cells under a shape as it moves by `travel`.
inline GridRect cells_under(const Grid& grid, const Shape& shape, const Point<double>& travel) {
  const double x = shape.centre.x + (shape.axis.x + travel.x) / 2;
  const double y = shape.centre.y + (shape.axis.y + travel.y) / 2;
  const double reach = reach_of(grid, shape.radius);
  const double reach_x = reach + (std::abs(shape.axis.x) + std::abs(travel.x)) / 2;
  const double reach_y = reach + (std::abs(shape.axis.y) + std::abs(travel.y)) / 2;
  return cells_touching(grid, grid.x.to_cells(x - reach_x), grid.y.to_cells(y - reach_y),
                        grid.x.to_cells(x + reach_x), grid.y.to_cells(y + reach_y));
}

}  // namespace terrain::detail
