#include "terrain/viewshed.hpp"

#include <gtest/gtest.h>

#include "collision/trial.hpp"
#include "generator/fractal.hpp"
#include "support/allocation_counter.hpp"
#include "support/simd_targets.hpp"
#include "terrain/edits.hpp"
#include "terrain/georeference.hpp"
#include "terrain/sight.hpp"
#include "visibility/parabola_oracle.hpp"

namespace terrain::test {
namespace {

using Mask = std::vector<std::uint8_t>;

GridRect window_of(const Terrain& terrain, const ViewOptions& options) {
  return options.window == GridRect()
             ? GridRect{0, 0, terrain.layout().columns, terrain.layout().rows}
             : options.window;
}

std::size_t size_of(const GridRect& window) {
  return std::size_t{1} * window.columns * window.rows;
}

Mask view_of(const Terrain& terrain, const Observer& observer, const ViewOptions& options = {}) {
  Mask mask(size_of(window_of(terrain, options)), 7);
  const ViewResult result = viewshed(terrain, observer, mask, options);
  EXPECT_TRUE(result) << result.error().message;
  return mask;
}

/// The definition: a line for each sample.
Mask view_by_lines(const Terrain& terrain, const Observer& observer, const ViewOptions& options) {
  const Layout& layout = terrain.layout();
  const auto point = [&](double x, double y, double height) {
    return layout.up == UpAxis::z ? Vec3d(x, y, height) : Vec3d(x, height, y);
  };
  const Vec3d eye = point(observer.x, observer.y,
                          *height_at(terrain, observer.x, observer.y) + observer.eye_height);
  const GridRect window = window_of(terrain, options);
  Mask mask(size_of(window));
  for (std::size_t index = 0; index < mask.size(); ++index) {
    const auto column = static_cast<std::int32_t>(window.column + index % window.columns);
    const auto row = static_cast<std::int32_t>(window.row + index / window.columns);
    const double x = layout.origin_x + column * layout.spacing_x;
    const double y = layout.origin_y + row * layout.spacing_y;
    const Answer<float> ground = terrain.sample_height(column, row);
    if (ground.status() == Status::hole ||
        step_length(layout, observer.x, observer.y, x - observer.x, y - observer.y) >
            observer.radius) {
      continue;
    }
    const Sight sight =
        ground ? curved_line_of_sight(terrain, eye, point(x, y, *ground + options.target_height),
                                      options.curvature)
               : Sight{};
    mask[index] = sight.is_unknown() ? visibility::unknown
                                     : (sight ? visibility::visible : visibility::hidden);
  }
  return mask;
}

testing::AssertionResult matches_lines(const Terrain& terrain, const Observer& observer,
                                       const ViewOptions& options = {}) {
  const Mask mask = view_of(terrain, observer, options);
  const Mask wanted = view_by_lines(terrain, observer, options);
  const auto index =
      static_cast<std::size_t>(std::ranges::mismatch(mask, wanted).in1 - mask.begin());
  if (index == mask.size()) {
    return testing::AssertionSuccess();
  }
  const GridRect window = window_of(terrain, options);
  return testing::AssertionFailure()
         << std::setprecision(17) << "sample " << window.column + index % window.columns << ","
         << window.row + index / window.columns << " is " << +mask[index] << ", not "
         << +wanted[index] << ", from " << observer.x << "," << observer.y << ", eye "
         << observer.eye_height << ", radius " << observer.radius << ", target "
         << options.target_height << ", curvature " << options.curvature;
}

/// Often on a sample, a grid line, a diagonal or a border, and sometimes on the ground itself.
Observer random_observer(const TestMap& map, const Terrain& terrain, Random& random, double cell) {
  for (;;) {
    const auto place = [&](std::int32_t samples) {
      const int kind = random.below(8);
      const double anywhere = random.uniform(0, samples - 1);
      return kind < 4
                 ? anywhere
                 : (kind < 7 ? std::floor(2 * anywhere) / 2 : random.below(2) * (samples - 1.0));
    };
    const double column = place(map.layout.columns);
    const Vec3d point = map.at(column, place(map.layout.rows));
    Observer observer = {point.x(), point.y(),
                         random.below(6) == 0 ? 0 : cell * random_size(random, 0.01, 30)};
    if (random.below(3) == 0) {
      observer.radius = cell * random_size(random, 0.3, map.layout.columns);
    }
    if (height_at(terrain, observer.x, observer.y)) {
      return observer;
    }
  }
}

ViewOptions random_options(const Layout& layout, Random& random, double cell) {
  ViewOptions options;
  options.target_height = random.below(2) == 0 ? 0 : cell * random_size(random, 1e-6, 10);
  options.curvature =
      random.below(3) == 0 ? std::min(1.0, random_size(random, 1e-6, 0.03) / cell) : 0;
  if (random.below(4) == 0) {
    options.window.column = random.below(layout.columns);
    options.window.row = random.below(layout.rows);
    options.window.columns = 1 + random.below(layout.columns - options.window.column);
    options.window.rows = 1 + random.below(layout.rows - options.window.row);
  }
  return options;
}

void expect_random_views_to_match(const TestMap& map, const Terrain& terrain, int count,
                                  double cell) {
  Random random(map.samples.size() + map.name.size());
  for (int turn = 0; turn < cases(count); ++turn) {
    const Observer observer = random_observer(map, terrain, random, cell);
    ASSERT_TRUE(matches_lines(terrain, observer, random_options(map.layout, random, cell)))
        << map.name;
  }
}

TestMap wide_map(Relief relief, Diagonal diagonal, bool voids = false) {
  return random_map({.relief = relief,
                     .layout = {.columns = 171, .rows = 70, .diagonal = diagonal},
                     .type = diagonal == Diagonal::anti ? SampleType::f32 : SampleType::i16,
                     .voids = voids});
}

TEST(Viewshed, EqualsLineOfSightOnEveryKindOfMap) {
  for (const Trial& trial : assorted_trials()) {
    expect_random_views_to_match(trial.map, trial.terrain, 30, trial.map.cell_size());
  }
}

TEST(Viewshed, EqualsLineOfSightAcrossManyBlocksOnEverySimdTarget) {
  on_every_simd_target([](std::string_view target) {
    SCOPED_TRACE(target);
    for (const Relief relief : {Relief::smooth, Relief::stepped, Relief::spiky, Relief::flat}) {
      const TestMap map = wide_map(relief, every_diagonal[static_cast<int>(relief)]);
      expect_random_views_to_match(map, map.build(), 3, 1);
    }
  });
}

TEST(Viewshed, EqualsLineOfSightOnFractalGroundFromASummit) {
  const generator::Heightmap map = generator::fractal(400, 300);
  const Terrain terrain = *Terrain::from_samples(map.layout, map.samples);
  const auto summit = std::ranges::max_element(map.samples) - map.samples.begin();
  const auto [row, column] = std::div(static_cast<int>(summit), 400);
  EXPECT_TRUE(matches_lines(terrain, {1.0 * column, 1.0 * row, 20}));
}

TEST(Viewshed, EqualsLineOfSightWithVoidsHolesAndTiles) {
  Random random(3);
  for (const Diagonal diagonal : every_diagonal) {
    const TestMap map = wide_map(diagonal == Diagonal::rows ? Relief::stepped : Relief::smooth,
                                 diagonal, diagonal != Diagonal::main);
    Terrain terrain = map.build_tiled(diagonal == Diagonal::anti ? 16 : 32);
    for (int hole = 0; hole < 60; ++hole) {
      ASSERT_TRUE(set_hole(terrain, random.below(2 * 170 * 69)));
    }
    expect_random_views_to_match(map, terrain, 5, 1);
    ASSERT_TRUE(terrain.detach({random.below(5), 1}));
    expect_random_views_to_match(map, terrain, 5, 1);
  }
}

TEST(Viewshed, EqualsTheCurvedLineOfSightInDegreesAndOnSkewedMaps) {
  TestMap degrees = wide_map(Relief::smooth, Diagonal::main);
  degrees.layout.units = Units::degrees;
  degrees.layout.spacing_x = degrees.layout.spacing_y = 1e-5;
  degrees.layout.origin_y = 60;
  expect_random_views_to_match(degrees, degrees.build(), 8, 1);

  TestMap skewed = wide_map(Relief::smooth, Diagonal::anti);
  Georeference place;
  place.stretch = {{}, 1, 1, {{0.7F, 1.1F, 0.6F}}};
  skewed.layout.units = Units::stretched;
  skewed.layout.georeference = std::make_shared<Georeference>(place);
  expect_random_views_to_match(skewed, skewed.build(), 12, 1);
}

TEST(Viewshed, AgreesWithTheOracle) {
  Random random(4);
  int decided = 0;
  for (const Trial& trial : assorted_trials()) {
    const double cell = trial.map.cell_size();
    Observer observer = random_observer(trial.map, trial.terrain, random, cell);
    observer = {observer.x, observer.y, observer.eye_height + cell / 4};
    const ViewOptions options = {.target_height = cell / 4,
                                 .curvature = random.below(2) * std::min(1.0, 0.02 / cell)};
    const Mask mask = view_of(trial.terrain, observer, options);
    const Vec3d eye(observer.x, observer.y,
                    *height_at(trial.terrain, observer.x, observer.y) + observer.eye_height);
    const int columns = trial.map.layout.columns;
    for (int index = random.below(5); index < std::ssize(mask); index += 5) {
      const Vec3d target =
          trial.map.vertex(index % columns, index / columns) + Vec3d(0, 0, options.target_height);
      const Parabola line = Parabola::sagging(
          eye, target, options.curvature / 2 * (target - eye).head<2>().squaredNorm());
      const double clearance = line.clearance(trial.oracle);
      if (std::isfinite(target.z()) && std::abs(clearance) > trial.touching(20 * cell)) {
        ASSERT_EQ(mask[index] == visibility::visible, clearance > 0)
            << trial.map.name << ", sample " << index;
        ++decided;
      }
    }
  }
  EXPECT_GT(decided, 1000);
}

TEST(Viewshed, AWallCastsTheShadowThatSimilarTrianglesGive) {
  // From 3 m up, a wall of 2 m at x = 10 hides the ground as far as x = 30.
  for (const TestMap& map : relatives_of(
           map_of({.columns = 41, .rows = 3}, [](int c, int) { return c == 10 ? 2 : 0; }))) {
    const Terrain terrain = map.build();
    const Mask mask = view_of(terrain, {0, 1, 3});
    std::vector<float> least(mask.size());
    ASSERT_TRUE(least_visible_heights(terrain, {0, 1, 3}, least));
    for (int x = 0; x <= 40; ++x) {
      const bool is_behind = x > 10 && x < 30;
      EXPECT_EQ(mask[41 + x], is_behind ? visibility::hidden : visibility::visible) << x;
      EXPECT_NEAR(least[41 + x], is_behind ? 3 - x / 10.0 : 0, 1e-5) << x;
    }
  }
}

TEST(Viewshed, TheFarRimOfAVoidHidesWhatLiesBehindIt) {
  // From 3 m up, a rim of 2 m at x = 48 hides the ground as far as x = 144.
  const Terrain terrain = map_of({.columns = 161, .rows = 40}, [](int c, int) {
                            return c > 16 && c < 48 ? not_a_number : c == 48 ? 2 : 0;
                          }).build();
  const Mask mask = view_of(terrain, {0, 0, 3});
  for (int x = 48; x <= 160; ++x) {
    EXPECT_EQ(mask[x], x > 48 && x < 144 ? visibility::hidden : visibility::visible) << x;
  }
  EXPECT_TRUE(matches_lines(terrain, {0, 20.5, 3}));
}

TEST(Viewshed, SamplesThatBelongToNoTriangleHideNothing) {
  // A ridge of 3 m between voids, and beside it a real one, which changes the horizon in that row.
  const Terrain terrain = map_of({.columns = 60, .rows = 40}, [](int c, int r) {
                            return (c == 19 || c == 21) && r < 8 ? not_a_number : c == 20 ? 3 : 0;
                          }).build();
  EXPECT_EQ(view_of(terrain, {0, 0, 2})[60 * 10 + 40], visibility::visible);
  EXPECT_TRUE(matches_lines(terrain, {0, 0, 2}));
}

TEST(Viewshed, TheSeaIsSeenAsFarAsTheHorizon) {
  const Terrain sea =
      map_of({.columns = 400, .rows = 3, .spacing_x = 100, .spacing_y = 100}, [](int, int) {
        return 0;
      }).build();
  const Mask mask = view_of(sea, {0, 100, 30}, {.curvature = planet_curvature(sea.layout())});
  // √(2 · 30 m · 6378 km · 7/6) is 21.13 km. A line to the ground may sink by a few millimetres.
  EXPECT_EQ(std::count(&mask[400], &mask[400 + 212], visibility::visible), 212);
  EXPECT_EQ(std::count(&mask[400 + 216], &mask[800], visibility::visible), 0);
}

TEST(Viewshed, TheRadiusIncludesItsRim) {
  const Terrain flat = map_of({.columns = 30, .rows = 30}, [](int, int) { return 0; }).build();
  // The points of a square lattice within 5 of one of them.
  EXPECT_EQ(std::ranges::count(view_of(flat, {15, 15, 2, 5}), visibility::visible), 81);
  EXPECT_EQ(std::ranges::count(view_of(flat, {15, 15, 2, 0}), visibility::visible), 1);
  EXPECT_EQ(samples_in_view(flat, {15, 2, 2, 5}), (GridRect{9, 0, 13, 9}));
  for (const double eye : {-1.0, 1e10, double{not_a_number}}) {
    EXPECT_EQ(samples_in_view(flat, {15, 2, eye, 5}), GridRect());
  }
}

TEST(LeastVisibleHeight, IsWhereTheOraclesLineGrazesTheGround) {
  Random random(5);
  for (const Trial& trial : assorted_trials()) {
    const double cell = trial.map.cell_size();
    const Observer observer = random_observer(trial.map, trial.terrain, random, cell);
    const ViewOptions options = {
        .curvature = random.below(2) * std::min(1.0, random_size(random, 1e-6, 0.02) / cell)};
    std::vector<float> least(trial.map.samples.size());
    ASSERT_TRUE(least_visible_heights(trial.terrain, observer, least, options));
    const Vec3d eye(observer.x, observer.y,
                    *height_at(trial.terrain, observer.x, observer.y) + observer.eye_height);
    const int columns = trial.map.layout.columns;
    for (int index = random.below(7); index < std::ssize(least); index += 7) {
      const Vec3d ground = trial.map.vertex(index % columns, index / columns);
      const double distance = (ground - eye).head<2>().norm();
      ASSERT_EQ(std::isnan(least[index]), std::isnan(ground.z()) || distance > observer.radius);
      const auto clearance_at = [&](double height) {
        return Parabola::sagging(eye, ground + Vec3d(0, 0, height),
                                 options.curvature / 2 * distance * distance)
            .clearance(trial.oracle);
      };
      const double tolerance = trial.touching(20 * cell) + 1e-4 * cell;
      if (!std::isnan(least[index])) {
        ASSERT_GT(clearance_at(least[index]), -tolerance) << trial.map.name << ", sample " << index;
        ASSERT_TRUE(least[index] == 0 || clearance_at(least[index]) < tolerance)
            << trial.map.name << ", sample " << index;
      }
    }
  }
}

TEST(LeastVisibleHeight, IsZeroInABowlForAnEyeThatLiesOnAnEdge) {
  // Positions and heights in tenths round, to either side of an edge and of the ground.
  const TestMap bowl = map_of({.columns = 17, .rows = 17, .spacing_x = 0.1, .spacing_y = 0.1},
                              [](int c, int r) { return 100 + 0.002 * (c * c + r * r); });
  for (const TestMap& map : relatives_of(bowl)) {
    const Terrain terrain = map.build();
    std::vector<float> least(map.samples.size());
    for (int step = 11; step < 100; step += 2) {
      const double along = step / 100.0;
      for (const Observer& observer :
           {Observer{along, along + 0.5, 0}, Observer{0.3, along, 0}, Observer{along, 0.7, 0}}) {
        ASSERT_TRUE(least_visible_heights(terrain, observer, least));
        ASSERT_LT(std::ranges::max(least), 0.01) << map.name << ", " << along;
      }
    }
  }
}

TEST(LeastVisibleHeight, TellsWhichTargetsAreVisible) {
  const TestMap map = wide_map(Relief::smooth, Diagonal::checker);
  const Terrain terrain = map.build();
  std::vector<float> least(map.samples.size());
  ASSERT_TRUE(least_visible_heights(terrain, {20.3, 30.6}, least));
  for (const double target : {0.01, 1.0, 5.0}) {
    const Mask mask = view_of(terrain, {20.3, 30.6}, {.target_height = target});
    for (std::size_t index = 0; index < mask.size(); ++index) {
      if (std::abs(least[index] - target) > 0.002) {
        ASSERT_EQ(mask[index] == visibility::visible, least[index] < target) << index;
      }
    }
  }
}

TEST(Viewsheds, MergeWhatEachObserverSeesWithoutAllocating) {
  const TestMap map = wide_map(Relief::smooth, Diagonal::main);
  const Terrain terrain = map.build();
  const std::vector<Observer> observers = {
      {10, 10, 2, 40}, {-5, 0}, {100.5, 50, 2, 60}, {5, 5, 2, -1}};
  Mask mask(map.samples.size(), 9);
  std::vector<Status> statuses(observers.size());
  const std::size_t allocations = allocation_count();
  const BatchResult misses = viewsheds(terrain, observers, mask, {}, statuses);
  EXPECT_EQ(allocation_count(), allocations);
  EXPECT_EQ(*misses, 2U);
  EXPECT_EQ(statuses, (std::vector{Status::ok, Status::outside, Status::ok, Status::invalid}));

  Mask wanted = view_by_lines(terrain, observers[0], {});
  Mask merged = wanted;
  std::ranges::transform(wanted, view_by_lines(terrain, observers[2], {}), wanted.begin(),
                         std::ranges::max);
  EXPECT_EQ(mask, wanted);
  ASSERT_TRUE(viewshed(terrain, observers[2], merged, {.merge = true}));
  EXPECT_EQ(merged, wanted);
}

TEST(Viewshed, CountsTheSamplesThatDependOnAMissingTileOnceEach) {
  const TestMap map = wide_map(Relief::flat, Diagonal::main);
  Terrain terrain = map.build_tiled(16);
  ASSERT_TRUE(terrain.detach({2, 2}));
  Mask mask(map.samples.size());
  const ViewResult unknown = viewshed(terrain, {8, 8}, mask);
  EXPECT_GT(*unknown, 15U * 15U);
  EXPECT_EQ(*unknown, static_cast<std::size_t>(std::ranges::count(mask, visibility::unknown)));
  const Mask first = mask;
  EXPECT_EQ(*viewshed(terrain, {8, 8}, mask, {.merge = true}), *unknown);
  EXPECT_EQ(mask, first);
  EXPECT_EQ(*viewshed(map.build_tiled(16), {8, 8}, mask, {.merge = true}), 0U);
  EXPECT_EQ(viewshed(terrain, {40, 40}, mask).error().status, Status::not_loaded);
}

TEST(Viewshed, NamesWhatIsWrongAndWritesNothing) {
  const Terrain terrain = map_of({.columns = 9, .rows = 9}, [](int c, int) {
                            return c == 7 ? not_a_number : 0;
                          }).build();
  Mask mask(81, 7);
  const auto expect_refusal = [&](const Observer& observer, const ViewOptions& options,
                                  Status status, std::string_view cause) {
    const ViewResult result = viewshed(terrain, observer, mask, options);
    ASSERT_FALSE(result) << cause;
    EXPECT_EQ(result.error().status, status) << cause;
    EXPECT_NE(result.error().message.find(cause), std::string_view::npos) << result.error().message;
  };
  expect_refusal({-1, 2}, {}, Status::outside, "off the map");
  expect_refusal({7, 2}, {}, Status::hole, "void");
  expect_refusal({2, 2, -0.1}, {}, Status::invalid, "under the ground");
  expect_refusal({2, 2, 1, -1}, {}, Status::invalid, "radius is negative");
  expect_refusal({2, 2, 1, not_a_number}, {}, Status::invalid, "radius");
  expect_refusal({not_a_number, 2}, {}, Status::invalid, "not finite");
  expect_refusal({2, 2, not_a_number}, {}, Status::invalid, "eye height");
  expect_refusal({2, 2}, {.target_height = -1}, Status::invalid, "under the ground");
  expect_refusal({2, 2}, {.curvature = -1e-7}, Status::invalid, "curvature");
  expect_refusal({2, 2}, {.window = {1, 0, 9, 9}}, Status::invalid, "window");
  expect_refusal({2, 2}, {.window = {0, 0, 8, 9}}, Status::invalid, "one element for each");
  EXPECT_EQ(mask, Mask(81, 7));
  EXPECT_FALSE(viewshed(Terrain(), {}, {}));
}

}  // namespace
}  // namespace terrain::test
