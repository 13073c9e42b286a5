// Situations that character controllers are known to get wrong. Each plays one, and returns what
// it measured: the tests hold our controller to the right answers, and bench/ prints the same
// figures for Jolt's.
#pragma once

#include "character/course.hpp"

namespace terrain::test {

/// A plane that rises ahead at an angle in degrees.
Profile incline(double angle);
/// Level up to x = 0, and then an incline.
Profile foot_of(double angle);
/// Level, with the ground beyond x = 0 higher by `rise`.
Profile ledge(double rise);
/// A crease along y, between two faces of this angle. It rises to the left by `pitch`.
Profile gully(double angle, double pitch = 0);

/// How far it creeps in 10 s of standing on a slope.
double creep_on(const Conditions& conditions, double angle);

struct Traverse {
  double worst_speed_error = 0;  ///< Of any tick's move, as a fraction of the speed asked for.
  double sideways = 0;           ///< How far it ends from its heading's line, seen from above.
  int ticks_off_the_ground = 0;
};

/// One second at 6 m/s on a slope. A heading of 0° is straight up it.
Traverse traverse(const Conditions& conditions, double angle, double heading);

struct Fall {
  bool was_airborne = false;
  int landings = 0;
  double landing_speed = 0;
  double final_height = 0;
};

/// Runs off a 5 m cliff at 6 m/s.
Fall run_off_cliff(const Conditions& conditions);

struct Jump {
  bool airborne_at_once = false;
  double peak = 0;  ///< Of the parabola through the three highest ticks, over the start.
};

/// Jumps while running up a slope.
Jump jump_on(const Conditions& conditions, double angle, double speed);

struct Wedged {
  double centre_height = 0;  ///< Over the crease.
  double jitter = 0;         ///< The longest move of a tick, once it has had time to settle.
  bool grounded = true;      ///< On all those ticks.
  double jump_height = 0;
};

/// Drops a character of radius 0.5 onto one side of a gully with 60° faces.
Wedged drop_into_gully(Conditions conditions);

/// Its height over level ground after one tick that starts 50 m up and would fall 100 m.
double height_after_plunge(const Conditions& conditions);
/// Likewise after one that starts 50 m down.
double height_after_burial(const Conditions& conditions);

enum class Assault : std::uint8_t { straight, slanting, zigzag, jumping };

/// Attacks a slope from its foot for 4 s, and returns its height after a rest of 3 s.
double height_gained(const Conditions& conditions, double angle, Assault assault);

/// The greatest tilt of a normal or change of height on a walk across level ground.
double bumps_on_the_flat(const Conditions& conditions);

/// The farthest x that it reaches, at 50 m/s, against a ridge at x = 0 that is 5 m high and one
/// sample wide.
double charge_at_ridge(const Conditions& conditions);

struct Crossing {
  bool crossed = false;
  int ticks_off_the_ground = 0;
};

/// Walks at 3 m/s at a ledge, `heading` degrees from straight on.
Crossing cross_ledge(const Conditions& conditions, double rise, double heading);

}  // namespace terrain::test
