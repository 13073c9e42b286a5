#include "scenes/scenes.hpp"

#include <array>

namespace terrain::test {

// A hash records what the library did, and not that it was right: change one only on purpose, and
// with the tests against the oracle passing.
std::span<const Scene> every_scene() {
  static constexpr std::array scenes = {
      Scene{"heights", play_heights, 0x6bd77d84eacccdb6},
      Scene{"batches", play_batches, 0xbdb9027ed3556d25},
      Scene{"degrees", play_degrees, 0x8e33a351035c30f3},
      Scene{"meshes", play_meshes, 0x1e17aabe9911e9fc},
      Scene{"closest_points", play_closest_points, 0x6df942462cf11d81},
      Scene{"regions", play_regions, 0xe9f7e627c4075fd3},
      Scene{"rays", play_rays, 0xdd2485269576f0e8},
      Scene{"sweeps", play_sweeps, 0x385a414f7ff6b5f8},
      Scene{"edits", play_edits, 0x3d96233f2dc6f26f},
      Scene{"long_walk", play_long_walk, 0x164c30ebe40e6c19},
  };
  return scenes;
}

}  // namespace terrain::test
