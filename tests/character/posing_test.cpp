// Feet, wheels and paws on the ground.
#include "terrain/posing.hpp"

#include <Eigen/Geometry>
#include <cmath>
#include <numbers>
#include <numeric>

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

std::vector<Vec3> crate_on(const TestMap& map) {
  return contacts_on(map, {{1, 1, -1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, -1}});
}

/// A plateau up to x = 8 that rises by `slope` along x, and then falls `fall` a metre for `depth`.
TestMap ledge_of(double spacing, double slope, double fall, double depth) {
  const int samples = static_cast<int>(16 / spacing) + 1;
  return map_of({.columns = samples, .rows = samples, .spacing_x = spacing, .spacing_y = spacing},
                [=](int column, int) {
                  const double past = column * spacing - 8;
                  return past <= 0 ? slope * past : std::max(-fall * past, -depth);
                });
}

TEST(RestingPose, OfACrateOverACliffIsThatOfTheLedgeWhileItsMiddleIsOnIt) {
  for (const TestMap& ledge :
       {ledge_of(1, 0, 10, 10), ledge_of(0.25, 0, 40, 10), ledge_of(1, 0, 2, 10),
        ledge_of(0.5, 0, 4, 2), ledge_of(1, 0, not_a_number, 0)}) {
    for (const TestMap& map : relatives_of(ledge)) {
      const Terrain terrain = map.build();
      for (const double inside : {0.99, 0.9, 0.7, 0.3, 0.05}) {
        SCOPED_TRACE(map.name + ", " + std::to_string(inside) + " inside");
        std::array<float, 4> gaps{};
        const auto pose =
            resting_pose(terrain, 8 - inside, 8.3, {1, 0, 0}, crate_on(map), {.gaps = gaps});
        ASSERT_TRUE(pose);
        EXPECT_TRUE(is_near(map.swap_up(pose->normal), {0, 0, 1}, 1e-5));
        EXPECT_NEAR(map.swap_up(pose->position).z(), 1, 1e-5);
        EXPECT_FALSE(gaps[0] < 0.01);  // Or NaN, over a void.
        EXPECT_NEAR(gaps[2], 0, 1e-5);
      }
    }
  }
}

TEST(RestingPose, OverACliffFollowsASlopingLedgeAndHoldsWithOneCornerOut) {
  const TestMap sloping = ledge_of(0.5, -0.2, 20, 10);
  const auto pose = resting_pose(sloping.build(), 7.5, 8, {1, 0, 0}, crate_on(sloping));
  EXPECT_TRUE(is_near(pose->normal, Vec3d(0.2, 0, 1).normalized(), 1e-4));

  const TestMap level = ledge_of(0.5, 0, 20, 10);
  const auto diamond = contacts_on(level, {{1.4, 0, 0}, {0, 1.4, 0}, {-1.4, 0, 0}, {0, -1.4, 0}});
  for (const float radius : {0.0F, 0.3F}) {
    const auto turned =
        resting_pose(level.build(), 7.5, 8, {1, 1, 0}, diamond, {.wheel_radius = radius});
    EXPECT_TRUE(is_near(turned->normal, {0, 0, 1}, 1e-5));
    EXPECT_NEAR(turned->position.z(), radius, 1e-5);
  }
}

TEST(RestingPose, GoesDownAKerbAndTipsOnceItsMiddleIsPastTheBrink) {
  const TestMap kerb = ledge_of(0.125, 0, 2, 0.25);
  const auto astride = resting_pose(kerb.build(), 7.9, 8, {1, 0, 0}, wheels_on(kerb));
  EXPECT_NEAR(astride->normal.x(), 0.25 / 3, 1e-4);

  const TestMap cliff = ledge_of(1, 0, 2, 20);
  EXPECT_GT(resting_pose(cliff.build(), 8.3, 8, {1, 0, 0}, crate_on(cliff))->normal.x(), 0.5);
}

/// Ground that rises by `slope` along x up to x = 8, and then `rise` a metre for `height`.
TestMap cliff_of(double slope, double rise, double height) {
  return map_of({.columns = 65, .rows = 65, .spacing_x = 0.25, .spacing_y = 0.25},
                [=](int column, int) {
                  const double past = column * 0.25 - 8;
                  return past <= 0 ? slope * past : std::min(rise * past, height);
                });
}

TEST(RestingPose, StaysLevelAtTheFootOfACliffUntilItIsWellInside) {
  for (const TestMap& cliff : {cliff_of(0, 1.73, 10), cliff_of(0, 5.67, 10), cliff_of(0, 40, 2)}) {
    for (const TestMap& map : relatives_of(cliff)) {
      const Terrain terrain = map.build();
      const auto crate_at = [&](double past, Strided<float> gaps) {
        return resting_pose(terrain, 7 + past, 8.3, {1, 0, 0}, crate_on(map), {.gaps = gaps});
      };
      for (const double past : {-0.01, 0.001, 0.01, 0.1, 0.24}) {
        SCOPED_TRACE(map.name + ", " + std::to_string(past) + " past");
        std::array<float, 4> gaps{};
        const auto pose = crate_at(past, gaps);
        ASSERT_TRUE(pose);
        EXPECT_TRUE(is_near(map.swap_up(pose->normal), {0, 0, 1}, 1e-4));
        EXPECT_NEAR(map.swap_up(pose->position).z(), 1, 1e-4);
        EXPECT_EQ(gaps[0]<-1e-3, past> 0);
        EXPECT_NEAR(gaps[2], 0, 1e-4);
      }
      for (const double past : {0.26, 0.6, 0.95}) {
        EXPECT_EQ(crate_at(past, {}).status(), Status::too_far) << past;
      }
    }
  }
}

TEST(RestingPose, FollowsTheGroundAtACliffsFootAtAnyHeadingWithOrWithoutWheels) {
  Random random(4);
  for (const double slope : {-0.3, 0.0, 0.3}) {
    const TestMap map = cliff_of(slope, 5.67, 10);
    const Terrain terrain = map.build();
    Tally touched(0.03);
    for (int count = 0; count < cases(300); ++count) {
      const Eigen::AngleAxisd turn(random.uniform(0, 7), Vec3d::UnitZ());
      std::vector<Vec3> wheels = wheels_on(map);
      for (Vec3& wheel : wheels) {
        wheel = (turn * wheel.cast<double>()).cast<float>();
      }
      const double x = random.uniform(5.5, 7.5);
      std::array<float, 4> gaps{};
      const auto pose = resting_pose(terrain, x, 8, Vec3d(turn * Vec3d::UnitX()), wheels,
                                     {.wheel_radius = count % 2 == 0 ? 0 : 0.35F, .gaps = gaps});
      touched.admits(pose && std::ranges::min(gaps) < -0.01);
      if (pose) {
        ASSERT_TRUE(is_near(pose->normal, Vec3d(-slope, 0, 1).normalized(), 1e-3))
            << slope << ' ' << count;
      } else {
        ASSERT_GT(x, 6);
      }
    }
  }
}

TEST(RestingPose, ClimbsAKerb) {
  const TestMap kerb = cliff_of(0, 2, 0.25);
  const auto astride = resting_pose(kerb.build(), 8, 8, {1, 0, 0}, wheels_on(kerb));
  EXPECT_NEAR(astride->normal.x(), -0.25 / 3, 1e-4);
}

TEST(RestingPose, IsNotTiltedByAContactOverAPitThatTheOthersSpan) {
  const TestMap map = map_of({.columns = 17, .rows = 17}, [](int column, int row) {
    return column == 9 && row == 9 ? -0.4 : 0;
  });
  std::vector<Vec3> contacts;
  for (const float y : {-1.0F, 0.0F, 1.0F}) {
    contacts.insert(contacts.end(), {{-1, y, 0}, {0, y, 0}, {1, y, 0}});
  }
  const auto pose = resting_pose(map.build(), 8, 8, {1, 0, 0}, contacts);
  EXPECT_TRUE(is_near(pose->normal, {0, 0, 1}, 1e-5));
  EXPECT_NEAR(pose->position.z(), 0, 1e-5);
}

/// Whether the contacts that touch surround the middle of all of them, seen from above.
bool is_held(std::span<const Vec3> contacts, std::span<const float> gaps) {
  const Vec3 middle = std::accumulate(contacts.begin(), contacts.end(), Vec3(0, 0, 0)) /
                      static_cast<float>(contacts.size());
  for (int degrees = 0; degrees < 360; ++degrees) {
    const Vec3d outwards(std::cos(degrees * std::numbers::pi / 180),
                         std::sin(degrees * std::numbers::pi / 180), 0);
    double farthest = -infinity;
    for (std::size_t index = 0; index < contacts.size(); ++index) {
      if (gaps[index] < 1e-3) {
        farthest = std::max(farthest, outwards.dot((contacts[index] - middle).cast<double>()));
      }
    }
    if (farthest < -0.02) {
      return false;
    }
  }
  return true;
}

TEST(RestingPose, OfARigidBodyOnHillsIsHeldOnEverySide) {
  const TestMap map = random_map({.layout = {.columns = 40, .rows = 40, .height_scale = 0.5}});
  const Terrain terrain = map.build();
  Random random(2);
  for (int count = 0; count < cases(200); ++count) {
    std::vector<Vec3> contacts(3 + random.below(30));
    for (Vec3& contact : contacts) {
      contact = Vec3d(random.uniform(-2, 2), random.uniform(-1, 1), -0.5).cast<float>();
    }
    // A sliver of a footprint may have no rest short of falling over.
    contacts[0].head<2>() << -2, -1;
    contacts[1].head<2>() << -1.5F, 1;
    contacts[2].x() = 2;
    const Vec3d place = map.random_point(random, -4);
    std::vector<float> gaps(contacts.size());
    ASSERT_TRUE(resting_pose(terrain, place.x(), place.y(), {1, 0, 0}, contacts, {.gaps = gaps}))
        << count;
    ASSERT_GE(std::ranges::min(gaps), -1e-6);
    ASSERT_TRUE(is_held(contacts, gaps)) << count;
  }
}

TEST(RestingPose, OfASliverIsBalancedOrAMiss) {
  const TestMap map = random_map({.layout = {.columns = 40, .rows = 40, .height_scale = 0.5}});
  const Terrain terrain = map.build();
  Random random(5);
  Tally settled(0.9);
  for (int count = 0; count < cases(10000); ++count) {
    std::vector<Vec3> contacts(3 + random.below(3));
    const double width = count % 2 == 0 ? 1 : 0.1;
    for (Vec3& contact : contacts) {
      contact = Vec3d(random.uniform(-2, 2), random.uniform(-width, width), -0.5).cast<float>();
    }
    const Vec3d place = map.random_point(random, -4);
    std::vector<float> gaps(contacts.size());
    const auto pose =
        resting_pose(terrain, place.x(), place.y(), {1, 0, 0}, contacts, {.gaps = gaps});
    if (settled.admits(pose.has_value()) && std::ranges::max(gaps) >= 1e-3) {
      EXPECT_TRUE(is_held(contacts, gaps))
          << count << ": up is " << text_of(pose->normal.cast<double>()) << ", gaps "
          << testing::PrintToString(gaps);
    }
  }
}

TEST(RestingPose, SettlesOnEveryKindOfGround) {
  for (const Relief relief : {Relief::smooth, Relief::stepped, Relief::spiky}) {
    const TestMap map = random_map({.relief = relief, .voids = true});
    const Terrain terrain = map.build();
    const Oracle oracle(map);
    Random random(3);
    // Between needles and sheer walls, a few bodies would fall over.
    Tally settled(relief == Relief::smooth ? 1 : 0.99);
    Tally outside_cliffs(relief == Relief::smooth ? 1 : 0.6);
    for (int count = 0; count < cases(300); ++count) {
      const Vec3d place = map.random_point(random);
      const auto pose = resting_pose(terrain, place.x(), place.y(), random_direction(random),
                                     wheels_on(map), {.wheel_radius = count % 2 == 0 ? 0 : 0.4F});
      const double reach = 2.5;
      const auto around = oracle.heights_in(
          {place.x() - reach, place.y() - reach, place.x() + reach, place.y() + reach});
      const auto middle = oracle.height_at(place.x(), place.y());
      const bool may_be_in_cliff = middle && around->highest - *middle > 0.9;
      settled.admits(outside_cliffs.admits(pose.status() != Status::too_far) || may_be_in_cliff);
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
