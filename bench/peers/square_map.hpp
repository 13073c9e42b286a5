#pragma once

#include <cstdint>
#include <vector>

namespace terrain::bench {

/// The ground as the peers are given it: 1 m cells from the origin on, z up, the main diagonal,
/// and NaN for a void.
struct SquareMap {
  std::int32_t size = 0;  ///< Samples along a side.
  std::vector<float> heights;
};

}  // namespace terrain::bench
