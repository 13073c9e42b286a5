// Saving an edited terrain, and going on from the file.
#include "terrain/bake.hpp"
#include "terrain/terrain_file.hpp"
#include "worlds/random_edits.hpp"
#include "worlds/saved_files.hpp"

namespace terrain::test {
namespace {

using Reopening = TerrainFiles;

TestMap map_of_fine_steps(SampleType type) {
  TestMap map = map_of({.columns = 40, .rows = 34, .height_scale = 0.002},
                       [](int column, int row) { return 500 + 37 * column + 11 * row; });
  map.type = type;
  return map;
}

TEST_F(Reopening, ChangesNothingAboutHowLaterEditsRound) {
  for (const SampleType type : {SampleType::u16, SampleType::i16, SampleType::f32}) {
    for (const bool asks_for_floats : {false, true}) {
      const TestMap map = map_of_fine_steps(type);
      Terrain server = map.build();
      must(asks_for_floats ? store_floats(server) : Result<void>());
      must(raise_ground(server, {5, 5, 4}, -100));
      ASSERT_EQ(server.sample_type(), SampleType::f32);
      must(save(server, path, {.tile_cells = 16}));
      must(bake(std::array{path}, folder / "anew.terrain", {.tile_cells = 32}));
      must(save(must(must(TerrainFile::open(path)).empty_world()), folder / "again.terrain"));
      std::array joiners = {must(load(path)), must(load(folder / "anew.terrain")),
                            must(load(folder / "again.terrain")),
                            must(must(TerrainFile::open(path)).empty_world())};
      const auto play = [](Terrain& terrain) {
        must(raise_ground(terrain, {16, 16, 5}, -2));
        must(set_heights(terrain, {30, 3, 1, 1}, std::array{9.0009F}));
        must(flatten_ground(terrain, {30, 25, 5}, 21.5007F));
      };
      const std::uint64_t saved = revision(server);
      play(server);
      for (Terrain& joiner : joiners) {
        must(set_revision(joiner, saved));
        play(joiner);
        EXPECT_EQ(revision(joiner), revision(server));
        must(save(joiner, folder / "result.terrain"));
        EXPECT_TRUE(bits_in(must(load(folder / "result.terrain"))) == bits_in(server));
      }
    }
  }
}

#ifndef _WIN32  // It cannot replace an open file.
TEST_F(Reopening, ShowsASaveWhileAFileThatWasOpenStaysASnapshot) {
  const TestMap map = map_of_fine_steps(SampleType::u16);
  must(save(map.build(), path, {.tile_cells = 16}));
  const TerrainFile earlier = must(TerrainFile::open(path));
  Terrain world = must(earlier.empty_world());
  must(set_heights(world, {20, 20, 1, 1}, std::array{77.0F}));
  must(save(world, path));
  EXPECT_FLOAT_EQ(*must(load(path)).sample_height(20, 20), 77);
  must(save(must(earlier.empty_world()), path));
  EXPECT_TRUE(bits_in(must(load(path))) == bits_in(map.build()));
  must(save(world, path));
  EXPECT_FLOAT_EQ(*must(load(path)).sample_height(20, 20), 77);
}
#endif

}  // namespace
}  // namespace terrain::test
