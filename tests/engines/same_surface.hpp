#pragma once

#include "generator/random.hpp"
#include "io/loading.hpp"

namespace terrain::test {

/// Noise, on which a wrong diagonal, flip or half cell moves most heights a long way.
inline Picture noise(int columns, int rows, int lowest, int highest, int channels = 1) {
  generator::Random random(5);
  Picture picture{columns, rows, Heights(columns * rows * channels), channels};
  for (double& value : picture.values) {
    value = lowest + random.below(highest - lowest + 1);
  }
  return picture;
}

/// `drop(x, y)` is the height at which the engine's own vertical ray hits, or `none`. Rays fall
/// around the map too, so that the extents must also agree.
template <class Drop>
void expect_same_surface(const LoadedMap& map, double tolerance, Drop drop) {
  constexpr double margin = 2;
  const Extent extent = map.terrain.extent();
  generator::Random random(9);
  int hits = 0;
  for (int i = 0; i < 2000; ++i) {
    const auto x = static_cast<float>(random.uniform(extent.min_x - margin, extent.max_x + margin));
    const auto y = static_cast<float>(random.uniform(extent.min_y - margin, extent.max_y + margin));
    const double ours = height(map, x, y);
    const double theirs = drop(x, y);
    ASSERT_TRUE(ours == theirs || std::abs(ours - theirs) <= tolerance)
        << "at " << x << ", " << y << " we have " << ours << " and the engine " << theirs;
    hits += ours != none ? 1 : 0;
  }
  EXPECT_GT(hits, 1000);
}

}  // namespace terrain::test
