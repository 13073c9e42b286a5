// Movement under gravity, in the air or down steep ground. Each piece follows its parabola exactly,
// so that the arc is the same at every tick rate.
#include "character/drift.hpp"
#include "character/jumping.hpp"
#include "character/landing.hpp"
#include "character/lip.hpp"
#include "character/sliding.hpp"
#include "character/steps.hpp"
#include "geometry/crossing.hpp"

namespace terrain::detail {
namespace {

/// The longest piece that is taken to be straight, in seconds. Earth's gravity bends it by 1.4 mm.
constexpr double longest_piece = 1.0 / 30;
/// A little longer, so that rounding leaves no sliver of a step over.
constexpr double longest_last_piece = 1.01 * longest_piece;

constexpr int most_halvings = 6;

struct Arc {
  Vector move;
  Vector velocity;  ///< At its end.
  double time = 0;
};

double steering_acceleration(const Body& body, const Motion& motion) {
  const double full = body.settings.air_acceleration;
  if (motion.stance != Stance::sliding || body.settings.gravity == 0) {
    return full;
  }
  // Half of what would hold it on the gentlest slope that it slides on, so scrambling never stops a
  // slide. The slope that it touches is no guide: a crease is gentler than either of its sides.
  const double normal_z = body.least_normal_z;
  const double gradient = std::sqrt(1 - normal_z * normal_z) / normal_z;
  return std::min(full, body.settings.gravity * gradient / 2);
}

/// Steering turns the velocity towards the input, and brings it up to the input's speed. It does
/// not brake one that is already going that way faster, and counts from the floor that carried it.
Arc arc_of(const Body& body, const Motion& motion, double time) {
  const Vector fall = upwards * (-body.settings.gravity * time);
  Arc arc = {(motion.velocity + fall * 0.5) * time, motion.velocity + fall, time};
  const double acceleration = steering_acceleration(body, motion);
  if (motion.wanted != Vector{} && acceleration > 0) {
    const Vector own = horizontal(motion.velocity) - (motion.carried ? motion.drift : Vector{});
    const Vector heading = unit(motion.wanted);
    const Vector needed = heading * std::max(length(motion.wanted), dot(own, heading)) - own;
    const double steering_time = std::min(time, length(needed) / acceleration);
    const Vector change = unit(needed) * (acceleration * steering_time);
    arc = {arc.move + change * (time - steering_time / 2), arc.velocity + change, time};
  }
  return arc;
}

/// The walkable ground straight below or above a position, if it is at most `gap` away.
std::optional<Footing> floor_near(Surroundings& world, const Vector& position, double gap) {
  const std::optional<Barrier> ground = world.ground_at(position);
  const bool is_there = ground && world.body().can_stand_on(ground->normal) &&
                        std::abs(ground->clearance(position)) <= gap &&
                        !world.obstacles.is_in_one(ground->point) &&
                        !(ground->plane >= 0 && world.terrain_entered(ground->point));
  return is_there ? std::optional(Footing{*ground}) : std::nullopt;
}

/// Whether a velocity leads off the ground, even after the other contacts have had their share.
bool is_leaving(const Surroundings& world, const Barrier& ground, const Barriers& contacts,
                const Vector& velocity) {
  return speed_into(world, ground, velocity) < 0 &&
         speed_into(world, ground, velocity_after(world, contacts, velocity)) <
             -arithmetic_rounding * length(velocity);
}

/// Whether a steep contact at a position is a lip of the terrain, or the edge of a step.
bool is_lip_or_step(Surroundings& world, const Barrier& steep, const Vector& position) {
  if (steep.normal.z < Body::sheer_normal_z) {
    return false;
  }
  if (!steep.is_obstacle()) {
    return is_lip(world, steep, position, world.body().settings.step_height);
  }
  const std::optional<Perch> edge = world.obstacles.perch_on(steep, steep.point);
  return edge && footing_on_step(world, *edge);
}

/// Terrain, or the edge of a prop that stands still. A flat floor would be ridden up for ever.
bool can_be_skimmed(const Surroundings& world, const Barrier& contact) {
  if (!world.obstacles.is_prop(contact)) {
    return !contact.is_obstacle();
  }
  const std::optional<Perch> perch = world.obstacles.perch_on(contact, contact.point);
  return perch && !perch->is_on_face() && world.obstacles.velocity_of(contact) == Vector{};
}

/// Once it is on a lip, it crosses at its whole speed, as it would on foot, but no faster.
Slide slide_over_lip(Surroundings& world, const Vector& from, const Arc& arc, const Barrier& lip) {
  const double piece = length(arc.move);
  const Vector move = lip.clearance(from) <= world.body().feel()
                          ? Vector(unit(lip.direction_along(arc.move)) * piece)
                          : arc.move;
  const double way = length(slide(world, from, move, Lift::allowed).end - from);
  return slide(world, from, move * (way > piece ? piece / way : 1), Lift::allowed);
}

/// A jump that is rising faster than the hill skims over a lip in its way. The lift is paid for out
/// of the rise, so that the peak stays where it was.
bool try_skimming(Surroundings& world, Motion& motion, const Arc& arc, const Barrier& push) {
  const Body& body = world.body();
  const Vector run = horizontal(arc.velocity);
  if (motion.stance != Stance::airborne || arc.velocity.z <= 0 || !can_be_skimmed(world, push) ||
      !(body.can_stand_on(push.normal) || is_lip_or_step(world, push, motion.position)) ||
      arc.velocity.z <= hill_slope(world, {motion.position, push.normal}, run) * length(run)) {
    return false;
  }
  Slide slid = slide_over_lip(world, motion.position, arc, push);
  const double lift = slid.end.z - (motion.position.z + arc.move.z);
  const double squared_rise = arc.velocity.z * arc.velocity.z - 2 * body.settings.gravity * lift;
  if (lift <= 0 || squared_rise <= 0) {
    return false;
  }
  slid.touching.remove_if([&](const Barrier& contact) {
    return body.can_stand_on(contact.normal) || is_lip_or_step(world, contact, motion.position);
  });
  const Vector velocity = run + upwards * std::sqrt(squared_rise);
  motion.position = slid.end;
  motion.velocity = velocity_after(world, slid.touching, velocity);
  if (motion.velocity != velocity) {
    motion.drift = drift_after_contact(motion.drift, velocity, motion.velocity);
    motion.blocked = true;
  }
  return true;
}

/// Contacts that end a piece higher than its free arc give no energy: `velocity` pays for the lift.
Vector paid_for(const Surroundings& world, const Motion& motion, const Arc& arc,
                const Barriers& contacts, const Vector& end, Vector velocity) {
  const Body& body = world.body();
  // Charging for rounding too would be a friction.
  const double lift = end.z - (motion.position.z + arc.move.z) - body.aiming_depth();
  const bool is_pushed = std::any_of(contacts.begin(), contacts.end(), [&](const Barrier& contact) {
    return speed_into(world, contact, {}) > 0;
  });
  if (lift <= 0 || is_pushed) {
    return velocity;
  }
  const double cost = 2 * body.settings.gravity * lift;
  if (velocity.z > 0) {
    const double squared_rise = std::max(arc.velocity.z * arc.velocity.z - cost, 0.0);
    velocity.z = std::min(velocity.z, std::sqrt(squared_rise));
  }
  const double most = std::max(dot(arc.velocity, arc.velocity) - cost, 0.0);
  const double squared = dot(velocity, velocity);
  return squared > most ? Vector(velocity * std::sqrt(most / squared)) : velocity;
}

/// A slide is not interrupted by a ledge that it is about to shoot over.
bool slides_on(Surroundings& world, const Motion& motion, const Slide& slid, const Arc& arc) {
  const Vector velocity = velocity_after(world, slid.touching, arc.velocity);
  if (motion.stance != Stance::sliding || !is_passing(world.body(), velocity)) {
    return false;
  }
  const auto is_off_the_ledge = [&](double share) {
    const Outlook outlook = look_ahead(world, slid.end, velocity * share, moments_to_go_on);
    return outlook.kind == Outlook::Kind::open_air ||
           (outlook.kind == Outlook::Kind::steep_ground && outlook.ground.point.z < slid.end.z);
  };
  // The whole way may reach the next ledge.
  return is_off_the_ledge(1) || is_off_the_ledge(0.5);
}

/// Lands the character if a piece ended on something that holds it, and returns the fraction of
/// the piece at which that happened.
std::optional<double> try_landing(Surroundings& world, Motion& motion, const Arc& arc,
                                  const Slide& slid, const Barrier& push) {
  const Body& body = world.body();
  const bool holds = body.can_stand_on(push.normal);
  const bool comes_down = holds ? !is_leaving(world, push, slid.touching, arc.velocity) &&
                                      !slides_on(world, motion, slid, arc)
                                : motion.stance == Stance::airborne && arc.velocity.z <= 0 &&
                                      is_lip_or_step(world, push, slid.end);
  if (!comes_down) {
    return std::nullopt;
  }
  const double piece = length(arc.move);
  const bool is_floor = std::any_of(slid.touching.begin(), slid.touching.end(),
                                    [&](const Barrier& one) { return one.normal == push.normal; });
  if (holds && is_floor) {
    // It stops where it first touches, not where the rest of the piece would have slid to.
    const double before = std::max(push.clearance(motion.position), 0.0);
    const double after = push.clearance(motion.position + arc.move);
    const double crossing = after < 0 ? crossing_fraction(before, after) : 1;
    const Vector there = slide(world, motion.position, arc.move * crossing, Lift::denied).end;
    const std::optional<Footing> footing = floor_near(world, there, body.stride);
    // Rounded ground is lower there than its tangent plane, and the way down takes time too.
    const double way = footing ? length(footing->point - motion.position) - body.touch : 0;
    if (footing && way <= piece) {
      const double fraction = way > crossing * piece ? way / piece : crossing;
      const Arc part = arc_of(body, motion, arc.time * fraction);
      land(world, motion, *footing,
           paid_for(world, motion, part, slid.touching, footing->point, part.velocity));
      return fraction;
    }
  }
  std::optional<Footing> footing = floor_near(world, slid.end, body.resting_error());
  if (!footing) {
    footing = footing_by_feel(world, slid.end);
  }
  if (!footing) {
    return std::nullopt;
  }
  land(world, motion, *footing,
       paid_for(world, motion, arc, slid.touching, footing->point, arc.velocity));
  return 1;
}

/// Goes on past contacts that do not hold it. Only ground that it will stay on starts a slide.
void glance_off(Surroundings& world, Motion& motion, const Arc& arc, const Slide& slid,
                const Barrier& push) {
  const Body& body = world.body();
  motion.velocity = paid_for(world, motion, arc, slid.touching, slid.end,
                             velocity_after(world, slid.touching, arc.velocity));
  motion.position = slid.end;
  if (motion.velocity != arc.velocity) {
    motion.drift = drift_after_contact(motion.drift, arc.velocity, motion.velocity);
  }
  if (push.normal.z < Body::sheer_normal_z) {
    return;
  }
  motion.ground = {push};
  if (motion.stance == Stance::airborne && arc.velocity.z <= 0 &&
      (!is_passing(body, motion.velocity) ||
       look_ahead(world, slid.end, motion.velocity, moments_to_begin).kind ==
           Outlook::Kind::steep_ground)) {
    note_jolt(body, motion, speed_into(world, push, arc.velocity));
    motion.stance = Stance::sliding;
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

/// Returns the fraction of the piece at which it landed, if it did.
std::optional<double> finish_piece(Surroundings& world, Motion& motion, const Arc& arc,
                                   const Slide& slid) {
  bool is_supported = false;
  if (slid.touching.empty()) {
    motion.position = slid.end;
    motion.velocity = slid.is_jammed ? Vector{} : arc.velocity;
  } else if (const Barrier push = joint_push(world.body(), slid.touching);
             !try_skimming(world, motion, arc, push)) {
    motion.blocked |= is_blocked(world, motion, arc, slid.touching);
    if (const std::optional<double> fraction = try_landing(world, motion, arc, slid, push)) {
      return fraction;
    }
    glance_off(world, motion, arc, slid, push);
    is_supported = push.normal.z >= Body::sheer_normal_z;
  }
  // A slide is not over while it only hops.
  if (motion.stance == Stance::sliding && !is_supported &&
      look_ahead(world, motion.position, motion.velocity, moments_to_go_on).kind ==
          Outlook::Kind::open_air) {
    motion.stance = Stance::airborne;
  }
  return std::nullopt;
}

struct Piece {
  double time;
  bool is_clear;  ///< Whether it is known to end before any terrain or prop.
};

/// A piece lasts up to `time`, until it has gone a stride or used up the room around it.
Piece piece_of(Surroundings& world, const Motion& motion, double time) {
  const Body& body = world.body();
  const Arc arc = arc_of(body, motion, time);
  const double fastest = std::max(length(motion.velocity), length(arc.velocity));
  const double distance = fastest * time;
  const double room = distance > body.stride
                          ? world.obstacles.room_among_props(
                                motion.position, world.room_around(motion.position, distance), time)
                          : 0;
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
    world.obstacles.follow(motion.position);
    const Piece piece = piece_of(world, motion, rest < longest_last_piece ? rest : longest_piece);
    const double time = piece.time / (1 << halvings);
    const Arc arc = arc_of(body, motion, time);
    world.obstacles.advance_to(now + time);
    const Vector aim = slide_past_obstacles(world, motion.position, arc.move, Lift::denied);
    if (piece.is_clear) {
      world.take_side(aim);
    } else {
      world.go_under_if_due(motion.position, aim);
    }

    const Slide slid = slide(world, motion.position, arc.move, Lift::denied);
    if (slid.is_jammed && yield_to_obstacles(world, motion)) {
      if (motion.is_pinned) {
        break;
      }
      continue;
    }
    // A sharp crest that is met too deeply would throw it farther than it was going, or jam it.
    const bool is_thrown =
        length(slid.end - motion.position) > length(aim - motion.position) + body.touch;
    if ((slid.is_jammed || is_thrown) && halvings < most_halvings) {
      ++halvings;
      continue;
    }
    halvings = 0;
    world.obstacles.follow(slid.end);
    if (const std::optional<double> fraction = finish_piece(world, motion, arc, slid)) {
      if (world.is_underground()) {
        settle(world, motion);  // From a cave's floor, the ground may be just a step up.
      }
      return now + time * *fraction;
    }
    world.surface_if_due(motion.position, body.touch);
    now = time == rest ? end : now + time;
  }
  return end;
}

}  // namespace terrain::detail
