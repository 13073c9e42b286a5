#include "terrain/mesh.hpp"

#include <Eigen/Geometry>
#include <algorithm>

#include "support/assertions.hpp"
#include "support/oracle.hpp"
#include "terrain/resampling.hpp"

namespace terrain::test {
namespace {

void expect_equal_meshes(const Mesh<float>& actual, const Mesh<float>& expected) {
  EXPECT_TRUE(actual.positions == expected.positions);
  EXPECT_TRUE(actual.normals == expected.normals);
  EXPECT_EQ(actual.indices, expected.indices);
}

TEST(Mesh, HoldsTheOraclesTrianglesCounterClockwiseFromAbove) {
  Tally tally(0.08);
  Random random(1);
  for (const TestMap& map : assorted_maps()) {
    SCOPED_TRACE(map.name);
    const Oracle oracle(map);
    const int cells_in_row = map.layout.columns - 1;
    GridRect cells{random.below(cells_in_row) / 2, random.below(map.layout.rows - 1) / 2};
    cells.columns = 1 + random.below(cells_in_row - cells.column);
    cells.rows = 1 + random.below(map.layout.rows - 1 - cells.row);
    const auto mesh = build_mesh<double>(map.build(), {.cells = cells});
    ASSERT_TRUE(mesh);

    std::size_t index = 0;
    for (const Facet& facet : oracle.facets()) {
      const int column = static_cast<int>(facet.id / 2) % cells_in_row - cells.column;
      const int row = static_cast<int>(facet.id / 2) / cells_in_row - cells.row;
      if (!tally.admits(column >= 0 && column < cells.columns && row >= 0 && row < cells.rows)) {
        continue;
      }
      std::array<Vec3d, 3> corners;
      for (Vec3d& corner : corners) {
        corner = mesh->positions.at(mesh->indices.at(index++));
      }
      ASSERT_GT(map.swap_up((corners[1] - corners[0]).cross(corners[2] - corners[0])).z(), 0);
      ASSERT_TRUE(std::is_permutation(corners.begin(), corners.end(), facet.corners.begin(),
                                      [&](const Vec3d& a, const Vec3d& b) {
                                        return a == b ||
                                               (map.swap_up(a) - b).norm() <= 2 * oracle.rounding();
                                      }))
          << facet.id;
    }
    EXPECT_EQ(mesh->indices.size(), index);
  }
}

TEST(Mesh, HasNoUnusedVertexAndTheSmoothNormalAtEach) {
  for (const TestMap& map : assorted_maps()) {
    SCOPED_TRACE(map.name);
    const Terrain terrain = map.build();
    const auto mesh = build_mesh<double>(terrain);
    ASSERT_EQ(mesh->normals.size(), mesh->positions.size());
    std::vector<bool> used(mesh->positions.size());
    for (std::size_t i = 0; i < mesh->indices.size(); ++i) {
      const std::uint32_t vertex = mesh->indices[i];
      used.at(vertex) = true;
      // A millionth of the way into the triangle, where no rounding can reach a void.
      const std::size_t first = i - i % 3;
      Vec3d place = mesh->positions[vertex];
      for (std::size_t corner = first; corner < first + 3; ++corner) {
        place += 1e-6 * (mesh->positions[mesh->indices[corner]] - mesh->positions[vertex]);
      }
      place = map.swap_up(place);
      ASSERT_TRUE(is_near(*smooth_normal_at(terrain, place.x(), place.y()),
                          mesh->normals[vertex].cast<double>(), 1e-5));
    }
    EXPECT_EQ(std::count(used.begin(), used.end(), false), 0);
  }
}

TEST(Mesh, StripsJoinIntoTheWhole) {
  for (const TestMap& map : assorted_maps()) {
    SCOPED_TRACE(map.name);
    const Terrain terrain = map.build();
    Mesh<float> joined;
    std::uint32_t first_vertex = 0;
    for (int row = 0; row < map.layout.rows - 1; row += 3) {
      const GridRect cells{0, row, map.layout.columns - 1, std::min(3, map.layout.rows - 1 - row)};
      const auto strip = build_mesh(terrain, {.cells = cells});
      joined.positions.resize(first_vertex);
      joined.normals.resize(first_vertex);
      joined.positions.insert(joined.positions.end(), strip->positions.begin(),
                              strip->positions.end());
      joined.normals.insert(joined.normals.end(), strip->normals.begin(), strip->normals.end());
      for (const std::uint32_t index : strip->indices) {
        joined.indices.push_back(first_vertex + index);
      }
      first_vertex += strip->last_row_start;
    }
    expect_equal_meshes(joined, *build_mesh(terrain));
  }
}

TEST(Mesh, NeighbouringRectanglesAgreeOnTheirSharedNormals) {
  const Terrain terrain = random_map({}).build();
  const auto left = build_mesh(terrain, {.cells = GridRect{2, 3, 4, 1}});
  const auto right = build_mesh(terrain, {.cells = GridRect{6, 3, 2, 5}});
  EXPECT_TRUE(left->positions.at(4) == right->positions.at(0));
  EXPECT_TRUE(left->normals.at(4) == right->normals.at(0));
}

TEST(Mesh, IsTheSameAcrossTileSeams) {
  for (const TestMap& map : assorted_maps()) {
    SCOPED_TRACE(map.name);
    expect_equal_meshes(*build_mesh(map.build_tiled(16)), *build_mesh(map.build()));
  }
}

TEST(Mesh, RefusesAMissingTileButNotItsNeighbour) {
  Terrain terrain = random_map({.layout = {.columns = 49, .rows = 17}}).build_tiled(16);
  ASSERT_TRUE(terrain.detach({1, 0}));
  EXPECT_TRUE(is_refused(build_mesh(terrain), "not attached"));
  EXPECT_TRUE(is_refused(build_mesh(terrain, {.cells = GridRect{31, 0, 2, 2}}), "not attached"));
  for (const int column : {0, 32}) {
    const auto mesh = build_mesh(terrain, {.cells = GridRect{column, 0, 16, 16}});
    ASSERT_TRUE(mesh);
    EXPECT_EQ(mesh->indices.size(), 16 * 16 * 6);
    for (const Vec3& normal : mesh->normals) {
      ASSERT_NEAR(normal.norm(), 1, unit_tolerance);
    }
  }
}

TEST(Mesh, KeepsAFarMapPreciseAroundALocalOrigin) {
  const Layout layout{.columns = 2,
                      .rows = 2,
                      .spacing_x = 0.01,
                      .spacing_y = 0.02,
                      .origin_x = 5e6,
                      .origin_y = 7e6};
  for (const TestMap& map : relatives_of(map_of(layout, [](int, int) { return 903; }))) {
    const auto mesh = build_mesh(
        map.build(), {.origin = map.swap_up(Vec3d(5e6, 7e6, 900)), .with_normals = false});
    EXPECT_TRUE(is_near(map.swap_up(mesh->positions.at(3)), {0.01, 0.02, 3}, 1e-8));
    EXPECT_TRUE(mesh->normals.empty());
  }
}

TEST(Mesh, RefusesCellsBeyondTheTerrainAndAnOriginThatIsNotFinite) {
  const Terrain terrain = random_map({.layout = {.columns = 5, .rows = 4}}).build();
  for (const GridRect& cells : {GridRect{-1, 0, 1, 1}, GridRect{0, 0, 5, 3}, GridRect{0, 3, 1, 1},
                                GridRect{2, 2, -1, 1}, GridRect{2, 0, 2147483647, 1}}) {
    EXPECT_TRUE(is_refused(build_mesh(terrain, {.cells = cells}), "cells"));
  }
  EXPECT_TRUE(is_refused(build_mesh(terrain, {.origin = Vec3d(0, not_a_number, 0)}), "origin"));
  EXPECT_TRUE(build_mesh(terrain, {.cells = GridRect{1, 1, 0, 2}})->positions.empty());
  EXPECT_TRUE(build_mesh(Terrain())->positions.empty());
}

TEST(Mesh, RefusesMoreVerticesThanAnIndexCanName) {
  const auto world = Terrain::tiled({.columns = 65537, .rows = 65537}, SampleType::u16, 4096);
  EXPECT_EQ(build_mesh(*world).error().code, ErrorCode::too_large);
}

}  // namespace
}  // namespace terrain::test
