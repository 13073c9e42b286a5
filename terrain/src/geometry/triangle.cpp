// Seen along the axis, a point cuts a triangle into three. Each corner's weight is the share of
// the area that lies opposite it, and the height is the blend of the corners' heights.
#include "geometry/planar_triangle.hpp"
#include "terrain/geometry.hpp"

namespace terrain {
namespace {

using detail::PlanarTriangle;
using detail::Point;

Answer<Weights<double>> weigh(const PlanarTriangle& triangle, const Point<double>& point) {
  if (!triangle.has_area()) {
    return Status::invalid;
  }
  const double winding = triangle.area() > 0 ? 1 : -1;
  bool inside = true;
  const auto area_with = [&](const Point<double>& from, const Point<double>& to) {
    const double area = winding * cross(from - point, to - point).z;
    // Both the point and the edge may have been rounded.
    inside = inside && detail::is_finite(area) && area >= -2 * triangle.area_rounding(to - from);
    return area > 0 ? area : 0;
  };
  const double a = area_with(triangle.b, triangle.c);
  const double b = area_with(triangle.c, triangle.a);
  const double c = area_with(triangle.a, triangle.b);
  const double total = a + b + c;
  if (!inside || total == 0) {
    return Status::outside;
  }
  return Weights<double>{a / total, b / total, c / total};
}

template <class Scalar>
Answer<Scalar> height_in(const PlanarTriangle& triangle, const Point<double>& point) {
  const Answer<Weights<double>> weights = weigh(triangle, point);
  if (!weights) {
    return weights.status();
  }
  const auto [lowest, highest] = std::minmax({triangle.a.z, triangle.b.z, triangle.c.z});
  const double blend =
      weights->a * triangle.a.z + weights->b * triangle.b.z + weights->c * triangle.c.z;
  // The weights' sum is rounded, and a level triangle must still give exactly its height.
  return static_cast<Scalar>(std::clamp(blend, lowest, highest));
}

}  // namespace

Answer<float> height_in_triangle(Position<float> a, Position<float> b, Position<float> c,
                                 Position<float> point, Axis axis) noexcept {
  return height_in<float>({a, b, c, axis}, detail::seen_along(point, axis));
}

Answer<double> height_in_triangle(Position<double> a, Position<double> b, Position<double> c,
                                  Position<double> point, Axis axis) noexcept {
  return height_in<double>({a, b, c, axis}, detail::seen_along(point, axis));
}

Answer<Weights<float>> weights_in_triangle(Position<float> a, Position<float> b, Position<float> c,
                                           Position<float> point, Axis axis) noexcept {
  const Answer<Weights<double>> weights = weigh({a, b, c, axis}, detail::seen_along(point, axis));
  if (!weights) {
    return weights.status();
  }
  return Weights<float>{static_cast<float>(weights->a), static_cast<float>(weights->b),
                        static_cast<float>(weights->c)};
}

Answer<Weights<double>> weights_in_triangle(Position<double> a, Position<double> b,
                                            Position<double> c, Position<double> point,
                                            Axis axis) noexcept {
  return weigh({a, b, c, axis}, detail::seen_along(point, axis));
}

}  // namespace terrain
