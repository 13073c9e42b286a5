// The scene in which characters roam the assorted maps. One wrong bit would grow into another path.
#include <array>

#include "scenes/random_vector.hpp"
#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "support/test_map.hpp"

namespace terrain::test {
namespace {

void roam(Digest& digest, const TestMap& map, const Terrain& terrain, Random& random) {
  const double dt = 1.0 / (20 + random.below(100));
  const CharacterSettings settings = {.max_slope = static_cast<float>(random.uniform(30, 60))};
  const Vec3d start = map.swap_up(map.random_point_above(random, 0, 1));
  const Vec3 facing = random_vector(random, 1);
  const std::array planes = {ContactPlane{start, facing, random_vector(random, 0.1)}};

  CharacterState state = {.position = start};
  CharacterInput input;
  for (int tick = 0; tick < 240; ++tick) {
    if (tick % 40 == 0) {
      input.velocity = random_vector(random, 6);
    }
    input.jump = random.below(60) == 0;
    input.impulse = random.below(100) == 0 ? random_vector(random, 8) : Vec3::Zero();
    input.planes = std::span(planes).first(tick < 40 ? 1 : 0);
    state = move_character(terrain, settings, state, input, dt);
    digest.add(state);
  }
}

}  // namespace

void play_long_walk(Digest& digest) {
  Random random(1);
  for (const TestMap& map : assorted_maps()) {
    roam(digest, map, map.build(), random);
  }
}

}  // namespace terrain::test
