// A world's edits, while its tiles come and go; clones; storage that widens; and void tiles.
#include <algorithm>

#include "generator/island.hpp"
#include "terrain/mesh.hpp"
#include "worlds/random_edits.hpp"

namespace terrain::test {
namespace {

TestMap level_map(SampleType type, double step, float sample) {
  TestMap map =
      map_of({.columns = 49, .rows = 33, .height_scale = step}, [=](int, int) { return sample; });
  map.type = type;
  return map;
}

TEST(Differences, EditsGiveTheBitsOfOneGridWhicheverTilesAreAttached) {
  Random random(1);
  for (const TestMap& map : maps_of_nine_tiles()) {
    for (int trial = 0; trial < cases(6); ++trial) {
      Terrain whole = map.build();
      Terrain world = world_over(map);
      for (int round = 0; round < 25; ++round) {
        const std::uint64_t seed = random.bits();
        edit_at_random(whole, map, seed);
        edit_at_random(world, map, seed);
        if (trial > 0) {
          toggle_tile(world, map, random);
        }
      }
      ASSERT_EQ(revision(world), revision(whole));
      ASSERT_TRUE(bits_in(filled_in(world, map)) == bits_in(whole)) << map.name << trial;
      ASSERT_TRUE(trial > 1 || answer_alike(filled_in(world, map), whole, map));
    }
  }
}

TEST(Differences, WithoutASourceOnlyEditsThatNeedTheGroundAreRefused) {
  const TestMap map = level_map(SampleType::u16, 1, 10);
  Terrain world = must(Terrain::tiled(map.layout, map.type, 16));
  must(set_heights(world, {16, 16, 1, 1}, std::array{77.0F}));
  must(paint_material(world, {.x = 20.5, .y = 3.5}, 4));
  EXPECT_TRUE(is_refused(raise_ground(world, {5, 5, 1}, 1), "give the world a source"));
  EXPECT_EQ(height_at(world, 16, 16).status(), Status::not_loaded);

  const Terrain whole = filled_in(world, map);
  for (const double side : {-0.5, 0.5}) {
    EXPECT_EQ(*height_at(whole, 16 + side, 16 + side), 43.5);
  }
  EXPECT_EQ(*height_at(whole, 5, 5), 10);
  EXPECT_EQ(surface_at(whole, 20.5, 3.4)->material, 4);
  EXPECT_EQ(surface_at(whole, 21.5, 3.4)->material, 0);
}

TEST(Differences, ASourceThatFailsHalfwayChangesNothing) {
  const TestMap map = level_map(SampleType::f32, 1, 10);
  Terrain world = map.build_tiled(16);
  must(world.detach({1, 0}));
  must(world.set_source([](TileIndex) { return Error{ErrorCode::io, "no disk"}; }));
  EXPECT_TRUE(is_refused(raise_ground(world, {.x = 15, .y = 5, .radius = 4}, 1), "no disk"));
  EXPECT_EQ(revision(world), 0U);
  EXPECT_TRUE(bits_in(filled_in(world, map)) == bits_in(map.build()));
}

TEST(Differences, MemoryAndReadingGrowWithThePlacesEditedAndNotWithTheTimes) {
  Terrain world = must(Terrain::tiled({.columns = 513, .rows = 513}, SampleType::f32, 512));
  int reads = 0;
  must(world.set_source([&](TileIndex index) {
    ++reads;
    return Terrain::from_samples(world.tile_layout(index), std::vector<float>(513 * 513));
  }));
  const std::size_t empty = world.memory_bytes();
  const Brush spade = {.x = 100, .y = 100, .radius = 3};
  must(raise_ground(world, spade, -0.25F));
  const std::size_t after_one = world.memory_bytes();
  EXPECT_LT(after_one - empty, 400U);
  for (int round = 1; round < 1000; ++round) {
    must(raise_ground(world, spade, -0.25F));
  }
  EXPECT_EQ(world.memory_bytes(), after_one);
  EXPECT_EQ(reads, 1);
  must(world.attach({0, 0},
                    must(Terrain::from_samples(world.layout(), std::vector<float>(513 * 513)))));
  EXPECT_EQ(*height_at(world, 100, 100), -250);
}

TEST(Differences, AnEditTooLargeToRememberIsRefusedAtOnce) {
  Terrain world = must(Terrain::tiled({.columns = 50001, .rows = 50001}, SampleType::u16, 1024));
  EXPECT_TRUE(is_refused(set_materials(world, {0, 0, 50000, 50000}, 1), "2^28"));
  EXPECT_TRUE(is_refused(paint_material(world, {.radius = 1e9}, 1), "2^28"));
}

TEST(Differences, WhatWasEditedInADetachedTileWinsAndIsRemembered) {
  const TestMap map = level_map(SampleType::u16, 1, 10);
  Terrain world = map.build_tiled(16);
  must(set_heights(world, {20, 20, 2, 1}, std::array{77.0F, 78.0F}));
  Terrain tile = must(world.detach({1, 1}));
  must(set_heights(tile, {4, 4, 1, 1}, std::array{-5.5F}));
  must(set_heights(world, {22, 20, 1, 1}, std::array{79.0F}));
  {
    const Mark held = must(mark(world));
    EXPECT_TRUE(is_refused(world.attach({1, 1}, must(tile.clone())), "a mark could not undo"));
  }
  must(world.attach({1, 1}, std::move(tile)));
  for (int round = 0; round < 2; ++round) {
    std::array<float, 4> heights{};
    must(read_heights(world, {20, 20, 4, 1}, heights));
    EXPECT_EQ(heights, (std::array{-5.5F, 78.0F, 79.0F, 10.0F}));
    must(world.attach({1, 1}, map.build_tile(world, {1, 1})));
  }
}

TEST(Differences, ALayerEditedOnTheSeamOfADetachedTileReachesItsNeighboursAndStays) {
  const TestMap map = level_map(SampleType::u16, 1, 10);
  Terrain whole = map.build();
  Terrain world = map.build_tiled(16);
  Terrain tile = must(world.detach({1, 0}));
  const std::vector wet(17 * 17, 0.5F);
  must(set_layer(whole, 0, world.tile_samples({1, 0}), wet));
  must(set_layer(tile, 0, {0, 0, 17, 17}, wet));
  must(world.attach({1, 0}, std::move(tile)));
  for (int round = 0; round < 2; ++round) {
    EXPECT_TRUE(bits_in(world) == bits_in(whole));
    for (const double x : {15.5, 16.5, 31.5, 32.5}) {
      EXPECT_EQ(*layer_at(world, 0, x, 8), *layer_at(whole, 0, x, 8)) << x;
    }
    must(world.attach({1, 0}, map.build_tile(world, {1, 0})));
  }
}

TEST(Differences, ABrushDigsIntoTheGroundOfTheSourceThatTheWorldHasNow) {
  const TestMap low = level_map(SampleType::f32, 1, 10);
  const TestMap high = level_map(SampleType::f32, 1, 50);
  Terrain world = world_over(low);
  must(raise_ground(world, {1, 1, 1}, -1));
  must(world.set_source([&](TileIndex index) { return high.build_tile(world, index); }));
  must(raise_ground(world, {6, 6, 1}, -1));
  const Terrain whole = filled_in(world, high);
  EXPECT_EQ(*height_at(whole, 1, 1), 9);
  EXPECT_EQ(*height_at(whole, 6, 6), 49);
}

TEST(Clones, AnswerAlikeAndThenGoTheirOwnWays) {
  for (const TestMap& map : maps_of_nine_tiles()) {
    for (const bool tiled : {false, true}) {
      Terrain expected = map.build();
      Terrain original = tiled ? map.build_tiled(16) : map.build();
      decorate(expected);
      decorate(original);
      const Mark held = must(mark(original));
      Terrain copy = must(original.clone());
      EXPECT_EQ(revision(copy), revision(original));
      EXPECT_TRUE(is_refused(undo_to(copy, held), "not made on this terrain"));
      must(raise_ground(original, {.radius = 99}, 50));
      original = {};
      EXPECT_TRUE(answer_alike(copy, expected, map));
    }
  }
  EXPECT_EQ(must(Terrain().clone()).layout().columns, 0);
}

TEST(Storage, SmallDigsAddUpOnACoarseMap) {
  for (const bool tiled : {false, true}) {
    for (const SampleType type : {SampleType::u16, SampleType::i16}) {
      const TestMap map = level_map(type, 64.0 / 255, 100);
      Terrain by_hand = tiled ? map.build_tiled(16) : map.build();
      Terrain by_brush = tiled ? world_over(map) : map.build();
      const float start = *height_at(by_hand, 16, 16);
      for (int round = 0; round < 20; ++round) {
        must(set_heights(by_hand, {16, 16, 1, 1}, std::array{*height_at(by_hand, 16, 16) - 0.1F}));
        must(raise_ground(by_brush, {.x = 16, .y = 16, .radius = 2}, -0.1F));
      }
      EXPECT_NEAR(*height_at(by_hand, 16, 16), start - 2, 1e-4);
      EXPECT_NEAR(*height_at(filled_in(by_brush, map), 16, 16), start - 2, 1e-4);
      EXPECT_EQ(*height_at(by_hand, 30, 30), start);
    }
  }
}

TEST(Storage, ABrushAddsUpEvenBelowAFineStep) {
  Terrain terrain = level_map(SampleType::u16, 0.002, 5000).build();
  for (int round = 0; round < 100; ++round) {
    must(raise_ground(terrain, {.x = 9, .y = 9, .radius = 2}, -0.0005F));
  }
  EXPECT_NEAR(*height_at(terrain, 9, 9), 9.95, 1e-5);
}

TEST(Storage, EveryCraterOnTheIslandIsAsDeepAsAsked) {
  const generator::Heightmap island = generator::island();
  Terrain terrain = must(Terrain::from_samples(island.layout, island.samples));
  Random random(1);
  int below_the_first_step = 0;
  for (int round = 0; round < 100; ++round) {
    const GridRect place = {random.below(513), random.below(513), 1, 1};
    const float before = *terrain.sample_height(place.column, place.row);
    must(round % 2 == 0 ? set_heights(terrain, place, std::array{before - 2})
                        : raise_ground(terrain, {1.0 * place.column, 1.0 * place.row, 4}, -2));
    ASSERT_NEAR(*terrain.sample_height(place.column, place.row), before - 2, 0.001);
    below_the_first_step += before < 2 ? 1 : 0;
  }
  EXPECT_GT(below_the_first_step, 10);
}

TEST(Storage, StaysIn16BitsWhileThoseHoldTheEdits) {
  Terrain fine = level_map(SampleType::u16, 0.002, 5000).build();
  must(raise_ground(fine, {.x = 9, .y = 9, .radius = 5}, -2));
  must(set_heights(fine, {20, 9, 1, 1}, std::array{12.3456F}));
  EXPECT_EQ(fine.sample_type(), SampleType::u16);
  Terrain coarse = level_map(SampleType::u16, 0.25, 100).build();
  must(set_heights(coarse, {0, 0, 1, 1}, std::array{3.75F}));
  EXPECT_EQ(coarse.sample_type(), SampleType::u16);
}

TEST(Storage, FloatsAnswerEveryQueryWithTheBitsOf16) {
  for (const TestMap& map : assorted_maps()) {
    if (map.type != SampleType::f32) {
      Terrain widened = map.layout.up == UpAxis::z ? map.build() : map.build_tiled(16);
      must(store_floats(widened));
      EXPECT_EQ(widened.sample_type(), SampleType::f32);
      EXPECT_TRUE(answer_alike(widened, map.build(), map));
    }
  }
}

TEST(Storage, AfterWideningTakesTheOldSamplesAndSaysWhyItCannotGiveThem) {
  Terrain terrain = level_map(SampleType::u16, 1, 10).build();
  must(store_floats(terrain));
  std::array<std::uint16_t, 1> sample = {7};
  must(set_samples(terrain, {3, 3, 1, 1}, sample));
  EXPECT_EQ(*height_at(terrain, 3, 3), 7);
  EXPECT_TRUE(is_refused(read_samples(terrain, {3, 3, 1, 1}, sample), "has become floats"));
}

TEST(VoidTiles, TakeNoMemoryAndAnswerAsOnOneGridBeforeAndAfterAnEdit) {
  for (TestMap map : maps_of_nine_tiles()) {
    const float nothing = map.layout.nodata.value_or(NAN);
    const std::size_t with_ground = map.build_tiled(16).memory_bytes();
    for (std::int32_t place = 0; place < 17 * 17; ++place) {
      map.sample(16 + place % 17, place / 17) = nothing;
    }
    Terrain world = map.build_tiled(16);
    Terrain whole = map.build();
    EXPECT_LT(world.memory_bytes(), with_ground - 17 * 17 * 2);
    EXPECT_TRUE(answer_alike(world, whole, map));
    EXPECT_TRUE(bits_in(world) == bits_in(whole));
    EXPECT_EQ(must(build_mesh(world)).indices, must(build_mesh(whole)).indices);
    EXPECT_EQ(must(must(world.clone()).detach({1, 0})).height_range().status(), Status::hole);

    const std::size_t before = world.memory_bytes();
    const Vec3d middle = map.at(24, 8);
    must(raise_ground(world, {middle.x(), middle.y(), 2}, 1));
    EXPECT_EQ(world.memory_bytes(), before);
    for (Terrain* terrain : {&world, &whole}) {
      must(set_heights(*terrain, {15, 4, 4, 3}, std::vector(12, 1.0F)));
    }
    EXPECT_TRUE(answer_alike(world, whole, map));
  }
}

}  // namespace
}  // namespace terrain::test
