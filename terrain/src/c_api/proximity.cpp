#include "c_api/arrays.hpp"
#include "c_api/sized_structs.hpp"
#include "terrain/alignment.hpp"
#include "terrain/grounding.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

static_assert(same_number(TERRAIN_GROUND_VERTICAL, GroundMode::vertical));

constexpr TerrainGroundOptions default_ground_options = {
    0, TERRAIN_GROUND_CLOSEST, GroundOptions{}.radius, GroundOptions{}.max_distance};

TerrainStatus read_ground_options(const TerrainGroundOptions* given, GroundOptions& result) {
  TerrainGroundOptions options = default_ground_options;
  if (!read_sized(given, options)) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  if (!is_up_to(options.mode, GroundMode::vertical)) {
    return TERRAIN_ERROR_INVALID;
  }
  result = {static_cast<GroundMode>(options.mode), options.radius, options.max_distance};
  return TERRAIN_OK;
}

template <class Scalar>
TerrainStatus deliver(const Answer<GroundPoint<Scalar>>& answer, TerrainGroundPoint& ground) {
  const GroundPoint<Scalar>& found = answer.value_or_nan();
  ground = {widened(found.point),
            found.distance,
            found.triangle,
            to_c(found.normal),
            found.material,
            to_c(answer.status()),
            {}};
  return ground.status;
}

TerrainStatus deliver(const Answer<Overlap<double>>& answer, TerrainOverlap& overlap) {
  const Overlap<double>& found = answer.value_or_nan();
  overlap = {to_c(found.point),     found.depth, found.triangle, to_c(found.normal), found.material,
             to_c(answer.status()), {}};
  return overlap.status;
}

}  // namespace

TerrainStatus terrain_init_ground_options(TerrainGroundOptions* options, size_t size) {
  return write_sized(default_ground_options, options, size);
}

TerrainStatus terrain_closest_point(const TerrainMap* map, TerrainVec3d point,
                                    TerrainGroundPoint* closest) {
  if (any_null(map, closest)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(closest_point(map->terrain, position_of(point)), *closest);
}

TerrainStatus terrain_ground(const TerrainMap* map, TerrainVec3d point,
                             const TerrainGroundOptions* options, TerrainGroundPoint* grounded) {
  if (any_null(map, grounded)) {
    return TERRAIN_ERROR_NULL;
  }
  GroundOptions settings;
  if (const TerrainStatus status = read_ground_options(options, settings); status != TERRAIN_OK) {
    return status;
  }
  return deliver(ground(map->terrain, position_of(point), settings), *grounded);
}

TerrainMisses terrain_ground_points(const TerrainMap* map, size_t count, TerrainInput points,
                                    const TerrainGroundOptions* options,
                                    TerrainGroundPoint* grounded) {
  GroundOptions settings;
  if (const TerrainStatus status = read_ground_options(options, settings); status != TERRAIN_OK) {
    return status;
  }
  BatchArrays arrays(map, count, points.type);
  return with_scalar(points.type, [&](auto scalar) {
    using Scalar = decltype(scalar);
    const auto view = arrays.input<Vector3<Scalar>>(points);
    return answer_in_chunks<Answer<GroundPoint<Scalar>>>(
        arrays, grounded,
        [&](Chunk chunk, auto answers) {
          return ground(map->terrain, chunk.of(view), answers, settings);
        },
        [](const auto& answer, TerrainGroundPoint& result) { deliver(answer, result); });
  });
}

TerrainStatus terrain_rest_at(const TerrainMap* map, double x, double y, float radius,
                              TerrainSurface* rest) {
  if (any_null(map, rest)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(rest_at(map->terrain, x, y, radius), *rest);
}

TerrainStatus terrain_align_to_ground(const TerrainMap* map, TerrainVec3d normal,
                                      const TerrainVec3d* heading, TerrainRotation* rotation) {
  if (any_null(map, rotation)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<Rotation> tilt =
      heading == nullptr ? align_to_ground(map->terrain, from_c(normal))
                         : align_to_ground(map->terrain, from_c(normal), from_c(*heading));
  *rotation = to_c(tilt.value_or_nan());
  return to_c(tilt.status());
}

TerrainStatus terrain_overlap_sphere(const TerrainMap* map, TerrainVec3d centre, float radius,
                                     TerrainOverlap* overlap) {
  if (any_null(map, overlap)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(overlap_sphere(map->terrain, position_of(centre), radius), *overlap);
}

TerrainStatus terrain_overlap_capsule(const TerrainMap* map, TerrainVec3d a, TerrainVec3d b,
                                      float radius, TerrainOverlap* overlap) {
  if (any_null(map, overlap)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(overlap_capsule(map->terrain, position_of(a), position_of(b), radius), *overlap);
}

TerrainStatus terrain_height_range_in(const TerrainMap* map, TerrainExtent rectangle,
                                      TerrainHeightRange* range) {
  if (any_null(map, range)) {
    return TERRAIN_ERROR_NULL;
  }
  const Extent extent{rectangle.min_x, rectangle.min_y, rectangle.max_x, rectangle.max_y};
  return deliver(height_range_in(map->terrain, extent), *range);
}

TerrainStatus terrain_triangles_in_box(const TerrainMap* map, TerrainVec3d min, TerrainVec3d max,
                                       TerrainTriangle* triangles, size_t capacity, size_t* count) {
  if (any_null(map, count) || (triangles == nullptr && capacity != 0)) {
    return TERRAIN_ERROR_NULL;
  }
  const std::span packed(reinterpret_cast<Triangle*>(triangles), capacity);
  const Answer<std::size_t> found =
      triangles_in_box(map->terrain, from_c(min), from_c(max), packed);
  *count = found.value_or(0);
  convert_in_place<Triangle>(triangles, std::min(*count, capacity), sizeof(Triangle),
                             [](const Triangle& triangle) { return to_c(triangle); });
  return to_c(found.status());
}
