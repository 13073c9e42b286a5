#include "terrain/resampling.hpp"

#include <cmath>

#include "support/assertions.hpp"
#include "support/oracle.hpp"

namespace terrain::test {
namespace {

constexpr float missed = -12345;

/// The mean slope of the triangles around a vertex, each weighted by its angle there: a right
/// angle counts for two of the others.
Vec3d expected_vertex_normal(const Oracle& oracle, const Vec3d& vertex) {
  Vec3d sum = Vec3d::Zero();
  for (const Facet& facet : oracle.facets()) {
    for (std::size_t i = 0; i < 3; ++i) {
      if (facet.corners.at(i) == vertex) {
        sum += (i == 0 ? 2 : 1) * facet.normal / facet.normal.z();
      }
    }
  }
  return sum.normalized();
}

TEST(SmoothNormal, BlendsTheNormalsOfTheTrianglesCorners) {
  Tally tally(0.6);
  for (const TestMap& map : assorted_maps()) {
    const Terrain terrain = map.build();
    const Oracle oracle(map);
    const double corner_tolerance =
        unit_tolerance +
        4 * oracle.rounding() / std::min(map.layout.spacing_x, map.layout.spacing_y);
    Random random(1);
    for (int i = 0; i < 40; ++i) {
      const Vec3d p = map.random_point(random, 0.3);
      const auto normal = smooth_normal_at(terrain, p.x(), p.y());
      ASSERT_EQ(normal.status(), height_at(terrain, p.x(), p.y()).status());
      if (const Facet* const facet = oracle.facet_at(p.x(), p.y());
          tally.admits(facet != nullptr)) {
        const Vec3d& right_angle = facet->corners[0];
        const Vec3d first = expected_vertex_normal(oracle, right_angle);
        Vec3d blend = first;
        for (const Vec3d& corner : {facet->corners[1], facet->corners[2]}) {
          const Eigen::Vector2d leg = (corner - right_angle).head<2>();
          const double share = (p - right_angle).head<2>().dot(leg) / leg.squaredNorm();
          blend += share * (expected_vertex_normal(oracle, corner) - first);
        }
        ASSERT_TRUE(
            is_near(map.swap_up(*normal), blend.normalized(), corner_tolerance / blend.norm()))
            << map.name << " at " << text_of(p);
      }
    }
  }
}

TEST(SmoothNormal, TurnsWithoutAJumpOverARidge) {
  const auto ridge = [](int c, int) { return -std::abs(c - 2); };
  for (const TestMap& map : relatives_of(map_of({.columns = 5, .rows = 5}, ridge))) {
    const Terrain terrain = map.build();
    EXPECT_TRUE(
        is_near(map.swap_up(*smooth_normal_at(terrain, 2, 1.3)), {0, 0, 1}, unit_tolerance));
    Vec3 previous = *smooth_normal_at(terrain, 0, 0.3);
    for (int step = 1; step <= 400; ++step) {
      const Vec3 normal = *smooth_normal_at(terrain, step / 100.0, 0.3 + step / 130.0);
      ASSERT_LT((normal - previous).norm(), 0.01) << map.name;
      previous = normal;
    }
  }
}

TEST(SmoothNormal, IsInMetresOnAMapInDegrees) {
  const Layout layout{.columns = 4,
                      .rows = 4,
                      .spacing_x = 1e-4,
                      .spacing_y = 1e-4,
                      .origin_x = 200,
                      .origin_y = 60,
                      .units = Units::degrees};
  const Terrain terrain = map_of(layout, [](int c, int r) { return 3 * c - 5 * r; }).build();
  EXPECT_TRUE(is_near(*smooth_normal_at(terrain, -159.99987, 60.00016),
                      Vec3d(-3 / 5.5800, 5 / 11.1412, 1).normalized(), 1e-4));
}

TEST(Resampling, MatchesTheFourSamplesAroundAPoint) {
  for (const TestMap& map : assorted_maps()) {
    const Terrain terrain = map.build();
    const double tolerance = 2 * Oracle(map).rounding();
    Random random(2);
    for (int i = 0; i < 300; ++i) {
      const double column = random.uniform(0, map.layout.columns - 1);
      const double row = random.uniform(0, map.layout.rows - 1);
      double sum = 0;
      double total_weight = 0;
      for (const double c : {std::floor(column), std::floor(column) + 1}) {
        for (const double r : {std::floor(row), std::floor(row) + 1}) {
          const double height = map.vertex(static_cast<int>(c), static_cast<int>(r)).z();
          const double weight = (1 - std::abs(c - column)) * (1 - std::abs(r - row));
          sum += std::isnan(height) ? 0 : weight * height;
          total_weight += std::isnan(height) ? 0 : weight;
        }
      }
      const double nearest =
          map.vertex(static_cast<int>(std::lround(column)), static_cast<int>(std::lround(row))).z();
      const Vec3d p = map.at(column, row);
      ASSERT_NEAR(bilinear_height_at(terrain, p.x(), p.y()).value_or(missed),
                  total_weight < 0.5 ? missed : sum / total_weight, 2 * tolerance)
          << map.name << " at " << text_of(p);
      ASSERT_NEAR(nearest_height_at(terrain, p.x(), p.y()).value_or(missed),
                  std::isnan(nearest) ? missed : nearest, tolerance)
          << map.name << " at " << text_of(p);
    }
  }
}

TEST(Resampling, ReachesHalfWayToAVoidAndNoFarther) {
  const auto west_only = [](int c, int r) { return c == 0 ? 10 + 10 * r : not_a_number; };
  const Terrain terrain = map_of({.columns = 2, .rows = 2}, west_only).build();
  EXPECT_EQ(bilinear_height_at(terrain, 0.5, 0.25).value_or(missed), 12.5F);
  EXPECT_EQ(bilinear_height_at(terrain, 0.51, 0.25).status(), Status::hole);
  EXPECT_EQ(nearest_height_at(terrain, 0.49, 0.75).value_or(missed), 20);
  EXPECT_EQ(nearest_height_at(terrain, 0.51, 0.75).status(), Status::hole);
  EXPECT_EQ(bilinear_height_at(terrain, -0.01, 0).status(), Status::outside);
  EXPECT_EQ(nearest_height_at(terrain, 0, not_a_number).status(), Status::outside);
}

TEST(Resampling, BreaksTiesEastAndSouth) {
  const auto numbered = [](int c, int r) { return c + 10 * r; };
  for (const TestMap& map : relatives_of(map_of({.columns = 2, .rows = 2}, numbered))) {
    EXPECT_EQ(nearest_height_at(map.build(), 0.5, 0.5).value_or(missed),
              map.layout.up == UpAxis::z ? 1 : 11);
  }
}

}  // namespace
}  // namespace terrain::test
