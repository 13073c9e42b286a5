// Rest heights, grounding, and the tilt of a prop.
#include <Eigen/Geometry>
#include <cmath>
#include <numbers>

#include "collision/trial.hpp"
#include "support/digest.hpp"
#include "terrain/alignment.hpp"

namespace terrain::test {
namespace {

TEST(RestHeight, KeepsASphereOutOfASlopeThatFacesNoAxis) {
  const double rise = std::tan(std::numbers::pi / 6);
  for (const Trial& trial :
       trials_on([&](double x, double y) { return rise * (0.6 * x + 0.8 * y); })) {
    for (const float radius : {0.0F, 0.01F, 0.3F, 6.0F}) {
      const auto rest = rest_at(trial.terrain, 0.8, -0.6, radius);
      ASSERT_TRUE(rest);
      EXPECT_NEAR(rest->height + radius, radius / std::cos(std::numbers::pi / 6),
                  trial.rounding(radius));
      EXPECT_TRUE(is_near(trial.map.swap_up(rest->normal), {-0.3, -0.4, std::sqrt(0.75)},
                          trial.normal_rounding()))
          << trial.map.name << ", radius " << radius;
    }
  }
}

TEST(RestHeight, BridgesACreaseAndHangsOnARim) {
  for (const Trial& trial :
       trials_on([](double x, double) { return std::sqrt(3) * std::abs(x); })) {
    EXPECT_NEAR(rest_at(trial.terrain, 0, 0.3, 0.5F)->height, 0.5, trial.rounding());
  }
  for (const Trial& trial : trials_on(trenched_ground)) {
    EXPECT_NEAR(rest_at(trial.terrain, 2.4, 0.3, 1)->height, -0.2, trial.rounding());
    EXPECT_NEAR(rest_at(trial.terrain, 10.6, 0.3, 1)->height, -0.2, trial.rounding());
    EXPECT_EQ(rest_at(trial.terrain, 1.9, 0.3, 1).status(), Status::hole);
    EXPECT_EQ(rest_at(trial.terrain, 11.1, 0.3, 1).status(), Status::outside);
    EXPECT_EQ(rest_at(trial.terrain, not_a_number, 0, 1).status(), Status::outside);
    EXPECT_EQ(rest_at(trial.terrain, 5, 1e300, 1).status(), Status::outside);
  }
}

TEST(RestHeight, IsWhereTheOracleStopsAFallingSphere) {
  Tally tally(0.7);
  for (const Trial& trial : assorted_trials()) {
    Random random(1);
    for (int i = 0; i < cases(60); ++i) {
      const Vec3d p = trial.map.random_point(random, 1);
      const auto radius = static_cast<float>(random_size(random, 0.02, 20) * trial.map.cell_size());
      SCOPED_TRACE(trial.map.name + ": radius " + std::to_string(radius) + " at " + text_of(p));
      const double tolerance = trial.rounding(radius);
      const auto highest = trial.oracle.rest_height(p.x(), p.y(), radius + tolerance);
      const auto lowest = trial.oracle.rest_height(p.x(), p.y(), radius - tolerance);
      const auto rest = rest_at(trial.terrain, p.x(), p.y(), radius);
      if (highest.has_value() == lowest.has_value()) {
        ASSERT_EQ(rest.has_value(), lowest.has_value());
      }
      if (tally.admits(rest && highest && lowest)) {
        ASSERT_LE(rest->height, *highest + tolerance);
        ASSERT_GE(rest->height, *lowest - tolerance);
        const Vec3d centre(p.x(), p.y(), double{rest->height} + radius);
        const Vec3d contact = centre - radius * trial.map.swap_up(rest->normal);
        ASSERT_TRUE(is_near(contact, trial.oracle.facet(rest->triangle)->closest_to(contact),
                            2 * tolerance));
      }
    }
  }
}

TEST(Grounding, AgreesWithTheQueryBehindEachMode) {
  Tally tally(0.6);
  for (const Trial& trial : assorted_trials()) {
    SCOPED_TRACE(trial.map.name);
    Random random(2);
    for (int i = 0; i < cases(40); ++i) {
      const Vec3d p = trial.map.random_point_above(random, -4, 4, 1);
      ASSERT_EQ(digest(trial.ground(p, {})), digest(trial.closest_point(p)));

      const auto radius = static_cast<float>(i % 2 * trial.map.cell_size());
      const auto expected = radius == 0 ? surface_at(trial.terrain, p.x(), p.y())
                                        : rest_at(trial.terrain, p.x(), p.y(), radius);
      const auto grounded = trial.ground(p, {GroundMode::vertical, radius});
      ASSERT_EQ(grounded.status(), expected.status());
      if (tally.admits(grounded.has_value())) {
        ASSERT_TRUE(is_near(grounded->point, {p.x(), p.y(), expected->height}, 0));
        ASSERT_TRUE(is_near(grounded->normal, trial.map.swap_up(expected->normal), 0));
        ASSERT_NEAR(grounded->distance, p.z() - expected->height, trial.rounding());
        ASSERT_EQ(grounded->triangle, expected->triangle);
      }
    }
  }
}

TEST(Grounding, StopsAtTheGreatestDistanceAboveAndBelow) {
  Tally tally(0.6);
  for (const Trial& trial : assorted_trials()) {
    Random random(3);
    for (int i = 0; i < cases(40); ++i) {
      const Vec3d p = trial.map.random_point_above(random, -9, 9, 1);
      SCOPED_TRACE(trial.map.name + " at " + text_of(p));
      const GroundMode mode = i % 2 == 0 ? GroundMode::closest : GroundMode::vertical;
      const auto unlimited = trial.ground(p, {mode});
      if (tally.admits(unlimited.has_value())) {
        const auto distance = static_cast<float>(std::abs(unlimited->distance));
        const auto limited = trial.ground(p, {mode, 0, distance * 1.001F});
        ASSERT_EQ(limited.status(), Status::ok);
        ASSERT_NEAR(limited->distance, unlimited->distance, trial.rounding(distance));
        ASSERT_EQ(trial.ground(p, {mode, 0, distance * 0.999F}).status(), Status::too_far);
      }
    }
  }
}

TEST(Grounding, IsInvalidWithOptionsThatMakeNoSense) {
  const Trial& trial = assorted_trials().front();
  const auto nan = static_cast<float>(not_a_number);
  for (const GroundOptions& options :
       {GroundOptions{GroundMode::closest, 1}, GroundOptions{GroundMode::vertical, -1},
        GroundOptions{GroundMode::vertical, nan}, GroundOptions{GroundMode::closest, 0, -1},
        GroundOptions{GroundMode::vertical, 0, nan}}) {
    EXPECT_EQ(trial.ground({1, 1, 1}, options).status(), Status::invalid);
  }
  EXPECT_TRUE(trial.ground({1, 1, 1}, {.max_distance = static_cast<float>(infinity)}));
}

Vec3d turned_by(const Rotation& rotation, const Vec3d& vector) {
  return Eigen::Quaterniond(rotation.w, rotation.x, rotation.y, rotation.z) * vector;
}

TEST(Alignment, TurnsUpIntoTheNormalAndKeepsTheHeading) {
  for (const Trial& trial : trials_on(level_ground)) {
    const TestMap& map = trial.map;
    const Vec3d up = map.swap_up(Vec3d(0, 0, 1));
    Random random(4);
    for (int i = 0; i < 100; ++i) {
      Vec3d normal = random_direction(random);
      normal = normal.dot(up) > 0 ? normal : Vec3d(-normal);
      const Vec3d heading = random_direction(random);
      const Vec3d front = (heading - heading.dot(up) * up).normalized();

      const auto tilt = align_to_ground(trial.terrain, 1e-3 * normal, 50 * heading);
      ASSERT_TRUE(is_near(turned_by(*tilt, up), normal, unit_tolerance));
      ASSERT_NEAR(turned_by(*tilt, front).dot(up.cross(front)), 0, unit_tolerance);
      ASSERT_GT(turned_by(*tilt, front).dot(front), 0);

      const auto smallest = align_to_ground(trial.terrain, 7 * normal);
      ASSERT_TRUE(is_near(turned_by(*smallest, up), normal, unit_tolerance));
      ASSERT_TRUE(
          is_near(turned_by(*smallest, up.cross(normal)), up.cross(normal), unit_tolerance));
    }
    EXPECT_EQ(align_to_ground(trial.terrain, up, {3, 0, 0})->w, 1);
  }
}

TEST(Alignment, IsInvalidWithoutAnUpwardNormalOrAHeading) {
  const Terrain terrain = random_map({}).build();
  for (const Vec3d& normal :
       {Vec3d(0, 0, 0), Vec3d(1, 0, 0), Vec3d(0, 1, -1), Vec3d(not_a_number, 0, 1)}) {
    EXPECT_EQ(align_to_ground(terrain, normal).status(), Status::invalid);
    EXPECT_EQ(align_to_ground(terrain, normal, {1, 0, 0}).status(), Status::invalid);
  }
  for (const Vec3d& heading : {Vec3d(0, 0, 0), Vec3d(0, 0, 2), Vec3d(1, infinity, 0)}) {
    EXPECT_EQ(align_to_ground(terrain, {0, 1, 1}, heading).status(), Status::invalid);
  }
}

}  // namespace
}  // namespace terrain::test
