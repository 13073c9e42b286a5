// Crowds through C, against the same crowd in C++.
#include "terrain/crowd.hpp"

#include "c_api/c_map.hpp"

namespace terrain::test {
namespace {

TEST(CCrowd, HasTheBitsOfCppAndRefusesWhatItDoes) {
  const std::vector<float> level(std::size_t{33} * 33, 1);
  const TerrainLayout layout = c_layout(33, 33);
  TerrainMap* made = nullptr;
  terrain_from_samples(&layout, TERRAIN_F32, level.data(), level.size(), nullptr, &made, nullptr);
  const CMap map(made);
  TerrainWalkableGround* c_ground = nullptr;
  TerrainFlowField* c_field = nullptr;
  TerrainCrowdSteering* c_steering = nullptr;
  ASSERT_EQ(terrain_build_walkable_ground(made, nullptr, nullptr, &c_ground, nullptr), TERRAIN_OK);
  ASSERT_EQ(terrain_build_flow_field(c_ground, {25, 16, 0}, 1000, &c_field, nullptr), TERRAIN_OK);
  TerrainCrowdSettings bad = initialised(terrain_init_crowd_settings);
  bad.spacing = 7;
  EXPECT_EQ(terrain_make_crowd_steering(c_ground, 8, &bad, &c_steering, nullptr),
            TERRAIN_ERROR_INVALID);
  ASSERT_EQ(terrain_make_crowd_steering(c_ground, 8, nullptr, &c_steering, nullptr), TERRAIN_OK);

  const Terrain terrain = *Terrain::from_samples({.columns = 33, .rows = 33}, level);
  const WalkableGround ground = *WalkableGround::build(terrain, {});
  const FlowField field = *FlowField::build(ground, Vec3d(25, 16, 0), 1000);
  CrowdSteering steering = *CrowdSteering::make(ground, 8);
  std::array<CharacterState, 8> states;
  std::array<CrowdMember, 8> members;
  std::array<TerrainCharacterState, 8> c_states = {};
  std::array<TerrainCrowdMember, 8> c_members = {};
  for (int index = 0; index < 8; ++index) {
    const bool goes_east = index < 4;
    states[index].position = {10.0 + index, 16, 1};
    c_states[index].position = {10.0 + index, 16, 1};
    members[index] = {.goal = Vec3d(5, 16, 0), .field = goes_east ? &field : nullptr};
    c_members[index].goal = {5, 16, 0};
    c_members[index].has_goal = true;
    c_members[index].field = goes_east ? c_field : nullptr;
    c_members[index].speed = 3;
  }

  std::array<TerrainCharacterInput, 8> inputs = {};
  for (int tick = 0; tick < 300; ++tick) {
    ASSERT_TRUE(steering.step(states, members, 0.05));
    ASSERT_EQ(terrain_step_crowd(c_steering, 8, c_states.data(), c_members.data(), 0.05), 0);
    ASSERT_TRUE(steering.step(states, members, 0.05));
    ASSERT_EQ(
        terrain_steer_crowd(c_steering, 8, c_states.data(), c_members.data(), inputs.data(), 0.05),
        0);
    terrain_move_characters(made, nullptr, 8, c_states.data(), inputs.data(), 0.05);
  }
  for (int index = 0; index < 8; ++index) {
    EXPECT_EQ(c_members[index].activity, TERRAIN_MEMBER_ARRIVED);
    EXPECT_EQ(c_states[index].position.x, states[index].position.x());
    EXPECT_EQ(c_states[index].position.y, states[index].position.y());
  }
  c_members[6].goal = c_members[7].goal = {-5, 16, 0};
  c_members[7].or_nearest = true;
  EXPECT_EQ(terrain_step_crowd(c_steering, 8, c_states.data(), c_members.data(), 0.05), 1);
  EXPECT_EQ(c_members[6].activity, TERRAIN_MEMBER_LOST);
  EXPECT_NE(c_members[7].activity, TERRAIN_MEMBER_LOST);
  EXPECT_EQ(c_members[7].status, TERRAIN_OUTSIDE);
  EXPECT_EQ(c_members[7].at_fault, TERRAIN_GOAL);

  EXPECT_EQ(terrain_step_crowd(c_steering, 9, c_states.data(), c_members.data(), 0.05),
            TERRAIN_ERROR_INVALID);
  EXPECT_EQ(terrain_step_crowd(c_steering, 8, c_states.data(), nullptr, 0.05), TERRAIN_ERROR_NULL);

  terrain_destroy_crowd_steering(c_steering);
  terrain_destroy_flow_field(c_field);
  terrain_destroy_walkable_ground(c_ground);
}

}  // namespace
}  // namespace terrain::test
