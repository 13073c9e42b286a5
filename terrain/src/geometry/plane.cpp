// With a unit normal n and a point a on the plane, p lies at the signed distance s = n·(p − a), and
// its closest point is p − s·n. Subtracting first keeps the digits that n·p − offset would cancel.
#include "geometry/direction.hpp"
#include "geometry/planar_triangle.hpp"
#include "terrain/geometry.hpp"

namespace terrain {
namespace {

using detail::Point;

Point<double> point_of(const Vec3d& vector) { return {vector.x(), vector.y(), vector.z()}; }

template <class Scalar>
Vector3<Scalar> vector_of(const Point<double>& point) {
  const Point<Scalar> rounded = detail::convert<Scalar>(point);
  return {rounded.x, rounded.y, rounded.z};
}

/// The points are in line if they look so along every axis.
template <class Scalar>
Point<double> normal_through(Position<Scalar> a, Position<Scalar> b, Position<Scalar> c) {
  const detail::PlanarTriangle along_x(a, b, c, Axis::x);
  const detail::PlanarTriangle along_y(a, b, c, Axis::y);
  const detail::PlanarTriangle along_z(a, b, c, Axis::z);
  if (!along_x.has_area() && !along_y.has_area() && !along_z.has_area()) {
    return {};
  }
  return {along_x.area(), along_y.area(), along_z.area()};
}

double distance_to(const Plane& plane, const Point<double>& point) {
  return dot(point_of(plane.normal()), point - point_of(plane.point()));
}

Point<double> project(const Plane& plane, const Point<double>& point) {
  const Point<double> normal = point_of(plane.normal());
  const Point<double> foot = point - normal * distance_to(plane, point);
  // A second step removes what rounding left of a long first one.
  return foot - normal * distance_to(plane, foot);
}

template <class Scalar>
bool is_within(const Plane& plane, Position<Scalar> position, double tolerance) {
  const auto magnitudes = [](const Point<double>& p) {
    return Point<double>{std::abs(p.x), std::abs(p.y), std::abs(p.z)};
  };
  const Point<double> point = detail::seen_along(position);
  const double rounding =
      dot(magnitudes(point_of(plane.normal())),
          magnitudes(point) * detail::coordinate_rounding<Scalar> +
              magnitudes(point_of(plane.point())) * detail::coordinate_rounding<double>);
  return is_finite(point) && std::abs(distance_to(plane, point)) <= tolerance + rounding;
}

}  // namespace

Answer<Plane> Plane::facing(Displacement normal, AnyPosition point) noexcept {
  const Point<double> unit = detail::direction_of({normal.x, normal.y, normal.z});
  if (!is_finite(unit) || !is_finite(detail::seen_along(point.in_doubles()))) {
    return Status::invalid;
  }
  Plane plane;
  plane.normal_ = vector_of<double>(unit);
  plane.point_ = {point.x, point.y, point.z};
  return plane;
}

Answer<Plane> Plane::through(Position<float> a, Position<float> b, Position<float> c) noexcept {
  return facing(vector_of<double>(normal_through(a, b, c)), a);
}

Answer<Plane> Plane::through(Position<double> a, Position<double> b, Position<double> c) noexcept {
  return facing(vector_of<double>(normal_through(a, b, c)), a);
}

Answer<Plane> Plane::through(const std::array<Vec3d, 3>& corners) noexcept {
  return through(corners[0], corners[1], corners[2]);
}

Answer<Plane> Plane::from_normal(Displacement normal, double offset) noexcept {
  const Point<double> given = {normal.x, normal.y, normal.z};
  const Point<double> unit = detail::direction_of(given);
  return facing(normal, vector_of<double>(unit * (offset / dot(given, unit))));
}

double Plane::offset() const noexcept { return dot(point_of(normal_), point_of(point_)); }

float signed_distance(const Plane& plane, Position<float> point) noexcept {
  return static_cast<float>(distance_to(plane, detail::seen_along(point)));
}

double signed_distance(const Plane& plane, Position<double> point) noexcept {
  return distance_to(plane, detail::seen_along(point));
}

bool is_on_plane(const Plane& plane, Position<float> point, float tolerance) noexcept {
  return is_within(plane, point, tolerance);
}

bool is_on_plane(const Plane& plane, Position<double> point, double tolerance) noexcept {
  return is_within(plane, point, tolerance);
}

Vec3 closest_point(const Plane& plane, Position<float> point) noexcept {
  return vector_of<float>(project(plane, detail::seen_along(point)));
}

Vec3d closest_point(const Plane& plane, Position<double> point) noexcept {
  return vector_of<double>(project(plane, detail::seen_along(point)));
}

}  // namespace terrain
