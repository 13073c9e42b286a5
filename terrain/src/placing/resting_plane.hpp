// How a rigid body has to tilt to rest on its contacts. It knows nothing of the terrain.
#pragma once

#include <optional>
#include <span>

#include "placing/barrier.hpp"

namespace terrain::detail {

Vector middle_of(std::span<const Vector> points);

/// The gradient of the plane that rests on these points, of which there are 1 to
/// `max_pose_contacts`. It is the least-squares plane if no point is more than `give` above that.
/// Otherwise it is the lowest, at the points' middle, that none is more than `give` above.
/// Across points that stand in one line it is level. Nothing if rounding defeats the solver.
std::optional<Vector> resting_gradient(std::span<const Vector> points, double give);

/// Whether a level plane rests on these points already: the `change` that `resting_gradient` asks
/// for is negligible, or the highest points surround the middle. Tilt has narrowed their
/// footprint by the factor `foreshortening`.
bool is_balanced(std::span<const Vector> points, const Vector& change, double foreshortening);

}  // namespace terrain::detail
