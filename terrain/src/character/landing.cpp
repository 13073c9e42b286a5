#include "character/landing.hpp"

#include "character/drift.hpp"

namespace terrain::detail {
namespace {

/// In seconds: about the shortest stance that an animation can blend into.
constexpr double moment = 0.1;

void note_landing(Motion& motion, double speed) {
  motion.landed = true;
  motion.landing_speed = std::max(motion.landing_speed, speed);
}

}  // namespace

Outlook look_ahead(Surroundings& world, const Vector& position, const Vector& velocity,
                   int moments) {
  const Body& body = world.body();
  Outlook outlook;
  for (int count = 1; count <= moments; ++count) {
    const double time = count * moment;
    const Vector place = world.obstacles.within_borders(
        position + (velocity - upwards * (body.settings.gravity * time / 2)) * time);
    std::optional<Barrier> ground = world.ground_at(place);
    const std::optional<Barrier> ramp = world.obstacles.nearest_slope(place, body.radius);
    if (ramp && (!ground || ramp->under(place).z > ground->point.z)) {
      ground = ramp;
    }
    const double gap = ground ? place.z - ground->under(place).z : 0;
    if (!ground || gap > body.radius) {
      return {};
    }
    const bool is_floor = body.can_stand_on(ground->normal);
    if (count == 1) {
      outlook = {is_floor ? Outlook::Kind::floor : Outlook::Kind::steep_ground, *ground, gap <= 0};
    }
    if (gap <= 0) {
      break;
    }
  }
  return outlook;
}

bool is_passing(const Body& body, const Vector& velocity) {
  return length(velocity) * moment > body.radius / 2;
}

double speed_into(const Surroundings& world, const Barrier& barrier, const Vector& velocity) {
  return dot(barrier.normal, world.obstacles.velocity_of(barrier) - velocity);
}

void note_jolt(const Body& body, Motion& motion, double speed) {
  if (speed > 0 && speed * speed > 2 * body.settings.gravity * body.radius) {
    note_landing(motion, speed);
  }
}

void land(const Surroundings& world, Motion& motion, const Footing& footing,
          const Vector& velocity) {
  const double impact = speed_into(world, footing, velocity);
  const Vector floor_velocity = world.obstacles.velocity_of(footing);
  const Vector over_floor = velocity - floor_velocity;
  Vector drift = motion.drift;
  if (motion.stance == Stance::sliding) {
    drift = drift_after_contact(drift, velocity, velocity + footing.normal * impact);
  }
  if (motion.stance == Stance::airborne || motion.began_airborne) {
    note_landing(motion, impact);
  } else {
    note_jolt(world.body(), motion, impact);
  }
  // What it took along from this floor, it gives back.
  if (const Vector rest = drift - horizontal(floor_velocity); dot(rest, rest) < dot(drift, drift)) {
    drift = rest;
  }
  motion.stand_on(footing);
  motion.drift = drift_after_landing(footing, over_floor, drift, motion.wanted);
  motion.velocity = floor_velocity + walking_velocity(motion, footing);
}

}  // namespace terrain::detail
