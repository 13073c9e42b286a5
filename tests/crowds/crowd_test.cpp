// Crowds in the places where they jam. Each runs by flow field and by route.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "crowds/throng.hpp"

namespace terrain::test {
namespace {

void expect_all_arrive(Throng& throng, double most_seconds, double dt = 1.0 / 30) {
  const Journey journey = throng.run(most_seconds, dt);
  EXPECT_EQ(journey.arrived, throng.members.size());
  EXPECT_LE(journey.deepest_overlap, rounding);
  EXPECT_EQ(journey.off_their_feet, 0U);
  EXPECT_EQ(journey.lost, 0U);
  EXPECT_EQ(journey.squeezing, 0U);
}

/// With no squeezing, so that right of way alone has to clear each jam.
constexpr CrowdSettings strict = {.patience = std::numeric_limits<float>::infinity()};

class Crowds : public testing::TestWithParam<Guide> {
 protected:
  /// Two blocks that face each other across x = 32, and want to change sides.
  static void expect_sides_change(World world, int each, double distance, double most_seconds,
                                  double dt = 1.0 / 30) {
    Throng throng(std::move(world), strict);
    const int across = each < 100 ? 5 : 20;
    throng.add_block(32 - distance, 32, each, across, -1, throng.bound_for(54, 32, GetParam()));
    throng.add_block(32 + distance, 32, each, across, 1, throng.bound_for(10, 32, GetParam()));
    expect_all_arrive(throng, most_seconds, dt);
    for (int member = 0; member < 2 * each; ++member) {
      EXPECT_LT(throng.distance(member, member < each ? 54 : 10, 32), 10) << member;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(By, Crowds, testing::Values(Guide::field, Guide::route),
                         [](const auto& guide) { return guide.index == 0 ? "Field" : "Route"; });

TEST_P(Crowds, ALoneMemberWalksToItsGoalAtItsSpeed) {
  Throng throng(level_world(64));
  throng.add(10, 32.5, throng.bound_for(40, 32.5, GetParam()));
  EXPECT_NEAR(throng.run(60).seconds, 30 / 3.0, 0.5);
  EXPECT_LT(throng.distance(0, 40, 32.5), 0.02);
}

TEST_P(Crowds, HundredsPassADoorwayFromOneSide) {
  Throng throng(wall_with_opening(1.2, 0.3), strict);
  throng.add_block(28, 32, 200, 20, -1, throng.bound_for(48, 32, GetParam()));
  expect_all_arrive(throng, 200);
  for (std::size_t member = 0; member < 200; ++member) {
    EXPECT_GT(throng.place_of(member).x(), 36) << member;
  }
}

TEST_P(Crowds, HundredsPassADoorwayFromBothSides) {
  expect_sides_change(wall_with_opening(1.2, 0.3), 100, 4, 300);
}

TEST_P(Crowds, TwoFilesTakeTurnsInACorridorThatHoldsOne) {
  expect_sides_change(wall_with_opening(0.9, 12), 20, 8, 200);
}

TEST_P(Crowds, TwoStreamsPassInACorridorAtAnyRate) {
  for (const double dt : {1.0 / 144, 0.25}) {
    expect_sides_change(wall_with_opening(2, 12), 15, 8, 100, dt);
  }
}

TEST_P(Crowds, NobodyIsPushedOffABridge) {
  for (const int width : {1, 2}) {
    expect_sides_change(chasm_with_bridge(width, {.up = UpAxis::y}), 25, 8, 200);
  }
}

TEST_P(Crowds, ManyGatherInADiscAroundOneGoalAndStandStill) {
  Throng throng(level_world(64));
  throng.add_block(20, 32, 200, 20, -1, throng.bound_for(45, 32, GetParam()));
  expect_all_arrive(throng, 60);
  // Packed at their spacing, they would fill a radius of 5.6.
  for (std::size_t member = 0; member < 200; ++member) {
    EXPECT_LT(throng.distance(member, 45, 32), 9) << member;
  }
  for (int step = 0; step < 90; ++step) {
    throng.run(1.0 / 30);
  }
  const std::vector<CharacterState> before = throng.states;
  throng.run(1.0 / 30);
  EXPECT_EQ(throng.states, before);
}

TEST_P(Crowds, MoreThanFitAtAGoalInACorridorStillArrive) {
  Throng throng(wall_with_opening(1.5, 12));
  throng.add_block(22, 32, 60, 10, -1, throng.bound_for(32, 32, GetParam()));
  expect_all_arrive(throng, 120);
}

TEST_P(Crowds, MembersGoAroundACraterThatIsDugOnTheirWay) {
  Throng throng(level_world(64));
  throng.add_block(10, 32, 20, 5, -1, throng.bound_for(54, 32, GetParam()));
  throng.run(2);
  const DirtyRegion pit =
      or_throw(set_heights(throng.world.terrain, {28, 26, 8, 12}, std::vector<float>(96, -10)));
  or_throw(throng.ground.repair(pit));
  expect_all_arrive(throng, 60);
}

TEST_P(Crowds, AMemberThatIsThrownBehindAWallFindsItsWayAgain) {
  Throng throng(wall_with_opening(1.2, 0.3));
  throng.add(36, 20, throng.bound_for(50, 20, GetParam()));
  throng.run(1);
  throng.states[0] = {.position = {31.54, 20, 1}};
  EXPECT_EQ(throng.run(30).arrived, 1U);
  EXPECT_LT(throng.distance(0, 50, 20), 0.02);
}

TEST_P(Crowds, MembersCrossAVillageOverItsKerbsAndStairs) {
  Random random(3);
  World world = level_world(64);
  build_village(world, {16, 8, 48, 56}, random);
  Throng throng(std::move(world));
  throng.scatter(40, {2, 16, 10, 48}, throng.bound_for(59, 32, GetParam()), random);
  throng.scatter(40, {54, 16, 62, 48}, throng.bound_for(5, 32, GetParam()), random);
  expect_all_arrive(throng, 120);
}

TEST_P(Crowds, MembersTakeTurnsToDropOffALedge) {
  World world = world_of("ledge", 64, 1, [](double x, double) { return x < 32 ? 2 : 0; });
  world.max_drop = 3;
  Throng throng(std::move(world));
  throng.add_block(26, 32, 20, 5, -1, throng.bound_for(50, 32, GetParam()));
  EXPECT_EQ(throng.run(90).arrived, 20U);
}

TEST(Crowd, ARingChangesPlacesThroughItsMiddle) {
  Throng throng(level_world(64), strict);
  for (int member = 0; member < 100; ++member) {
    const double x = 20 * std::cos(member * std::numbers::pi / 50);
    const double y = 20 * std::sin(member * std::numbers::pi / 50);
    throng.add(32 + x, 32 + y, throng.bound_for(32 - x, 32 - y, Guide::route));
  }
  expect_all_arrive(throng, 45);
  for (std::size_t member = 0; member < 100; ++member) {
    const Vec3d goal = throng.members[member].goal.value_or(Vec3d::Zero());
    EXPECT_LT(throng.distance(member, goal.x(), goal.y()), 0.65);
  }
}

TEST(Crowd, IdlersMakeWayAndOneWithoutSpeedDoesNot) {
  Throng throng(wall_with_opening(1.2, 0.3), strict);
  throng.add(20, 32, throng.bound_for(44, 32, Guide::route));
  throng.add(26, 32, {.speed = 0});
  throng.add(32, 32, {});
  const Journey journey = throng.run(15);
  EXPECT_EQ(journey.arrived, 1U);
  EXPECT_LE(journey.deepest_overlap, rounding);
  EXPECT_EQ(throng.distance(1, 26, 32), 0);
}

TEST(Crowd, OnlyPatienceGetsAMemberPastOneThatCannotMakeWay) {
  for (const bool may_squeeze : {false, true}) {
    Throng throng(wall_with_opening(0.9, 12), may_squeeze ? CrowdSettings{} : strict);
    throng.add(20, 32, throng.bound_for(44, 32, Guide::route));
    throng.add(32, 32, {.speed = 0});
    const Journey journey = throng.run(20);
    EXPECT_EQ(journey.arrived, may_squeeze ? 1U : 0U);
    EXPECT_EQ(journey.deepest_overlap > rounding, may_squeeze);
    EXPECT_EQ(journey.squeezing > 0, may_squeeze);
  }
}

TEST(Crowd, AConvoySqueezesThroughInTheWakeOfItsFirst) {
  Throng throng(wall_with_opening(0.9, 12));
  throng.add_block(24, 32, 30, 3, -1, throng.bound_for(54, 32, Guide::field));
  throng.add(32, 32, {.speed = 0});
  // One after the other, their patience alone would take 90 s.
  EXPECT_EQ(throng.run(50).arrived, 30U);
}

TEST(Crowd, MembersThatAreAllPutInOnePlaceComeApart) {
  Throng throng(level_world(64));
  throng.add_block(20, 32, 100, 10, 0, throng.bound_for(50, 32, Guide::field));
  EXPECT_EQ(throng.run(60).arrived, 100U);
  EXPECT_LT(throng.deepest_overlap(), 0.3 / 16);
}

TEST(Crowd, IdlersInACrookedPassageWalkOutAheadOfOneThatComesThrough) {
  World world = level_world(64);
  // It is 0.9 wide: east from x = 26 to 32, back south-west, with a stub at the bend.
  world.add_box({30, 33.45, 1}, {8, 2, 4});
  world.add_box({28.775, 28.775, 1}, {5.55, 5.55, 4});
  world.add_box({33.45, 28.775, 1}, {2, 5.55, 4});
  world.add_box({33.85, 32, 1}, {2, 1, 4});
  Throng throng(std::move(world));
  throng.add(27, 32, throng.bound_for(32, 27, Guide::route));
  for (const double x : {29.0, 30.0, 31.0}) {
    throng.add(x, 32, {});
  }
  const Journey journey = throng.run(30);
  EXPECT_EQ(journey.arrived, 1U);
  EXPECT_EQ(journey.squeezing, 0U);
  EXPECT_LE(journey.deepest_overlap, rounding);
}

TEST(Crowd, LostSwimmersKeepApartOnTheirWayToTheShore) {
  World world = world_of("beach", 64, 1, [](double x, double) { return (x - 32) / 3; });
  world.water_level = 0;
  Throng throng(std::move(world));
  throng.add_block(24, 32, 24, 4, -0.8, throng.bound_for(50, 32, Guide::route));
  for (CharacterState& state : throng.states) {
    state.position.z() = -1.3;
  }
  const Journey journey = throng.run(60);
  EXPECT_GT(journey.lost, 0U);
  EXPECT_EQ(journey.arrived, 24U);
  EXPECT_LT(journey.deepest_overlap, 0.3 / 16);
}

TEST(Crowd, LostMembersThatAreInOnePlaceComeApart) {
  for (const bool is_wet : {false, true}) {
    World world = level_world(64);
    world.water_level = is_wet ? 5 : -5;
    world.material_costs = {std::numeric_limits<float>::infinity()};
    Throng throng(std::move(world));
    throng.add_block(20, 32, 10, 10, 0, {.goal = Vec3d(50, 32, 0)});
    throng.run(15);
    EXPECT_EQ(std::ranges::count(throng.members, Activity::lost, &CrowdMember::activity), 10);
    EXPECT_LT(throng.deepest_overlap(), 0.3 / 16) << is_wet;
  }
}

TEST(Crowd, MembersOnDifferentFloorsDoNotMeet) {
  World world = level_world(64);
  world.add_box({32, 32, 2.5}, {20, 20, 0.2});
  Throng throng(std::move(world));
  throng.add(26, 32, {.goal = Vec3d(38, 32, 0)});
  throng.add(38, 32, {.goal = Vec3d(26, 32, 2.6)});
  throng.states[1] = {.position = {38, 32, 2.6}};
  throng.run(2.1);
  EXPECT_EQ(throng.place_of(0).y(), 32);
  EXPECT_EQ(throng.place_of(1).y(), 32);
  EXPECT_GT(throng.place_of(0).x(), throng.place_of(1).x());
}

#ifdef TERRAIN_CAN_LOAD
TEST(Crowd, CrossesTheIslandFromFourSides) {
  Throng throng(island());
  cross_island(throng, 80, 1);
  expect_all_arrive(throng, 400, 0.075);
}

// The way leads through crooked cracks that hold one, with nooks beside them.
TEST(Crowd, TwoStreamsPassTheIslandsCliffsWithoutSqueezing) {
  Throng throng(island());
  Random random(1);
  const auto send = [&](const Extent& from, double x, double y) {
    const Vec3d goal = nearest_standing_place(throng.ground, Vec3d(x, y, 0), 50).value_or_nan();
    for (const Guide guide : {Guide::field, Guide::route}) {
      throng.scatter(30, from, throng.bound_for(goal.x(), goal.y(), guide), random);
    }
  };
  send({320, 70, 350, 100}, 415, 190);
  send({400, 150, 430, 180}, 315, 75);
  expect_all_arrive(throng, 400);
}

/// Up to eight members that touch each other, by a wall of the island's western cracks.
void wedge_in(Throng& throng, std::span<const CrowdMember> orders, Random& random) {
  const auto is_open = [&](double x, double y) {
    return is_open_ground(throng.ground, throng.world.at(x, y));
  };
  const auto add_if_free = [&](double x, double y) {
    bool is_free = is_open(x, y) && check_reach(throng.ground, throng.world.at(x, y),
                                                orders[0].field->goal()) == Status::ok;
    for (std::size_t other = 0; other < throng.states.size(); ++other) {
      is_free = is_free && throng.distance(other, x, y) > 0.6001;
    }
    if (is_free) {
      throng.add(x, y, orders[random.below(static_cast<int>(orders.size()))]);
    }
  };
  throng.states.clear();
  throng.members.clear();
  while (throng.states.empty()) {
    const double x = random.uniform(100, 128);
    const double y = random.uniform(319, 329);
    if (!is_open(x - 0.15, y) || !is_open(x + 0.15, y)) {
      add_if_free(x, y);
    }
  }
  for (int tries = 0; tries < 1000 && throng.states.size() < 8; ++tries) {
    const Vec3d beside = throng.place_of(random.below(static_cast<int>(throng.states.size())));
    const Vec3d way = Vec3d(random.uniform(-1, 1), random.uniform(-1, 1), 0).normalized();
    add_if_free(beside.x() + 0.6003 * way.x(), beside.y() + 0.6003 * way.y());
  }
}

/// Each member is bound for the open ground nearest to one of the goals.
void expect_knots_come_undone(int count, std::initializer_list<Vec3d> goals) {
  Throng throng(island());
  std::vector<CrowdMember> orders;
  for (const Vec3d& near : goals) {
    const Vec3d goal = nearest_standing_place(throng.ground, near, 50).value_or_nan();
    for (const Guide guide : {Guide::field, Guide::route}) {
      orders.push_back(throng.bound_for(goal.x(), goal.y(), guide));
    }
  }
  for (int seed = 1; seed <= count; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    wedge_in(throng, orders, random);
    expect_all_arrive(throng, 100);
  }
}

TEST(Crowd, MembersThatAreWedgedInACrackGetOutWithoutSqueezing) {
  expect_knots_come_undone(300, {{80, 325, 0}, {135, 322, 0}});
}

TEST(Crowd, MembersGatherAtTheEndOfACrookedCrackWithoutSqueezing) {
  expect_knots_come_undone(150, {{92, 318, 0}});
}
#endif

// Those who come to the crossing have less of their way left than those who must leave it.
TEST(BusyCrowds, KeepFlowingThroughACrossingThatIsAlsoAGoal) {
  const auto lanes = [](double x, double y) {
    const double across = std::min(std::abs(x - 32), std::abs(y - 32));
    const double along = std::max(std::abs(x - 32), std::abs(y - 32));
    return across <= 1 || along >= 10 ? 0 : -20;
  };
  Throng throng(world_of("crossing", 64, 1, lanes));
  Random random(1);
  const auto errand = [&] {
    const int turn = random.below(16);
    const double angle = std::numbers::pi / 6 * turn;
    const double distance = turn < 12 ? 16 : 0;
    return throng.bound_for(32 + distance * std::cos(angle), 32 + distance * std::sin(angle),
                            Guide::route);
  };
  throng.add_block(8, 32, 120, 20, 1, errand());
  std::ranges::generate(throng.members, errand);
  std::vector<int> seconds_under_way(throng.members.size());
  int longest = 0;
  for (int second = 0; second < 300; ++second) {
    throng.run(1, 0.1);
    for (std::size_t member = 0; member < throng.members.size(); ++member) {
      longest = std::max(longest, ++seconds_under_way[member]);
      if (throng.members[member].activity == Activity::arrived) {
        throng.members[member] = errand();
        seconds_under_way[member] = 0;
      }
    }
  }
  EXPECT_LT(longest, 200);
}

/// Stairs up to a loft along a wall, whose other side is open.
World stairs_to_a_loft() {
  World world = level_world(32);
  world.add_box({20, 16, 3}, {0.3, 8, 6});
  for (int stair = 0; stair < 15; ++stair) {
    world.add_box({19.25, 18.35 - 0.3 * stair, 0.1 * (stair + 1)}, {1.2, 0.3, 0.2 * (stair + 1)});
  }
  world.add_box({16, 13, 2.9}, {8, 2, 0.2});
  return world;
}

TEST(BusyCrowds, LeaveAPerchOnTheSideOfAStair) {
  for (const bool or_nearest : {false, true}) {
    Throng throng(stairs_to_a_loft());
    throng.add(5, 5, throng.bound_for(10, 25, Guide::route));
    throng.members[0].or_nearest = or_nearest;
    throng.states[0] = {.position = {18.364, 17.825, 0.39}};
    EXPECT_GT(throng.run(20).lost, 0U) << "no route leaves the perch";
    EXPECT_LT(throng.distance(0, 10, 25), 0.1);
  }
}

TEST(BusyCrowds, MakeFewerSearchesInAStepIfThoseAreLong) {
  Throng throng(stairs_to_a_loft());
  throng.add_block(4, 22, 32, 8, 1, {.goal = Vec3d(14, 13, 3)});
  const auto waiting = [&] {
    return std::ranges::count(throng.members, Status::unfinished, &CrowdMember::status);
  };
  throng.run(0.01);
  EXPECT_GT(waiting(), 16);
  throng.run(1.1);
  EXPECT_EQ(waiting(), 0);
}

}  // namespace
}  // namespace terrain::test
