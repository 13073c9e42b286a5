#include "terrain/sight.hpp"

#include <gtest/gtest.h>

#include "collision/trial.hpp"
#include "terrain/edits.hpp"
#include "terrain/georeference.hpp"
#include "visibility/parabola_oracle.hpp"

namespace terrain::test {
namespace {

Terrain sea_of(const Layout& layout) {
  return map_of(layout, [](int, int) { return 0; }).build();
}

TEST(CurvedSight, TwoMastsAHundredKilometresApartDoNotSeeEachOther) {
  const Terrain sea = sea_of({.columns = 101, .rows = 3, .spacing_x = 1000, .spacing_y = 1000});
  const double curvature = planet_curvature(sea.layout());
  // The sea bulges by (50 km)² / (2 · 6378.137 km · 7/6), which is 167.99 m.
  EXPECT_TRUE(line_of_sight(sea, {0, 500, 30}, {1e5, 500, 30}).is_clear());
  EXPECT_TRUE(curved_line_of_sight(sea, {0, 500, 30}, {1e5, 500, 30}, curvature).is_blocked());
  EXPECT_TRUE(
      curved_line_of_sight(sea, {0, 500, 167.9}, {1e5, 500, 167.9}, curvature).is_blocked());
  EXPECT_TRUE(curved_line_of_sight(sea, {0, 500, 168.1}, {1e5, 500, 168.1}, curvature).is_clear());
  EXPECT_NEAR(*sight_clearance(sea, {0, 500, 30}, {1e5, 500, 30}, curvature), 30 - 167.985, 0.001);
}

TEST(CurvedSight, DistancesInDegreesAreThoseOnTheGround) {
  // At 60° a degree of longitude is 55.80 km, so the bulge over one is 52.30 m.
  const Terrain sea = sea_of({.columns = 21,
                              .rows = 3,
                              .spacing_x = 0.1,
                              .spacing_y = 0.1,
                              .origin_x = 179,
                              .origin_y = 59.9,
                              .units = Units::degrees});
  const double curvature = planet_curvature(sea.layout());
  EXPECT_NEAR(*sight_clearance(sea, {179.5, 60, 100}, {-179.5, 60, 100}, curvature), 100 - 52.30,
              0.01);
  EXPECT_TRUE(
      curved_line_of_sight(sea, {179.5, 60, 52.2}, {-179.5, 60, 52.2}, curvature).is_blocked());
  EXPECT_TRUE(
      curved_line_of_sight(sea, {179.5, 60, 52.4}, {-179.5, 60, 52.4}, curvature).is_clear());
  EXPECT_TRUE(curved_line_of_sight(sea, {179.5, 60, 0}, {180.5, 60, 0}, 0).is_clear());
}

TEST(CurvedSight, TheCurvatureIsInTheMapsUnitAndTheMoonHasNoAir) {
  Georeference place;
  place.ground_unit = place.height_unit = {"foot", 0.3048};
  EXPECT_DOUBLE_EQ(planet_curvature({.georeference = std::make_shared<Georeference>(place)}, 0),
                   0.3048 / 6378137);
  Georeference moon;
  moon.ellipsoid = {1737400, 0};
  EXPECT_DOUBLE_EQ(planet_curvature({.georeference = std::make_shared<Georeference>(moon)}),
                   1 / 1737400.0);
}

TEST(CurvedSight, AgreesWithTheOracleOnEveryKindOfMap) {
  Random random(1);
  int blocked = 0;
  int clear = 0;
  for (const Trial& trial : assorted_trials()) {
    const double cell = trial.map.cell_size();
    for (int turn = 0; turn < cases(30); ++turn) {
      const Vec3d from = trial.map.random_point_above(random, 0, 4);
      const Vec3d to = trial.map.random_point_above(random, 0, 4);
      const double curvature = std::min(1.0, random_size(random, 1e-4, 0.1) / cell);
      const Parabola line =
          Parabola::sagging(from, to, curvature / 2 * (to - from).head<2>().squaredNorm());
      const double wanted = line.clearance(trial.oracle);
      const Answer<double> clearance =
          sight_clearance(trial.terrain, trial.map.swap_up(from), trial.map.swap_up(to), curvature);
      if (clearance) {
        ASSERT_NEAR(*clearance, wanted, trial.touching(20 * cell)) << trial.map.name;
      } else {
        ASSERT_TRUE(clearance.status() == Status::hole && trial.map.has_voids()) << trial.map.name;
      }
      if (std::abs(wanted) > trial.touching(20 * cell)) {
        const bool is_blocked = wanted < 0;
        ASSERT_EQ(curved_line_of_sight(trial.terrain, trial.map.swap_up(from),
                                       trial.map.swap_up(to), curvature)
                      .is_blocked(),
                  is_blocked)
            << trial.map.name;
        ++(is_blocked ? blocked : clear);
      }
    }
  }
  EXPECT_GT(std::min(blocked, clear), 100);
}

TEST(SightClearance, TellsVoidsAndBordersFromRims) {
  for (const Trial& trial : trials_on(trenched_ground)) {
    const auto clearance = [&](const Vec3d& from, const Vec3d& to) {
      return sight_clearance(trial.terrain, trial.map.swap_up(from), trial.map.swap_up(to));
    };
    const auto ground = [&](const Vec3d& from, const Vec3d& to) {
      return ground_along(trial.terrain, trial.map.swap_up(from), trial.map.swap_up(to));
    };
    EXPECT_EQ(clearance({-8, 0, 2}, {8, 1, 2}).status(), Status::hole);
    EXPECT_EQ(clearance({4, 0, 2}, {11, 0, 2}).status(), Status::outside);
    for (const double x : {-10, -3, 3, 10}) {
      EXPECT_EQ(clearance({x, -10, 2}, {x, 10, 1}).value_or(0), 1) << x;
    }
    EXPECT_EQ(clearance({-9, -6, 2}, {-3, 0, 3}).value_or(0), 2);
    EXPECT_EQ(clearance({5, 5, 2}, {5, 5, 0.5}).value_or(0), 0.5);
    EXPECT_EQ(ground({4, -50, 2}, {5, 50, 2}), Status::ok);
    EXPECT_EQ(ground({0, 0, 2}, {0, 0, -2}), Status::hole);
    EXPECT_EQ(ground({-50, 0, 2}, {50, 0, 2}), Status::hole);
    EXPECT_EQ(ground({0, 22, 2}, {22, 0, 2}), Status::outside);
    for (const double far : {1e17, 1e30, 1e308}) {
      EXPECT_EQ(ground({5, 0, 2}, {5, 0, far}), Status::ok) << far;
      EXPECT_EQ(ground({5, 0, 2}, {far, 0, 2}), Status::ok) << far;
      EXPECT_EQ(ground({5, 0, 2}, {-far, far / 4, 2}), Status::hole) << far;
      EXPECT_EQ(ground({5, 0, 2}, {-5, 0, far}), Status::hole) << far;
      EXPECT_EQ(ground({11, 0, 2}, {far, 0, 2}), Status::outside) << far;
    }
    EXPECT_EQ(ground({0, not_a_number, 2}, {22, 0, 2}), Status::invalid);
  }
}

TEST(SightClearance, ALongLineMissesNoSpikeAndNoGap) {
  Random random(1);
  for (int turn = 0; turn < cases(60); ++turn) {
    TestMap map = map_of({.columns = 201, .rows = 201, .nodata = 99}, [](int, int) { return 0; });
    map.type = turn % 2 == 0 ? SampleType::f32 : SampleType::u16;
    // Half of them stand where squares of the bounds tree meet.
    const int unit = turn % 4 < 2 ? 1 : 16;
    const int column = (64 + random.below(72)) / unit * unit;
    const int row = (64 + random.below(72)) / unit * unit;
    const auto build = [&](float sample) {
      map.sample(column, row) = sample;
      return turn % 3 == 0 ? map.build_tiled(16) : map.build();
    };
    const Terrain spiked = build(7);
    const Terrain voided = build(99);
    Terrain holed = build(0);
    ASSERT_TRUE(set_holes(holed, {column - 1, row - 1, 2, 2}, Hole::both));

    for (int line = 0; line < 20; ++line) {
      const Vec3d way(random.below(21) - 10, line % 2 == 0 ? 1 + random.below(10) : 0, 0);
      const Vec3d from = map.at(column, row, 10) - way * random.uniform(0, 6);
      const Vec3d to = map.at(column, row, 10) + way * random.uniform(0, 6);
      ASSERT_NEAR(sight_clearance(spiked, from, to).value_or(0), 3, 1e-9);
      ASSERT_EQ(ground_along(voided, from, to), Status::hole);
      ASSERT_EQ(sight_clearance(holed, to, from).status(), Status::hole);
      const Vec3d aside =
          way.y() == 0 ? Vec3d(0, 1, 0) : Vec3d(way.y(), -way.x(), 0).normalized() * 2;
      ASSERT_EQ(sight_clearance(voided, from + aside, to + aside).value_or(0), 10);
    }
  }
}

TEST(CurvedSight, BadInputIsInvalid) {
  const Terrain sea = sea_of({.columns = 3, .rows = 3});
  EXPECT_EQ(curved_line_of_sight(sea, {0, 0, 1}, {1, 1, 1}, -1e-7).status, Status::invalid);
  EXPECT_EQ(curved_line_of_sight(sea, {0, 0, 1}, {1, 1, not_a_number}, 1e-7).status,
            Status::invalid);
  EXPECT_EQ(sight_clearance(sea, {0, 0, 1}, {1, 1, 1}, not_a_number).status(), Status::invalid);
  const Terrain unknown = sea_of({.columns = 3, .rows = 3, .units = Units::unknown});
  EXPECT_EQ(curved_line_of_sight(unknown, {0, 0, 1}, {1, 1, 1}, 0).status, Status::invalid);
  EXPECT_FALSE(curved_lines_of_sight(unknown, {}, {}, 0, {}));
}

}  // namespace
}  // namespace terrain::test
