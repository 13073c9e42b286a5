// One random question for each kind of query. Asked with the same seed, they show whether two
// terrains, two SIMD targets or two platforms give the same bits.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/test_map.hpp"

namespace terrain::test {

struct Reply {
  Status status = Status::ok;
  std::uint64_t digest = 0;  ///< Of the whole answer.
};

struct Probe {
  std::string_view name;
  /// The question depends on `map` and `random` alone. Nothing is allocated.
  Reply (*ask)(const Terrain& terrain, const TestMap& map, Random& random);
};

std::span<const Probe> every_probe();

/// A capsule and its movement, in map coordinates. A sphere or a ray uses `a` alone.
struct Shot {
  Vec3d a;
  Vec3d b;
  float radius = 0;
  Vec3d delta;
};

/// Mostly above the ground and heading for it, but also in it, beside the map and on grid lines.
/// Radii run from a fiftieth of a cell to eight cells, and lengths from a tenth to fifty.
Shot random_shot(const TestMap& map, Random& random);

}  // namespace terrain::test
