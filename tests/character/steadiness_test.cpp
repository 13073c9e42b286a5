// Stance and velocity on real ground are steady enough to drive an animation unfiltered.
#include <gtest/gtest.h>

#include "support/test_map.hpp"
#include "terrain/character.hpp"
#include "terrain/load.hpp"

namespace terrain::test {
namespace {

constexpr double tick = 1.0 / 60;

Terrain island(UpAxis up) {
  return *load(TERRAIN_SOURCE_DIR "/heightmap_data/island.png",
               {.height_range = Interval{0, 120}, .up = up});
}

struct Unsteadiness {
  int brief_stances = 0;    ///< Of under a tenth of a second.
  int double_landings = 0;  ///< Within a sixth of a second.
  int overstatements = 0;   ///< Ticks that cover under half of what both their velocities say.
  int changes = 0;
};

void run(const Terrain& terrain, CharacterState state, const Vec3& velocity, int ticks,
         Unsteadiness& seen) {
  int last_change = -ticks;
  int last_landing = -ticks;
  for (int count = 0; count < ticks; ++count) {
    const CharacterState before = state;
    state = move_character(terrain, {}, before, {.velocity = velocity}, tick);
    if (state.stance != before.stance) {
      ++seen.changes;
      seen.brief_stances += count - std::exchange(last_change, count) < 6 ? 1 : 0;
    }
    if (state.landed) {
      seen.double_landings += count - std::exchange(last_landing, count) < 10 ? 1 : 0;
    }
    const double claimed = std::min(before.velocity.norm(), state.velocity.norm()) * tick;
    seen.overstatements += (state.position - before.position).norm() < claimed / 2 - 1e-3 ? 1 : 0;
  }
}

TEST(Steadiness, ARunDownABrokenHillsideNeverFlickers) {
  const Terrain terrain = island(UpAxis::y);
  Unsteadiness seen;
  run(terrain, *place_character(terrain, {}, 182.99252815363462, 97.556103746824419),
      {3.65879846F, 0, 3.40781379F}, 400, seen);
  EXPECT_EQ(seen.brief_stances, 0);
  EXPECT_EQ(seen.double_landings, 0);
  EXPECT_EQ(seen.overstatements, 0);
}

TEST(Steadiness, HardlyAnyStanceOnTheIslandIsBrief) {
  const Terrain terrain = island(UpAxis::z);
  Random random(1);
  Unsteadiness seen;
  for (int runner = 0; runner < 250; ++runner) {
    const double x = random.uniform(130, 380);
    const double y = random.uniform(130, 380);
    const Vec3d heading = random_direction(random);
    const Vec3d velocity = Vec3d(heading.x(), heading.y(), 0).normalized() * 5;
    run(terrain, *place_character(terrain, {}, x, y), velocity.cast<float>(), 400, seen);
  }
  EXPECT_GT(seen.changes, 200);
  EXPECT_LT(seen.brief_stances, seen.changes / 20);
  EXPECT_LT(seen.double_landings, seen.changes / 100);
  EXPECT_LT(seen.overstatements, 50);
}

}  // namespace
}  // namespace terrain::test
