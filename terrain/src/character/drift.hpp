// Drift is the horizontal momentum that a character did not choose: from a blow, a slide or a
// moving floor. It is added to the input's velocity, and on the ground it is a skid.
//
// On the ground, a velocity is written *flattened*: as the horizontal vector that has its heading
// and its whole speed.
#pragma once

#include "character/body.hpp"

namespace terrain::detail {

inline Vector flattened(const Vector& velocity) {
  const double squared_run = velocity.x * velocity.x + velocity.y * velocity.y;
  return horizontal(velocity) *
         (squared_run > 0 ? std::sqrt(dot(velocity, velocity) / squared_run) : 0);
}

/// Drift that the character has steered away is gone, and must not come back when the input lets
/// go. This leaves what a horizontal velocity still has of it, and what the input holds in check.
Vector drift_left_in(const Vector& velocity, const Vector& drift, const Vector& wanted);

/// A contact in flight takes away the drift that led into it, and any speed that it gives is drift.
Vector drift_after_contact(const Vector& drift, const Vector& before, const Vector& after);

/// On foot, what is left of it once walls have left only a flattened velocity `run`.
Vector drift_along(const Vector& run, const Vector& drift);

/// The drift on a floor that it has come down on, with a velocity relative to that floor. The skid
/// is never faster than the landing.
Vector drift_after_landing(const Barrier& floor, const Vector& velocity, const Vector& drift,
                           const Vector& wanted);

/// A short time of skidding, in which friction slows the drift and a climb is paid for out of it.
class Skid {
 public:
  Skid(const Body& body, const Barrier& floor, const Vector& drift, const Vector& wanted,
       double time);

  /// The mean velocity of drift and input together, flattened.
  const Vector& velocity() const { return velocity_; }
  /// The drift at the end, given how far the character really rose.
  Vector drift_after(double rise) const;

 private:
  Vector velocity_;
  Vector direction_;
  double level_squared_speed_ = 0;  ///< At the end, had the ground been level.
  double cost_of_rise_ = 0;         ///< In squared speed for each unit of height.
};

}  // namespace terrain::detail
