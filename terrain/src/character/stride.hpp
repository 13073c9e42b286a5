// One short move on foot.
#pragma once

#include "character/drift.hpp"
#include "character/footing.hpp"

namespace terrain::detail {

/// By what fraction a stride may be longer or shorter than was asked for. A tighter fit would
/// cost a second query at nearly every change of slope.
constexpr double stride_tolerance = 0.01;

/// How far a distance along a floor is seen from above, on the heading of a horizontal velocity.
inline double run_of(const Barrier& floor, const Vector& velocity, double distance) {
  return distance * floor.normal.z * length(velocity) / length(floor.direction_along(velocity));
}

/// Where a stride on the heading of a horizontal velocity would end, if the floor went on as it is.
inline Vector first_target(const Barrier& floor, const Vector& velocity, double distance) {
  const Vector along = floor.direction_along(velocity);
  return floor.point + along * (distance / length(along));
}

inline bool is_too_long(const Body& body, double chord, double distance) {
  return chord > distance * (1 + stride_tolerance) + body.rounding;
}

/// The velocity along a floor that has the heading and the speed of a horizontal one.
inline Vector on_floor(const Barrier& floor, const Vector& velocity) {
  const Vector along = floor.direction_along(velocity);
  const double squared = dot(along, along);
  return squared > 0 ? along * std::sqrt(dot(velocity, velocity) / squared) : Vector{};
}

struct Stride {
  enum class Outcome : std::uint8_t {
    stood,    ///< It is on its new footing.
    left,     ///< The ground fell away, and it is in the air at the footing's point.
    stopped,  ///< It could not move.
  };

  Outcome outcome = Outcome::stopped;
  Footing footing;
  double spent = 0;  ///< How much of the distance is used up, by moving or by pushing on a wall.
  bool deflected = false;
};

/// The flattened velocity of a stride that was taken from a place at a speed.
inline Vector headway_of(const Stride& stride, const Vector& from, double speed) {
  return stride.outcome == Stride::Outcome::stopped
             ? Vector{}
             : Vector(flattened(stride.footing.point - from) * (speed / stride.spent));
}

/// Walks up to `distance` along the ground, which is at most the body's stride. `velocity` gives
/// the heading: it is horizontal, and not zero.
Stride take_stride(Surroundings& world, const Footing& from, const Vector& velocity,
                   double distance);

}  // namespace terrain::detail
