#include <gtest/gtest.h>

#include "collision/trial.hpp"
#include "support/allocation_counter.hpp"
#include "support/digest.hpp"
#include "terrain/arcs.hpp"
#include "visibility/parabola_oracle.hpp"

namespace terrain::test {
namespace {

/// Over a duration of 1, so that a parabola's travel is its velocity.
Answer<Hit<double>> fly(const Trial& trial, const Parabola& arc, double radius = 0) {
  return trial.in_map(cast_arc(trial.terrain, trial.map.swap_up(arc.from),
                               trial.map.swap_up(arc.travel), 1,
                               {2 * arc.drop, static_cast<float>(radius)}));
}

Parabola random_throw(const TestMap& map, Random& random, double margin) {
  const Vec3d from = map.random_point_above(random, 0, 6, margin);
  const Vec3d to = map.random_point_above(random, -3, 3, margin);
  Parabola arc = Parabola::sagging(from, to, -map.cell_size() * random_size(random, 0.01, 100));
  if (random.below(10) == 0) {
    arc.travel.head<2>().setZero();
  }
  return arc;
}

TEST(Arc, LandsWhereTheRangeFormulaSays) {
  for (const Trial& trial : trials_on(level_ground)) {
    // 6 m/s upwards under 10 m/s² is 1.2 s in the air, and at 5 m/s that is 6 m.
    for (const float radius : {0.0F, 0.5F}) {
      const auto hit =
          trial.in_map(cast_arc(trial.terrain, trial.map.swap_up(Vec3d(-2, -3, radius)),
                                trial.map.swap_up(Vec3d(3, 4, 6)), 4, {10, radius}));
      ASSERT_TRUE(hit) << trial.map.name;
      EXPECT_NEAR(hit->fraction * 4, 1.2, 1e-5);
      EXPECT_TRUE(is_near(hit->point, Vec3d(1.6, 1.8, 0), 1e-4));
      EXPECT_TRUE(is_near(hit->normal, Vec3d(0, 0, 1), 1e-5));
    }
    EXPECT_EQ(fly(trial, {{0, 0, 0}, {3, 4, 6}, 5}).status(), Status::clear);
    EXPECT_EQ(fly(trial, {{0, 0, 0}, {3, 4, 0}, 5})->fraction, 0);
    EXPECT_TRUE(fly(trial, {{0, 0, -1}, {3, 4, 60}, 5})->started_inside);
    EXPECT_TRUE(fly(trial, {{0, 0, -1}, {3, 4, 60}, 5}, 0.5)->started_inside);
  }
}

TEST(Arc, APointAgreesWithTheOracleOnEveryKindOfMap) {
  Random random(1);
  int hits = 0;
  for (const Trial& trial : assorted_trials()) {
    for (int turn = 0; turn < cases(50); ++turn) {
      const Parabola arc = random_throw(trial.map, random, 3);
      if (trial.oracle.is_inside(arc.from - Vec3d(0, 0, trial.touching()))) {
        continue;
      }
      const Answer<Hit<double>> hit = fly(trial, arc);
      const std::optional<double> wanted = arc.first_crossing(trial.oracle);
      const double tolerance = trial.touching(20 * trial.map.cell_size());
      if (hit) {
        ++hits;
        ASSERT_TRUE(trial.is_on_its_triangle(*hit, tolerance)) << trial.map.name;
        ASSERT_TRUE(is_near(hit->point, arc.at(hit->fraction), tolerance)) << trial.map.name;
      }
      // The two may differ only where the parabola grazes the ground.
      const double reached = hit ? hit->fraction : 1;
      if (wanted && *wanted < reached) {
        const Parabola raised = {arc.from + Vec3d(0, 0, tolerance), arc.travel, arc.drop};
        ASSERT_GE(raised.first_crossing(trial.oracle).value_or(1), reached - 1e-9)
            << trial.map.name;
      } else if (hit) {
        const Parabola lowered = {arc.from - Vec3d(0, 0, tolerance), arc.travel, arc.drop};
        ASSERT_LE(std::min(wanted.value_or(2), lowered.first_crossing(trial.oracle).value_or(2)),
                  reached + 1e-6)
            << trial.map.name;
      }
    }
  }
  EXPECT_GT(hits, 500);
}

TEST(Arc, NoneLeaksThroughAnEdgeOrAVertex) {
  Random random(2);
  int aimed = 0;
  for (const Trial& trial : assorted_trials()) {
    const TestMap& map = trial.map;
    for (int turn = 0; turn < cases(2000) && !map.has_voids(); ++turn) {
      const Facet& facet =
          trial.oracle.facets()[random.below(static_cast<int>(trial.oracle.facets().size()))];
      const int corner = random.below(3);
      const double share = random.below(2) * random.uniform(0, 1);
      const Vec3d aim =
          facet.corners[corner] + share * (facet.corners[(corner + 1) % 3] - facet.corners[corner]);
      // From anywhere, from straight above, or along a grid line or a diagonal.
      const int steps = random.below(3) - 1;
      const Vec3d along(steps * map.layout.spacing_x, (random.below(3) - 1) * map.layout.spacing_y,
                        0);
      Vec3d from =
          random.below(2) == 0 ? map.random_point(random) : aim + along * (1 + random.below(4));
      from.z() = trial.oracle.heights().highest + map.cell_size() * random_size(random, 0.1, 10);
      const Parabola halfway =
          Parabola::sagging(from, aim, -map.cell_size() * random_size(random, 0.01, 50));
      const Parabola arc = {from, halfway.travel * 1.01, halfway.drop * 1.01 * 1.01};
      const Answer<float> under_end = height_at(trial.terrain, arc.at(1).x(), arc.at(1).y());
      if (height_at(trial.terrain, from.x(), from.y()) && under_end &&
          arc.at(1).z() < *under_end - trial.touching()) {
        ASSERT_TRUE(fly(trial, arc)) << map.name << ", at " << text_of(aim);
        ++aimed;
      }
    }
  }
  EXPECT_GT(aimed, 20000);
}

TEST(Arc, ASphereTouchesTheOraclesGroundAtItsHitAndNotBefore) {
  Random random(3);
  int hits = 0;
  for (const Trial& trial : assorted_trials()) {
    for (int turn = 0; turn < cases(30); ++turn) {
      const Parabola arc = random_throw(trial.map, random, trial.map.has_voids() ? 2 : 0);
      const auto radius = static_cast<float>(trial.map.cell_size() * random_size(random, 0.05, 2));
      const double tolerance = 2 * trial.touching(20 * trial.map.cell_size());
      if (trial.oracle.is_inside(arc.from) ||
          trial.oracle.nearest(arc.from).distance < radius + tolerance) {
        continue;
      }
      const Answer<Hit<double>> hit = fly(trial, arc, radius);
      if (hit) {
        ++hits;
        ASSERT_NEAR((arc.at(hit->fraction) - hit->point).norm(), radius, tolerance)
            << trial.map.name;
        ASSERT_TRUE(trial.is_on_its_triangle(*hit, tolerance)) << trial.map.name;
      }
      // Up to the first contact, which from beneath a rim or a border is no hit.
      const double end = hit ? hit->fraction : 1;
      const double speed = arc.travel.norm() + 2 * arc.drop;
      for (double f = 0; f < end;) {
        const Nearest nearest = trial.oracle.nearest(arc.at(f));
        if (nearest.distance < radius + tolerance &&
            nearest.on_shape.z() < nearest.on_ground.z() + radius / 64) {
          break;
        }
        ASSERT_GT(nearest.distance, radius - tolerance) << trial.map.name << ", turn " << turn;
        f += std::max(nearest.distance - radius, radius / 4.0) / speed;
      }
    }
  }
  EXPECT_GT(hits, 250);
}

TEST(Arc, ASphereThatFallsOverAVoidCatchesOnItsRim) {
  // The rim is at x = 3, so a sphere of radius 0.5 at x = 2.52 touches it from 0.14 above.
  for (const Trial& trial : trials_on(trenched_ground)) {
    for (int step = 0; step < 20; ++step) {
      const Parabola arc = {{2.52, 0.3, 0.3 + 0.07 * step}, {0, 0, 0.5}, 4};
      const Answer<Hit<double>> hit = fly(trial, arc, 0.5);
      ASSERT_TRUE(hit) << step;
      EXPECT_NEAR(arc.at(hit->fraction).z(), 0.14, 1e-4) << step;
    }
  }
}

TEST(Arc, FallsThroughAVoidAndStopsAtAMissingTile) {
  for (const Trial& trial : trials_on(trenched_ground)) {
    for (const double radius : {0.0, 0.5}) {
      EXPECT_EQ(fly(trial, {{-1, 0, 5}, {8, 0, 0}, 200}, radius).status(), Status::clear);
      EXPECT_EQ(fly(trial, {{0, 0, 5}, {0, 0, 9}, 1e9}, radius).status(), Status::clear);
    }
  }
  Terrain world = map_of({.columns = 49, .rows = 17}, [](int, int) { return 0; }).build_tiled(16);
  ASSERT_TRUE(world.detach({1, 0}));
  for (const float radius : {0.0F, 0.5F}) {
    EXPECT_EQ(cast_arc(world, {2, 8, 1}, {20, 0, 5}, 5, {.radius = radius}).status(),
              Status::not_loaded);
    EXPECT_EQ(cast_arc(world, {2, 8, 1}, {2, 0, 5}, 5, {.radius = radius}).status(), Status::ok);
  }
}

TEST(Arc, FromACaveItComesUpAndLands) {
  const Trial trial = std::move(trials_on(level_ground).front());
  for (const float radius : {0.0F, 0.5F}) {
    // −3 + 8t − 4t² is 0 at t = 0.5 and 1.5.
    const auto hit =
        cast_arc(trial.terrain, {0.0, 0.0, radius - 3.0}, {1, 0, 8}, 2, {8, radius, true});
    ASSERT_TRUE(hit);
    EXPECT_NEAR(hit->fraction, 0.75, 1e-5);
  }
}

TEST(Arc, WithoutGravityItIsARay) {
  const Trial trial = std::move(trials_on(tilted_ground).front());
  EXPECT_EQ(digest(cast_arc(trial.terrain, {0, 0, 3}, {2, 1, -1}, 4, {0})),
            digest(raycast(trial.terrain, {0, 0, 3}, {8, 4, -4})));
}

TEST(Arc, BatchesGiveTheBitsOfSingleCallsWithoutAllocating) {
  Random random(4);
  const Trial& trial = assorted_trials().front();
  std::vector<Vec3> froms;
  std::vector<Vec3> velocities;
  for (int turn = 0; turn < 300; ++turn) {
    const Parabola arc = random_throw(trial.map, random, 2);
    froms.emplace_back(trial.map.swap_up(arc.from).cast<float>());
    velocities.emplace_back(trial.map.swap_up(arc.travel).cast<float>());
  }
  velocities[7].x() = no_number;
  std::vector<Answer<Hit<float>>> hits(froms.size());
  for (const float radius : {0.0F, 0.3F}) {
    const std::size_t allocations = allocation_count();
    const BatchResult misses =
        cast_arcs(trial.terrain, froms, velocities, 3, hits, {.radius = radius});
    EXPECT_EQ(allocation_count(), allocations);
    EXPECT_EQ(*misses,
              hits.size() - std::ranges::count(hits, Status::ok, &Answer<Hit<float>>::status));
    EXPECT_EQ(hits[7].status(), Status::invalid);
    for (std::size_t index = 0; index < hits.size(); ++index) {
      ASSERT_EQ(digest(hits[index]), digest(cast_arc(trial.terrain, froms[index], velocities[index],
                                                     3, {.radius = radius})));
    }
  }
  EXPECT_FALSE(cast_arcs(trial.terrain, froms, velocities, -1, hits));
  EXPECT_FALSE(cast_arcs(trial.terrain, froms, velocities, 1, hits, {.gravity = -1}));
  EXPECT_FALSE(cast_arcs(trial.terrain, froms, velocities, 1, hits, {.radius = -1}));
  EXPECT_EQ(cast_arc(trial.terrain, froms[0], velocities[0], not_a_number).status(),
            Status::invalid);
}

TEST(Launch, ToTheStartItselfTakeNoTimeAtAnySpeed) {
  for (const Trial& trial : trials_on([](double, double) { return 0; })) {
    const Vec3d place = trial.map.swap_up(Vec3d(1, 1, 3));
    for (const double speed : {1e-200, 1e-160, 1.0}) {
      const Answer<Launches> launches = launches_to(trial.terrain, place, place, speed);
      ASSERT_TRUE(launches);
      EXPECT_EQ(launches->low.duration, 0);
      EXPECT_TRUE(launches->high.velocity.allFinite());
    }
  }
}

TEST(Launch, TheTwoAnglesAreThoseOfTheRangeFormula) {
  // The range is speed²·sin(2θ)/g: 10 m from 20 m²/s² and g = 1 takes 15° or 75°.
  const double speed = std::sqrt(20.0);
  const double sine = 0.25881904510252074;
  const double cosine = 0.9659258262890683;
  for (const Trial& trial : trials_on([](double x, double) { return x == 0 ? 2 : 0; })) {
    for (const float radius : {0.0F, 0.25F}) {
      const auto aim = [&](double x, double to_x, double at) {
        return launches_to(trial.terrain, trial.map.swap_up(Vec3d(x, 1, radius)),
                           trial.map.swap_up(Vec3d(to_x, 1, radius)), at, {1, radius});
      };
      const Answer<Launches> launches = aim(-5, 5, speed);
      ASSERT_TRUE(launches);
      EXPECT_TRUE(is_near(trial.map.swap_up(launches->low.velocity),
                          Vec3d(speed * cosine, 0, speed * sine), 1e-12));
      EXPECT_TRUE(is_near(trial.map.swap_up(launches->high.velocity),
                          Vec3d(speed * sine, 0, speed * cosine), 1e-12));
      EXPECT_NEAR(launches->high.duration, 2 * speed * cosine, 1e-12);
      EXPECT_TRUE(launches->low.path.is_blocked());
      EXPECT_TRUE(launches->high.path.is_clear());
      EXPECT_TRUE(aim(2, 9, speed)->low.path.is_clear());
      EXPECT_NEAR(aim(-5, 5, std::sqrt(10.0))->low.duration, std::sqrt(20.0), 1e-6);
      EXPECT_EQ(aim(-5, 5, 3.16).status(), Status::too_far);
      EXPECT_EQ(aim(-5, 5, 0).status(), Status::invalid);
      EXPECT_EQ(aim(5, 5, 2)->high.duration, 4);
      EXPECT_TRUE(aim(5, 5, 2)->high.path.is_clear());
    }
  }
}

TEST(Launch, ReachesItsTargetAndIsClearWhereTheOracleIs) {
  Random random(5);
  int blocked = 0;
  for (const Trial& trial : assorted_trials()) {
    const double cell = trial.map.cell_size();
    for (int turn = 0; turn < cases(20) && !trial.map.has_voids(); ++turn) {
      const Vec3d from = trial.map.random_point_above(random, 0, 2);
      const Vec3d to = trial.map.random_point_above(random, 0, 2);
      const auto launches = launches_to(trial.terrain, trial.map.swap_up(from),
                                        trial.map.swap_up(to), 30 * cell, {10 * cell});
      ASSERT_TRUE(launches);
      for (const Launch& launch : {launches->low, launches->high}) {
        const Parabola arc = {from, trial.map.swap_up(launch.velocity) * launch.duration,
                              5 * cell * launch.duration * launch.duration};
        EXPECT_NEAR(launch.velocity.norm(), 30 * cell, 1e-9 * cell);
        EXPECT_TRUE(is_near(arc.at(1), to, trial.rounding()));
        if (const double clearance = arc.clearance(trial.oracle);
            std::abs(clearance) > trial.touching(20 * cell)) {
          ASSERT_EQ(launch.path.is_clear(), clearance > 0) << trial.map.name;
          blocked += clearance < 0 ? 1 : 0;
        }
      }
    }
  }
  EXPECT_GT(blocked, 50);
}

}  // namespace
}  // namespace terrain::test
