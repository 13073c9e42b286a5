// Putting characters and props on the ground.
#pragma once

#include <cstdint>
#include <limits>

#include "terrain/proximity.hpp"

namespace terrain {

enum class GroundMode : std::uint8_t {
  closest,   ///< To the closest point of the surface.
  vertical,  ///< Straight up or down.
};

struct GroundOptions {
  GroundMode mode = GroundMode::closest;
  /// With `vertical` only: grounds the lowest point of a sphere or upright capsule of this
  /// radius, so that it is not buried in a slope.
  float radius = 0;
  /// A point farther than this from its grounded position, above or below, is `too_far`.
  float max_distance = (std::numeric_limits<float>::max)();
};

/// The grounded position of a point. Options that make no sense give `invalid`.
Answer<GroundPoint<float>> ground(const Terrain& terrain, Position<float> point,
                                  const GroundOptions& options = {}) noexcept;
Answer<GroundPoint<double>> ground(const Terrain& terrain, Position<double> point,
                                   const GroundOptions& options = {}) noexcept;

/// `ground` for each point; with the default options, the batch form of `closest_point`.
/// Options that make no sense, a map in degrees and views of unequal length are refused.
BatchResult ground(const Terrain& terrain, Strided<const Vec3> points,
                   Strided<Answer<GroundPoint<float>>> grounded,
                   const GroundOptions& options = {}) noexcept;
BatchResult ground(const Terrain& terrain, Strided<const Vec3d> points,
                   Strided<Answer<GroundPoint<double>>> grounded,
                   const GroundOptions& options = {}) noexcept;

}  // namespace terrain
