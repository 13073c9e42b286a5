#include "terrain/ball.hpp"

#include <new>

#include "c_api/arrays.hpp"
#include "c_api/errors.hpp"
#include "c_api/props.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

static_assert(same_number(TERRAIN_BALL_ROLLING, BallPhase::rolling) &&
              same_number(TERRAIN_BALL_RESTING, BallPhase::resting));

constexpr BallSettings defaults;
constexpr TerrainBallSettings default_ball_settings = {0,
                                                       defaults.radius,
                                                       defaults.gravity,
                                                       defaults.restitution,
                                                       defaults.friction,
                                                       defaults.rolling_resistance};

BallSettings settings_from_c(const TerrainBallSettings& given) {
  return {given.radius, given.gravity, given.restitution, given.friction, given.rolling_resistance};
}

BallState state_from_c(const TerrainBallState& state) {
  return {.position = from_c(state.position),
          .velocity = from_c(state.velocity),
          .spin = from_c(state.spin),
          .underground = state.underground,
          .phase = static_cast<BallPhase>(state.phase),
          .bounced = state.bounced,
          .impact_speed = state.impact_speed,
          .normal = from_c(state.normal),
          .prop = from_c(state.prop),
          .material = state.material};
}

TerrainStatus write_state(const BallState& state, TerrainBallState& out) {
  out = {to_c(state.position), to_c(state.velocity),
         to_c(state.spin),     to_c(state.normal),
         state.impact_speed,   to_c(state.prop),
         state.material,       static_cast<std::uint8_t>(state.phase),
         to_c(state.status),   state.bounced,
         state.underground,    {}};
  return out.status;
}

}  // namespace

TerrainStatus terrain_init_ball_settings(TerrainBallSettings* settings, size_t size) {
  return write_sized(default_ball_settings, settings, size);
}

TerrainStatus terrain_move_ball(const TerrainMap* map, const TerrainBallSettings* settings,
                                TerrainBallState* state, double dt, const TerrainProps* props) {
  if (any_null(map, state)) {
    return TERRAIN_ERROR_NULL;
  }
  TerrainBallSettings chosen = default_ball_settings;
  if (!read_sized(settings, chosen)) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  return write_state(
      move_ball(map->terrain, settings_from_c(chosen), state_from_c(*state), dt, props_of(props)),
      *state);
}

TerrainMisses terrain_move_balls(const TerrainMap* map, const TerrainBallSettings* settings,
                                 size_t count, TerrainBallState* states, double dt,
                                 const TerrainProps* props) {
  TerrainBallSettings chosen = default_ball_settings;
  if (!read_sized(settings, chosen)) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  const auto step = [&](Chunk chunk, Strided<BallState> balls) {
    for (std::size_t index = 0; index < chunk.count; ++index) {
      new (&balls[index]) BallState(state_from_c(states[chunk.first + index]));
    }
    return move_balls(map->terrain, settings_from_c(chosen), balls, dt, props_of(props));
  };
  BatchArrays arrays(map, count, TERRAIN_F64);
  return answer_in_chunks<BallState>(arrays, states, step, write_state);
}

TerrainStatus terrain_check_ball(const TerrainMap* map, const TerrainBallSettings* settings,
                                 const TerrainBallState* state, double dt,
                                 const TerrainProps* props, TerrainError* error) {
  return report(error, [&] {
    const std::string_view cause = why_ball_is_invalid(
        terrain_of(map), settings_from_c(sized(settings, default_ball_settings, "settings")),
        state_from_c(*required(state, "state")), dt, props_of(props));
    if (!cause.empty()) {
      throw CallError{TERRAIN_ERROR_INVALID, std::string(cause)};
    }
  });
}
