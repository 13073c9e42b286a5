// Through C, casts keep their digits, can be underground, and refuse what they do in C++.
#include <array>
#include <cmath>

#include "c_api/c_map.hpp"

namespace terrain::test {
namespace {

TerrainInput input_of(const TerrainVec3d& vector) { return {&vector, TERRAIN_F64, 0}; }

/// Floats as high as their row, in units of the spacing.
CMap c_ramp(double origin_y, double spacing = 1) {
  TerrainLayout layout = c_layout(41, 41);
  layout.origin_x = 500000;
  layout.origin_y = origin_y;
  layout.spacing_x = layout.spacing_y = layout.height_scale = spacing;
  std::vector<float> samples;
  for (int row = 0; row < layout.rows; ++row) {
    samples.insert(samples.end(), layout.columns, static_cast<float>(row));
  }
  TerrainMap* map = nullptr;
  EXPECT_EQ(terrain_from_samples(&layout, TERRAIN_F32, samples.data(), samples.size(), nullptr,
                                 &map, nullptr),
            TERRAIN_OK);
  return CMap(map);
}

TEST(CCasts, AreRightFarFromTheOriginAndOnHugeCells) {
  TerrainHit hit;
  ASSERT_EQ(terrain_raycast(c_ramp(5200000).get(), {500010, 5200010.24, 100}, {0, 0, -200}, &hit),
            TERRAIN_OK);
  EXPECT_NEAR(hit.point.z, 10.24, 1e-5);

  const TerrainVec3 from = {500010, 9000010, 9.95F};
  const TerrainVec3 delta = {0, 20, 0};
  EXPECT_EQ(terrain_cast_spheres(c_ramp(9000000).get(), 1, {&from, TERRAIN_F32, 0}, 0.3F,
                                 {&delta, TERRAIN_F32, 0}, &hit),
            0);
  EXPECT_EQ(hit.fraction, 0);

  ASSERT_EQ(terrain_cast_sphere(c_ramp(0, 1000).get(), {500400, 300, 301}, 0.01F, {0, 0, -1}, &hit),
            TERRAIN_OK);
  EXPECT_NEAR(hit.fraction, 1 - 0.01 * std::sqrt(2), 1e-6);
}

TEST(CCasts, SlideABallDownASlopeWithNoGapLeft) {
  const CMap map = c_ramp(9000000);
  TerrainVec3d at = {500010.3, 9000039, 39.2};
  for (int tick = 0; tick < 600; ++tick) {
    TerrainVec3d move = {0.01, 0, -0.1};
    TerrainHit hit;
    for (int hits = 0; terrain_cast_sphere(map.get(), at, 0.1F, move, &hit) == TERRAIN_OK; ++hits) {
      ASSERT_TRUE(hits < 3 && !hit.started_inside) << tick;
      const double done = hit.fraction;
      at = {at.x + done * move.x, at.y + done * move.y, at.z + done * move.z};
      const auto [x, y, z] = hit.normal;
      const double into = move.x * x + move.y * y + move.z * z;
      move = {(1 - done) * (move.x - into * x), (1 - done) * (move.y - into * y),
              (1 - done) * (move.z - into * z)};
    }
    at = {at.x + move.x, at.y + move.y, at.z + move.z};
  }
  EXPECT_NEAR(at.y, 9000009, 0.1);
  EXPECT_NEAR(at.z - (at.y - 9000000), 0.1 * std::sqrt(2), 1e-4);
}

TEST(CCasts, CanBeToldThatTheyAreUnderground) {
  const CMap plane = c_plane();
  const TerrainMap* const map = plane.get();
  TerrainCastOptions options = initialised(terrain_init_cast_options);
  const TerrainVec3d a = {5, 5, -10};
  const TerrainVec3d b = {6, 5, -10};
  for (const int underground : {0, 1}) {
    options.underground = underground;
    const TerrainStatus expected = underground != 0 ? TERRAIN_CLEAR : TERRAIN_OK;
    TerrainHit hit;
    std::int8_t sight = -1;
    EXPECT_EQ(terrain_raycast_with(map, a, b, &options, &hit), expected);
    EXPECT_EQ(terrain_cast_sphere_with(map, a, 1, b, &options, &hit), expected);
    EXPECT_EQ(terrain_cast_capsule_with(map, a, b, 1, b, &options, &hit), expected);
    EXPECT_EQ(terrain_line_of_sight_with(map, a, b, &options), expected);
    EXPECT_EQ(terrain_raycasts_with(map, 1, input_of(a), input_of(b), &options, &hit), underground);
    EXPECT_EQ(terrain_cast_spheres_with(map, 1, input_of(a), 1, input_of(b), &options, &hit),
              underground);
    EXPECT_EQ(terrain_cast_capsules_with(map, 1, input_of(a), input_of(b), 1, input_of(b), &options,
                                         &hit),
              underground);
    EXPECT_EQ(terrain_lines_of_sight_with(map, 1, input_of(a), input_of(b), &options, &sight),
              underground);
    EXPECT_EQ(sight == TERRAIN_BLOCKED, underground == 0);
  }
  options.size = 0;
  EXPECT_EQ(terrain_line_of_sight_with(map, a, b, &options), TERRAIN_ERROR_STRUCT_SIZE);
}

TEST(CCasts, RefuseABadSettingEvenInAnEmptyBatch) {
  const CMap map = c_plane();
  const TerrainVec3d point = {5, 5, 99};
  TerrainGroundOptions options = initialised(terrain_init_ground_options);
  options.max_distance = -1;
  for (const std::size_t count : {0, 1}) {
    TerrainHit hit = {};
    TerrainGroundPoint ground = {};
    EXPECT_EQ(terrain_cast_spheres(map.get(), count, input_of(point), -1, input_of(point), &hit),
              TERRAIN_ERROR_INVALID);
    EXPECT_EQ(terrain_ground_points(map.get(), count, input_of(point), &options, &ground),
              TERRAIN_ERROR_INVALID);
    EXPECT_EQ(hit.status + ground.status, 0) << "nothing is written";
  }
}

TEST(CCasts, LeaveNoNumberAfterAMissAndAWayOutFromBeneathABorder) {
  const CMap map = c_ramp(0);
  TerrainHit hit;
  TerrainSurface surface;
  TerrainOverlap overlap;
  EXPECT_EQ(terrain_raycast(map.get(), {0, 0, 0}, {0, 0, 1}, &hit), TERRAIN_CLEAR);
  EXPECT_EQ(terrain_surface_at(map.get(), 0, 0, &surface), TERRAIN_OUTSIDE);
  EXPECT_TRUE(std::isnan(hit.fraction) && std::isnan(hit.point.z) && std::isnan(surface.height));

  ASSERT_EQ(terrain_overlap_sphere(map.get(), {499999.9, 5, 4.7}, 0.5F, &overlap), TERRAIN_OK);
  EXPECT_EQ(overlap.normal.z, 1);
  EXPECT_NEAR(overlap.depth, 0.3 + std::sqrt(2 * 0.24), 1e-4);
}

}  // namespace
}  // namespace terrain::test
