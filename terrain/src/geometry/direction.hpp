// Unit vectors from vectors of any length.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/point.hpp"

namespace terrain::detail {

/// Not finite if the vector is zero or is not finite itself.
inline Point<double> direction_of(const Point<double>& vector) {
  // Scaled first, so that the squares neither overflow nor vanish.
  const Point<double> scaled =
      vector / std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
  return scaled / length(scaled);
}

}  // namespace terrain::detail
