// How a character moves on the terrain alone, at every tick rate, bearing, cell size and origin.
#include <cmath>

#include "character/conditions.hpp"

namespace terrain::test {
namespace {

TEST(Standing, IdleCharacterDoesNotCreepDownhill) {
  under(on_planes, [](const Conditions& conditions) {
    EXPECT_EQ(creep_on(conditions, 30), 0);
    EXPECT_EQ(creep_on(conditions, 44.5), 0);
  });
}

TEST(Standing, SphereRestsOnTheSlopeAndReportsItsNormal) {
  under(on_planes, [](const Conditions& conditions) {
    Course course(conditions, 2, incline(30));
    course.spawn({0, 0, 0});
    course.tick();
    EXPECT_TRUE(course.is(Stance::grounded));
    EXPECT_FALSE(course.state().landed);
    EXPECT_TRUE(is_near(course.position(), {0, 0, 0.3 / std::sqrt(0.75) - 0.3}, 1e-4));
    EXPECT_TRUE(is_near(course.normal(), {-0.5, 0, std::sqrt(0.75)}, 1e-3));
  });
}

TEST(Walking, SpeedAlongTheGroundAndHeadingHoldOnAnySlope) {
  under(on_planes, [](const Conditions& conditions) {
    for (const double angle : {30, 44}) {
      for (const double heading : {0, 55, 90, 180}) {
        const Traverse result = traverse(conditions, angle, heading);
        EXPECT_LT(result.worst_speed_error, 2e-3) << angle << "° at " << heading;
        EXPECT_LT(result.sideways, 1e-5);
        EXPECT_EQ(result.ticks_off_the_ground, 0);
      }
    }
  });
}

TEST(Walking, ASlopeExactlyAtTheLimitIsWalkable) {
  EXPECT_LT(traverse({}, 45, 0).worst_speed_error, 1e-4);
}

TEST(Walking, StaysOnTheGroundOverSharpRidgesAtFullSpeed) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 12, [](double x, double) { return 0.8 * (std::lround(x) % 2 != 0); });
    course.stand_at(-10, 0.3);
    course.play(2, going(10), [&] {
      EXPECT_TRUE(course.is(Stance::grounded));
      EXPECT_FALSE(course.state().blocked || course.state().landed);
      EXPECT_NEAR(course.velocity().norm(), 10, 1e-4);
    });
    // Over a ridge and a valley the centre goes straight for 2·(√1.64 − 0.3·0.8), and turns
    // through 2·atan 0.8. Strides cut the corners a little.
    const double path_per_metre = std::sqrt(1.64) - 0.3 * 0.8 + 0.3 * std::atan(0.8);
    EXPECT_NEAR(course.position().x() + 10, 20 / path_per_metre, 0.25);
  });
}

TEST(Walking, LevelGroundHasNoBumps) {
  under(on_planes,
        [](const Conditions& conditions) { EXPECT_LT(bumps_on_the_flat(conditions), 1e-12); });
}

TEST(Walking, ThinRidgeStopsACharge) {
  under(on_any_edges,
        [](const Conditions& conditions) { EXPECT_LT(charge_at_ridge(conditions), -0.25); });
}

TEST(Walking, SlidesAlongAWallAtTheSpeedThatIsLeft) {
  under(on_exact_edges, [](const Conditions& conditions) {
    for (const double angle : {50, 85}) {
      Course course(conditions, 7, foot_of(angle));
      course.stand_at(-1, -5);
      course.play(1, going(4, 30));
      const double foot = -0.3 * tan_degrees(angle / 2);
      course.play(2, going(4, 30), [&] {
        EXPECT_TRUE(course.is(Stance::grounded) && course.state().blocked);
        EXPECT_NEAR(course.position().x(), foot, 1e-3);
        EXPECT_TRUE(is_near(course.velocity(), {0, 2, 0}, 0.02));
      });
      EXPECT_NEAR(course.position().y(), 1, 0.02) << angle;
    }
  });
}

TEST(Walking, PushingIntoACornerHoldsStillAndLeavesFreely) {
  under(on_any_edges, [](const Conditions& conditions) {
    Course course(conditions, 5, [](double x, double y) { return 3 * std::max({x, y, 0.0}); });
    course.stand_at(-2.5, -2);
    course.play(3, going(4, 45));
    course.play(0.5, going(4, 45), [&] {
      EXPECT_EQ(course.moved().norm(), 0);
      EXPECT_TRUE(course.is(Stance::grounded) && course.state().blocked);
    });
    const Vec3d corner = course.position();
    course.play(0.5, going(4, 225));
    // Across the grid the walls are ragged, and it may brush one on its way out.
    EXPECT_NEAR((course.position() - corner).norm(), 2, conditions.bearing == 0 ? 1e-3 : 0.3);
    EXPECT_FALSE(course.state().blocked);
  });
}

TEST(Walking, StepsUpAndDownLipsAtAnyAngle) {
  under(on_fine_cells, [](const Conditions& conditions) {
    for (const double heading : {0, 70}) {
      for (const double rise : {0.15, 0.29, -0.29}) {
        const Crossing crossing = cross_ledge(conditions, rise, heading);
        EXPECT_TRUE(crossing.crossed) << rise << " at " << heading;
        EXPECT_EQ(crossing.ticks_off_the_ground, 0) << rise << " at " << heading;
      }
      EXPECT_FALSE(cross_ledge(conditions, 0.32, heading).crossed) << heading;
    }
  });
}

TEST(Walking, StepHeightSetsWhichLipsItClimbs) {
  under(on_fine_cells, [](Conditions conditions) {
    conditions.settings.step_height = 0;
    EXPECT_FALSE(cross_ledge(conditions, 0.2, 0).crossed);
    conditions.settings.step_height = 0.7F;
    EXPECT_TRUE(cross_ledge(conditions, 0.65, 0).crossed);
    EXPECT_FALSE(cross_ledge(conditions, 0.75, 0).crossed);
  });
}

TEST(Walking, ClimbsStairsAndLipsOnAHillside) {
  under(on_fine_cells, [](const Conditions& conditions) {
    const Profile stairs = [](double x, double) { return 0.18 * std::floor(x / 0.3 + 0.01); };
    const Profile hillside = [](double x, double y) { return 0.3 * x + ledge(0.2)(x, y); };
    for (const Profile& profile : {stairs, hillside}) {
      Course course(conditions, 4, profile);
      course.stand_at(-2, 0);
      course.play(2, going(2), [&] { EXPECT_TRUE(course.is(Stance::grounded)); });
      EXPECT_GT(course.position().x(), 1);
    }
  });
}

TEST(SlopeLimit, Climbs44DegreesAndKeepsNoHeightOn46) {
  under(conditions_for({0, 37}, {0.25, 1}), [](const Conditions& conditions) {
    for (const Assault assault :
         {Assault::straight, Assault::slanting, Assault::zigzag, Assault::jumping}) {
      SCOPED_TRACE(static_cast<int>(assault));
      // Across the grid, triangles at the foot have slopes of their own, up to a cell in.
      const double foot = conditions.bearing == 0 ? 1e-3 : 1.5 * conditions.cell + 0.3;
      EXPECT_LT(height_gained(conditions, 46, assault), foot);
      if (conditions.bearing == 0) {
        EXPECT_GT(height_gained(conditions, 44, assault), 3);
      }
    }
  });
}

TEST(SlopeLimit, NoSpeedOrSteeringLiftsItAboveItsJump) {
  under(on_exact_edges, [](Conditions conditions) {
    conditions.settings.air_acceleration = 1000;
    Course course(conditions, 4, foot_of(46));
    course.stand_at(-3, 0);
    course.play(4, {.velocity = {30, 0, 0}, .jump = true},
                [&] { EXPECT_LT(course.position().z(), 0.82); });
  });
}

TEST(SlopeLimit, SlidesDownSteepGroundAsGravitySays) {
  under(on_planes, [](const Conditions& conditions) {
    Course course(conditions, 4, incline(60));
    course.stand_at(2, 0);
    const double first = course.dt();
    course.play(1, {.jump = true}, [&] { EXPECT_TRUE(course.is(Stance::sliding)); });
    const double distance = gravity * std::sqrt(0.75) * (1 + first) * (1 + first) / 2;
    EXPECT_NEAR(course.position().x(), 2 - distance / 2, 5e-3);
    EXPECT_NEAR(course.position().y(), 0, 5e-3);
    EXPECT_TRUE(is_near(course.normal(), {-std::sqrt(0.75), 0, 0.5}, 1e-3));
  });
}

TEST(SlopeLimit, PushingUphillDoesNotStopASlide) {
  under(on_planes, [](Conditions conditions) {
    conditions.settings.air_acceleration = 1000;
    Course course(conditions, 4, incline(46));
    course.stand_at(2, 0);
    course.play(1, going(6), [&] { EXPECT_LT(course.moved().z(), 0); });
    EXPECT_LT(course.position().x(), 1);
  });
}

TEST(Creases, RestsStillInAGullyAndJumpsOut) {
  under(on_exact_edges, [](const Conditions& conditions) {
    const Wedged wedged = drop_into_gully(conditions);
    EXPECT_NEAR(wedged.centre_height, 1, 1e-3);
    EXPECT_EQ(wedged.jitter, 0);
    EXPECT_TRUE(wedged.grounded);
    EXPECT_NEAR(wedged.jump_height, 0.815, 0.01);
  });
}

TEST(Creases, RestsStillInARaggedGully) {
  under(conditions_for({37, 200}, {0.1, 1}), [](const Conditions& conditions) {
    const Wedged wedged = drop_into_gully(conditions);
    EXPECT_EQ(wedged.jitter, 0);
    EXPECT_TRUE(wedged.grounded);
    EXPECT_GT(wedged.jump_height, 0.8);
  });
}

TEST(Creases, WalksAlongAGullyUpAndDown) {
  under(on_exact_edges, [](const Conditions& conditions) {
    for (const double heading : {90, 60, -90, -150}) {
      Course course(conditions, 5, gully(60, 20));
      course.stand_at(0, 0);
      const Vec3d start = course.position();
      course.play(1, going(3, heading), [&] { EXPECT_TRUE(course.is(Stance::grounded)); });
      EXPECT_NEAR((course.position() - start).norm(), std::abs(going(3, heading).velocity.y()),
                  0.05)
          << heading;
      EXPECT_NEAR(course.position().x(), 0, 1e-3);
    }
  });
}

TEST(Creases, WalksAlongAGullyThatFacesNoAxis) {
  under(conditions_for({37, 200}, {0.1}), [](const Conditions& conditions) {
    Course course(conditions, 5, gully(60, 20));
    course.stand_at(0, 0);
    course.play(1, going(3, 80), [&] { EXPECT_TRUE(course.is(Stance::grounded)); });
    EXPECT_GT(course.position().y(), 2.7);
  });
}

TEST(Creases, SlidesDownAGullyThatIsTooSteep) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 5, gully(60, 50));
    course.stand_at(0, 3);
    course.play(1, going(3, 90), [&] { EXPECT_TRUE(course.is(Stance::sliding)); });
    EXPECT_LT(course.position().y(), 2.5);
  });
}

TEST(Jumping, ArcPeaksAtTheSameHeightAtAnyRate) {
  under(on_planes, [](const Conditions& conditions) {
    const Jump jump = jump_on(conditions, 0, 5);
    EXPECT_TRUE(jump.airborne_at_once);
    EXPECT_NEAR(jump.peak, 16 / (2 * gravity), 1e-4);
  });
}

TEST(Jumping, SlopesDoNotSwallowAJump) {
  under(on_planes, [](const Conditions& conditions) {
    for (const double angle : {30, 44, -30}) {
      const Jump jump = jump_on(conditions, angle, 6);
      EXPECT_TRUE(jump.airborne_at_once) << angle;
      EXPECT_GT(jump.peak, 0.8) << angle;
    }
  });
}

TEST(Jumping, SteersAsMuchAsTheSettingsAllow) {
  under(at_every_rate, [](Conditions conditions) {
    for (const float acceleration : {0.0F, 5.0F, 40.0F}) {
      conditions.settings.air_acceleration = acceleration;
      Course course(conditions, 5, incline(0));
      course.spawn({0, 0, 20});
      course.play(1, going(3, 90));
      const double expected = acceleration == 0 ? 0 : 3 - 4.5 / acceleration;
      EXPECT_TRUE(is_near(course.position(), {0, expected, 20 - gravity / 2}, 1e-4));
    }
  });
}

TEST(Falling, LeavesACliffAndLandsOnce) {
  under(on_any_edges, [](const Conditions& conditions) {
    const Fall fall = run_off_cliff(conditions);
    EXPECT_TRUE(fall.was_airborne);
    EXPECT_EQ(fall.landings, 1);
    // The sphere rolls up to a radius down around the edge before it falls.
    EXPECT_GT(fall.landing_speed, std::sqrt(2 * gravity * 4.7));
    EXPECT_LT(fall.landing_speed, std::sqrt(2 * gravity * 5.01));
    EXPECT_NEAR(fall.final_height, -5, 1e-3);
  });
}

TEST(Falling, LandsWhereItWasDroppedAndSaysHowHard) {
  under(on_planes, [](const Conditions& conditions) {
    Course course(conditions, 2, incline(30));
    course.spawn({0, 0, 3 + 0.3 / std::sqrt(0.75) - 0.3});
    double speed = 0;
    course.play(1.5, {}, [&] { speed += course.state().landing_speed; });
    EXPECT_NEAR(speed, std::sqrt(2 * gravity * 3) * std::sqrt(0.75), 0.01);
    EXPECT_LT(course.position().head<2>().norm(), 1e-3);
  });
}

TEST(Falling, LandsAtAnySpeedAndIsLiftedFromAnyDepth) {
  under(on_planes, [](const Conditions& conditions) {
    EXPECT_NEAR(height_after_plunge(conditions), 0, 1e-4);
    EXPECT_NEAR(height_after_burial(conditions), 0, 1e-4);
    Course course(conditions, 2, incline(20));
    for (const double height : {1e6, -1e6, -1e12}) {
      course.spawn({0, 0, height}, {0, 0, -1e9});
      course.tick();
      EXPECT_TRUE(course.is(Stance::grounded)) << height;
      EXPECT_TRUE(is_near(course.position(), {0, 0, 0.0193}, 1e-3)) << height;
    }
  });
}

TEST(Falling, FallsIntoAVoidAndIsNotLiftedBack) {
  under(on_any_edges, [](const Conditions& conditions) {
    Course course(conditions, 9,
                  [](double x, double) { return x > 0 && x < 3 ? not_a_number : 0; });
    course.stand_at(-3, 0);
    course.play(3.5, going(3));
    EXPECT_GT(course.position().x(), 5);
    EXPECT_LT(course.position().z(), -10);
    EXPECT_TRUE(course.is(Stance::airborne) && course.state().underground);
  });
}

TEST(Knockback, SkidsToAHaltOnTheGround) {
  under(on_planes, [](const Conditions& conditions) {
    Course course(conditions, 4, incline(-20));
    course.stand_at(0, 0);
    const Vec3d start = course.position();
    course.tick({.impulse = {8, 0, 0}});
    course.play(1, {}, [&] { EXPECT_TRUE(course.is(Stance::grounded)); });
    EXPECT_NEAR((course.position() - start).norm(),
                64 / (2 * (20 - gravity * std::sin(std::atan(tan_degrees(20))))), 5e-3);
    EXPECT_EQ(course.velocity().norm(), 0);
  });
}

TEST(Knockback, UpwardBlowThrowsItAndThenItSkids) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 6, incline(0));
    course.stand_at(-3, 0);
    course.tick({.impulse = {5, 0, 3}});
    EXPECT_TRUE(course.is(Stance::airborne));
    course.play(2, {});
    EXPECT_NEAR(course.position().x(), -3 + 5 * 6 / gravity + 25.0 / 40, 0.01);
  });
}

TEST(Knockback, AWallEndsIt) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 4, foot_of(80));
    course.stand_at(-1, 0);
    course.tick({.impulse = {30, 0, 0}});
    course.play(0.2, {});
    course.play(0.5, going(-2));
    EXPECT_NEAR(course.position().x(), -1 - 0.3 * tan_degrees(40), 0.01);
  });
}

TEST(Borders, AreWallsOnFootAndInTheAir) {
  under(at_every_rate, [](const Conditions& conditions) {
    for (const bool jump : {false, true}) {
      Course course(conditions, 3, incline(10));
      course.stand_at(0, 0);
      course.play(4, {.velocity = {4, 2, 0}, .jump = jump});
      EXPECT_TRUE(is_near(Vec3d(course.position().x(), course.position().y(), 0), {3, 3, 0}, 1e-6));
      EXPECT_GT(course.position().z(), 0.5);
      EXPECT_TRUE(course.state().blocked);
    }
  });
}

TEST(Borders, DoNotLiftACharacterThatFallsAlongThemUnderTheGround) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 4, [](double, double y) { return y < 0 ? not_a_number : 0; });
    course.spawn({4, -1, -3});
    course.play(1.5, going(8, 45), [&] { EXPECT_LT(course.moved().z(), 0); });
    EXPECT_GT(course.position().y(), 1);
  });
}

TEST(Borders, CanBeWalkedOverIfTheSettingsSaySo) {
  under(at_every_rate, [](Conditions conditions) {
    conditions.settings.border_is_wall = false;
    conditions.settings.air_acceleration = 20;
    Course course(conditions, 3, incline(0));
    course.stand_at(2, 0);
    course.play(1, going(3));
    course.play(1.5, going(-3));
    EXPECT_LT(course.position().x(), 2);
    EXPECT_LT(course.position().z(), -10);
    EXPECT_TRUE(course.state().underground);
  });
}

}  // namespace
}  // namespace terrain::test
