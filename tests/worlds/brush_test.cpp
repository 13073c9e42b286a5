#include <numbers>

#include "worlds/random_edits.hpp"

namespace terrain::test {
namespace {

/// Far from the origin, with oblong cells, on a slope.
std::vector<TestMap> slopes() {
  return relatives_of(
      map_of({.columns = 41, .rows = 37, .spacing_x = 0.5, .origin_x = 500000, .origin_y = 5200000},
             [](int column, int row) { return 0.25 * column - 0.5 * row; }));
}

/// By the nearest point of the rectangle.
double distance_to(const Brush& brush, double x, double y) {
  const Eigen::Vector2d along(std::cos(brush.angle * std::numbers::pi / 180),
                              std::sin(brush.angle * std::numbers::pi / 180));
  const Eigen::Vector2d across(-along.y(), along.x());
  const Eigen::Vector2d point(x - brush.x, y - brush.y);
  return (point - along * std::clamp(point.dot(along), -brush.half_length, brush.half_length) -
          across * std::clamp(point.dot(across), -brush.half_width, brush.half_width))
      .norm();
}

Brush random_brush(const TestMap& map, Random& random) {
  const Vec3d at = map.random_point(random, 4);
  return {at.x(),
          at.y(),
          random.uniform(1.2, 6),
          random.uniform(0, 0.9),
          random.uniform(0, 5),
          random.uniform(0, 3),
          random.uniform(-720, 720)};
}

double effect_of(const Brush& brush, const Vec3d& at) {
  const double inward = std::clamp(
      (1 - distance_to(brush, at.x(), at.y()) / brush.radius) / (1 - brush.hardness), 0.0, 1.0);
  return 3 * inward * inward - 2 * inward * inward * inward;
}

TEST(Brushes, RaiseAndBlendEverySampleByItsDistanceAndAreClippedAtTheBorders) {
  Random random(1);
  for (const TestMap& map : slopes()) {
    for (int round = 0; round < cases(5); ++round) {
      Terrain terrain = round % 2 == 0 ? map.build() : map.build_tiled(16);
      const Brush brush = random_brush(map, random);
      const GridRect dirty = must(raise_ground(terrain, brush, -2)).cells;
      must(set_layer(terrain, 1, {0, 0, 41, 37}, std::vector(2 * 41 * 37, 1.0F), 2));
      must(paint_layer(terrain, brush, 1, std::array{5.0F}));
      for (std::int32_t place = 0; place < 41 * 37; ++place) {
        const GridRect sample = {place % 41, place / 41, 1, 1};
        const Vec3d at = map.vertex(sample.column, sample.row);
        const double effect = effect_of(brush, at);
        std::array<float, 2> layer{};
        must(read_layer(terrain, 1, sample, layer, 2));
        ASSERT_NEAR(*terrain.sample_height(sample.column, sample.row), at.z() - 2 * effect, 1e-5);
        ASSERT_NEAR(layer[0], 1 + 4 * effect, 1e-5);
        ASSERT_EQ(layer[1], 1);
        ASSERT_TRUE(effect == 0 ||
                    (sample.column >= dirty.column &&
                     sample.column <= dirty.column + dirty.columns && sample.row >= dirty.row &&
                     sample.row <= dirty.row + dirty.rows));
      }
    }
  }
}

TEST(Brushes, FlatteningLevelsAllOfATurnedRectangleAndLeavesWhatIsBeyondItsReach) {
  Random random(2);
  int on_the_floor = 0;
  for (const TestMap& map : slopes()) {
    Terrain terrain = map.build_tiled(16);
    const Terrain before = map.build();
    const Brush brush = random_brush(map, random);
    must(flatten_ground(terrain, brush, 3.3F));
    for (int round = 0; round < cases(2000); ++round) {
      const Vec3d at = map.random_point(random);
      const double distance = distance_to(brush, at.x(), at.y());
      const float height = *height_at(terrain, at.x(), at.y());
      if (distance < 1e-9) {
        ASSERT_EQ(height, 3.3F);
        ++on_the_floor;
      } else if (distance > brush.radius + 2 * std::hypot(0.5, 1)) {
        ASSERT_EQ(height, *height_at(before, at.x(), at.y()));
      }
    }
  }
  EXPECT_GT(on_the_floor, 100);
}

TEST(Brushes, AFlattenedSiteIsAtTheHeightAskedForHoweverTheGroundIsStored) {
  TestMap map = map_of({.columns = 20, .rows = 20, .height_scale = 120.0 / 65535},
                       [](int column, int row) { return 9000 + 170 * column + 31 * row; });
  map.type = SampleType::u16;
  std::array copies = {map.build(), map.build_tiled(16)};
  must(store_floats(copies[1]));
  for (Terrain& copy : copies) {
    must(flatten_ground(copy, {.x = 15, .y = 9, .radius = 5}, 21.5F));
    EXPECT_FLOAT_EQ(*height_at(copy, 15, 9), 21.5F);
  }
  EXPECT_TRUE(bits_in(copies[0]) == bits_in(copies[1]));
  EXPECT_EQ(revision(copies[0]), revision(copies[1]));
}

TEST(Brushes, PaintTheCellsWhoseMiddleTheyCover) {
  Random random(3);
  for (const TestMap& map : slopes()) {
    Terrain terrain = map.build_tiled(16);
    must(set_materials(terrain, {0, 0, 40, 36}, 1));
    const Brush brush = random_brush(map, random);
    must(paint_material(terrain, brush, 9));
    for (std::int32_t place = 0; place < 40 * 36; ++place) {
      const std::int32_t row = place / 40;
      const Vec3d at = map.at(place % 40 + 0.5, row + 0.5);
      ASSERT_EQ(surface_at(terrain, at.x(), at.y())->material,
                distance_to(brush, at.x(), at.y()) <= brush.radius ? 9 : 1);
    }
  }
}

TEST(Brushes, OneSmallerThanACellStillHasAnEffect) {
  Terrain terrain = map_of({.columns = 9, .rows = 9}, [](int, int) { return 0; }).build();
  const Brush tiny = {.x = 4.4, .y = 4.3, .radius = 0.01};
  must(raise_ground(terrain, tiny, -1));
  must(paint_material(terrain, tiny, 2));
  EXPECT_LT(*height_at(terrain, 4.4, 4.3), -0.4);
  EXPECT_EQ(surface_at(terrain, 4.4, 4.3)->material, 2);
}

TEST(Brushes, OneWithNoAreaNeitherDigsNorBlends) {
  const TestMap map = map_of({.columns = 9, .rows = 9}, [](int, int) { return 0; });
  Terrain terrain = map.build();
  for (const Brush& brush : {Brush{.x = 4, .y = 4}, Brush{.x = 4.4, .y = 4.3},
                             Brush{.x = 4, .y = 4, .half_length = 2}}) {
    EXPECT_EQ(must(raise_ground(terrain, brush, -1)), DirtyRegion{});
    EXPECT_EQ(must(paint_layer(terrain, brush, 0, std::array{1.0F})), DirtyRegion{});
  }
  EXPECT_TRUE(bits_in(terrain) == bits_in(map.build()));

  must(raise_ground(terrain, {.x = 4, .y = 4, .half_length = 1, .half_width = 1}, -1));
  EXPECT_EQ(*height_at(terrain, 4.5, 3.5), -1);
}

TEST(Brushes, LeaveVoidsVoidAndMakeNone) {
  TestMap map = map_of({.columns = 9, .rows = 9, .nodata = 0}, [](int, int) { return 2; });
  map.type = SampleType::i16;
  map.sample(2, 2) = 0;
  Terrain terrain = map.build();
  must(raise_ground(terrain, {.radius = 99, .hardness = 1}, -2));
  EXPECT_NEAR(*terrain.sample_height(6, 6), 0, 1e-6);
  must(flatten_ground(terrain, {.half_length = 99, .half_width = 99}, 5));
  EXPECT_EQ(terrain.sample_height(2, 2).status(), Status::hole);
  EXPECT_EQ(*terrain.sample_height(6, 6), 5);
}

TEST(Brushes, BesideTheMapTouchNothingAndNonsenseIsRefused) {
  const TestMap map = map_of({.columns = 9, .rows = 9}, [](int, int) { return 9e8; });
  Terrain terrain = map.build();
  for (const double far : {-20.0, 20.0, 1e308}) {
    EXPECT_EQ(must(raise_ground(terrain, {far, 4, 3}, 1e3)), DirtyRegion{});
    EXPECT_EQ(must(paint_material(terrain, {4, far, 3}, 1)), DirtyRegion{});
  }
  EXPECT_TRUE(is_refused(raise_ground(terrain, {.x = not_a_number}, 1), "x is not finite"));
  EXPECT_TRUE(is_refused(raise_ground(terrain, {.radius = -1}, 1), "radius is -1"));
  EXPECT_TRUE(is_refused(raise_ground(terrain, {.hardness = 2}, 1), "hardness is 2"));
  EXPECT_TRUE(is_refused(raise_ground(terrain, {}, NAN), "amount"));
  EXPECT_TRUE(is_refused(raise_ground(terrain, {4, 4, 3}, 2e8), "within 1e9"));
  EXPECT_TRUE(is_refused(flatten_ground(terrain, {}, 2e9), "height"));
  EXPECT_TRUE(is_refused(paint_layer(terrain, {}, 0, {}), "1 to 4"));
  EXPECT_TRUE(bits_in(terrain) == bits_in(map.build()));

  Terrain none;
  EXPECT_TRUE(is_refused(paint_material(none, {}, 1), "no ground"));
  Terrain globe = map_of({.columns = 9, .rows = 9, .units = Units::degrees}, [](int, int) {
                    return 0;
                  }).build();
  EXPECT_TRUE(is_refused(raise_ground(globe, {}, 1), "degrees"));
}

}  // namespace
}  // namespace terrain::test
