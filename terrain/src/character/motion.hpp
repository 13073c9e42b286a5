// A character during a step, and the ways in which it moves.
//
//                      a jump, a blow, or an edge
//          grounded ──────────────────────────────► airborne
//           ▲   │  ◄──────────── landing ────────    ▲   │
//    a foot │   │ steep ground                a drop │   │ steep ground
//           │   └──────────────► sliding ────────────┘   │
//           └──────────────────          ◄───────────────┘
#pragma once

#include <limits>

#include "character/footing.hpp"

namespace terrain::detail {

struct Motion {
  void stand_on(const Footing& footing) {
    position = footing.point;
    ground = footing;
    stance = Stance::grounded;
    carried = false;
  }

  /// Obstacles are closing on it, and it stays where it is for the rest of the step.
  void pin() {
    velocity = drift = {};
    crushed = blocked = is_pinned = true;
  }

  Vector position;
  Vector velocity;
  Vector drift;    ///< On the ground it is relative to the floor.
  Vector wanted;   ///< The input's horizontal velocity.
  Footing ground;  ///< Unless it is airborne. While it slides, the normal may be steep.
  /// Here a wader is `grounded`, and a diver `swimming`.
  Stance stance = Stance::airborne;
  /// False while `ground` is only what the last step left in the state. The caller may have moved
  /// the character since, or changed the terrain.
  bool is_confirmed = false;
  bool is_pinned = false;
  bool began_airborne = false;
  /// How far obstacles that it is in may still throw it out. One that was crushed is eased out.
  double longest_escape = std::numeric_limits<double>::infinity();
  bool carried = false;
  bool blocked = false;
  bool crushed = false;
  bool landed = false;
  double landing_speed = 0;
  /// Bounds the work of a step, whatever its speed. A step that runs out is refused.
  int moves_left = most_moves;

  static constexpr int most_moves = 1 << 18;
};

/// Lifts a character out of the ground, pushes it out of walls, and finds what it stands on.
void settle(Surroundings& world, Motion& motion);

/// If obstacles have moved into it, puts it where they push it, or pins it if there is no such
/// place. False if it is in none.
bool yield_to_obstacles(Surroundings& world, Motion& motion);

/// Leaves the ground at a velocity relative to the floor, and keeps the floor's own.
void take_off(const Surroundings& world, Motion& motion, const Vector& velocity_over_floor);

/// The velocity over the floor of a character that walks as it wants to.
Vector walking_velocity(const Motion& motion, const Barrier& floor);

// Each of these moves it from one time in the step towards another, and returns the time at which
// it stopped doing so.

double walk(Surroundings& world, Motion& motion, double start, double end);
double fly(Surroundings& world, Motion& motion, double start, double end);

inline double walk_or_fly(Surroundings& world, Motion& motion, double start, double end) {
  return motion.stance == Stance::grounded ? walk(world, motion, start, end)
                                           : fly(world, motion, start, end);
}

}  // namespace terrain::detail
