// Binary glTF 2.0: a JSON chunk, then a chunk of interleaved vertices and of indices.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <string>

#include "io/mesh_writers/mesh_strips.hpp"
#include "io/mesh_writers/packed_bytes.hpp"

namespace terrain::detail {
namespace {

constexpr std::uint64_t glb_vertex_bytes = 6 * sizeof(float);
constexpr std::uint64_t glb_triangle_bytes = 3 * sizeof(std::uint32_t);

using Triple = std::array<double, 3>;

/// From the terrain's space to the mesh's: y up, about a node that may stand away from the origin.
struct GlbSpace {
  UpAxis up;
  Triple node = {};

  /// A quarter turn about x, which keeps the triangles' winding.
  Triple turned(const auto& vector) const {
    return up == UpAxis::y ? Triple{vector[0], vector[1], vector[2]}
                           : Triple{vector[0], vector[2], 0 - vector[1]};
  }

  std::array<float, 3> local(const auto& position) const {
    const Triple at = turned(position);
    return {static_cast<float>(at[0] - node[0]), static_cast<float>(at[1] - node[1]),
            static_cast<float>(at[2] - node[2])};
  }
};

std::string glb_json(const MeshTotals& totals, const GlbSpace& space) {
  const std::array<float, 3> one_corner = space.local(totals.lowest);
  const std::array<float, 3> other_corner = space.local(totals.highest);
  Triple lowest{};
  Triple highest{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    lowest[axis] = std::min(one_corner[axis], other_corner[axis]);
    highest[axis] = std::max(one_corner[axis], other_corner[axis]);
  }
  const std::uint64_t vertex_bytes = totals.vertices * glb_vertex_bytes;
  const std::uint64_t index_bytes = totals.triangles * glb_triangle_bytes;
  // Without a material of its own, the ground would be drawn as metal.
  std::string json = fmt::format(
      R"({{"asset":{{"version":"2.0","generator":"terrain"}},"scene":0,"scenes":[{{"nodes":[0]}}],)"
      R"("nodes":[{{"name":"terrain","mesh":0,"translation":[{0}]}}],)"
      R"("materials":[{{"pbrMetallicRoughness":)"
      R"({{"baseColorFactor":[0.6,0.6,0.6,1],"metallicFactor":0}}}}],)"
      R"("meshes":[{{"primitives":)"
      R"([{{"attributes":{{"POSITION":0,"NORMAL":1}},"indices":2,"material":0}}]}}],)"
      R"("accessors":[)"
      R"({{"bufferView":0,"componentType":5126,"count":{1},"type":"VEC3","min":[{2}],"max":[{3}]}},)"
      R"({{"bufferView":0,"byteOffset":12,"componentType":5126,"count":{1},"type":"VEC3"}},)"
      R"({{"bufferView":1,"componentType":5125,"count":{4},"type":"SCALAR"}}],)"
      R"("bufferViews":[{{"buffer":0,"byteLength":{5},"byteStride":24,"target":34962}},)"
      R"({{"buffer":0,"byteOffset":{5},"byteLength":{6},"target":34963}}],)"
      R"("buffers":[{{"byteLength":{7}}}]}})",
      fmt::join(space.node, ","), totals.vertices, fmt::join(lowest, ","), fmt::join(highest, ","),
      3 * totals.triangles, vertex_bytes, index_bytes, vertex_bytes + index_bytes);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  return json;
}

/// Everything before the first vertex.
Result<std::string> glb_header(const MeshTotals& totals, const GlbSpace& space) {
  const std::string json = glb_json(totals, space);
  const std::uint64_t data_bytes =
      totals.vertices * glb_vertex_bytes + totals.triangles * glb_triangle_bytes;
  const std::uint64_t file_bytes = 12 + 8 + json.size() + 8 + data_bytes;
  if (file_bytes > std::numeric_limits<std::uint32_t>::max()) {
    return Error{ErrorCode::too_large,
                 fmt::format("a GLB file holds at most 4 GiB, and this mesh needs {:.1f}; write "
                             "PLY, or fewer cells at a time",
                             static_cast<double>(file_bytes) * 0x1p-30)};
  }
  const auto word = [](std::uint64_t value) {
    PackedBytes bytes;
    bytes.start(sizeof(std::uint32_t));
    bytes.add(static_cast<std::uint32_t>(value));
    return std::string(bytes.view());
  };
  return "glTF" + word(2) + word(file_bytes) + word(json.size()) + "JSON" + json +
         word(data_bytes) + "BIN" + '\0';
}

void pack_glb_vertices(const MeshStrip& strip, const GlbSpace& space, PackedBytes& bytes) {
  const GlbSpace directions{space.up};
  bytes.start(strip.positions.size() * glb_vertex_bytes);
  for (std::size_t vertex = 0; vertex < strip.positions.size(); ++vertex) {
    bytes.add(space.local(strip.positions[vertex]), directions.local(strip.normals[vertex]));
  }
}

void pack_glb_indices(const MeshStrip& strip, PackedBytes& bytes) {
  bytes.start(strip.indices.size() * sizeof(std::uint32_t));
  for (const std::uint32_t index : strip.indices) {
    bytes.add(static_cast<std::uint32_t>(strip.index_base + index));
  }
}

}  // namespace

Result<void> write_glb(const Terrain& terrain, const ByteSink& sink,
                       const MeshWriteOptions& options) {
  MeshStrips strips(terrain, options, 3);
  const Result<MeshTotals> totals = strips.totals();
  if (!totals) {
    return totals.error();
  }
  GlbSpace space{terrain.layout().up};
  if (strips.is_too_far_for_floats(*totals)) {
    space.node = space.turned(totals->lowest);
    space.node[1] = 0;
  }
  const Result<std::string> header = glb_header(*totals, space);
  if (!header) {
    return header.error();
  }
  PackedBytes bytes;
  const auto write_vertices = [&](const MeshStrip& strip) {
    pack_glb_vertices(strip, space, bytes);
    return sink(bytes.view());
  };
  const auto write_indices = [&](const MeshStrip& strip) {
    pack_glb_indices(strip, bytes);
    return sink(bytes.view());
  };
  Result<void> written = sink(*header);
  if (written) {
    written = strips.pass(true, write_vertices);
  }
  return written ? strips.pass(false, write_indices) : written;
}

}  // namespace terrain::detail
