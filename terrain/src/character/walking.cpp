// Movement on the ground: at the input's speed plus the drift, stride by stride.
#include "character/motion.hpp"
#include "character/sliding.hpp"
#include "character/stride.hpp"

namespace terrain::detail {
namespace {

/// The velocity along a floor of one that a wall has turned aside, and slowed down to a horizontal
/// `headway`.
Vector along_wall(const Barrier& floor, const Vector& headway, double full_speed) {
  const Vector along = floor.along(headway);
  const double speed = length(along);
  return speed > full_speed ? along * (full_speed / speed) : along;
}

/// Slows the drift down for a while, and returns its mean over that time.
Vector skid(const Body& body, Vector& drift, double time) {
  if (drift == Vector{}) {
    return {};
  }
  const double speed = length(drift);
  const double loss = body.settings.skid_deceleration * time;
  const Vector mean = drift * (loss < speed ? 1 - loss / (2 * speed) : speed / (2 * loss));
  drift = loss < speed ? drift * (1 - loss / speed) : Vector{};
  return mean;
}

bool keeps_footing(Surroundings& world, Motion& motion) {
  settle(world, motion);
  return motion.stance == Stance::grounded;
}

/// Lets a moving floor carry the character, and moving walls push it.
/// False if that costs it its footing.
bool ride(Surroundings& world, Motion& motion, double time) {
  const Vector carried = world.velocity_of(motion.ground) * time;
  motion.position = slide(world, motion.position, carried, Lift::allowed).end;
  return keeps_footing(world, motion);
}

/// Rolling over an edge tips the sphere's normal, but a runner leaves the way that the ground ran,
/// unless that is further down.
Barrier runway(const Surroundings& world, const Footing& last, const Vector& heading) {
  const std::optional<Vector> face =
      last.plane < 0 && !last.in_crease ? world.face_beside(last, -1) : std::nullopt;
  const Barrier ground = {last.point,
                          face && world.body().can_stand_on(*face) ? *face : last.normal};
  return ground.along(heading).z > last.along(heading).z ? ground : Barrier(last);
}

/// Leaves the ground as it walks, or with the `headway` that a wall has left it.
void run_off(const Surroundings& world, Motion& motion, const std::optional<Vector>& headway,
             double full_speed) {
  const Barrier floor =
      runway(world, motion.ground, headway.value_or(motion.wanted + motion.drift));
  take_off(world, motion,
           headway ? along_wall(floor, *headway, full_speed) : walking_velocity(motion, floor));
}

}  // namespace

Vector walking_velocity(const Motion& motion, const Barrier& floor) {
  return on_floor(floor, motion.wanted + motion.drift);
}

void take_off(const Surroundings& world, Motion& motion, const Vector& velocity_over_floor) {
  const Vector floor_velocity = world.velocity_of(motion.ground);
  motion.velocity = velocity_over_floor + floor_velocity;
  motion.drift = motion.drift + horizontal(floor_velocity);
  motion.stance = Stance::airborne;
}

double walk(Surroundings& world, Motion& motion, double start, double end) {
  const Body& body = world.body();
  const double time = end - start;
  world.set_time(end);
  if (world.has_planes() && world.fastest_plane() > 0 && !ride(world, motion, time)) {
    return end;
  }

  const Vector first_drift = motion.drift;
  const Vector velocity = motion.wanted + skid(body, motion.drift, time);
  const double speed = length(velocity);
  const double distance = speed * time;
  const double negligible = stride_tolerance * std::min(distance, body.stride);
  Vector headway;  // Its horizontal velocity, if the last stride was deflected.
  bool deflected = false;

  for (double left = distance; left > negligible && motion.moves_left-- > 0;) {
    const Stride stride = take_stride(world, motion.ground, velocity, std::min(left, body.stride));
    if (stride.outcome != Stride::Outcome::stood && !motion.is_confirmed) {
      motion.drift = first_drift;
      settle(world, motion);
      return start;
    }
    motion.is_confirmed = true;
    left -= stride.spent;
    deflected = stride.deflected;
    if (deflected) {
      motion.blocked = true;
      headway = horizontal(stride.footing.point - motion.position) * (speed / stride.spent);
    }

    if (stride.outcome == Stride::Outcome::left) {
      const double leaving = end - std::max(left, 0.0) / speed;
      motion.drift = first_drift;
      skid(body, motion.drift, leaving - start);
      run_off(world, motion, deflected ? std::optional(headway) : std::nullopt, speed);
      motion.position = stride.footing.point;
      return leaving;
    }
    motion.stand_on(stride.footing);
    if (stride.outcome == Stride::Outcome::stopped || stride.spent == 0) {
      break;
    }
    if (world.is_underground() && !keeps_footing(world, motion)) {
      return end - std::max(left, 0.0) / speed;
    }
  }

  if (deflected) {
    motion.limit_drift_to(headway);
  }
  motion.velocity =
      world.velocity_of(motion.ground) + (deflected ? along_wall(motion.ground, headway, speed)
                                                    : walking_velocity(motion, motion.ground));
  return end;
}

}  // namespace terrain::detail
