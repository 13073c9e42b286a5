#include "scenes/scenes.hpp"

#include <array>

namespace terrain::test {

// A hash records what the library did, and not that it was right: change one only on purpose, and
// with the tests against the oracle passing.
std::span<const Scene> every_scene() {
  static constexpr std::array scenes = {
      Scene{"heights", play_heights, 0x6bd77d84eacccdb6},
      Scene{"inlined", play_inlined, 0x1c4b2a4869e208ad},
      Scene{"batches", play_batches, 0xbdb9027ed3556d25},
      Scene{"degrees", play_degrees, 0x8e33a351035c30f3},
      Scene{"meshes", play_meshes, 0x1e17aabe9911e9fc},
      Scene{"closest_points", play_closest_points, 0xa48a08dcac63908a},
      Scene{"regions", play_regions, 0xe9f7e627c4075fd3},
      Scene{"rays", play_rays, 0xc38b622a85be46f2},
      Scene{"sweeps", play_sweeps, 0x30c4c9899893d4a0},
      Scene{"viewsheds", play_viewsheds, 0xb08952e6d1352f16},
      Scene{"arcs_and_scans", play_arcs_and_scans, 0xa10c9d2f88c273e0},
      Scene{"edits", play_edits, 0x73499c997958b151},
      Scene{"prop_casts", play_prop_casts, 0x479cdd8d9eb74fa7},
      Scene{"village_walk", play_village_walk, 0x5aa549f216af3e8d},
      Scene{"balls", play_balls, 0x10a4a277b7b31515},
      Scene{"long_walk", play_long_walk, 0xa27c6b89f8ca9d96},
      Scene{"routes", play_routes, 0xc0994234993c7aad},
      Scene{"crowds", play_crowds, 0x44862147207d0e47},
  };
  return scenes;
}

}  // namespace terrain::test
