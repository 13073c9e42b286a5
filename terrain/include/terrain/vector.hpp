// The vector types of the interface.
#pragma once

#include <Eigen/Core>
#include <concepts>

namespace terrain {

template <class Scalar>
using Vector3 = Eigen::Matrix<Scalar, 3, 1>;

using Vec3 = Eigen::Vector3f;  ///< Like every Eigen vector, not zeroed by default.
using Vec3d = Eigen::Vector3d;

/// A position as an argument: an Eigen vector or expression of this scalar type, so that `a + b`
/// picks the float or the double form of a query. `{x, y, z}` picks the float form.
template <std::floating_point Scalar>
struct Position {
  template <class Vector>
  Position(const Vector& vector) noexcept requires std::same_as<typename Vector::Scalar, Scalar>
      : x(vector.x()), y(vector.y()), z(vector.z()) {}

  Position(float x_value, float y_value,
           float z_value) noexcept requires std::same_as<Scalar, float>
      : x(x_value), y(y_value), z(z_value) {}

  Scalar x, y, z;
};

/// A movement as an argument: an Eigen vector or expression of either type, or `{x, y, z}`.
struct Displacement {
  template <class Vector>
  Displacement(const Eigen::MatrixBase<Vector>& vector) noexcept
      : x(vector.x()), y(vector.y()), z(vector.z()) {}

  Displacement(double x_value, double y_value, double z_value) noexcept
      : x(x_value), y(y_value), z(z_value) {}

  double x, y, z;
};

}  // namespace terrain
