// The vector types of the interface.
#pragma once

#include <Eigen/Core>
#include <concepts>
#include <type_traits>

namespace terrain {

template <class Scalar>
using Vector3 = Eigen::Matrix<Scalar, 3, 1>;

using Vec3 = Eigen::Vector3f;  ///< Like every Eigen vector, not zeroed by default.
using Vec3d = Eigen::Vector3d;

namespace detail {

/// A number in braces that asks for the float form of a query.
template <class T>
concept Narrow = std::is_scalar_v<T> && sizeof(T) <= sizeof(float);

template <class... Numbers>
using ScalarFor = std::conditional_t<(Narrow<Numbers> && ...), float, double>;

/// Three numbers with all their digits, and so doubles, whatever they were given as.
struct Triple {
  template <class X, class Y, class Z>
  Triple(const X& x_value, const Y& y_value, const Z& z_value) noexcept
      : x(static_cast<double>(x_value)),
        y(static_cast<double>(y_value)),
        z(static_cast<double>(z_value)) {}

  double x, y, z;
};

}  // namespace detail

/// A position as an argument, which picks the float or the double form of a query: an Eigen vector
/// or expression of this scalar type, or `{x, y, z}`. Braces keep every digit. A double or a
/// 64-bit integer among them picks the double form, and floats and `int`s the float form.
template <std::floating_point Scalar>
struct Position : detail::Triple {
  template <class Vector>
  Position(const Vector& vector) noexcept requires std::same_as<typename Vector::Scalar, Scalar>
      : Triple(vector.x(), vector.y(), vector.z()) {}

  template <std::convertible_to<double> X, std::convertible_to<double> Y,
            std::convertible_to<double> Z>
  Position(X x_value, Y y_value,
           Z z_value) noexcept requires std::same_as<detail::ScalarFor<X, Y, Z>, Scalar>
      : Triple(x_value, y_value, z_value) {}
};

/// A position of either type, for queries that take several and may be given both.
struct AnyPosition : detail::Triple {
  template <class Vector>
  AnyPosition(const Eigen::MatrixBase<Vector>& vector) noexcept
      : Triple(vector.x(), vector.y(), vector.z()),
        is_float(detail::Narrow<typename Vector::Scalar>) {}

  template <class Scalar>
  AnyPosition(const Position<Scalar>& position) noexcept
      : Triple(position), is_float(detail::Narrow<Scalar>) {}

  template <std::convertible_to<double> X, std::convertible_to<double> Y,
            std::convertible_to<double> Z>
  AnyPosition(X x_value, Y y_value, Z z_value) noexcept
      : Triple(x_value, y_value, z_value), is_float(detail::Narrow<detail::ScalarFor<X, Y, Z>>) {}

  Position<double> in_doubles() const noexcept { return {x, y, z}; }

  bool is_float;
};

/// A movement as an argument: an Eigen vector or expression of either type, or `{x, y, z}`.
struct Displacement : detail::Triple {
  template <class Vector>
  Displacement(const Eigen::MatrixBase<Vector>& vector) noexcept
      : Triple(vector.x(), vector.y(), vector.z()) {}

  template <std::convertible_to<double> X, std::convertible_to<double> Y,
            std::convertible_to<double> Z>
  Displacement(X x_value, Y y_value, Z z_value) noexcept : Triple(x_value, y_value, z_value) {}
};

}  // namespace terrain
