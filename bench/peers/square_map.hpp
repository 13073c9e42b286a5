#pragma once

#include <cstdint>
#include <vector>

namespace terrain::bench {

/// The ground as the peers are given it: square cells from the origin on, z up, the main diagonal,
/// and NaN for a void.
struct SquareMap {
  std::int32_t size = 0;  ///< Samples along a side.
  std::vector<float> heights;
  float cell = 1;  ///< Only Jolt is ever given another size.
};

}  // namespace terrain::bench
