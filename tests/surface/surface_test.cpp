// Heights, normals and triangles under a point.
#include "terrain/surface.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/assertions.hpp"
#include "support/digest.hpp"
#include "support/oracle.hpp"
#include "terrain/geometry.hpp"

namespace terrain::test {
namespace {

constexpr float no_height = -12345;
constexpr double degree = std::numbers::pi / 180;

TEST(Height, FollowsTheTrianglesAndIsNeverBilinear) {
  const auto one_high_corner = [](int c, int r) { return c * r; };
  for (const TestMap& map : relatives_of(map_of({.columns = 2, .rows = 2}, one_high_corner))) {
    EXPECT_EQ(height_at(map.build(), 0.5, 0.5).value_or(no_height),
              map.layout.diagonal == Diagonal::anti ? 0 : 0.5F)
        << map.name;
  }
}

TEST(Height, SplitsEachCellAsItsPatternSays) {
  // In a chessboard of heights, a cell's centre shows which diagonal it has.
  const auto chessboard = [](int c, int r) { return (c + r) % 2; };
  const std::array<std::array<float, 4>, 4> centres = {
      {{0, 1, 1, 0}, {1, 0, 0, 1}, {0, 0, 0, 0}, {0, 1, 0, 1}}};
  for (const TestMap& map : relatives_of(map_of({.columns = 3, .rows = 3}, chessboard))) {
    const Terrain terrain = map.build();
    for (int cell = 0; cell < 4; ++cell) {
      const int row = cell / 2;
      EXPECT_EQ(height_at(terrain, cell % 2 + 0.5, row + 0.5).value_or(no_height),
                centres.at(static_cast<std::size_t>(map.layout.diagonal)).at(cell))
          << map.name << ", cell " << cell;
    }
  }
}

template <class Scalar>
void expect_borders_to_end_the_map(const Terrain& terrain) {
  const Scalar beyond = std::nextafter(Scalar{2}, Scalar{3});
  const Scalar before = -std::numeric_limits<Scalar>::min();
  for (const Scalar along : {Scalar{0}, -Scalar{0}, Scalar{0.5}, Scalar{2}}) {
    for (const Scalar border : {Scalar{0}, Scalar{2}}) {
      EXPECT_EQ(height_at(terrain, border, along).value_or(no_height), border + 10 * along);
      EXPECT_EQ(height_at(terrain, along, border).value_or(no_height), along + 10 * border);
    }
    for (const Scalar outside : {beyond, before, Scalar{-0.5}}) {
      EXPECT_EQ(height_at(terrain, outside, along).status(), Status::outside);
      EXPECT_EQ(surface_at(terrain, along, outside).status(), Status::outside);
    }
  }
}

TEST(Height, IncludesAllFourBordersAndNothingBeyond) {
  const auto ramp = [](int c, int r) { return c + 10 * r; };
  for (const TestMap& map : relatives_of(map_of({.columns = 3, .rows = 3}, ramp))) {
    SCOPED_TRACE(map.name);
    expect_borders_to_end_the_map<float>(map.build());
    expect_borders_to_end_the_map<double>(map.build());
  }
}

TEST(Height, ExistsAtEveryPointClampedToTheExtent) {
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    const Layout layout{.columns = 2 + random.below(60),
                        .rows = 2 + random.below(9),
                        .spacing_x = 0.05,
                        .spacing_y = random_size(random, 1e-3, 100),
                        .origin_x = random.uniform(-10, 10),
                        .origin_y = random.uniform(-1e7, 1e7)};
    const TestMap map = map_of(layout, [](int, int) { return 7; });
    const Terrain terrain = map.build();
    const Extent extent = terrain.extent();
    ASSERT_TRUE(is_near(Vec3d(extent.min_x, extent.min_y, 0), map.at(0, 0), 0));
    ASSERT_TRUE(is_near(Vec3d(extent.max_x, extent.max_y, 0),
                        map.at(layout.columns - 1, layout.rows - 1), 1e-8));
    for (const double x : {extent.min_x, extent.max_x}) {
      for (const double y : {extent.min_y, extent.max_y}) {
        ASSERT_EQ(height_at(terrain, x, y).value_or(no_height), 7) << i;
      }
    }
  }
}

TEST(Height, RisesByAMillimetreForEachOneFarFromTheOrigin) {
  const Terrain terrain =
      map_of({.columns = 3, .rows = 2, .origin_x = 100000}, [](int c, int) { return c; }).build();
  for (int step = 0; step <= 2000; ++step) {
    ASSERT_NEAR(height_at(terrain, 100000 + step / 1000.0, 0.5).value_or(no_height), step / 1000.0,
                2 * float_epsilon);
  }
}

TEST(Height, IsOutsideForNonFiniteAndHugeCoordinates) {
  for (const Units units : {Units::uniform, Units::degrees}) {
    const Terrain terrain =
        map_of({.columns = 3, .rows = 3, .units = units}, [](int, int) { return 1; }).build();
    for (const double bad :
         {not_a_number, infinity, -infinity, 3e38, -3e38, 0x1p31, 0x1p32, 0x1p63}) {
      EXPECT_EQ(height_at(terrain, bad, 1.0).status(), Status::outside) << bad;
      EXPECT_EQ(height_at(terrain, 1.0F, static_cast<float>(bad)).status(), Status::outside);
      EXPECT_EQ(surface_at(terrain, static_cast<float>(bad), 1.0F).status(), Status::outside);
      EXPECT_EQ(surface_at(terrain, 1.0, bad).status(), Status::outside);
      EXPECT_EQ(slope_at(terrain, bad, bad).status(), Status::outside);
      EXPECT_EQ(triangle_at(terrain, bad, 1).status(), Status::outside);
    }
  }
}

TEST(Height, NeverBlendsInAVoid) {
  TestMap lone_corner = map_of({.columns = 2, .rows = 2, .nodata = -32768.0F},
                               [](int c, int r) { return c + r == 0 ? 459 : -32768; });
  for (const SampleType type : {SampleType::i16, SampleType::f32}) {
    lone_corner.type = type;
    for (const TestMap& map : relatives_of(lone_corner)) {
      for (const double place : {0.0, 0.1, 0.5, 1.0}) {
        EXPECT_EQ(height_at(map.build(), place, place).status(), Status::hole) << map.name;
      }
    }
  }
}

TEST(Height, BelongsToTheGroundOnTheRimOfAVoid) {
  Tally tally(0.1);
  for (const TestMap& map : assorted_maps()) {
    if (!tally.admits(map.has_voids() && map.has_exact_grid_lines())) {
      continue;
    }
    const Terrain terrain = map.build();
    const Oracle oracle(map);
    for (int row = 0; row <= 2 * (map.layout.rows - 1); ++row) {
      for (int column = 0; column <= 2 * (map.layout.columns - 1); ++column) {
        const Vec3d p = map.at(column / 2.0, row / 2.0);
        ASSERT_NEAR(height_at(terrain, p.x(), p.y()).value_or(no_height),
                    oracle.height_at(p.x(), p.y()).value_or(no_height), 4 * oracle.rounding())
            << map.name << " at " << text_of(p);
      }
    }
  }
}

TEST(Normal, TakesBothSpacingsIntoAccount) {
  const Layout layout{.columns = 3, .rows = 3, .spacing_x = 2, .spacing_y = 0.5};
  for (const TestMap& map : relatives_of(map_of(layout, [](int c, int r) { return c + r; }))) {
    EXPECT_TRUE(is_near(map.swap_up(surface_at(map.build(), 1.3, 0.4)->normal),
                        Vec3d(-0.5, -2, 1).normalized(), unit_tolerance))
        << map.name;
  }
}

TEST(Slope, IsTheAngleToTheHorizontalFromFlatToSheer) {
  for (const double angle : {0.0, 0.001, 1.0, 22.5, 30.0, 45.0, 60.0, 89.0, 89.99}) {
    const Layout layout{.columns = 2, .rows = 2, .height_scale = std::tan(angle * degree) / 5};
    for (const TestMap& map :
         relatives_of(map_of(layout, [](int c, int r) { return 3 * c - 4 * r; }))) {
      const Terrain terrain = map.build();
      const float slope = slope_at(terrain, 0.3, 0.6).value_or(no_height);
      EXPECT_NEAR(slope, angle, 8 * float_epsilon * angle) << map.name;
      EXPECT_EQ(slope_of(terrain, surface_at(terrain, 0.3, 0.6)->normal), slope);
    }
  }
}

TEST(Surface, MatchesTheOracleOnEveryKindOfMap) {
  Tally tally(0.6);
  for (const TestMap& map : assorted_maps()) {
    const Terrain terrain = map.build();
    const Oracle oracle(map);
    const double normal_tolerance =
        unit_tolerance +
        4 * oracle.rounding() / std::min(map.layout.spacing_x, map.layout.spacing_y);
    Random random(2);
    for (int i = 0; i < 300; ++i) {
      const Vec3d p = map.random_point(random, 0.5);
      SCOPED_TRACE(map.name + " at " + text_of(p));
      const auto surface = surface_at(terrain, p.x(), p.y());
      const auto height = height_at(terrain, p.x(), p.y());
      ASSERT_EQ(height.status(), surface.status());
      const Facet* const facet = oracle.facet_at(p.x(), p.y());
      if (!tally.admits(facet != nullptr)) {
        const Vec3d last = map.at(map.layout.columns - 1, map.layout.rows - 1);
        const bool over_map = p.cwiseMax(map.at(0, 0)).cwiseMin(last) == p;
        ASSERT_EQ(surface.status(), over_map ? Status::hole : Status::outside);
        continue;
      }
      ASSERT_EQ(surface.status(), Status::ok);
      ASSERT_EQ(digest(*height), digest(surface->height));
      ASSERT_NEAR(*height, facet->height_at(p.x(), p.y()), 4 * oracle.rounding());
      ASSERT_EQ(surface->triangle, facet->id);
      ASSERT_EQ(triangle_at(terrain, p.x(), p.y())->id, facet->id);
      ASSERT_TRUE(is_near(map.swap_up(surface->normal), facet->normal, normal_tolerance));
      ASSERT_NEAR(surface->normal.norm(), 1, unit_tolerance);
    }
  }
}

TEST(Surface, HasTheSameBitsForEqualFloatAndDoublePositions) {
  for (const TestMap& map : assorted_maps()) {
    const Terrain terrain = map.build();
    Random random(3);
    for (int i = 0; i < 300; ++i) {
      const Vec3 p = map.random_point(random, 0.5).cast<float>();
      const double x = p.x();
      const double y = p.y();
      ASSERT_EQ(digest(height_at(terrain, p.x(), p.y()), surface_at(terrain, p.x(), p.y())),
                digest(height_at(terrain, x, y), surface_at(terrain, x, y)))
          << map.name << " at " << text_of(p);
    }
  }
}

TEST(Triangles, HaveTheOraclesCornersAndFaceUp) {
  Tally tally(0.8);
  for (const TestMap& map : assorted_maps()) {
    SCOPED_TRACE(map.name);
    const Terrain terrain = map.build();
    const Oracle oracle(map);
    const auto count = static_cast<TriangleId>(map.layout.columns - 1) * (map.layout.rows - 1) * 2;
    for (TriangleId id = 0; id < count; ++id) {
      const auto triangle = triangle_of(terrain, id);
      const Facet* const facet = oracle.facet(id);
      ASSERT_EQ(triangle.status(), facet != nullptr ? Status::ok : Status::hole) << id;
      if (!tally.admits(facet != nullptr)) {
        continue;
      }
      // Swapping two axes mirrors the world, which reverses the order of the corners.
      const bool mirrored = map.layout.up == UpAxis::y;
      for (std::size_t i = 0; i < 3; ++i) {
        ASSERT_TRUE(is_near(map.swap_up(triangle->corners.at(i)),
                            facet->corners.at(mirrored ? (3 - i) % 3 : i), 2 * oracle.rounding()));
      }
      ASSERT_GT(map.swap_up(Plane::through(triangle->corners)->normal()).z(), 0);
    }
    EXPECT_EQ(triangle_of(terrain, count).status(), Status::outside);
    EXPECT_EQ(triangle_of(terrain, ~TriangleId{0}).status(), Status::outside);
  }
}

TEST(MapInDegrees, HasNormalsInMetresAtItsLatitude) {
  // The metres in a degree of longitude and of latitude on the WGS 84 ellipsoid.
  const std::array<std::array<double, 3>, 4> lengths = {
      {{0, 111320, 110574}, {45, 78847, 111132}, {-60, 55800, 111412}, {75, 28902, 111618}}};
  for (const auto [latitude, east, north] : lengths) {
    const Layout layout{.columns = 2,
                        .rows = 2,
                        .spacing_x = 1e-3,
                        .spacing_y = 1e-3,
                        .origin_x = 10,
                        .origin_y = latitude,
                        .units = Units::degrees};
    const Terrain terrain = map_of(layout, [](int c, int r) { return 30 * c + 50 * r; }).build();
    EXPECT_TRUE(is_near(surface_at(terrain, 10.0005, latitude)->normal,
                        Vec3d(-30e3 / east, -50e3 / north, 1).normalized(), 1e-4))
        << latitude;
  }
}

TEST(MapInDegrees, HasAUnitNormalAtThePoles) {
  const Layout layout{
      .columns = 3, .rows = 3, .spacing_y = 90, .origin_y = -90, .units = Units::degrees};
  const Terrain terrain = map_of(layout, [](int c, int r) { return c + r; }).build();
  EXPECT_NEAR(surface_at(terrain, 0.5, 90)->normal.norm(), 1, unit_tolerance);
  EXPECT_NEAR(surface_at(terrain, 0.5, -90)->normal.norm(), 1, unit_tolerance);
}

TEST(MapInDegrees, WrapsLongitudes) {
  const Layout layout{.columns = 21, .rows = 2, .origin_x = 170, .units = Units::degrees};
  const Terrain terrain = map_of(layout, [](int c, int) { return c; }).build();
  for (const double longitude : {185.5, -174.5, 545.5}) {
    EXPECT_EQ(height_at(terrain, longitude, 0.5).value_or(no_height), 15.5F) << longitude;
  }
  EXPECT_EQ(height_at(terrain, -170, 0).value_or(no_height), 20);
  EXPECT_EQ(height_at(terrain, -190, 0).value_or(no_height), 0);
  EXPECT_EQ(height_at(terrain, -169, 0).status(), Status::outside);
  EXPECT_EQ(height_at(terrain, 175, 360.5).status(), Status::outside);
}

}  // namespace
}  // namespace terrain::test
