#include "c_api/character.hpp"

#include <bit>
#include <new>

#include "c_api/arrays.hpp"
#include "c_api/errors.hpp"
#include "c_api/props.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

// Contact planes are read in place.
static_assert(sizeof(TerrainContactPlane) == sizeof(ContactPlane) &&
              offsetof(TerrainContactPlane, normal) == offsetof(ContactPlane, normal) &&
              offsetof(TerrainContactPlane, velocity) == offsetof(ContactPlane, velocity) &&
              offsetof(TerrainContactPlane, material) == offsetof(ContactPlane, material));

bool lacks_planes(const TerrainCharacterInput& input) {
  return input.plane_count != 0 && input.planes == nullptr;
}

CharacterInput input_from_c(const TerrainCharacterInput& input) {
  return {.velocity = from_c(input.velocity),
          .jump = input.jump,
          .impulse = from_c(input.impulse),
          .planes = {reinterpret_cast<const ContactPlane*>(input.planes), input.plane_count}};
}

}  // namespace

TerrainStatus terrain_init_character_settings(TerrainCharacterSettings* settings, size_t size) {
  return write_sized(default_character_settings, settings, size);
}

TerrainStatus terrain_character_to_bytes(const TerrainCharacterState* state,
                                         TerrainCharacterBytes* bytes) {
  if (any_null(state, bytes)) {
    return TERRAIN_ERROR_NULL;
  }
  CharacterState converted = state_from_c(*state);
  converted.status = state->status == TERRAIN_OK           ? Status::ok
                     : state->status == TERRAIN_NOT_LOADED ? Status::not_loaded
                                                           : Status::invalid;
  *bytes = std::bit_cast<TerrainCharacterBytes>(to_bytes(converted));
  return TERRAIN_OK;
}

TerrainStatus terrain_character_from_bytes(const TerrainCharacterBytes* bytes,
                                           TerrainCharacterState* state) {
  if (any_null(bytes, state)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<CharacterState> read = character_from_bytes(std::as_bytes(std::span(bytes->bytes)));
  if (read) {
    *state = {};
    write_state(*read, *state);
  }
  return to_c(read.status());
}

TerrainStatus terrain_place_character_with(const TerrainMap* map,
                                           const TerrainCharacterSettings* settings, double x,
                                           double y, const TerrainEnvironment* environment,
                                           TerrainCharacterState* state) {
  if (any_null(map, state)) {
    return TERRAIN_ERROR_NULL;
  }
  const auto body = read_settings(settings);
  const auto around = read_environment(environment);
  if (!body || !around) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  const Answer<CharacterState> placed = place_character(map->terrain, *body, x, y, *around);
  *state = {};
  write_state(placed.value_or_nan(), *state);
  return state->status = to_c(placed.status());
}

TerrainStatus terrain_move_character_with(const TerrainMap* map,
                                          const TerrainCharacterSettings* settings,
                                          TerrainCharacterState* state,
                                          const TerrainCharacterInput* input, double dt,
                                          const TerrainEnvironment* environment) {
  if (any_null(map, state, input) || lacks_planes(*input)) {
    return TERRAIN_ERROR_NULL;
  }
  const auto body = read_settings(settings);
  const auto around = read_environment(environment);
  if (!body || !around) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  return write_state(
      move_character(map->terrain, *body, state_from_c(*state), input_from_c(*input), dt, *around),
      *state);
}

TerrainMisses terrain_move_characters_with(const TerrainMap* map,
                                           const TerrainCharacterSettings* settings, size_t count,
                                           TerrainCharacterState* states,
                                           const TerrainCharacterInput* inputs, double dt,
                                           const TerrainEnvironment* environment) {
  if (map == nullptr || (count != 0 && inputs == nullptr) ||
      std::any_of(inputs, inputs + count, lacks_planes)) {
    return TERRAIN_ERROR_NULL;
  }
  const auto body = read_settings(settings);
  const auto around = read_environment(environment);
  if (!body || !around) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  ChunkBuffer<CharacterInput> input_buffer;
  const auto step = [&](Chunk chunk, Strided<CharacterState> crowd) {
    const Strided<CharacterInput> wishes = input_buffer.view(chunk.count);
    for (std::size_t index = 0; index < chunk.count; ++index) {
      new (&crowd[index]) CharacterState(state_from_c(states[chunk.first + index]));
      new (&wishes[index]) CharacterInput(input_from_c(inputs[chunk.first + index]));
    }
    return move_characters(map->terrain, *body, crowd, wishes, dt, *around);
  };
  BatchArrays arrays(map, count, TERRAIN_F64);
  return answer_in_chunks<CharacterState>(
      arrays, states, step,
      [](const CharacterState& next, TerrainCharacterState& state) { write_state(next, state); });
}

TerrainStatus terrain_check_character_with(const TerrainMap* map,
                                           const TerrainCharacterSettings* settings,
                                           const TerrainCharacterState* state,
                                           const TerrainCharacterInput* input, double dt,
                                           const TerrainEnvironment* environment,
                                           TerrainError* error) {
  return report(error, [&] {
    if (required(input, "input")->plane_count != 0) {
      required(input->planes, "planes");
    }
    const auto body =
        settings_as<CharacterSettings>(sized(settings, default_character_settings, "settings"));
    const std::string_view cause = why_invalid(
        terrain_of(map), body, state_from_c(*required(state, "state")), input_from_c(*input), dt,
        from_c(sized(environment, TerrainEnvironment{}, "environment")));
    if (!cause.empty()) {
      throw CallError{TERRAIN_ERROR_INVALID, std::string(cause)};
    }
  });
}

TerrainStatus terrain_init_environment(TerrainEnvironment* environment, size_t size) {
  return write_sized(TerrainEnvironment{}, environment, size);
}

TerrainStatus terrain_place_character(const TerrainMap* map,
                                      const TerrainCharacterSettings* settings, double x, double y,
                                      TerrainCharacterState* state) {
  return terrain_place_character_with(map, settings, x, y, nullptr, state);
}

TerrainStatus terrain_move_character(const TerrainMap* map,
                                     const TerrainCharacterSettings* settings,
                                     TerrainCharacterState* state,
                                     const TerrainCharacterInput* input, double dt) {
  return terrain_move_character_with(map, settings, state, input, dt, nullptr);
}

TerrainMisses terrain_move_characters(const TerrainMap* map,
                                      const TerrainCharacterSettings* settings, size_t count,
                                      TerrainCharacterState* states,
                                      const TerrainCharacterInput* inputs, double dt) {
  return terrain_move_characters_with(map, settings, count, states, inputs, dt, nullptr);
}

TerrainStatus terrain_check_character(const TerrainMap* map,
                                      const TerrainCharacterSettings* settings,
                                      const TerrainCharacterState* state,
                                      const TerrainCharacterInput* input, double dt,
                                      TerrainError* error) {
  return terrain_check_character_with(map, settings, state, input, dt, nullptr, error);
}
