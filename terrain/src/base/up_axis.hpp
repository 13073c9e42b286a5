// The way in and out of the library's frame, in which z is up. Swapping y and z is its own inverse.
#pragma once

#include "base/point.hpp"
#include "terrain/up_axis.hpp"
#include "terrain/vector.hpp"

namespace terrain::detail {

/// A caller's `Position`, `Displacement` or other {x, y, z}, with z up.
template <class Triple>
Point<double> to_z_up(const Triple& triple, UpAxis up) {
  return up == UpAxis::z ? Point<double>{triple.x, triple.y, triple.z}
                         : Point<double>{triple.x, triple.z, triple.y};
}

template <class Scalar>
Point<double> to_z_up(const Vector3<Scalar>& vector, UpAxis up) {
  return to_z_up(Position<Scalar>(vector), up);
}

template <class Scalar, class T>
Vector3<Scalar> to_world(const Point<T>& point, UpAxis up) {
  const Point<Scalar> rounded = convert<Scalar>(point);
  return up == UpAxis::z ? Vector3<Scalar>(rounded.x, rounded.y, rounded.z)
                         : Vector3<Scalar>(rounded.x, rounded.z, rounded.y);
}

/// Adding 0 drops a −0, so that equal states have equal bits.
template <class Scalar>
Vector3<Scalar> to_state(const Point<double>& vector, UpAxis up) {
  return to_world<Scalar>(convert<Scalar>(vector) + Point<Scalar>{}, up);
}

}  // namespace terrain::detail
