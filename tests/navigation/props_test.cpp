// Walkable ground among props, on cells of any size.
#include "navigation/navigator.hpp"

namespace terrain::test {
namespace {

constexpr std::array spacings = {0.25, 1.0, 30.0};

/// A wall across a level world of 60 m, through its middle, with a gap there. It is turned by the
/// angle whose half has this tangent.
World world_with_a_doorway(double spacing, double width, double turn, const Layout& layout = {}) {
  World world = level_world(60, spacing, layout);
  const Vec3d along = Vec3d(1 - turn * turn, 2 * turn, 0) / (1 + turn * turn);
  for (const double side : {-1, 1}) {
    world.add_box(Vec3d(30, 32, 1) + along * (side * (30 + width / 2)), {60, 0.3, 4}, turn);
  }
  return world;
}

TEST(NavigationAmongProps, ADoorwayIsOpenIfTheCharacterFitsWhateverTheCells) {
  for (const double spacing : spacings) {
    for (const double turn : {0.0, 0.17, 0.41}) {
      for (const double width : {0.55, 0.7}) {
        const World world =
            world_with_a_doorway(spacing, width, turn, {.up = turn > 0.2 ? UpAxis::y : UpAxis::z});
        EXPECT_EQ(std::isnan(Navigator(world).walked_length({35, 10, 0}, {35, 55, 0})), width < 0.6)
            << spacing << ' ' << turn;
      }
    }
  }
}

TEST(NavigationAmongProps, ALintelClosesADoorwayToATallCharacter) {
  for (const double clear_height : {1.7, 1.9}) {
    World world = world_with_a_doorway(1, 1, 0);
    world.add_box({30, 32, clear_height + 0.5}, {2, 0.3, 1});
    EXPECT_EQ(std::isnan(Navigator(world).walked_length({35, 10, 0}, {35, 55, 0})),
              clear_height < 1.8);
  }
}

TEST(NavigationAmongProps, ATreeIsInTheWayWhateverTheCells) {
  for (const double spacing : spacings) {
    World world = level_world(60, spacing);
    world.add_cylinder({20, 20, 0}, 0.1, 10);
    Navigator navigator(world);
    EXPECT_EQ(check_straight_way(navigator.ground, {17, 20, 0}, {23, 20, 0}), Status::obstructed);
    const double shortest = 2 * std::hypot(3, 0.4);
    EXPECT_NEAR(navigator.walked_length({17, 20, 0}, {23, 20, 0}), shortest * 1.01,
                shortest * 0.01);
  }
}

TEST(NavigationAmongProps, AKerbIsSteppedOntoUpToTheStepHeight) {
  for (const double height : {0.1, 0.3, 0.35}) {
    World world = level_world(40);
    world.add_box({20, 20, 0}, {10, 10, 2 * height}, 0.2);
    EXPECT_EQ(std::isnan(Navigator(world).walked_length({5, 5, 0}, {20, 20, 1})), height > 0.3);
  }
}

TEST(NavigationAmongProps, StairsLeadToAFloorWithGroundBeneathIt) {
  for (const double spacing : spacings) {
    World world = level_world(60, spacing);
    world.add_box({33, 32, 2.9}, {6, 6, 0.2});
    for (int stair = 0; stair < 15; ++stair) {
      world.add_box({29.86 - 0.28 * stair, 32, 0}, {0.28, 1, 6 - 0.4 * stair});
    }
    Navigator navigator(world);
    EXPECT_NEAR(standing_place(navigator.ground, {34, 32, 1})->z(), 0, 1e-6);
    EXPECT_NEAR(standing_place(navigator.ground, {34, 32, 9})->z(), 3, 1e-6);
    // To the foot of the stairs, and back up them.
    EXPECT_NEAR(navigator.walked_length({34, 32, 0}, {34, 32, 3}), 17.5, 1.5) << spacing;
    EXPECT_DOUBLE_EQ(navigator.walked_length({33, 20, 0}, {33, 44, 0}), 24);
  }
}

TEST(NavigationAmongProps, ABridgeCrossesAChasmUntilItIsMovedAway) {
  World world = level_world(64);
  or_throw(set_holes(world.terrain, {28, 0, 8, 64}, Hole::both));
  const PropId bridge = world.add_box({32, 40, 0}, {12, 1, 0.2}).id;
  Navigator navigator(world);
  EXPECT_NEAR(navigator.walked_length({10, 40, 0}, {50, 40, 0}), 40, 0.01);
  or_throw(navigator.ground.repair(or_throw(world.props.move(bridge, {32, 10, 0}))));
  EXPECT_NEAR(navigator.walked_length({10, 40, 0}, {54, 40, 0}), 2 * std::hypot(18, 30) + 8, 2);
  EXPECT_TRUE(navigator.ground == world.build());
  or_throw(navigator.ground.repair(or_throw(world.props.remove(bridge))));
  EXPECT_EQ(navigator.find({10, 40, 0}, {50, 40, 0}).status, Status::unreachable);
  EXPECT_TRUE(navigator.ground == world.build());
}

TEST(NavigationAmongProps, ARepairRehearsesAgainEveryWayThatAChangeTouches) {
  Random random(6);
  World world = level_world(30);
  build_village(world, {0, 0, 30, 30}, random);
  const PropId crate = world.add_box({2, 2, 0}, {1, 1, 0.5}).id;
  WalkableGround ground = world.build();
  for (int count = 0; count < 4; ++count) {
    const double x = random.uniform(4, 26);
    or_throw(ground.repair(or_throw(world.props.move(crate, {x, 8.0 + count, 0.0}))));
    EXPECT_TRUE(ground == world.build()) << x;
  }
}

TEST(NavigationAmongProps, APropsMaterialCanKeepRoutesOffIt) {
  World world = level_world(40);
  world.material_costs = {1, std::numeric_limits<float>::infinity()};
  Prop flower_bed = Prop::box({20, 20, 0}, {3, 4, 0.1F});
  flower_bed.material = 1;
  or_throw(world.props.add(flower_bed));
  world.has_props = true;
  EXPECT_NEAR(Navigator(world).walked_length({14, 20, 0}, {26, 20, 0}), 16.4, 0.4);
}

}  // namespace
}  // namespace terrain::test
