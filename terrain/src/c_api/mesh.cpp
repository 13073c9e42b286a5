#include "terrain/mesh.hpp"

#include "c_api/errors.hpp"
#include "c_api/load.hpp"
#include "terrain/mesh_writer.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

static_assert(sizeof(Vec3) == sizeof(TerrainVec3));

/// The caller sees the base, which points into the buffers.
struct OwnedMesh : TerrainMesh {
  explicit OwnedMesh(Mesh<float> mesh) : TerrainMesh{}, buffers(std::move(mesh)) {
    vertex_count = buffers.positions.size();
    positions = reinterpret_cast<const TerrainVec3*>(buffers.positions.data());
    normals = reinterpret_cast<const TerrainVec3*>(buffers.normals.data());
    index_count = buffers.indices.size();
    indices = buffers.indices.data();
  }

  Mesh<float> buffers;
};

std::optional<GridRect> cells_from_c(const TerrainRect* cells) {
  return cells == nullptr ? std::nullopt : std::optional(from_c(*cells));
}

}  // namespace

TerrainStatus terrain_build_mesh(const TerrainMap* map, const TerrainRect* cells,
                                 TerrainVec3d origin, TerrainMesh** mesh, TerrainError* error) {
  return report(error, [&] {
    *required(mesh, "mesh") = nullptr;
    const MeshOptions options{.cells = cells_from_c(cells), .origin = from_c(origin)};
    *mesh = new OwnedMesh(value_of(build_mesh(terrain_of(map), options)));
  });
}

void terrain_destroy_mesh(TerrainMesh* mesh) { delete static_cast<OwnedMesh*>(mesh); }

TerrainStatus terrain_save_mesh(const TerrainMap* map, int32_t format, const char* path,
                                const TerrainRect* cells, TerrainError* error) {
  static_assert(TERRAIN_MESH_PLY == static_cast<int>(MeshFormat::ply) &&
                TERRAIN_MESH_GLB == static_cast<int>(MeshFormat::glb));
  return report(error, [&] {
    value_of(save_mesh(terrain_of(map), enumerator(format, MeshFormat::glb, "format"),
                       path_from_c(path), {.cells = cells_from_c(cells)}));
  });
}
