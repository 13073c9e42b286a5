#include "terrain/crowd.hpp"

#include <cstring>
#include <vector>

#include "c_api/arrays.hpp"
#include "c_api/character.hpp"
#include "c_api/errors.hpp"
#include "c_api/navigation.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

/// All members are steered at once, so they are converted all at once.
struct ConvertedCrowd {
  CrowdSteering steering;
  std::vector<CharacterState> states;
  std::vector<CrowdMember> members;
  std::vector<CharacterInput> inputs;
};

}  // namespace

struct TerrainCrowdSteering {
  ConvertedCrowd crowd;
};

namespace {

/// The status is kept as C++ has it, because an error of C stands for several.
struct Kept {
  CrowdMemory memory;
  Status status;
};
static_assert(sizeof(Kept) <= sizeof(TerrainCrowdMember::memory));
static_assert(TERRAIN_MEMBER_LOST == static_cast<int>(Activity::lost));

constexpr TerrainCrowdSettings default_settings = {
    0, CrowdSettings{}.spacing, CrowdSettings{}.patience, CrowdSettings{}.routes_per_step};

CrowdMember member_from_c(const TerrainCrowdMember& member) {
  Kept kept = {};
  std::memcpy(static_cast<void*>(&kept), member.memory, sizeof kept);
  return {.goal = member.has_goal ? std::optional<Vec3d>(from_c(member.goal)) : std::nullopt,
          .field = member.field != nullptr ? &member.field->field : nullptr,
          .speed = member.speed,
          .or_nearest = member.or_nearest,
          .activity = static_cast<Activity>(member.activity),
          .status = kept.status,
          .at_fault = static_cast<RouteEnd>(member.at_fault),
          .memory = kept.memory};
}

void write_member(const CrowdMember& member, TerrainCrowdMember& out) {
  const Kept kept = {member.memory, member.status};
  std::memcpy(out.memory, &kept, sizeof kept);
  out.activity = static_cast<std::uint8_t>(member.activity);
  out.status = to_c(member.status);
  out.at_fault = static_cast<std::uint8_t>(member.at_fault);
}

/// `run` steers the converted crowd, and `finish` writes what else it gives for one member.
template <class Run, class Finish>
TerrainMisses with_crowd(TerrainCrowdSteering* handle, std::size_t count,
                         const TerrainCharacterState* states, TerrainCrowdMember* members, Run run,
                         Finish finish) {
  if (handle == nullptr || (count != 0 && any_null(states, members))) {
    return TERRAIN_ERROR_NULL;
  }
  ConvertedCrowd& crowd = handle->crowd;
  if (count > crowd.states.size()) {
    return TERRAIN_ERROR_INVALID;
  }
  for (std::size_t index = 0; index < count; ++index) {
    crowd.states[index] = state_from_c(states[index]);
    crowd.members[index] = member_from_c(members[index]);
  }
  const BatchResult lost =
      run(crowd, std::span(crowd.states).first(count), std::span(crowd.members).first(count));
  for (std::size_t index = 0; lost && index < count; ++index) {
    write_member(crowd.members[index], members[index]);
    finish(crowd, index);
  }
  return to_c(lost);
}

}  // namespace

TerrainStatus terrain_init_crowd_settings(TerrainCrowdSettings* settings, size_t size) {
  return write_sized(default_settings, settings, size);
}

TerrainStatus terrain_make_crowd_steering(const TerrainWalkableGround* ground, size_t capacity,
                                          const TerrainCrowdSettings* settings,
                                          TerrainCrowdSteering** steering, TerrainError* error) {
  return report_handle(steering, error, [&] {
    const TerrainCrowdSettings given = sized(settings, default_settings, "the settings");
    return ConvertedCrowd{
        value_of(CrowdSteering::make(required(ground, "the ground")->ground, capacity,
                                     {given.spacing, given.patience, given.routes_per_step})),
        std::vector<CharacterState>(capacity), std::vector<CrowdMember>(capacity),
        std::vector<CharacterInput>(capacity)};
  });
}

void terrain_destroy_crowd_steering(TerrainCrowdSteering* steering) { delete steering; }

TerrainMisses terrain_step_crowd(TerrainCrowdSteering* steering, size_t count,
                                 TerrainCharacterState* states, TerrainCrowdMember* members,
                                 double dt) {
  return with_crowd(
      steering, count, states, members,
      [&](ConvertedCrowd& crowd, auto all_states, auto all_members) {
        return crowd.steering.step(all_states, all_members, dt);
      },
      [&](const ConvertedCrowd& crowd, std::size_t index) {
        write_state(crowd.states[index], states[index]);
      });
}

TerrainMisses terrain_steer_crowd(TerrainCrowdSteering* steering, size_t count,
                                  const TerrainCharacterState* states, TerrainCrowdMember* members,
                                  TerrainCharacterInput* inputs, double dt) {
  if (count != 0 && inputs == nullptr) {
    return TERRAIN_ERROR_NULL;
  }
  return with_crowd(
      steering, count, states, members,
      [&](ConvertedCrowd& crowd, auto all_states, auto all_members) {
        return crowd.steering.steer(all_states, all_members, std::span(crowd.inputs).first(count),
                                    dt);
      },
      [&](const ConvertedCrowd& crowd, std::size_t index) {
        inputs[index].velocity = to_c(crowd.inputs[index].velocity);
      });
}
