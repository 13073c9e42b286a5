// Random characters on a map, with every step checked by the oracle.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/test_map.hpp"

namespace terrain::test {

struct SoakReport {
  std::uint64_t steps = 0;
  std::uint64_t grounded = 0;
  std::uint64_t sliding = 0;
  std::uint64_t blocked = 0;
  std::uint64_t crushed = 0;
  std::uint64_t underground = 0;
  std::uint64_t on_props = 0;
  std::uint64_t in_water = 0;
  std::uint64_t jumps = 0;     ///< Those whose height was judged.
  std::uint64_t coasting = 0;  ///< Steps whose energy was.
  double deepest = 0;          ///< Into the ground.
  std::map<std::string, std::uint64_t> faults;
  std::vector<std::string> examples;  ///< The first of each kind of fault, fit to replay.
};

/// What a character has around it, besides the terrain and contact planes.
enum class Scenery : std::uint8_t { bare, village, flooded_village };

/// Each character lives for a few hundred steps, with settings and a tick rate of its own. It
/// walks, runs, idles, jumps and is knocked about, some among moving planes and some in caves.
SoakReport soak(const TestMap& map, std::uint64_t steps, std::uint64_t seed,
                Scenery scenery = Scenery::bare);

/// Hills, terraces, needles, kerbs and rubble, on cells from 0.1 to 10 m, some with voids.
std::vector<TestMap> soak_maps();

}  // namespace terrain::test
