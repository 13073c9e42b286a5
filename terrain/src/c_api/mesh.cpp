#include "terrain/mesh.hpp"

#include "c_api/errors.hpp"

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

}  // namespace

TerrainStatus terrain_build_mesh(const TerrainMap* map, const TerrainRect* cells,
                                 TerrainVec3d origin, TerrainMesh** mesh, TerrainError* error) {
  return report(error, [&] {
    *required(mesh, "mesh") = nullptr;
    const MeshOptions options{
        .cells = cells == nullptr ? std::nullopt : std::optional(from_c(*cells)),
        .origin = from_c(origin)};
    *mesh = new OwnedMesh(value_of(build_mesh(terrain_of(map), options)));
  });
}

void terrain_destroy_mesh(TerrainMesh* mesh) { delete static_cast<OwnedMesh*>(mesh); }
