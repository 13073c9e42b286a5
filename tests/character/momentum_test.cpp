// How high a jump goes, and what landings, skids and slides do to a character's energy.
#include <cmath>

#include "character/conditions.hpp"

namespace terrain::test {
namespace {

constexpr double jump_height = 16 / (2 * gravity);

double sin_degrees(double angle) { return std::sin(std::atan(tan_degrees(angle))); }

/// The greatest of a measure from a jump to the landing.
double greatest_in_jump(Course& course, double speed, const std::function<double()>& measure) {
  course.tick({.velocity = going(speed).velocity, .jump = true});
  double greatest = measure();
  while (course.is(Stance::airborne) && !course.state().landed) {
    greatest = std::max(greatest, measure());
    course.tick(going(speed));
  }
  return greatest;
}

double peak_from(Course& course, double x, double speed) {
  course.stand_at(x, 0);
  const double start = course.position().z();
  return greatest_in_jump(course, speed, [&] { return course.position().z() - start; });
}

TEST(Jumping, ALipUnderfootNeitherSwallowsNorLaunchesIt) {
  // The lip is walkable on the larger cells, and steep on the smaller.
  for (const double cell : {0.25, 0.1}) {
    under(conditions_for({0, 37}, {cell}), [](const Conditions& conditions) {
      for (const double rise : {0.2, -0.2}) {
        Course course(conditions, 8, ledge(rise));
        for (const double speed : {5, 8}) {
          for (int place = -5; place <= 4; ++place) {
            EXPECT_NEAR(peak_from(course, 0.07 * place, speed), jump_height, 0.02)
                << rise << " from " << 0.07 * place << " at " << speed;
          }
        }
      }
    });
  }
}

TEST(Jumping, TheStepsOfAGentleEightBitRampDoNotLaunchIt) {
  under(conditions_for({0}, {0.25, 1}), [](const Conditions& conditions) {
    for (const double step : {0.125, 0.25, 0.47}) {
      Course course(conditions, 10,
                    [=](double x, double) { return step * std::floor(0.05 * x / step + 0.01); });
      for (const double speed : {5, 8}) {
        for (int place = -10; place <= 3; ++place) {
          EXPECT_NEAR(peak_from(course, 0.2 * place, speed), jump_height, jump_height / 4)
              << step << " from " << 0.2 * place;
        }
      }
    }
  });
}

TEST(Jumping, KeepsItsSpeedOverALipThatItClips) {
  under(conditions_for({0}, {0.1}), [](const Conditions& conditions) {
    Course course(conditions, 8, ledge(0.25));
    peak_from(course, -0.3, 8);
    EXPECT_GT(course.position().x(), 4.5);
  });
}

TEST(Jumping, ClearsARealSlopeAsItDoesLevelGround) {
  under(conditions_for({0, 37}, {0.25, 10}), [](Conditions conditions) {
    for (const float steering : {0.0F, 5.0F, 1000.0F}) {
      conditions.settings.air_acceleration = steering;
      for (const double angle : {10, 30, 44}) {
        Course course(conditions, 8, incline(angle));
        course.stand_at(-2, 0);
        const Vec3d start = course.position();
        const double clearance = greatest_in_jump(course, 8, [&] {
          const Vec3d way = course.position() - start;
          return way.z() - way.x() * tan_degrees(angle);
        });
        EXPECT_NEAR(clearance, jump_height, 0.04) << angle << "° with " << steering;
      }
    }
  });
}

TEST(Jumping, ClearsAHillFromItsVeryFoot) {
  under(conditions_for({0, 90}, {0.25}), [](const Conditions& conditions) {
    for (const double angle : {30, 44}) {
      Course course(conditions, 9, foot_of(angle));
      for (const double start : {0.0, 0.1, 0.5}) {
        course.stand_at(start, 0);
        const double clearance = greatest_in_jump(course, 8, [&] {
          return course.position().z() - course.position().x() * tan_degrees(angle);
        });
        EXPECT_NEAR(clearance, jump_height, jump_height / 4) << angle << "° from " << start;
      }
    }
  });
}

TEST(Jumping, AHillsClimbDoesNotCarryItUpTheCliffAtItsTop) {
  under(conditions_for({0}, {0.25}), [](const Conditions& conditions) {
    for (const double angle : {20, 35}) {
      Course course(conditions, 12, [=](double x, double) {
        return x * tan_degrees(angle) + std::clamp(x * tan_degrees(60), 0.0, 2.0);
      });
      for (int place = 1; place <= 25; ++place) {
        course.stand_at(-0.25 * place, 0);
        course.tick({.velocity = {8, 0, 0}, .jump = true});
        course.play(2, going(8));
        EXPECT_LT(course.position().x(), 1) << angle << "° from " << -0.25 * place;
      }
    }
  });
}

TEST(Jumping, AgainAndAgainAtASteepHillKeepsItAtTheFoot) {
  under(at_every_rate, [](const Conditions& conditions) {
    for (const double angle : {50, 60, 75}) {
      Course course(conditions, 9, foot_of(angle));
      course.stand_at(-5, 0);
      course.play(2, {.velocity = {5, 0, 0}, .jump = true});
      course.play(8, {.velocity = {5, 0, 0}, .jump = true},
                  [&] { EXPECT_GT(course.position().x(), -1.5) << angle; });
    }
  });
}

TEST(Knockback, IsSteeredAwayInTheAirEvenBetweenHops) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 12, incline(0));
    course.stand_at(0, 0);
    course.tick({.impulse = {-8, 0, 3}});
    course.play(3, {.velocity = {5, 0, 0}, .jump = true});
    EXPECT_NEAR(course.velocity().x(), 5, 1e-3);
  });
}

TEST(Jumping, ASettingSaysHowMuchOfTheClimbItKeeps) {
  under(at_every_rate, [](Conditions conditions) {
    conditions.settings.air_acceleration = 0;
    for (const float kept : {0.0F, 0.5F, 1.0F}) {
      conditions.settings.jump_climb = kept;
      Course course(conditions, 8, incline(30));
      course.stand_at(0, 0);
      course.tick({.velocity = {4, 0, 0}, .jump = true});
      EXPECT_NEAR(course.velocity().z() + gravity * course.dt(), 4 + kept * 2, 1e-3);
    }
  });
}

TEST(Jumping, PushingAtAWallOnAHillAddsNoClimb) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 8, incline(30));
    course.stand_at(0, 0);
    course.tick({.velocity = {8, 0, 0}, .jump = true, .planes = {{{0.3, 0, 0}, {-1, 0, 0}}}});
    EXPECT_NEAR(course.velocity().z() + gravity * course.dt(), 4, 0.01);
  });
}

TEST(Landing, ABlowThatWasSteeredAwayDoesNotComeBack) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 12, incline(0));
    course.stand_at(-4, 0);
    course.tick({.impulse = {8, 0, 10}});
    course.play(1.7, going(-8));
    const double speed = std::abs(course.velocity().x());
    course.play(1, {}, [&] { EXPECT_LE(std::abs(course.velocity().x()), speed + 1e-5); });
    EXPECT_TRUE(course.is(Stance::grounded));
  });
}

TEST(Landing, ABlowThatStoppedARunDoesNotComeBack) {
  under(at_every_rate, [](const Conditions& conditions) {
    for (const double lift : {4, 0}) {
      Course course(conditions, 6, incline(0));
      course.stand_at(-3, 0);
      course.play(0.3, going(6));
      course.tick({.velocity = {6, 0, 0}, .impulse = {-6, 0, lift}});
      course.play(1.5, {}, [&] { EXPECT_GT(course.velocity().x(), -1e-5) << lift; });
    }
  });
}

TEST(Landing, PressingOnwardsAddsNothingToTheSkid) {
  under(at_every_rate, [](Conditions conditions) {
    conditions.settings.air_acceleration = 0;
    for (const double heading : {0, 90}) {
      Course course(conditions, 12, incline(0));
      course.stand_at(-5, 0);
      course.tick({.impulse = {8, 0, 3}});
      course.play(1, going(5, heading),
                  [&] { EXPECT_LT(course.velocity().head<2>().norm(), 8.001); });
    }
  });
}

TEST(Skidding, PaysForItsHeightAndIsRepaidDownhill) {
  under(on_planes, [](Conditions conditions) {
    conditions.settings.skid_deceleration = 0;
    Course course(conditions, 6, incline(44));
    course.stand_at(0, 0);
    const double start = course.position().z();
    course.tick({.impulse = {3, 0, 0}});
    course.play(1, {});
    EXPECT_NEAR(course.position().z() - start, 9 / (2 * gravity), 5e-3);

    course.tick({.impulse = {-1, 0, 0}});
    course.play(0.9, {});
    const double time = 0.9 + course.dt();
    EXPECT_NEAR(course.velocity().norm(), 1 + gravity * sin_degrees(44) * time, 0.02);
  });
}

TEST(Skidding, KeepsItsEnergyOverBumpsOfIce) {
  under(conditions_for({0, 37}, {0.25}), [](Conditions conditions) {
    conditions.settings.skid_deceleration = 0;
    Course course(conditions, 8, [](double x, double) { return 0.2 * std::sin(2 * x); });
    course.stand_at(-5, 0);
    const double start = course.position().z();
    course.tick({.impulse = {5, 0, 0}});
    course.play(2, {}, [&] {
      EXPECT_NEAR(course.velocity().squaredNorm() / (2 * gravity) + course.position().z() - start,
                  25 / (2 * gravity), 1e-3);
    });
  });
}

TEST(Skidding, CurvesDownASlopeOfIce) {
  under(at_every_rate, [](Conditions conditions) {
    conditions.settings.skid_deceleration = 0;
    Course course(conditions, 8, incline(10));
    course.stand_at(0, -3);
    course.tick({.impulse = {0, 3, 0}});
    course.play(2 - course.dt(), {});
    const double pull = gravity * sin_degrees(10);
    EXPECT_NEAR(course.position().x(), -2 * pull * sin_degrees(80), 0.1);
    EXPECT_NEAR(course.position().y(), 3, 0.1);
  });
}

TEST(Falling, OffALowLedgeIsAHopAndNoSlide) {
  under(conditions_for({0}, {0.25}), [](const Conditions& conditions) {
    Course course(conditions, 5, ledge(-0.35));
    course.stand_at(-1, 0);
    int landings = 0;
    course.play(1, going(5), [&] {
      EXPECT_FALSE(course.is(Stance::sliding));
      landings += course.state().landed ? 1 : 0;
    });
    EXPECT_EQ(landings, 1);
  });
}

TEST(Falling, OffAMovingPlatformKeepsItsVelocity) {
  under(at_every_rate, [](const Conditions& conditions) {
    Course course(conditions, 9, incline(0));
    course.spawn({-6, 0, 2});
    course.tick({.velocity = {-1, 0, 0}, .planes = {{{0, 0, 2}, {0, 0, 1}, {8, 0, 0}}}});
    course.play(0.6, going(-1), [&] { EXPECT_NEAR(course.velocity().x(), 7, 1e-4); });
  });
}

TEST(Sliding, WithoutGravityDoesNotHoldItToTheSlope) {
  Conditions conditions;
  conditions.settings.gravity = 0;
  Course course(conditions, 9, incline(63));
  course.spawn({-1, 0, 0}, {1, 0, 0});
  course.play(1.5, {});
  course.play(1, going(-3));
  EXPECT_NEAR(course.velocity().x(), -3, 1e-3);
}

TEST(Sliding, SkidsOutWithWhatTheFootOfTheSlopeLeavesIt) {
  under(conditions_for({0, 90}, {10}), [](const Conditions& conditions) {
    for (const double run_out : {0, 40}) {
      Course course(conditions, 60,
                    [=](double x, double) { return x * tan_degrees(x > 0 ? 50 : run_out); });
      course.stand_at(43.5, 0);
      const double top = course.position().z();
      while (!course.is(Stance::grounded)) {
        course.tick();
      }
      course.play(3, {}, [&] { EXPECT_TRUE(course.is(Stance::grounded)); });
      // It arrives at 32 m/s, and loses the part of that which leads into the run-out.
      const double speed = std::sqrt(2 * gravity * top) * sin_degrees(90 - (50 - run_out));
      const double skid = speed * speed / (2 * (20 - gravity * sin_degrees(run_out)));
      EXPECT_NEAR(course.position().norm(), skid, 0.01 * skid + 0.2) << run_out;
    }
  });
}

}  // namespace
}  // namespace terrain::test
