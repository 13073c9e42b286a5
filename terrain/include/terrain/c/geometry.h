// Planes and triangles, with no terrain involved. A degenerate one is TERRAIN_ERROR_INVALID.
// After a miss or that error, numbers are NaN.
#pragma once

#include "terrain/c/base.h"

typedef struct TerrainPlane {
  TerrainVec3d normal;  ///< To the front. Any length but zero; the library's own have length 1.
  TerrainVec3d point;   ///< Any point of the plane.
} TerrainPlane;

/// Seen from the front, a, b and c run counter-clockwise.
TERRAIN_API TerrainStatus terrain_plane_through(TerrainVec3d a, TerrainVec3d b, TerrainVec3d c,
                                                TerrainPlane* plane);
/// The points p with normal·p = offset.
TERRAIN_API TerrainStatus terrain_plane_from_normal(TerrainVec3d normal, double offset,
                                                    TerrainPlane* plane);

/// Positive in front of the plane.
TERRAIN_API TerrainStatus terrain_signed_distance(TerrainPlane plane, TerrainVec3d point,
                                                  double* distance);
TERRAIN_API TerrainStatus terrain_is_on_plane(TerrainPlane plane, TerrainVec3d point,
                                              double tolerance, bool* is_on);
TERRAIN_API TerrainStatus terrain_closest_point_on_plane(TerrainPlane plane, TerrainVec3d point,
                                                         TerrainVec3d* closest);

enum { TERRAIN_AXIS_X, TERRAIN_AXIS_Y, TERRAIN_AXIS_Z };

/// Where the line through `point` along `axis` meets the triangle, as a coordinate on that axis.
TERRAIN_API TerrainStatus terrain_height_in_triangle(TerrainVec3d a, TerrainVec3d b, TerrainVec3d c,
                                                     TerrainVec3d point, int32_t axis,
                                                     double* height);
/// The shares that a, b and c have in that place, as x, y and z, for blending their values.
TERRAIN_API TerrainStatus terrain_weights_in_triangle(TerrainVec3d a, TerrainVec3d b,
                                                      TerrainVec3d c, TerrainVec3d point,
                                                      int32_t axis, TerrainVec3d* weights);
