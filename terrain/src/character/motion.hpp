// A character during a step, and the two ways in which it moves.
#pragma once

#include "character/footing.hpp"

namespace terrain::detail {

struct Motion {
  void stand_on(const Footing& footing) {
    position = footing.point;
    ground = footing;
    stance = Stance::grounded;
  }

  /// After an obstacle, drift is what the velocity still has of it.
  void limit_drift_to(const Vector& remaining) {
    const Vector direction = unit(horizontal(remaining));
    drift = direction * std::clamp(dot(drift, direction), 0.0, length(horizontal(remaining)));
  }

  Vector position;
  Vector velocity;
  Vector drift;    ///< On the ground it is relative to the floor.
  Vector wanted;   ///< The input's horizontal velocity.
  Footing ground;  ///< Unless it is airborne. While it slides, the normal is steep.
  Stance stance = Stance::airborne;
  /// False while `ground` is only what the last step left in the state. The caller may have moved
  /// the character since, or changed the terrain.
  bool is_confirmed = false;
  bool blocked = false;
  bool landed = false;
  double landing_speed = 0;
  /// Bounds the work of a step, whatever its speed.
  int moves_left = most_moves;

  static constexpr int most_moves = 1 << 18;
};

/// Lifts a character out of the ground, pushes it out of walls, and finds what it stands on.
void settle(Surroundings& world, Motion& motion);

/// Leaves the ground, keeping the velocity of the floor.
void take_off(const Surroundings& world, Motion& motion, const Vector& velocity_over_floor);

/// The velocity over the floor of a character that walks as it wants to.
Vector walking_velocity(const Motion& motion, const Barrier& floor);

// Each of these moves it from one time in the step towards another, and returns the time at which
// it stopped doing so.

double walk(Surroundings& world, Motion& motion, double start, double end);
double fly(Surroundings& world, Motion& motion, double start, double end);

}  // namespace terrain::detail
