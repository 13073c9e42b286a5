// What searches, fields and crowds do when their ground is repaired, replaced or outgrown.
#include "navigation/navigator.hpp"
#include "support/allocation_counter.hpp"
#include "terrain/crowd.hpp"

namespace terrain::test {
namespace {

/// 320 m wide, with a ridge along x = 50 that ends at y = 70.
World wide_world() {
  return world_of("", 320, 1, [](double x, double y) { return x == 50 && y <= 70 ? 5 : 0; });
}

void cut_holes(World& world, WalkableGround& ground, const GridRect& cells) {
  const std::uint64_t revision = ground.revision();
  or_throw(ground.repair(or_throw(set_holes(world.terrain, cells, Hole::both))));
  ASSERT_GT(ground.revision(), revision);
}

TEST(ChangingGround, ASearchWithABudgetFinishesThoughSomeoneDigsFarAwayInEveryFrame) {
  World world = wide_world();
  Navigator navigator(world);
  const double length = navigator.find({10, 10, 0}, {90, 10, 0}).length;
  Route route = navigator.find({10, 10, 0}, {90, 10, 0}, {.budget = 5});
  int frames = 0;
  for (; route.status == Status::unfinished && frames < 300; ++frames) {
    cut_holes(world, navigator.ground, {frames, 300, 1, 1});
    route = navigator.search.resume();
  }
  EXPECT_GT(frames, 5);
  EXPECT_EQ(route.length, length);
}

TEST(ChangingGround, ARepairAtAnyMomentOfASearchLeavesNoRouteThroughTheChange) {
  for (int calls = 0; calls < 60; calls += 3) {
    World world = world_with_a_ridge(70);
    Navigator navigator(world);
    navigator.find({10, 10, 0}, {90, 10, 0}, {.budget = 1});
    for (int call = 0; call < calls; ++call) {
      navigator.search.resume();
    }
    cut_holes(world, navigator.ground, {49, 70, 2, 15});
    Route route;
    do {
      route = navigator.search.resume();
    } while (route.status == Status::unfinished);
    EXPECT_GT(route.length, 2 * std::hypot(39, 75));
  }
}

TEST(ChangingGround, ASearchForTheNearestPointGoesToTheGoalOnceAFarRepairOpensTheWay) {
  for (int calls = 0, longest = 1; calls < longest; calls += 1 + calls / 2) {
    World world =
        world_of("", 320, 1, [](double x, double y) { return x == 30 && y <= 20 ? 5 : 0; });
    or_throw(set_holes(world.terrain, {50, 0, 1, 320}, Hole::both));
    Navigator navigator(world);
    const auto begin = [&] {
      return navigator.find({10, 10, 0}, {90, 10, 0}, {.or_nearest = true, .budget = 1});
    };
    longest = 0;
    for (Route route = begin(); route.status == Status::unfinished; ++longest) {
      route = navigator.search.resume();
    }
    Route route = begin();
    for (int call = 0; call < calls; ++call) {
      route = navigator.search.resume();
    }
    or_throw(
        navigator.ground.repair(or_throw(set_holes(world.terrain, {50, 300, 1, 5}, Hole::none))));
    while (route.status == Status::unfinished) {
      route = navigator.search.resume();
    }
    EXPECT_EQ(route.status, Status::ok) << calls;
  }
}

TEST(ChangingGround, AFieldOutlastsRepairsThatAreFartherFromItsGoalThanThePlaceAskedAbout) {
  World world = wide_world();
  WalkableGround ground = world.build();
  const FlowField whole = or_throw(FlowField::build(ground, world.at(60, 50)));
  const FlowField small = or_throw(FlowField::build(ground, world.at(60, 50), 60));
  const Waypoint target = whole.step_at(world.at(40, 50))->target;
  cut_holes(world, ground, {250, 250, 4, 4});
  EXPECT_EQ(whole.step_at(world.at(40, 50)).value_or_nan().target, target);
  EXPECT_EQ(whole.step_at(world.at(300, 300)).status(), Status::outdated);
  EXPECT_EQ(whole.step_at(world.at(245, 245)).status(), Status::outdated);
  EXPECT_TRUE(small.step_at(world.at(40, 50)));
  EXPECT_EQ(small.step_at(world.at(300, 300)).status(), Status::too_far);
}

TEST(ChangingGround, ItsUsersNoticeWhenAnotherIsAssignedToIt) {
  const World before = level_world(100);
  const World after = world_with_a_ridge(70);
  Navigator navigator(before);
  Navigator other(after);
  const FlowField field = or_throw(FlowField::build(navigator.ground, before.at(90, 10)));
  CrowdSteering crowd = or_throw(CrowdSteering::make(navigator.ground, 1));
  std::vector<CharacterState> states = {{.position = {5, 5, 0}}};
  std::vector<CrowdMember> members(1);
  const Route old_route = navigator.find({10, 10, 0}, {90, 10, 0});
  const std::uint64_t revision = navigator.ground.revision();
  EXPECT_TRUE(crowd.step(states, members, 0.1));

  navigator.ground = std::move(other.ground);
  EXPECT_GT(navigator.ground.revision(), revision);
  EXPECT_EQ(old_route.waypoints.back().position, Vec3d(90, 10, 0));
  EXPECT_GT(navigator.search.resume().length, 140);
  EXPECT_GT(other.find({10, 10, 0}, {90, 10, 0}).length, 140);
  EXPECT_EQ(field.step_at(before.at(10, 10)).status(), Status::outdated);
  EXPECT_TRUE(crowd.step(states, members, 0.1));

  WalkableGround spare = before.build();
  std::swap(navigator.ground, spare);
  EXPECT_FALSE(crowd.step(states, members, 0.1));
  std::swap(navigator.ground, spare);
  EXPECT_TRUE(crowd.step(states, members, 0.1));

  { const WalkableGround last_owner = std::move(navigator.ground); }
  EXPECT_EQ(navigator.find({10, 10, 0}, {90, 10, 0}).status, Status::invalid);
  EXPECT_FALSE(crowd.step(states, members, 0.1));
}

TEST(ChangingGround, ASearchAllocatesNothingInAMazeThatWasDugAfterItWasMade) {
  World world = level_world(256);
  Navigator navigator(world);
  for (std::int32_t row = 3; row < 253; row += 4) {
    cut_holes(world, navigator.ground, {row % 8 == 3 ? 0 : 4, row, 252, 1});
  }
  for (std::int32_t column = 3; column < 250; column += 4) {
    cut_holes(world, navigator.ground, {column, 252, 1, 2});
  }
  const std::size_t before = allocation_count();
  const Route route = navigator.find({1, 1, 0}, {1, 255, 0});
  EXPECT_EQ(allocation_count(), before);
  // Each of the 62 corridors between its walls is 248 m from gap to gap.
  EXPECT_NEAR(route.length, 64 * 250, 200);
}

TEST(ChangingGround, ARouteLongerThanASectionIsWholeAndAllocatesNothing) {
  World world = level_world(256);
  for (std::int32_t column = 7; column < 250; column += 8) {
    or_throw(set_holes(world.terrain, {column, column % 16 == 7 ? 0 : 4, 1, 252}, Hole::both));
  }
  Navigator navigator(world);
  const std::size_t before = allocation_count();
  const Route route = navigator.find({1, 1, 0}, {255, 1, 0});
  EXPECT_EQ(allocation_count(), before);
  EXPECT_NEAR(route.length, 32 * 250, 100);
  EXPECT_EQ(walk(navigator.ground, route.waypoints, {7, 0.1}), "");
}

TEST(ChangingGround, ALegThatAnUntoldPropBlocksIsNeverPartOfARoute) {
  World world = world_with_a_ridge(70);
  world.add_cylinder({5, 95, 0}, 0.3, 10);
  Navigator navigator(world);
  const PropChange wall = world.add_box({50, 85, 0}, {1, 32, 10});
  EXPECT_EQ(navigator.find({10, 10, 0}, {90, 10, 0}).status, Status::outdated);
  or_throw(navigator.ground.repair(wall));
  EXPECT_EQ(navigator.find({10, 10, 0}, {90, 10, 0}).status, Status::unreachable);
}

}  // namespace
}  // namespace terrain::test
