// Movement on the ground: at the input's speed plus the drift, stride by stride.
#include "character/drift.hpp"
#include "character/landing.hpp"
#include "character/sliding.hpp"
#include "character/stride.hpp"

namespace terrain::detail {
namespace {

/// Rolling over an edge tips the sphere's normal, but a runner leaves the way that the ground ran,
/// unless that is further down.
Barrier launch_plane(const Surroundings& world, const Footing& last, const Vector& heading) {
  const std::optional<Barrier> face = last.over_foot == 0 ? world.face_behind(last) : std::nullopt;
  const bool runs_higher = face && world.body().can_stand_on(face->normal) &&
                           face->along(heading).z > last.along(heading).z;
  return runs_higher ? *face : Barrier(last);
}

/// Leaves the ground without a jump, at a flattened velocity. It slides if it stays close.
void run_off(Surroundings& world, Motion& motion, const Vector& run) {
  const Vector velocity = on_floor(launch_plane(world, motion.ground, run), run);
  if (run != Vector{}) {
    motion.drift = motion.drift * (length(horizontal(velocity)) / length(run));
  }
  take_off(world, motion, velocity);
  const Outlook outlook = look_ahead(world, motion.position, motion.velocity, moments_to_begin);
  if (outlook.kind == Outlook::Kind::steep_ground || outlook.is_down) {
    motion.stance = Stance::sliding;
    motion.ground = {outlook.ground};
  }
}

/// Lets a moving floor carry the character, and moving walls push it. Returns the push's velocity.
Vector ride(Surroundings& world, Motion& motion, double time) {
  const Vector carried = world.obstacles.velocity_of(motion.ground) * time;
  const Slide slid = slide_when_pushed(world, motion.position, carried);
  if (slid.is_jammed) {
    motion.pin();
    return {};
  }
  const Vector pushed = horizontal(slid.end - motion.position - carried);
  motion.position = slid.end;
  settle(world, motion);
  if (motion.stance != Stance::grounded) {
    run_off(world, motion, motion.wanted + motion.drift);
  }
  return length(pushed) < world.body().rounding ? Vector{} : Vector(pushed / time);
}

/// One that could not move has asked nothing about its own place. If it still touches the triangle
/// that it stood on, it stands there still.
bool stands_as_before(Surroundings& world, const Motion& motion) {
  const std::optional<Barrier> ground = world.ground_at(motion.position);
  return ground && ground->triangle == motion.ground.triangle &&
         std::abs(ground->clearance(motion.position)) <= world.body().touch;
}

/// How far a run of strides got.
struct Progress {
  Vector start;
  double distance_left = 0;
  Vector last_headway;  ///< The flattened velocity with which it left the ground, if it did.
  bool was_deflected = false;
};

Progress take_strides(Surroundings& world, Motion& motion, const Vector& velocity, double time) {
  const Body& body = world.body();
  const double speed = length(velocity);
  Progress progress = {motion.position, speed * time, velocity};
  const double negligible = stride_tolerance * std::min(progress.distance_left, body.stride);
  while (progress.distance_left > negligible && motion.stance == Stance::grounded &&
         motion.moves_left-- > 0) {
    world.obstacles.follow(motion.position);
    const Stride stride =
        take_stride(world, motion.ground, velocity, std::min(progress.distance_left, body.stride));
    const bool stopped = stride.outcome == Stride::Outcome::stopped;
    if (!motion.is_confirmed && stride.outcome != Stride::Outcome::stood &&
        !(stopped && stands_as_before(world, motion))) {
      settle(world, motion);
      progress.start = motion.position;
      continue;
    }
    motion.is_confirmed = true;
    progress.distance_left -= stride.spent;
    progress.was_deflected |= stride.deflected;
    if (stride.outcome == Stride::Outcome::left) {
      if (stride.deflected) {
        progress.last_headway = headway_of(stride, motion.position, speed);
      }
      motion.position = stride.footing.point;
      motion.stance = Stance::airborne;
    } else if (stopped) {
      break;
    } else {
      motion.stand_on(stride.footing);
      if (world.is_underground()) {
        settle(world, motion);
      }
    }
  }
  return progress;
}

/// What is left of a flattened velocity, if walls have left only `headway` of it.
Vector held_to(const Vector& run, const Vector& headway) {
  const double squared = dot(headway, headway);
  return squared > 0 ? Vector(headway * std::clamp(dot(run, headway) / squared, 0.0, 1.0))
                     : headway;
}

/// Walks at an even speed, and returns for how long.
double walk_evenly(Surroundings& world, Motion& motion, double time) {
  const Skid skid(world.body(), motion.ground, motion.drift, motion.wanted, time);
  const Progress progress = take_strides(world, motion, skid.velocity(), time);
  const Vector moved = motion.position - progress.start;
  const bool has_left = motion.stance != Stance::grounded;
  if (progress.was_deflected && !has_left && moved == Vector{}) {
    motion.blocked = true;
    motion.drift = {};
    motion.velocity = world.obstacles.velocity_of(motion.ground);
    return time;
  }
  const double walked =
      has_left ? time - std::max(progress.distance_left, 0.0) / length(skid.velocity()) : time;
  if (motion.drift != Vector{}) {
    motion.drift = motion.drift + (skid.drift_after(moved.z) - motion.drift) * (walked / time);
  }

  Vector run = motion.wanted + motion.drift;
  if (progress.was_deflected) {
    motion.blocked = true;
    run = held_to(run, has_left ? progress.last_headway : Vector(flattened(moved) / time));
    motion.drift = motion.drift == Vector{} ? Vector{} : drift_along(run, motion.drift);
  }
  if (has_left) {
    run_off(world, motion, run);
  } else {
    motion.velocity = world.obstacles.velocity_of(motion.ground) + on_floor(motion.ground, run);
  }
  return walked;
}

}  // namespace

Vector walking_velocity(const Motion& motion, const Barrier& floor) {
  return on_floor(floor, motion.wanted + motion.drift);
}

void take_off(const Surroundings& world, Motion& motion, const Vector& velocity_over_floor) {
  const Vector floor_velocity = world.obstacles.velocity_of(motion.ground);
  motion.velocity = velocity_over_floor + floor_velocity;
  motion.drift = motion.drift + horizontal(floor_velocity);
  motion.carried = horizontal(floor_velocity) != Vector{};
  motion.stance = Stance::airborne;
}

double walk(Surroundings& world, Motion& motion, double start, double end) {
  world.obstacles.advance_to(end);
  const bool obstacles_move = world.obstacles.fastest() > 0;
  const Vector push = obstacles_move ? ride(world, motion, end - start) : Vector{};
  double now = start;
  while (now < end && motion.stance == Stance::grounded && !motion.is_pinned &&
         motion.moves_left-- > 0) {
    // A skid's speed follows the ground, so it is taken a stride at a time.
    const double rest = end - now;
    const double way = (length(motion.wanted) + length(motion.drift)) * rest;
    const double time =
        motion.drift == Vector{} ? rest : rest / (std::floor(way / world.body().stride) + 1);
    const double walked = walk_evenly(world, motion, time);
    now = walked == rest ? end : now + walked;
  }
  if (obstacles_move && motion.stance == Stance::grounded) {
    motion.velocity = motion.velocity + motion.ground.along(push);
  }
  return now;
}

}  // namespace terrain::detail
