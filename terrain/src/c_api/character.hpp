// A character's settings and state on their way between C and C++.
#pragma once

#include "c_api/props.hpp"
#include "terrain/character.hpp"

namespace terrain::detail {

/// Copies the settings, which have the same names in both languages.
template <class To, class From>
constexpr To settings_as(const From& from) {
  To to = {};
  to.radius = from.radius;
  to.height = from.height;
  to.max_slope = from.max_slope;
  to.step_height = from.step_height;
  to.snap_distance = from.snap_distance;
  to.gravity = from.gravity;
  to.jump_speed = from.jump_speed;
  to.air_acceleration = from.air_acceleration;
  to.skid_deceleration = from.skid_deceleration;
  to.border_is_wall = from.border_is_wall != 0;
  to.jump_climb = from.jump_climb;
  to.wade_immersion = from.wade_immersion;
  to.swim_immersion = from.swim_immersion;
  to.swim_speed_share = from.swim_speed_share;
  to.water_drag = from.water_drag;
  return to;
}

constexpr auto default_character_settings =
    settings_as<TerrainCharacterSettings>(CharacterSettings{});

inline std::optional<CharacterSettings> read_settings(const TerrainCharacterSettings* given) {
  TerrainCharacterSettings settings = default_character_settings;
  return read_sized(given, settings) ? std::optional(settings_as<CharacterSettings>(settings))
                                     : std::nullopt;
}

// In C, airborne comes first, so that a state of zeros is a new one.
constexpr std::array stances_in_c = {Stance::airborne, Stance::grounded, Stance::sliding,
                                     Stance::wading,   Stance::swimming, Stance::diving};

inline Stance stance_from_c(std::uint8_t stance) {
  return stance < stances_in_c.size() ? stances_in_c[stance] : Stance::airborne;
}

inline CharacterState state_from_c(const TerrainCharacterState& state) {
  return {.position = from_c(state.position),
          .velocity = from_c(state.velocity),
          .drift = from_c(state.drift),
          .ground_normal = from_c(state.ground_normal),
          .plane = state.on_plane ? static_cast<std::int32_t>(state.plane) : -1,
          .prop = from_c(state.prop),
          .triangle = state.triangle,
          .material = state.material,
          .stance = stance_from_c(state.stance),
          .underground = state.underground,
          .carried = state.carried,
          .blocked = state.blocked,
          .crushed = state.crushed,
          .landed = state.landed,
          .landing_speed = state.landing_speed};
}

inline std::uint8_t stance_to_c(Stance stance) {
  constexpr std::array<std::uint8_t, stances_in_c.size()> numbers = {
      TERRAIN_GROUNDED, TERRAIN_SLIDING,  TERRAIN_AIRBORNE,
      TERRAIN_WADING,   TERRAIN_SWIMMING, TERRAIN_DIVING};
  return numbers[static_cast<std::size_t>(stance)];
}

// Field by field, because GCC builds a whole struct on the stack and then stalls on copying it.
inline TerrainStatus write_state(const CharacterState& state, TerrainCharacterState& out) {
  out.position = to_c(state.position);
  out.velocity = to_c(state.velocity);
  out.drift = to_c(state.drift);
  out.triangle = state.triangle;
  out.ground_normal = to_c(state.ground_normal);
  out.on_plane = state.plane >= 0;
  out.plane = static_cast<std::uint32_t>(std::max(state.plane, 0));
  out.prop = to_c(state.prop);
  out.material = state.material;
  out.stance = stance_to_c(state.stance);
  out.underground = state.underground;
  out.carried = state.carried;
  out.blocked = state.blocked;
  out.crushed = state.crushed;
  out.landed = state.landed;
  out.landing_speed = state.landing_speed;
  return out.status = to_c(state.status);
}

}  // namespace terrain::detail
