// A vector as it is seen from above.
#pragma once

#include <array>

#include "base/point.hpp"

namespace terrain::detail::navigation {

struct Flat {
  friend Flat operator+(const Flat& a, const Flat& b) { return {a.x + b.x, a.y + b.y}; }
  friend Flat operator-(const Flat& a, const Flat& b) { return {a.x - b.x, a.y - b.y}; }
  friend Flat operator*(const Flat& a, double scale) { return {a.x * scale, a.y * scale}; }
  friend double dot(const Flat& a, const Flat& b) { return a.x * b.x + a.y * b.y; }
  friend double length(const Flat& a) { return std::sqrt(dot(a, a)); }
  bool operator==(const Flat&) const = default;

  /// A quarter turn from x towards y.
  Flat left() const { return {-y, x}; }
  Flat direction() const {
    const double size = length(*this);
    return size > 0 ? *this * (1 / size) : Flat{};
  }

  double x = 0;
  double y = 0;
};

inline Flat flat(const Point<double>& point) { return {point.x, point.y}; }
inline Flat flat(const std::array<float, 2>& stored) { return {stored[0], stored[1]}; }
inline std::array<float, 2> to_floats(const Flat& vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y)};
}

}  // namespace terrain::detail::navigation
