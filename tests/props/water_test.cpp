#include "character/conditions.hpp"

namespace terrain::test {
namespace {

const std::vector<Conditions> in_water = conditions_for({0, 37}, {0.25});

constexpr double floating_depth = 0.9 * 0.75 * 1.8;

/// The water is at height 0.
Course lake(const Conditions& conditions, const Profile& bed) {
  Course course(conditions, 16, bed);
  course.flood(0);
  return course;
}

Course deep_lake(const Conditions& conditions) {
  Course course = lake(conditions, [](double, double) { return -8; });
  course.spawn({-2, 0, -floating_depth});
  course.tick();
  return course;
}

/// Plays, and returns each stance that it takes in turn.
std::vector<std::string_view> stances_in(Course& course, double seconds, const Intent& intent) {
  std::vector<std::string_view> stances = {name_of(course.state().stance)};
  course.play(seconds, intent, [&] {
    if (name_of(course.state().stance) != stances.back()) {
      stances.push_back(name_of(course.state().stance));
    }
  });
  return stances;
}

using Stances = std::vector<std::string_view>;

TEST(Water, IsWadedIntoSwumAcrossAndWalkedOutOfWithEachStanceOnce) {
  under(in_water, [](const Conditions& conditions) {
    for (const double ripple : {0.0, 0.02}) {
      Course course = lake(conditions, [=](double x, double) {
        return (std::abs(x) - 8) * 0.3 + ripple * std::sin(9 * x);
      });
      course.stand_at(-10, 0);
      EXPECT_EQ(stances_in(course, 11, going(3)),
                (Stances{"grounded", "wading", "swimming", "wading", "grounded"}));
    }
  });
}

TEST(Water, SlowsAWaderEvenlyWithDepth) {
  under(in_water, [](const Conditions& conditions) {
    for (const auto& [depth, speed] : {std::pair{0.3, 4.0}, {0.855, 3.0}, {1.34, 2.02}}) {
      Course course = lake(conditions, [bed = -depth](double, double) { return bed; });
      course.stand_at(0, 0);
      course.play(1, going(4));
      EXPECT_NEAR(course.position().x(), speed, 0.01);
      course.tick({.jump = true});
      EXPECT_TRUE(course.is(Stance::airborne));
    }
  });
}

TEST(Water, BringsASwimmerToItsSpeedAndBackToRestExponentially) {
  under(in_water, [](const Conditions& conditions) {
    Course course = deep_lake(conditions);
    course.play(1, going(4));
    EXPECT_NEAR(course.velocity().x(), 2 * (1 - std::exp(-3)), 1e-3);
    EXPECT_NEAR(course.position().x(), -2 + 2 * (1 - (1 - std::exp(-3)) / 3), 1e-3);
    course.play(8, {});
    EXPECT_EQ(course.velocity(), Vec3d::Zero());
    EXPECT_NEAR(course.position().z(), -floating_depth, 1e-3);
  });
}

TEST(Water, IsDivedIntoAndGivesTheDiverBack) {
  under(in_water, [](const Conditions& conditions) {
    Course course = deep_lake(conditions);
    EXPECT_EQ(stances_in(course, 6, {.velocity = {1, 0, -4}}), (Stances{"swimming", "diving"}));
    EXPECT_NEAR(course.position().z(), -8, 1e-3);
    EXPECT_EQ(stances_in(course, 2, {}), Stances{"diving"});
    EXPECT_NEAR(course.velocity().z(), gravity / 4 / 3, 0.01);
    EXPECT_EQ(stances_in(course, 6, {.velocity = {0, 0, 4}, .jump = true}),
              (Stances{"diving", "swimming"}));
    EXPECT_NEAR(course.position().z(), -floating_depth, 0.01);
  });
}

TEST(Water, BreaksAFallAtTheSameDepthAtEveryTickRate) {
  std::optional<double> first;
  under(in_water, [&](const Conditions& conditions) {
    Course course = deep_lake(conditions);
    course.spawn({0, 0, 10});
    double lowest = 0;
    course.play(4, {}, [&] {
      lowest = std::min(lowest, course.position().z());
      ASSERT_FALSE(course.state().landed);
    });
    EXPECT_GT(lowest, -0.36 - std::sqrt(2 * gravity * 10.36) / 3);
    EXPECT_NEAR(lowest, first.value_or(lowest), 0.15);
    first = first.value_or(lowest);
  });
}

TEST(Water, IsClimbedOutOfOntoAPropThatIsAtMostAStepOverIt) {
  under(in_water, [](const Conditions& conditions) {
    for (const double bed : {-8.0, -0.9}) {
      for (const double top : {-0.5, 0.1, 0.3, 0.35}) {
        SCOPED_TRACE(testing::Message() << bed << ' ' << top);
        Course course = lake(conditions, [=](double, double) { return bed; });
        course.add_block({0, -9, top - 0.3}, {15, 9, top});
        course.spawn({-2, 0, std::max(bed, -floating_depth)});
        course.tick();
        const Stances stances = stances_in(course, 4, going(3, 20));
        EXPECT_LE(stances.size(), bed < -2 ? 2U : 3U) << testing::PrintToString(stances);
        // A wader climbs only what takes it out of the water.
        const bool stays_in = top > 0.3 || (top < 0 && bed > -1);
        EXPECT_NEAR(course.position().z(), stays_in ? std::max(bed, -floating_depth) : top, 0.01);
      }
    }
  });
}

TEST(Water, IsClimbedOutOfOntoALowSteepShoreButNotUpACliff) {
  under(in_water, [](const Conditions& conditions) {
    for (const double top : {0.25, 2.0}) {
      Course course =
          lake(conditions, [=](double x, double) { return std::clamp(2 * x, -8.0, top); });
      course.spawn({-3, 0, -floating_depth});
      course.tick();
      EXPECT_EQ(stances_in(course, 5, going(3)),
                (top < 1 ? Stances{"swimming", "grounded"} : Stances{"swimming"}));
      EXPECT_NEAR(course.position().z(), top < 1 ? top : -floating_depth, 0.01);
    }
  });
}

TEST(Water, IsClimbedOutOfOntoASteepShoreWhileBrushingAlongAPier) {
  under(in_water, [](const Conditions& conditions) {
    Course course =
        lake(conditions, [](double x, double) { return std::clamp(2 * x, -8.0, 0.25); });
    course.add_block({-7, 0.4, -8}, {7, 2, 2});
    course.spawn({-3, 0, -floating_depth});
    course.tick();
    const Stances stances = stances_in(course, 5.5, going(3, 10));
    // Across the grid the shore is ragged, and may take a second try.
    EXPECT_TRUE(conditions.bearing != 0 || stances.size() == 2);
    EXPECT_EQ(stances.back(), "grounded");
    EXPECT_NEAR(course.position().z(), 0.25, 0.01);
  });
}

TEST(Water, IsSwumOnOverShoalsThatAFastSwimmerWouldCrossInABlink) {
  under(in_water, [](const Conditions& conditions) {
    for (const float speed : {9.0F, 16.0F}) {
      Course course = deep_lake(conditions);
      for (int shoal = 0; shoal < 8; ++shoal) {
        course.add_block({0.8 * shoal, -9, -8}, {0.8 * shoal + 0.1, 9, -1.15});
      }
      EXPECT_EQ(stances_in(course, 16 / speed, going(speed)), Stances{"swimming"}) << speed;
      EXPECT_GT(course.position().x(), 2.5) << speed;  // Past the fourth shoal.
    }
  });
}

TEST(Water, IsSwumOnOverANarrowLedgeBeforeAQuay) {
  under(in_water, [](const Conditions& conditions) {
    Course course = deep_lake(conditions);
    course.add_block({-0.3, -9, -8}, {0, 9, -1.2});
    course.add_block({0, -9, -8}, {15, 9, 0.2});
    EXPECT_EQ(stances_in(course, 4, going(3)), (Stances{"swimming", "grounded"}));
  });
}

TEST(Water, IsDivedThroughUpARisingBedEvenAlongAWall) {
  under(in_water, [](const Conditions& conditions) {
    for (const double wall : {0.31, 5.0}) {
      Course course = lake(conditions, [](double x, double) { return 0.3 * x - 8; });
      course.add_block({-9, wall, -12}, {9, wall + 1, 0});
      course.spawn({0, 0, -7.9});
      course.play(3, {.velocity = {4, 0.5, -2}});
      EXPECT_GT(course.position().x(), 4) << wall;
      EXPECT_NEAR(course.position().z(), 0.3 * course.position().x() - 8, 0.03);
      EXPECT_NEAR(course.velocity().z(), 0.3 * course.velocity().x(), 0.01);
    }
  });
}

TEST(Water, IsSwumInAtOnceFromAnUnderwaterLedge) {
  under(in_water, [](const Conditions& conditions) {
    Course course = deep_lake(conditions);
    course.add_block({-9, -9, -8}, {0, 9, -0.8});
    course.spawn({-1, 0, -0.8});
    course.tick();
    EXPECT_EQ(stances_in(course, 2, going(3)), (Stances{"wading", "swimming"}));
  });
}

TEST(Water, ThatRisesLiftsACharacterAndThatIsGoneDropsIt) {
  const Terrain land = map_of({.columns = 9, .rows = 9}, [](int, int) { return 0; }).build();
  CharacterState state = *place_character(land, {}, 4, 4);
  for (int tick = 0; tick < 600; ++tick) {
    state =
        move_character(land, {}, state, {}, 1.0 / 60, {.water_level = std::min(tick / 60.0, 3.0)});
  }
  EXPECT_EQ(state.stance, Stance::swimming);
  EXPECT_NEAR(state.position.z(), 3 - floating_depth, 0.01);
  EXPECT_EQ(*character_from_bytes(to_bytes(state)), state);
  EXPECT_EQ(move_character(land, {}, state, {}, 0.1).stance, Stance::airborne);
}

TEST(Water, AndItsSettingsAreRefusedByNameIfTheyMakeNoSense) {
  const Terrain land = map_of({.columns = 9, .rows = 9}, [](int, int) { return 0; }).build();
  const auto names = [&](const CharacterSettings& settings, double level, std::string_view word) {
    return why_invalid(land, settings, {}, {}, 0, {.water_level = level}).find(word) !=
           std::string_view::npos;
  };
  EXPECT_TRUE(names({}, NAN, "water level"));
  EXPECT_TRUE(names({.wade_immersion = 0.9F}, 0, "wade_immersion"));
  EXPECT_TRUE(names({.swim_immersion = 1.3F}, 0, "swim_immersion"));
  EXPECT_TRUE(names({.swim_speed_share = -1}, 0, "swim_speed_share"));
  EXPECT_TRUE(names({.water_drag = 0}, 0, "water_drag"));
}

}  // namespace
}  // namespace terrain::test
