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
}

/// What it can stand on at a position that is at most `depth` over the ground.
std::optional<Footing> footing_at(Surroundings& world, const Vector& position, double depth) {
  const std::optional<Barrier> ground = world.ground_at(position);
  return ground && std::abs(position.z - ground->point.z) <= depth
             ? footing_on(world, *ground, world.body().settings.step_height)
             : std::nullopt;
}

/// Lands the character if a piece ended on something that holds it, and returns the fraction of
/// the piece at which that happened.
std::optional<double> try_landing(Surroundings& world, Motion& motion, const Arc& arc,
                                  const Slide& slid) {
  const Body& body = world.body();
  const double depth = std::min(length(arc.move), body.stride) + 2 * body.touch;
  const std::optional<Footing> support = support_from(body, slid.touching);
  if (support && speed_into(world, *support, arc.velocity) < 0) {
    return std::nullopt;
  }
  if (support && !support->in_crease) {
    // It stops where it first touches, not where the rest of the piece would have slid to.
    const double before = std::max(support->clearance(motion.position), 0.0);
    const double after = support->clearance(motion.position + arc.move);
    const double fraction = after < 0 ? before / (before - after) : 1;
    const Vector there = slide(world, motion.position, arc.move * fraction, Lift::denied).end;
    if (const std::optional<Footing> footing = footing_at(world, there, depth)) {
      land(world, motion, *footing, motion.velocity + (arc.velocity - motion.velocity) * fraction);
      return fraction;
    }
  }
  if (!support && arc.velocity.z > 0) {
    return std::nullopt;
  }
  std::optional<Footing> footing = footing_at(world, slid.end, depth);
  if (!footing && support) {
    footing = sink(world, slid.end, support->normal, depth);
  }
  if (!footing) {
    return std::nullopt;
  }
  land(world, motion, *footing, arc.velocity);
  return 1;
}

/// Goes on past contacts that do not hold it.
void glance_off(const Surroundings& world, Motion& motion, const Arc& arc, const Slide& slid) {
  const Body& body = world.body();
  motion.position = slid.end;
  motion.velocity = velocity_after(world, slid.touching, arc.velocity);
  if (motion.velocity != arc.velocity) {
    motion.limit_drift_to(motion.velocity);
  }

  const Barrier* slope = nullptr;
  for (const Barrier& contact : slid.touching) {
    const bool faces_up = contact.normal.z >= Body::sheer_normal_z;
    if (faces_up && arc.velocity.z <= 0 && (slope == nullptr || contact.normal.z > slope->normal.z)) {
      slope = &contact;
    }
    const bool slides_on_it = faces_up && arc.velocity.z <= 0;
    motion.blocked |= slides_on_it ? dot(contact.normal, motion.wanted) < 0
                                   : speed_into(world, contact, arc.velocity) > 0;
  }
  if (slope != nullptr) {
    const double speed = speed_into(world, *slope, arc.velocity);
    if (motion.stance == Stance::airborne && speed > 0 &&
        speed * speed > 2 * body.settings.gravity * least_fall * body.radius) {
      note_landing(motion, speed);
    }
    motion.ground = {*slope};
  }
  motion.stance = slope != nullptr ? Stance::sliding : Stance::airborne;
}

/// How long a piece may last: until it has gone a stride, or used up the room around it.
double piece_time(Surroundings& world, const Motion& motion, double time, bool& is_clear) {
  const Body& body = world.body();
  const Arc arc = arc_of(body, motion, time);
  const double fastest = std::max(length(motion.velocity), length(arc.velocity));
  const double distance = fastest * time;
  const double room = distance > body.stride ? world.room_around(motion.position, distance) : 0;
  is_clear = room > body.stride;
  const double allowed = std::max(room, body.stride);
  return distance > allowed ? allowed / fastest : time;
}

}  // namespace

double fly(Surroundings& world, Motion& motion, double start, double end) {
  const Body& body = world.body();
  double now = start;
  while (now < end && motion.moves_left-- > 0 && !world.met_missing_tile()) {
    bool is_clear = false;
    const double rest = end - now;
    const double time =
        piece_time(world, motion, rest < 1.01 * longest_piece ? rest : longest_piece, is_clear);
    const Arc arc = arc_of(body, motion, time);
    world.set_time(now + time);
    if (is_clear) {
      world.take_side(world.within_borders(motion.position + arc.move));
    } else {
      world.go_under_if_due(motion.position, motion.position + arc.move);
    }

    const Slide slid = slide(world, motion.position, arc.move, Lift::denied);
    if (slid.touching.empty()) {
      motion.position = slid.end;
      motion.velocity = arc.velocity;
      motion.stance = Stance::airborne;
    } else if (const std::optional<double> fraction = try_landing(world, motion, arc, slid)) {
      return now + time * *fraction;
    } else {
      glance_off(world, motion, arc, slid);
    }
    world.surface_if_due(motion.position, body.touch);
    now = time == rest ? end : now + time;
  }
  return end;
}

}  // namespace terrain::detail
