// Planes and triangles, with no terrain involved. The arithmetic is in double precision and
// relative to the shape, so it is as accurate far from the origin as near it.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>

#include "terrain/answer.hpp"
#include "terrain/vector.hpp"

namespace terrain {

enum class Axis : std::uint8_t { x, y, z };

/// An unbounded plane with a front and a back. As default-constructed it is z = 0, facing +z.
class Plane {
 public:
  /// Seen from the front, a, b and c run counter-clockwise. `invalid` if they are not finite, or
  /// lie on one line to within their rounding.
  static Answer<Plane> through(Position<float> a, Position<float> b, Position<float> c) noexcept;
  static Answer<Plane> through(Position<double> a, Position<double> b, Position<double> c) noexcept;
  /// Here and below, a mixture of floats and doubles counts as doubles.
  template <class = void>
  static Answer<Plane> through(AnyPosition a, AnyPosition b, AnyPosition c) noexcept {
    return through(a.in_doubles(), b.in_doubles(), c.in_doubles());
  }
  /// Likewise. `Plane::through(triangle.corners)` is the plane of a `Triangle`, facing up.
  static Answer<Plane> through(const std::array<Vec3d, 3>& corners) noexcept;

  /// The points p with normal·p = offset. The normal may have any length but zero (`invalid`).
  static Answer<Plane> from_normal(Displacement normal, double offset) noexcept;
  /// Likewise, through a given point.
  static Answer<Plane> facing(Displacement normal, AnyPosition point) noexcept;

  static Plane missing() noexcept {
    Plane plane;
    plane.normal_ = plane.point_ = detail::missing<Vec3d>();
    return plane;
  }

  /// Unit length, pointing to the front.
  const Vec3d& normal() const noexcept { return normal_; }
  /// normal()·p for every point p of the plane.
  double offset() const noexcept;
  /// A point on the plane: the first that was given, or else the one nearest to the origin.
  const Vec3d& point() const noexcept { return point_; }

 private:
  Vec3d normal_{0, 0, 1};
  Vec3d point_{0, 0, 0};
};

/// Positive in front of the plane, and negative behind it.
float signed_distance(const Plane& plane, Position<float> point) noexcept;
double signed_distance(const Plane& plane, Position<double> point) noexcept;

/// Whether a point is within `tolerance` of the plane. The rounding of its coordinates is always
/// allowed for, so what `closest_point` returns is on the plane.
bool is_on_plane(const Plane& plane, Position<float> point, float tolerance = 0) noexcept;
bool is_on_plane(const Plane& plane, Position<double> point, double tolerance = 0) noexcept;

/// The foot of the perpendicular from a point to the plane.
Vec3 closest_point(const Plane& plane, Position<float> point) noexcept;
Vec3d closest_point(const Plane& plane, Position<double> point) noexcept;

/// Where the line through `point` along `axis` meets the triangle abc, as a coordinate on that
/// axis. The point's own coordinate on it is ignored. Edges and corners belong to the triangle;
/// beyond them is `outside`. A triangle that is degenerate or parallel to the axis is `invalid`.
Answer<float> height_in_triangle(Position<float> a, Position<float> b, Position<float> c,
                                 Position<float> point, Axis axis = Axis::z) noexcept;
Answer<double> height_in_triangle(Position<double> a, Position<double> b, Position<double> c,
                                  Position<double> point, Axis axis = Axis::z) noexcept;
template <class = void>
Answer<double> height_in_triangle(AnyPosition a, AnyPosition b, AnyPosition c, AnyPosition point,
                                  Axis axis = Axis::z) noexcept {
  return height_in_triangle(a.in_doubles(), b.in_doubles(), c.in_doubles(), point.in_doubles(),
                            axis);
}

/// The shares that a triangle's corners have in a point of it: from 0 to 1, with a sum of 1.
template <class Scalar>
struct Weights {
  Scalar a = 1;
  Scalar b = 0;
  Scalar c = 0;

  static Weights missing() noexcept { return {no_number, no_number, no_number}; }
};

/// The weights of the point that `height_in_triangle` finds, with the same misses.
Answer<Weights<float>> weights_in_triangle(Position<float> a, Position<float> b, Position<float> c,
                                           Position<float> point, Axis axis = Axis::z) noexcept;
Answer<Weights<double>> weights_in_triangle(Position<double> a, Position<double> b,
                                            Position<double> c, Position<double> point,
                                            Axis axis = Axis::z) noexcept;
template <class = void>
Answer<Weights<double>> weights_in_triangle(AnyPosition a, AnyPosition b, AnyPosition c,
                                            AnyPosition point, Axis axis = Axis::z) noexcept {
  return weights_in_triangle(a.in_doubles(), b.in_doubles(), c.in_doubles(), point.in_doubles(),
                             axis);
}

/// Blends values at the corners: numbers, colours, or any type with + and ×. Integers round to
/// the nearest. Being a template, this alone is compiled with your flags and not the library's.
template <class Value, class Scalar>
Value interpolate(const Weights<Scalar>& weights, const Value& a, const Value& b, const Value& c) {
  if constexpr (std::integral<Value>) {
    const auto from_a = [&](Value value) {
      return static_cast<double>(value) - static_cast<double>(a);
    };
    return static_cast<Value>(
        std::round(static_cast<double>(a) + from_a(b) * weights.b + from_a(c) * weights.c));
  } else {
    return static_cast<Value>(a * weights.a + b * weights.b + c * weights.c);
  }
}

}  // namespace terrain
