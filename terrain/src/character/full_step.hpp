// A full step of the controller: settle, take the input's jump and impulse, then walk and fly in
// turns until the time is used up. A plain step, which most are, skips all that.
#pragma once

#include "base/up_axis.hpp"
#include "character/company.hpp"
#include "character/surroundings.hpp"

namespace terrain::detail {

/// The state's stance and ground normal, as far as they are fit to go on from.
struct Posture {
  Stance stance = Stance::airborne;
  Vector normal = upwards;
};

/// How far a normal's squared length may be from 1, as after a host has compressed it.
constexpr double normal_slack = 1e-3;
/// The squared sine of 0.6°: more than rounding can have turned a velocity off its floor.
constexpr double least_throw = 1e-4;

inline bool is_on_its_feet(Stance stance) {
  return stance == Stance::grounded || stance == Stance::wading;
}

inline bool is_on_an_obstacle(const CharacterState& state) {
  return state.plane >= 0 || static_cast<bool>(state.prop);
}

inline Posture posture_of(const Body& body, const CharacterState& state, UpAxis axis) {
  const Vector normal = to_z_up(state.ground_normal, axis);
  const bool is_sound = std::abs(dot(normal, normal) - 1) < normal_slack && normal.z > 0;
  if (!is_on_its_feet(state.stance)) {
    return state.stance == Stance::sliding && is_sound ? Posture{Stance::sliding, normal}
                                                       : Posture{};
  }
  const Vector floor = is_sound && body.can_stand_on(normal) ? normal : upwards;
  // A step leaves the velocity along the terrain, so any that leads off it is the caller's.
  const Vector velocity = to_z_up(state.velocity, axis);
  const double lifting = dot(velocity, floor);
  const bool is_thrown = lifting * lifting > least_throw * dot(velocity, velocity) && lifting > 0 &&
                         velocity.z > 0 && !is_on_an_obstacle(state);
  return {is_thrown ? Stance::airborne : Stance::grounded, floor};
}

/// A character that only walks on need not check the ground under it first: its stride finds the
/// ground ahead at the expected height only if that is still there.
inline bool only_walks_on(const CharacterState& state, const Posture& posture,
                          const CharacterInput& input, UpAxis axis, double dt) {
  return posture.stance == Stance::grounded && !is_on_an_obstacle(state) && !state.underground &&
         !input.jump && to_z_up(input.impulse, axis) == Vector{} && input.planes.empty() &&
         horizontal(to_z_up(input.velocity, axis)) != Vector{} && dt > 0;
}

/// A step that is refused changes nothing else. One that waits for a tile reports no events.
inline CharacterState unmoved(CharacterState state, Status status) {
  state.status = status;
  if (status == Status::not_loaded) {
    state.blocked = false;
    state.landed = false;
    state.landing_speed = 0;
  }
  return state;
}

/// For valid arguments. A rest that is `known` spares it a query.
CharacterState full_step(const Grid& grid, const Body& body, const CharacterState& state,
                         const Posture& posture, const CharacterInput& input, double dt,
                         const std::optional<double>& water_level, NearProps* props,
                         Company company, const std::optional<KnownRest>& known);

/// Apart, so that a step on bare ground need not make room for props on its stack.
CharacterState full_step_among_props(const Grid& grid, const Body& body,
                                     const CharacterState& state, const Posture& posture,
                                     const CharacterInput& input, double dt,
                                     const Environment& environment, Company company,
                                     const std::optional<KnownRest>& known);

}  // namespace terrain::detail
