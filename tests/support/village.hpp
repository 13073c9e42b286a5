// Props as a level designer leaves them: crates, rocks, trees, kerbs, thin walls, ramps, lintels
// and stairs, overlapping each other and the ground. The same bits on every platform.
#pragma once

#include <vector>

#include "support/prop_oracle.hpp"

namespace terrain::test {

/// `count` things, some of several props, within `reach` of `middle` and on the terrain if it is
/// there.
std::vector<Prop> random_village(Random& random, const Terrain& terrain, const Vec3d& middle,
                                 double reach, int count);

}  // namespace terrain::test
