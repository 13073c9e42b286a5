// What holds for every query: the same bits by every route, no allocation, and safety on nonsense.
#include <array>

#include "collision/trial.hpp"
#include "support/allocation_counter.hpp"
#include "support/digest.hpp"
#include "support/probes.hpp"
#include "support/simd_targets.hpp"

namespace terrain::test {
namespace {

Reply reply_to(const Probe& probe, const Terrain& terrain, const TestMap& map, int seed) {
  Random random(seed);
  return probe.ask(terrain, map, random);
}

TEST(EveryQuery, HasTheSameBitsOnEverySimdTarget) {
  for (const TestMap& map : assorted_maps()) {
    std::vector<std::uint64_t> expected;
    on_every_simd_target([&](std::string_view target) {
      const Terrain terrain = map.build();
      std::size_t index = 0;
      for (const Probe& probe : every_probe()) {
        for (int seed = 0; seed < cases(20); ++seed, ++index) {
          const std::uint64_t bits = reply_to(probe, terrain, map, seed).digest;
          expected.resize(std::max(expected.size(), index + 1), bits);
          ASSERT_EQ(bits, expected[index])
              << probe.name << ' ' << seed << " on " << target << ", " << map.name;
        }
      }
    });
  }
}

/// Large enough for several tiles each way, and for bounds wider than a tile.
std::vector<TestMap> maps_to_tile() {
  std::vector<TestMap> maps = assorted_maps();
  for (const Relief relief : {Relief::smooth, Relief::stepped, Relief::flat}) {
    maps.push_back(
        random_map({.relief = relief,
                    .layout = {.columns = 100, .rows = 75, .diagonal = Diagonal::checker},
                    .type = SampleType::u16}));
  }
  return maps;
}

TEST(EveryQuery, HasTheSameBitsOnTilesAsOnTheMergedMap) {
  for (const TestMap& map : maps_to_tile()) {
    const Terrain merged = map.build();
    for (const int tile_cells : {16, 32}) {
      const Terrain tiled = map.build_tiled(tile_cells);
      for (const Probe& probe : every_probe()) {
        for (int seed = 0; seed < cases(20); ++seed) {
          ASSERT_EQ(reply_to(probe, tiled, map, seed).digest,
                    reply_to(probe, merged, map, seed).digest)
              << probe.name << ' ' << seed << " on " << map.name;
        }
      }
    }
  }
}

TEST(EveryQuery, IsRightOrNotLoadedWhenATileIsMissing) {
  for (const Probe& probe : every_probe()) {
    int answered = 0;
    int waiting = 0;
    for (const Trial& trial : assorted_trials()) {
      const TestMap& map = trial.map;
      Terrain tiled = map.build_tiled(16);
      ASSERT_TRUE(tiled.detach({tiled.tile_counts().column / 2, tiled.tile_counts().row / 2}));
      for (int seed = 0; seed < cases(30); ++seed) {
        const Reply reply = reply_to(probe, tiled, map, seed);
        if (reply.status == Status::not_loaded) {
          ++waiting;
        } else {
          ++answered;
          ASSERT_EQ(reply.digest, reply_to(probe, trial.terrain, map, seed).digest)
              << probe.name << ' ' << seed << " on " << map.name;
        }
      }
    }
    EXPECT_GT(answered, waiting / 2) << probe.name;
    EXPECT_GT(waiting, 0) << probe.name;
  }
}

TEST(EveryQuery, IsAsPreciseInTheFarCornerOfAHugeWorld) {
  constexpr int tile_cells = 4096;
  constexpr int first = 16 * tile_cells;
  const Trial trial(random_map({.layout = {.columns = 41, .rows = 41}, .type = SampleType::u16}));
  Layout layout = trial.map.layout;
  layout.columns += first;
  layout.rows += first;
  Terrain world = *Terrain::tiled(layout, SampleType::u16, tile_cells);
  TestMap corner = trial.map;
  corner.layout = world.tile_layout({16, 16});
  ASSERT_TRUE(world.attach({16, 16}, corner.build()));

  Random random(1);
  for (int i = 0; i < cases(200); ++i) {
    const Vec3d near = trial.map.random_point_above(random, 3, 5, -14);
    const Vec3d far = near + Vec3d(first, first, 0);
    const Vec3d delta = 3 * random_direction(random) - Vec3d(0, 0, 20);
    const Vec3d axis = random_direction(random);
    const auto expect_alike = [&](const auto& in_world, const auto& alone) {
      ASSERT_TRUE(in_world && alone) << text_of(near);
      EXPECT_TRUE(is_near(in_world->point - (far - near), alone->point, trial.rounding(20)));
    };
    expect_alike(closest_point(world, far), trial.closest_point(near));
    expect_alike(ground(world, far, {GroundMode::vertical, 1}),
                 trial.ground(near, {GroundMode::vertical, 1}));
    expect_alike(raycast(world, far, delta), trial.raycast(near, delta));
    expect_alike(cast_capsule(world, far, far + axis, 0.3F, delta),
                 trial.cast_capsule(near, near + axis, 0.3F, delta));
    EXPECT_GT(surface_at(world, far.x(), far.y())->triangle, TriangleId{1} << 33U);
  }
}

TEST(EveryCast, StopsAtGroundThatComesBeforeAMissingTile) {
  Terrain tiled = map_of({.columns = 33, .rows = 17}, [](int, int) { return 0; }).build_tiled(16);
  ASSERT_TRUE(tiled.detach({1, 0}));
  EXPECT_EQ(raycast(tiled, {2, 8, 2}, {28, 0, -9}).status(), Status::ok);
  EXPECT_EQ(cast_sphere(tiled, {2, 8, 2}, 1, {28, 0, -9}).status(), Status::ok);
  EXPECT_EQ(raycast(tiled, {2, 8, 500}, {28, 0, 0}).status(), Status::not_loaded);
  EXPECT_EQ(cast_sphere(tiled, {15.5F, 2, 5}, 1, {0, 9, 0}).status(), Status::not_loaded);
  EXPECT_EQ(line_of_sight(tiled, {2, 8, 2}, {30, 8, 2}).status, Status::not_loaded);
}

TEST(EveryQuery, AllocatesNothing) {
  for (const Probe& probe : every_probe()) {
    for (const Trial& trial : assorted_trials()) {
      const std::size_t before = allocation_count();
      for (int seed = 0; seed < 10; ++seed) {
        reply_to(probe, trial.terrain, trial.map, seed);
      }
      ASSERT_EQ(allocation_count(), before) << probe.name;
    }
  }
  const std::size_t before = allocation_count();
  const Terrain terrain = random_map({}).build();
  EXPECT_GT(allocation_count(), before) << "the counter is not in use";
}

/// A host's own struct, with a question and room for every answer.
template <class Scalar>
struct Errand {
  Vector3<Scalar> a;
  Vector3<Scalar> b;
  Vector3<Scalar> delta;
  Answer<Hit<Scalar>> ray;
  Answer<Hit<Scalar>> sphere;
  Answer<Hit<Scalar>> capsule;
  Answer<GroundPoint<Scalar>> closest;
  Answer<GroundPoint<Scalar>> rest;
  Sight sight;
};

template <class Scalar>
std::vector<Errand<Scalar>> random_errands(const TestMap& map, std::size_t count) {
  std::vector<Errand<Scalar>> errands(count);
  Random random(count);
  for (Errand<Scalar>& errand : errands) {
    Shot shot = random_shot(map, random);
    shot.b = random.below(2) == 0 ? shot.b : shot.a + Vec3d(0, 0, 1);
    if (random.below(12) == 0) {
      shot.a.x() = random.below(2) == 0 ? not_a_number : -1e30;
    }
    errand.a = map.swap_up(shot.a).cast<Scalar>();
    errand.b = map.swap_up(shot.b).cast<Scalar>();
    errand.delta = map.swap_up(shot.delta).cast<Scalar>();
  }
  return errands;
}

template <class Scalar>
void expect_batches_to_equal_single_queries(const TestMap& map, const Terrain& terrain,
                                            std::size_t count) {
  using E = Errand<Scalar>;
  const auto radius = static_cast<float>(0.4 * map.cell_size());
  const GroundOptions resting{GroundMode::vertical, radius};
  std::vector<E> errands = random_errands<Scalar>(map, count);
  const auto as = strided(errands, &E::a);
  const auto bs = strided(errands, &E::b);
  const auto deltas = strided(errands, &E::delta);

  const std::size_t allocations = allocation_count();
  const std::array results = {
      raycasts(terrain, as, deltas, strided(errands, &E::ray)),
      cast_spheres(terrain, as, radius, deltas, strided(errands, &E::sphere)),
      cast_capsules(terrain, as, bs, radius, deltas, strided(errands, &E::capsule)),
      ground(terrain, as, strided(errands, &E::closest)),
      ground(terrain, as, strided(errands, &E::rest), resting),
      lines_of_sight(terrain, as, bs, strided(errands, &E::sight))};
  ASSERT_EQ(allocation_count(), allocations);

  std::array<std::size_t, results.size()> misses{};
  for (const E& e : errands) {
    ASSERT_EQ(digest(e.ray), digest(raycast(terrain, e.a, e.delta)));
    ASSERT_EQ(digest(e.sphere), digest(cast_sphere(terrain, e.a, radius, e.delta)));
    ASSERT_EQ(digest(e.capsule), digest(cast_capsule(terrain, e.a, e.b, radius, e.delta)));
    ASSERT_EQ(digest(e.closest), digest(closest_point(terrain, e.a)));
    ASSERT_EQ(digest(e.rest), digest(ground(terrain, e.a, resting)));
    ASSERT_EQ(e.sight.status, line_of_sight(terrain, e.a, e.b).status);
    const std::array statuses = {e.ray.status(),     e.sphere.status(), e.capsule.status(),
                                 e.closest.status(), e.rest.status(),   e.sight.status};
    for (std::size_t kind = 0; kind < misses.size(); ++kind) {
      misses.at(kind) += statuses.at(kind) == Status::ok ? 0 : 1;
    }
  }
  for (std::size_t kind = 0; kind < misses.size(); ++kind) {
    ASSERT_EQ(*results.at(kind), misses.at(kind)) << kind;
  }
}

TEST(EveryBatch, HasTheBitsOfSingleCalls) {
  on_every_simd_target([](std::string_view target) {
    std::size_t count = 0;
    for (const Trial& trial : assorted_trials()) {
      SCOPED_TRACE(trial.map.name + " on " + std::string(target));
      expect_batches_to_equal_single_queries<float>(trial.map, trial.terrain, count++);
      expect_batches_to_equal_single_queries<double>(trial.map, trial.terrain, count++);
    }
  });
}

TEST(EveryBatch, HasThoseBitsOnALargeMapToo) {
  const TestMap& map = large_map();
  Terrain tiled = map.build_tiled(512);
  ASSERT_TRUE(tiled.detach({1, 1}));
  expect_batches_to_equal_single_queries<float>(map, map.build(), 300);
  expect_batches_to_equal_single_queries<double>(map, tiled, 300);
}

TEST(EveryBatch, RefusesViewsOfUnequalLength) {
  const Terrain& terrain = assorted_trials().front().terrain;
  const std::vector<Vec3> two(2, Vec3(1, 1, 1));
  const std::vector<Vec3> three(3, Vec3(1, 1, 1));
  std::vector<Answer<Hit<float>>> hits(3);
  std::vector<Answer<GroundPoint<float>>> points(3);
  std::vector<Sight> sights(3);
  EXPECT_TRUE(is_refused(raycasts(terrain, three, two, hits), "length"));
  EXPECT_TRUE(is_refused(raycasts(terrain, two, two, hits), "length"));
  EXPECT_TRUE(is_refused(lines_of_sight(terrain, three, two, sights), "length"));
  EXPECT_TRUE(is_refused(cast_spheres(terrain, two, 1, three, hits), "length"));
  EXPECT_TRUE(is_refused(cast_capsules(terrain, three, two, 1, three, hits), "length"));
  EXPECT_TRUE(is_refused(ground(terrain, two, points), "length"));
  EXPECT_EQ(hits.front().status(), Status::outside);
}

TEST(EveryBatch, RefusesABadSettingAndFailsABadElementAlone) {
  const Terrain& terrain = assorted_trials().front().terrain;
  const Terrain degrees =
      random_map({.layout = {.columns = 5, .rows = 5, .units = Units::degrees}}).build();
  const std::vector<Vec3d> points = {{1, 1, 99}, {not_a_number, 1, 99}};
  const std::vector<Vec3d> drops(2, Vec3d(0, 0, -999));
  std::vector<Answer<Hit<double>>> hits(2);
  std::vector<Answer<GroundPoint<double>>> grounded(2);
  std::vector<Sight> sights(2);
  for (const float radius : {-1.0F, no_number, 2e9F}) {
    EXPECT_TRUE(is_refused(cast_spheres(terrain, points, radius, drops, hits), "radius"));
    EXPECT_TRUE(is_refused(cast_capsules(terrain, points, points, radius, drops, hits), "radius"));
    EXPECT_TRUE(
        is_refused(ground(terrain, points, grounded, {GroundMode::vertical, radius}), "radius"));
  }
  EXPECT_TRUE(is_refused(ground(terrain, points, grounded, {.radius = 1}), "vertical"));
  EXPECT_TRUE(is_refused(ground(terrain, points, grounded, {.max_distance = -1}), "max_distance"));
  for (const BatchResult& result :
       {raycasts(degrees, points, drops, hits), lines_of_sight(degrees, points, points, sights),
        cast_spheres(degrees, points, 1, drops, hits),
        cast_capsules(degrees, points, points, 1, drops, hits),
        ground(degrees, points, grounded)}) {
    EXPECT_TRUE(is_refused(result, "degrees"));
  }
  EXPECT_EQ(hits[0].status(), Status::outside) << "a refused batch writes nothing";
  EXPECT_EQ(grounded[0].status(), Status::outside);

  EXPECT_EQ(*cast_spheres(terrain, points, 1, drops, hits), 1);
  EXPECT_EQ(hits[0].status(), Status::ok);
  EXPECT_EQ(hits[1].status(), Status::invalid);
}

template <template <class> class Contact>
void expect_rounded_copy(const Answer<Contact<float>>& single, const Answer<Contact<double>>& full,
                         Tally& tally) {
  // A float may have been rounded to a little way inside, and then only touches.
  if constexpr (requires { full->started_inside; }) {
    if (!tally.admits(!(full && full->started_inside) || (single && single->started_inside))) {
      return;
    }
  }
  ASSERT_EQ(single.status(), full.status());
  if (single) {
    EXPECT_EQ(digest(single->point, single->normal, single->triangle),
              digest(Vec3(full->point.template cast<float>()), full->normal, full->triangle));
  }
}

TEST(EveryQuery, InFloatsIsTheRoundedAnswerInDoubles) {
  Tally tally(0.99);
  for (const Trial& trial : assorted_trials()) {
    SCOPED_TRACE(trial.map.name);
    const Terrain& t = trial.terrain;
    const auto radius = static_cast<float>(0.7 * trial.map.cell_size());
    for (const Errand<float>& e : random_errands<float>(trial.map, 30)) {
      const Vec3d a = e.a.cast<double>();
      const Vec3d b = e.b.cast<double>();
      expect_rounded_copy(closest_point(t, e.a), closest_point(t, a), tally);
      expect_rounded_copy(raycast(t, e.a, e.delta), raycast(t, a, e.delta), tally);
      expect_rounded_copy(cast_sphere(t, e.a, radius, e.delta), cast_sphere(t, a, radius, e.delta),
                          tally);
      expect_rounded_copy(cast_capsule(t, e.a, e.b, radius, e.delta),
                          cast_capsule(t, a, b, radius, e.delta), tally);
      expect_rounded_copy(overlap_sphere(t, e.a, radius), overlap_sphere(t, a, radius), tally);
      expect_rounded_copy(overlap_capsule(t, e.a, e.b, radius), overlap_capsule(t, a, b, radius),
                          tally);
    }
  }
}

void expect_invalid_casts(const Trial& trial, const Vec3d& a, const Vec3d& delta) {
  SCOPED_TRACE(text_of(a) + " by " + text_of(delta));
  EXPECT_EQ(trial.raycast(a, delta).status(), Status::invalid);
  EXPECT_EQ(trial.sight(a, a + delta), Status::invalid);
  EXPECT_EQ(trial.cast_sphere(a, 1, delta).status(), Status::invalid);
  EXPECT_EQ(trial.cast_capsule(a, {2, 2, 9}, 1, delta).status(), Status::invalid);
  EXPECT_EQ(trial.cast_capsule({2, 2, 9}, a, 1, delta).status(), Status::invalid);
}

TEST(EveryCast, IsInvalidForNonFiniteInputOrANegativeRadius) {
  const Trial& trial = assorted_trials().front();
  const Vec3d a(1, 1, 9);
  const Vec3d b(2, 2, 9);
  for (const double bad : non_finite_numbers) {
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d nonsense = a;
      nonsense[axis] = bad;
      expect_invalid_casts(trial, nonsense, b);
      expect_invalid_casts(trial, a, nonsense);
      EXPECT_EQ(trial.overlap_sphere(nonsense, 1).status(), Status::invalid);
      EXPECT_EQ(trial.overlap_capsule(a, nonsense, 1).status(), Status::invalid);
    }
  }
  for (const double bad : {-1e-9, -1.0, not_a_number, infinity}) {
    const auto radius = static_cast<float>(bad);
    EXPECT_EQ(trial.cast_sphere(a, radius, b).status(), Status::invalid);
    EXPECT_EQ(trial.cast_capsule(a, b, radius, b).status(), Status::invalid);
    EXPECT_EQ(trial.overlap_sphere(a, radius).status(), Status::invalid);
    EXPECT_EQ(trial.overlap_capsule(a, b, radius).status(), Status::invalid);
    EXPECT_EQ(rest_at(trial.terrain, 1, 1, radius).status(), Status::invalid);
  }
}

TEST(EveryCast, IsInvalidOnAMapInDegrees) {
  const Trial trial(random_map({.layout = {.columns = 5, .rows = 5, .units = Units::degrees}}));
  expect_invalid_casts(trial, {1, 1, 9}, {0, 0, -20});
  EXPECT_EQ(trial.closest_point({1, 1, 9}).status(), Status::invalid);
  EXPECT_EQ(trial.ground({1, 1, 9}, {}).status(), Status::invalid);
  EXPECT_EQ(trial.overlap_sphere({1, 1, 9}, 1).status(), Status::invalid);
  EXPECT_EQ(rest_at(trial.terrain, 1, 1, 1).status(), Status::invalid);
}

TEST(EveryQuery, GivesAFiniteAnswerOrNoneForExtremeNumbers) {
  constexpr std::array extremes = {0.0, 5e-324, 1e-40, 1e-20, 1e8, 0x1p31, 1e19, 3e38, 1.7e308};
  Random random(1);
  const auto maybe_extreme = [&](double ordinary) {
    return random.below(4) == 0
               ? std::copysign(extremes.at(random.below(extremes.size())), ordinary)
               : ordinary;
  };
  const auto is_sound = [](const auto& answer) {
    return !answer || (answer->point.allFinite() && std::abs(answer->normal.norm() - 1) < 1e-5);
  };
  for (const Trial& trial : assorted_trials()) {
    for (int i = 0; i < cases(40); ++i) {
      Shot shot = random_shot(trial.map, random);
      for (Vec3d* vector : {&shot.a, &shot.b, &shot.delta}) {
        for (double& coordinate : *vector) {
          coordinate = maybe_extreme(coordinate);
        }
      }
      shot.radius = static_cast<float>(std::min(maybe_extreme(shot.radius), 3e38));
      SCOPED_TRACE(trial.map.name + ": " + text_of(shot));
      const auto& [a, b, radius, delta] = shot;
      ASSERT_TRUE(is_sound(trial.raycast(a, delta)));
      ASSERT_TRUE(is_sound(trial.cast_sphere(a, radius, delta)));
      ASSERT_TRUE(is_sound(trial.cast_capsule(a, b, radius, delta)));
      ASSERT_TRUE(is_sound(trial.overlap_sphere(a, radius)));
      ASSERT_TRUE(is_sound(trial.overlap_capsule(a, b, radius)));
      ASSERT_TRUE(is_sound(trial.closest_point(a)));
      ASSERT_TRUE(is_sound(trial.ground(a, {GroundMode::vertical, radius})));
    }
  }
}

}  // namespace
}  // namespace terrain::test
