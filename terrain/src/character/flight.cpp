// Movement under gravity, in the air or down steep ground. Each piece follows its parabola exactly,
// so that the arc is the same at every tick rate.
#include "character/motion.hpp"
#include "character/sliding.hpp"

namespace terrain::detail {
namespace {

/// The longest piece that is taken to be straight, in seconds. Earth's gravity bends it by 1.4 mm.
constexpr double longest_piece = 1.0 / 30;

/// A contact with steep ground counts as a landing from the speed of a fall of this many radii.
/// Less is what bumps do to any slide.
constexpr double least_fall = 0.25;

constexpr int most_halvings = 4;

struct Arc {
  Vector move;
  Vector velocity;  ///< At its end.
};

double steering_acceleration(const Body& body, const Motion& motion) {
  const double full = body.settings.air_acceleration;
  if (motion.stance != Stance::sliding) {
    return full;
  }
  // Half of what would hold it on the slope: scrambling slows a slide, and never stops it.
  return std::min(full, body.settings.gravity * length(motion.ground.gradient()) / 2);
}

/// Steering turns the character's own velocity towards the input, and brings it up to the input's
/// speed. It does not brake one that is already going that way faster.
Arc arc_of(const Body& body, const Motion& motion, double time) {
  const Vector fall = upwards * (-body.settings.gravity * time);
  Arc arc = {(motion.velocity + fall * 0.5) * time, motion.velocity + fall};
  const double acceleration = steering_acceleration(body, motion);
  if (motion.wanted != Vector{} && acceleration > 0) {
    const Vector own = horizontal(motion.velocity) - motion.drift;
    const Vector heading = unit(motion.wanted);
    const Vector needed = heading * std::max(length(motion.wanted), dot(own, heading)) - own;
    const double steering_time = std::min(time, length(needed) / acceleration);
    const Vector change = unit(needed) * (acceleration * steering_time);
    arc = {arc.move + change * (time - steering_time / 2), arc.velocity + change};
  }
  return arc;
}

double speed_into(const Surroundings& world, const Barrier& barrier, const Vector& velocity) {
  return dot(barrier.normal, world.velocity_of(barrier) - velocity);
}

void note_landing(Motion& motion, double speed) {
  motion.landed = true;
  motion.landing_speed = std::max(motion.landing_speed, speed);
}

void land(const Surroundings& world, Motion& motion, const Footing& footing,
          const Vector& velocity) {
  note_landing(motion, speed_into(world, footing, velocity));
  motion.stand_on(footing);
  motion.velocity = world.velocity_of(footing);
  // What it took along from this floor, it gives back.
  const Vector over_floor = motion.drift - horizontal(motion.velocity);
  if (dot(over_floor, over_floor) < dot(motion.drift, motion.drift)) {
    motion.drift = over_floor;
  }
  motion.velocity = motion.velocity + walking_velocity(motion, footing);
}

/// What it can stand on at a position that is at most `gap` from the ground.
std::optional<Footing> footing_at(Surroundings& world, const Vector& position, double gap) {
  const std::optional<Barrier> ground = world.ground_at(position);
  return ground && std::abs(ground->clearance(position)) <= gap &&
                 !world.enters_a_plane(position, ground->point)
             ? footing_on(world, *ground, world.body().settings.step_height)
             : std::nullopt;
}

/// Whether a velocity leads off the ground, even after the other contacts have had their share.
bool is_leaving(const Surroundings& world, const Barrier& ground, const Barriers& contacts,
                const Vector& velocity) {
  return speed_into(world, ground, velocity) < 0 &&
         speed_into(world, ground, velocity_after(world, contacts, velocity)) <
             -arithmetic_rounding * length(velocity);
}

/// Lands the character if a piece ended on something that holds it, and returns the fraction of
/// the piece at which that happened.
std::optional<double> try_landing(Surroundings& world, Motion& motion, const Arc& arc,
                                  const Slide& slid, const Footing& push) {
  const Body& body = world.body();
  const bool holds = body.can_stand_on(push.normal);
  if (holds ? is_leaving(world, push, slid.touching, arc.velocity) : arc.velocity.z > 0) {
    return std::nullopt;
  }
  const double piece = length(arc.move);
  if (holds && !push.in_crease) {
    // It stops where it first touches, not where the rest of the piece would have slid to.
    const double before = std::max(push.clearance(motion.position), 0.0);
    const double after = push.clearance(motion.position + arc.move);
    const double crossing = after < 0 ? before / (before - after) : 1;
    const Vector there = slide(world, motion.position, arc.move * crossing, Lift::denied).end;
    const std::optional<Footing> footing = footing_at(world, there, body.stride);
    // Rounded ground is lower there than its tangent plane, and the way down takes time too.
    const double way = footing ? length(footing->point - motion.position) - body.touch : 0;
    if (footing && way <= piece) {
      const double fraction = way > crossing * piece ? way / piece : crossing;
      land(world, motion, *footing, motion.velocity + (arc.velocity - motion.velocity) * fraction);
      return fraction;
    }
  }
  std::optional<Footing> footing = footing_at(world, slid.end, 2 * body.touch);
  if (!footing && holds) {
    footing = sink(world, slid.end, push.normal, 0);
  }
  if (!footing || length(footing->point - motion.position) > piece + 2 * body.touch) {
    return std::nullopt;
  }
  land(world, motion, *footing, arc.velocity);
  return 1;
}

/// Goes on past contacts that do not hold it.
void glance_off(const Surroundings& world, Motion& motion, const Arc& arc, const Slide& slid,
                const Footing& push) {
  const Body& body = world.body();
  motion.position = slid.end;
  motion.velocity = velocity_after(world, slid.touching, arc.velocity);
  if (motion.velocity != arc.velocity) {
    motion.limit_drift_to(motion.velocity);
  }
  if (push.normal.z < Body::sheer_normal_z || arc.velocity.z > 0) {
    motion.stance = Stance::airborne;
    return;
  }
  const double speed = speed_into(world, push, arc.velocity);
  if (motion.stance == Stance::airborne && speed > 0 &&
      speed * speed > 2 * body.settings.gravity * least_fall * body.radius) {
    note_landing(motion, speed);
  }
  motion.ground = push;
  motion.stance = Stance::sliding;
}

/// A slide is not over while the ground is still a hair away. Otherwise the stance would flicker
/// between bumps, and the stronger steering of flight could hold the character up.
void go_freely(Surroundings& world, Motion& motion, const Arc& arc, const Vector& end) {
  motion.position = end;
  motion.velocity = arc.velocity;
  const std::optional<Barrier> beside = motion.stance == Stance::sliding && arc.velocity.z <= 0
                                            ? world.nearest_terrain(end, light_press(world.body()))
                                            : std::nullopt;
  motion.stance = beside ? Stance::sliding : Stance::airborne;
  if (beside) {
    motion.ground = {{end, motion.ground.normal, beside->triangle, -1, beside->material}};
  }
}

/// Ground that it comes down on is in its way only if that is too steep, and it wants to go up.
bool is_blocked(const Surroundings& world, const Motion& motion, const Arc& arc,
                const Barriers& contacts) {
  return std::any_of(contacts.begin(), contacts.end(), [&](const Barrier& contact) {
    const bool comes_down = contact.normal.z >= Body::sheer_normal_z && arc.velocity.z <= 0;
    return !world.body().can_stand_on(contact.normal) &&
           (comes_down ? dot(contact.normal, motion.wanted) < 0
                       : speed_into(world, contact, arc.velocity) > 0);
  });
}

struct Piece {
  double time;
  bool is_clear;  ///< Whether it is known to end before any terrain.
};

/// A piece lasts up to `time`, until it has gone a stride or used up the room around it.
Piece piece_of(Surroundings& world, const Motion& motion, double time) {
  const Body& body = world.body();
  const Arc arc = arc_of(body, motion, time);
  const double fastest = std::max(length(motion.velocity), length(arc.velocity));
  const double distance = fastest * time;
  const double room = distance > body.stride ? world.room_around(motion.position, distance) : 0;
  const double allowed = std::max(room, body.stride);
  return {distance > allowed ? allowed / fastest : time, room > body.stride};
}

}  // namespace

double fly(Surroundings& world, Motion& motion, double start, double end) {
  const Body& body = world.body();
  double now = start;
  int halvings = 0;
  while (now < end && motion.moves_left-- > 0 && !world.met_missing_tile()) {
    const double rest = end - now;
    const Piece piece = piece_of(world, motion, rest < 1.01 * longest_piece ? rest : longest_piece);
    const double time = piece.time / (1 << halvings);
    const Arc arc = arc_of(body, motion, time);
    world.set_time(now + time);
    const Vector aim = slide_past_fixtures(world, motion.position, arc.move, Lift::denied);
    if (piece.is_clear) {
      world.take_side(aim);
    } else {
      world.go_under_if_due(motion.position, aim);
    }

    const Slide slid = slide(world, motion.position, arc.move, Lift::denied);
    // A sharp crest that is met too deeply would throw it farther than it was going.
    if (slid.end != aim && halvings < most_halvings &&
        length(slid.end - motion.position) > length(aim - motion.position) + body.touch) {
      ++halvings;
      continue;
    }
    halvings = 0;
    if (slid.touching.empty()) {
      go_freely(world, motion, arc, slid.end);
    } else {
      motion.blocked |= is_blocked(world, motion, arc, slid.touching);
      const Footing push = joint_push(body, slid.touching);
      if (const std::optional<double> fraction = try_landing(world, motion, arc, slid, push)) {
        return now + time * *fraction;
      }
      glance_off(world, motion, arc, slid, push);
    }
    world.surface_if_due(motion.position, body.touch);
    now = time == rest ? end : now + time;
  }
  return end;
}

}  // namespace terrain::detail
