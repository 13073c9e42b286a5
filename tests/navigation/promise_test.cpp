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

TEST(NavigationPromise, AFlowFieldLeadsToItsGoalFromWhereverThatCanBeReached) {
  Random random(2);
  for (const World& world : generated_worlds(world_cells)) {
    const Tally tally = walk_flow_fields(world, tries(12), random);
    EXPECT_EQ(tally.faults, 0) << world.name << ": " << tally.examples.front();
  }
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

TEST(NavigationPromise, NineRoutesInTenAreWithinThreePercentOfPlainDijkstrasOnBrokenGround) {
  Random random(4);
  for (const float slope : {45.0F, 35.0F}) {
    World world = hills(96, 1, 2);
    world.settings.max_slope = slope;
    const std::vector<double> ratios = compare_lengths(world, 10, tries(20), random);
    EXPECT_GT(ratios.front(), 0.8);
    EXPECT_LT(ratios[ratios.size() * 9 / 10], 1.03);
    EXPECT_LT(ratios.back(), 1.1);
  }
}

}  // namespace
}  // namespace terrain::test
