// Fitting feet, wheels and paws to the ground.
#pragma once

#include <cstddef>

#include "terrain/alignment.hpp"
#include "terrain/grid.hpp"
#include "terrain/strided.hpp"
#include "terrain/vector.hpp"

namespace terrain {

struct FootOptions {
  float max_rise = 0.5F;  ///< How far a leg can lift its foot above the character's position.
  float max_drop = 0.5F;  ///< How far below it a foot can reach, with the pelvis lowered.
  float max_tilt = 45;    ///< How far an ankle bends, in degrees, up to 90.
};

struct Foothold {
  Vec3d target = Vec3d::Zero();  ///< Where the sole goes.
  Vec3 normal = Vec3::Zero();    ///< The sole's up direction.
  TriangleId triangle = 0;
  MaterialId material = 0;
  /// Unless this is `ok`, the foot stays as animated: the ground is `too_far`, or is not there.
  Status status = Status::outside;
};

/// Moves each sole up or down by as much as the ground under it is above or below `position`, so
/// that a lifted foot stays lifted. `soles` are in the world, as animated on a level floor through
/// `position`. Returns how far to lower the pelvis for the lowest foot, which is never negative.
///
/// `invalid` for non-finite input, negative options, views of unequal length or a map in degrees.
Answer<float> place_feet(const Terrain& terrain, const Vec3d& position, Strided<const Vec3d> soles,
                         Strided<Foothold> footholds, const FootOptions& options = {}) noexcept;

struct PoseOptions {
  float wheel_radius = 0;  ///< Contacts are the centres of spheres of this radius.
  /// How far a contact may be pushed up into the body. With 0, none is in the ground but for
  /// one that is pushed into a cliff.
  float suspension = 0;
  /// If not empty, receives each contact's height over the ground: negative where it is pushed up,
  /// and NaN where there is no ground.
  Strided<float> gaps = {};
};

struct RestingPose {
  Vec3d position = Vec3d::Zero();  ///< Of the body's origin.
  Rotation tilt;                   ///< As from `align_to_ground`.
  Vec3 normal = Vec3::Zero();      ///< The body's up direction.

  static RestingPose missing() noexcept {
    return {detail::missing<Vec3d>(), Rotation::missing(), detail::missing<Vec3>()};
  }
};

constexpr std::size_t max_pose_contacts = 32;

/// How a vehicle, an animal or a crate rests with its origin over (x, y), on the contacts that hold
/// it. These are offsets from the origin, with the body level and turned to `heading`. Contacts in
/// one line, as a bicycle's are, leave it upright across that line. While their middle is on a
/// ledge, those that are past its brink hang in the air. The face of a cliff holds nothing: a
/// contact that is pushed into one has a negative gap.
///
/// A miss means that no contact has ground, or that a missing tile may hold one. `too_far` if no
/// tilt settles, or if the body is well inside a cliff. `invalid` as for `place_feet`, and for no
/// contacts or too many.
Answer<RestingPose> resting_pose(const Terrain& terrain, double x, double y, Displacement heading,
                                 Strided<const Vec3> contacts,
                                 const PoseOptions& options = {}) noexcept;

}  // namespace terrain
