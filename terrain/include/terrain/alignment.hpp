// Tilting a prop so that it stands flat on the ground.
#pragma once

#include "terrain/grid.hpp"
#include "terrain/vector.hpp"

namespace terrain {

/// A unit quaternion. Eigen's is `Eigen::Quaternionf(w, x, y, z)`.
struct Rotation {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;

  static Rotation missing() noexcept { return {no_number, no_number, no_number, no_number}; }
};

/// The tilt that turns the terrain's up axis into `normal`, and leaves a prop that faces `heading`
/// facing the same way seen from above. Apply it after the prop's own turn about the up axis.
///
/// Both vectors may have any length. `invalid` if the normal does not point above the horizon, or
/// the heading is straight up or down.
Answer<Rotation> align_to_ground(const Terrain& terrain, Displacement normal,
                                 Displacement heading) noexcept;

/// The smallest such tilt, for a prop that has no front.
Answer<Rotation> align_to_ground(const Terrain& terrain, Displacement normal) noexcept;

}  // namespace terrain
