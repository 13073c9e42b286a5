// Feet, wheels and paws on the ground.
#include "terrain/posing.hpp"

#include <Eigen/Geometry>
#include <cmath>

#include "character/conditions.hpp"
#include "support/oracle.hpp"
#include "terrain/edits.hpp"

namespace terrain::test {
namespace {

TestMap plane_of(double slope_x, double slope_y) {
  return map_of({.columns = 17, .rows = 17},
                [=](int column, int row) { return slope_x * (column - 8) + slope_y * (row - 8); });
}

std::vector<Vec3> contacts_on(const TestMap& map, std::initializer_list<Vec3d> offsets) {
  std::vector<Vec3> contacts;
  for (const Vec3d& offset : offsets) {
    contacts.emplace_back(map.swap_up(offset).cast<float>());
  }
  return contacts;
}

std::vector<Vec3> wheels_on(const TestMap& map) {
  return contacts_on(map, {{1.5, 1, -0.5}, {1.5, -1, -0.5}, {-1.5, 1, -0.5}, {-1.5, -1, -0.5}});
}

/// Where a contact ends up, with z up.
Vec3d posed(const TestMap& map, const RestingPose& pose, const Vec3& contact) {
  const Eigen::Quaterniond tilt(pose.tilt.w, pose.tilt.x, pose.tilt.y, pose.tilt.z);
  return map.swap_up(Vec3d(pose.position + tilt * contact.cast<double>()));
}

TEST(Feet, FollowTheSlopeAndLowerThePelvis) {
  for (const TestMap& map : relatives_of(plane_of(0.5, 0))) {
    const std::array soles = {map.swap_up(Vec3d(8.4, 8.1, 0)), map.swap_up(Vec3d(7.7, 7.9, 0.1))};
    std::array<Foothold, 2> feet;
    const Answer<float> drop = place_feet(map.build(), map.swap_up(Vec3d(8, 8, 0)), soles, feet);
    ASSERT_TRUE(drop);
    EXPECT_NEAR(*drop, 0.15, 1e-6);
    EXPECT_TRUE(is_near(map.swap_up(feet[0].target), {8.4, 8.1, 0.2}, 1e-6));
    EXPECT_TRUE(is_near(map.swap_up(feet[1].target), {7.7, 7.9, -0.05}, 1e-6));
    EXPECT_TRUE(is_near(map.swap_up(feet[0].normal), Vec3d(-1, 0, 2).normalized(), 1e-6));
  }
}

TEST(Feet, TiltNoFurtherThanTheAnkleAndStayWhereThereIsNoGroundInReach) {
  Terrain terrain = plane_of(2, 0).build();
  ASSERT_TRUE(set_holes(terrain, {7, 9, 2, 1}, Hole::both));
  ASSERT_TRUE(set_materials(terrain, {8, 8, 1, 1}, 5));
  const std::array<Vec3d, 4> soles = {{{8.1, 8.5, 0}, {8.3, 8, 0}, {7.7, 8, 0}, {8, 9.5, 0}}};
  std::array<Foothold, 4> feet;
  EXPECT_EQ(place_feet(terrain, {8, 8, 0}, soles, feet, {.max_tilt = 30}).value_or(-1), 0);
  EXPECT_TRUE(is_near(feet[0].normal, {-0.5, 0, std::sqrt(0.75)}, 1e-6));
  EXPECT_EQ(feet[0].material, 5);
  const std::array expected = {Status::ok, Status::too_far, Status::too_far, Status::hole};
  for (std::size_t foot = 0; foot < feet.size(); ++foot) {
    EXPECT_EQ(feet[foot].status, expected[foot]);
    EXPECT_EQ(feet[foot].target == soles[foot], foot > 0);
  }
  EXPECT_EQ(place_feet(terrain, {8, not_a_number, 0}, soles, feet).status(), Status::invalid);
  EXPECT_EQ(place_feet(terrain, {8, 8, 0}, soles, {}).status(), Status::invalid);
  EXPECT_EQ(place_feet(terrain, {8, 8, 0}, soles, feet, {.max_drop = -1}).status(),
            Status::invalid);
}

TEST(RestingPose, LiesFlatOnAPlaneWithEveryWheelTouching) {
  const Vec3d normal = Vec3d(-0.6, 0.4, 1).normalized();
  for (const TestMap& map : relatives_of(plane_of(0.6, -0.4))) {
    const std::vector<Vec3> wheels = wheels_on(map);
    const auto pose = resting_pose(map.build(), 8, 8, map.swap_up(Vec3d(3, 1, 0)), wheels,
                                   {.wheel_radius = 0.4F});
    ASSERT_TRUE(pose);
    EXPECT_TRUE(is_near(map.swap_up(pose->normal), normal, 1e-4));
    EXPECT_TRUE(is_near(map.swap_up(pose->position), {8, 8, 0.9 / normal.z()}, 1e-4));
    for (const Vec3& wheel : wheels) {
      EXPECT_NEAR(normal.dot(posed(map, *pose, wheel) - Vec3d(8, 8, 0)), 0.4, 1e-4);
    }
  }
}

TEST(RestingPose, OnRoughGroundHasTrueGapsAndNoneDeeperThanTheSuspension) {
  Random random(1);
  for (const TestMap& map : relatives_of(random_map({}))) {
    const Terrain terrain = map.build();
    const Oracle oracle(map);
    const std::vector<Vec3> wheels = wheels_on(map);
    for (int count = 0; count < cases(20); ++count) {
      const Vec3d place = map.random_point(random, -3);
      const float suspension = count % 2 == 0 ? 0 : 0.05F;
      std::array<float, 4> gaps{};
      const auto pose = resting_pose(terrain, place.x(), place.y(), random_direction(random),
                                     wheels, {.suspension = suspension, .gaps = gaps});
      ASSERT_TRUE(pose);
      for (std::size_t index = 0; index < wheels.size(); ++index) {
        const Vec3d wheel = posed(map, *pose, wheels[index]);
        EXPECT_NEAR(gaps[index], wheel.z() - *oracle.height_at(wheel.x(), wheel.y()), 1e-4);
      }
      EXPECT_GE(std::ranges::min(gaps), -suspension - 1e-6);
      EXPECT_LE(std::ranges::min(gaps), 1e-6);
    }
  }
}

TEST(RestingPose, OfABicycleIsUprightAcrossTheSlope) {
  const TestMap map = plane_of(0.5, 0.3);
  const auto pose =
      resting_pose(map.build(), 8, 8, {1, 0, 0}, contacts_on(map, {{1, 0, 0}, {-1, 0, 0}}));
  ASSERT_TRUE(pose);
  EXPECT_TRUE(is_near(pose->normal, Vec3d(-1, 0, 2).normalized(), 1e-5));
}

TEST(RestingPose, LeavesOutContactsOverNoGroundAndWaitsForTiles) {
  const TestMap map = map_of({.columns = 33, .rows = 17}, [](int, int) { return 1; });
  Terrain world = map.build_tiled(16);
  ASSERT_TRUE(set_holes(world, {9, 8, 1, 2}, Hole::both));
  ASSERT_TRUE(world.detach({1, 0}));
  const std::vector<Vec3> wheels = wheels_on(map);
  std::array<float, 4> gaps{};
  const auto pose = resting_pose(world, 8, 8, {1, 0, 0}, wheels, {.gaps = gaps});
  ASSERT_TRUE(pose);
  EXPECT_TRUE(is_near(pose->position, {8, 8, 1.5}, 1e-6));
  EXPECT_TRUE(std::isnan(gaps[0]));
  EXPECT_EQ(resting_pose(world, 15, 8, {1, 0, 0}, wheels).status(), Status::not_loaded);
  EXPECT_EQ(resting_pose(world, -9, 8, {1, 0, 0}, wheels).status(), Status::outside);
  EXPECT_EQ(resting_pose(world, 8, 8, {0, 0, 1}, wheels).status(), Status::invalid);
  EXPECT_EQ(resting_pose(world, 8, 8, {1, 0, 0}, {}).status(), Status::invalid);
  EXPECT_EQ(resting_pose(world, 8, 8, {1, 0, 0}, wheels, {.wheel_radius = -1}).status(),
            Status::invalid);
}

}  // namespace
}  // namespace terrain::test
