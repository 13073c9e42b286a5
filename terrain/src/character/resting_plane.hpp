// How a rigid body has to tilt to rest on its contacts. It knows nothing of the terrain.
#pragma once

#include <span>

#include "character/barrier.hpp"

namespace terrain::detail {

/// The gradient of the plane that rests on these points, of which there are 1 to
/// `max_pose_contacts`. It is the least-squares plane if no point is more than `give` above that.
/// Otherwise it is the lowest, at the points' middle, that none is more than `give` above.
/// Across points that stand in one line it is level.
Vector resting_gradient(std::span<const Vector> points, double give);

}  // namespace terrain::detail
