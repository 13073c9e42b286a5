// Viewsheds, and long sight lines over a curved planet.
#pragma once

#include "terrain/c/collision.h"

/// With standard refraction on the Earth, and with none on any other body.
TERRAIN_API TerrainStatus terrain_planet_curvature(const TerrainMap* map, double* curvature);
TERRAIN_API TerrainStatus terrain_planet_curvature_with(const TerrainMap* map, double refraction,
                                                        double* curvature);

/// TERRAIN_CLEAR or TERRAIN_BLOCKED, as from `terrain_line_of_sight`.
TERRAIN_API TerrainStatus terrain_curved_line_of_sight(const TerrainMap* map, TerrainVec3d from,
                                                       TerrainVec3d to, double curvature);
/// It reads TERRAIN_F64 only.
TERRAIN_API TerrainMisses terrain_curved_lines_of_sight(const TerrainMap* map, size_t count,
                                                        TerrainInput froms, TerrainInput tos,
                                                        double curvature, int8_t* statuses);
/// The line's least height over the ground, or NaN after a miss.
TERRAIN_API TerrainStatus terrain_sight_clearance(const TerrainMap* map, TerrainVec3d from,
                                                  TerrainVec3d to, double curvature,
                                                  double* clearance);

/// TERRAIN_OK if any of a segment is over the map, and else TERRAIN_OUTSIDE.
TERRAIN_API TerrainStatus terrain_passes_over_map(const TerrainMap* map, TerrainVec3d from,
                                                  TerrainVec3d to);
/// The same, but TERRAIN_HOLE or TERRAIN_NOT_LOADED if it crosses one.
TERRAIN_API TerrainStatus terrain_ground_along(const TerrainMap* map, TerrainVec3d from,
                                               TerrainVec3d to);

/// The values of a mask. TERRAIN_VIEW_UNKNOWN depends on a tile that is not attached.
enum { TERRAIN_VIEW_HIDDEN = 0, TERRAIN_VIEW_UNKNOWN = 1, TERRAIN_VIEW_VISIBLE = 255 };

typedef struct TerrainObserver {
  double x, y;
  double eye_height;  ///< Over the ground.
  double radius;      ///< It may be INFINITY.
} TerrainObserver;

typedef struct TerrainViewOptions {
  uint32_t size;
  int32_t merge;         ///< Not 0 to add to what a mask holds, in place of clearing it first.
  double target_height;  ///< Over each sample.
  double curvature;
  TerrainRect window;  ///< The samples that the output holds, row by row. All 0 for the whole map.
} TerrainViewOptions;

TERRAIN_API TerrainStatus terrain_init_view_options(TerrainViewOptions* options, size_t size);

/// `size` is the output's number of elements. TERRAIN_OUTSIDE, TERRAIN_HOLE and TERRAIN_NOT_LOADED
/// are about the ground at the observer, and have a message too. `unknown` receives the number of
/// samples that depend on a missing tile. It and `options` may be null.
TERRAIN_API TerrainStatus terrain_viewshed(const TerrainMap* map, TerrainObserver observer,
                                           const TerrainViewOptions* options, uint8_t* mask,
                                           size_t size, size_t* unknown, TerrainError* error);
TERRAIN_API TerrainStatus terrain_least_visible_heights(const TerrainMap* map,
                                                        TerrainObserver observer,
                                                        const TerrainViewOptions* options,
                                                        float* heights, size_t size,
                                                        size_t* unknown, TerrainError* error);

/// What any of the observers sees. It counts those that have no view. `statuses` may be null.
TERRAIN_API TerrainMisses terrain_viewsheds(const TerrainMap* map, size_t count,
                                            const TerrainObserver* observers,
                                            const TerrainViewOptions* options, uint8_t* mask,
                                            size_t size, int8_t* statuses);

/// A window that holds the observer's radius.
TERRAIN_API TerrainStatus terrain_samples_in_view(const TerrainMap* map, TerrainObserver observer,
                                                  TerrainRect* window);
