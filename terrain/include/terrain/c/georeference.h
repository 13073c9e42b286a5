// Where a terrain lies on its planet, and points from other coordinate systems.
#pragma once

#include "terrain/c/map.h"

/// The strings are the map's, and last as long as it does. One that is not stated is empty.
typedef struct TerrainGeoreference {
  const char* system;  ///< As WKT, or as a code such as "EPSG:4326".
  const char* system_name;
  const char* ground_unit;
  const char* height_unit;
  double ground_unit_metres;  ///< 1 for an angle.
  double height_unit_metres;
  size_t reserved[4];
} TerrainGeoreference;

/// TERRAIN_OUTSIDE for a map that is nowhere on a planet.
TERRAIN_API TerrainStatus terrain_georeference(const TerrainMap* map,
                                               TerrainGeoreference* georeference);

/// On a map in degrees, the same meridian within half a turn of the map's middle, as queries read
/// it. On any other map, and beyond a million degrees, it is `x`.
TERRAIN_API TerrainStatus terrain_wrap_longitude(const TerrainMap* map, double x, double* wrapped);

/// The level length on the ground of a short step (dx, dy) that has its middle at (x, y): in the
/// map's one unit if it has one, and otherwise in metres. It is refused where slopes are.
TERRAIN_API TerrainStatus terrain_step_length(const TerrainMap* map, double x, double y, double dx,
                                              double dy, double* length);

/// Where a query gives TERRAIN_ERROR_INVALID because of the map's units, these fail with the cause
/// and the way out. The first is for normals and slopes, the second for shapes, walking and meshes.
TERRAIN_API TerrainStatus terrain_check_slopes(const TerrainMap* map, TerrainError* error);
TERRAIN_API TerrainStatus terrain_check_shapes(const TerrainMap* map, TerrainError* error);

/// Any number of threads may use one. A system is a code such as "EPSG:32612", WKT or a PROJ
/// string, and its x is always the easting or the longitude.
typedef struct TerrainTransform TerrainTransform;

TERRAIN_API TerrainStatus terrain_transform_between(const char* from, const char* to,
                                                    TerrainTransform** transform,
                                                    TerrainError* error);
/// To the two coordinates that queries on this map take.
TERRAIN_API TerrainStatus terrain_transform_onto(const TerrainMap* map, const char* from,
                                                 TerrainTransform** transform, TerrainError* error);
TERRAIN_API void terrain_destroy_transform(TerrainTransform* transform);

/// These work in place. A point that has no image becomes NaN.
TERRAIN_API TerrainStatus terrain_transform_forward(const TerrainTransform* transform, double* xs,
                                                    double* ys, size_t count, TerrainError* error);
TERRAIN_API TerrainStatus terrain_transform_backward(const TerrainTransform* transform, double* xs,
                                                     double* ys, size_t count, TerrainError* error);
