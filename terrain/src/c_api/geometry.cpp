#include "terrain/geometry.hpp"

#include "c_api/conversions.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

static_assert(same_number(TERRAIN_AXIS_Y, Axis::y) && same_number(TERRAIN_AXIS_Z, Axis::z));

constexpr TerrainVec3d no_vector = {c_no_value, c_no_value, c_no_value};

Answer<Plane> plane_from_c(const TerrainPlane& plane) {
  return Plane::facing(from_c(plane.normal), from_c(plane.point));
}

TerrainStatus deliver(const Answer<Plane>& answer, TerrainPlane& plane) {
  plane = answer ? TerrainPlane{to_c(answer->normal()), to_c(answer->point())}
                 : TerrainPlane{no_vector, no_vector};
  return to_c(answer.status());
}

}  // namespace

TerrainStatus terrain_plane_through(TerrainVec3d a, TerrainVec3d b, TerrainVec3d c,
                                    TerrainPlane* plane) {
  if (any_null(plane)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(Plane::through(from_c(a), from_c(b), from_c(c)), *plane);
}

TerrainStatus terrain_plane_from_normal(TerrainVec3d normal, double offset, TerrainPlane* plane) {
  if (any_null(plane)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(Plane::from_normal(from_c(normal), offset), *plane);
}

TerrainStatus terrain_signed_distance(TerrainPlane plane, TerrainVec3d point, double* distance) {
  if (any_null(distance)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<Plane> checked = plane_from_c(plane);
  *distance = checked ? signed_distance(*checked, from_c(point)) : c_no_value;
  return to_c(checked.status());
}

TerrainStatus terrain_is_on_plane(TerrainPlane plane, TerrainVec3d point, double tolerance,
                                  bool* is_on) {
  if (any_null(is_on)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<Plane> checked = plane_from_c(plane);
  *is_on = checked && is_on_plane(*checked, from_c(point), tolerance);
  return to_c(checked.status());
}

TerrainStatus terrain_closest_point_on_plane(TerrainPlane plane, TerrainVec3d point,
                                             TerrainVec3d* closest) {
  if (any_null(closest)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<Plane> checked = plane_from_c(plane);
  *closest = checked ? to_c(closest_point(*checked, from_c(point))) : no_vector;
  return to_c(checked.status());
}

TerrainStatus terrain_height_in_triangle(TerrainVec3d a, TerrainVec3d b, TerrainVec3d c,
                                         TerrainVec3d point, int32_t axis, double* height) {
  if (any_null(height)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(is_up_to(axis, Axis::z)
                     ? height_in_triangle(from_c(a), from_c(b), from_c(c), from_c(point),
                                          static_cast<Axis>(axis))
                     : Status::invalid,
                 *height);
}

TerrainStatus terrain_weights_in_triangle(TerrainVec3d a, TerrainVec3d b, TerrainVec3d c,
                                          TerrainVec3d point, int32_t axis, TerrainVec3d* weights) {
  if (any_null(weights)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<Weights<double>> answer =
      is_up_to(axis, Axis::z) ? weights_in_triangle(from_c(a), from_c(b), from_c(c), from_c(point),
                                                    static_cast<Axis>(axis))
                              : Status::invalid;
  *weights = answer ? TerrainVec3d{answer->a, answer->b, answer->c} : no_vector;
  return to_c(answer.status());
}
