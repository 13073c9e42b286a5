#pragma once

#include "support/test_map.hpp"

namespace terrain::test {

/// Uniform in a cube that reaches `size` each way.
inline Vec3 random_vector(Random& random, double size) {
  Vec3 vector;
  for (int axis = 0; axis < 3; ++axis) {
    vector[axis] = static_cast<float>(random.uniform(-size, size));
  }
  return vector;
}

}  // namespace terrain::test
