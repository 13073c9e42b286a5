// Places that spread evenly outwards from a centre, as a sunflower's seeds do.
#pragma once

#include <cmath>
#include <terrain/vector.hpp>

namespace demo {

/// Neighbours are about `gap` apart.
inline terrain::Vec3d on_spiral(const terrain::Vec3d& centre, double gap, int index) {
  constexpr double golden_angle = 2.399963229728653;
  const double angle = golden_angle * index;
  const double radius = 0.6 * gap * std::sqrt(index);
  return centre + radius * terrain::Vec3d(std::sin(angle), 0, std::cos(angle));
}

}  // namespace demo
