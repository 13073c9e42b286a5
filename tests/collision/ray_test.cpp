// Rays and lines of sight.
#include <cmath>

#include "collision/trial.hpp"
#include "support/probes.hpp"
#include "visibility/parabola_oracle.hpp"

namespace terrain::test {
namespace {

/// Rounding may move a ray a little against the ground, so its hit must come between those of
/// the oracle's rays just below and just above it.
void expect_ray_to_match(const Trial& trial, const Vec3d& from, const Vec3d& delta, Tally& tally) {
  SCOPED_TRACE(trial.map.name + ": from " + text_of(from) + " by " + text_of(delta));
  const Oracle& oracle = trial.oracle;
  const auto hit = trial.raycast(from, delta);
  const double tolerance = trial.rounding(delta.norm());
  const Vec3d shift(0, 0, tolerance + trial.touching());
  if (!tally.admits(!oracle.is_inside(from - shift))) {
    if (oracle.is_inside(from + shift)) {
      ASSERT_TRUE(hit && hit->started_inside && hit->fraction == 0);
      ASSERT_EQ(trial.sight(from, from + delta), Status::ok);
    }
    return;
  }
  const auto earliest = oracle.raycast(from - shift, delta);
  const auto latest = oracle.raycast(from + shift, delta);
  const double clearance = Parabola{from, delta}.clearance(oracle);
  if (std::abs(clearance) > shift.z() || (hit && !oracle.is_inside(from + delta - shift))) {
    const bool is_blocked = hit || clearance < 0;
    ASSERT_EQ(trial.sight(from, from + delta), is_blocked ? Status::ok : Status::clear);
  }
  if (!hit) {
    ASSERT_EQ(hit.status(), Status::clear);
    ASSERT_FALSE(earliest && latest);
    return;
  }
  ASSERT_FALSE(hit->started_inside);
  ASSERT_TRUE(is_near(hit->point, from + hit->fraction * delta, tolerance));
  ASSERT_TRUE(trial.is_on_its_triangle(*hit, tolerance));
  ASSERT_TRUE(is_near(hit->normal, oracle.facet(hit->triangle)->normal, trial.normal_rounding()));
  ASSERT_LE(hit->normal.cast<double>().dot(delta), trial.normal_rounding() * delta.norm());
  // The order turns round where only the upper one gets over a rim, or out of a crease from below.
  if (earliest && latest && earliest->fraction <= latest->fraction) {
    const double slack = tolerance / delta.norm();
    ASSERT_GE(hit->fraction, earliest->fraction - slack);
    ASSERT_LE(hit->fraction, latest->fraction + slack);
  }
}

TEST(Ray, MatchesTheOracleOnEveryKindOfMap) {
  Tally tally(0.7);
  for (const Trial& trial : assorted_trials()) {
    Random random(1);
    for (int i = 0; i < cases(200) && !HasFailure(); ++i) {
      const Shot shot = random_shot(trial.map, random);
      expect_ray_to_match(trial, shot.a, shot.delta, tally);
    }
  }
}

TEST(Ray, MatchesTheOracleWhenGrazingOrComingFromOutside) {
  Tally tally(0.7);
  for (const Trial& trial : assorted_trials()) {
    Random random(2);
    for (int i = 0; i < cases(100) && !HasFailure(); ++i) {
      const Vec3d from = trial.map.random_point_above(random, -1, 3, i % 2 == 0 ? 0 : 30);
      expect_ray_to_match(trial, from, 2 * (trial.map.random_point_above(random, 0, 1) - from),
                          tally);
    }
  }
}

TEST(Ray, MatchesTheOracleOnAMapOfManyLevelsOfBounds) {
  Tally tally(0.7);
  const Trial trial(random_map({.layout = {.columns = 1100, .rows = 6}, .voids = true}));
  Random random(3);
  for (int i = 0; i < cases(40) && !HasFailure(); ++i) {
    const Vec3d from = trial.map.random_point_above(random, 2, 20);
    expect_ray_to_match(trial, from, 2 * (trial.map.random_point_above(random, 0, 6) - from),
                        tally);
  }
}

TEST(Ray, MatchesTheOracleAlongGridLinesAndDiagonals) {
  Tally tally(0.6);
  for (const Trial& trial : assorted_trials()) {
    const TestMap& map = trial.map;
    Random random(4);
    for (int i = 0; i < cases(100) && map.has_exact_grid_lines() && !HasFailure(); ++i) {
      const int column = random.below(map.layout.columns);
      const int row = random.below(map.layout.rows);
      const Vec3d from = map.at(column, row, map.random_point_above(random, 0, 4).z());
      const int steps = 1 + random.below(30);
      const int across = steps * (random.below(3) - 1);
      const int along = steps * (random.below(3) - 1);
      const double drop = i % 4 == 0 ? 0 : random.uniform(0, 8) * map.cell_size();
      expect_ray_to_match(trial, from, map.at(column + across, row + along, from.z() - drop) - from,
                          tally);
    }
  }
}

TEST(Ray, StraightDownHitsEveryVertexEdgeAndDiagonalAtItsHeight) {
  for (const Trial& trial : assorted_trials()) {
    const double top = trial.oracle.heights().highest + trial.map.cell_size();
    const double drop = top - trial.oracle.heights().lowest + trial.map.cell_size();
    for (int row = 0; row <= 2 * (trial.map.layout.rows - 1); ++row) {
      for (int column = 0; column <= 2 * (trial.map.layout.columns - 1); ++column) {
        const Vec3d from = trial.map.at(column / 2.0, row / 2.0, top);
        const auto height = height_at(trial.terrain, from.x(), from.y());
        const auto hit = trial.raycast(from, {0, 0, -drop});
        ASSERT_EQ(hit.status(), height ? Status::ok : Status::clear)
            << trial.map.name << " at " << text_of(from);
        if (hit) {
          ASSERT_TRUE(is_near(hit->point, {from.x(), from.y(), *height}, trial.rounding(drop)))
              << trial.map.name;
        }
      }
    }
  }
}

TEST(Ray, ReachesTheLastCellsAndIncludesItsEnd) {
  for (const Trial& trial : trials_on(level_ground)) {
    for (const double x : {9.0, 10.0}) {
      for (const double length : {1.0, 2.0}) {
        const auto hit = trial.raycast({-10, 0, 10}, length * Vec3d(x + 10, 0, -10));
        ASSERT_TRUE(hit) << trial.map.name << ", to x = " << x << ", length " << length;
        EXPECT_TRUE(is_near(hit->point, {x, 0, 0}, trial.rounding(20)));
      }
    }
    EXPECT_EQ(trial.raycast({-10, 0, 10}, 0.999 * Vec3d(19, 0, -10)).status(), Status::clear);
  }
}

TEST(Ray, StaysPreciseWhenVeryLongOrFromFarAway) {
  const Vec3d target(2.3, -1.7, tilted_ground(2.3, -1.7));
  const Vec3d direction = Vec3d(0.3, 0.4, -0.8).normalized();
  for (const Trial& trial : trials_on(tilted_ground)) {
    for (const double distance : {5.0, 1e4, 1e8}) {
      for (const double length : {2 * distance, 1e12, 1e30}) {
        const auto hit = trial.raycast(target - distance * direction, length * direction);
        ASSERT_TRUE(hit) << distance << " away, " << length << " long";
        EXPECT_TRUE(is_near(hit->point, target, trial.rounding(30))) << distance << ", " << length;
        EXPECT_NEAR(hit->fraction * length, distance, trial.rounding(30));
      }
    }
  }
}

TEST(Ray, ThatStartsInsideHitsAtOnceAndShowsTheWayOut) {
  for (const Trial& trial : trials_on(tilted_ground)) {
    for (const Vec3d& delta : {Vec3d(0, 0, 90), Vec3d(1, 2, -3), Vec3d(0, 0, 0)}) {
      const auto hit = trial.raycast({2, 1, -50}, delta);
      ASSERT_TRUE(hit && hit->started_inside);
      EXPECT_EQ(hit->fraction, 0);
      EXPECT_TRUE(trial.is_on_its_triangle(*hit, trial.rounding(50)));
      EXPECT_GT(hit->normal.z(), 0);
    }
    EXPECT_EQ(trial.raycast({2, 1, 5}, {0, 0, 0}).status(), Status::clear);
  }
}

TEST(Ray, ThatStartsOnTheGroundHitsOnlyIfItHeadsIn) {
  for (const Trial& trial : trials_on(tilted_ground)) {
    Random random(5);
    for (int i = 0; i < cases(100); ++i) {
      Vec3d from = trial.map.random_point(random, -1);
      from.z() = *height_at(trial.terrain, from.x(), from.y());
      Vec3d along = 5 * random_direction(random);
      along.z() = tilted_ground(along.x(), along.y());
      const Vec3d away = 0.01 * tilted_ground_normal();
      SCOPED_TRACE(trial.map.name + ": from " + text_of(from) + " along " + text_of(along));
      ASSERT_EQ(trial.raycast(from, {0, 0, 0}).status(), Status::clear);
      ASSERT_EQ(trial.raycast(from, along).status(), Status::clear);
      ASSERT_EQ(trial.raycast(from, along + away).status(), Status::clear);
      const auto hit = trial.raycast(from, along - 100 * away);
      ASSERT_TRUE(hit && !hit->started_inside);
      ASSERT_LE(hit->fraction, trial.touching() + trial.rounding(5));
    }
  }
}

TEST(Ray, PassesUnderTheMapFromItsSideAndBackUpThroughIt) {
  for (const Trial& trial : trials_on(level_ground)) {
    EXPECT_EQ(trial.raycast({-15, 0.3, -1}, {30, 0, 0}).status(), Status::clear);
    EXPECT_EQ(trial.raycast({-15, 0.3, -1}, {30, 0, 2}).status(), Status::clear);
    EXPECT_EQ(trial.raycast({-15, 0.3, 1}, {30, 0, -7}).status(), Status::clear);
    EXPECT_TRUE(trial.raycast({-15, 0.3, 1}, {30, 0, -5}));
  }
  for (const Trial& trial : trials_on([](double x, double) { return std::abs(x); })) {
    const auto far_side = trial.raycast({-15, 0.3, 4}, {30, 0, 0});
    ASSERT_TRUE(far_side);
    EXPECT_TRUE(is_near(far_side->point, {4, 0.3, 4}, trial.rounding(30)));
  }
}

TEST(Ray, FallsThroughAVoidButNotItsRim) {
  for (const Trial& trial : trials_on(trenched_ground)) {
    EXPECT_EQ(trial.raycast({2.99, 0.3, 1}, {0, 0, -2}).status(), Status::clear);
    EXPECT_EQ(trial.raycast({0, 0.3, 1}, {9, 0, -4}).status(), Status::clear);
    EXPECT_EQ(trial.raycast({0, 0.3, -1}, {9, 0, 0}).status(), Status::clear);
    for (const double rim : {-3.0, 3.0}) {
      EXPECT_TRUE(trial.raycast({rim, 0.3, 1}, {0, 0, -2})) << trial.map.name;
      EXPECT_TRUE(trial.raycast({0, 0.25, 1}, {2 * rim, 0, -2})) << trial.map.name;
    }
  }
}

TEST(Sight, IsClearBetweenPointsOnOneSlopeInBothDirections) {
  for (const Trial& trial :
       trials_on([](double x, double y) { return 900 + 0.37 * x - 1.3 * y; })) {
    Random random(6);
    const auto on_ground = [&] {
      const Vec3 p = trial.map.random_point(random).cast<float>();
      return Vec3d(p.x(), p.y(), *height_at(trial.terrain, p.x(), p.y()));
    };
    for (int i = 0; i < cases(200); ++i) {
      const Vec3d a = on_ground();
      const Vec3d b = on_ground();
      SCOPED_TRACE(trial.map.name + ": " + text_of(a) + " and " + text_of(b));
      ASSERT_EQ(trial.sight(a, b), Status::clear);
      ASSERT_EQ(trial.sight(b, a), Status::clear);
      ASSERT_EQ(trial.sight(a, a), Status::clear);
      ASSERT_EQ(trial.sight(a + Vec3d(0, 0, 2), b), Status::clear);
      ASSERT_EQ(trial.sight(a, b - Vec3d(0, 0, 0.1)), Status::ok);
    }
  }
}

TEST(Sight, IsClearToWhereARayFromTheSameEyeLanded) {
  Tally tally(0.15);
  for (const Trial& trial : assorted_trials()) {
    Random random(7);
    for (int i = 0; i < cases(100); ++i) {
      const Shot shot = random_shot(trial.map, random);
      const auto hit = trial.raycast(shot.a, shot.delta);
      // A ray may have come by way of a void or a border, and beneath the ground.
      if (tally.admits(hit && !hit->started_inside &&
                       Parabola{shot.a, shot.delta}.clearance(trial.oracle, hit->fraction) >
                           -trial.touching(shot.delta.norm()))) {
        ASSERT_EQ(trial.sight(shot.a, hit->point), Status::clear)
            << trial.map.name << ": from " << text_of(shot.a) << " by " << text_of(shot.delta);
      }
    }
  }
}

TEST(Sight, IsBlockedByARidgeBetweenTwoPointsOnTheGround) {
  for (const Trial& trial : trials_on(ridge_along_y)) {
    EXPECT_EQ(trial.sight({-2, 0.3, -2}, {3, 4, -3}), Status::ok);
    EXPECT_EQ(trial.sight({-0.01, 0.3, -0.01}, {0.01, 0.3, -0.01}), Status::ok);
    EXPECT_EQ(trial.sight({-2, 0.3, 0.01}, {3, 4, 0.01}), Status::clear);
  }
}

}  // namespace
}  // namespace terrain::test
