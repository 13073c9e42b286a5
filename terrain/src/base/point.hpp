// The library's own vector arithmetic. Eigen sums in an order that depends on how it was
// vectorised, and the linker may swap in a host's fast-math copy of it, so Eigen's types only
// carry values across the interface.
#pragma once

#include <cmath>

namespace terrain::detail {

template <class T>
struct Point {
  T x = 0;
  T y = 0;
  T z = 0;

  friend Point operator+(const Point& a, const Point& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend Point operator-(const Point& a, const Point& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend Point operator-(const Point& a) { return {-a.x, -a.y, -a.z}; }
  friend Point operator*(const Point& a, T scale) {
    return {a.x * scale, a.y * scale, a.z * scale};
  }
  friend Point operator/(const Point& a, T divisor) {
    return {a.x / divisor, a.y / divisor, a.z / divisor};
  }
  bool operator==(const Point&) const = default;
};

template <class T>
T dot(const Point<T>& a, const Point<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
Point<T> cross(const Point<T>& a, const Point<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
T length(const Point<T>& a) {
  return std::sqrt(dot(a, a));
}

/// |x| + |y| + |z|: a quick bound on the length.
template <class T>
T magnitude(const Point<T>& a) {
  return std::abs(a.x) + std::abs(a.y) + std::abs(a.z);
}

template <class To, class From>
Point<To> convert(const Point<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

/// Written as a comparison, because an unoptimised `std::isfinite` may be the host's fast-math
/// copy, which is always true.
template <class T>
bool is_finite(T value) {
  return value - value == 0;  // NOLINT(misc-redundant-expression)
}

template <class T>
bool is_finite(const Point<T>& a) {
  return a.x * 0 + a.y * 0 + a.z * 0 == 0;
}

/// Likewise for `std::isnan`.
template <class T>
bool is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression)
}

}  // namespace terrain::detail
