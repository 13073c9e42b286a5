#include "peers/embree_ground.hpp"

#include <Jolt/Jolt.h>
// Embree leaves the closest point of a triangle to its caller, so it borrows Jolt's.
#include <Jolt/Geometry/ClosestPoint.h>
#include <embree4/rtcore.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "work/runners.hpp"

namespace terrain::bench {
namespace {

RTCDevice embree_device() {
  static RTCDevice device = rtcNewDevice("hugepages=1");
  return device;
}

/// Embree cuts a grid along the other diagonal, so vertices are stored with their rows reversed.
std::uint32_t vertex_index(const SquareMap& map, std::int32_t column, std::int32_t row) {
  return (map.size - 1 - row) * map.size + column;
}

/// Memory that the geometry owns, and that Embree places on huge pages.
template <class T>
std::span<T> new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                        std::size_t count, std::size_t values_per_item = 1) {
  void* const memory = rtcSetNewGeometryBuffer(
      geometry, type, 0, format, sizeof(T) * values_per_item, count / values_per_item);
  return {static_cast<T*>(memory), count};
}

std::span<JPH::Float3> add_vertices(RTCGeometry geometry, const SquareMap& map) {
  const auto vertices = new_buffer<JPH::Float3>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3,
                                                map.heights.size());
  auto height = map.heights.begin();
  for (std::int32_t row = 0; row < map.size; ++row) {
    for (std::int32_t column = 0; column < map.size; ++column) {
      // Embree drops the triangles of a vertex that is NaN.
      vertices[vertex_index(map, column, row)] = {static_cast<float>(column),
                                                  static_cast<float>(row), *height++};
    }
  }
  return vertices;
}

/// A quad (a, b, c, d) is the triangles (a, b, d) and (b, c, d).
std::span<std::uint32_t> add_faces(RTCGeometry geometry, const SquareMap& map, bool quads) {
  const std::size_t cells = static_cast<std::size_t>(map.size - 1) * (map.size - 1);
  const auto indices = new_buffer<std::uint32_t>(geometry, RTC_BUFFER_TYPE_INDEX,
                                                 quads ? RTC_FORMAT_UINT4 : RTC_FORMAT_UINT3,
                                                 cells * (quads ? 4 : 6), quads ? 4 : 3);
  auto next = indices.begin();
  const auto append = [&](std::initializer_list<std::uint32_t> corners) {
    next = std::copy(corners.begin(), corners.end(), next);
  };
  for (std::int32_t row = 0; row + 1 < map.size; ++row) {
    for (std::int32_t column = 0; column + 1 < map.size; ++column) {
      const std::uint32_t a = vertex_index(map, column, row + 1);
      const std::uint32_t b = vertex_index(map, column, row);
      const std::uint32_t c = b + 1;
      const std::uint32_t d = a + 1;
      if (quads) {
        append({a, b, c, d});
      } else {
        append({a, b, d, b, c, d});
      }
    }
  }
  return indices;
}

void add_grid(RTCGeometry geometry, const SquareMap& map) {
  const auto side = static_cast<std::uint16_t>(map.size);
  new_buffer<RTCGrid>(geometry, RTC_BUFFER_TYPE_GRID, RTC_FORMAT_GRID, 1).front() = {
      .startVertexID = 0, .stride = side, .width = side, .height = side};
}

}  // namespace

struct EmbreeGround::Mesh {
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{rtcNewScene(embree_device()),
                                                                rtcReleaseScene};
  std::span<const JPH::Float3> vertices;
  std::span<const std::uint32_t> indices;
  bool quads = false;

  float ray(const Probe<float>& probe) const {
    RTCRayHit query{};
    query.ray = {.org_x = probe.from.x(),
                 .org_y = probe.from.y(),
                 .org_z = probe.from.z(),
                 .tnear = 0,
                 .dir_x = probe.delta.x(),
                 .dir_y = probe.delta.y(),
                 .dir_z = probe.delta.z(),
                 .time = 0,
                 .tfar = 1,
                 .mask = ~0U,
                 .id = 0,
                 .flags = 0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene.get(), &query);
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? no_answer : query.ray.tfar * probe.length;
  }

  /// `Packet` holds `width` rays, and `intersect` traces them.
  template <std::size_t width, class Packet, class Intersect>
  void rays(const Probe<float>* probes, float* distances, Intersect intersect) const {
    Packet packet;
    alignas(64) std::array<int, width> valid;
    valid.fill(-1);
    for (std::size_t lane = 0; lane < width; ++lane) {
      const Probe<float>& probe = probes[lane];
      auto& ray = packet.ray;
      ray.org_x[lane] = probe.from.x();
      ray.org_y[lane] = probe.from.y();
      ray.org_z[lane] = probe.from.z();
      ray.dir_x[lane] = probe.delta.x();
      ray.dir_y[lane] = probe.delta.y();
      ray.dir_z[lane] = probe.delta.z();
      ray.tnear[lane] = ray.time[lane] = 0;
      ray.tfar[lane] = 1;
      ray.mask[lane] = ~0U;
      ray.id[lane] = ray.flags[lane] = 0;
      packet.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
    }
    intersect(valid.data(), scene.get(), &packet, nullptr);
    for (std::size_t lane = 0; lane < width; ++lane) {
      const bool misses = packet.hit.geomID[lane] == RTC_INVALID_GEOMETRY_ID;
      distances[lane] = misses ? no_answer : packet.ray.tfar[lane] * probes[lane].length;
    }
  }

  float distance(const Probe<float>& probe, float radius) {
    RTCPointQuery query{probe.from.x(), probe.from.y(), probe.from.z(), 0, radius};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene.get(), &query, &context, shrink_to_face, this);
    return query.radius < radius ? query.radius : no_answer;
  }

  static bool shrink_to_face(RTCPointQueryFunctionArguments* arguments) {
    const Mesh& mesh = *static_cast<const Mesh*>(arguments->userPtr);
    RTCPointQuery& query = *arguments->query;
    const std::size_t first = std::size_t{arguments->primID} * (mesh.quads ? 4 : 3);
    const auto corner = [&](std::size_t i) {
      return JPH::Vec3(mesh.vertices[mesh.indices[first + i]]) -
             JPH::Vec3(query.x, query.y, query.z);
    };
    const auto squared_distance = [&](std::size_t a, std::size_t b, std::size_t c) {
      JPH::uint32 feature = 0;
      return JPH::ClosestPoint::GetClosestPointOnTriangle(corner(a), corner(b), corner(c), feature)
          .LengthSq();
    };
    const float squared = mesh.quads
                              ? std::min(squared_distance(0, 1, 3), squared_distance(1, 2, 3))
                              : squared_distance(0, 1, 2);
    const bool is_closer = squared < query.radius * query.radius;
    if (is_closer) {
      query.radius = std::sqrt(squared);
    }
    return is_closer;
  }
};

EmbreeGround::EmbreeGround(const SquareMap& map, EmbreeGeometry geometry)
    : mesh_(std::make_shared<Mesh>()) {
  const bool is_grid = geometry == EmbreeGeometry::grid;
  mesh_->quads = geometry == EmbreeGeometry::quads;
  const RTCGeometryType face_type =
      mesh_->quads ? RTC_GEOMETRY_TYPE_QUAD : RTC_GEOMETRY_TYPE_TRIANGLE;
  RTCGeometry handle =
      rtcNewGeometry(embree_device(), is_grid ? RTC_GEOMETRY_TYPE_GRID : face_type);
  mesh_->vertices = add_vertices(handle, map);
  if (is_grid) {
    add_grid(handle, map);
  } else {
    mesh_->indices = add_faces(handle, map, mesh_->quads);
  }
  rtcCommitGeometry(handle);
  rtcAttachGeometry(mesh_->scene.get(), handle);
  rtcReleaseGeometry(handle);
  rtcCommitScene(mesh_->scene.get());
  if (rtcGetDeviceError(embree_device()) != RTC_ERROR_NONE) {
    throw std::runtime_error("Embree could not build its scene");
  }
}

Runner EmbreeGround::packet_runner(const std::vector<Probe<float>>& probes) const {
  static_assert(probes_per_chunk % 16 == 0);
  const bool has_16 =
      rtcGetDeviceProperty(embree_device(), RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED) != 0;
  const auto distances = std::make_shared<std::array<float, probes_per_chunk>>();
  const auto run = [=, &mesh = *mesh_, &probes](std::size_t first) {
    for (std::size_t i = 0; i < probes_per_chunk; i += has_16 ? 16 : 8) {
      if (has_16) {
        mesh.rays<16, RTCRayHit16>(&probes[first + i], &(*distances)[i], rtcIntersect16);
      } else {
        mesh.rays<8, RTCRayHit8>(&probes[first + i], &(*distances)[i], rtcIntersect8);
      }
    }
  };
  return {
      .pool = probes.size(), .chunk = probes_per_chunk, .run = run, .outcome = [=](std::size_t i) {
        return Outcome{(*distances)[i]};
      }};
}

Runner EmbreeGround::probe_runner(const Probing& probing,
                                  const std::vector<Probe<float>>& probes) const {
  Mesh& mesh = *mesh_;
  if (probing.query == Query::ray) {
    return query_runner(probes.size(), probes_per_chunk,
                        [&](std::size_t i) { return mesh.ray(probes[i]); });
  }
  return query_runner(probes.size(), probes_per_chunk,
                      [&, radius = search_radius(probing)](std::size_t i) {
                        return mesh.distance(probes[i], radius);
                      });
}

}  // namespace terrain::bench
