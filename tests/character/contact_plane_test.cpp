// How a character treats the caller's planes, together with the ground.
#include <cmath>

#include "character/conditions.hpp"

namespace terrain::test {
namespace {

Intent among(std::vector<ContactPlane> planes, Intent intent = {}) {
  intent.planes = std::move(planes);
  return intent;
}

ContactPlane floor_at(double height) { return {{0, 0, height}, {0, 0, 1}}; }
ContactPlane ceiling_at(double height) { return {{0, 0, height}, {0, 0, -1}}; }
ContactPlane wall_at(double x) { return {{x, 0, 0}, {-1, 0, 0}}; }

/// Ticks for a time, and moves a plane on after each tick as a game would.
void play_with(Course& course, ContactPlane& plane, double seconds, const Intent& intent = {}) {
  for (auto ticks = std::lround(seconds / course.dt()); ticks > 0; --ticks) {
    course.tick(among({plane}, intent));
    plane.point += plane.velocity.cast<double>() * course.dt();
  }
}

TEST(Walls, StopItARadiusAwayAndLetItSlideAlong) {
  under(on_planes, [](const Conditions& conditions) {
    Course course(conditions, 5, incline(20));
    course.stand_at(0, -2);
    course.play(1, among({wall_at(1)}, going(4, 30)));
    course.play(0.5, among({wall_at(1)}, going(4, 30)), [&] {
      EXPECT_NEAR(course.position().x(), 0.7, 1e-3);
      EXPECT_GT(course.velocity().y(), 1.8);
      EXPECT_TRUE(course.is(Stance::grounded) && course.state().blocked);
      EXPECT_EQ(course.state().plane, -1);
    });
  });
}

TEST(Walls, StopAChargeAndAJump) {
  under(at_every_rate, [](const Conditions& conditions) {
    for (const bool jump : {false, true}) {
      Course course(conditions, 5, incline(0));
      course.stand_at(-3, 0);
      course.play(1, among({wall_at(1)}, {.velocity = {80, 0, 0}, .jump = jump}),
                  [&] { EXPECT_LT(course.position().x(), 0.701); });
      EXPECT_GT(course.position().x(), 0.699);
    }
  });
}

TEST(Walls, HoldItStillInACorner) {
  under(on_planes, [](const Conditions& conditions) {
    Course course(conditions, 3, incline(10));
    course.stand_at(0, 0);
    const Intent intent = among({wall_at(1), {{0, 1, 0}, {0, -2, 0}}}, going(3, 40));
    course.play(1.5, intent);
    course.play(0.5, intent, [&] { EXPECT_LT(course.moved().norm(), 1e-6); });
    EXPECT_LT((course.position().head<2>().array() - 0.7).matrix().norm(), 1e-3);
  });
}

TEST(Walls, PushItOutAndAhead) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 5, incline(-15));
    course.stand_at(0, 0);
    ContactPlane wall = wall_at(0.1);
    play_with(course, wall, 0.1);
    EXPECT_NEAR(course.position().x(), -0.2, 1e-3);
    wall.velocity = {-2, 0, 0};
    play_with(course, wall, 1);
    EXPECT_NEAR(course.position().x(), -2.2, 1e-3);
    EXPECT_NEAR(course.position().z(), 2.2 * tan_degrees(15) + 0.0106, 1e-3);
    EXPECT_NEAR(course.velocity().x(), -2, 0.02);
    EXPECT_TRUE(course.is(Stance::grounded));
  });
}

TEST(Walls, DoNotHurryAFallBesideThem) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 2, incline(0));
    course.spawn({0.7, 0, 2});
    for (double time = course.dt(); time < 1; time += course.dt()) {
      course.tick(among({wall_at(1)}, going(3)));
      EXPECT_NEAR(course.position().z(), std::max(2 - gravity * time * time / 2, 0.0), 1e-3);
    }
  });
}

TEST(Walls, ThatLeanOverRoughGroundAreNeverEntered) {
  under(on_any_edges, [](const Conditions& conditions) {
    for (const float lean : {0.6F, -0.6F}) {
      Course course(conditions, 5, [](double x, double y) { return 0.2 * std::sin(3 * y + x); });
      course.stand_at(-1, -4);
      const ContactPlane wall = {{0, 0, lean > 0 ? 0.3 : 1.5}, {-0.8F, 0, lean}};
      for (int leg = 0; leg < 6; ++leg) {
        course.play(0.5, among({wall}, {going(4, 40).velocity, leg == 3}), [&] {
          EXPECT_GT(lean * course.position().z() - 0.8 * course.position().x(), 0.299);
        });
      }
    }
  });
}

TEST(Walls, BehindTheWholeCapsuleHaveNoEffect) {
  Course course({}, 5, incline(0));
  course.stand_at(0, 0);
  course.play(1, among({wall_at(-1), floor_at(2), ceiling_at(-1)}, going(2)));
  EXPECT_TRUE(is_near(course.position(), {2, 0, 0}, 1e-6));
}

TEST(Floors, BridgeAChasmAndReportTheirIndexAndMaterial) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 6, [](double x, double) { return std::abs(x) < 2.5 ? -9 : -0.1; });
    ContactPlane bridge = floor_at(0);
    bridge.material = 7;
    course.stand_at(-5, 0);
    while (course.position().x() < 5 && !testing::Test::HasFailure()) {
      const bool is_near_bridge = std::abs(course.position().x()) < 4;
      course.tick(is_near_bridge ? among({wall_at(50), bridge}, going(3)) : going(3));
      EXPECT_TRUE(course.is(Stance::grounded));
      EXPECT_GT(course.moved().x(), 0);
      EXPECT_NEAR(course.position().z(), is_near_bridge ? 0 : -0.1, 1e-3);
      EXPECT_EQ(course.state().plane, is_near_bridge ? 1 : -1);
      EXPECT_EQ(course.state().material, is_near_bridge ? 7 : 0);
    }
  });
}

TEST(Floors, GiveWayToGroundThatRisesThroughThem) {
  under(on_planes, [](const Conditions& conditions) {
    Course course(conditions, 4, incline(20));
    course.spawn({-2, 0, 1});
    course.play(1, among({floor_at(0)}));
    EXPECT_TRUE(is_near(course.position(), {-2, 0, 0}, 1e-3));
    course.play(2, among({floor_at(0)}, going(2)),
                [&] { EXPECT_TRUE(course.is(Stance::grounded)); });
    EXPECT_EQ(course.state().plane, -1);
    EXPECT_NEAR(course.position().z(), course.position().x() * tan_degrees(20) + 0.0193, 1e-3);
    EXPECT_GT(course.position().x(), 1.8);
  });
}

TEST(Floors, ThatAreTooSteepAreSlidDown) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 4, incline(0));
    const Intent ramp = among({{{0, 0, 0}, {-2, 0, 1}}});
    course.spawn({1, 0, 2.4});
    course.play(0.3, ramp);
    EXPECT_TRUE(course.is(Stance::sliding));
    EXPECT_EQ(course.state().plane, 0);
    course.play(1, ramp);
    course.play(2, among(ramp.planes, going(3)));
    EXPECT_TRUE(is_near(course.position(), {-0.3 * (std::sqrt(5) - 1) / 2, 0, 0}, 1e-3));
  });
}

TEST(Platforms, CarryItEveryWayAndCatchItAfterAJump) {
  under(at_every_rate, [](const Conditions& conditions) {
    for (const float climb : {1.5F, -1.5F}) {
      Course course(conditions, 9, incline(0));
      ContactPlane platform = floor_at(10);
      course.spawn({-4, 0, 10});
      play_with(course, platform, 0.1);
      platform.velocity = {2, 1, climb};
      play_with(course, platform, 1);
      EXPECT_TRUE(is_near(course.position(), {-2, 1, 10 + climb}, 1e-3));
      EXPECT_TRUE(is_near(course.velocity(), {2, 1, climb}, 1e-4));

      play_with(course, platform, course.dt(), {.jump = true});
      EXPECT_TRUE(course.is(Stance::airborne));
      play_with(course, platform, 2 - course.dt());
      EXPECT_TRUE(course.is(Stance::grounded));
      EXPECT_TRUE(is_near(course.position(), {2, 3, 10 + 3 * climb}, 0.08));
    }
  });
}

TEST(Platforms, SetItDownWhenTheySinkIntoTheGround) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 3, incline(0));
    ContactPlane lift = floor_at(1);
    course.spawn({0, 0, 1});
    lift.velocity = {0, 0, -1};
    play_with(course, lift, 2);
    EXPECT_TRUE(is_near(course.position(), {0, 0, 0}, 1e-3));
    EXPECT_EQ(course.state().plane, -1);
  });
}

TEST(Ceilings, CutAJumpShort) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 3, incline(0));
    course.stand_at(0, 0);
    course.tick(among({ceiling_at(2.2)}, {.jump = true}));
    bool was_blocked = false;
    course.play(0.5, among({ceiling_at(2.2)}), [&] {
      EXPECT_LT(course.position().z(), 0.401);
      was_blocked |= course.state().blocked;
    });
    EXPECT_TRUE(was_blocked && course.is(Stance::grounded));
  });
}

TEST(Ceilings, StopItWhereTheGroundLeavesNoHeadroom) {
  under(on_planes, [](const Conditions& conditions) {
    Course course(conditions, 4, incline(20));
    course.stand_at(-1, 0);
    course.play(2, among({ceiling_at(2.3)}, going(3)));
    EXPECT_NEAR(course.position().z(), 0.5, 1e-3);
    EXPECT_TRUE(course.is(Stance::grounded) && course.state().blocked);
  });
}

TEST(Ceilings, NeverPressItIntoTheGround) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 3, incline(0));
    course.stand_at(0, 0);
    ContactPlane press = {{0, 0, 2}, {0, 0, -1}, {0, 0, -1}};
    play_with(course, press, 1);
    EXPECT_TRUE(is_near(course.position(), {0, 0, 0}, 1e-3));
  });
}

/// Walls in a ring around the middle, which close in.
std::vector<ContactPlane> ring_of(int count, double distance, float speed) {
  std::vector<ContactPlane> walls;
  for (int index = 0; index < count; ++index) {
    const Vec3d outwards = going(1, 360.0 * index / count).velocity;
    walls.push_back(
        {outwards * distance, -outwards.cast<float>(), outwards.cast<float>() * -speed});
  }
  return walls;
}

void tick_among(Course& course, std::vector<ContactPlane>& planes, const Intent& intent) {
  course.tick(among(planes, intent));
  for (ContactPlane& plane : planes) {
    plane.point += plane.velocity.cast<double>() * course.dt();
  }
}

TEST(Crushing, ClosingWallsPinItAndItSaysSo) {
  under(at_every_rate, [](const Conditions& conditions) {
    for (const int count : {2, 3, 8}) {
      Course course(conditions, 5, incline(0));
      course.stand_at(0, 0);
      std::vector<ContactPlane> walls = ring_of(count, 1, 0.5F);
      for (double time = course.dt(); time < 4; time += course.dt()) {
        tick_among(course, walls, {.velocity = {3, 1, 0}, .jump = time > 2});
        EXPECT_LT(course.moved().norm(), 3.8 * course.dt()) << count;
        if (std::abs(time - 1.4) > 0.11) {
          EXPECT_EQ(course.state().crushed, time > 1.4) << count << " at " << time;
        }
        if (course.state().crushed) {
          EXPECT_EQ(course.moved().norm() + course.velocity().norm(), 0) << count;
        }
      }
      course.play(0.5, going(2));
      EXPECT_FALSE(course.state().crushed);
      EXPECT_NEAR(course.velocity().x(), 2, 1e-5);
    }
  });
}

TEST(Crushing, ALiftDoesNotPushItThroughACeiling) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 3, incline(0));
    course.spawn({0, 0, 1});
    std::vector<ContactPlane> planes = {{{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}, ceiling_at(3.5)};
    for (double time = 0; time < 4; time += course.dt()) {
      tick_among(course, planes, {});
      EXPECT_LT(course.position().z(), 1.701);
    }
    EXPECT_TRUE(course.state().crushed);
    EXPECT_GT(course.position().z(), 1.59);
  });
}

TEST(Crushing, ItCanWalkOutOfAGapThatIsNoLongerClosing) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 5, incline(0));
    course.stand_at(0, 0);
    for (const std::vector<ContactPlane>& gap : {ring_of(2, 0.2, 0), {ceiling_at(1)}}) {
      course.play(0.5, among(gap, going(2, 90)), [&] { EXPECT_TRUE(course.state().crushed); });
    }
    EXPECT_TRUE(is_near(course.position(), {0, 2, 0}, 1e-3));
  });
}

TEST(Crushing, AWallThatIsLeftEasesItOut) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 5, incline(0));
    course.stand_at(0, 0);
    course.tick(among(ring_of(2, -0.2, 0)));
    course.play(0.5, among({wall_at(-0.2)}),
                [&] { EXPECT_LT(course.moved().norm(), 3 * course.dt() + 0.01); });
    EXPECT_FALSE(course.state().crushed);
    EXPECT_TRUE(is_near(course.position(), {-0.5, 0, 0}, 1e-3));
  });
}

TEST(ManyPlanes, AreAllRespectedOnFootAndInTheAir) {
  under(conditions_for({0}, {1}), [](const Conditions& conditions) {
    for (const int count : {17, 300}) {
      Course course(conditions, 3, incline(10));
      course.stand_at(0, 0);
      const std::vector<ContactPlane> walls = ring_of(count, 0.5, 0);
      for (const double heading : {10, 130, 160}) {
        course.play(0.3, among(walls, {going(4, heading).velocity, heading > 150}), [&] {
          EXPECT_LT(course.position().head<2>().norm(), 0.2 / std::cos(3.1416 / count) + 1e-3);
        });
        if (course.is(Stance::grounded)) {
          EXPECT_GT(course.position().dot(going(1, heading).velocity), 0.19) << count;
        }
      }
    }
  });
}

TEST(ManyPlanes, TheFloorAmongThemIsNamed) {
  Course course({}, 3, incline(0));
  std::vector<ContactPlane> planes = ring_of(400, 2, 0);
  planes.push_back(floor_at(1));
  course.spawn({0, 0, 1});
  course.tick(among(planes, going(1)));
  EXPECT_EQ(course.state().plane, 400);
}

TEST(Walls, ThatPushItOffACliffCostItNoneOfTheTick) {
  under(at_every_rate, [](Conditions conditions) {
    conditions.settings.border_is_wall = false;
    Course course(conditions, 3, incline(0));
    course.stand_at(2.6, -2);
    ContactPlane wall = {{2.3, 0, 0}, {1, 0, 0}, {1.4F, 0, 0}};
    bool has_left = false;
    for (double time = 0; time < 0.9; time += course.dt()) {
      play_with(course, wall, course.dt(), going(2, 90));
      EXPECT_NEAR(course.moved().y(), 2 * course.dt(), 0.1 * course.dt()) << time;
      has_left |= !course.is(Stance::grounded);
      EXPECT_TRUE(!has_left || course.velocity().z() < 0);
    }
    EXPECT_TRUE(has_left);
  });
}

TEST(Caves, AreLeftByAStepUpFromTheirFloor) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 9, [](double x, double) {
      return x > 0.01 && x < 2.99 ? not_a_number : std::max(x, 0.0);
    });
    course.stand_at(-2, 0);
    course.play(3, among({floor_at(-0.2)}, going(3)));
    EXPECT_TRUE(course.state().underground);
    course.play(3.5, among({floor_at(-0.2)}, going(-3)));
    EXPECT_LT(course.position().x(), -3);
    EXPECT_NEAR(course.position().z(), 0, 1e-3);
    EXPECT_FALSE(course.state().underground);
  });
}

TEST(Caves, AreEnteredAndLeftThroughAHoleInAHillside) {
  under(conditions_for({0, 90}, {0.25, 1}), [](const Conditions& conditions) {
    Course course(conditions, 9, [](double x, double y) {
      return x > 0.01 && x < 2.99 && std::abs(y) < 1.99 ? not_a_number : std::max(x, 0.0);
    });
    course.stand_at(-2, 0);
    const auto stays_on_the_floor = [&] {
      EXPECT_TRUE(course.is(Stance::grounded));
      EXPECT_NEAR(course.position().z(), 0, 1e-3);
    };
    course.play(3, among({floor_at(0)}, going(3)), stays_on_the_floor);
    EXPECT_NEAR(course.position().x(), 7, 0.01);
    EXPECT_TRUE(course.state().underground);
    course.play(3, among({floor_at(0)}, going(-3)), stays_on_the_floor);
    course.play(0.5, going(-3), stays_on_the_floor);
    EXPECT_FALSE(course.state().underground);
  });
}

}  // namespace
}  // namespace terrain::test
