// What planes and triangles share: a triangle seen along an axis, and the rounding of its corners.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/point.hpp"
#include "terrain/geometry.hpp"

namespace terrain::detail {

/// How far, relative to its size, a coordinate given as `Scalar` may be from the number that was
/// meant, with room for our own arithmetic on it.
template <class Scalar>
constexpr double coordinate_rounding = std::numeric_limits<Scalar>::epsilon() / 2 +
                                       4 * std::numeric_limits<double>::epsilon();

/// A position with its coordinates turned round, so that `axis` takes the place of z.
template <class Scalar>
Point<double> seen_along(const Position<Scalar>& p, terrain::Axis axis = terrain::Axis::z) {
  switch (axis) {
    case terrain::Axis::x:
      return {p.y, p.z, p.x};
    case terrain::Axis::y:
      return {p.z, p.x, p.y};
    default:
      return {p.x, p.y, p.z};
  }
}

struct PlanarTriangle {
  template <class Scalar>
  PlanarTriangle(const Position<Scalar>& first, const Position<Scalar>& second,
                 const Position<Scalar>& third, terrain::Axis axis)
      : a(seen_along(first, axis)),
        b(seen_along(second, axis)),
        c(seen_along(third, axis)),
        rounding_x(coordinate_rounding<Scalar> *
                   std::max({std::abs(a.x), std::abs(b.x), std::abs(c.x)})),
        rounding_y(coordinate_rounding<Scalar> *
                   std::max({std::abs(a.y), std::abs(b.y), std::abs(c.y)})) {}

  /// Twice the area, positive if the corners run counter-clockwise.
  double area() const { return cross(b - a, c - a).z; }

  /// How much rounding one corner can change `area`, given the edge opposite it.
  double area_rounding(const Point<double>& edge) const {
    return rounding_x * std::abs(edge.y) + rounding_y * std::abs(edge.x);
  }

  /// Whether it is finite, and has more area than rounding could have given three points in line.
  bool has_area() const {
    return is_finite(a + b + c) && is_finite(area()) &&
           std::abs(area()) > area_rounding(b - a) + area_rounding(c - b) + area_rounding(a - c);
  }

  Point<double> a;
  Point<double> b;
  Point<double> c;
  double rounding_x;
  double rounding_y;
};

}  // namespace terrain::detail
