// Walkable ground, routes and flow fields through the C interface.
#include <cmath>

#include "c_api/c_map.hpp"

namespace terrain::test {
namespace {

class CNavigation : public testing::Test {
 protected:
  void SetUp() override {
    settings.max_slope = 80;  // The plane is at 74.5°.
    ASSERT_EQ(terrain_build_walkable_ground(map.get(), &settings, nullptr, &ground, nullptr),
              TERRAIN_OK);
    ASSERT_EQ(terrain_create_route_search(ground, &search, nullptr), TERRAIN_OK);
  }
  void TearDown() override {
    terrain_destroy_route_search(search);
    terrain_destroy_walkable_ground(ground);
  }

  /// Cuts out the cells of column 16, from row 0 on.
  void cut(std::int32_t rows) {
    const std::vector<std::uint8_t> holes(static_cast<std::size_t>(rows), 3);
    TerrainDirtyRegion dirty;
    ASSERT_EQ(
        terrain_set_holes(map.get(), {16, 0, 1, rows}, holes.data(), holes.size(), &dirty, nullptr),
        TERRAIN_OK);
    ASSERT_EQ(terrain_repair_after_edit(ground, &dirty, nullptr), TERRAIN_OK);
  }

  CMap map = c_plane();
  TerrainCharacterSettings settings = initialised(terrain_init_character_settings);
  TerrainWalkableGround* ground = nullptr;
  TerrainRouteSearch* search = nullptr;
};

TEST_F(CNavigation, ACharacterFollowsARouteThatWasFoundOverSeveralCalls) {
  cut(20);
  TerrainRoute route;
  TerrainStatus status = terrain_find_route(search, {5, 5, 0}, {28, 5, 0}, false, 5, &route);
  EXPECT_EQ(status, TERRAIN_UNFINISHED);
  while (status == TERRAIN_UNFINISHED) {
    status = terrain_resume_route(search, &route);
  }
  ASSERT_EQ(status, TERRAIN_OK);
  EXPECT_NEAR(route.length, 2 * std::hypot(11, 15.4) + 1, 0.3);
  TerrainCharacterState state = {};
  state.position = route.waypoints[0].position;
  std::size_t next = 0;
  for (int step = 0; step < 2000 && next < route.waypoint_count; ++step) {
    TerrainCharacterInput input = {};
    terrain_follow_route(ground, route.waypoints, route.waypoint_count, &next, &state, 4, 0.05,
                         &input.velocity);
    terrain_move_character(map.get(), &settings, &state, &input, 0.05);
  }
  EXPECT_NEAR(state.position.x, 28, 0.01);
  EXPECT_NEAR(state.position.y, 5, 0.01);
}

TEST_F(CNavigation, EachMissHasItsStatus) {
  TerrainFlowField* field = nullptr;
  ASSERT_EQ(terrain_build_flow_field(ground, {28, 5, 0}, INFINITY, &field, nullptr), TERRAIN_OK);
  TerrainFlowStep step;
  EXPECT_EQ(terrain_flow_step_at(field, {5.5, 5.5, 0}, &step), TERRAIN_OK);
  EXPECT_GT(step.direction.x, 0.99);
  cut(32);
  EXPECT_EQ(terrain_flow_step_at(field, {5, 5, 0}, &step), TERRAIN_OUTDATED);
  terrain_destroy_flow_field(field);

  EXPECT_EQ(terrain_check_reach(ground, {5, 5, 0}, {28, 5, 0}), TERRAIN_UNREACHABLE);
  EXPECT_EQ(terrain_check_straight_way(ground, {5, 5, 0}, {28, 5, 0}), TERRAIN_OBSTRUCTED);
  TerrainVec3d place;
  EXPECT_EQ(terrain_standing_place(ground, {16.5, 5, 0}, &place), TERRAIN_HOLE);
  EXPECT_EQ(terrain_nearest_standing_place(ground, {-4, 5, 0}, 1, &place), TERRAIN_TOO_FAR);
  TerrainRoute route;
  EXPECT_EQ(terrain_find_route(search, {5, 5, 0}, {99, 5, 0}, true, SIZE_MAX, &route),
            TERRAIN_OUTSIDE);
  EXPECT_EQ(route.at_fault, TERRAIN_GOAL);
  EXPECT_EQ(route.waypoint_count, 2);
  EXPECT_EQ(terrain_check_reach(nullptr, {}, {}), TERRAIN_ERROR_NULL);

  TerrainNavigationOptions options = initialised(terrain_init_navigation_options);
  options.max_drop = -1;
  TerrainWalkableGround* refused = nullptr;
  TerrainError error;
  EXPECT_EQ(terrain_build_walkable_ground(map.get(), nullptr, &options, &refused, &error),
            TERRAIN_ERROR_INVALID);
  EXPECT_NE(std::string(error.message).find("max_drop"), std::string::npos);
}

}  // namespace
}  // namespace terrain::test
