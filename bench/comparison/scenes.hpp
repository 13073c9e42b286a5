// The fractal terrains on which we are compared with the peers.
#pragma once

#include "generator/heightmap.hpp"
#include "harness/lazy.hpp"
#include "peers/embree_ground.hpp"
#include "peers/jolt_ground.hpp"

namespace terrain::bench {

struct Stored {
  std::string name;
  SampleType type;
  Lazy<Terrain> terrain;
};

struct Scene {
  std::string name;
  bool is_cold = false;
  Spread spread = Spread::uniform;

  // One surface in each contestant's form.
  Lazy<generator::Heightmap> map;
  Lazy<SquareMap> square_map;
  std::array<Stored, 2> ours;  ///< As 16-bit samples, and as floats.
  Lazy<JoltGround> jolt;
  Lazy<EmbreeGround> embree_triangles;
  Lazy<EmbreeGround> embree_quads;
  Lazy<EmbreeGround> embree_grid;
};

/// Warm: random queries on 257² and 1025², and random walks on 4097². Cold: random queries on
/// 4097². They last as long as the program.
const std::vector<Scene>& scenes();
inline const Scene& cold_scene() { return scenes().back(); }

/// A ratio to reach.
struct Target {
  double warm = 0;
  double cold = 0;

  double on(const Scene& scene) const { return scene.is_cold ? cold : warm; }
};

}  // namespace terrain::bench
