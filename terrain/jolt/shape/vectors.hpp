// Between Jolt's vectors and a `GroundPart`'s.
#pragma once

#include <Jolt/Jolt.h>
// Jolt.h must come first.
#include <Jolt/Geometry/AABox.h>
#include <Jolt/Physics/Collision/Shape/ScaleHelpers.h>

#include "terrain/detail/ground_part.hpp"

namespace terrain::detail {

inline JPH::Vec3 to_jolt(const Floats3& vector) { return {vector[0], vector[1], vector[2]}; }
inline JPH::AABox to_jolt(const PartBox& box) { return {to_jolt(box.min), to_jolt(box.max)}; }

inline Floats3 from_jolt(JPH::Vec3Arg vector) {
  return {vector.GetX(), vector.GetY(), vector.GetZ()};
}

inline JPH::Vec3 up_of(const GroundPart& part) {
  return part.terrain->layout().up == UpAxis::y ? JPH::Vec3::sAxisY() : JPH::Vec3::sAxisZ();
}

/// A box in the space of a scaled shape, as the unscaled shape sees it.
inline PartBox unscaled(const JPH::AABox& box, JPH::Vec3Arg scale) {
  const JPH::AABox own = box.Scaled(scale.Reciprocal());
  return {from_jolt(own.mMin), from_jolt(own.mMax)};
}

inline std::array<JPH::Vec3, 3> corners_of(const PartTriangle& triangle) {
  return {to_jolt(triangle.corners[0]), to_jolt(triangle.corners[1]), to_jolt(triangle.corners[2])};
}

/// Still counter-clockwise seen from the air, if the scale is a mirror's.
inline std::array<JPH::Vec3, 3> scaled_corners(const PartTriangle& triangle, JPH::Vec3Arg scale) {
  const auto [a, b, c] = corners_of(triangle);
  const bool is_mirrored = JPH::ScaleHelpers::IsInsideOut(scale);
  return {a * scale, (is_mirrored ? c : b) * scale, (is_mirrored ? b : c) * scale};
}

}  // namespace terrain::detail
