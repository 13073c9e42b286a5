// Routes, their follower, and flow fields.
#include "navigation/navigator.hpp"
#include "support/allocation_counter.hpp"
#include "terrain/brushes.hpp"

namespace terrain::test {
namespace {

std::vector<Waypoint> waypoints_of(const Route& route) {
  return {route.waypoints.begin(), route.waypoints.end()};
}

TEST(Routes, OpenGroundGivesJustTheTwoEnds) {
  const World world = level_world(100);
  Navigator navigator(world);
  const Route route = navigator.find({10, 10, 3}, {70, 90, 0});
  EXPECT_EQ(waypoints_of(route), (std::vector<Waypoint>{{{10, 10, 0}}, {{70, 90, 0}}}));
  EXPECT_DOUBLE_EQ(route.length, 100);
  EXPECT_EQ(navigator.walked_length({5, 5, 0}, {5, 5, 0}), 0);
  EXPECT_NEAR(navigator.walked_length({0, 0, 0}, {100, 100, 0}), 141.42, 0.2);
}

TEST(Routes, TheWayRoundARidgeIsTaut) {
  for (const Layout& layout : assorted_layouts()) {
    const World world = world_with_a_ridge(70, layout);
    Navigator navigator(world);
    for (const double side : {5, 40}) {
      // To the corners of the steep cells, and across their end.
      const double shortest = 2 * std::hypot(side - 1, 71 - 50.0) + 2;
      const double length = navigator.walked_length({50 - side, 50, 0}, {50 + side, 50, 0});
      EXPECT_NEAR(length, shortest * 1.01, shortest * 0.02);
    }
  }
}

TEST(Routes, ACheapRoadIsWorthADetourAndAMarshIsWalkedRound) {
  World world = level_world(128);
  world.material_costs = {1, 0.25F, 10};
  or_throw(set_materials(world.terrain, {0, 30, 128, 2}, 1));
  or_throw(set_materials(world.terrain, {60, 90, 10, 20}, 2));
  Navigator navigator(world);
  // By Snell's law, it meets the road at the angle whose sine is the ratio of the costs.
  const double by_road = 0.25 * 110 + 2 * 20 * std::sqrt(1 - 0.25 * 0.25);
  EXPECT_NEAR(navigator.find({10, 10, 0}, {120, 10, 0}).cost, by_road * 1.015, by_road * 0.015);
  const double round_marsh = 2 * std::hypot(10, 10) + 10;
  EXPECT_NEAR(navigator.find({50, 100, 0}, {80, 100, 0}).cost, round_marsh, 0.01);
}

TEST(Routes, OneThatStartsAtTheEdgeOfAMarshStepsOutOfItRatherThanCrossIt) {
  World world = level_world(32);
  world.material_costs = {1, 4};
  or_throw(set_materials(world.terrain, {10, 10, 20, 3}, 1));
  // Out by 0.05 m, along the marsh to its corner, and on along its end.
  EXPECT_NEAR(Navigator(world).find({19, 10.05, 0}, {10, 18, 0}).cost, 0.2 + 9 + 8, 0.2);
}

TEST(Routes, AGoalThatCannotBeReachedGivesTheNearestPointOnRequest) {
  const World world = world_with_a_ridge(100);
  Navigator navigator(world);
  EXPECT_TRUE(navigator.find({10, 10, 0}, {60, 80, 0}).waypoints.empty());
  for (const auto& [x, status] : {std::pair(60, Status::unreachable), {200, Status::outside}}) {
    const Route route = navigator.find({10, 10, 0}, {1.0 * x, 80, 0}, {.or_nearest = true});
    EXPECT_EQ(route.status, status);
    EXPECT_LT((route.waypoints.back().position - Vec3d(48.6, 80, 0)).norm(), 0.1);
    EXPECT_EQ(walk(navigator.ground, route.waypoints), "");
  }
}

TEST(Routes, TheNearestPointToAGoalIsFoundHoweverFarThatIs) {
  const World world = level_world(100);
  Navigator navigator(world);
  for (const double far : {1e3, 1e9, 1e18, 1e300}) {
    for (const auto& [goal, nearest] :
         {std::pair(Vec3d(far, 20.5, 0), Vec3d(99.55, 20.5, 0)),
          std::pair(Vec3d(-far, far / 2, 0), Vec3d(0.45, 99.55, 0))}) {
      const Route route = navigator.search.find({50, 50, 0}, goal, {.or_nearest = true});
      EXPECT_LT((route.waypoints.back().position - nearest).norm(), 0.02) << far;
    }
  }
  EXPECT_EQ(nearest_standing_place(navigator.ground, {1e9, 20.0, 0.0}, 1e8).status(),
            Status::too_far);
}

TEST(Routes, TheNearestPointOnARoofIsAtItsEdge) {
  World world = level_world(64);
  world.add_box({16, 16, 1.5}, {12, 12, 3});
  Navigator navigator(world);
  for (const double x : {25, 60, 5000}) {
    for (const double y : {13.0, 17.7}) {
      const Route route = navigator.find({12, 12, 3}, {x, y, 0}, {.or_nearest = true});
      EXPECT_NEAR((route.waypoints.back().position - Vec3d(x, y, 3)).norm(), x - 22, 0.2) << y;
      EXPECT_EQ(walk(navigator.ground, route.waypoints), "");
    }
  }
}

TEST(Routes, AFlowFieldNamesWhatIsNotANumber) {
  const World world = level_world(20);
  const WalkableGround ground = world.build();
  EXPECT_NE(FlowField::build(ground, {no_number, 3.0F, 0.0F}).error().message.find("goal is NaN"),
            std::string::npos);
  EXPECT_NE(FlowField::build(ground, {3, 3, 0}, no_number).error().message.find("max_cost is NaN"),
            std::string::npos);
}

TEST(Routes, DropsLeadDownOnlyAndNoFartherThanAllowed) {
  for (const double cliff : {20, 31, 32}) {  // Within a patch, and across a border.
    World world = world_of("", 64, 1, [&](double x, double) { return x <= cliff ? 2.5 : 0; });
    const Vec3d top = {5, 30, 0};
    const Vec3d foot = {60, 35, 0};
    for (const float max_drop : {0.0F, 2.0F}) {
      world.max_drop = max_drop;
      EXPECT_EQ(Navigator(world).find(top, foot).status, Status::unreachable);
    }
    world.max_drop = 3;
    Navigator navigator(world);
    EXPECT_NEAR(navigator.walked_length(top, foot), 56, 1);
    const Route route = navigator.find(top, foot);
    EXPECT_EQ(std::count_if(route.waypoints.begin(), route.waypoints.end(),
                            [](const Waypoint& waypoint) { return waypoint.is_drop; }),
              1);
    EXPECT_EQ(navigator.find(foot, top).status, Status::unreachable);
  }
}

TEST(Routes, ABudgetSpreadsTheWorkAndChangesNothing) {
  World world = hills(160, 1, 2);
  world.settings.max_slope = 36;
  Navigator navigator(world);
  Random random(1);
  int calls = 0;
  for (int count = 0; count < 60; ++count) {
    const Vec3d start = world.random_position(random);
    const Vec3d goal = world.random_position(random);
    const std::vector<Waypoint> whole =
        waypoints_of(navigator.search.find(start, goal, {.or_nearest = true}));
    Route route = navigator.search.find(start, goal, {.or_nearest = true, .budget = 10});
    for (; route.status == Status::unfinished; ++calls) {
      route = navigator.search.resume();
    }
    EXPECT_EQ(waypoints_of(route), whole);
  }
  EXPECT_GT(calls, 300);
}

TEST(Routes, AreNoLongerForACostlyCellFarAway) {
  World world = hills(160, 1, 2);
  world.settings.max_slope = 36;
  World painted = hills(160, 1, 2);
  painted.settings = world.settings;
  painted.material_costs = {1, 4};
  or_throw(set_materials(painted.terrain, {150, 150, 10, 10}, MaterialId{1}));
  Navigator plain(world);
  Navigator costly(painted);
  Random random(1);
  int compared = 0;
  for (int count = 0; count < 600; ++count) {
    const Vec3d start = world.at(random.uniform(0, 96), random.uniform(0, 96));
    const Vec3d goal = world.at(random.uniform(0, 96), random.uniform(0, 96));
    if (const Route route = plain.search.find(start, goal); route && route.length < 120) {
      EXPECT_LT(costly.search.find(start, goal).length, 1.029 * route.length) << count;
      ++compared;
    }
  }
  EXPECT_GT(compared, 100);
}

TEST(Routes, ASearchThatIsUnderWayStartsAgainAfterARepair) {
  World world = world_with_a_ridge(70);
  Navigator navigator(world);
  Route route = navigator.find({10, 10, 0}, {90, 10, 0}, {.budget = 60});
  ASSERT_EQ(route.status, Status::unfinished);
  or_throw(
      navigator.ground.repair(or_throw(set_holes(world.terrain, {49, 70, 2, 30}, Hole::both))));
  while (route.status == Status::unfinished) {
    route = navigator.search.resume();
  }
  EXPECT_EQ(route.status, Status::unreachable);
}

TEST(Routes, AnsweringAllocatesNothing) {
  Random random(2);
  World world = hills(96, 1, 11);
  build_village(world, {30, 30, 62, 62}, random);
  Navigator navigator(world);
  const Vec3d goal = *nearest_standing_place(navigator.ground, world.at(20, 20), 50);
  const FlowField field = or_throw(FlowField::build(navigator.ground, goal));
  const std::size_t before = allocation_count();
  int answers = 0;
  for (int count = 0; count < 100; ++count) {
    const Vec3d from = world.random_position(random);
    const Vec3d to = world.random_position(random);
    answers += int{navigator.search.find(from, to, {.or_nearest = true}).status == Status::ok} +
               int{check_straight_way(navigator.ground, from, to) == Status::ok} +
               int{nearest_standing_place(navigator.ground, to, 9).has_value()} +
               int{field.step_at(from).has_value()};
  }
  EXPECT_EQ(allocation_count(), before);
  EXPECT_GT(answers, 200);
}

TEST(Routes, WhatHasBeenMovedFromAnswersInvalidAndTheRestGoesOn) {
  const World world = level_world(20);
  Navigator navigator(world);
  EXPECT_EQ(navigator.search.resume().status, Status::invalid);
  const WalkableGround moved = std::move(navigator.ground);
  EXPECT_EQ(check_reach(navigator.ground, {1, 1, 0}, {2, 2, 0}), Status::invalid);
  EXPECT_FALSE(RouteSearch::make(navigator.ground));
  EXPECT_TRUE(navigator.find({1, 1, 0}, {9, 9, 0}));
}

TEST(Follower, ItKeepsItsSpeedAndStopsAtTheGoal) {
  const World world = level_world(20);
  const WalkableGround ground = world.build();
  const std::vector<Waypoint> waypoints = {{{2, 2, 0}}, {{6, 2, 0}}, {{6, 5, 0}}};
  CharacterState state = *place_character(world.terrain, {}, 2, 2);
  std::size_t next = 0;
  EXPECT_EQ(follow_route(ground, waypoints, next, state, no_number, 0.1).velocity, Vec3::Zero());
  int steps = 0;
  for (; next < waypoints.size() && steps < 100; ++steps) {
    state = move_character(world.terrain, {}, state,
                           follow_route(ground, waypoints, next, state, 2, 0.1), 0.1);
  }
  EXPECT_EQ(steps, 7 * 5 + 1);
  EXPECT_LT((state.position - waypoints.back().position).norm(), 0.01);
}

TEST(Follower, ItArrivesThoughAGentleEditHasMovedTheGroundUnderItsRoute) {
  for (const float rise : {-3.0F, 3.0F}) {
    World world = level_world(64);
    Navigator navigator(world);
    const std::vector<Waypoint> waypoints = waypoints_of(navigator.find({10, 32, 0}, {40, 32, 0}));
    const std::uint64_t revision = navigator.ground.revision();
    or_throw(navigator.ground.repair(or_throw(raise_ground(world.terrain, {40, 32, 15}, rise))));
    ASSERT_EQ(navigator.ground.revision(), revision);
    CharacterState state = *place_character(world.terrain, {}, 10, 32);
    std::size_t next = 0;
    for (int steps = 0; steps < 200; ++steps) {
      state = move_character(world.terrain, {}, state,
                             follow_route(navigator.ground, waypoints, next, state, 3, 0.1), 0.1);
    }
    EXPECT_EQ(next, waypoints.size());
    EXPECT_LT((state.position - Vec3d(40, 32, rise)).norm(), 0.05);
  }
}

TEST(FlowFields, TheyPointRoundARidgeAndTellWhyTheyCannot) {
  World world = world_with_a_ridge(70, {.up = UpAxis::y});
  or_throw(set_holes(world.terrain, {0, 90, 100, 2}, Hole::both));
  WalkableGround ground = world.build();
  const FlowField field = or_throw(FlowField::build(ground, world.at(60, 50), 60));
  const FlowStep step = *field.step_at(world.at(40, 50));
  EXPECT_GT(step.direction.dot(Vec3(9, 0, 21).normalized()), 0.97);
  EXPECT_NEAR(step.cost, 2 * std::hypot(9, 21) + 2, 2.5);
  EXPECT_EQ(field.step_at(world.at(60, 50))->direction, Vec3::Zero());
  EXPECT_EQ(field.step_at(world.at(5, 5)).status(), Status::too_far);
  EXPECT_EQ(field.step_at(world.at(60, 96)).status(), Status::unreachable);
  EXPECT_EQ(field.step_at(world.at(49.5, 20)).status(), Status::too_steep);
  EXPECT_FALSE(FlowField::build(ground, world.at(60, 50), no_number));

  // A dent that changes nothing for the character leaves the field as it is.
  or_throw(ground.repair(or_throw(raise_ground(world.terrain, {20, 20, 4}, -0.1F))));
  EXPECT_TRUE(field.step_at(world.at(40, 50)));
  or_throw(ground.repair(or_throw(raise_ground(world.terrain, {20, 20, 4}, -9))));
  EXPECT_EQ(field.step_at(world.at(40, 50)).status(), Status::outdated);
}

}  // namespace
}  // namespace terrain::test
