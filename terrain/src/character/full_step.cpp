#include "character/full_step.hpp"

#include "character/drift.hpp"
#include "character/jumping.hpp"
#include "character/stride.hpp"
#include "character/swimming.hpp"

namespace terrain::detail {
namespace {

Motion motion_of(const CharacterState& state, const Posture& posture, const CharacterInput& input,
                 UpAxis axis) {
  const Vector position = to_z_up(state.position, axis);
  return {.position = position,
          .velocity = to_z_up(state.velocity, axis),
          .drift = horizontal(to_z_up(state.drift, axis)),
          .wanted = horizontal(to_z_up(input.velocity, axis)),
          .ground = {{position, posture.normal, state.triangle, -1, state.material}},
          .stance = posture.stance,
          .began_airborne = posture.stance == Stance::airborne,
          .carried = state.carried && posture.stance != Stance::grounded};
}

CharacterState state_of(const Surroundings& world, const Motion& motion, Stance stance,
                        UpAxis axis) {
  const bool has_ground = motion.stance == Stance::grounded || motion.stance == Stance::sliding;
  const Footing ground = has_ground ? motion.ground : Footing{};
  const PropId prop = world.obstacles.prop_of(ground);
  return {.position = to_state<double>(motion.position, axis),
          .velocity = to_state<float>(motion.velocity, axis),
          .drift = to_state<float>(motion.drift, axis),
          .ground_normal = to_state<float>(ground.normal, axis),
          .plane = prop ? -1 : ground.plane,
          .prop = prop,
          .triangle = ground.triangle,
          .material = ground.material,
          .stance = stance,
          .underground = world.is_underground(),
          .carried = motion.carried,
          .status = Status::ok,
          .blocked = motion.blocked,
          .crushed = motion.crushed,
          .landed = motion.landed,
          .landing_speed = static_cast<float>(motion.landing_speed)};
}

void drop_spent_drift(const Surroundings& world, Motion& motion) {
  const Vector velocity =
      motion.stance == Stance::grounded
          ? flattened(motion.velocity - world.obstacles.velocity_of(motion.ground))
          : horizontal(motion.velocity);
  motion.drift = drift_left_in(velocity, motion.drift, motion.wanted);
}

void jump_and_knock(Surroundings& world, Motion& motion, const Vector& impulse, bool jumps) {
  const double jump_speed = jumps && !motion.crushed ? world.body().settings.jump_speed : 0;
  if (motion.stance == Stance::grounded && (jump_speed > 0 || impulse.z > 0)) {
    jump(world, motion, jump_speed);
  }
  motion.velocity = motion.velocity + impulse;
  motion.drift = motion.drift + horizontal(impulse);
  motion.carried &= horizontal(impulse) == Vector{};
}

/// At least how far it goes in a step, unless something carries or pushes it.
double longest_way(const Body& body, const Motion& motion, const Vector& wish, double dt) {
  const double speed = magnitude(motion.velocity) + magnitude(motion.drift) + magnitude(wish);
  return (speed + body.settings.gravity * dt) * dt + body.deepest_step();
}

void pass_time(Surroundings& world, Motion& motion, const std::optional<Water>& water,
               const Vector& wish, double dt) {
  // No obstacle moves more than a stride at a time.
  const double strides = world.obstacles.fastest() * dt / world.body().stride;
  const int parts = 1 + static_cast<int>(std::min<double>(strides, Motion::most_moves));
  double now = 0;
  for (int part = 1; part <= parts; ++part) {
    const double end = part == parts ? dt : dt * part / parts;
    while (now < end && !motion.is_pinned && motion.moves_left-- > 0 && !world.met_missing_tile()) {
      now =
          water ? water->move(world, motion, wish, now, end) : walk_or_fly(world, motion, now, end);
    }
  }
}

/// One that slips off its footing and regains it within a step has been held up, though no stride
/// was deflected. Its velocity is then what it really moved.
void report_hold_up(Motion& motion, const Vector& start, double dt) {
  const Vector moved = motion.position - start;
  if (4 * dot(moved, moved) < dot(motion.velocity, motion.velocity) * dt * dt) {
    motion.velocity = on_floor(motion.ground, flattened(moved) / dt);
    motion.blocked = true;
  }
}

/// Whether obstacles that have passed through a crushed character still leave it no room.
bool is_still_crushed(const Grid& grid, const Body& body, const CharacterState& state,
                      const CharacterInput& input, NearProps* props, Motion motion) {
  Surroundings world(grid, body, {grid, body, input.planes, props, motion.position, true},
                     state.underground);
  settle(world, motion);
  return motion.crushed;
}

/// The water, if there is any. Without it, a swimmer is in the air.
std::optional<Water> enter_water(const Body& body, const std::optional<double>& level, Stance last,
                                 Motion& motion) {
  if (!level) {
    return std::nullopt;
  }
  if (last == Stance::swimming || last == Stance::diving) {
    motion.stance = Stance::swimming;
    motion.began_airborne = false;
  }
  return Water(body.settings, *level);
}

}  // namespace

CharacterState full_step(const Grid& grid, const Body& body, const CharacterState& state,
                         const Posture& posture, const CharacterInput& input, double dt,
                         const std::optional<double>& water_level, NearProps* props,
                         Company company, const std::optional<KnownRest>& known) {
  const UpAxis axis = grid.layout.up;
  Motion motion = motion_of(state, posture, input, axis);
  const bool is_crushed =
      state.crushed && is_still_crushed(grid, body, state, input, props, motion);
  Surroundings world(grid, body, {grid, body, input.planes, props, motion.position, is_crushed},
                     state.underground, known);
  const Vector wish = to_z_up(input.velocity, axis);
  const std::optional<Water> water = enter_water(body, water_level, state.stance, motion);
  if (state.crushed) {
    constexpr double escape_time = 0.1;  // Seconds for each radius.
    motion.longest_escape = body.radius * dt / escape_time + body.feel();
  }
  const bool walks_on =
      company != Company::pressing && only_walks_on(state, posture, input, axis, dt);
  if (!walks_on) {
    settle(world, motion);
  }
  if (posture.stance == Stance::grounded && is_on_an_obstacle(state) &&
      motion.stance != Stance::grounded) {
    // Its floor is gone, so only the velocity tells how that was moving.
    motion.drift = horizontal(motion.velocity) - (state.blocked ? Vector{} : motion.wanted);
    motion.carried = true;
  }
  if (water) {
    water->take_hold(world, motion, wish);
  }
  if (motion.drift != Vector{}) {
    drop_spent_drift(world, motion);
  }
  if (!walks_on) {
    jump_and_knock(world, motion, to_z_up(input.impulse, axis), input.jump);
  }
  const Vector start = motion.position;
  const bool stood = motion.stance == Stance::grounded;
  if (props != nullptr || !input.planes.empty()) {
    world.obstacles.find_fastest(start, longest_way(body, motion, wish, dt));
  }
  pass_time(world, motion, water, wish, dt);
  if (stood && motion.stance == Stance::grounded && world.obstacles.fastest() == 0) {
    report_hold_up(motion, start, dt);
  }
  if (!motion.is_confirmed) {
    settle(world, motion);
  }

  if (world.met_missing_tile()) {
    return unmoved(state, Status::not_loaded);
  }
  return motion.moves_left < 0 || world.has_failed()
             ? unmoved(state, Status::invalid)
             : state_of(world, motion,
                        water ? water->stance_of(motion, state.stance) : motion.stance, axis);
}

CharacterState full_step_among_props(const Grid& grid, const Body& body,
                                     const CharacterState& state, const Posture& posture,
                                     const CharacterInput& input, double dt,
                                     const Environment& environment, Company company,
                                     const std::optional<KnownRest>& known) {
  NearProps props(*store_of(environment.props), dt);
  return full_step(grid, body, state, posture, input, dt, environment.water_level, &props, company,
                   known);
}

}  // namespace terrain::detail
