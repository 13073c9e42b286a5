#include "terrain/streaming.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <future>
#include <set>
#include <thread>

#include "terrain/brushes.hpp"
#include "terrain/character.hpp"
#include "worlds/worlds.hpp"

namespace terrain::test {
namespace {

using TileSet = std::set<std::pair<int, int>>;

/// A world of 8×8 tiles of 16 cells. The parameter gives it a worker thread, and also y up.
class Streaming : public testing::TestWithParam<bool> {
 protected:
  TileStreamer start(double radius, std::size_t tiles_of_room) {
    const auto source = [this](TileIndex index) -> Result<Terrain> {
      ++prepared;
      return sabotage ? sabotage(index) : map.build_tile(plan, index);
    };
    return must(TileStreamer::start(source, {radius, budget_for(tiles_of_room), GetParam()}));
  }

  std::size_t budget_for(std::size_t tiles) const {
    Terrain one = empty_world();
    must(one.attach({0, 0}, map.build_tile(plan, {0, 0})));
    return plan.memory_bytes() + tiles * (one.memory_bytes() - plan.memory_bytes());
  }

  Terrain empty_world() const { return must(Terrain::tiled(map.layout, map.type, 16)); }
  std::array<Vec3d, 1> at(double x, double y) const { return {map.swap_up(Vec3d(x, y, 999))}; }

  TileSet attached() const {
    TileSet tiles;
    for (int slot = 0; slot < 64; ++slot) {
      if (world.is_attached({slot % 8, slot / 8})) {
        tiles.emplace(slot % 8, slot / 8);
      }
    }
    return tiles;
  }

  const TestMap map = random_map(
      {.layout = {.columns = 129, .rows = 129, .up = GetParam() ? UpAxis::y : UpAxis::z}});
  const Terrain plan = empty_world();
  Terrain world = empty_world();
  std::atomic<int> prepared = 0;
  TileSource sabotage;
};

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
INSTANTIATE_TEST_SUITE_P(WithThread, Streaming, testing::Values(false));
#else
INSTANTIATE_TEST_SUITE_P(WithThread, Streaming, testing::Bool());
#endif

TEST_P(Streaming, AttachesTheTilesWithinTheRadiusOfEachPosition) {
  TileStreamer streamer = start(9, 64);
  const std::array positions = {at(40, 24)[0], at(130, -1)[0], at(not_a_number, 0)[0]};
  const StreamingStatus status = must(streamer.wait(world, positions));
  EXPECT_EQ(attached(), (TileSet{{2, 1}, {1, 1}, {3, 1}, {2, 0}, {2, 2}, {7, 0}}));
  EXPECT_EQ(status.attached.size(), 6U);
  EXPECT_EQ(status.pending + status.over_budget + status.failed, 0U);
  EXPECT_EQ(*height_at(world, 40.3, 24.6), *height_at(map.build(), 40.3, 24.6));
}

TEST_P(Streaming, TheNearestTilesWinWhenNotAllFit) {
  TileStreamer streamer = start(20, 2);
  EXPECT_GT(must(streamer.wait(world, at(47, 24))).over_budget, 6U);
  EXPECT_EQ(attached(), (TileSet{{2, 1}, {3, 1}}));
  must(streamer.wait(world, at(47, 24)));
  EXPECT_EQ(prepared, 2);
}

TEST_P(Streaming, TheTileWantedLongestAgoMakesRoom) {
  TileStreamer streamer = start(0, 3);
  for (const double x : {8, 24, 40, 8}) {
    must(streamer.wait(world, at(x, 8)));
  }
  const StreamingStatus status = must(streamer.wait(world, at(56, 8)));
  EXPECT_EQ(attached(), (TileSet{{0, 0}, {2, 0}, {3, 0}}));
  ASSERT_EQ(status.detached.size(), 1U);
  EXPECT_EQ(status.detached[0], (TileIndex{1, 0}));
  EXPECT_EQ(prepared, 4);
}

TEST_P(Streaming, TilesThatTurnOutLargerStillKeepToTheBudget) {
  sabotage = [&](TileIndex index) -> Result<Terrain> {
    Terrain tile = map.build_tile(plan, index);
    must(set_layer(tile, 0, {0, 0, 1, 1}, std::array{1.0F, 1.0F, 1.0F, 1.0F}, 4));
    return tile;
  };
  TileStreamer streamer = start(30, 10);
  for (double x = 0; x < 128; x += 9) {
    must(streamer.wait(world, at(x, x)));
    ASSERT_LE(world.memory_bytes(), budget_for(10));
    ASSERT_TRUE(height_at(world, x, x));
  }
}

TEST_P(Streaming, TilesThatTheGameAttachedAreNeverDropped) {
  TileStreamer streamer = start(0, 3);
  must(streamer.wait(world, at(24, 8)));
  must(world.attach({1, 0}, must(world.detach({1, 0}))));
  for (double x = 40; x < 128; x += 16) {
    must(streamer.wait(world, at(x, 100)));
  }
  EXPECT_EQ(attached(), (TileSet{{1, 0}, {6, 6}, {7, 6}}));
}

TEST_P(Streaming, ANewStreamerDropsTheTilesThatAnEarlierOneLeft) {
  must(start(20, 2).wait(world, at(8, 8)));
  ASSERT_EQ(attached().size(), 2U);
  Terrain copy = must(world.clone());
  for (Terrain* served : {&world, &copy}) {
    EXPECT_EQ(must(start(0, 2).wait(*served, at(100, 100))).over_budget, 0U);
    EXPECT_TRUE(height_at(*served, 100, 100));
  }
}

TEST_P(Streaming, ACloneStillReadsTheSourceAfterTheOriginalHasTurnedToFloats) {
  TestMap narrow = map_of(map.layout, [](int, int) { return 10; });
  narrow.type = SampleType::u16;
  const Terrain tiling = must(Terrain::tiled(narrow.layout, narrow.type, 16));
  sabotage = [&](TileIndex index) { return narrow.build_tile(tiling, index); };
  world = must(tiling.clone());
  TileStreamer streamer = start(0, 64);
  must(streamer.wait(world, at(8, 8)));
  Terrain copy = must(world.clone());
  must(raise_ground(world, {8, 8, 1}, -1e4));
  must(streamer.wait(world, at(24, 8)));
  ASSERT_EQ(world.sample_type(), SampleType::f32);
  EXPECT_TRUE(raise_ground(copy, {100, 100, 1}, 1));
}

TEST_P(Streaming, EditedTilesLeaveAndComeBackWithTheirEdits) {
  TileStreamer streamer = start(0, 2);
  const auto for_each_tile = [&](auto visit) {
    for (std::int32_t slot = 0; slot < 64; ++slot) {
      const GridRect corner = {slot % 8 * 16, slot / 8 * 16, 1, 1};
      ASSERT_EQ(must(streamer.wait(world, at(corner.column + 8, corner.row + 8))).over_budget, 0U);
      ASSERT_LE(attached().size(), 2U);
      visit(corner, static_cast<float>(slot));
    }
  };
  for_each_tile([&](const GridRect& corner, float height) {
    must(set_heights(world, corner, std::array{height}));
  });
  for_each_tile([&](const GridRect& corner, float height) {
    EXPECT_FLOAT_EQ(world.sample_height(corner.column, corner.row).value_or(-1), height);
  });
}

TEST_P(Streaming, NoEditDropsAWantedTileOrKeepsOneOut) {
  TestMap narrow = map_of(map.layout, [](int, int) { return 10; });
  narrow.type = SampleType::u16;
  const Terrain tiling = must(Terrain::tiled(narrow.layout, narrow.type, 16));
  const auto source = [&](TileIndex index) { return narrow.build_tile(tiling, index); };
  const Brush everywhere = {.x = 64, .y = 64, .radius = 99};
  const std::function<Result<DirtyRegion>()> edits[] = {
      [&] {
        return raise_ground(world, {16, 16, 4}, -0.5);
      },
      [&] { return paint_material(world, everywhere, 1); },
      [&] {
        return paint_layer(world, everywhere, 0, std::array{1.0F, 1.0F});
      }};
  for (const auto& edit : edits) {
    // Room for the four tiles at a corner and one of the game's, to the byte.
    world = must(tiling.clone());
    must(world.attach({0, 7}, source({0, 7})));
    const std::size_t one_tile = world.memory_bytes() - tiling.memory_bytes();
    const std::size_t budget = world.memory_bytes() + 4 * one_tile;
    TileStreamer streamer = must(TileStreamer::start(source, {2, budget, GetParam()}));
    must(streamer.wait(world, at(16, 16)));
    must(edit());
    ASSERT_GT(world.memory_bytes(), budget);
    EXPECT_TRUE(must(streamer.wait(world, at(16, 16))).detached.empty());
    for (const double along : {32, 64, 16}) {
      EXPECT_EQ(must(streamer.wait(world, at(along, along))).over_budget, 0U);
      EXPECT_EQ(attached().size(), 5U);
    }
    // Nor does it make room for more than there was.
    const std::array two_players = {at(16, 16)[0], at(64, 64)[0]};
    EXPECT_EQ(must(streamer.wait(world, two_players)).over_budget, 4U);
    EXPECT_EQ(attached().size(), 5U);
  }
}

TEST_P(Streaming, ADigAheadOfTheTilesReadsTheStreamersSourceWhileThatRuns) {
  Terrain whole = map.build();
  const Brush crater = {.x = 96, .y = 96, .radius = 20};
  must(raise_ground(whole, crater, -3));
  {
    TileStreamer streamer = start(200, 64);
    must(streamer.update(world, at(0, 0)));
    must(raise_ground(world, crater, -3));
    must(streamer.wait_for_tiles(world, std::array{TileIndex{5, 6}}));
    EXPECT_EQ(*height_at(world, 95.5, 97.25), *height_at(whole, 95.5, 97.25));
  }
  if (world.is_attached({0, 7})) {
    must(world.detach({0, 7}));
  }
  EXPECT_TRUE(is_refused(raise_ground(world, {8, 120, 1}, 1), "give the world a source"));
}

TEST_P(Streaming, VoidTilesTakeNoRoomUntilAnEditAndThenLeaveLikeAnyOther) {
  sabotage = [&](TileIndex index) {
    return Terrain::from_samples(plan.tile_layout(index), std::vector<float>(17 * 17, NAN));
  };
  TileStreamer streamer = start(200, 2);
  EXPECT_EQ(must(streamer.wait(world, at(0, 0))).over_budget, 0U);
  EXPECT_EQ(attached().size(), 64U);
  EXPECT_EQ(world.memory_bytes(), plan.memory_bytes());

  for (std::int32_t column = 4; column < 128; column += 16) {
    must(set_heights(world, {column, 4, 2, 2}, std::vector(4, 5.0F)));
  }
  EXPECT_TRUE(must(streamer.wait(world, at(0, 0))).detached.empty());
  must(streamer.wait_for_tiles(world, {}));
  EXPECT_LE(world.memory_bytes(), budget_for(2));
  must(streamer.wait_for_tiles(world, std::array{TileIndex{0, 0}}));
  EXPECT_EQ(*height_at(world, 4.5, 4.5), 5);
}

TEST_P(Streaming, EachFailureIsToldOnceAndTheOtherTilesArrive) {
  sabotage = [&](TileIndex index) -> Result<Terrain> {
    if (index.column == 1) {
      throw std::runtime_error("no network");
    }
    if (index.column == 2) {
      return map.build();
    }
    return index.column == 0 ? Result<Terrain>(Error{ErrorCode::io, "no disk"})
                             : map.build_tile(plan, index);
  };
  TileStreamer streamer = start(0, 64);
  const std::array<TileIndex, 5> tiles = {{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 0}}};
  for (const char* cause : {"no disk", "tile (1,0) threw: no network", "does not fit"}) {
    EXPECT_TRUE(is_refused(streamer.wait_for_tiles(world, tiles), cause));
  }
  const StreamingStatus status = must(streamer.wait_for_tiles(world, tiles));
  EXPECT_EQ(status.failed, 3U);
  EXPECT_EQ(status.attached.size(), 1U);
  EXPECT_EQ(prepared, 4);

  sabotage = nullptr;
  must(streamer.wait_for_tiles(world, {}));
  EXPECT_EQ(must(streamer.wait_for_tiles(world, tiles)).attached.size(), 3U);
}

TEST_P(Streaming, MisuseIsRefused) {
  EXPECT_TRUE(is_refused(TileStreamer::start({}), "needs a source"));
  EXPECT_TRUE(is_refused(TileStreamer::start([](TileIndex) { return Terrain(); }, {.radius = -1}),
                         "radius"));
  TileStreamer streamer = start(0, 1);
  EXPECT_TRUE(is_refused(streamer.wait_for_tiles(world, std::array{TileIndex{8, 0}}), "(8,0)"));
  Terrain other = empty_world();
  EXPECT_TRUE(is_refused(streamer.update(other, at(0, 0)), "one world"));
}

TEST_P(Streaming, AnUpdateWaitsForOneTileAtMostAndWithAThreadForNone) {
  std::promise<void> gate;
  if (GetParam()) {
    sabotage = [&, open = gate.get_future().share()](TileIndex index) -> Result<Terrain> {
      open.wait();
      return map.build_tile(plan, index);
    };
  }
  TileStreamer streamer = start(1, 64);
  EXPECT_EQ(must(streamer.update(world, at(16, 16))).pending, GetParam() ? 4U : 3U);
  EXPECT_EQ(height_at(world, 17, 17).status(), Status::not_loaded);
  gate.set_value();
  while (must(streamer.update(world, at(16, 16))).pending > 0) {
    std::this_thread::yield();
  }
  EXPECT_EQ(attached().size(), 4U);
  EXPECT_EQ(prepared, 4);
}

TEST_P(Streaming, ACharacterWaitsForEachTileAndThenWalksAsOnOneMap) {
  const auto material_of = [](TileIndex index) {
    return static_cast<MaterialId>(1 + index.column);
  };
  sabotage = [&](TileIndex index) -> Result<Terrain> {
    Terrain tile = map.build_tile(plan, index);
    must(set_materials(tile, {0, 0, 16, 16}, material_of(index)));
    return tile;
  };
  const Terrain whole = map.build();
  const CharacterSettings settings = {.max_slope = 89};
  const CharacterInput input = {.velocity = {9, 0, 0}};
  TileStreamer streamer = start(3, 3);
  CharacterState state = *place_character(whole, settings, 8, 8);
  int waits = 0;
  for (int tick = 0; tick < 2000 && state.position.x() < 120; ++tick) {
    const CharacterState expected = move_character(whole, settings, state, input, 0.05);
    CharacterState next = move_character(world, settings, state, input, 0.05);
    if (next.status == Status::not_loaded) {
      ++waits;
      ASSERT_EQ(next.position, state.position);
      must(streamer.wait(world, std::array{state.position}));
      next = move_character(world, settings, next, input, 0.05);
    }
    state = next;
    ASSERT_EQ(state.position, expected.position);
    if (state.stance == Stance::grounded) {
      ASSERT_EQ(state.material, material_of({static_cast<int>(state.triangle / 2 % 128 / 16), 0}));
    }
  }
  EXPECT_EQ(waits, 8);
  EXPECT_EQ(state.material, 8);
}

// The test that ThreadSanitizer has most to say about.
TEST_P(Streaming, ReadersSeeTheWholeMapsAnswersOrNotLoadedWhileTilesComeAndGo) {
  const Terrain whole = map.build();
  TileStreamer streamer = start(24, 14);
  const auto read = [&](std::uint64_t seed) {
    int answered = 0;
    for (const Probe& probe : every_probe()) {
      Random first(seed);
      Random second(seed);
      const Reply reply = probe.ask(world, map, first);
      if (reply.status != Status::not_loaded) {
        EXPECT_EQ(reply.digest, probe.ask(whole, map, second).digest) << probe.name << ' ' << seed;
        answered += reply.status == Status::ok ? 1 : 0;
      }
    }
    return answered;
  };
  int answered = 0;
  for (int frame = 0; frame < cases(120); ++frame) {
    const auto position = at(frame * 3 % 128, frame * 2 % 128);
    must(frame % 16 == 0 ? streamer.wait(world, position) : streamer.update(world, position));
    ASSERT_LE(world.memory_bytes(), budget_for(14));
    const auto policy = GetParam() ? std::launch::async : std::launch::deferred;
    std::array readers = {std::async(policy, read, 2 * frame),
                          std::async(policy, read, 2 * frame + 1)};
    answered += readers[0].get() + readers[1].get();
  }
  EXPECT_GT(answered, 50);
}

}  // namespace
}  // namespace terrain::test
