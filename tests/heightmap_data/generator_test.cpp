#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "generator/fractal.hpp"
#include "generator/island.hpp"
#include "terrain/map_file.hpp"

namespace terrain::generator {
namespace {

TEST(Fractal, HasAMedianSlopeOfAbout23Degrees) {
  constexpr int size = 1025;
  const std::vector<float> heights = fractal(size, size).heights();
  std::vector<float> gradients;
  for (int row = 0; row + 1 < size; ++row) {
    for (int column = 0; column + 1 < size; ++column) {
      const int at = row * size + column;
      gradients.push_back(
          std::hypot(heights[at + 1] - heights[at], heights[at + size] - heights[at]));
    }
  }
  const auto median = gradients.begin() + std::ssize(gradients) / 2;
  std::nth_element(gradients.begin(), median, gradients.end());
  EXPECT_NEAR(std::atan(*median) * 180 / std::numbers::pi, 23, 1);
}

TEST(Fractal, GivesTheSameSamplesWhicheverRectangleIsAskedFor) {
  const auto whole = fractal_samples({65337, 65437, 200, 100});
  const auto part = fractal_samples({65337 + 71, 65437 + 13, 50, 40});
  for (int row = 0; row < 40; ++row) {
    for (int column = 0; column < 50; ++column) {
      ASSERT_EQ(part[row * 50 + column], whole[(row + 13) * 200 + column + 71]);
    }
  }
}

TEST(Fractal, DependsOnItsSeed) { EXPECT_NE(fractal(9, 9, 1).samples, fractal(9, 9, 2).samples); }

TEST(Island, IsWhatItsPngHolds) {
  auto file = MapFile::open(TERRAIN_SOURCE_DIR "/heightmap_data/island.png",
                            {.height_range = Interval{0, 120}});
  ASSERT_TRUE(file) << file.error().message;
  const Result<MapSamples> stored = file->read();
  ASSERT_TRUE(stored) << stored.error().message;

  const Heightmap generated = island();
  EXPECT_EQ(stored->layout, generated.layout);
  EXPECT_TRUE(std::ranges::equal(std::get<0>(stored->values), generated.samples));
}

}  // namespace
}  // namespace terrain::generator
