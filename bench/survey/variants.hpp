// The circumstances of the wide survey. Each departs from the plain case in one way.
#pragma once

#include <string>
#include <vector>

#include "harness/lazy.hpp"
#include "work/queries.hpp"

namespace terrain::bench {

struct Variant {
  std::string name;
  Lazy<Terrain> terrain;
  double target = 0;  ///< The least share of the plain case's speed, if any.
  bool double_positions = false;
  Spread spread = Spread::uniform;
  std::string simd_target = {};
};

/// Float positions all over the 1025² fractal: 16-bit, z up, the main diagonal, one tile.
const Variant& plain_case();

/// Real maps are among them if TERRAIN_CORPUS_DIR is set.
const std::vector<Variant>& variants();

}  // namespace terrain::bench
