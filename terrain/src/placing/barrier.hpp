// The controller shrinks the capsule to its lowest point, and grows everything else to match. The
// terrain becomes the surface of rest heights, whose ridges are rounded and whose valleys are
// sharp, and each contact becomes a plane that the point must stay in front of. Here z is up.
#pragma once

#include <cstdint>

#include "base/point.hpp"
#include "base/short_list.hpp"
#include "terrain/layout.hpp"

namespace terrain::detail {

/// A point that is copied number by number. Compilers copy a plain one in wide blocks, and a wide
/// load of numbers that were just stored stalls: that was a sixth of a step against a wall.
struct Vector : Point<double> {
  constexpr Vector() = default;
  constexpr Vector(double to_x, double to_y, double to_z) : Point{to_x, to_y, to_z} {}
  constexpr Vector(const Point<double>& point) : Vector(point.x, point.y, point.z) {}
  constexpr Vector(const Vector& other) : Vector(other.x, other.y, other.z) {}
  constexpr Vector& operator=(const Vector& other) {
    x = other.x;
    y = other.y;
    z = other.z;
    return *this;
  }
};

inline bool is_finite(const Vector& vector) { return is_finite(Point<double>(vector)); }

constexpr Vector upwards = {0, 0, 1};

inline Vector horizontal(const Vector& vector) { return {vector.x, vector.y, 0}; }

/// Zero stays zero.
inline Vector unit(const Vector& vector) {
  const double size = length(vector);
  return size > 0 ? vector / size : Vector{};
}

/// A float normal's length is 1 only to seven digits, and the plane solver needs twelve. One step
/// of Newton's method gives them.
inline Vector refined(const Vector& normal) { return normal * (1.5 - dot(normal, normal) / 2); }

/// The cosine of 0.08°, within which two planes face the same way.
constexpr double same_direction = 1 - 1e-6;

struct Barrier {
  /// Negative behind it.
  double clearance(const Vector& position) const { return dot(normal, position - point); }

  /// A contact plane, a prop or a border.
  bool is_obstacle() const { return plane >= 0 || normal.z == 0; }

  // These are for a barrier that faces upwards.

  Vector gradient() const { return horizontal(normal) * (-1 / normal.z); }
  /// The movement along it that looks like `move` from above.
  Vector along(const Vector& move) const {
    return {move.x, move.y, (normal.x * move.x + normal.y * move.y) * (-1 / normal.z)};
  }
  /// The same times the normal's z, which takes no division.
  Vector direction_along(const Vector& move) const {
    return {move.x * normal.z, move.y * normal.z, -(normal.x * move.x + normal.y * move.y)};
  }
  /// Its point straight above or below a position.
  Vector under(const Vector& position) const {
    return {position.x, position.y, point.z + along(position - point).z};
  }

  Vector point;
  Vector normal = upwards;
  TriangleId triangle = 0;
  std::int32_t plane = -1;  ///< Which of the caller's contact planes and props it is, if any.
  MaterialId material = 0;
};

/// Barriers are gathered as a move runs into them, and three are enough to hold a point.
constexpr std::size_t most_barriers = 12;

using Barriers = ShortList<Barrier, most_barriers>;

}  // namespace terrain::detail
