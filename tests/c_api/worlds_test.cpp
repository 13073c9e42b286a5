// Loading, allocators, edits, tiles and streaming through the C interface.
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "c_api/c_map.hpp"

namespace terrain::test {
namespace {

constexpr std::string_view three_by_two = "P2 3 2 255  0 10 20  30 40 255\n";

CMap load_text(std::string_view text, const TerrainLoadOptions& options) {
  TerrainMap* map = nullptr;
  TerrainError error;
  EXPECT_EQ(terrain_load_bytes(text.data(), text.size(), nullptr, &options, &map, &error),
            TERRAIN_OK)
      << error.message;
  return CMap(map);
}

TEST(CLoading, EachOptionReachesTheMap) {
  const std::array<double, 7> numbers = {2, 4, 100, 200, 0.5, 7, 255};
  TerrainLoadOptions options = initialised(terrain_init_load_options);
  options.spacing = &numbers[0];
  options.origin = &numbers[2];
  options.height_scale = &numbers[4];
  options.height_offset = &numbers[5];
  options.nodata = &numbers[6];
  options.diagonal = TERRAIN_DIAGONAL_ROWS;
  options.up = TERRAIN_UP_Y;
  options.flip_rows = 1;
  const CMap map = load_text(three_by_two, options);

  TerrainLayout layout = initialised(terrain_init_layout);
  TerrainExtent extent;
  TerrainHeightRange range;
  float height = 0;
  ASSERT_EQ(terrain_layout(map.get(), &layout), TERRAIN_OK);
  ASSERT_EQ(terrain_extent(map.get(), &extent), TERRAIN_OK);
  ASSERT_EQ(terrain_height_range(map.get(), &range), TERRAIN_OK);
  EXPECT_EQ(std::tie(layout.columns, layout.rows, layout.diagonal, layout.up),
            std::tuple(3, 2, TERRAIN_DIAGONAL_ROWS, TERRAIN_UP_Y));
  EXPECT_EQ(std::tie(extent.min_x, extent.min_y, extent.max_x, extent.max_y),
            std::tuple(100, 200, 104, 204));
  EXPECT_EQ(std::tie(range.lowest, range.highest), std::tuple(7, 27));
  EXPECT_EQ(c_height(map, 100, 200), 22);
  EXPECT_EQ(terrain_sample_height(map.get(), 2, 0, &height), TERRAIN_HOLE);
}

TEST(CLoading, RawFilesAndPresetsAreRead) {
  const std::array<std::int32_t, 2> size = {3, 2};
  const std::array<double, 3> scale = {2, 3, 4};
  TerrainLoadOptions options = initialised(terrain_init_load_options);
  options.raw_size = size.data();
  options.raw_type = TERRAIN_RAW_U8;
  options.preset_scale = scale.data();
  TerrainMap* map = nullptr;
  TerrainError error;
  EXPECT_EQ(terrain_load_bytes("ABCDEF", 6, nullptr, &options, &map, &error),
            TERRAIN_ERROR_INVALID);
  options.preset = "quake";
  EXPECT_EQ(terrain_load_bytes("ABCDEF", 6, nullptr, &options, &map, &error),
            TERRAIN_ERROR_INVALID);
  EXPECT_NE(std::strstr(error.message, "godot"), nullptr) << error.message;
  options.preset = "jolt";
  EXPECT_EQ(c_height(load_text("ABCDEF", options), 4, 4), 3 * 'F');
  EXPECT_EQ(terrain_load_bytes("ABCDE", 5, nullptr, &options, &map, &error),
            TERRAIN_ERROR_BAD_DATA);
  EXPECT_NE(std::strstr(error.message, "check TerrainLoadOptions.raw_size and "), nullptr)
      << error.message;
  options.max_samples = 5;
  EXPECT_EQ(terrain_load_bytes("ABCDEF", 6, nullptr, &options, &map, &error),
            TERRAIN_ERROR_TOO_LARGE);
}

TEST(CAllocator, SuppliesTheStorageAndGetsItAllBack) {
  std::size_t held = 0;
  TerrainAllocator allocator = {
      [](void* context, std::size_t bytes, std::size_t alignment) {
        *static_cast<std::size_t*>(context) += bytes;
        return operator new (bytes, std::align_val_t{alignment});
      },
      [](void* context, void* memory, std::size_t bytes, std::size_t alignment) {
        *static_cast<std::size_t*>(context) -= bytes;
        operator delete (memory, std::align_val_t{alignment});
      },
      &held};
  TerrainMap* map = nullptr;
  std::size_t bytes = 0;
  ASSERT_EQ(make_c_plane(c_layout(100, 100), &map, &allocator), TERRAIN_OK);
  ASSERT_EQ(terrain_memory_bytes(map, &bytes), TERRAIN_OK);
  EXPECT_GE(held, 40000U);
  EXPECT_GE(bytes, held);
  terrain_destroy(map);
  EXPECT_EQ(held, 0U);

  TerrainLoadOptions options = initialised(terrain_init_load_options);
  options.allocator = &allocator;
  allocator.allocate = [](auto...) -> void* { return nullptr; };
  EXPECT_EQ(terrain_load_bytes(three_by_two.data(), three_by_two.size(), nullptr, &options, &map,
                               nullptr),
            TERRAIN_ERROR_OUT_OF_MEMORY);
}

TEST(CEdits, HeightsChangeAndReadBack) {
  const CMap map = c_plane();
  const std::array<float, 2> heights = {100, 200};
  TerrainDirtyRegion dirty;
  TerrainError error;
  ASSERT_EQ(terrain_set_heights(map.get(), {4, 6, 2, 1}, heights.data(), 2, &dirty, &error),
            TERRAIN_OK);
  EXPECT_STREQ(error.message, "");
  EXPECT_EQ(c_height(map, 4.5, 6), 150);
  EXPECT_EQ(std::tie(dirty.cells.column, dirty.cells.row, dirty.cells.columns, dirty.cells.rows),
            std::tuple(3, 5, 3, 2));
  EXPECT_EQ(dirty.shaded_cells.columns, 5);
  EXPECT_EQ(terrain_set_heights(map.get(), {4, 6, 2, 2}, heights.data(), 2, &dirty, &error),
            TERRAIN_ERROR_INVALID);
  EXPECT_EQ(dirty.cells.columns, 0);

  std::array<float, 2> read = {};
  ASSERT_EQ(terrain_set_samples(map.get(), {5, 6, 1, 1}, TERRAIN_F32, heights.data(), 1, nullptr,
                                nullptr),
            TERRAIN_OK);
  ASSERT_EQ(terrain_read_samples(map.get(), {5, 6, 2, 1}, TERRAIN_F32, read.data(), 2, nullptr),
            TERRAIN_OK);
  EXPECT_EQ(read, (std::array<float, 2>{100, 30}));
  ASSERT_EQ(terrain_read_heights(map.get(), {4, 5, 1, 2}, read.data(), 2, nullptr), TERRAIN_OK);
  EXPECT_EQ(read, (std::array<float, 2>{23, 100}));
}

TEST(CEdits, HolesMaterialsAndLayersChangeAndReadBack) {
  const CMap map = c_plane();
  std::array<std::uint8_t, 2> cuts = {TERRAIN_CUT_HALF_0, TERRAIN_CUT_NONE};
  ASSERT_EQ(terrain_set_holes(map.get(), {0, 0, 2, 1}, cuts.data(), 2, nullptr, nullptr),
            TERRAIN_OK);
  ASSERT_EQ(terrain_set_hole(map.get(), 3, true, nullptr, nullptr), TERRAIN_OK);
  ASSERT_EQ(terrain_read_holes(map.get(), {0, 0, 2, 1}, cuts.data(), 2, nullptr), TERRAIN_OK);
  EXPECT_EQ(cuts[1], TERRAIN_CUT_HALF_1);
  EXPECT_TRUE(std::isnan(c_height(map, 0.75, 0.25)));

  std::array<float, 4> values = {1, 10, 3, 30};
  ASSERT_EQ(terrain_set_layer(map.get(), 2, 2, {5, 5, 2, 1}, values.data(), 4, nullptr, nullptr),
            TERRAIN_OK);
  ASSERT_EQ(terrain_layer_at(map.get(), 2, 5.5, 5, values.data()), TERRAIN_OK);
  EXPECT_EQ(values, (std::array<float, 4>{2, 20, 0, 0}));
  ASSERT_EQ(terrain_read_layer(map.get(), 2, 2, {6, 5, 1, 1}, values.data(), 2, nullptr),
            TERRAIN_OK);
  EXPECT_EQ(values[1], 30);
}

TEST(CEdits, EachFieldOfABrushReachesTheGround) {
  const CMap map = c_plane();
  TerrainBrush brush = initialised(terrain_init_brush);
  brush.x = 10;
  brush.y = 20;
  brush.radius = 2;
  brush.hardness = 0.5;
  brush.half_length = 5;
  brush.half_width = 1;
  brush.angle = 90;
  TerrainDirtyRegion dirty;
  ASSERT_EQ(terrain_raise_ground(map.get(), &brush, -4, &dirty, nullptr), TERRAIN_OK);
  EXPECT_NEAR(c_height(map, 12, 25), 2 * 12 + 3 * 25 - 4, 1e-5);
  EXPECT_EQ(c_height(map, 14, 20), 2 * 14 + 3 * 20);
  EXPECT_GT(dirty.cells.rows, dirty.cells.columns);
  ASSERT_EQ(terrain_flatten_ground(map.get(), &brush, 7, nullptr, nullptr), TERRAIN_OK);
  EXPECT_EQ(c_height(map, 10.7, 15.2), 7);

  std::uint8_t material = 0;
  std::array<float, 4> value = {3};
  ASSERT_EQ(terrain_paint_material(map.get(), &brush, 6, nullptr, nullptr), TERRAIN_OK);
  ASSERT_EQ(terrain_read_materials(map.get(), {10, 24, 1, 1}, &material, 1, nullptr), TERRAIN_OK);
  EXPECT_EQ(material, 6);
  ASSERT_EQ(terrain_paint_layer(map.get(), &brush, 1, value.data(), 1, nullptr, nullptr),
            TERRAIN_OK);
  value = {};
  ASSERT_EQ(terrain_layer_at(map.get(), 1, 10, 20, value.data()), TERRAIN_OK);
  EXPECT_EQ(value[0], 3);
  EXPECT_EQ(terrain_raise_ground(map.get(), nullptr, 1, nullptr, nullptr), TERRAIN_ERROR_NULL);
}

TEST(CEdits, FloatsAreStoredOnLoadingOrAfterwards) {
  TerrainLoadOptions options = initialised(terrain_init_load_options);
  for (const int on_loading : {0, 1}) {
    options.store_floats = on_loading;
    const CMap map = load_text(three_by_two, options);
    float value = 0;
    const auto read = [&] {
      return terrain_read_samples(map.get(), {1, 1, 1, 1}, TERRAIN_F32, &value, 1, nullptr);
    };
    EXPECT_EQ(read(), on_loading != 0 ? TERRAIN_OK : TERRAIN_ERROR_INVALID);
    ASSERT_EQ(terrain_store_floats(map.get(), nullptr), TERRAIN_OK);
    EXPECT_EQ(read(), TERRAIN_OK);
    EXPECT_EQ(value, 40);
  }
}

TEST(CEdits, ChangesGoToACloneAndAreUndone) {
  const CMap server = c_plane(c_layout(200, 9));
  TerrainMap* copy = nullptr;
  ASSERT_EQ(terrain_clone(server.get(), &copy, nullptr), TERRAIN_OK);
  const CMap client(copy);
  TerrainMark* mark = nullptr;
  ASSERT_EQ(terrain_mark(server.get(), &mark, nullptr), TERRAIN_OK);
  const float height = -1;
  for (const std::int32_t column : {5, 100, 190}) {
    ASSERT_EQ(terrain_set_heights(server.get(), {column, 4, 1, 1}, &height, 1, nullptr, nullptr),
              TERRAIN_OK);
  }
  TerrainChanges* changes = nullptr;
  const void* bytes = nullptr;
  std::size_t count = 0;
  ASSERT_EQ(terrain_changes_since(server.get(), mark, &changes, nullptr), TERRAIN_OK);
  ASSERT_EQ(terrain_changes_bytes(changes, &bytes, &count), TERRAIN_OK);

  std::array<TerrainDirtyRegion, 2> dirty = {};
  std::size_t regions = dirty.size();
  EXPECT_EQ(terrain_apply_changes(copy, bytes, count - 1, nullptr, nullptr, nullptr),
            TERRAIN_ERROR_BAD_DATA);
  EXPECT_EQ(terrain_apply_changes(copy, bytes, count, dirty.data(), &regions, nullptr), TERRAIN_OK);
  terrain_destroy_changes(changes);
  EXPECT_EQ(c_height(client, 100, 4), -1);
  EXPECT_EQ(regions, 2U);
  EXPECT_EQ(std::tie(dirty[1].cells.column, dirty[1].cells.columns), std::tuple(99, 92));

  EXPECT_EQ(terrain_undo_to(server.get(), mark, nullptr, nullptr, nullptr), TERRAIN_OK);
  terrain_destroy_mark(mark);
  EXPECT_EQ(c_height(server, 100, 4), 212);
  std::uint64_t revision = 0;
  ASSERT_EQ(terrain_set_revision(copy, 42, nullptr), TERRAIN_OK);
  ASSERT_EQ(terrain_revision(copy, &revision), TERRAIN_OK);
  EXPECT_EQ(revision, 42U);
}

TEST(CEdits, AWorldDigsWhereOnlyItsSourceHasTheGround) {
  const TerrainLayout layout = c_layout(17, 17);
  TerrainMap* made = nullptr;
  ASSERT_EQ(terrain_tiled(&layout, TERRAIN_F32, 16, nullptr, &made, nullptr), TERRAIN_OK);
  const CMap world(made);
  const TerrainTileSource source = [](void*, TerrainTileIndex, TerrainMap** tile, TerrainError*) {
    return make_c_plane(c_layout(17, 17), tile);
  };
  TerrainBrush corner = initialised(terrain_init_brush);
  corner.radius = 1;
  EXPECT_EQ(terrain_raise_ground(made, &corner, -2, nullptr, nullptr), TERRAIN_ERROR_INVALID);
  ASSERT_EQ(terrain_set_source(made, source, nullptr, nullptr), TERRAIN_OK);
  ASSERT_EQ(terrain_raise_ground(made, &corner, -2, nullptr, nullptr), TERRAIN_OK);
  ASSERT_EQ(terrain_attach(made, {0, 0}, c_plane(layout).get(), nullptr), TERRAIN_OK);
  EXPECT_EQ(c_height(world, 0, 0), -2);
}

TEST(CEdits, MasksAreTheSameWayUpAsTheirMap) {
  const std::string path = testing::TempDir() + "c_api_mask.pgm";
  std::ofstream(path) << "P2 2 2 255  0 4  5 6\n";
  TerrainLoadOptions options = initialised(terrain_init_load_options);
  for (const int flipped : {0, 1}) {
    options.flip_rows = flipped;
    const CMap map = load_text("P2 3 3 255  1 1 1  1 1 1  1 1 1\n", options);
    ASSERT_EQ(terrain_load_holes(map.get(), path.c_str(), TERRAIN_UNSET, nullptr), TERRAIN_OK);
    ASSERT_EQ(terrain_load_materials(map.get(), path.c_str(), TERRAIN_UNSET, nullptr), TERRAIN_OK);
    std::uint8_t material = 0;
    ASSERT_EQ(terrain_read_materials(map.get(), {1, flipped, 1, 1}, &material, 1, nullptr),
              TERRAIN_OK);
    EXPECT_EQ(material, 4);
    EXPECT_TRUE(std::isnan(c_height(map, 0.5, 0.5 + flipped)));
  }
  std::remove(path.c_str());
}

/// 3×2 tiles, none attached.
CMap c_world() {
  const TerrainLayout layout = c_layout(49, 33);
  TerrainMap* world = nullptr;
  EXPECT_EQ(terrain_tiled(&layout, TERRAIN_F32, 16, nullptr, &world, nullptr), TERRAIN_OK);
  return CMap(world);
}

/// A tile source whose context is a world of that layout.
TerrainStatus plane_tile(void* world, TerrainTileIndex index, TerrainMap** tile,
                         TerrainError* error) {
  if (index.column == 2) {
    std::snprintf(error->message, sizeof error->message, "the server is away");
    return TERRAIN_ERROR_IO;
  }
  TerrainLayout layout = initialised(terrain_init_layout);
  terrain_tile_layout(static_cast<const TerrainMap*>(world), index, &layout);
  return make_c_plane(layout, tile);
}

TEST(CTiles, AttachAndDetach) {
  const CMap world = c_world();
  TerrainTileIndex counts;
  TerrainRect samples;
  ASSERT_EQ(terrain_tile_counts(world.get(), &counts), TERRAIN_OK);
  EXPECT_EQ(std::tie(counts.column, counts.row), std::tuple(3, 2));
  EXPECT_EQ(terrain_tile_samples(world.get(), {3, 0}, &samples), TERRAIN_OUTSIDE);
  ASSERT_EQ(terrain_tile_samples(world.get(), {1, 0}, &samples), TERRAIN_OK);
  EXPECT_EQ(std::tie(samples.column, samples.row, samples.columns), std::tuple(16, 0, 17));

  TerrainMap* tile = nullptr;
  ASSERT_EQ(plane_tile(world.get(), {1, 0}, &tile, nullptr), TERRAIN_OK);
  EXPECT_EQ(terrain_attach(world.get(), {0, 0}, tile, nullptr), TERRAIN_ERROR_INVALID);
  EXPECT_EQ(terrain_attach(world.get(), {1, 0}, world.get(), nullptr), TERRAIN_ERROR_INVALID);
  EXPECT_EQ(terrain_attach(world.get(), {1, 0}, tile, nullptr), TERRAIN_OK);
  terrain_destroy(tile);
  bool is_attached = false;
  ASSERT_EQ(terrain_is_attached(world.get(), {1, 0}, &is_attached), TERRAIN_OK);
  EXPECT_TRUE(is_attached);
  EXPECT_EQ(c_height(world, 20, 10), 70);

  float height = 0;
  ASSERT_EQ(terrain_detach(world.get(), {1, 0}, &tile, nullptr), TERRAIN_OK);
  EXPECT_EQ(c_height(CMap(tile), 20, 10), 70);
  EXPECT_EQ(terrain_height_at(world.get(), 20, 10, &height), TERRAIN_NOT_LOADED);
}

TEST(CStreaming, ACallbackMakesTilesAndItsErrorReachesTheGame) {
  const CMap pattern = c_world();
  const CMap world = c_world();
  TerrainStreamingOptions options = initialised(terrain_init_streaming_options);
  options.radius = 2;
  TerrainStreamer* streamer = nullptr;
  ASSERT_EQ(terrain_start_streamer(plane_tile, pattern.get(), &options, &streamer, nullptr),
            TERRAIN_OK);
  TerrainVec3d player = {24, 8, 0};
  TerrainStreamingStatus status;
  TerrainError error;
  EXPECT_EQ(terrain_update_streamer(streamer, world.get(), &player, 1, true, &status, &error),
            TERRAIN_OK);
  ASSERT_EQ(status.attached_count, 1U);
  EXPECT_EQ(std::tie(status.attached->column, status.attached->row), std::tuple(1, 0));
  EXPECT_EQ(c_height(world, 24, 8), 72);
  player.x = 40;
  EXPECT_EQ(terrain_update_streamer(streamer, world.get(), &player, 1, true, &status, &error),
            TERRAIN_ERROR_IO);
  EXPECT_NE(std::strstr(error.message, "the server is away"), nullptr) << error.message;
  terrain_destroy_streamer(streamer);
}

TEST(CStreaming, ASavedWorldStreamsBackAndSavesAgainWithItsEdits) {
  const std::string path = testing::TempDir() + "c_api_world.terrain";
  const std::string edited = testing::TempDir() + "c_api_edited.terrain";
  ASSERT_EQ(terrain_save(c_plane().get(), path.c_str(), 16, nullptr, nullptr), TERRAIN_OK);
  ASSERT_EQ(terrain_save_uncompressed(c_plane().get(), edited.c_str(), 16, nullptr, nullptr),
            TERRAIN_OK);
  EXPECT_LT(std::filesystem::file_size(path), std::filesystem::file_size(edited));
  TerrainBakedFile* file = nullptr;
  TerrainMap* map = nullptr;
  ASSERT_EQ(terrain_open_file(path.c_str(), nullptr, &file, nullptr), TERRAIN_OK);
  ASSERT_EQ(terrain_read_tile(file, {1, 1}, &map, nullptr), TERRAIN_OK);
  EXPECT_EQ(c_height(CMap(map), 20, 20), 100);
  ASSERT_EQ(terrain_empty_world(file, &map, nullptr), TERRAIN_OK);
  const CMap world(map);
  EXPECT_EQ(terrain_line_of_sight(map, {1, 1, 900}, {30, 30, 900}), TERRAIN_CLEAR);
  EXPECT_EQ(terrain_line_of_sight(map, {1, 1, 900}, {30, 30, 0}), TERRAIN_NOT_LOADED);

  TerrainStreamingOptions options = initialised(terrain_init_streaming_options);
  options.radius = 2;
  options.use_thread = 0;
  TerrainStreamer* streamer = nullptr;
  const TerrainVec3d player = {8, 8, 0};
  const float peak = 500;
  ASSERT_EQ(terrain_stream_file(file, &options, &streamer, nullptr), TERRAIN_OK);
  EXPECT_EQ(terrain_update_streamer(streamer, world.get(), &player, 1, false, nullptr, nullptr),
            TERRAIN_OK);
  EXPECT_EQ(terrain_set_heights(world.get(), {8, 8, 1, 1}, &peak, 1, nullptr, nullptr), TERRAIN_OK);
  EXPECT_EQ(terrain_save(world.get(), edited.c_str(), 0, file, nullptr), TERRAIN_OK);
  terrain_destroy_streamer(streamer);
  terrain_destroy_file(file);

  ASSERT_EQ(terrain_load(edited.c_str(), nullptr, &map, nullptr), TERRAIN_OK);
  const CMap whole(map);
  EXPECT_EQ(c_height(whole, 8, 8), 500);
  EXPECT_EQ(c_height(whole, 20, 20), 100);
  std::remove(path.c_str());
  std::remove(edited.c_str());
}

}  // namespace
}  // namespace terrain::test
