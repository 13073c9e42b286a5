// Closest points, overlaps, and the ground in a rectangle or a box.
#include <algorithm>
#include <cmath>

#include "collision/trial.hpp"
#include "support/digest.hpp"
#include "support/probes.hpp"

namespace terrain::test {
namespace {

void expect_closest_point_to_match(const Trial& trial, const Vec3d& point) {
  SCOPED_TRACE(trial.map.name + " from " + text_of(point));
  const Nearest expected = trial.oracle.nearest(point);
  const double tolerance = trial.rounding(expected.distance);
  const auto closest = trial.closest_point(point);
  ASSERT_EQ(closest.status(), Status::ok);
  ASSERT_NEAR(std::abs(closest->distance), expected.distance, tolerance);
  ASSERT_NEAR((point - closest->point).norm(), expected.distance, tolerance);
  ASSERT_TRUE(trial.is_on_its_triangle(*closest, tolerance));
  ASSERT_NEAR(closest->normal.norm(), 1, unit_tolerance);
  ASSERT_GE(closest->normal.z(), 0);
  if (trial.oracle.facet_at(point.x(), point.y()) != nullptr && expected.distance > tolerance) {
    ASSERT_EQ(closest->distance < 0, trial.oracle.is_inside(point));
  }
  // Only around a border or a rim can the way to the point lead down, which the normal never does.
  if ((point.z() - closest->point.z()) * closest->distance > 0 &&
      expected.distance > trial.touching()) {
    ASSERT_TRUE(is_near(closest->point + closest->distance * closest->normal.cast<double>(), point,
                        2 * tolerance));
  }
}

TEST(ClosestPoint, MatchesTheOracleFromNearFarBelowAndBeside) {
  struct Region {
    double low, high, margin;
  };
  for (const Trial& trial : assorted_trials()) {
    Random random(1);
    for (const auto [low, high, margin] :
         {Region{-1, 1, 0}, Region{1, 15, 0}, Region{-15, -1, 0}, Region{-5, 5, 20},
          Region{-300, 300, 0}, Region{-1e6, 1e6, 1e6}}) {
      for (int i = 0; i < cases(25) && !HasFailure(); ++i) {
        expect_closest_point_to_match(trial,
                                      trial.map.random_point_above(random, low, high, margin));
      }
    }
  }
}

TEST(ClosestPoint, OfAPointOnTheGroundIsThatPointWithItsTrianglesNormal) {
  for (const Trial& trial : assorted_trials()) {
    for (std::size_t i = 0; i < trial.oracle.facets().size(); i += 17) {
      const Facet& facet = trial.oracle.facets()[i];
      const auto& [p, q, r] = facet.corners;
      expect_closest_point_to_match(trial, p);
      expect_closest_point_to_match(trial, (q + r) / 2);
      const auto middle = trial.closest_point((p + q + r) / 3);
      ASSERT_NEAR(middle->distance, 0, trial.rounding());
      ASSERT_TRUE(is_near(middle->normal, facet.normal, trial.normal_rounding())) << trial.map.name;
    }
  }
}

TEST(ClosestPoint, AboveARidgeIsOnTheRidgeAndNotInTheAir) {
  for (const Trial& trial : trials_on(ridge_along_y)) {
    const auto closest = trial.closest_point({0.1, 0, 1});
    EXPECT_TRUE(is_near(closest->point, {0, 0, 0}, trial.rounding())) << trial.map.name;
    EXPECT_NEAR(closest->distance, std::sqrt(1.01), trial.rounding());
    EXPECT_TRUE(is_near(closest->normal, Vec3d(0.1, 0, 1).normalized(), trial.rounding()));
  }
}

TEST(ClosestPoint, OverAVoidIsOnItsRim) {
  for (const Trial& trial : trials_on(trenched_ground)) {
    EXPECT_TRUE(is_near(trial.closest_point({1, 0.3, 2})->point, {3, 0.3, 0}, trial.rounding(3)));
  }
}

TEST(ClosestPoint, IsOutsideForNonFiniteAndHugePositions) {
  const Trial& trial = assorted_trials().front();
  for (const double bad : {not_a_number, infinity, -infinity, 3e9, -1e300}) {
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d point(1, 1, 1);
      point[axis] = bad;
      EXPECT_EQ(trial.closest_point(point).status(), Status::outside) << text_of(point);
      EXPECT_EQ(trial.ground(point, {GroundMode::vertical}).status(), Status::outside)
          << text_of(point);
    }
  }
}

/// Whether the push out of a shape's deepest contact runs into ground that faces it.
bool is_wedged(const Trial& trial, const Vec3d& a, const Vec3d& b, double radius, double depth) {
  const Nearest first = trial.oracle.nearest(a, b);
  const Vec3d normal = (first.on_shape - first.on_ground).normalized() * (depth > radius ? -1 : 1);
  const Nearest next = trial.oracle.nearest(a + depth * normal, b + depth * normal);
  const double side = trial.oracle.is_inside(a + depth * normal) ? -1 : 1;
  return side * next.distance < radius &&
         side * normal.dot((next.on_shape - next.on_ground).normalized()) < 0.01;
}

/// How deep a shape is, by the oracle, after the push that an overlap gives.
double depth_after(const Trial& trial, const Overlap<double>& overlap, const Vec3d& a,
                   const Vec3d& b, double radius) {
  const Vec3d push = overlap.depth * overlap.normal.cast<double>();
  const double distance = trial.oracle.nearest(a + push, b + push).distance;
  return trial.oracle.is_inside(a + push) ? radius + distance : radius - distance;
}

TEST(Overlap, InASharpCreaseLeadsOutOfBothSidesAtOnce) {
  for (const Trial& trial : trials_on([](double x, double) { return 8 * std::abs(x); })) {
    for (const Vec3d& axis : {Vec3d(0, 0, 0), Vec3d(0, 1, 0)}) {
      const Vec3d a(0.05, 0.3, 2);
      const auto overlap = trial.overlap_capsule(a, a + axis, 0.5F);
      ASSERT_TRUE(overlap);
      EXPECT_TRUE(is_near(a + overlap->depth * overlap->normal.cast<double>(),
                          {0, 0.3, 0.5 * std::sqrt(65.0)}, 1e-3));
    }
  }
}

TEST(Overlap, FreesAShapeFromAnyPitInAFewPushes) {
  for (const Relief relief : {Relief::stepped, Relief::spiky}) {
    for (const Trial& trial : trials_of(relatives_of(random_map({.relief = relief})))) {
      Random random(7);
      for (int i = 0; i < cases(100); ++i) {
        Vec3d a = trial.map.random_point_above(random, -1, 0.5, -3);
        const Vec3d axis = i % 2 == 0 ? Vec3d(0, 0, 0) : random_direction(random);
        SCOPED_TRACE(trial.map.name + " from " + text_of(a));
        int pushes = 0;
        for (auto overlap = trial.overlap_capsule(a, a + axis, 0.5F);
             overlap && overlap->depth > 1e-3; overlap = trial.overlap_capsule(a, a + axis, 0.5F)) {
          ASSERT_LT(++pushes, 8);
          a += overlap->depth * overlap->normal.cast<double>();
        }
        ASSERT_GT(trial.oracle.nearest(a, a + axis).distance, 0.498);
      }
    }
  }
}

TEST(Overlap, OfASphereIsItsRadiusLessTheSignedDistance) {
  Tally tally(0.7);
  for (const Trial& trial : assorted_trials()) {
    Random random(2);
    for (int i = 0; i < cases(80); ++i) {
      const Shot shot = random_shot(trial.map, random);
      const Vec3d centre = shot.a - Vec3d(0, 0, shot.radius);
      SCOPED_TRACE(trial.map.name + ": radius " + std::to_string(shot.radius) + " at " +
                   text_of(centre));
      const Nearest nearest = trial.oracle.nearest(centre);
      const bool buried = trial.oracle.is_inside(centre);
      const double depth = shot.radius + (buried ? nearest.distance : -nearest.distance);
      const double tolerance = trial.rounding(shot.radius + nearest.distance);
      const auto overlap = trial.overlap_sphere(centre, shot.radius);
      ASSERT_EQ(digest(trial.overlap_capsule(centre + Vec3d(0, 0, 2), centre, shot.radius)),
                digest(overlap));
      const bool from_above =
          buried ? centre.z() < nearest.on_ground.z() : centre.z() > nearest.on_ground.z();
      if (depth < -tolerance) {
        ASSERT_EQ(overlap.status(), Status::clear);
      } else if (overlap && from_above && is_wedged(trial, centre, centre, shot.radius, depth)) {
        ASSERT_LE(depth_after(trial, *overlap, centre, centre, shot.radius),
                  2 * trial.touching(shot.radius + overlap->depth));
      } else if (tally.admits(depth > tolerance + trial.touching(shot.radius) && from_above)) {
        ASSERT_EQ(overlap.status(), Status::ok);
        ASSERT_NEAR(overlap->depth, depth, tolerance);
        ASSERT_TRUE(trial.is_on_its_triangle(*overlap, tolerance));
        const Vec3d normal = overlap->normal.cast<double>();
        ASSERT_TRUE(is_near(centre + overlap->depth * normal, overlap->point + shot.radius * normal,
                            2 * tolerance));
      }
    }
  }
}

TEST(Overlap, OfATiltedCapsuleMatchesTheOracle) {
  Tally tally(0.4);
  for (const Trial& trial : assorted_trials()) {
    Random random(3);
    for (int i = 0; i < cases(60); ++i) {
      Shot shot = random_shot(trial.map, random);
      shot.a.z() -= shot.radius;
      shot.b.z() -= shot.radius;
      SCOPED_TRACE(trial.map.name + ": " + text_of(shot));
      const auto& [a, b, radius, delta] = shot;
      const Nearest nearest = trial.oracle.nearest(a, b);
      const double buried = trial.oracle.depth_of(a, b).value_or(-infinity);
      const double tolerance = trial.rounding(radius + (b - a).norm());
      const auto overlap = trial.overlap_capsule(a, b, radius);
      if (buried > tolerance && (nearest.distance < tolerance || trial.oracle.is_inside(a) ||
                                 trial.oracle.is_inside(b))) {
        ASSERT_EQ(overlap.status(), Status::ok);
        ASSERT_TRUE(is_near(overlap->normal, {0, 0, 1}, 0));
        ASSERT_GE(overlap->depth, buried + radius - tolerance);
      } else if (nearest.distance > radius + tolerance) {
        ASSERT_EQ(overlap.status(), Status::clear);
      } else if (overlap && is_wedged(trial, a, b, radius, radius - nearest.distance)) {
        ASSERT_GE(overlap->depth, radius - nearest.distance - tolerance);
      } else if (tally.admits(nearest.distance < radius - tolerance - trial.touching(radius) &&
                              nearest.on_shape.z() > nearest.on_ground.z() + tolerance)) {
        ASSERT_EQ(overlap.status(), Status::ok);
        ASSERT_NEAR(overlap->depth, radius - nearest.distance, tolerance);
        const Vec3d on_axis = overlap->point + nearest.distance * overlap->normal.cast<double>();
        ASSERT_TRUE(is_near(on_axis, closest_on_segment(a, b, on_axis), 2 * tolerance));
      }
      if (overlap) {
        ASSERT_TRUE(trial.is_on_its_triangle(*overlap, tolerance));
      }
    }
  }
}

TEST(Overlap, BeneathABorderOrARimShowsAWayThatLeadsOut) {
  for (const Trial& trial : trials_on(trenched_ground)) {
    for (const double edge : {-10.0, 3.0}) {
      for (const Vec3d& axis : {Vec3d(0, 0, 0), Vec3d(0, 1, 0), Vec3d(-1, 0, -1)}) {
        const Vec3d a(edge - 0.1, 5, -0.3);
        const auto overlap = trial.overlap_capsule(a, a + axis, 0.5F);
        ASSERT_TRUE(overlap);
        EXPECT_NEAR(overlap->depth, axis.z() < 0 ? 0.2 + std::sqrt(0.5) : 0.3 + std::sqrt(0.24),
                    trial.touching(1));
        EXPECT_TRUE(is_near(overlap->normal, {0, 0, 1}, 0));
      }
    }
  }
}

TEST(Overlap, NearAnEdgeOfTheGroundIsLeftByItsDepthAlongItsNormal) {
  Tally tally(0.25);
  for (const Trial& trial : assorted_trials()) {
    Random random(6);
    for (int i = 0; i < cases(60); ++i) {
      const auto radius = static_cast<float>(0.5 * trial.map.cell_size());
      const Vec3d edge = trial.map.vertex(0, random.below(trial.map.layout.rows));
      const Vec3d centre = edge + radius * random.uniform(0, 1) * random_direction(random);
      const auto overlap = trial.overlap_sphere(centre, radius);
      if (!tally.admits(overlap && !trial.oracle.is_inside(centre))) {
        continue;
      }
      const Vec3d moved = centre + overlap->depth * overlap->normal.cast<double>();
      const Vec3d contact = trial.oracle.facet(overlap->triangle)->closest_to(moved);
      const double depth = radius - trial.oracle.nearest(centre).distance;
      const double gap = (moved - contact).norm() - radius;
      ASSERT_LE(is_wedged(trial, centre, centre, radius, depth) ? -gap : std::abs(gap),
                2 * trial.touching(radius))
          << trial.map.name << " at " << text_of(centre);
    }
  }
}

TEST(HeightRange, MatchesTheOracleForRectanglesOfAnySize) {
  Tally tally(0.6);
  for (const Trial& trial : assorted_trials()) {
    Random random(4);
    for (int i = 0; i < cases(40); ++i) {
      const Vec3d corner = trial.map.random_point(random, 2);
      // Some are lines, and some points.
      const double width =
          i % 5 == 0 ? 0 : random_size(random, 0.1, 40) * trial.map.layout.spacing_x;
      const double depth =
          i % 7 == 0 ? 0 : random_size(random, 0.1, 40) * trial.map.layout.spacing_y;
      const Extent rectangle{corner.x(), corner.y(), corner.x() + width, corner.y() + depth};
      SCOPED_TRACE(trial.map.name + ": " + text_of(corner) + " + " +
                   text_of(Vec3d(width, depth, 0)));
      const auto expected = trial.oracle.heights_in(rectangle);
      const auto range = height_range_in(trial.terrain, rectangle);
      ASSERT_EQ(range.has_value(), expected.has_value());
      if (tally.admits(range.has_value())) {
        ASSERT_NEAR(range->lowest, expected->lowest, trial.rounding());
        ASSERT_NEAR(range->highest, expected->highest, trial.rounding());
      }
    }
    const auto all = height_range_in(trial.terrain, {-1e300, -1e300, 1e300, 1e300});
    EXPECT_NEAR(all->lowest, trial.oracle.heights().lowest, trial.rounding()) << trial.map.name;
    EXPECT_NEAR(all->highest, trial.oracle.heights().highest, trial.rounding()) << trial.map.name;
  }
}

TEST(HeightRange, TellsOutsideFromAVoidAndIncludesBordersAndRims) {
  for (const Trial& trial : trials_on(trenched_ground)) {
    EXPECT_EQ(height_range_in(trial.terrain, {11, 0, 12, 1}).status(), Status::outside);
    EXPECT_EQ(height_range_in(trial.terrain, {-2, 0, 2.9, 1}).status(), Status::hole);
    EXPECT_TRUE(height_range_in(trial.terrain, {10, 10, 12, 12}));
    EXPECT_TRUE(height_range_in(trial.terrain, {-3, 0, 0, 1}));
    EXPECT_TRUE(height_range_in(trial.terrain, {0, 0, 3, 1}));
    EXPECT_EQ(height_range_in(trial.terrain, {5, 0, 4, 1}).status(), Status::invalid);
    EXPECT_EQ(height_range_in(trial.terrain, {4, 0, 5, not_a_number}).status(), Status::invalid);
  }
}

TEST(TrianglesInBox, AreTheOraclesInTheOrderOfTheirIds) {
  std::vector<Triangle> triangles(3000);
  for (const Trial& trial : assorted_trials()) {
    const TestMap& map = trial.map;
    Random random(5);
    for (int i = 0; i < cases(20); ++i) {
      const Vec3d centre = map.random_point_above(random, -2, 2, 2);
      const Vec3d half = random_direction(random).cwiseAbs() * map.cell_size() * (1 + i % 10);
      SCOPED_TRACE(map.name + ": " + text_of(centre) + " ± " + text_of(half));
      const auto count = triangles_in_box(trial.terrain, map.swap_up(centre - half),
                                          map.swap_up(centre + half), triangles);
      ASSERT_EQ(count.status(), Status::ok);
      std::vector<TriangleId> ids;
      for (const Triangle& triangle : std::span(triangles).first(*count)) {
        ids.push_back(triangle.id);
        ASSERT_EQ(digest(triangle), digest(*triangle_of(trial.terrain, triangle.id)));
      }
      const Vec3d slack(0, 0, trial.rounding());
      const auto sure = trial.oracle.triangles_in_box(centre - half + slack, centre + half - slack);
      const auto allowed =
          trial.oracle.triangles_in_box(centre - half - slack, centre + half + slack);
      ASSERT_TRUE(std::is_sorted(ids.begin(), ids.end()));
      ASSERT_TRUE(std::includes(ids.begin(), ids.end(), sure.begin(), sure.end()));
      ASSERT_TRUE(std::includes(allowed.begin(), allowed.end(), ids.begin(), ids.end()));
    }
  }
}

TEST(TrianglesInBox, CountsThoseThatDoNotFitAndThoseThatOnlyTouch) {
  const Terrain terrain = map_of({.columns = 5, .rows = 5}, [](int, int) { return 0; }).build();
  std::array<Triangle, 3> triangles;
  const auto room = std::span(triangles).first(2);
  EXPECT_EQ(*triangles_in_box(terrain, Vec3d::Constant(-1e300), Vec3d::Constant(1e300), room), 32);
  EXPECT_EQ(triangles[1].id, 1);
  EXPECT_EQ(triangles[2].id, 0);
  EXPECT_EQ(*triangles_in_box(terrain, {2, 2, 0}, {2, 2, 0}, {}), 8);
  EXPECT_EQ(triangles_in_box(terrain, {2, 2, 0}, {1, 3, 1}, {}).status(), Status::invalid);
  EXPECT_EQ(triangles_in_box(terrain, {2, 2, not_a_number}, {3, 3, 1}, {}).status(),
            Status::invalid);
}

}  // namespace
}  // namespace terrain::test
