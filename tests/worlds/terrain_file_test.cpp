#include "terrain/terrain_file.hpp"

#include <filesystem>
#include <fstream>
#include <string>

#include "terrain/bake.hpp"
#include "terrain/georeference.hpp"
#include "terrain/streaming.hpp"
#include "worlds/random_edits.hpp"
#include "worlds/saved_files.hpp"

namespace terrain::test {
namespace {

Terrain every_tile_of(const TerrainFile& file) {
  Terrain world = must(file.empty_world());
  TileStreamer streamer = must(TileStreamer::start(file.tile_source(), {.radius = infinity}));
  must(streamer.wait(world, std::array{Vec3d(0, 0, 0)}));
  return world;
}

TEST(TerrainFormat, Version1AlwaysOpens) {
  const LoadedMap map = must(load_map(version_1_path));
  const Terrain& terrain = map.terrain;
  Georeference place;
  place.y.scale = -1;
  place.pixel_is_area = true;
  EXPECT_EQ(terrain.layout(),
            (Layout{20, 18, 2, 0.5, 1e6, -40, 0.25, 100, Diagonal::checker, UpAxis::y,
                    Units::uniform, -32768, false, std::make_shared<Georeference>(place)}));
  EXPECT_EQ(terrain.sample_type(), SampleType::i16);
  EXPECT_TRUE(map.info.georeferenced && map.info.pixel_is_area && !map.info.row_zero_on_top);
  // The last tile is all void, and one more sample is.
  EXPECT_EQ(map.voids, 4U * 2U + 1U);
  for (std::int32_t row = 0; row < 18; ++row) {
    for (std::int32_t column = 0; column < 20; ++column) {
      const bool is_void = (column >= 16 && row >= 16) || (column == 3 && row == 9);
      EXPECT_EQ(terrain.sample_height(column, row).value_or(-1),
                is_void ? -1 : 100 + 0.25 * (column - 20 * row));
    }
  }
  std::array<Hole, 4> holes{};
  must(read_holes(terrain, {14, 2, 4, 1}, holes));
  EXPECT_EQ(holes, (std::array{Hole::half_0, Hole::half_1, Hole::both, Hole::none}));
  std::array<MaterialId, 3> materials{};
  must(read_materials(terrain, {16, 5, 3, 1}, materials));
  EXPECT_EQ(materials, (std::array<MaterialId, 3>{0, 7, 255}));
  EXPECT_EQ(*layer_at(terrain, 2, 1e6 + 2 * 18, -40 + 0.5 * 4), (LayerValue{0.5F, -1, 3, 0}));

  const TerrainFile file = must(TerrainFile::open(version_1_path));
  EXPECT_EQ(file.tile_cells(), 16);
  EXPECT_EQ(digest(file.height_range()), digest(Answer(HeightRange{15, 104.75F})));
  EXPECT_EQ(file.height_range({1, 1}).status(), Status::hole);
}

TEST_F(TerrainFiles, ASavedTerrainKnowsWhereItIsAndWhichWayIsUp) {
  constexpr std::string_view grid =
      "ncols 2 nrows 3 xllcorner 500000 yllcorner 4000000 cellsize 10\n9 0\n0 0\n0 0\n";
  for (const UpAxis up : {UpAxis::z, UpAxis::y}) {
    for (const bool flip_rows : {false, true}) {
      const Terrain original =
          must(load(std::as_bytes(std::span(grid)), {.up = up, .flip_rows = flip_rows}));
      must(save(original, path));
      const Terrain whole = must(load(path));
      must(save(every_tile_of(must(TerrainFile::open(path))), folder / "again.terrain"));
      const Terrain streamed = must(load(folder / "again.terrain"));
      for (const Terrain* copy : {&original, &whole, &streamed}) {
        const Layout& layout = copy->layout();
        ASSERT_TRUE(layout.georeference && layout.georeference->pixel_is_area);
        EXPECT_EQ(layout.georeference->y.scale, up == UpAxis::z ? 1 : -1);
        // The 9 is at the top of the file.
        EXPECT_EQ(*copy->sample_height(0, layout.row_zero_on_top ? 0 : 2), 9);
      }
    }
  }
}

class EachVersion : public testing::TestWithParam<fs::path> {};

INSTANTIATE_TEST_SUITE_P(TerrainFormat, EachVersion,
                         testing::Values(version_1_path, version_2_path),
                         [](const auto& file) { return file.param.stem().string(); });

TEST_P(EachVersion, ItsChecksumsAreThoseThatTheFormatsPageDescribes) {
  FileBytes bytes = content_of(GetParam());
  reseal(bytes);
  EXPECT_EQ(bytes, content_of(GetParam()));
}

TEST_P(EachVersion, AFileCutAnywhereIsRefusedByName) {
  for (FileBytes bytes = content_of(GetParam()); !bytes.empty();) {
    bytes.pop_back();
    ASSERT_TRUE(is_refused(
        TerrainFile::open(bytes, {}, "w.terrain"),
        bytes.empty() ? "w.terrain: the file is empty" : "w.terrain: the file is truncated"));
  }
}

TEST_P(EachVersion, AFlippedBitAnywhereIsRefusedByName) {
  FileBytes bytes = content_of(GetParam());
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    const auto bit = static_cast<std::byte>(1 << place % 8);
    bytes[place] ^= bit;
    const Result<Terrain> loaded = load_named(bytes);
    ASSERT_TRUE(is_refused(loaded, "w.terrain: ")) << place;
    ASSERT_TRUE(is_refused(loaded, "damaged") || is_refused(loaded, "truncated")) << place;
    bytes[place] ^= bit;
  }
  bytes.push_back({});
  EXPECT_TRUE(is_refused(load_named(bytes), "damaged"));
}

TEST_P(EachVersion, OpeningReadsTheIndexAloneSoOneDamagedTileSparesTheRest) {
  FileBytes bytes = content_of(GetParam());
  bytes[static_cast<std::size_t>(peek<std::uint64_t>(bytes, header_bytes + entry_bytes))] ^=
      std::byte{1};
  const TerrainFile file = must(TerrainFile::open(bytes));
  EXPECT_TRUE(is_refused(file.read_tile({1, 0}), "tile (1,0) does not match its checksum"));
  EXPECT_TRUE(is_refused(file.read_tile({1, 0}), "tile (1,0) does not match its checksum"));
  EXPECT_TRUE(file.read_tile({0, 0}));
}

TEST(TerrainFormat, SoundChecksumsDoNotExcuseANewerVersionOrNonsense) {
  const auto load_with = [](std::size_t offset, auto value) {
    FileBytes bytes = content_of(version_1_path);
    poke(bytes, offset, value);
    reseal(bytes);
    return load_named(bytes);
  };
  EXPECT_TRUE(is_refused(load_with(8, 3), "version 3 of the .terrain format, which is newer"));
  EXPECT_TRUE(is_refused(load_with(24, 1 << 30), "damaged"));
  EXPECT_TRUE(is_refused(load_with(24, 1 << 20), "truncated"));
  EXPECT_TRUE(is_refused(load_with(32, -1.0), "spacing"));
  EXPECT_TRUE(is_refused(load_with(64, 1e9), "more than 1e9"));
  EXPECT_TRUE(is_refused(load_with(80, std::uint8_t{3}), "sample type"));
  EXPECT_TRUE(is_refused(load_with(83, std::uint8_t{2}), "unknown units"));
  EXPECT_TRUE(is_refused(load_with(84, 1 << 9), "unknown flags"));
  EXPECT_TRUE(is_refused(load_with(84, 0), "tile (1,1) makes no sense"));
  EXPECT_TRUE(is_refused(load_with(92, 24), "power of two"));
  EXPECT_TRUE(is_refused(load_with(header_bytes + entry_bytes, ~std::uint64_t{0}), "no sense"));
  EXPECT_TRUE(is_refused(load_with(header_bytes + 24, 1), "do not add up"));
  EXPECT_TRUE(is_refused(load_with(header_bytes + 24, 15), "no sense"));
  EXPECT_TRUE(is_refused(load_with(header_bytes + 28, 5), "no sense"));
}

TEST(TerrainFormat, OptionsThatWouldBeIgnoredAndReadsThatCannotBeMetAreRefused) {
  EXPECT_TRUE(is_refused(load(version_1_path, {.spacing = 2}), "leave out LoadOptions::spacing"));
  EXPECT_TRUE(is_refused(load(version_1_path, {.max_samples = 359}), "stream the tiles"));
  const TerrainFile file = must(TerrainFile::open(version_1_path));
  EXPECT_TRUE(is_refused(file.read_tile({2, 0}), "no tile (2,0)"));
  EXPECT_TRUE(is_refused(file.read({18, 0, 3, 2}), "within the world"));
  EXPECT_TRUE(is_refused(file.read({1, 0, 3, 2}), "even column"));
}

TEST_F(TerrainFiles, EverythingComesBackWholeOrByTileOrTiledAnew) {
  for (const TestMap& map : maps_of_nine_tiles()) {
    Terrain original = map.build();
    decorate(original);
    must(save(original, path, {.tile_cells = 16}));
    EXPECT_TRUE(answer_alike(must(load(path)), original, map));

    const Terrain tiled = every_tile_of(must(TerrainFile::open(path)));
    EXPECT_TRUE(answer_alike(tiled, original, map));
    must(save(tiled, folder / "again.terrain"));
    EXPECT_EQ(content_of(folder / "again.terrain"), content_of(path));

    must(bake(std::array{path}, folder / "wider.terrain", {.tile_cells = 32}));
    EXPECT_TRUE(answer_alike(must(load(folder / "wider.terrain")), original, map));
  }
}

TEST_F(TerrainFiles, AnyRectangleStandsWhereItDidInTheWorld) {
  const TestMap map = maps_of_nine_tiles().front();
  Terrain original = map.build();
  decorate(original);
  must(save(original, path, {.tile_cells = 16}));
  const Terrain part = must(must(TerrainFile::open(path)).read({7, 13, 30, 21}));
  Random random(4);
  for (int round = 0; round < cases(500); ++round) {
    const Vec3d at = map.at(7.25 + random.below(29), 13.125 + 0.5 * random.below(40));
    const Answer<Surface> ours = surface_at(part, at.x(), at.y());
    const Answer<Surface> theirs = surface_at(original, at.x(), at.y());
    ASSERT_EQ(digest(ours.status(), ours.value_or({}).height, ours.value_or({}).material),
              digest(theirs.status(), theirs.value_or({}).height, theirs.value_or({}).material));
    const Extent box = {at.x(), at.y(), at.x() + 0.5, at.y() + 0.125};
    ASSERT_EQ(digest(height_range_in(part, box)), digest(height_range_in(original, box)));
  }
}

TEST_F(TerrainFiles, AStreamedWorldIsSavedWithItsEditsAndItsMissingTiles) {
  TestMap map = maps_of_nine_tiles().back();
  must(save(map.build(), path, {.tile_cells = 16}));
  const TerrainFile file = must(TerrainFile::open(path));
  Terrain world = must(file.empty_world());
  must(world.attach({1, 1}, must(file.read_tile({1, 1}))));
  must(set_samples(world, {20, 20, 1, 1}, std::array{map.sample(20, 20) = 55}));

  const fs::path edited = folder / "edited.terrain";
  must(world.set_source({}));
  EXPECT_TRUE(is_refused(save(world, edited), "tile (0,0) is not attached"));
  must(save(world, edited, {.missing_tiles = file.tile_source()}));
  EXPECT_TRUE(answer_alike(must(load(edited)), map.build(), map));
}

#if !defined(_WIN32)  // Which cannot replace a file that is open.

TEST_F(TerrainFiles, ASavedEditSurvivesItsTileLeavingAndAnotherSave) {
  must(save(map_of({.columns = 33, .rows = 33}, [](int, int) { return 10; }).build(), path,
            {.tile_cells = 16}));
  const TerrainFile file = must(TerrainFile::open(path));
  Terrain world = every_tile_of(file);
  must(set_heights(world, {20, 20, 1, 1}, std::array{77.0F}));
  must(save(world, path, {.missing_tiles = file.tile_source()}));
  must(world.detach({1, 1}));
  must(save(world, path, {.missing_tiles = file.tile_source()}));
  EXPECT_EQ(*must(load(path)).sample_height(20, 20), 77);
}

TEST_F(TerrainFiles, SavingOverTheSourceAgainAndAgainNeverLosesOrDoublesAnEdit) {
  Random random(5);
  for (const TestMap& map : maps_of_nine_tiles()) {
    must(save(map.build(), path, {.tile_cells = 16}));
    Terrain expected = map.build();
    Terrain world = must(must(TerrainFile::open(path)).empty_world());
    const Mark start = must(mark(world));
    for (int round = 0; round < 6; ++round) {
      // The source stays the file that has been replaced, or becomes the new one.
      const TerrainFile latest = must(TerrainFile::open(path));
      if (round % 3 == 2) {
        must(world.set_source(latest.tile_source()));
      }
      for (int count = 0; count < 4; ++count) {
        const std::uint64_t seed = random.bits();
        edit_at_random(world, map, seed);
        edit_at_random(expected, map, seed);
        const TileIndex index = {random.below(2), random.below(2)};
        must(world.attach(index, must(latest.read_tile(index))));
        if (count % 2 == 0) {
          must(world.detach(index));
        }
      }
      must(save(world, path));
      ASSERT_TRUE(bits_in(must(load(path))) == bits_in(expected)) << round;
    }
    must(undo_to(world, start));
    must(save(world, path));
    EXPECT_TRUE(bits_in(must(load(path))) == bits_in(map.build()));
  }
}

#endif

TEST_F(TerrainFiles, ALatecomerLoadsASaveAndCarriesOnFromItsRevision) {
  const TestMap map = maps_of_nine_tiles().front();
  Terrain server = map.build();
  must(raise_ground(server, {5, 5, 4}, -1e4));
  must(set_layer(server, 0, {8, 8, 1, 1}, std::array{-0.0F}));
  must(save(server, path, {.tile_cells = 16}));
  Terrain client = must(must(TerrainFile::open(path)).empty_world());
  must(set_revision(client, revision(server)));

  const Mark saved = must(mark(server));
  must(raise_ground(server, {8, 8, 4}, 1));
  must(set_layer(server, 0, {8, 8, 1, 1}, std::array{1.0F}));
  must(apply_changes(client, must(changes_since(server, saved))));
  must(save(client, folder / "client.terrain"));
  EXPECT_TRUE(answer_alike(must(load(folder / "client.terrain")), server, map));
}

TEST_F(TerrainFiles, RaysPassOverMissingTilesOnlyWhereNoEditCanReachThem) {
  must(save(map_of({.columns = 49, .rows = 49}, [](int, int) { return 10; }).build(), path,
            {.tile_cells = 16}));
  const TerrainFile file = must(TerrainFile::open(path));
  const auto ray = [](const Terrain& world, double y, double height) {
    return raycast(world, Vec3d(1, y, height), Vec3d(46, 0, 0)).status();
  };
  for (const bool edits_while_attached : {false, true}) {
    Terrain world = must(file.empty_world());
    EXPECT_EQ(ray(world, 24, 50), Status::clear);
    if (edits_while_attached) {
      must(world.attach({1, 1}, must(file.read_tile({1, 1}))));
    }
    // On a seam, so that the tile beyond has it too.
    must(set_heights(world, {24, 32, 1, 1}, std::array{100.0F}));
    if (edits_while_attached) {
      must(world.detach({1, 1}));
    }
    for (const double y : {31.9, 32.1}) {
      EXPECT_EQ(ray(must(world.clone()), y, 50), Status::not_loaded);
      EXPECT_EQ(ray(world, y, 101), Status::clear);
    }
    EXPECT_EQ(ray(world, 8, 50), Status::clear);
    must(world.attach({1, 2}, must(file.read_tile({1, 2}))));
    EXPECT_EQ(raycast(world, Vec3d(17, 32.1, 50), Vec3d(14, 0, 0)).status(), Status::ok);
  }
}

TEST_F(TerrainFiles, LoadingCanStoreFloatsWithTheSameHeights) {
  const TestMap map = maps_of_nine_tiles().front();
  must(save(map.build(), path, {.tile_cells = 16}));
  const LoadOptions floats = {.store_floats = true};
  const std::array terrains = {must(load(path, floats)),
                               every_tile_of(must(TerrainFile::open(path, floats)))};
  for (const Terrain& terrain : terrains) {
    EXPECT_EQ(terrain.sample_type(), SampleType::f32);
    EXPECT_TRUE(answer_alike(terrain, map.build(), map));
  }
}

TEST_F(TerrainFiles, AWorldOfVoidTilesIsOpenedSearchedAndSavedInLittleMemory) {
  const std::array maps = {folder / "x0_y0.pgm", folder / "x3000_y3000.pgm"};
  for (const fs::path& map : maps) {
    std::ofstream(map, std::ios::binary) << "P5 17 17 255\n" << std::string(17 * 17, '\5');
  }
  must(bake(maps, path, {.map = {.height_scale = 1}}));
  const Terrain world = every_tile_of(must(TerrainFile::open(path)));
  EXPECT_LT(world.memory_bytes(), 10U << 20);
  EXPECT_EQ(height_at(world, 24000, 24000).status(), Status::hole);
  EXPECT_TRUE(is_near(closest_point(world, Vec3d(24000, 24000, 5))->point, {16, 16, 5}, 1e-6));
  must(save(world, folder / "saved.terrain"));
  must(bake(std::array{path}, folder / "anew.terrain"));
  EXPECT_TRUE(content_of(folder / "saved.terrain") == content_of(path));
  EXPECT_TRUE(content_of(folder / "anew.terrain") == content_of(path));
}

TEST_F(TerrainFiles, ASaveThatFailsLeavesTheEarlierFileAndNothingElse) {
  TestMap map = maps_of_nine_tiles().back();
  must(save(map.build(), path));
  const FileBytes earlier = content_of(path);
  const Terrain world = must(Terrain::tiled(map.layout, map.type, 16));
  for (const GridRect& seam : {GridRect{32, 20}, GridRect{20, 32}}) {
    float height = 0;
    const auto cracked = [&](TileIndex index) -> Result<Terrain> {
      TestMap changed = map;
      changed.sample(seam.column, seam.row) = ++height;
      return changed.build_tile(world, index);
    };
    EXPECT_TRUE(is_refused(save(world, path, {.missing_tiles = cracked}), "(1,1) disagree"));
  }
  EXPECT_TRUE(is_refused(save(map.build(), folder), "not a regular file"));
  EXPECT_TRUE(is_refused(save(map.build(), folder / "no" / "w.terrain"), "cannot write"));
  EXPECT_EQ(content_of(path), earlier);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

}  // namespace
}  // namespace terrain::test
