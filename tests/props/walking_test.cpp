// Characters among props that stand still.
#include "character/conditions.hpp"
#include "character/soak.hpp"
#include "support/prop_oracle.hpp"
#include "terrain/simd.hpp"

namespace terrain::test {
namespace {

const std::vector<Conditions> among_props = conditions_for({0, 37}, {1, 30});

Course level_course(const Conditions& conditions) {
  Course course(conditions, 20, [](double, double) { return 0; });
  course.stand_at(-2, 0);
  return course;
}

/// Ticks for a time, in which it must stay on its feet with nothing in its way.
void walk_freely(Course& course, double seconds, const Intent& intent) {
  course.play(seconds, intent, [&] {
    ASSERT_TRUE(course.is(Stance::grounded)) << course.position().transpose();
    ASSERT_FALSE(course.state().landed || course.state().blocked) << course.position().transpose();
  });
}

TEST(Kerbs, AreClimbedUpToTheStepHeightAndWalkedDownWithoutALanding) {
  under(among_props, [](Conditions conditions) {
    for (const auto& [radius, step, height] : std::vector<std::array<float, 3>>{
             {0.3F, 0.3F, 0.1F}, {0.3F, 0.3F, 0.3F}, {0.2F, 0.5F, 0.5F}, {0.6F, 0.3F, 0.29F}}) {
      for (const double angle : {0, 60}) {
        SCOPED_TRACE(testing::Message() << radius << ' ' << height << ' ' << angle);
        conditions.settings = {.radius = radius, .step_height = step};
        Course course = level_course(conditions);
        const PropId kerb =
            course.add({.centre = {10, 0, 0}, .half_extents = {10, 20, height}, .material = 7});
        walk_freely(course, 2, going(3, angle));
        EXPECT_NEAR(course.position().z(), height, 1e-4);
        EXPECT_EQ(course.state().prop, kerb);
        EXPECT_EQ(course.state().material, 7);
        EXPECT_EQ(course.state().plane, -1);
        walk_freely(course, 2, going(-3, angle));
        EXPECT_NEAR(course.position().z(), 0, 1e-4);
        EXPECT_FALSE(course.state().prop);
      }
    }
  });
}

TEST(Kerbs, ThatAreHigherThanTheStepHeightAreWalls) {
  under(among_props, [](Conditions conditions) {
    for (const float radius : {0.2F, 0.3F, 0.6F}) {
      conditions.settings.radius = radius;
      Course course = level_course(conditions);
      course.add_block({0, -20, -1}, {9, 20, 0.31});
      course.play(2, going(4, 20), [&] { ASSERT_NEAR(course.position().z(), 0, 1e-3); });
      EXPECT_TRUE(course.state().blocked);
      EXPECT_LT(course.position().x(), 0);
      EXPECT_GT(course.position().y(), 2.5);
    }
  });
}

TEST(Kerbs, HoldACharacterThatStopsHalfWayUp) {
  under(among_props, [](const Conditions& conditions) {
    Course course = level_course(conditions);
    course.add_block({0, -5, -1}, {9, 5, 0.3});
    while (course.position().z() < 0.02) {
      course.tick(going(0.7));
      ASSERT_FALSE(course.state().blocked);
    }
    const Vec3d stop = course.position();
    walk_freely(course, 0.5, {});
    EXPECT_EQ(course.position(), stop);
    EXPECT_LT(stop.z(), 0.1);
  });
}

TEST(Kerbs, AddNothingToAJump) {
  under(among_props, [](const Conditions& conditions) {
    Course course = level_course(conditions);
    course.add_block({0, -5, -1}, {9, 5, 0.25});
    while (course.position().x() < -0.15) {
      course.tick(going(1));
    }
    course.tick({.velocity = {6, 0, 0}, .jump = true});
    EXPECT_NEAR(course.velocity().z(), 4 - gravity * course.dt(), 1e-3);
  });
}

TEST(Kerbs, CountFromTheGroundAtTheirFootOnAHill) {
  under(among_props, [](const Conditions& conditions) {
    Course course(conditions, 20, [](double x, double) { return x * tan_degrees(20); });
    course.add_block({0, -5, -1}, {0.7, 5, 0.27});
    course.stand_at(-2, 0);
    course.play(2, going(3));
    EXPECT_GT(course.position().x(), 2);
  });
}

TEST(Stairs, AreWalkedUpAndDownAlongAWallAtTheInputsSpeed) {
  under(among_props, [](const Conditions& conditions) {
    for (const auto& [rise, tread] : {std::pair{0.18, 0.28}, {0.3, 0.5}, {0.25, 0.2}}) {
      SCOPED_TRACE(testing::Message() << rise << ' ' << tread);
      Course course = level_course(conditions);
      for (int stair = 0; stair < 8; ++stair) {
        course.add_block({stair * tread, -9, -1}, {15, 9, (stair + 1) * rise});
      }
      walk_freely(course, 3, going(3));
      EXPECT_NEAR(course.position().z(), 8 * rise, 1e-4);
      course.play(3, going(-3), [&] {
        ASSERT_TRUE(course.is(Stance::grounded) && !course.state().landed);
        ASSERT_LT(course.moved().norm(), 3.03 * course.dt() + 1e-4);
      });
      EXPECT_NEAR(course.position().x(), -2, 0.15);

      course.add_block({-9, 0.4, -1}, {15, 0.5, 9});
      course.play(3, going(3, 25), [&] { ASSERT_TRUE(course.is(Stance::grounded)); });
      EXPECT_NEAR(course.position().z(), 8 * rise, 1e-4);
      EXPECT_NEAR(course.position().y(), 0.1, 1e-3);
    }
  });
}

TEST(Stairs, NeedTreadsSoAWallOfCoursesIsNotClimbed) {
  under(among_props, [](const Conditions& conditions) {
    for (const double ledge : {0.0, 0.001, 0.05}) {
      Course course = level_course(conditions);
      for (int layer = 0; layer < 20; ++layer) {
        course.add_block({layer * ledge, -9, layer * 0.2}, {5, 9, (layer + 1) * 0.2});
      }
      course.play(2, going(3));
      EXPECT_NEAR(course.position().z(), 0, 1e-3) << ledge;
      course.play(3, {.velocity = {3, 0, 0}, .jump = true},
                  [&] { ASSERT_LT(course.position().z(), 0.9) << ledge; });
    }
  });
}

TEST(RoundProps, AreSteppedOverIfLowAndWalkedAroundIfHigh) {
  under(among_props, [](const Conditions& conditions) {
    Course course = level_course(conditions);
    course.add(Prop::sphere({0, 0, 0}, 0.25F));
    course.add(Prop::cylinder({2, 0, 0}, 0.4F, 0.3F));
    course.add(Prop::cylinder({6, 0.2, 0}, 0.5F, 3));
    course.add(Prop::sphere({10, -0.9, 0.5}, 1));
    walk_freely(course, 2, going(3));
    EXPECT_NEAR(course.position().y(), 0, 1e-4);
    course.play(5, going(3), [&] { ASSERT_NEAR(course.position().z(), 0, 1e-3); });
    EXPECT_GT(course.position().x(), 11);
  });
}

TEST(Floors, InOnePlaneAreCrossedWithoutABump) {
  under(among_props, [](const Conditions& conditions) {
    for (const double slope : {0, 25}) {
      Course course = level_course(conditions);
      const Vec3d along = Vec3d(1, 0, tan_degrees(slope)).normalized();
      for (int tile = 0; tile < 48; ++tile) {
        const int row = tile / 4;
        course.add(Prop::box(Vec3d(0, tile % 4 - 1.5, 2) + along * row, {0.5F, 0.5F, 0.1F},
                             turn_about({0, 1, 0}, -slope)));
      }
      course.spawn({0, 0, 2.3});
      course.play(0.5, {});
      course.play(3, going(3, 7), [&] {
        ASSERT_TRUE(course.is(Stance::grounded) && !course.state().blocked);
        ASSERT_NEAR(course.moved().norm(), 3 * course.dt(), 1e-4);
        ASSERT_NEAR(course.moved().z(), course.moved().x() * tan_degrees(slope), 1e-5);
      });
    }
  });
}

TEST(Ramps, AreWalkedUpToTheSlopeLimitAndSlidDownBeyondIt) {
  under(among_props, [](const Conditions& conditions) {
    for (const double slope : {44, 47}) {
      Course course = level_course(conditions);
      course.add(Prop::box({0, 0, 0}, {20, 5, 0.1F}, turn_about({0, 1, 0}, -slope)));
      course.play(3, going(3));
      EXPECT_EQ(course.position().z() > 4, slope < 45);
      EXPECT_EQ(course.position().z() < 1e-3, slope > 45);
      course.spawn({5, 0, 6});
      course.play(0.5, {});
      EXPECT_EQ(course.state().stance, slope < 45 ? Stance::grounded : Stance::sliding);
      EXPECT_TRUE(course.state().prop);
    }
  });
}

TEST(Ledges, AreLeftLevelAndFallenFrom) {
  under(among_props, [](const Conditions& conditions) {
    Course course = level_course(conditions);
    course.add_block({0, -5, -1}, {2, 5, 2});
    course.spawn({1, 0, 2});
    int landings = 0;
    course.play(2, going(4), [&] { landings += course.state().landed ? 1 : 0; });
    EXPECT_EQ(landings, 1);
    EXPECT_NEAR(course.position().x(), 9, 0.15);
  });
}

TEST(Walls, OfManyBoxesAreSlidAlongWithoutASnag) {
  under(among_props, [](const Conditions& conditions) {
    Course course = level_course(conditions);
    for (int brick = -9; brick < 60; ++brick) {
      const int column = brick / 3;
      course.add_block({-1.7, column - 0.5, std::abs(brick % 3) * 0.7},
                       {-1, column + 0.5, std::abs(brick % 3) * 0.7 + 0.7});
    }
    course.play(3, {.velocity = {3, 3, 0}, .jump = false}, [&] {
      ASSERT_NEAR(course.moved().y(), 3 * course.dt(), 1e-3);
      ASSERT_NEAR(course.position().x(), -2, 1e-3);
    });
  });
}

TEST(Walls, AndFloorsOfAMillimetreHoldAtAnySpeed) {
  under(conditions_for({37}, {1, 200}), [](const Conditions& conditions) {
    Course course = level_course(conditions);
    for (int axis = 0; axis < 3; ++axis) {
      for (const double side : {-2, 2}) {
        course.add(Prop::box(Vec3d(0, 0, 9) + Vec3d::Unit(axis) * side,
                             Vec3::Constant(3) - Vec3::Unit(axis) * 2.9995F));
      }
    }
    course.spawn({0, 0, 8});
    Random random(1);
    for (int tick = 0; tick < 200; ++tick) {
      course.tick(
          {.velocity = random_direction(random) * 40, .impulse = random_direction(random) * 100});
      ASSERT_LT((course.position() - Vec3d(0, 0, 9)).cwiseAbs().maxCoeff(), 2.01);
      ASSERT_FALSE(course.state().crushed);
    }
  });
}

TEST(Ceilings, CutAJumpShortAndBarAWayThatIsTooLow) {
  under(among_props, [](const Conditions& conditions) {
    Course course = level_course(conditions);
    course.add_block({-5, -5, 2}, {5, 5, 2.1});
    course.add_block({2, -5, 1.7}, {2.1, 5, 2});
    course.tick({.jump = true});
    course.play(1, {}, [&] { ASSERT_LT(course.position().z(), 0.201); });
    EXPECT_TRUE(course.is(Stance::grounded));
    course.play(2, going(3));
    EXPECT_NEAR(course.position().x(), 2 - std::sqrt(0.3 * 0.3 - 0.2 * 0.2), 2e-3);
    EXPECT_TRUE(course.state().blocked);
  });
}

TEST(Starts, InsidePropsEndOutsideThem) {
  under(among_props, [](const Conditions& conditions) {
    Course course = level_course(conditions);
    course.add_block({-9, -9, 0}, {-3, 9, 5});
    course.spawn({-4, 0, 0});
    course.tick();
    EXPECT_LT((course.position() - Vec3d(-2.7, 0, 0)).norm(), 1e-3);
    course.add_block({-3, -9, 0}, {3, 9, 5});
    course.spawn({-4, 0, 0});
    course.tick();
    EXPECT_LT((course.position() - Vec3d(-4, 0, 5)).norm(), 1e-3);
    EXPECT_FALSE(course.state().crushed);
  });
}

TEST(MovingProps, CarryACharacterWhichKeepsTheirVelocityWhenItJumps) {
  under(among_props, [](const Conditions& conditions) {
    for (const float rise : {-1.0F, 0.0F, 2.0F}) {
      Course course = level_course(conditions);
      course.spawn({0, 0, 5});
      const PropId lift = course.add_block({-1, -1, 4.9}, {1, 1, 5}, {3, 0, rise});
      course.play(1, {});
      EXPECT_LT((course.position() - Vec3d(3, 0, 5 + rise)).norm(), 1e-3);
      EXPECT_LT((course.velocity() - Vec3d(3, 0, rise)).norm(), 1e-3);
      course.tick({.jump = true});
      course.play(1, {});
      EXPECT_NEAR(course.position().x(), 3 * (2 + course.dt()), 0.02);
      EXPECT_EQ(course.state().prop, lift);
      course.remove(lift);
      course.tick();
      EXPECT_TRUE(course.is(Stance::airborne));
      EXPECT_NEAR(course.velocity().x(), 3, 1e-3);
    }
  });
}

TEST(MovingProps, PushACharacterHoweverThinAndFastTheyAre) {
  under(among_props, [](const Conditions& conditions) {
    for (const float speed : {1.0F, 100.0F}) {
      Course course = level_course(conditions);
      course.add_block({-3.001, -5, -1}, {-3, 5, 3}, {speed, 0, 0});
      const double time = speed > 1 ? 0.1 : 2;
      course.play(time, going(-1));
      EXPECT_NEAR(course.position().x(),
                  -2.7 + speed * std::round(time * conditions.rate) * course.dt(), 1e-3);
    }
  });
}

TEST(MovingProps, CrushACharacterAgainstAWallAndLetItGoAgain) {
  under(among_props, [](const Conditions& conditions) {
    Course course = level_course(conditions);
    course.add_block({-1, -5, -1}, {0, 5, 3});
    const PropId press = course.add_block({-9, -5, -1}, {-3, 5, 3}, {1, 0, 0});
    course.play(1.6, {});
    EXPECT_TRUE(course.state().crushed);
    EXPECT_NEAR(course.position().x(), -1.3, 0.08);
    course.remove(press);
    course.play(1, going(-1));
    EXPECT_FALSE(course.state().crushed);
    EXPECT_LT(course.position().x(), -2.2);
  });
}

/// What a host passes for a step up at x = `edge`: the plane at the capsule's nearest point.
ContactPlane contact_with_kerb(const Vec3d& sole, double edge, double height) {
  const Vec3d centre = sole + Vec3d(0, 0, 0.3);
  const Vec3d nearest(std::max(centre.x(), edge), centre.y(), std::min(centre.z(), height));
  return {nearest, (centre - nearest).cast<float>()};
}

TEST(LowContacts, AreSteppedOverUpToTheStepHeight) {
  under(conditions_for({0, 37}, {1}), [](Conditions conditions) {
    conditions.settings.step_height = 0.25F;
    for (const double height : {0.1, 0.24, 0.27}) {
      SCOPED_TRACE(height);
      Course course = level_course(conditions);
      for (int tick = 0; tick < 3 * conditions.rate; ++tick) {
        course.tick({.velocity = {2, 0, 0},
                     .planes = {contact_with_kerb(course.position(), 0, height),
                                contact_with_kerb(course.position(), 0.4, 2 * height)}});
        ASSERT_TRUE(course.is(Stance::grounded) && !course.state().landed)
            << course.position().transpose();
      }
      EXPECT_NEAR(course.position().z(), height < 0.25 ? 2 * height : 0, 1e-3);
    }
  });
}

TEST(LowContacts, AtTheFootOfASteepRampLeadNoHigherThanAStep) {
  under(conditions_for({0, 37}, {1}), [](const Conditions& conditions) {
    Course course = level_course(conditions);
    const Vec3d normal = Vec3d(-tan_degrees(55), 0, 1).normalized();
    for (int tick = 0; tick < 3 * conditions.rate; ++tick) {
      const Vec3d centre = course.position() + Vec3d(0, 0, 0.3);
      ASSERT_GT(centre.dot(normal), 0.299);
      course.tick({.velocity = {2, 0, 0},
                   .planes = {{centre - normal * centre.dot(normal), normal.cast<float>()}}});
      ASSERT_LT(course.position().z(), 0.41);
      ASSERT_TRUE(course.is(Stance::grounded));
    }
  });
}

// At step 15,002 of this soak, a sliding character is in a prop that can push it nowhere.
TEST(Villages, CrushACharacterThatNoPushFreesAndDoNotRefuseItsStep) {
  Random seeds(1);
  std::uint64_t seed = 0;
  constexpr std::size_t rough_hills = 3;
  for (std::size_t map = 0; map <= rough_hills; ++map) {
    seed = seeds.bits();
  }
  const SoakReport report = soak(soak_maps()[rough_hills], 15'100, seed, Scenery::flooded_village);
  EXPECT_EQ(report.examples, std::vector<std::string>());
  EXPECT_GT(report.crushed, 0U);
}

/// Walks a crowd among fences of three sizes, and returns how many of its steps were held up.
int walk_crowd_beside_singles(double origin) {
  const Layout layout = {.columns = 65, .rows = 65, .origin_x = origin, .origin_y = origin};
  const Terrain terrain = map_of(layout, [](int, int) { return 0; }).build();
  Random random(1);
  const auto place = [&] { return origin + random.uniform(4, 60); };
  Props props(UpAxis::z);
  for (const auto& [count, length] : {std::pair(2, 12.0F), {8, 3.0F}, {110, 0.4F}}) {
    for (int added = 0; added < count; ++added) {
      EXPECT_TRUE(props.add(Prop::box({place(), place(), 0}, {length, 0.2F, 1})));
    }
  }
  const Environment environment = {&props};
  std::vector<CharacterState> crowd;
  std::vector<CharacterInput> inputs;
  while (crowd.size() < 150) {
    const double x = place();
    crowd.push_back(place_character(terrain, {}, x, place(), environment).value_or_nan());
    const Vec3d velocity = {random.uniform(-5, 5), random.uniform(-5, 5), 0};
    inputs.push_back({.velocity = velocity.cast<float>()});
  }
  int held_up = 0;
  for (int step = 0; step < 60; ++step) {
    std::vector<CharacterState> singles = crowd;
    for (std::size_t index = 0; index < singles.size(); ++index) {
      singles[index] = move_character(terrain, {}, crowd[index], inputs[index], 0.02, environment);
      held_up += int{singles[index].blocked};
    }
    EXPECT_TRUE(move_characters(terrain, {}, crowd, inputs, 0.02, environment));
    EXPECT_TRUE(crowd == singles) << origin << ' ' << step;
  }
  return held_up;
}

// The second map lies across a border of every level of the props' grid, where the low 32 bits of
// its numbers start again.
TEST(Villages, MoveACrowdAsTheyDoSingleCharactersOnEverySimdTarget) {
  for (const char* target : {"scalar", "sse4", "avx2", "avx512"}) {
    SCOPED_TRACE(target);
    ASSERT_TRUE(cap_simd_target(target));
    EXPECT_GT(walk_crowd_beside_singles(-700.3), 100);
    EXPECT_GT(walk_crowd_beside_singles(-32), 100);
  }
}

TEST(Villages, PassAShortSoak) {
  const std::vector<TestMap> maps = soak_maps();
  for (const Scenery scenery : {Scenery::village, Scenery::flooded_village}) {
    for (const std::size_t index : {8, 13, 15}) {
      const SoakReport report =
          soak(maps[index], static_cast<std::uint64_t>(cases(6000)), 1, scenery);
      EXPECT_EQ(report.examples, std::vector<std::string>()) << maps[index].name;
    }
  }
}

}  // namespace
}  // namespace terrain::test
