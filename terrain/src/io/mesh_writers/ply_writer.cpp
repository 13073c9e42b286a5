// Binary PLY: a text header with the counts, then all vertices, then all faces.
#include <limits>
#include <string>

#include "io/mesh_writers/mesh_strips.hpp"
#include "io/mesh_writers/packed_bytes.hpp"

namespace terrain::detail {
namespace {

std::string ply_header(const MeshTotals& totals, const std::string& position_type) {
  std::string header = "ply\nformat binary_little_endian 1.0\n";
  header += "element vertex " + std::to_string(totals.vertices) + "\n";
  for (const char* axis : {" x\n", " y\n", " z\n"}) {
    header += "property " + position_type + axis;
  }
  header += "property float nx\nproperty float ny\nproperty float nz\n";
  header += "element face " + std::to_string(totals.triangles) + "\n";
  return header + "property list uchar uint vertex_indices\nend_header\n";
}

template <class Scalar>
void pack_ply_vertices(const MeshStrip& strip, PackedBytes& bytes) {
  bytes.start(strip.positions.size() * 3 * (sizeof(Scalar) + sizeof(float)));
  for (std::size_t vertex = 0; vertex < strip.positions.size(); ++vertex) {
    const Vec3d& at = strip.positions[vertex];
    const Vec3& normal = strip.normals[vertex];
    bytes.add(static_cast<Scalar>(at.x()), static_cast<Scalar>(at.y()), static_cast<Scalar>(at.z()),
              normal.x(), normal.y(), normal.z());
  }
}

void pack_ply_faces(const MeshStrip& strip, PackedBytes& bytes) {
  bytes.start(strip.indices.size() / 3 * (1 + 3 * sizeof(std::uint32_t)));
  const auto base = static_cast<std::uint32_t>(strip.index_base);
  for (std::size_t first = 0; first < strip.indices.size(); first += 3) {
    bytes.add(std::uint8_t{3}, base + strip.indices[first], base + strip.indices[first + 1],
              base + strip.indices[first + 2]);
  }
}

}  // namespace

Result<void> write_ply(const Terrain& terrain, const ByteSink& sink,
                       const MeshWriteOptions& options) {
  MeshStrips strips(terrain, options, 3);
  const Result<MeshTotals> totals = strips.totals();
  if (!totals) {
    return totals.error();
  }
  if (totals->vertices > std::numeric_limits<std::uint32_t>::max()) {
    return Error{ErrorCode::too_large,
                 "a PLY file holds at most 4294967295 vertices; write fewer cells at a time"};
  }
  const bool doubles = strips.is_too_far_for_floats(*totals);
  PackedBytes bytes;
  const auto pass = [&](bool with_normals, auto pack) {
    return strips.pass(with_normals, [&](const MeshStrip& strip) {
      pack(strip, bytes);
      return sink(bytes.view());
    });
  };
  Result<void> written = sink(ply_header(*totals, doubles ? "double" : "float"));
  if (written) {
    written = pass(true, doubles ? pack_ply_vertices<double> : pack_ply_vertices<float>);
  }
  return written ? pass(false, pack_ply_faces) : written;
}

}  // namespace terrain::detail
