// Moving spheres and capsules.
#include <cmath>

#include "collision/trial.hpp"
#include "support/digest.hpp"
#include "support/probes.hpp"

namespace terrain::test {
namespace {

/// Whether a contact is with the upper side. At a border or a rim, the others may be passed.
bool is_from_above(const Touch& touch) {
  // A smaller slant is within rounding of a contact from the side.
  constexpr double least_slant = 1e-4;
  return touch.normal.normalized().z() > least_slant && touch.normal.dot(touch.facet->normal) > 0;
}

/// That the contact is on the ground, and one radius along its normal from the capsule's axis.
void expect_real_contact(const Trial& trial, const Shot& shot, const Hit<double>& hit,
                         double tolerance) {
  ASSERT_FALSE(hit.started_inside);
  ASSERT_TRUE(hit.fraction >= 0 && hit.fraction <= 1);
  ASSERT_TRUE(trial.is_on_its_triangle(hit, tolerance));
  ASSERT_NEAR(hit.normal.norm(), 1, unit_tolerance);
  const Vec3d normal = hit.normal.cast<double>();
  const Vec3d centre = hit.point + shot.radius * normal;
  const Vec3d moved = hit.fraction * shot.delta;
  const Vec3d on_axis = closest_on_segment(shot.a + moved, shot.b + moved, centre);
  ASSERT_NEAR(normal.dot(on_axis - hit.point), shot.radius, 2 * tolerance);
  // The contact moves along the ground while a grazing shape sinks through the contact tolerance.
  const double sinking = -normal.dot(shot.delta.normalized());
  ASSERT_GT(sinking, 0);
  ASSERT_TRUE(is_near(centre, on_axis, 2 * tolerance / sinking));
}

/// The hit must come between the oracle's for a slightly larger and a slightly smaller radius.
void expect_sweep_to_match(const Trial& trial, const Shot& shot, const Answer<Hit<double>>& hit,
                           Tally& tally) {
  SCOPED_TRACE(trial.map.name + ": " + text_of(shot));
  const Oracle& oracle = trial.oracle;
  const auto& [a, b, radius, delta] = shot;
  const double tolerance = trial.touching(radius + (b - a).norm()) + trial.rounding(delta.norm());
  const Vec3d shift(0, 0, tolerance);
  const Nearest start = oracle.nearest(a, b);
  const bool overlaps_from_above =
      start.distance < radius - tolerance &&
      is_from_above({0, start.on_ground, start.on_shape - start.on_ground, start.facet});
  const Vec3d lower_end = a.z() < b.z() ? a : b;
  if (oracle.is_inside(lower_end + shift) || (overlaps_from_above && start.distance > tolerance)) {
    tally.admits(false);
    ASSERT_TRUE(hit && hit->started_inside && hit->fraction == 0);
    return;
  }
  if (!tally.admits(start.distance >= radius + tolerance &&
                    oracle.depth_of(a, b).value_or(-1) <= 0)) {
    return;
  }

  const auto earliest = oracle.sweep(a, b, radius + tolerance, delta);
  const auto latest = oracle.sweep(a, b, radius - tolerance, delta);
  if (!earliest) {
    ASSERT_EQ(hit.status(), Status::clear);
    return;
  }
  if (latest && is_from_above(*latest)) {
    ASSERT_EQ(hit.status(), Status::ok);
    ASSERT_LE(hit->fraction, latest->fraction);
  }
  if (hit) {
    ASSERT_GE(hit->fraction, earliest->fraction);
    expect_real_contact(trial, shot, *hit, tolerance);
  }
}

TEST(SphereCast, MatchesTheOracleOnEveryKindOfMap) {
  Tally tally(0.4);
  for (const Trial& trial : assorted_trials()) {
    Random random(1);
    for (int i = 0; i < cases(80) && !HasFailure(); ++i) {
      Shot shot = random_shot(trial.map, random);
      shot.b = shot.a;
      expect_sweep_to_match(trial, shot, trial.cast_sphere(shot.a, shot.radius, shot.delta), tally);
    }
  }
}

TEST(SphereCast, MatchesTheOracleForTinyAndHugeRadii) {
  Tally tally(0.6);
  for (const Trial& trial : assorted_trials()) {
    Random random(2);
    for (int i = 0; i < cases(10) && !HasFailure(); ++i) {
      const double cells =
          i % 2 == 0 ? random_size(random, 1e-3, 0.02) : random_size(random, 8, 300);
      const Vec3d from = trial.map.random_point_above(random, cells + 1, cells + 15);
      const Shot shot{from, from, static_cast<float>(cells * trial.map.cell_size()),
                      trial.map.random_point_above(random, -1, 0) - from};
      expect_sweep_to_match(trial, shot, trial.cast_sphere(from, shot.radius, shot.delta), tally);
    }
  }
}

TEST(SphereCast, MatchesTheOracleForShortStepsOfSpheresThatAreManyCellsWide) {
  Tally tally(0.4);
  for (const Trial& trial : assorted_trials()) {
    Random random(3);
    for (int i = 0; i < cases(24) && !HasFailure(); ++i) {
      const auto radius = static_cast<float>(random_size(random, 1.5, 12) * trial.map.cell_size());
      Vec3d from = trial.map.random_point_above(random, 0, 1);
      if (const Answer<Surface> rest = rest_at(trial.terrain, from.x(), from.y(), radius)) {
        from.z() = rest->height + radius * random_size(random, 1.005, 1.5);
      }
      Vec3d delta = random_direction(random) * random.uniform(0, 2 * radius);
      delta.head<2>() *= i % 8 == 0 ? 0 : 1;
      expect_sweep_to_match(trial, {from, from, radius, delta},
                            trial.cast_sphere(from, radius, delta), tally);
    }
  }
}

TEST(CapsuleCast, MatchesTheOracleAtAnyTilt) {
  Tally tally(0.3);
  for (const Trial& trial : assorted_trials()) {
    Random random(3);
    for (int i = 0; i < cases(40) && !HasFailure(); ++i) {
      Shot shot = random_shot(trial.map, random);
      // Axes along the grid are parallel to many edges, and so is a cast along the axis.
      const Vec3d axis = shot.b - shot.a;
      const std::array<Vec3d, 4> special = {Vec3d(axis.x(), 0, 0), Vec3d(axis.x(), axis.x(), 0),
                                            Vec3d(1e-6 * axis.x(), 0, axis.z()),
                                            axis.norm() * shot.delta.normalized()};
      shot.b = shot.a + (i % 2 == 0 ? axis : special.at(i / 2 % special.size()));
      expect_sweep_to_match(trial, shot,
                            trial.cast_capsule(shot.a, shot.b, shot.radius, shot.delta), tally);
    }
  }
}

TEST(CapsuleCast, MatchesTheOracleWhenLongThinAndSlanted) {
  Tally tally(0.2);
  for (const Trial& trial : assorted_trials()) {
    Random random(4);
    for (int i = 0; i < cases(16) && !HasFailure(); ++i) {
      const Shot shot = {trial.map.random_point_above(random, 0, 12, 1.5),
                         trial.map.random_point_above(random, 0, 12, 1.5),
                         static_cast<float>(random_size(random, 0.02, 1) * trial.map.cell_size()),
                         random_shot(trial.map, random).delta};
      expect_sweep_to_match(trial, shot,
                            trial.cast_capsule(shot.a, shot.b, shot.radius, shot.delta), tally);
    }
  }
}

TEST(CapsuleCast, UprightTouchesWithItsLowerSphereOnly) {
  for (const Trial& trial : assorted_trials()) {
    Random random(4);
    for (int i = 0; i < cases(50); ++i) {
      const auto [a, b, radius, delta] = random_shot(trial.map, random);
      const Vec3d top = a + Vec3d(0, 0, (b - a).norm());
      const std::uint64_t sphere = digest(trial.cast_sphere(a, radius, delta));
      ASSERT_EQ(digest(trial.cast_capsule(a, top, radius, delta)), sphere);
      ASSERT_EQ(digest(trial.cast_capsule(top, a, radius, delta)), sphere);
      ASSERT_EQ(digest(trial.cast_capsule(a, a, radius, delta)), sphere);
    }
  }
}

TEST(CapsuleCast, LandsOnARidgeWithItsMiddle) {
  for (const Trial& trial : trials_on(ridge_along_y)) {
    const auto hit = trial.cast_capsule({-3, 0.3, 4}, {2, 0.3, 4}, 0.5F, {0, 0, -7});
    ASSERT_TRUE(hit);
    EXPECT_NEAR(hit->fraction, 0.5, trial.rounding());
    EXPECT_TRUE(is_near(hit->point, {0, 0.3, 0}, trial.rounding(7)));
    EXPECT_TRUE(is_near(hit->normal, {0, 0, 1}, trial.normal_rounding()));
    EXPECT_TRUE(trial.cast_capsule({-5, 0.3, -2}, {5, 0.3, -2}, 0.5F, {0, 0, 9})->started_inside);
  }
}

TEST(Sweep, WithNoRadiusHitsWhereARayDoes) {
  for (const Trial& trial : trials_on(tilted_ground)) {
    const Vec3d landing(2, 1, tilted_ground(2, 1));
    const Vec3d delta(2, 4, -6);
    const Vec3d from = landing - delta / 2;
    for (const auto& hit : {trial.cast_sphere(from, 0, delta),
                            trial.cast_capsule(from, from + Vec3d(1, 0, 2), 0, delta)}) {
      ASSERT_TRUE(hit) << trial.map.name;
      // A tilted capsule is never thinner than four contact tolerances.
      EXPECT_TRUE(is_near(hit->point, landing, 4 * trial.touching()));
      EXPECT_TRUE(is_near(hit->normal, tilted_ground_normal(), trial.normal_rounding()));
    }
  }
}

TEST(Sweep, NeverGetsAFalseNormalFromAnInnerEdge) {
  for (const Trial& trial : trials_on(tilted_ground)) {
    Random random(5);
    for (int i = 0; i < cases(150); ++i) {
      // The contact is a vertex, or the middle of an edge or of a diagonal.
      const double x = random.below(9) / 2.0 - 2;
      const double y = random.below(9) / 2.0 - 2;
      const auto radius = static_cast<float>(random_size(random, 0.01, 4));
      Vec3d delta = 3 * random_direction(random);
      delta.z() = tilted_ground(delta.x(), delta.y()) - random_size(random, 0.01, 3);
      const Vec3d from =
          Vec3d(x, y, tilted_ground(x, y)) + radius * tilted_ground_normal() - delta / 2;
      const Vec3d other_end = from + Vec3d(2, 0, 1 + i % 2);  // Lying flat, or not.
      SCOPED_TRACE(trial.map.name + ": " + text_of(Shot{from, other_end, radius, delta}));
      for (const auto& hit : {trial.cast_sphere(from, radius, delta),
                              trial.cast_capsule(from, other_end, radius, delta)}) {
        ASSERT_TRUE(hit);
        ASSERT_TRUE(is_near(hit->normal, tilted_ground_normal(),
                            trial.normal_rounding() + trial.rounding(radius) / radius));
      }
    }
  }
}

TEST(Sweep, GrazingJustPastAnInnerEdgeGetsTheNormalOfTheFace) {
  for (const Trial& trial : trials_on(tilted_ground)) {
    Random random(8);
    for (int i = 0; i < cases(100); ++i) {
      const double x = random_size(random, 1e-4, 1e-2);
      const Vec3d delta(3, 0, tilted_ground(3, 0) - random_size(random, 1e-3, 1e-2));
      const Vec3d from = Vec3d(x, 0.3, tilted_ground(x, 0.3)) + tilted_ground_normal() - delta / 2;
      ASSERT_TRUE(is_near(trial.cast_sphere(from, 1, delta)->normal, tilted_ground_normal(),
                          trial.normal_rounding()))
          << trial.map.name << ": " << text_of(Shot{from, from, 1, delta});
    }
  }
}

TEST(Sweep, AtAShallowAngleHitsWhereItFirstTouchesEvenAtAltitude) {
  for (const Trial& trial : trials_on([](double, double) { return 1000; })) {
    for (const double descent : {0.2, 0.02, 0.002}) {
      const Vec3d a(-8, 0.3, 1000.5 + descent / 2);
      for (const Vec3d& b : {a, Vec3d(a + Vec3d(1, 0, 1))}) {
        const auto hit = trial.cast_capsule(a, b, 0.5F, {16, 0, -descent});
        ASSERT_TRUE(hit) << descent;
        EXPECT_NEAR(hit->fraction, 0.5, 1e-6 / descent);
        EXPECT_TRUE(is_near(hit->point, {16 * hit->fraction - 8, 0.3, 1000}, 1e-5));
      }
    }
  }
}

TEST(Sweep, OfATinySphereAlongASlopeAtAltitudeDoesNotHit) {
  for (const Trial& trial :
       trials_on([](double x, double y) { return 3000 + 0.3 * x + 0.2 * y; })) {
    Random random(10);
    for (int i = 0; i < cases(50); ++i) {
      const auto radius = static_cast<float>(random_size(random, 1e-4, 0.01));
      Vec3d centre = trial.map.random_point(random, -6);
      centre.z() = rest_at(trial.terrain, centre.x(), centre.y(), radius)->height + double{radius};
      Vec3d along = 3 * random_direction(random);
      along.z() = 0.3 * along.x() + 0.2 * along.y();
      ASSERT_EQ(trial.cast_sphere(centre, radius, along).status(), Status::clear)
          << text_of(Shot{centre, centre, radius, along});
    }
  }
}

TEST(Sweep, ThatSkimsOverAnEdgeOrAVertexNeitherStopsShortNorSinksIn) {
  Tally tally(0.5);
  // A plateau for x > 0, and a level ridge that runs from the origin along +x.
  const auto plateau = [](double x, double /*y*/) { return std::min(x, 0.0); };
  const auto ridge = [](double x, double y) { return std::min(x, 0.0) - std::abs(y); };
  for (const auto& trials : {trials_on(plateau), trials_on(ridge)}) {
    for (const Trial& trial : trials) {
      Random random(9);
      for (int i = 0; i < cases(40) && !HasFailure(); ++i) {
        // It passes over the origin within a few skins of touching, and sinks slowly.
        const auto radius = static_cast<float>(random_size(random, 0.05, 2));
        const double depth = random.uniform(-0.25, 1) * trial.touching(radius);
        const Vec3d delta =
            random_size(random, 1, 8) * Vec3d(1, 0, -random_size(random, 1e-5, 0.01));
        const Vec3d a = Vec3d(0, 0, radius - depth) - delta / 2;
        const Vec3d b = a + (i % 4 == 0 ? Vec3d(-1, 0, 1) : Vec3d::Zero());
        expect_sweep_to_match(trial, {a, b, radius, delta}, trial.cast_capsule(a, b, radius, delta),
                              tally);
      }
    }
  }
}

TEST(Sweep, ThatStartsTouchingHitsOnlyIfItHeadsIn) {
  const Vec3d normal = tilted_ground_normal();
  for (const Trial& trial : trials_on(tilted_ground)) {
    Random random(6);
    for (int i = 0; i < cases(100); ++i) {
      const auto radius = static_cast<float>(random_size(random, 0.05, 3));
      Vec3d a = trial.map.random_point(random, -6);
      a.z() = rest_at(trial.terrain, a.x(), a.y(), radius)->height + double{radius};
      const Vec3d b = a + (i % 2 == 0 ? Vec3d(0, 0, 1) : Vec3d(1, 2, 0));
      Vec3d along = 3 * random_direction(random);
      along.z() = tilted_ground(along.x(), along.y());
      SCOPED_TRACE(trial.map.name + ": " + text_of(Shot{a, b, radius, along}));
      ASSERT_EQ(trial.cast_capsule(a, b, radius, {0, 0, 0}).status(), Status::clear);
      ASSERT_EQ(trial.cast_capsule(a, b, radius, along).status(), Status::clear);
      ASSERT_EQ(trial.cast_capsule(a, b, radius, along + 0.01 * normal).status(), Status::clear);
      const auto hit = trial.cast_capsule(a, b, radius, along - normal);
      ASSERT_TRUE(hit && !hit->started_inside);
      ASSERT_LE(hit->fraction, trial.touching(radius) + trial.rounding(radius));
    }
  }
}

TEST(Sweep, CanLeaveFromWhereItStoppedButNotGoOn) {
  Tally tally(0.08);
  for (const Trial& trial : assorted_trials()) {
    Random random(7);
    for (int i = 0; i < cases(100) && !trial.map.has_voids(); ++i) {
      Shot shot = random_shot(trial.map, random);
      shot.b = i % 2 == 0 ? shot.a : shot.b;
      const auto& [a, b, radius, delta] = shot;
      const auto hit = trial.cast_capsule(a, b, radius, delta);
      if (!tally.admits(hit && !hit->started_inside &&
                        trial.oracle.facet_at(a.x(), a.y()) != nullptr &&
                        trial.oracle.facet_at(b.x(), b.y()) != nullptr)) {
        continue;
      }
      SCOPED_TRACE(trial.map.name + ": " + text_of(shot));
      const Vec3d moved = hit->fraction * delta;
      ASSERT_EQ(trial.cast_capsule(a + moved, b + moved, radius, {0, 0, 0}).status(),
                Status::clear);
      ASSERT_EQ(trial.cast_capsule(a + moved, b + moved, radius, -moved).status(), Status::clear);
      const Vec3d inwards = -trial.map.cell_size() * hit->normal.cast<double>();
      const auto again = trial.cast_capsule(a + moved, b + moved, radius, inwards);
      ASSERT_TRUE(again && !again->started_inside);
      ASSERT_LE(again->fraction * inwards.norm(),
                trial.touching(radius) + trial.rounding(radius + delta.norm()));
    }
  }
}

TEST(Sweep, ThatStartsInsideHitsAtOnceWhicheverWayItGoes) {
  for (const Trial& trial : trials_on(level_ground)) {
    for (const double height : {0.49, 0.0, -0.2, -50.0}) {
      for (const Vec3d& delta : {Vec3d(0, 0, 99), Vec3d(1, 0, 0), Vec3d(0, 0, 0)}) {
        const Vec3d a(0.3, 0.4, height);
        for (const auto& hit : {trial.cast_sphere(a, 0.5F, delta),
                                trial.cast_capsule(a + Vec3d(1, 1, 1), a, 0.5F, delta)}) {
          ASSERT_TRUE(hit && hit->started_inside) << height;
          EXPECT_EQ(hit->fraction, 0);
          EXPECT_TRUE(is_near(hit->normal, {0, 0, 1}, unit_tolerance));
          EXPECT_TRUE(trial.is_on_its_triangle(*hit, trial.rounding(50)));
        }
      }
    }
  }
}

TEST(Sweep, CatchesABorderOrARimFromAboveAndPassesBeneathIt) {
  for (const Trial& trial : trials_on(trenched_ground)) {
    for (const double edge : {-10.0, 3.0}) {
      SCOPED_TRACE(trial.map.name + ", edge at " + std::to_string(edge));
      for (const Vec3d& axis : {Vec3d(0, 0, 0), Vec3d(0, 1, 0)}) {
        const auto cast = [&](double height, const Vec3d& delta) {
          const Vec3d a(edge - 2, 0.3, height);
          return trial.cast_capsule(a, a + axis, 1, delta);
        };
        const auto hit = cast(0.8, {4, 0, 0});
        ASSERT_TRUE(hit);
        EXPECT_NEAR(hit->fraction, 1.4 / 4, trial.rounding(4));
        EXPECT_TRUE(is_near(hit->normal, {-0.6, 0, 0.8}, trial.touching(1)));
        EXPECT_EQ(cast(5, {0, 0, -10}).status(), Status::clear);
        EXPECT_EQ(cast(-1.5, {6, 0, 0}).status(), Status::clear);
        EXPECT_EQ(cast(-4, {6, 0, 6}).status(), Status::clear);
      }
    }
  }
}

TEST(Sweep, StaysPreciseWhenVeryLongOrFromFarAway) {
  const Vec3d target(2.3, -1.7, tilted_ground(2.3, -1.7));
  const Vec3d direction = Vec3d(0.3, 0.4, -0.8).normalized();
  for (const Trial& trial : trials_on(tilted_ground)) {
    for (const double distance : {5.0, 1e4, 1e8}) {
      for (const double length : {2 * distance, 1e12, 1e30}) {
        const Vec3d a = target + 0.5 * tilted_ground_normal() - distance * direction;
        for (const auto& hit :
             {trial.cast_sphere(a, 0.5F, length * direction),
              trial.cast_capsule(a, a + Vec3d(1, 0, 2), 0.5F, length * direction)}) {
          ASSERT_TRUE(hit) << distance << " away, " << length << " long";
          EXPECT_TRUE(is_near(hit->point, target, trial.rounding(30)))
              << distance << ", " << length;
          EXPECT_NEAR(hit->fraction * length, distance, trial.rounding(30));
        }
      }
    }
  }
}

}  // namespace
}  // namespace terrain::test
