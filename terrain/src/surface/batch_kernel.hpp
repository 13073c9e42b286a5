// The SIMD loop behind `heights_at` and `surfaces_at`, on plain arrays.
#pragma once

#include <cstddef>

#include "grid/grid.hpp"

namespace terrain::detail {

/// The kernel reads and writes whole vectors: the count of a job is a multiple of this, and never
/// 0.
constexpr std::size_t batch_granule = 16;

template <class Scalar>
struct BatchJob {
  const Scalar* xs = nullptr;
  const Scalar* ys = nullptr;
  std::size_t count = 0;
  float* heights = nullptr;
  float* normals = nullptr;    ///< Three floats a point, in the world's order. May be null.
  Status* statuses = nullptr;  ///< May be null.
  float fallback = no_height;
};

inline Point<float> normal_of_miss(float fallback) {
  return is_nan(fallback) ? Point<float>{no_height, no_height, no_height} : Point<float>{0, 0, 1};
}

/// Returns the number of misses.
std::size_t run_batch(const Grid& grid, const BatchJob<float>& job);
std::size_t run_batch(const Grid& grid, const BatchJob<double>& job);

}  // namespace terrain::detail
