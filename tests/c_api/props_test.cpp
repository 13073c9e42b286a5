#include <cmath>
#include <cstring>

#include "c_api/c_map.hpp"

namespace terrain::test {
namespace {

/// A deck at height 100, far over the plane, from (2, 2) to (12, 12).
class CProps : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(terrain_create_props(map.get(), nullptr, &props, nullptr), TERRAIN_OK);
    deck.centre = {7, 7, 99};
    deck.half_extents = {5, 5, 1};
    deck.material = 9;
    ASSERT_EQ(terrain_add_prop(props, &deck, &added, nullptr), TERRAIN_OK);
  }
  void TearDown() override { terrain_destroy_props(props); }

  const CMap map = c_plane();
  TerrainProps* props = nullptr;
  TerrainProp deck = initialised(terrain_init_prop);
  TerrainPropChange added = {};
};

TEST_F(CProps, AreChangedAndAskedAbout) {
  EXPECT_EQ(added.after.max_x, 12);
  TerrainProps* copy = nullptr;
  ASSERT_EQ(terrain_clone_props(props, &copy, nullptr), TERRAIN_OK);
  TerrainPropChange moved;
  ASSERT_EQ(terrain_move_prop(props, added.id, {17, 7, 99}, &moved, nullptr), TERRAIN_OK);
  EXPECT_EQ(moved.after.max_x, 22);
  TerrainProp found = initialised(terrain_init_prop);
  ASSERT_EQ(terrain_find_prop(copy, added.id, &found), TERRAIN_OK);
  EXPECT_EQ(found.centre.x, 7);
  terrain_destroy_props(copy);

  TerrainPropId id = {};
  std::size_t count = 0;
  EXPECT_EQ(terrain_props_in_box(props, {20, 0, 0}, {30, 9, 200}, 1, &id, &count), TERRAIN_OK);
  EXPECT_EQ(count, 1U);
  double height = 0;
  EXPECT_EQ(terrain_rest_on_prop(props, id, 17, 7, 1, &height, nullptr), TERRAIN_OK);
  EXPECT_EQ(height, 100);
  TerrainGroundPoint nearest;
  EXPECT_EQ(terrain_distance_to_prop(props, id, {25, 7, 98}, 0.5F, 2, &nearest), TERRAIN_OK);
  EXPECT_EQ(nearest.distance, 2.5);

  TerrainError error;
  deck.material = 256;
  EXPECT_EQ(terrain_replace_prop(props, id, &deck, nullptr, &error), TERRAIN_ERROR_INVALID);
  EXPECT_NE(std::strstr(error.message, "material"), nullptr);
  EXPECT_EQ(terrain_add_prop(props, nullptr, &moved, nullptr), TERRAIN_ERROR_NULL);
  EXPECT_EQ(terrain_remove_prop(props, id, nullptr, nullptr), TERRAIN_OK);
  EXPECT_EQ(terrain_remove_prop(props, id, nullptr, nullptr), TERRAIN_ERROR_INVALID);
}

TEST_F(CProps, AreHitByCastsWhoseOptionsNameThem) {
  TerrainCastOptions options = initialised(terrain_init_cast_options);
  options.props = props;
  const TerrainVec3 start = {7, 7, 110};
  const TerrainVec3 delta = {0, 0, -100};
  const TerrainInput starts = {&start, TERRAIN_F32, 0};
  const TerrainInput deltas = {&delta, TERRAIN_F32, 0};
  TerrainHit hits[6] = {};
  terrain_raycast_with(map.get(), {7, 7, 110}, {0, 0, -100}, &options, &hits[0]);
  terrain_cast_sphere_with(map.get(), {7, 7, 110}, 1, {0, 0, -100}, &options, &hits[1]);
  terrain_cast_capsule_with(map.get(), {7, 7, 110}, {7, 8, 111}, 1, {0, 0, -100}, &options,
                            &hits[2]);
  terrain_raycasts_with(map.get(), 1, starts, deltas, &options, &hits[3]);
  terrain_cast_spheres_with(map.get(), 1, starts, 1, deltas, &options, &hits[4]);
  terrain_cast_capsules_with(map.get(), 1, starts, starts, 1, deltas, &options, &hits[5]);
  for (const TerrainHit& hit : hits) {
    EXPECT_NEAR(hit.point.z, 100, 1e-9);
    EXPECT_EQ(hit.prop.generation, added.id.generation);
  }
  EXPECT_EQ(terrain_line_of_sight_with(map.get(), {7, 7, 110}, {7, 7, 90}, &options),
            TERRAIN_BLOCKED);
  EXPECT_EQ(terrain_line_of_sight(map.get(), {7, 7, 110}, {7, 7, 90}), TERRAIN_CLEAR);
}

TEST_F(CProps, HoldACharacterThatWadesOnThem) {
  TerrainEnvironment environment = initialised(terrain_init_environment);
  environment.props = props;
  environment.has_water = 1;
  environment.water_level = 101;
  TerrainCharacterState state = {};
  state.position = {7, 7, 100};
  const TerrainCharacterInput input = {};
  EXPECT_EQ(terrain_move_character_with(map.get(), nullptr, &state, &input, 0.1, &environment),
            TERRAIN_OK);
  EXPECT_EQ(terrain_move_characters_with(map.get(), nullptr, 1, &state, &input, 0.1, &environment),
            0);
  EXPECT_EQ(state.stance, TERRAIN_WADING);
  EXPECT_EQ(state.material, 9);

  TerrainCharacterBytes bytes;
  TerrainCharacterState copy;
  ASSERT_EQ(terrain_character_to_bytes(&state, &bytes), TERRAIN_OK);
  ASSERT_EQ(terrain_character_from_bytes(&bytes, &copy), TERRAIN_OK);
  EXPECT_EQ(copy.stance, TERRAIN_WADING);
  EXPECT_EQ(copy.prop.generation, added.id.generation);
  EXPECT_FALSE(copy.on_plane);

  EXPECT_EQ(terrain_place_character_with(map.get(), nullptr, 7, 7, &environment, &state),
            TERRAIN_OK);
  EXPECT_EQ(state.stance, TERRAIN_DIVING);
  environment.water_level = NAN;
  TerrainError error;
  EXPECT_EQ(
      terrain_check_character_with(map.get(), nullptr, &state, &input, 0, &environment, &error),
      TERRAIN_ERROR_INVALID);
  EXPECT_NE(std::strstr(error.message, "water level"), nullptr);
}

TEST_F(CProps, BringABallToRest) {
  TerrainBallState ball = {};
  ball.position = {7, 7, 102};
  TerrainBallState other = ball;
  EXPECT_EQ(terrain_move_ball(map.get(), nullptr, &ball, 5, props), TERRAIN_OK);
  EXPECT_EQ(terrain_move_balls(map.get(), nullptr, 1, &other, 5, props), 0);
  EXPECT_EQ(ball.phase, TERRAIN_BALL_RESTING);
  EXPECT_NEAR(ball.position.z, 100.1, 1e-5);
  EXPECT_EQ(other.position.z, ball.position.z);
  EXPECT_EQ(ball.material, 9);

  TerrainBallSettings settings = initialised(terrain_init_ball_settings);
  settings.restitution = 2;
  TerrainError error;
  EXPECT_EQ(terrain_check_ball(map.get(), &settings, &ball, 0, nullptr, &error),
            TERRAIN_ERROR_INVALID);
  EXPECT_NE(std::strstr(error.message, "restitution"), nullptr);
  EXPECT_EQ(terrain_move_balls(nullptr, nullptr, 1, &ball, 0, nullptr), TERRAIN_ERROR_NULL);
}

}  // namespace
}  // namespace terrain::test
