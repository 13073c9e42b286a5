// Viewsheds, sight lines, arcs and scans through C, on the plane z = 2x + 3y.
#include <algorithm>
#include <array>
#include <cmath>

#include "c_api/c_map.hpp"

namespace terrain::test {
namespace {

TEST(CVisibility, AViewshedFillsItsWindowOrNamesTheCause) {
  const CMap map = c_plane();
  const TerrainObserver observer = {16, 16, 2, 5};
  TerrainViewOptions options = initialised(terrain_init_view_options);
  ASSERT_EQ(terrain_samples_in_view(map.get(), observer, &options.window), TERRAIN_OK);
  std::vector<std::uint8_t> mask(std::size_t{13} * 13);
  std::vector<float> least(mask.size());
  std::size_t unknown = 9;
  TerrainError error;
  EXPECT_EQ(
      terrain_viewshed(map.get(), observer, &options, mask.data(), mask.size(), &unknown, &error),
      TERRAIN_OK);
  EXPECT_EQ(terrain_least_visible_heights(map.get(), observer, &options, least.data(), least.size(),
                                          nullptr, nullptr),
            TERRAIN_OK);
  EXPECT_EQ(std::ranges::count(mask, TERRAIN_VIEW_VISIBLE), 81);
  EXPECT_EQ(std::ranges::count(least, 0), 81);
  EXPECT_EQ(unknown, 0U);

  EXPECT_EQ(terrain_viewshed(map.get(), {-1, 0, 2, 5}, &options, mask.data(), mask.size(), nullptr,
                             &error),
            TERRAIN_OUTSIDE);
  EXPECT_STREQ(error.message, "the observer is off the map");
  EXPECT_EQ(
      terrain_viewshed(map.get(), observer, nullptr, mask.data(), mask.size(), nullptr, nullptr),
      TERRAIN_ERROR_INVALID);
  EXPECT_EQ(terrain_viewshed(map.get(), observer, &options, nullptr, mask.size(), nullptr, nullptr),
            TERRAIN_ERROR_NULL);

  const std::array<TerrainObserver, 3> several = {
      {{12, 12, 2, 1}, {16, 16, 2, -1}, {20, 20, 2, 1}}};
  std::array<std::int8_t, 3> statuses{};
  EXPECT_EQ(terrain_viewsheds(map.get(), 3, several.data(), &options, mask.data(), mask.size(),
                              statuses.data()),
            1);
  EXPECT_EQ(std::ranges::count(mask, TERRAIN_VIEW_VISIBLE), 10);
  EXPECT_EQ(statuses[1], TERRAIN_ERROR_INVALID);
}

TEST(CVisibility, ACurvedLineSagsByItsCurvature) {
  const CMap map = c_plane();
  const TerrainVec3d from = {0, 0, 1};
  const TerrainVec3d to = {20, 0, 41};
  double number = 0;
  EXPECT_EQ(terrain_sight_clearance(map.get(), from, to, 0.01, &number), TERRAIN_OK);
  EXPECT_NEAR(number, 0.5, 1e-9);
  EXPECT_EQ(terrain_curved_line_of_sight(map.get(), from, to, 0.01), TERRAIN_CLEAR);
  std::int8_t status = 9;
  EXPECT_EQ(terrain_curved_lines_of_sight(map.get(), 1, {&from, TERRAIN_F64, 0},
                                          {&to, TERRAIN_F64, 0}, 0.03, &status),
            0);
  EXPECT_EQ(status, TERRAIN_BLOCKED);
  EXPECT_EQ(terrain_planet_curvature(map.get(), &number), TERRAIN_OK);
  EXPECT_DOUBLE_EQ(number, 6.0 / 7 / 6378137);
  EXPECT_EQ(terrain_planet_curvature_with(map.get(), 0.25, &number), TERRAIN_OK);
  EXPECT_DOUBLE_EQ(number, 0.75 / 6378137);
  EXPECT_EQ(terrain_ground_along(map.get(), from, to), TERRAIN_OK);
  EXPECT_EQ(terrain_passes_over_map(map.get(), {-1, 0, 0}, {-1, 9, 0}), TERRAIN_OUTSIDE);
  EXPECT_EQ(terrain_passes_over_map(map.get(), from, {NAN, 9, 0}), TERRAIN_ERROR_INVALID);
  EXPECT_EQ(terrain_planet_curvature_with(map.get(), NAN, &number), TERRAIN_ERROR_INVALID);
}

TEST(CArcs, ADropLandsAndALaunchReachesItsTarget) {
  const CMap map = c_plane();
  TerrainArcOptions options = initialised(terrain_init_arc_options);
  options.gravity = 10;
  const TerrainVec3d from = {1, 1, 10};
  const TerrainVec3d still = {};
  std::array<TerrainHit, 2> hits{};
  EXPECT_EQ(terrain_cast_arc(map.get(), from, still, 4, &options, hits.data()), TERRAIN_OK);
  EXPECT_EQ(terrain_cast_arcs(map.get(), 1, {&from, TERRAIN_F64, 0}, {&still, TERRAIN_F64, 0}, 4,
                              &options, &hits[1]),
            0);
  EXPECT_DOUBLE_EQ(hits[0].fraction, 0.25);
  EXPECT_DOUBLE_EQ(hits[1].fraction, 0.25);
  EXPECT_EQ(terrain_cast_arc(map.get(), from, still, -1, nullptr, hits.data()),
            TERRAIN_ERROR_INVALID);

  TerrainLaunch low;
  TerrainLaunch high;
  EXPECT_EQ(terrain_launches_to(map.get(), {0, 4, 20}, {6, 0, 20}, 9, &options, &low, &high),
            TERRAIN_OK);
  EXPECT_NEAR(low.velocity.x * low.duration, 6, 1e-12);
  EXPECT_GT(high.duration, low.duration);
  EXPECT_EQ(high.path, TERRAIN_CLEAR);
  EXPECT_EQ(terrain_launches_to(map.get(), {0, 4, 20}, {6, 0, 20}, 8, &options, &low, &high),
            TERRAIN_TOO_FAR);
}

TEST(CScans, EveryPoseGetsItsWholePatternWhateverTheChunks) {
  const CMap map = c_plane();
  for (const std::size_t rays : {5, 150}) {
    std::vector<TerrainScanPose> poses(31);
    std::vector<TerrainScanRay> fan(rays);
    std::vector<TerrainVec3> pattern(rays);
    for (std::size_t index = 0; index < poses.size(); ++index) {
      poses[index] = {{static_cast<double>(index), 0, 200}, {0, 0, 0, 1}};
    }
    for (std::size_t index = 0; index < rays; ++index) {
      pattern[index] = {0, static_cast<float>(index) / 8, 0};
      fan[index] = {pattern[index], {0, 0, -300}};
    }
    std::vector<TerrainHit> hits(31 * rays);
    std::vector<float> heights(hits.size());
    std::vector<float> ranges(hits.size());
    EXPECT_EQ(terrain_scan_rays(map.get(), 31, poses.data(), rays, fan.data(), TERRAIN_SCAN_BODY,
                                nullptr, hits.data()),
              0);
    EXPECT_EQ(terrain_scan_ranges(map.get(), 31, poses.data(), rays, fan.data(), TERRAIN_SCAN_BODY,
                                  nullptr, nullptr, ranges.data()),
              0);
    EXPECT_EQ(terrain_scan_heights(map.get(), 31, poses.data(), rays, pattern.data(),
                                   TERRAIN_SCAN_HEADING, nullptr, heights.data()),
              0);
    for (std::size_t index = 0; index < hits.size(); ++index) {
      const double ground = 2 * poses[index / rays].position.x + 3 * pattern[index % rays].y;
      ASSERT_EQ(hits[index].point.z, ground);
      ASSERT_EQ(heights[index], ground);
      ASSERT_NEAR(ranges[index], 200 - ground, 1e-4);
    }
    EXPECT_EQ(terrain_scan_heights(map.get(), 31, poses.data(), rays, pattern.data(), 2, nullptr,
                                   heights.data()),
              TERRAIN_ERROR_INVALID);
    EXPECT_EQ(terrain_scan_rays(map.get(), 31, nullptr, rays, fan.data(), TERRAIN_SCAN_BODY,
                                nullptr, hits.data()),
              TERRAIN_ERROR_NULL);
  }
}

}  // namespace
}  // namespace terrain::test
