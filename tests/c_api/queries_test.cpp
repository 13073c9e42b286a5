// Every query gives through C the bits that it gives in C++.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <sstream>

#include "c_api/c_map.hpp"
#include "support/digest.hpp"
#include "support/probes.hpp"
#include "terrain/terrain.hpp"

namespace terrain::test {
namespace {

/// Several of the chunks in which batches are converted, and a part of one.
constexpr std::size_t shot_count = 300;

template <class Vector>
Vec3d wide(const Vector& vector) {
  if constexpr (std::is_aggregate_v<Vector>) {
    return {vector.x, vector.y, vector.z};
  } else {
    return {vector.x(), vector.y(), vector.z()};
  }
}

TerrainVec3d c_vector(const Vec3d& vector) { return {vector.x(), vector.y(), vector.z()}; }

int c_status(Status status) {
  return status == Status::invalid ? TERRAIN_ERROR_INVALID : static_cast<int>(status);
}

/// A hash of the fields, which have the same names in both languages.
template <class T>
std::uint64_t fields_of(const T& value) {
  Digest hash;
  if constexpr (std::is_arithmetic_v<T>) {
    hash.add(value);
  } else if constexpr (requires { value.corners; }) {
    hash.add(wide(value.corners[0]), wide(value.corners[1]), wide(value.corners[2]), value.id,
             value.material);
  } else if constexpr (requires { value.lowest; }) {
    hash.add(value.lowest, value.highest);
  } else if constexpr (requires { value.height; }) {
    hash.add(value.height, wide(value.normal), value.triangle, value.material);
  } else if constexpr (requires { value.fraction; }) {
    hash.add(double{value.fraction}, value.started_inside);
  } else if constexpr (requires { value.distance; }) {
    hash.add(double{value.distance});
  } else if constexpr (requires { value.depth; }) {
    hash.add(value.depth);
  } else {
    hash.add(wide(value));
  }
  if constexpr (requires { value.point; }) {
    hash.add(wide(value.point), wide(value.normal), value.triangle, value.material);
  }
  return hash.value();
}

template <class Out, class Value>
bool same(TerrainStatus status, const Out& result, const Answer<Value>& expected) {
  if constexpr (requires { result.status; }) {
    if (result.status != status) {
      return false;
    }
  }
  return status == c_status(expected.status()) &&
         (!expected || fields_of(result) == fields_of(*expected));
}

template <class Value, class Out, class Function, class... Arguments>
bool gives(const Answer<Value>& expected, Out result, Function function, Arguments... arguments) {
  const TerrainStatus status = function(arguments..., &result);
  return same(status, result, expected);
}

/// A rough map with voids and materials, behind both interfaces, and random shots at it.
class CQueries : public testing::Test {
 protected:
  void SetUp() override {
    TerrainLayout layout = c_layout(22, 15);
    layout.spacing_x = 1.5;
    layout.spacing_y = 0.75;
    layout.origin_x = 1000;
    layout.origin_y = -200;
    layout.height_scale = 2;
    layout.height_offset = 5;
    layout.diagonal = TERRAIN_DIAGONAL_CHECKER;
    layout.up = TERRAIN_UP_Y;
    const TestMap source =
        random_map({.layout = {22, 15, 1.5, 0.75, 1000, -200, 2, 5, Diagonal::checker, UpAxis::y},
                    .voids = true});
    layout.height_scale = source.layout.height_scale;
    layout.height_offset = source.layout.height_offset;
    terrain_ = source.build();
    ASSERT_EQ(terrain_from_samples(&layout, TERRAIN_F32, source.samples.data(),
                                   source.samples.size(), nullptr, &map_, nullptr),
              TERRAIN_OK);
    const std::vector<std::uint8_t> materials(100, 9);
    ASSERT_TRUE(set_materials(terrain_, {2, 2, 10, 10}, materials));
    ASSERT_EQ(terrain_set_materials(map_, {2, 2, 10, 10}, materials.data(), 100, nullptr, nullptr),
              TERRAIN_OK);

    Random random(7);
    for (std::size_t index = 0; index < shot_count; ++index) {
      const Shot shot = random_shot(source, random);
      shots_.push_back({source.swap_up(shot.a), source.swap_up(shot.b), shot.radius,
                        source.swap_up(shot.delta)});
    }
    shots_.back().a.x() = std::nan("");
  }

  void TearDown() override { terrain_destroy(map_); }

  TerrainInput input(const double* first) const { return {first, TERRAIN_F64, sizeof(shots_[0])}; }

  /// That a batch counted its misses, and that `ask(shot)` gives each of its results.
  template <class Out, class Ask>
  void expect_batch(TerrainMisses misses, const std::vector<Out>& results, Ask ask) const {
    TerrainMisses expected = 0;
    for (std::size_t index = 0; index < shot_count; ++index) {
      ASSERT_TRUE(same(results[index].status, results[index], ask(shots_[index]))) << index;
      expected += results[index].status == TERRAIN_OK ? 0 : 1;
    }
    EXPECT_EQ(misses, expected);
    EXPECT_LT(misses, 270);
  }

  Terrain terrain_;
  TerrainMap* map_ = nullptr;
  std::vector<Shot> shots_;
};

TEST_F(CQueries, SurfaceQueriesAgree) {
  for (const Shot& shot : shots_) {
    const double x = shot.a.x();
    const double y = shot.a.z();
    const auto near_x = static_cast<float>(x);
    const auto near_y = static_cast<float>(y);
    const auto surface = surface_at(terrain_, x, y);
    ASSERT_TRUE(gives(surface, TerrainSurface{}, terrain_surface_at, map_, x, y));
    ASSERT_TRUE(gives(surface_at(terrain_, near_x, near_y), TerrainSurface{}, terrain_surface_at_f,
                      map_, near_x, near_y));
    ASSERT_TRUE(gives(height_at(terrain_, x, y), 0.F, terrain_height_at, map_, x, y));
    ASSERT_TRUE(
        gives(height_at(terrain_, near_x, near_y), 0.F, terrain_height_at_f, map_, near_x, near_y));
    ASSERT_TRUE(gives(slope_at(terrain_, x, y), 0.F, terrain_slope_at, map_, x, y));
    ASSERT_TRUE(
        gives(bilinear_height_at(terrain_, x, y), 0.F, terrain_bilinear_height_at, map_, x, y));
    ASSERT_TRUE(
        gives(nearest_height_at(terrain_, x, y), 0.F, terrain_nearest_height_at, map_, x, y));
    ASSERT_TRUE(gives(smooth_normal_at(terrain_, x, y), TerrainVec3{}, terrain_smooth_normal_at,
                      map_, x, y));
    ASSERT_TRUE(
        gives(triangle_at(terrain_, x, y), TerrainTriangle{}, terrain_triangle_at, map_, x, y));
    ASSERT_TRUE(gives(triangle_of(terrain_, surface.value_or_nan().triangle), TerrainTriangle{},
                      terrain_triangle_of, map_, surface.value_or_nan().triangle));
    ASSERT_TRUE(gives(rest_at(terrain_, x, y, shot.radius), TerrainSurface{}, terrain_rest_at, map_,
                      x, y, shot.radius));
    ASSERT_TRUE(gives(height_range_in(terrain_, {x, y, x + 3, y + 2}), TerrainHeightRange{},
                      terrain_height_range_in, map_, TerrainExtent{x, y, x + 3, y + 2}));
  }
  TerrainSurface used;
  std::memset(&used, 0x55, sizeof used);
  EXPECT_EQ(terrain_surface_at(map_, 0, 0, &used), TERRAIN_OUTSIDE);
  EXPECT_EQ(std::ranges::count(used.reserved, 0), std::ssize(used.reserved));
  float height = 0;
  EXPECT_EQ(terrain_height_at(map_, 0, 0, &height), TERRAIN_OUTSIDE);
  EXPECT_TRUE(std::isnan(height));
}

TEST_F(CQueries, CollisionQueriesAgree) {
  TerrainGroundOptions options = initialised(terrain_init_ground_options);
  options.mode = TERRAIN_GROUND_VERTICAL;
  options.radius = 0.5F;
  options.max_distance = 4;
  for (const auto& [a, b, radius, delta] : shots_) {
    const auto [c_a, c_b, c_delta] = std::array{c_vector(a), c_vector(b), c_vector(delta)};
    ASSERT_TRUE(
        gives(raycast(terrain_, a, delta), TerrainHit{}, terrain_raycast, map_, c_a, c_delta));
    ASSERT_TRUE(gives(cast_sphere(terrain_, a, radius, delta), TerrainHit{}, terrain_cast_sphere,
                      map_, c_a, radius, c_delta));
    ASSERT_TRUE(gives(cast_capsule(terrain_, a, b, radius, delta), TerrainHit{},
                      terrain_cast_capsule, map_, c_a, c_b, radius, c_delta));
    ASSERT_TRUE(gives(overlap_sphere(terrain_, a, radius), TerrainOverlap{}, terrain_overlap_sphere,
                      map_, c_a, radius));
    ASSERT_TRUE(gives(overlap_capsule(terrain_, a, b, radius), TerrainOverlap{},
                      terrain_overlap_capsule, map_, c_a, c_b, radius));
    ASSERT_TRUE(
        gives(closest_point(terrain_, a), TerrainGroundPoint{}, terrain_closest_point, map_, c_a));
    ASSERT_TRUE(gives(ground(terrain_, a, {GroundMode::vertical, 0.5F, 4}), TerrainGroundPoint{},
                      terrain_ground, map_, c_a, &options));
    ASSERT_EQ(terrain_line_of_sight(map_, c_a, c_b),
              c_status(line_of_sight(terrain_, a, b).status));
  }
}

TEST_F(CQueries, CollisionBatchesReadTheCallersStructs) {
  const TerrainInput as = input(shots_[0].a.data());
  const TerrainInput bs = input(shots_[0].b.data());
  const TerrainInput deltas = input(shots_[0].delta.data());
  std::vector<TerrainHit> hits(shot_count);
  expect_batch(terrain_raycasts(map_, shot_count, as, deltas, hits.data()), hits,
               [&](const Shot& shot) { return raycast(terrain_, shot.a, shot.delta); });
  expect_batch(terrain_cast_spheres(map_, shot_count, as, 0.4F, deltas, hits.data()), hits,
               [&](const Shot& shot) { return cast_sphere(terrain_, shot.a, 0.4F, shot.delta); });
  expect_batch(
      terrain_cast_capsules(map_, shot_count, as, bs, 0.4F, deltas, hits.data()), hits,
      [&](const Shot& shot) { return cast_capsule(terrain_, shot.a, shot.b, 0.4F, shot.delta); });

  std::vector<std::int8_t> sights(shot_count);
  EXPECT_GT(terrain_lines_of_sight(map_, shot_count, as, bs, sights.data()), 0);
  std::vector<Vec3> floats;
  for (std::size_t index = 0; index < shot_count; ++index) {
    ASSERT_EQ(sights[index],
              c_status(line_of_sight(terrain_, shots_[index].a, shots_[index].b).status));
    floats.emplace_back(shots_[index].a.cast<float>());
  }
  std::vector<TerrainGroundPoint> points(shot_count);
  expect_batch(terrain_ground_points(map_, shot_count, {floats.data(), TERRAIN_F32, 0}, nullptr,
                                     points.data()),
               points, [&](const Shot& shot) { return ground(terrain_, shot.a.cast<float>()); });
}

TEST_F(CQueries, SurfaceBatchesMarkMissesAsAsked) {
  const TerrainInput xs = input(&shots_[0].a.x());
  const TerrainInput ys = input(&shots_[0].a.z());
  std::vector<std::int8_t> statuses(shot_count);
  TerrainBatchOptions options = initialised(terrain_init_batch_options);
  options.fallback = -7;
  options.statuses = statuses.data();
  std::vector<float> heights(shot_count);
  const auto expect_heights = [&](TerrainMisses misses,
                                  Answer<float> (*single)(const Terrain&, double, double)) {
    for (std::size_t index = 0; index < shot_count; ++index) {
      const Answer<float> height = single(terrain_, shots_[index].a.x(), shots_[index].a.z());
      ASSERT_EQ(heights[index], height.value_or(-7));
      ASSERT_EQ(statuses[index], c_status(height.status()));
      misses -= height ? 0 : 1;
    }
    EXPECT_EQ(misses, 0);
  };
  const TerrainOutput out = {heights.data(), 0};
  expect_heights(terrain_heights_at(map_, shot_count, xs, ys, out, &options), height_at);
  expect_heights(terrain_bilinear_heights_at(map_, shot_count, xs, ys, out, &options),
                 bilinear_height_at);
  expect_heights(terrain_nearest_heights_at(map_, shot_count, xs, ys, out, &options),
                 nearest_height_at);
}

TEST_F(CQueries, NormalsGoIntoTheCallersStructs) {
  std::vector<TerrainSurface> surfaces(shot_count);
  ASSERT_GT(terrain_surfaces_at(map_, shot_count, input(&shots_[0].a.x()), input(&shots_[0].a.z()),
                                {&surfaces[0].height, sizeof surfaces[0]},
                                {&surfaces[0].normal, sizeof surfaces[0]}, nullptr),
            0);
  for (std::size_t index = 0; index < shot_count; ++index) {
    const auto expected = surface_at(terrain_, shots_[index].a.x(), shots_[index].a.z());
    const TerrainSurface& found = surfaces[index];
    ASSERT_TRUE(expected ? found.height == expected->height &&
                               wide(found.normal) == wide(expected->normal)
                         : std::isnan(found.height));
  }
}

TEST_F(CQueries, TrianglesInABoxFillWhatRoomThereIs) {
  std::vector<Triangle> expected(400);
  const std::size_t total =
      *triangles_in_box(terrain_, {1003, -1e3, -198}, {1015, 1e3, -192}, expected);
  ASSERT_GT(total, 50U);
  for (const std::size_t capacity : {0, 1, 50, 400}) {
    std::vector<TerrainTriangle> triangles(capacity);
    std::size_t count = 0;
    ASSERT_EQ(terrain_triangles_in_box(map_, {1003, -1e3, -198}, {1015, 1e3, -192},
                                       triangles.data(), capacity, &count),
              TERRAIN_OK);
    EXPECT_EQ(count, total);
    for (std::size_t index = 0; index < std::min(total, capacity); ++index) {
      ASSERT_EQ(fields_of(triangles[index]), fields_of(expected[index]));
    }
  }
}

TEST_F(CQueries, ASavedMeshHasTheBytesThatCppWrites) {
  const std::string path = testing::TempDir() + "c_queries_mesh.ply";
  const TerrainRect cells = {1, 2, 9, 7};
  ASSERT_EQ(terrain_save_mesh(map_, TERRAIN_MESH_PLY, path.c_str(), &cells, nullptr), TERRAIN_OK);
  EXPECT_EQ(terrain_save_mesh(map_, 3, path.c_str(), nullptr, nullptr), TERRAIN_ERROR_INVALID);
  EXPECT_EQ(terrain_save_mesh(map_, 0, nullptr, nullptr, nullptr), TERRAIN_ERROR_NULL);
  std::string expected;
  const auto append = [&](std::string_view bytes) {
    expected += bytes;
    return Result<void>();
  };
  ASSERT_TRUE(write_mesh(terrain_, MeshFormat::ply, append, {.cells = GridRect{1, 2, 9, 7}}));
  std::ostringstream saved;
  saved << std::ifstream(path, std::ios::binary).rdbuf();
  EXPECT_EQ(saved.str(), expected);
  std::filesystem::remove(path);
}

TEST_F(CQueries, MeshesAgree) {
  const auto expected =
      build_mesh(terrain_, {.cells = GridRect{1, 2, 9, 7}, .origin = {1000, 0, 0}});
  const TerrainRect cells = {1, 2, 9, 7};
  TerrainMesh* mesh = nullptr;
  ASSERT_EQ(terrain_build_mesh(map_, &cells, {1000, 0, 0}, &mesh, nullptr), TERRAIN_OK);
  EXPECT_EQ(std::vector(mesh->indices, mesh->indices + mesh->index_count), expected->indices);
  ASSERT_EQ(mesh->vertex_count, expected->positions.size());
  EXPECT_EQ(wide(mesh->positions[20]), wide(expected->positions[20]));
  EXPECT_EQ(wide(mesh->normals[20]), wide(expected->normals[20]));
  terrain_destroy_mesh(mesh);
}

template <class State>
std::uint64_t motion_of(const State& state) {
  return digest(wide(state.position), wide(state.velocity), wide(state.drift),
                wide(state.ground_normal), state.triangle, state.material, state.underground,
                state.carried, state.blocked, state.crushed, state.landed, state.landing_speed);
}

TEST_F(CQueries, CharactersAgreeSinglyAndInCrowds) {
  const CharacterSettings settings{0.4F, 1.7F, 38, 0.2F, 0.25F, 12, 3, 6, 15, false, 0.5F};
  const TerrainCharacterSettings c_settings{
      sizeof c_settings,  0.4F, 1.7F, 38, 0.2F, 0.25F, 12, 3, 6, 15, 0, 0.5F, 0.2F, 0.75F, 0.5F,
      settings.water_drag};
  std::vector<CharacterState> expected(shot_count);
  std::vector<TerrainCharacterState> crowd(shot_count);
  for (std::size_t index = 0; index < shot_count; ++index) {
    expected[index].position = shots_[index].a;
    crowd[index].position = c_vector(shots_[index].a);
  }
  const double floor_height = terrain_.height_range()->lowest + 1;
  const std::array planes = {ContactPlane{{0, 1e3, 0}, {0, -1, 0}},
                             ContactPlane{{0, floor_height, 0}, {0, 1, 0}, {1, 0, 0}, 5}};
  const std::array c_planes = {
      TerrainContactPlane{{0, 1e3, 0}, {0, -1, 0}, {}, 0, {}},
      TerrainContactPlane{{0, floor_height, 0}, {0, 1, 0}, {1, 0, 0}, 5, {}}};
  const std::array stances = {"airborne", "grounded", "sliding"};
  std::array<int, 4> seen = {};
  for (int tick = 0; tick < 12; ++tick) {
    const float push = tick == 5 ? 2 : 0;
    const CharacterInput input{{2, 0, 1}, tick == 8, {0, 0, push}, planes};
    const std::vector inputs(
        shot_count,
        TerrainCharacterInput{{2, 0, 1}, {0, 0, push}, c_planes.data(), 2, tick == 8, {}});
    std::vector<TerrainCharacterState> singles = crowd;
    ASSERT_EQ(
        terrain_move_characters(map_, &c_settings, shot_count, crowd.data(), inputs.data(), 0.1),
        1);
    for (std::size_t index = 0; index + 1 < shot_count; ++index) {
      const CharacterState& next = expected[index] =
          move_character(terrain_, settings, expected[index], input, 0.1);
      const TerrainCharacterState& state = crowd[index];
      ASSERT_EQ(terrain_move_character(map_, &c_settings, &singles[index], &inputs[index], 0.1),
                TERRAIN_OK);
      ASSERT_EQ(motion_of(singles[index]), motion_of(next));
      ASSERT_EQ(motion_of(state), motion_of(next));
      ASSERT_EQ(state.on_plane ? static_cast<int>(state.plane) : -1, next.plane);
      ASSERT_EQ(stances.at(state.stance), name_of(next.stance));
      TerrainCharacterBytes bytes;
      TerrainCharacterState restored;
      ASSERT_EQ(terrain_character_to_bytes(&state, &bytes), TERRAIN_OK);
      ASSERT_EQ(std::bit_cast<CharacterBytes>(bytes), to_bytes(next));
      ASSERT_EQ(terrain_character_from_bytes(&bytes, &restored), TERRAIN_OK);
      ASSERT_EQ(motion_of(restored), motion_of(state));
      ++seen[state.on_plane ? 3 : state.stance];
    }
  }
  EXPECT_EQ(std::count(seen.begin(), seen.end(), 0), 0);
  const TerrainCharacterInput idle = {};
  TerrainError error;
  EXPECT_EQ(crowd.back().status, TERRAIN_ERROR_INVALID);
  EXPECT_EQ(terrain_check_character(map_, nullptr, &crowd.back(), &idle, 0.1, &error),
            TERRAIN_ERROR_INVALID);
  EXPECT_EQ(error.message, why_invalid(terrain_, {}, expected.back()));
}

TEST(CPosing, FeetWheelsAndPropsFitAPlane) {
  const CMap plane = c_plane();
  const std::array<TerrainVec3d, 2> soles = {{{10.1, 10, 50}, {9.9, 10, 50}}};
  std::array<TerrainFoothold, 2> feet;
  float drop = 0;
  ASSERT_EQ(
      terrain_place_feet(plane.get(), {10, 10, 50}, 2, soles.data(), nullptr, feet.data(), &drop),
      TERRAIN_OK);
  EXPECT_NEAR(feet[0].target.z, 50.2, 1e-4);
  EXPECT_NEAR(feet[1].target.z, 49.8, 1e-4);
  EXPECT_NEAR(drop, 0.2, 1e-4);

  const std::array<TerrainVec3, 3> wheels = {{{1, 0, 0}, {-1, 1, 0}, {-1, -1, 0}}};
  std::array<float, 3> gaps = {9, 9, 9};
  TerrainPoseOptions options = initialised(terrain_init_pose_options);
  options.gaps = gaps.data();
  TerrainRestingPose pose;
  ASSERT_EQ(terrain_resting_pose(plane.get(), 10, 10, {1, 0, 0}, 3, wheels.data(), &options, &pose),
            TERRAIN_OK);
  EXPECT_NEAR(pose.position.z, 50, 1e-3);
  EXPECT_NEAR(pose.normal.y, -3 / std::sqrt(14), 1e-4);
  EXPECT_NEAR(gaps[2], 0, 1e-3);

  const TerrainVec3d heading = {1, 0, 0};
  TerrainRotation tilt;
  ASSERT_EQ(terrain_align_to_ground(plane.get(), {-2, -3, 1}, &heading, &tilt), TERRAIN_OK);
  EXPECT_NEAR(tilt.z, pose.tilt.z, 1e-4);
  ASSERT_EQ(terrain_align_to_ground(plane.get(), {1, 0, std::sqrt(3)}, nullptr, &tilt), TERRAIN_OK);
  EXPECT_NEAR(tilt.y, (std::sqrt(6) - std::sqrt(2)) / 4, 1e-6);  // The sine of half of 30°.
}

TEST(CGeometry, PlanesAndTrianglesGiveTheWorkedAnswers) {
  TerrainPlane plane;
  ASSERT_EQ(terrain_plane_through({5, 6, 7}, {6, 5, 4}, {1, 2, 3}, &plane), TERRAIN_OK);
  double distance = 0;
  TerrainVec3d closest;
  bool is_on = false;
  ASSERT_EQ(terrain_signed_distance(plane, {2, 5, -3}, &distance), TERRAIN_OK);
  ASSERT_EQ(terrain_closest_point_on_plane(plane, {2, 5, -3}, &closest), TERRAIN_OK);
  ASSERT_EQ(terrain_is_on_plane(plane, closest, 0, &is_on), TERRAIN_OK);
  EXPECT_NEAR(distance, 11 / std::sqrt(6), 1e-12);
  EXPECT_LT((wide(closest) - Vec3d(23. / 6, 4. / 3, -7. / 6)).norm(), 1e-12);
  EXPECT_TRUE(is_on);
  EXPECT_EQ(terrain_plane_from_normal({0, 0, 0}, 1, &plane), TERRAIN_ERROR_INVALID);

  double height = 0;
  TerrainVec3d weights;
  ASSERT_EQ(terrain_height_in_triangle({0, 0, 0}, {4, 0, 8}, {0, 4, 4}, {1, 2, 0}, TERRAIN_AXIS_Z,
                                       &height),
            TERRAIN_OK);
  ASSERT_EQ(terrain_weights_in_triangle({0, 0, 0}, {4, 0, 8}, {0, 4, 4}, {1, 2, 0}, TERRAIN_AXIS_Z,
                                        &weights),
            TERRAIN_OK);
  EXPECT_EQ(height, 4);
  EXPECT_EQ(wide(weights), Vec3d(0.25, 0.25, 0.5));
  EXPECT_EQ(terrain_height_in_triangle({}, {1, 0, 0}, {0, 1, 0}, {}, 3, &height),
            TERRAIN_ERROR_INVALID);
}

}  // namespace
}  // namespace terrain::test
