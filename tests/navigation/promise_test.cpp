// A short run of the trial that `walk_routes` makes in full.
#include "navigation/navigator.hpp"
#include "support/test_map.hpp"

namespace terrain::test {
namespace {

constexpr std::int32_t world_cells = 64;

std::size_t tries(int usual) { return static_cast<std::size_t>(cases(usual)); }

TEST(NavigationPromise, EveryRouteCanBeWalkedAsCratersAreDug) {
  Random random(1);
  for (World& world : generated_worlds(world_cells)) {
    const Tally tally = walk_routes(world, tries(24), random);
    EXPECT_EQ(tally.faults, 0) << world.name << ": " << tally.examples.front();
  }
}

TEST(NavigationPromise, RoutesOverRocksAndTiltedCratesCanBeWalkedInTheShortestSteps) {
  Random random(5);
  World world = level_world(12);
  for (int count = 0; count < 12; ++count) {
    const Vec3d place = world.random_position(random).cwiseProduct(Vec3d(1, 1, 0));
    const double size = random.uniform(0.2, 0.8);
    const double turn = random.uniform(-1, 1);
    if (count % 3 == 0) {
      or_throw(
          world.props.add(Prop::sphere(place - Vec3d(0, 0, size / 3), static_cast<float>(size))));
    } else {
      world.add_box(place, {2, 2 * size, 0.6}, turn, random.uniform(-0.3, 0.3));
    }
  }
  Navigator navigator(world);
  for (std::size_t count = 0; count < tries(40); ++count) {
    const Vec3d start = world.random_position(random);
    if (const Route route = navigator.search.find(start, world.random_position(random))) {
      EXPECT_EQ(walk(navigator.ground, route.waypoints, {3, 1.0 / 144}), "");
    }
  }
}

TEST(NavigationPromise, AFlowFieldLeadsToItsGoalFromWhereverThatCanBeReached) {
  Random random(2);
  for (const World& world : generated_worlds(world_cells)) {
    const Tally tally = walk_flow_fields(world, tries(12), random);
    EXPECT_EQ(tally.faults, 0) << world.name << ": " << tally.examples.front();
  }
}

TEST(NavigationPromise, RoutesAndFlowFieldsLeadOffSteepFaces) {
  Random random(6);
  const Tally tally = walk_from_margins(crags(5), tries(60), random);
  EXPECT_GE(tally.tries, tries(60) / 2);
  EXPECT_EQ(tally.faults, 0) << tally.examples.front();
}

TEST(NavigationPromise, UnderOnePercentOfThePlacesThatAWandererGetsToAreCalledUnreachable) {
  Random random(3);
  Tally all;
  for (const World& world : generated_worlds(world_cells)) {
    const Tally tally = wander(world, tries(200), random);
    all.tries += tally.tries;
    all.faults += tally.faults;
  }
  EXPECT_LT(100 * all.faults, all.tries);
}

TEST(NavigationPromise, SampledRoutesAreWithinThreePercentOfPlainDijkstrasOnBrokenGround) {
  Random random(4);
  for (const float slope : {45.0F, 35.0F}) {
    World world = hills(96, 1, 2);
    world.settings.max_slope = slope;
    const std::vector<double> ratios = compare_lengths(world, 10, tries(100), random);
    EXPECT_GT(ratios.front(), 0.8);
    EXPECT_LE(ratios.back(), 1.03);
  }
}

TEST(NavigationPromise, SampledRoutesAreWithinThreePercentOfPlainDijkstrasOverMixedCosts) {
  Random random(5);
  const std::vector<World> worlds = generated_worlds(96);
  const auto world = std::ranges::find(worlds, "materials and holes", &World::name);
  ASSERT_NE(world, worlds.end());
  const std::vector<double> ratios = compare_lengths(*world, 10, tries(40), random);
  EXPECT_LE(ratios.back(), 1.03);
}

}  // namespace
}  // namespace terrain::test
