// Queries over tiles of a .terrain file that are not loaded, whose bounds the index has.
#include <filesystem>
#include <random>

#include "terrain/terrain.hpp"
#include "worlds/worlds.hpp"

namespace terrain::test {
namespace {

class KnownBounds : public testing::Test {
 protected:
  ~KnownBounds() override { std::filesystem::remove(path_); }

  TerrainFile file_of(const TestMap& map) const {
    must(save(map.build(), path_, {.tile_cells = 16}));
    return must(TerrainFile::open(path_));
  }

  /// Three tiles in a row, from 0 to 2 high.
  TerrainFile low_file() const {
    return file_of(map_of({.columns = 49, .rows = 17}, [](int column, int) { return column % 3; }));
  }

 private:
  std::filesystem::path path_ =
      testing::TempDir() + "bounds-" + std::to_string(std::random_device()()) + ".terrain";
};

/// That each kind of query at this height, over the middle tile, has this status or its like.
void expect_at_height(const Terrain& world, double z, Status expected) {
  SCOPED_TRACE(z);
  const Vec3d at(24, 8, z);
  for (const Vec3d& delta : {Vec3d(40, 0, 0), Vec3d(0.5, 0, 0), Vec3d(0, 0, -1)}) {
    const Vec3d from = at - delta / 2;
    EXPECT_EQ(raycast(world, from, delta).status(), expected);
    EXPECT_EQ(line_of_sight(world, from, from + delta).status, expected);
    for (const float radius : {1e-3F, 0.5F}) {
      EXPECT_EQ(cast_sphere(world, from, radius, delta).status(), expected);
      EXPECT_EQ(cast_capsule(world, from, from + Vec3d(1, 0, 1), radius, delta).status(), expected);
    }
  }
  EXPECT_EQ(overlap_sphere(world, at, 1).status(), expected);
  EXPECT_EQ(overlap_capsule(world, at, at + Vec3d(1, 0, 1), 1).status(), expected);
  EXPECT_EQ(ground(world, at, {.max_distance = 5}).status(),
            expected == Status::clear ? Status::too_far : expected);
}

TEST_F(KnownBounds, AnswerAQueryThatStaysAboveThem) {
  const Terrain world = must(low_file().empty_world());
  expect_at_height(world, 500, Status::clear);
  expect_at_height(must(world.clone()), 500, Status::clear);
  expect_at_height(world, 1, Status::not_loaded);
  expect_at_height(world, -500, Status::not_loaded);
  EXPECT_EQ(triangles_in_box(world, {0, 0, 9}, {48, 16, 99}, {}).value_or(1), 0);
  EXPECT_EQ(raycast(world, {24, 8, 500}, {0, 0, -499}).status(), Status::not_loaded);
  EXPECT_EQ(height_at(world, 24, 8).status(), Status::not_loaded);
  EXPECT_EQ(world.height_range().status(), Status::not_loaded);
}

TEST_F(KnownBounds, GrowWithEveryKindOfEditWhereNothingIsLoaded) {
  const TerrainFile file = low_file();
  const std::array peak = {600.0F};
  const auto expect_only_the_peak = [](const Terrain& world) {
    expect_at_height(world, 500, Status::not_loaded);
    expect_at_height(world, 700, Status::clear);
  };
  Terrain dropped = must(file.empty_world());
  must(dropped.attach({1, 0}, must(file.read_tile({1, 0}))));
  must(set_heights(dropped, {24, 8, 1, 1}, peak));
  must(dropped.detach({1, 0}));
  expect_only_the_peak(dropped);
  expect_only_the_peak(must(dropped.clone()));

  Terrain unseen = must(file.empty_world());
  const Mark before = must(mark(unseen));
  must(raise_ground(unseen, {.x = 24, .y = 8, .radius = 2}, 600));
  expect_only_the_peak(unseen);

  Terrain copy = must(file.empty_world());
  must(apply_changes(copy, must(changes_since(unseen, before))));
  expect_only_the_peak(copy);

  // A sample on a seam belongs to the missing tile as well.
  Terrain beside = must(file.empty_world());
  must(beside.attach({0, 0}, must(file.read_tile({0, 0}))));
  must(set_heights(beside, {16, 8, 1, 1}, peak));
  EXPECT_EQ(raycast(beside, {16.5, 2, 200}, {0, 12, 0}).status(), Status::not_loaded);
}

TEST_F(KnownBounds, AreForgottenWhenTilesComeFromElsewhere) {
  const TerrainFile file = low_file();
  const auto high_tile = [&](const Terrain& world, TileIndex index) {
    return map_of(world.tile_layout(index), [](int, int) { return 600; }).build();
  };
  Terrain attached = must(file.empty_world());
  must(attached.attach({0, 0}, high_tile(attached, {0, 0})));
  EXPECT_EQ(raycast(attached, {20, 8, 500}, {20, 0, 0}).status(), Status::not_loaded);

  Terrain resourced = must(file.empty_world());
  must(resourced.set_source([&](TileIndex index) { return high_tile(resourced, index); }));
  expect_at_height(resourced, 500, Status::not_loaded);
}

void expect_right_or_not_loaded(const Terrain& world, const Terrain& whole, const TestMap& map,
                                int round, Tally& answered) {
  for (const Probe& probe : every_probe()) {
    for (int seed = 0; seed < 8; ++seed) {
      Random first(8 * round + seed);
      Random second = first;
      const Reply reply = probe.ask(world, map, first);
      if (answered.admits(reply.status != Status::not_loaded)) {
        ASSERT_EQ(reply.digest, probe.ask(whole, map, second).digest)
            << map.name << ": " << probe.name << ", round " << round;
      }
    }
  }
}

TEST_F(KnownBounds, HoldOnlyWhileAStreamerReadsTheSameFile) {
  const TerrainFile file = low_file();
  const auto with_a_tower = [&](TileIndex index) {
    Terrain tile = must(file.read_tile(index));
    if (index.column == 1) {
      must(set_heights(tile, {8, 8, 1, 1}, std::array{600.0F}));
    }
    return tile;
  };
  for (const auto& [source, expected] :
       {std::pair{file.tile_source(), Status::clear}, {with_a_tower, Status::not_loaded}}) {
    Terrain world = must(file.empty_world());
    TileStreamer streamer = must(TileStreamer::start(source, {.use_thread = false}));
    must(streamer.wait_for_tiles(world, std::array{TileIndex{0, 0}}));
    expect_at_height(world, 500, expected);
  }
}

TEST_F(KnownBounds, NeverChangeAnAnswer) {
  Tally answered(0.3);
  for (const TestMap& map : maps_of_nine_tiles()) {
    const TerrainFile file = file_of(map);
    Terrain whole = map.build();
    Terrain world = must(file.empty_world());
    Random random(1);
    for (int round = 0; round < cases(30); ++round) {
      const TileIndex index = {random.below(3), random.below(3)};
      if (world.is_attached(index)) {
        must(world.detach(index));
      } else {
        must(world.attach(index, must(file.read_tile(index))));
      }
      if (round % 3 == 0) {
        const Vec3d at = map.random_point(random);
        const auto amount = static_cast<float>(random.uniform(-6, 6));
        for (Terrain* terrain : {&whole, &world}) {
          must(raise_ground(*terrain, {.x = at.x(), .y = at.y(), .radius = 3}, amount));
        }
      }
      expect_right_or_not_loaded(world, whole, map, round, answered);
    }
    const Vec3d high = map.swap_up(map.at(0, 0, 1e4));
    EXPECT_EQ(raycast(world, high, map.swap_up(map.at(39, 33, 1e4)) - high).status(),
              Status::clear);
  }
}

}  // namespace
}  // namespace terrain::test
