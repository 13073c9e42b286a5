// One pattern of points or of rays, placed at each of many poses: a robot's height scan, a lidar,
// a vehicle's wheels.
//
// The output holds the whole pattern for the first pose, then for the second, and so on. The calls
// count their misses, and give the bits of `heights_at` and `raycasts` in doubles.
#pragma once

#include "terrain/alignment.hpp"
#include "terrain/casts.hpp"
#include "terrain/surface.hpp"

namespace terrain {

/// Takes a body's own axes to the world's. Its up axis is the terrain's.
struct Pose {
  Vec3d position = Vec3d::Zero();
  Rotation rotation;  ///< Of any length. If that is 0, the pose's whole pattern misses.
};

enum class ScanFrame : std::uint8_t {
  heading,  ///< The pattern stays level, and turns only as the body's x axis does, seen from above.
  body,     ///< It also pitches and rolls.
};

/// The ground's height straight above or below each point of the pattern.
BatchResult scan_heights(const Terrain& terrain, Strided<const Pose> poses,
                         Strided<const Vec3> pattern, Strided<float> heights,
                         ScanFrame frame = ScanFrame::heading,
                         const BatchOptions& options = {}) noexcept;

/// In the body's axes.
struct ScanRay {
  Vec3 origin = Vec3::Zero();
  Vec3 delta = Vec3::Zero();  ///< Its direction times its range.
};

/// The first ground on each ray of the fan.
BatchResult scan_rays(const Terrain& terrain, Strided<const Pose> poses, Strided<const ScanRay> fan,
                      Strided<Answer<Hit<double>>> hits, ScanFrame frame = ScanFrame::body,
                      CastOptions options = {}) noexcept;

/// Only the distance to it from the ray's origin, or `misses.fallback`.
BatchResult scan_ranges(const Terrain& terrain, Strided<const Pose> poses,
                        Strided<const ScanRay> fan, Strided<float> ranges,
                        ScanFrame frame = ScanFrame::body, const BatchOptions& misses = {},
                        CastOptions options = {}) noexcept;

}  // namespace terrain
