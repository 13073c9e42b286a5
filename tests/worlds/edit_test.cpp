#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <set>

#include "support/oracle.hpp"
#include "support/simd_targets.hpp"
#include "terrain/edits.hpp"
#include "terrain/mesh.hpp"
#include "worlds/worlds.hpp"

namespace terrain::test {
namespace {

constexpr float void_height = std::numeric_limits<float>::quiet_NaN();

/// 33×33 samples of 0, at heights 10 + sample/4.
TestMap level_map(SampleType type, std::optional<float> nodata = std::nullopt) {
  TestMap map = map_of(
      {.columns = 33, .rows = 33, .height_scale = 0.25, .height_offset = 10, .nodata = nodata},
      [](int, int) { return 0; });
  map.type = type;
  return map;
}

template <class Sample>
Result<DirtyRegion> set_as(Terrain& terrain, const GridRect& rect,
                           const std::vector<float>& values) {
  return set_samples(terrain, rect, std::vector<Sample>(values.begin(), values.end()));
}

/// Copies a rectangle of samples from somewhere else on the map, into both map and terrain.
void transplant(TestMap& map, Terrain& terrain, const GridRect& rect, Random& random) {
  std::vector<float> values;
  std::size_t from = random.bits() % map.samples.size();
  for (std::int32_t row = rect.row; row < rect.row + rect.rows; ++row) {
    for (std::int32_t column = rect.column; column < rect.column + rect.columns; ++column) {
      values.push_back(map.sample(column, row) = map.samples[from++ % map.samples.size()]);
    }
  }
  const auto set = std::array{set_as<std::uint16_t>, set_as<std::int16_t>, set_as<float>};
  must(set[static_cast<std::size_t>(map.type)](terrain, rect, values));
}

TEST(Edits, LeaveEveryQueryAsOnAFreshBuild) {
  Random random(1);
  for (const bool tiled : {false, true}) {
    for (TestMap map : maps_of_nine_tiles()) {
      Terrain terrain = tiled ? map.build_tiled(16) : map.build();
      for (int round = 0; round < cases(4); ++round) {
        transplant(map, terrain, random_rect(random, 40, 34), random);
        transplant(map, terrain, {16, 16, 1, 1}, random);
        ASSERT_TRUE(answer_alike(terrain, map.build(), map));
      }
    }
  }
}

TEST(Edits, MoveTheBoundsBothWaysAtEverySample) {
  for (const bool tiled : {false, true}) {
    const TestMap map = level_map(SampleType::i16);
    Terrain terrain = tiled ? map.build_tiled(16) : map.build();
    for (std::int32_t sample = 0; sample < 33 * 33; ++sample) {
      const GridRect place = {sample % 33, sample / 33, 1, 1};
      must(set_heights(terrain, place, std::array{18.0F}));
      // From each side, half a cell away, where the spike's triangles are half as high.
      for (const double side : {-0.5, 0.5}) {
        const double x = std::clamp(place.column + side, 0.0, 32.0);
        const double y = std::clamp(place.row + side, 0.0, 32.0);
        ASSERT_GE(height_range_in(terrain, {x - 0.01, y - 0.01, x + 0.01, y + 0.01})->highest, 14);
      }
      must(set_heights(terrain, place, std::array{10.0F}));
      ASSERT_EQ(terrain.height_range()->highest, 10);
    }
  }
}

TEST(Edits, WritingBackTheHeightsThatWereReadChangesNothing) {
  std::vector<TestMap> maps = maps_of_nine_tiles();
  // So high up that several 16-bit steps have the same float for a height.
  maps.emplace_back(TestMap(maps.front())).layout.height_offset = 1e6;
  for (const TestMap& map : maps) {
    Terrain terrain = map.build_tiled(16);
    std::vector<float> heights(40 * 34);
    must(read_heights(terrain, {0, 0, 40, 34}, heights));
    EXPECT_EQ(heights[20 * 40 + 3], terrain.sample_height(3, 20).value_or(heights[0]));
    must(set_heights(terrain, {0, 0, 40, 34}, heights));
    EXPECT_TRUE(answer_alike(terrain, map.build(), map));
  }
}

TEST(Edits, HeightsGoToTheNearestStepIfStepsAreFine) {
  for (const bool tiled : {false, true}) {
    TestMap map = level_map(SampleType::i16);
    map.layout.height_scale = 1.0 / 128;
    Terrain terrain = tiled ? map.build_tiled(16) : map.build();
    must(set_heights(terrain, {0, 0, 5, 1},
                     std::array{10.003F, 10.004F, 9.996F, -246.0F, 265.995F}));
    std::array<std::int16_t, 5> samples{};
    must(read_samples(terrain, {0, 0, 5, 1}, samples));
    EXPECT_EQ(samples, (std::array<std::int16_t, 5>{0, 1, -1, -32768, 32767}));
  }
}

TEST(Edits, EverySimdTargetRoundsToTheStepThatIsNearest) {
  TestMap map = level_map(SampleType::u16);
  map.layout.height_scale = -1.0 / 512;
  Random random(1);
  std::vector<float> heights(33 * 33);
  std::vector<std::uint16_t> expected;
  for (float& height : heights) {
    height = static_cast<float>(random.uniform(-117, 10));
    expected.push_back(static_cast<std::uint16_t>(std::lround((10.0 - height) * 512)));
  }
  on_every_simd_target([&](std::string_view target) {
    Terrain terrain = map.build();
    std::vector<std::uint16_t> samples(heights.size());
    must(set_heights(terrain, {0, 0, 33, 33}, heights));
    must(read_samples(terrain, {0, 0, 33, 33}, samples));
    EXPECT_EQ(samples, expected) << target;
  });
}

TEST(Edits, AHeightThat16BitsCannotHoldTurnsThemIntoFloats) {
  for (const SampleType type : {SampleType::u16, SampleType::i16}) {
    TestMap map = level_map(type, 128);
    map.layout.height_scale = 1.0 / 128;
    const float first = type == SampleType::u16 ? 10 : -246;
    // Just before the first step, just past the last, on the nodata value, and far away.
    for (const float height : {first - 1.0F / 128, first + 512, 11.0F, -1e6F, 1e6F}) {
      Terrain terrain = map.build();
      must(set_heights(terrain, {3, 3, 1, 1}, std::array{height}));
      EXPECT_EQ(terrain.sample_type(), SampleType::f32);
      EXPECT_NEAR(*terrain.sample_height(3, 3), height, 1e-6);
      EXPECT_EQ(*terrain.sample_height(4, 3), 10);
    }
  }
}

TEST(Edits, AHeightThatNoStorageCanHoldChangesNothing) {
  const TestMap map = level_map(SampleType::u16, 8);
  Terrain terrain = map.build_tiled(16);
  const auto set_last_to = [&](float height) {
    return set_heights(terrain, {15, 3, 3, 1}, std::array{11.0F, 9.0F, height});
  };
  EXPECT_TRUE(is_refused(set_last_to(-2e9F), "sample (17,3) cannot have the height -2e+09"));
  EXPECT_TRUE(is_refused(set_last_to(std::numeric_limits<float>::infinity()), "inf"));
  EXPECT_EQ(terrain.sample_type(), SampleType::u16);
  EXPECT_TRUE(answer_alike(terrain, map.build(), map));

  Terrain floats = level_map(SampleType::f32).build();
  EXPECT_TRUE(is_refused(set_heights(floats, {0, 0, 1, 1}, std::array{2e9F}), "1e9"));
  EXPECT_TRUE(is_refused(set_samples(floats, {0, 0, 1, 1}, std::array{1e10F}), "1e9"));
  EXPECT_EQ(floats.height_range()->highest, 10);
}

TEST(Edits, VoidsAreMadeAndHealed) {
  for (const SampleType type : {SampleType::u16, SampleType::i16, SampleType::f32}) {
    Terrain terrain = level_map(type, 8).build_tiled(16);
    must(set_heights(terrain, {16, 16, 1, 1}, std::array{void_height}));
    EXPECT_EQ(height_at(terrain, 15.9, 15.9).status(), Status::hole);
    EXPECT_EQ(height_at(terrain, 16.1, 16.1).status(), Status::hole);
    must(set_heights(terrain, {16, 16, 1, 1}, std::array{14.0F}));
    EXPECT_EQ(*height_at(terrain, 15.5, 15.5), 12);
  }
  Terrain without_nodata = level_map(SampleType::u16).build();
  must(set_heights(without_nodata, {0, 0, 1, 1}, std::array{void_height}));
  EXPECT_EQ(without_nodata.sample_height(0, 0).status(), Status::hole);
}

TEST(Edits, ReportTheCellsThatTouchThemAndTheRingAround) {
  Terrain terrain = level_map(SampleType::f32).build();
  const std::vector<float> six(6, 11);
  EXPECT_EQ(must(set_heights(terrain, {5, 8, 3, 2}, six)),
            (DirtyRegion{{4, 7, 4, 3}, {3, 6, 6, 5}}));
  EXPECT_EQ(must(set_heights(terrain, {30, 0, 3, 2}, six)),
            (DirtyRegion{{29, 0, 3, 2}, {28, 0, 4, 3}}));
  EXPECT_EQ(must(set_hole(terrain, 2 * (32 * 4 + 9))), (DirtyRegion{{9, 4, 1, 1}, {8, 3, 3, 3}}));
  EXPECT_EQ(must(set_heights(terrain, {5, 5, 0, 9}, {})), DirtyRegion{});
}

TEST(Edits, RequestsThatMakeNoSenseAreRefused) {
  Terrain terrain = level_map(SampleType::u16).build();
  constexpr std::int32_t most = std::numeric_limits<std::int32_t>::max();
  for (const GridRect& rect : {GridRect{-1, 0, 1, 1}, GridRect{32, 0, 2, 1}, GridRect{1, 1, -1, -1},
                               GridRect{most, most, most, most}}) {
    EXPECT_TRUE(is_refused(set_heights(terrain, rect, std::array{10.0F}), "do not lie within"));
    EXPECT_TRUE(is_refused(set_holes(terrain, rect, Hole::both), "do not lie within"));
  }
  const std::array<float, 4> four = {};
  EXPECT_TRUE(is_refused(set_heights(terrain, {0, 0, 3, 1}, four), "need 3 values, not 4"));
  EXPECT_TRUE(is_refused(set_samples(terrain, {0, 0, 2, 2}, four), "sample type"));
  EXPECT_TRUE(is_refused(set_holes(terrain, {0, 0, 1, 1}, Hole{4}), "0 to 3"));
  EXPECT_TRUE(is_refused(set_hole(terrain, 2 * 32 * 32), "no triangle"));
  EXPECT_TRUE(is_refused(set_layer(terrain, 8, {0, 0, 2, 2}, four), "no layer 8"));
  EXPECT_TRUE(is_refused(set_layer(terrain, 0, {0, 0, 0, 0}, {}, 5), "1 to 4"));
  EXPECT_TRUE(is_refused(set_layer(terrain, 0, {0, 0, 1, 1}, std::array{void_height}), "finite"));
  Terrain no_ground;
  EXPECT_TRUE(is_refused(set_materials(no_ground, {0, 0, 1, 1}, 1), "do not lie within"));
}

TEST(Edits, ReadingNeedsOneSideOfASeam) {
  Terrain terrain = level_map(SampleType::f32).build_tiled(16);
  must(terrain.detach({1, 0}));
  std::vector<float> heights(17 * 17);
  must(read_heights(terrain, terrain.tile_samples({0, 0}), heights));
  EXPECT_EQ(std::ranges::count(heights, 10), 17 * 17);
  EXPECT_TRUE(is_refused(read_heights(terrain, {1, 0, 17, 17}, heights), "tile (1,0)"));
}

TEST(Edits, RunningOutOfMemoryHalfwayChangesNothing) {
  int allowed = 1000;
  const Allocator allocator = {[](void* left, std::size_t bytes, std::size_t alignment) -> void* {
                                 return --*static_cast<int*>(left) < 0
                                            ? nullptr
                                            : ::operator new (bytes, std::align_val_t{alignment});
                               },
                               [](void*, void* memory, std::size_t, std::size_t alignment) {
                                 ::operator delete (memory, std::align_val_t{alignment});
                               },
                               &allowed};
  Terrain world = must(Terrain::tiled({.columns = 33, .rows = 17}, SampleType::f32, 16));
  for (const TileIndex index : {TileIndex{0, 0}, TileIndex{1, 0}}) {
    must(world.attach(index, must(Terrain::from_samples(world.tile_layout(index),
                                                        std::vector<float>(17 * 17), allocator))));
  }
  allowed = 1;
  EXPECT_TRUE(is_refused(set_materials(world, {0, 0, 32, 16}, 9), "out of memory"));
  allowed = 3;
  EXPECT_TRUE(is_refused(set_holes(world, {0, 0, 32, 16}, Hole::both), "out of memory"));
  const Answer<Surface> surface = surface_at(world, 2.5, 2.25);
  EXPECT_TRUE(surface && surface->material == 0);

  allowed = 1000;
  must(world.attach(
      {0, 0}, must(Terrain::from_samples(world.tile_layout({0, 0}), std::vector<float>(17 * 17)))));
  EXPECT_EQ(surface_at(world, 2.5, 2.25)->material, 0);
}

TEST(Tiles, OneThatWouldLeaveACrackIsRefused) {
  TestMap map = level_map(SampleType::u16);
  Terrain world = map.build_tiled(16);
  map.sample(16, 5) = 3;
  Terrain tile = map.build_tile(world, {1, 0});
  EXPECT_TRUE(is_refused(world.attach({1, 0}, std::move(tile)),
                         "tile (1,0) has 3 at sample (16,5) and tile (0,0) has 0"));
  must(world.detach({0, 0}));
  EXPECT_TRUE(world.attach({1, 0}, map.build_tile(world, {1, 0})));
}

TEST(Tiles, ARectangleOnASeamIsInBoth) {
  const Terrain world = level_map(SampleType::u16).build_tiled(16);
  EXPECT_EQ(world.tiles_in({16, 3, 16, 4}), (GridRect{0, 0, 2, 1}));
  EXPECT_EQ(world.tiles_in({16.1, -infinity, infinity, 15.9}), (GridRect{1, 0, 1, 1}));
  EXPECT_EQ(world.tiles_in({40, 0, 50, 9}), GridRect{});
  EXPECT_EQ(world.tiles_in({not_a_number, 0, 5, 9}), GridRect{});
}

TEST(Holes, HeightRayAndMeshOmitTheSameTriangles) {
  Random random(2);
  for (const TestMap& map : relatives_of(random_map({.layout = {.columns = 20, .rows = 19}}))) {
    Terrain terrain = map.build_tiled(16);
    std::set<TriangleId> cut;
    for (int round = 0; round < 400; ++round) {
      const auto triangle = static_cast<TriangleId>(random.below(2 * 19 * 18));
      const bool cuts = round % 3 != 0;
      must(set_hole(terrain, triangle, cuts));
      cuts ? void(cut.insert(triangle)) : void(cut.erase(triangle));
    }

    const Oracle whole(map);
    std::set<std::array<long, 2>> meshed;
    const auto key_of = [](const Vec3d& centre) {
      return std::array{std::lround(3 * centre.x()), std::lround(3 * centre.y())};
    };
    const Mesh<double> mesh = must(build_mesh<double>(terrain));
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      const auto corner = [&](int index) { return mesh.positions[mesh.indices[first + index]]; };
      meshed.insert(key_of(map.swap_up(Vec3d((corner(0) + corner(1) + corner(2)) / 3))));
    }
    for (const Facet& facet : whole.facets()) {
      const bool is_there = !cut.contains(facet.id);
      const Vec3d centre = (facet.corners[0] + facet.corners[1] + facet.corners[2]) / 3;
      const Vec3d from = map.swap_up(Vec3d(centre + Vec3d(0.001, 0, 1)));
      ASSERT_EQ(height_at(terrain, centre.x(), centre.y()).has_value(), is_there);
      ASSERT_EQ(raycast(terrain, from, map.swap_up(Vec3d(-0.002, 0, -2))).has_value(), is_there);
      ASSERT_EQ(meshed.contains(key_of(centre)), is_there);
    }

    const Oracle oracle(map, std::vector(cut.begin(), cut.end()));
    for (int round = 0; round < cases(30); ++round) {
      const Vec3d point = map.random_point_above(random, 0, 3);
      EXPECT_NEAR(std::abs(closest_point(terrain, map.swap_up(point))->distance),
                  oracle.nearest(point).distance, 64 * oracle.rounding());
    }
  }
}

TEST(Holes, RestoringThemGivesBackTheSameGround) {
  const TestMap map = maps_of_nine_tiles().front();
  Terrain terrain = map.build();
  must(set_holes(terrain, {3, 4, 30, 20}, Hole::half_1));
  std::array<Hole, 2> holes{};
  must(read_holes(terrain, {2, 4, 2, 1}, holes));
  EXPECT_EQ(holes, (std::array{Hole::none, Hole::half_1}));
  must(set_holes(terrain, {0, 0, 39, 33}, Hole::none));
  EXPECT_TRUE(answer_alike(terrain, map.build(), map));
}

TEST(Materials, EveryQueryReportsThatOfItsCell) {
  Terrain terrain = level_map(SampleType::u16).build_tiled(16);
  const std::array<MaterialId, 4> set = {1, 2, 3, 255};
  must(set_materials(terrain, {15, 15, 2, 2}, set));
  for (std::size_t cell = 0; cell < 4; ++cell) {
    const Vec3d above(cell % 2 == 0 ? 15.5 : 16.5, cell < 2 ? 15.4 : 16.4, 12);
    EXPECT_EQ(surface_at(terrain, above.x(), above.y())->material, set[cell]);
    EXPECT_EQ(raycast(terrain, above, {0.1, 0, -3})->material, set[cell]);
    EXPECT_EQ(cast_sphere(terrain, above, 0.2F, {0, 0, -3})->material, set[cell]);
    EXPECT_EQ(closest_point(terrain, above)->material, set[cell]);
  }
  std::array<MaterialId, 3> read{};
  must(read_materials(terrain, {14, 16, 3, 1}, read));
  EXPECT_EQ(read, (std::array<MaterialId, 3>{0, 3, 255}));
}

TEST(Materials, ZerosAndAbsentHolesTakeNoMemory) {
  Terrain terrain = level_map(SampleType::u16).build();
  const std::size_t before = terrain.memory_bytes();
  must(set_materials(terrain, {0, 0, 32, 32}, 0));
  must(set_holes(terrain, {0, 0, 32, 32}, Hole::none));
  EXPECT_EQ(terrain.memory_bytes(), before);
  must(set_materials(terrain, {0, 0, 1, 1}, 1));
  EXPECT_EQ(terrain.memory_bytes(), before + 32 * 32);
}

TEST(Layers, BlendOverTheSameTrianglesAsTheHeight) {
  Random random(3);
  const MapRecipe recipe = {.relief = Relief::spiky, .layout = {.columns = 20, .rows = 19}};
  for (const TestMap& map : relatives_of(random_map(recipe))) {
    std::vector<float> values;
    for (std::int32_t sample = 0; sample < 20 * 19; ++sample) {
      const Vec3d vertex = map.vertex(sample % 20, sample / 20);
      values.insert(values.end(), {static_cast<float>(vertex.z()), static_cast<float>(vertex.x())});
    }
    Terrain terrain = map.build_tiled(16);
    must(set_layer(terrain, 3, {0, 0, 20, 19}, values, 2));
    const Oracle oracle(map);
    for (int round = 0; round < cases(50); ++round) {
      const Vec3d at = map.random_point(random);
      const LayerValue value = *layer_at(terrain, 3, at.x(), at.y());
      EXPECT_NEAR(value[0], *oracle.height_at(at.x(), at.y()), 8 * oracle.rounding());
      EXPECT_NEAR(value[1], at.x(), 1e-5);
      EXPECT_EQ(value[2], 0);
    }
  }
}

TEST(Layers, KeepTheirValuesWhenTheyGainChannelsAndMissWhereHeightsDo) {
  Terrain terrain = level_map(SampleType::u16).build();
  EXPECT_EQ(layer_at(terrain, 0, 4, 4).value_or({1}), LayerValue{});
  must(set_layer(terrain, 0, {4, 4, 1, 1}, std::array{0.5F}));
  must(set_layer(terrain, 0, {5, 4, 1, 1}, std::array{1.0F, 2.0F, 3.0F}, 3));
  EXPECT_EQ(*layer_at(terrain, 0, 4.5, 4), (LayerValue{0.75F, 1, 1.5F, 0}));
  std::array<float, 4> read{};
  must(read_layer(terrain, 0, {4, 4, 2, 1}, read, 2));
  EXPECT_EQ(read, (std::array{0.5F, 0.0F, 1.0F, 2.0F}));

  must(set_holes(terrain, {4, 4, 1, 1}, Hole::both));
  EXPECT_EQ(layer_at(terrain, 0, 4.5, 4.2).status(), Status::hole);
  EXPECT_EQ(layer_at(terrain, 0, -1, 0).status(), Status::outside);
  EXPECT_EQ(layer_at(terrain, 8, 1, 1).status(), Status::invalid);
}

TEST(Tiles, HolesMaterialsAndLayersAreAsOnOneGridAndLeaveWithTheirTile) {
  for (const TestMap& map : maps_of_nine_tiles()) {
    Terrain merged = map.build();
    Terrain tiled = map.build_tiled(16);
    decorate(merged);
    decorate(tiled);
    must(tiled.attach({1, 1}, must(tiled.detach({1, 1}))));
    EXPECT_TRUE(answer_alike(tiled, merged, map));
  }
}

}  // namespace
}  // namespace terrain::test
