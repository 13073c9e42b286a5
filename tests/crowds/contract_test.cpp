// What a crowd promises besides getting there: its bits, its memory and its refusals.
#include <gtest/gtest.h>

#include "crowds/throng.hpp"
#include "support/allocation_counter.hpp"
#include "terrain/brushes.hpp"
#include "terrain/simd.hpp"

namespace terrain::test {
namespace {

constexpr double tick = 1.0 / 30;

/// Two groups meet in a doorway, one by a field and one by routes.
struct Meeting : Throng {
  explicit Meeting(const Layout& layout = {}) : Throng(wall_with_opening(1.2, 0.3, layout)) {
    const double x = layout.origin_x + 32;
    const double y = layout.origin_y + 32;
    add_block(x - 3, y, 15, 5, -1, bound_for(x + 12, y, Guide::field));
    add_block(x + 3, y, 15, 5, 1, bound_for(x - 12, y, Guide::route));
  }

  CrowdSteering steering = or_throw(CrowdSteering::make(ground, 1000));
};

TEST(CrowdContract, BothUpAxesGiveTheSameBits) {
  Meeting z_up;
  Meeting y_up({.up = UpAxis::y});
  z_up.run(10);
  y_up.run(10);
  for (std::size_t member = 0; member < z_up.states.size(); ++member) {
    EXPECT_EQ(z_up.place_of(member), y_up.place_of(member));
  }
}

TEST(CrowdContract, EverySimdTargetGivesTheSameBits) {
  std::vector<std::vector<CharacterState>> ends;
  for (const char* target : {"scalar", "sse4", "avx2", "avx512"}) {
    or_throw(cap_simd_target(target));
    Throng throng(level_world(64));
    Random random(1);
    // Packed, spread out, and more in one place than the grid has room for.
    throng.scatter(150, {20, 26, 32, 38}, throng.bound_for(60, 32, Guide::field), random);
    throng.scatter(100, {2, 2, 62, 62}, throng.bound_for(4, 32, Guide::route), random);
    throng.add_block(50, 10, 270, 10, 0, {});
    throng.run(1.5);
    ends.push_back(throng.states);
    EXPECT_EQ(ends.back(), ends.front()) << target;
  }
}

TEST(CrowdContract, ItKeepsApartFarFromTheOrigin) {
  Meeting meeting({.origin_x = -7e6, .origin_y = 5e8});
  const Journey journey = meeting.run(90);
  EXPECT_EQ(journey.arrived, 30U);
  EXPECT_LT(journey.deepest_overlap, 1e-5);
}

TEST(CrowdContract, CopiesOfStatesAndMembersReplayInOtherSteering) {
  Meeting meeting;
  meeting.run(3);
  std::vector<CharacterState> states = meeting.states;
  std::vector<CrowdMember> members = meeting.members;
  std::vector<CharacterInput> inputs(states.size());
  const Journey journey = meeting.run(5);
  for (int step = 0; step < std::lround(journey.seconds / tick); ++step) {
    ASSERT_TRUE(meeting.steering.steer(states, members, inputs, tick));
    ASSERT_TRUE(move_characters(meeting.world.terrain, meeting.world.settings, states, inputs, tick,
                                meeting.ground.environment()));
  }
  EXPECT_EQ(states, meeting.states);
}

TEST(CrowdContract, SteppingDoesNotAllocate) {
  Meeting meeting;
  const std::size_t before = allocation_count();
  for (int step = 0; step < 600; ++step) {
    ASSERT_TRUE(meeting.steering.step(meeting.states, meeting.members, tick));
  }
  EXPECT_EQ(allocation_count(), before);
}

TEST(CrowdContract, BadSettingsAreRefusedByName) {
  const Meeting meeting;
  for (const auto& [settings, name] : {std::pair(CrowdSettings{.spacing = 0}, "spacing"),
                                       {{.spacing = no_number}, "spacing"},
                                       {{.patience = 0}, "patience"},
                                       {{.patience = no_number}, "patience"},
                                       {{.routes_per_step = 0}, "routes_per_step"}}) {
    const Result<CrowdSteering> made = CrowdSteering::make(meeting.ground, 1, settings);
    ASSERT_FALSE(made);
    EXPECT_NE(made.error().message.find(name), std::string::npos);
  }
  EXPECT_FALSE(CrowdSteering::make(meeting.ground, std::numeric_limits<std::size_t>::max()));
}

TEST(CrowdContract, ARefusedStepChangesNothing) {
  Meeting meeting;
  const std::vector<CharacterState> before = meeting.states;
  for (const double dt : {-1.0, 1.5, double{no_number}}) {
    EXPECT_FALSE(meeting.steering.step(meeting.states, meeting.members, dt));
  }
  EXPECT_FALSE(meeting.steering.step(meeting.states, std::span(meeting.members).first(3), tick));
  EXPECT_FALSE(meeting.steering.steer(meeting.states, meeting.members, {}, tick));
  CrowdSteering small = or_throw(CrowdSteering::make(meeting.ground, 0));
  EXPECT_FALSE(small.step(meeting.states, meeting.members, tick));
  EXPECT_TRUE(small.step({}, {}, tick));
  EXPECT_EQ(meeting.states, before);
}

TEST(CrowdContract, AMemberWithBadOrdersFailsAloneAndRecovers) {
  Meeting meeting;
  meeting.members[0].speed = no_number;
  meeting.members[1].speed = -1;
  meeting.members[2].speed = 1e9;
  meeting.states[3].position.x() = no_number;
  meeting.members[15].goal = Vec3d(no_number, 0, 0);
  meeting.members[16].goal = Vec3d(-5, 0, 0);
  meeting.members[17].goal = Vec3d(32, 10, 0);
  const BatchResult lost = meeting.steering.step(meeting.states, meeting.members, tick);
  ASSERT_TRUE(lost);
  EXPECT_EQ(*lost, 7U);
  for (const int member : {0, 1, 2, 3, 15}) {
    EXPECT_EQ(meeting.members[member].status, Status::invalid);
    EXPECT_EQ(meeting.members[member].activity, Activity::lost);
  }
  EXPECT_EQ(meeting.members[16].status, Status::outside);
  EXPECT_EQ(meeting.members[17].status, Status::in_prop);
  for (const int member : {15, 16, 17}) {
    EXPECT_EQ(meeting.members[member].at_fault, RouteEnd::goal);
  }
  EXPECT_EQ(meeting.members[0].at_fault, RouteEnd::neither);
  EXPECT_EQ(meeting.members[3].at_fault, RouteEnd::start);

  meeting.states[3] = {.position = {10, 10, 0}};
  for (CrowdMember& member : meeting.members) {
    member.speed = 3;
    member.goal = Vec3d(20, 32, 0);
  }
  EXPECT_EQ(meeting.run(90).arrived, 30U);
}

TEST(CrowdContract, AMemberWaitsUntilAShutDoorOpens) {
  World world = wall_with_opening(1.2, 0.3);
  const PropChange door = world.add_box({32, 32, 1}, {0.3, 2, 4});
  Throng throng(std::move(world));
  throng.add(20, 32, throng.bound_for(44, 32, Guide::field));
  throng.run(1);
  EXPECT_EQ(throng.members[0].status, Status::unreachable);
  or_throw(throng.ground.repair(or_throw(throng.world.props.remove(door.id))));
  EXPECT_EQ(throng.run(15).arrived, 1U);
}

TEST(CrowdContract, MembersThatAskForTheNearestPointGatherAtAShutDoorUntilItOpens) {
  for (const Guide guide : {Guide::route, Guide::field}) {
    World world = wall_with_opening(1.2, 0.3);
    const PropChange door = world.add_box({32, 32, 1}, {0.3, 2, 4});
    Throng throng(std::move(world));
    CrowdMember orders = throng.bound_for(44, 32, guide);
    orders.or_nearest = true;
    throng.add_block(20, 32, 12, 4, -1, orders);
    const Journey journey = throng.run(20);
    EXPECT_EQ(journey.arrived, 12U);
    EXPECT_EQ(journey.lost, 0U);
    for (std::size_t member = 0; member < 12; ++member) {
      EXPECT_EQ(throng.members[member].status, Status::unreachable);
      EXPECT_LT(throng.distance(member, 32, 32), 4);
    }

    or_throw(throng.ground.repair(throng.world.add_box({5, 5, 1}, {1, 1, 4})));
    EXPECT_EQ(throng.run(tick).arrived, 12U);

    or_throw(throng.ground.repair(or_throw(throng.world.props.remove(door.id))));
    EXPECT_EQ(throng.run(30).arrived, 12U);
    for (std::size_t member = 0; member < 12; ++member) {
      EXPECT_EQ(throng.members[member].status, Status::ok);
      EXPECT_LT(throng.distance(member, 44, 32), 3);
    }
  }
}

TEST(CrowdContract, AMemberThatNoLongerAsksForTheNearestPointIsLost) {
  Throng throng(wall_with_opening(1.2, 0.3));
  throng.add(20, 10, {.goal = Vec3d(32, 10, 0), .or_nearest = true});
  throng.run(1);
  EXPECT_EQ(throng.members[0].activity, Activity::walking);
  EXPECT_EQ(throng.members[0].status, Status::in_prop);
  EXPECT_EQ(throng.members[0].at_fault, RouteEnd::goal);
  throng.members[0].or_nearest = false;
  EXPECT_EQ(throng.run(tick).lost, 1U);
}

TEST(CrowdContract, OnlyARepairThatCutsItsRouteMakesAMemberSearchAgain) {
  for (const bool is_cut : {false, true}) {
    Throng throng(wall_with_opening(1.2, 0.3), {.routes_per_step = 1});
    throng.add(20, 20, throng.bound_for(44, 20, Guide::route));
    throng.run(1);
    const auto known = throng.members[0].memory.corners;
    const Vec3d place = is_cut ? Vec3d(38, 26, 1) : Vec3d(5, 60, 1);
    or_throw(throng.ground.repair(throng.world.add_box(place, {2, 2, 4})));
    throng.run(tick);
    EXPECT_EQ(throng.members[0].memory.corners != known, is_cut);
    EXPECT_TRUE(is_cut || throng.members[0].memory.ends_at_goal);
    EXPECT_EQ(throng.run(20).arrived, 1U);
  }
}

TEST(CrowdContract, ACrowdGoesOnWhenARebuiltGroundIsAssignedToItsOwn) {
  for (const Guide guide : {Guide::route, Guide::field}) {
    Throng throng(level_world(64));
    throng.add_block(10, 32, 20, 5, -1, throng.bound_for(54, 32, guide));
    CrowdSteering steering = or_throw(CrowdSteering::make(throng.ground, 20));
    const auto walk = [&](int steps) {
      for (int step = 0; step < steps; ++step) {
        const BatchResult lost = steering.step(throng.states, throng.members, tick);
        ASSERT_TRUE(lost);
        ASSERT_EQ(*lost, 0U);
      }
    };
    walk(60);
    // The old ground knows nothing of this pit, and its routes lead straight into it.
    or_throw(set_heights(throng.world.terrain, {28, 26, 8, 12}, std::vector<float>(96, -10)));
    throng.ground = throng.world.build();
    walk(900);
    for (std::size_t member = 0; member < 20; ++member) {
      EXPECT_EQ(throng.members[member].activity, Activity::arrived);
      EXPECT_LT(throng.distance(member, 54, 32), 4);
    }
  }
}

TEST(CrowdContract, SearchesThatFailCountTooAndKeepNobodyWaitingForEver) {
  Throng throng(level_world(64), {.routes_per_step = 1});
  throng.add_block(20, 32, 30, 10, 2, {.goal = Vec3d(-5, 0, 0)});
  throng.add(40, 32, throng.bound_for(50, 32, Guide::route));
  for (int served = 1; served <= 30; ++served) {
    throng.run(tick);
    EXPECT_EQ(std::ranges::count(throng.members, Status::outside, &CrowdMember::status), served);
  }
  EXPECT_EQ(throng.run(5).arrived, 1U);
}

TEST(CrowdContract, SearchesAreSpreadOverSteps) {
  Throng throng(level_world(64), {.routes_per_step = 4});
  throng.add_block(20, 32, 10, 10, 2, throng.bound_for(50, 32, Guide::route));
  for (const int waiting : {6, 2, 0}) {
    throng.run(tick);
    EXPECT_EQ(std::ranges::count(throng.members, Status::unfinished, &CrowdMember::status),
              waiting);
  }
}

TEST(CrowdContract, MembersThatChaseAMovingGoalTakeTurnsToSearch) {
  Throng throng(level_world(64), {.routes_per_step = 4});
  throng.add_block(20, 32, 10, 10, 2, throng.bound_for(50, 32, Guide::route));
  std::vector<int> last_served(throng.members.size(), -1);
  for (int step = 0; step < 30; ++step) {
    for (CrowdMember& member : throng.members) {
      member.goal = Vec3d(50, 32 + 0.1 * step, 0);
    }
    throng.run(tick);
    EXPECT_EQ(std::ranges::count(throng.members, Status::ok, &CrowdMember::status), 4);
    for (std::size_t member = 0; member < last_served.size(); ++member) {
      if (throng.members[member].status == Status::ok) {
        last_served[member] = step;
      }
      // Ten members at four a step take three steps.
      ASSERT_LT(step - last_served[member], 3) << "member " << member;
    }
  }
}

TEST(CrowdContract, AMemberThatHasArrivedIsLostOnceAHoleOpensUnderIt) {
  for (const Guide guide : {Guide::route, Guide::field}) {
    Throng throng(level_world(64));
    throng.add(38, 32, throng.bound_for(40, 32, guide));
    ASSERT_EQ(throng.run(5).arrived, 1U);
    or_throw(throng.ground.repair(
        or_throw(set_holes(throng.world.terrain, {36, 28, 8, 8}, Hole::both))));
    for (int step = 0; step < 3; ++step) {
      throng.run(tick);
    }
    EXPECT_EQ(throng.members[0].activity, Activity::lost);
    EXPECT_EQ(throng.members[0].status, Status::hole);
    EXPECT_EQ(throng.members[0].at_fault, RouteEnd::start);
  }
}

TEST(CrowdContract, AMemberArrivesThoughTheGroundSinksGentlyUnderItsGoal) {
  for (const Guide guide : {Guide::route, Guide::field}) {
    Throng throng(level_world(64));
    throng.add(10, 32, throng.bound_for(40, 32, guide));
    throng.run(1);
    or_throw(throng.ground.repair(or_throw(raise_ground(throng.world.terrain, {40, 32, 15}, -3))));
    EXPECT_EQ(throng.run(20).arrived, 1U);
  }
}

}  // namespace
}  // namespace terrain::test
