// The settings are those of the tiled sample that comes with Recast, but for the voxels.
#include "peers/recast_ground.hpp"

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace terrain::bench {
namespace {

constexpr float voxel = 0.5F;
constexpr float voxel_height = 0.2F;
constexpr int tile_voxels = 64;
constexpr float tile_size = tile_voxels * voxel;
constexpr int most_search_nodes = 65535;
constexpr int most_polygons_in_a_path = 2048;

void require(bool is_done) {
  if (!is_done) {
    throw std::runtime_error("Recast or Detour failed");
  }
}

template <class T>
std::unique_ptr<T, void (*)(T*)> own(T* made, void (*release)(T*)) {
  require(made != nullptr);
  return {made, release};
}

int radius_in_voxels(const CharacterSettings& settings) {
  return static_cast<int>(std::ceil(settings.radius / voxel));
}
int border_in_voxels(const CharacterSettings& settings) { return radius_in_voxels(settings) + 3; }

/// The triangles of one tile and its border.
struct Soup {
  Soup(const SquareMap& map, int tile_column, int tile_row, float border) {
    const auto sample = [&](float coordinate, float round) {
      return std::clamp(static_cast<int>(coordinate / map.cell + round), 0, map.size - 1);
    };
    low = {static_cast<float>(tile_column) * tile_size - border, 1e9F,
           static_cast<float>(tile_row) * tile_size - border};
    high = {low[0] + tile_size + 2 * border, -1e9F, low[2] + tile_size + 2 * border};
    const int left = sample(low[0], 0);
    const int bottom = sample(low[2], 0);
    const int width = sample(high[0], 0.99F) - left + 1;
    for (int row = bottom; row <= sample(high[2], 0.99F); ++row) {
      for (int column = left; column < left + width; ++column) {
        const float height = map.heights[static_cast<std::size_t>(row) * map.size + column];
        const int last = static_cast<int>(vertices.size() / 3);
        vertices.insert(vertices.end(), {static_cast<float>(column) * map.cell, height,
                                         static_cast<float>(row) * map.cell});
        low[1] = std::min(low[1], height - 1);
        high[1] = std::max(high[1], height + 1);
        if (row > bottom && column > left) {
          const int first = last - width - 1;
          triangles.insert(triangles.end(), {first, last, first + 1, first, last - 1, last});
        }
      }
    }
  }

  std::array<float, 3> low;
  std::array<float, 3> high;
  std::vector<float> vertices;
  std::vector<int> triangles;
};

}  // namespace

RecastGround::RecastGround(const SquareMap& map, const CharacterSettings& settings)
    : settings_(settings),
      tiles_(static_cast<int>(std::ceil(static_cast<float>(map.size - 1) * map.cell / tile_size))),
      mesh_(own(dtAllocNavMesh(), dtFreeNavMesh)),
      query_(own(dtAllocNavMeshQuery(), dtFreeNavMeshQuery)) {
  constexpr int most_polygons_in_a_tile = 1024;
  const dtNavMeshParams layout = {
      {}, tile_size, tile_size, tiles_ * tiles_, most_polygons_in_a_tile};
  require(dtStatusSucceed(mesh_->init(&layout)));
  repair(map, {0, 0, map.size - 1, map.size - 1});
  require(dtStatusSucceed(query_->init(mesh_.get(), most_search_nodes)));
}

void RecastGround::repair(const SquareMap& map, const GridRect& cells) {
  const float border = static_cast<float>(border_in_voxels(settings_)) * voxel;
  const auto tile = [&](int sample, float margin) {
    const float coordinate = static_cast<float>(sample) * map.cell + margin;
    return std::clamp(static_cast<int>(coordinate / tile_size), 0, tiles_ - 1);
  };
  for (int row = tile(cells.row, -border); row <= tile(cells.row + cells.rows, border); ++row) {
    for (int column = tile(cells.column, -border);
         column <= tile(cells.column + cells.columns, border); ++column) {
      build_tile(map, column, row);
    }
  }
}

void RecastGround::build_tile(const SquareMap& map, int column, int row) {
  const int border = border_in_voxels(settings_);
  const int width = tile_voxels + 2 * border;
  const int height = static_cast<int>(std::ceil(settings_.height / voxel_height));
  // Voxels this wide must climb a walkable slope, which is more than a step.
  const float climb_height =
      std::max(settings_.step_height, 2 * voxel * std::tan(settings_.max_slope * RC_PI / 180));
  const int climb = static_cast<int>(std::ceil(climb_height / voxel_height));
  const Soup soup(map, column, row, static_cast<float>(border) * voxel);
  const int vertices = static_cast<int>(soup.vertices.size() / 3);
  const int triangles = static_cast<int>(soup.triangles.size() / 3);

  rcContext context(false);
  const auto spans = own(rcAllocHeightfield(), rcFreeHeightField);
  require(rcCreateHeightfield(&context, *spans, width, width, soup.low.data(), soup.high.data(),
                              voxel, voxel_height));
  std::vector<unsigned char> areas(static_cast<std::size_t>(triangles));
  rcMarkWalkableTriangles(&context, settings_.max_slope, soup.vertices.data(), vertices,
                          soup.triangles.data(), triangles, areas.data());
  require(rcRasterizeTriangles(&context, soup.vertices.data(), vertices, soup.triangles.data(),
                               areas.data(), triangles, *spans, climb));

  // Its filters for ledges and low ceilings are left out, since a bare height field needs none.
  const auto open = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  require(rcBuildCompactHeightfield(&context, height, climb, *spans, *open) &&
          rcErodeWalkableArea(&context, radius_in_voxels(settings_), *open) &&
          rcBuildDistanceField(&context, *open) &&
          rcBuildRegions(&context, *open, border, 8 * 8, 20 * 20));
  const auto contours = own(rcAllocContourSet(), rcFreeContourSet);
  const auto polygons = own(rcAllocPolyMesh(), rcFreePolyMesh);
  const auto detail = own(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
  require(rcBuildContours(&context, *open, 1.3F, static_cast<int>(12 / voxel), *contours) &&
          rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons) &&
          rcBuildPolyMeshDetail(&context, *polygons, *open, 6 * voxel, voxel_height, *detail));

  mesh_->removeTile(mesh_->getTileRefAt(column, row, 0), nullptr, nullptr);
  if (polygons->npolys == 0) {
    return;
  }
  std::fill_n(polygons->flags, polygons->npolys, 1);
  dtNavMeshCreateParams tile = {};
  tile.verts = polygons->verts;
  tile.vertCount = polygons->nverts;
  tile.polys = polygons->polys;
  tile.polyFlags = polygons->flags;
  tile.polyAreas = polygons->areas;
  tile.polyCount = polygons->npolys;
  tile.nvp = polygons->nvp;
  tile.detailMeshes = detail->meshes;
  tile.detailVerts = detail->verts;
  tile.detailVertsCount = detail->nverts;
  tile.detailTris = detail->tris;
  tile.detailTriCount = detail->ntris;
  tile.tileX = column;
  tile.tileY = row;
  std::copy_n(polygons->bmin, 3, tile.bmin);
  std::copy_n(polygons->bmax, 3, tile.bmax);
  tile.walkableHeight = settings_.height;
  tile.walkableRadius = settings_.radius;
  tile.walkableClimb = climb_height;
  tile.cs = voxel;
  tile.ch = voxel_height;
  tile.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  require(dtCreateNavMeshData(&tile, &data, &size) &&
          dtStatusSucceed(mesh_->addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)));
}

float RecastGround::route_length(const Vec3d& start, const Vec3d& goal) const {
  const dtQueryFilter filter;
  const auto place = [&](const Vec3d& position, std::array<float, 3>& nearest) {
    const Vec3 centre = Vec3d(position.x(), position.z(), position.y()).cast<float>();
    const std::array<float, 3> reach = {voxel, 2, voxel};
    dtPolyRef polygon = 0;
    query_->findNearestPoly(centre.data(), reach.data(), &filter, &polygon, nearest.data());
    return polygon;
  };
  std::array<float, 3> from = {};
  std::array<float, 3> to = {};
  const dtPolyRef first = place(start, from);
  const dtPolyRef last = place(goal, to);
  std::array<dtPolyRef, most_polygons_in_a_path> path;
  int count = 0;
  query_->findPath(first, last, from.data(), to.data(), &filter, path.data(), &count, path.size());
  if (count == 0 || path[count - 1] != last) {
    return no_number;
  }
  std::array<float, 3 * most_polygons_in_a_path> corners;
  query_->findStraightPath(from.data(), to.data(), path.data(), count, corners.data(), nullptr,
                           nullptr, &count, most_polygons_in_a_path);
  float length = 0;
  for (int corner = 3; corner < 3 * count; corner += 3) {
    const float x = corners[corner] - corners[corner - 3];
    const float z = corners[corner + 2] - corners[corner - 1];
    length += std::sqrt(x * x + z * z);
  }
  return length;
}

}  // namespace terrain::bench
