// What the C interface does with arguments that are null, uninitialised, old, new or wrong.
#include <array>
#include <cstdio>
#include <cstring>
#include <limits>
#include <set>
#include <utility>

#include "c_api/c_map.hpp"

namespace terrain::test {
namespace {

template <class T, class... Others>
constexpr bool is_one_of = (std::is_same_v<T, Others> || ...);

/// The pointers that may be null in any function.
template <class T>
constexpr bool is_optional =
    is_one_of<T, TerrainError*, TerrainDirtyRegion*, TerrainStreamingStatus*,
              const TerrainAllocator*, const TerrainLoadOptions*, const TerrainBatchOptions*,
              const TerrainGroundOptions*, const TerrainCastOptions*,
              const TerrainStreamingOptions*, const TerrainCharacterSettings*,
              const TerrainFootOptions*, const TerrainPoseOptions*, const TerrainEnvironment*,
              const TerrainBallSettings*>;

/// Calls a function once for each pointer or array that it needs, with that one null.
class NullArguments : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(terrain_save(map_.get(), path_.c_str(), 16, nullptr, nullptr), TERRAIN_OK);
    ASSERT_EQ(terrain_open_file(path_.c_str(), nullptr, &file_, nullptr), TERRAIN_OK);
    ASSERT_EQ(terrain_stream_file(file_, nullptr, &streamer_, nullptr), TERRAIN_OK);
    ASSERT_EQ(terrain_create_props(map_.get(), nullptr, &props_, nullptr), TERRAIN_OK);
    prop_.half_extents = {1, 1, 1};
  }

  void TearDown() override {
    terrain_destroy_props(props_);
    terrain_destroy_streamer(streamer_);
    terrain_destroy_file(file_);
    std::remove(path_.c_str());
  }

  /// `may_be_null` is the place of a further optional parameter.
  template <class Returned, class... Parameters>
  void expect_refusals(Returned (*function)(Parameters...), int may_be_null = -1) {
    const std::array<bool, sizeof...(Parameters)> needed = {
        (std::is_pointer_v<Parameters> ||
         is_one_of<Parameters, TerrainInput, TerrainOutput>)&&!is_optional<Parameters>...};
    ++functions_;
    for (int null = 0; null < std::ssize(needed); ++null) {
      if (needed[null] && null != may_be_null) {
        scratch_ = {};
        expect_null_status(call(function, null, std::index_sequence_for<Parameters...>()), null);
      }
    }
  }

  template <class... Functions>
  void expect_each_to_refuse(Functions... functions) {
    (expect_refusals(functions), ...);
  }

 private:
  template <class Returned, class... Parameters, std::size_t... places>
  Returned call(Returned (*function)(Parameters...), std::size_t null,
                std::index_sequence<places...> /*all*/) {
    return function(argument<Parameters>(places == null)...);
  }

  void expect_null_status(std::int64_t status, int place) const {
    EXPECT_EQ(status, TERRAIN_ERROR_NULL)
        << "function " << functions_ << ", parameter " << place + 1;
  }

  template <class T>
  T argument(bool null) {
    if constexpr (std::is_same_v<T, TerrainInput>) {
      return {null ? nullptr : scratch_.data(), TERRAIN_F64, 0};
    } else if constexpr (std::is_same_v<T, TerrainOutput>) {
      return {null ? nullptr : scratch_.data(), 0};
    } else if constexpr (std::is_pointer_v<T>) {
      return null || is_optional<T> ? nullptr : pointer<T>();
    } else if constexpr (std::is_same_v<T, std::size_t>) {
      return 1;
    } else {
      return {};
    }
  }

  template <class T>
  T pointer() {
    if constexpr (is_one_of<T, TerrainMap*, const TerrainMap*>) {
      return map_.get();
    } else if constexpr (std::is_same_v<T, const TerrainBakedFile*>) {
      return file_;
    } else if constexpr (std::is_same_v<T, TerrainStreamer*>) {
      return streamer_;
    } else if constexpr (is_one_of<T, TerrainProps*, const TerrainProps*>) {
      return props_;
    } else if constexpr (is_one_of<T, TerrainProp*, const TerrainProp*>) {
      return &prop_;
    } else if constexpr (std::is_same_v<T, const TerrainLayout*>) {
      return &layout_;
    } else if constexpr (std::is_same_v<T, const char*>) {
      return path_.c_str();
    } else if constexpr (std::is_same_v<T, TerrainTileSource>) {
      return [](auto...) -> TerrainStatus { return TERRAIN_ERROR_IO; };
    } else {
      return static_cast<T>(static_cast<void*>(scratch_.data()));
    }
  }

  std::string path_ = testing::TempDir() + "c_api_nulls.terrain";
  TerrainLayout layout_ = c_layout(33, 33);
  CMap map_ = c_plane();
  TerrainBakedFile* file_ = nullptr;
  TerrainStreamer* streamer_ = nullptr;
  TerrainProps* props_ = nullptr;
  TerrainProp prop_ = initialised(terrain_init_prop);
  std::array<double, 64> scratch_ = {};
  int functions_ = 0;
};

TEST_F(NullArguments, AreRefusedByEveryFunction) {
  expect_each_to_refuse(
      terrain_cap_simd_target, terrain_init_character_settings, terrain_place_character,
      terrain_move_character, terrain_move_characters, terrain_check_character,
      terrain_init_foot_options, terrain_place_feet, terrain_init_pose_options,
      terrain_resting_pose, terrain_init_ground_options, terrain_closest_point, terrain_ground,
      terrain_ground_points, terrain_rest_at, terrain_raycast, terrain_cast_sphere,
      terrain_cast_capsule, terrain_line_of_sight, terrain_raycasts, terrain_cast_spheres,
      terrain_cast_capsules, terrain_lines_of_sight, terrain_overlap_sphere,
      terrain_overlap_capsule, terrain_height_range_in, terrain_triangles_in_box,
      terrain_set_heights, terrain_read_heights, terrain_set_samples, terrain_read_samples,
      terrain_set_holes, terrain_read_holes, terrain_set_hole, terrain_set_materials,
      terrain_read_materials, terrain_load_holes, terrain_load_materials, terrain_set_layer,
      terrain_read_layer, terrain_layer_at, terrain_plane_through, terrain_plane_from_normal,
      terrain_signed_distance, terrain_is_on_plane, terrain_closest_point_on_plane,
      terrain_height_in_triangle, terrain_weights_in_triangle, terrain_init_load_options,
      terrain_load, terrain_init_layout, terrain_from_samples, terrain_layout, terrain_sample_type,
      terrain_extent, terrain_memory_bytes, terrain_height_range, terrain_sample_height,
      terrain_height_at, terrain_surface_at, terrain_height_at_f, terrain_surface_at_f,
      terrain_slope_at, terrain_slope_of, terrain_triangle_at, terrain_triangle_of,
      terrain_smooth_normal_at, terrain_bilinear_height_at, terrain_nearest_height_at,
      terrain_init_batch_options, terrain_heights_at, terrain_surfaces_at,
      terrain_bilinear_heights_at, terrain_nearest_heights_at, terrain_tiled, terrain_tile_counts,
      terrain_tile_samples, terrain_tile_layout, terrain_is_attached, terrain_attach,
      terrain_detach, terrain_open_file, terrain_empty_world, terrain_read_tile,
      terrain_init_streaming_options, terrain_stream_file, terrain_update_streamer);
  expect_each_to_refuse(terrain_init_cast_options, terrain_raycast_with, terrain_cast_sphere_with,
                        terrain_cast_capsule_with, terrain_line_of_sight_with,
                        terrain_raycasts_with, terrain_cast_spheres_with,
                        terrain_cast_capsules_with, terrain_lines_of_sight_with);
  expect_each_to_refuse(terrain_georeference, terrain_wrap_longitude, terrain_step_length,
                        terrain_check_slopes, terrain_check_shapes);
  expect_each_to_refuse(terrain_fill_holes, terrain_fill_materials);
  expect_each_to_refuse(
      terrain_init_prop, terrain_create_props, terrain_clone_props, terrain_add_prop,
      terrain_find_prop, terrain_props_in_box, terrain_distance_to_prop, terrain_init_environment,
      terrain_place_character_with, terrain_move_character_with, terrain_move_characters_with,
      terrain_check_character_with, terrain_init_ball_settings);
  expect_refusals(terrain_move_prop, 3);
  expect_refusals(terrain_replace_prop, 3);
  expect_refusals(terrain_remove_prop, 2);
  expect_refusals(terrain_rest_on_prop, 6);
  expect_refusals(terrain_move_ball, 4);
  expect_refusals(terrain_move_balls, 5);
  expect_refusals(terrain_check_ball, 4);
  expect_refusals(terrain_build_mesh, 1);
  expect_refusals(terrain_align_to_ground, 2);
  expect_refusals(terrain_load_bytes, 2);
  expect_refusals(terrain_start_streamer, 1);
  expect_refusals(terrain_save, 3);
  expect_refusals(terrain_save_uncompressed, 3);
}

TEST(CArguments, EveryStatusHasAMessageOfItsOwn) {
  std::set<std::string> messages = {terrain_status_message(99)};
  for (TerrainStatus status = TERRAIN_ERROR_ARRAY; status <= TERRAIN_TOO_FAR; ++status) {
    EXPECT_TRUE(messages.insert(terrain_status_message(status)).second) << status;
  }
}

TEST(CArguments, AStructThatWasNeverInitialisedIsRefused) {
  const TerrainLoadOptions options = {};
  TerrainMap* map = nullptr;
  TerrainError error;
  EXPECT_EQ(terrain_load("map.png", &options, &map, &error), TERRAIN_ERROR_STRUCT_SIZE);
  EXPECT_NE(std::strstr(error.message, "terrain_init_"), nullptr) << error.message;
}

TEST(CArguments, AnOlderCallerGetsDefaultsAndIsNeverWrittenPastItsStruct) {
  TerrainLayout layout;
  std::memset(&layout, 0x55, sizeof layout);
  ASSERT_EQ(terrain_init_layout(&layout, offsetof(TerrainLayout, height_scale)), TERRAIN_OK);
  layout.columns = layout.rows = 3;
  const CMap map = c_plane(layout);
  EXPECT_EQ(c_height(map, 1, 1), 5);
  EXPECT_EQ(terrain_layout(map.get(), &layout), TERRAIN_OK);
  EXPECT_EQ(layout.up, 0x55555555);
}

TEST(CArguments, ANewerCallerIsRefusedOnlyIfItUsesANewField) {
  struct {
    TerrainLayout known;
    double added = 7;
  } layout;
  ASSERT_EQ(terrain_init_layout(&layout.known, sizeof layout), TERRAIN_OK);
  layout.known.columns = layout.known.rows = 3;
  EXPECT_EQ(c_height(c_plane(layout.known), 1, 1), 5);
  layout.added = 1;
  TerrainMap* map = nullptr;
  EXPECT_EQ(make_c_plane(layout.known, &map), TERRAIN_ERROR_STRUCT_SIZE);
}

TEST(CArguments, UnknownConstantsAreRefused) {
  TerrainLayout layout = c_layout(3, 3);
  layout.diagonal = 256;
  const CMap plane = c_plane();
  TerrainMap* map = plane.get();
  EXPECT_EQ(make_c_plane(layout, &map), TERRAIN_ERROR_INVALID);
  EXPECT_EQ(map, nullptr);
  layout.diagonal = TERRAIN_DIAGONAL_MAIN;
  EXPECT_EQ(terrain_tiled(&layout, TERRAIN_F64, 16, nullptr, &map, nullptr), TERRAIN_ERROR_INVALID);

  TerrainGroundOptions options = initialised(terrain_init_ground_options);
  options.mode = -1;
  TerrainGroundPoint point;
  EXPECT_EQ(terrain_ground(plane.get(), {}, &options, &point), TERRAIN_ERROR_INVALID);
  const std::uint8_t cut = 4;
  EXPECT_EQ(terrain_set_holes(plane.get(), {0, 0, 1, 1}, &cut, 1, nullptr, nullptr),
            TERRAIN_ERROR_INVALID);
  EXPECT_EQ(terrain_cap_simd_target("mmx", nullptr), TERRAIN_ERROR_INVALID);
}

TEST(CArguments, NumbersThatMakeNoSenseAreRefused) {
  const CMap map = c_plane();
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  TerrainHit hit;
  TerrainSurface rest;
  TerrainCharacterState state = {};
  const TerrainCharacterInput idle = {};
  TerrainCharacterSettings flat = initialised(terrain_init_character_settings);
  flat.height = 0;
  float degrees = 0;
  const std::array<std::int64_t, 8> statuses = {
      terrain_raycast(map.get(), {1, 1, 99}, {0, 0, nan}, &hit),
      terrain_cast_sphere(map.get(), {1, 1, 99}, -1, {0, 0, -1}, &hit),
      terrain_rest_at(map.get(), 1, 1, -1, &rest),
      terrain_slope_of(map.get(), {nan, 0, 1}, &degrees),
      terrain_place_character(map.get(), &flat, 1, 1, &state),
      terrain_move_character(map.get(), nullptr, &state, &idle, -1),
      terrain_move_characters(map.get(), nullptr, 1, &state, &idle, nan),
      terrain_move_characters(map.get(), &flat, 1, &state, &idle, 0.1)};
  for (std::size_t call = 0; call < statuses.size(); ++call) {
    EXPECT_EQ(statuses[call], TERRAIN_ERROR_INVALID) << "call " << call + 1;
  }
  ASSERT_EQ(terrain_slope_of(map.get(), {1, 0, 1}, &degrees), TERRAIN_OK);
  EXPECT_FLOAT_EQ(degrees, 45);
}

TEST(CArguments, ABatchWithAFaultyArrayWritesNothing) {
  const CMap map = c_plane();
  const std::array<double, 4> values = {};
  const TerrainInput sound = {values.data(), TERRAIN_F64, 0};
  std::array<float, 2> heights = {7, 7};
  for (const TerrainInput faulty :
       {TerrainInput{values.data(), TERRAIN_F32, 0}, TerrainInput{values.data(), TERRAIN_U16, 0},
        TerrainInput{values.data(), TERRAIN_F64, 4}, TerrainInput{values.data(), TERRAIN_F64, 12},
        TerrainInput{&values[1], TERRAIN_F64, static_cast<std::size_t>(-8)},
        TerrainInput{reinterpret_cast<const char*>(values.data()) + 1, TERRAIN_F64, 0}}) {
    EXPECT_EQ(terrain_heights_at(map.get(), 2, sound, faulty, {heights.data(), 0}, nullptr),
              TERRAIN_ERROR_ARRAY);
    EXPECT_EQ(terrain_heights_at(map.get(), 2, faulty, sound, {heights.data(), 0}, nullptr),
              TERRAIN_ERROR_ARRAY);
  }
  EXPECT_EQ(heights, (std::array<float, 2>{7, 7}));
  const TerrainInput none = {nullptr, TERRAIN_F32, 0};
  EXPECT_EQ(terrain_heights_at(map.get(), 0, none, none, {}, nullptr), 0);
}

TEST(CArguments, ALongMessageKeepsItsCauseAndWholeCharacters) {
  for (std::string path : {"", "x", "xx"}) {
    for (int count = 0; count < 600; ++count) {
      path.insert(0, "é/");
    }
    TerrainMap* map = nullptr;
    TerrainError error;
    EXPECT_EQ(terrain_load((path + ".png").c_str(), nullptr, &map, &error), TERRAIN_ERROR_IO);
    EXPECT_NE(std::strstr(error.message, ".png: "), nullptr) << error.message;
    EXPECT_NE(error.message[0] & 0xC0, 0x80);
  }
}

}  // namespace
}  // namespace terrain::test
