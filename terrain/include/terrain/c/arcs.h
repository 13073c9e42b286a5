// Points and spheres that fly under gravity, and patterns of points or rays at many poses.
#pragma once

#include "terrain/c/collision.h"

typedef struct TerrainArcOptions {
  uint32_t size;
  int32_t underground;  ///< As in TerrainCastOptions.
  double gravity;       ///< Downwards. Starts as 9.81.
  double radius;        ///< Of a sphere. 0 is a point.
} TerrainArcOptions;

TERRAIN_API TerrainStatus terrain_init_arc_options(TerrainArcOptions* options, size_t size);

/// The hit's fraction is of the duration. `options` may be null, here and below.
TERRAIN_API TerrainStatus terrain_cast_arc(const TerrainMap* map, TerrainVec3d from,
                                           TerrainVec3d velocity, double duration,
                                           const TerrainArcOptions* options, TerrainHit* hit);
TERRAIN_API TerrainMisses terrain_cast_arcs(const TerrainMap* map, size_t count, TerrainInput froms,
                                            TerrainInput velocities, double duration,
                                            const TerrainArcOptions* options, TerrainHit* hits);

typedef struct TerrainLaunch {
  TerrainVec3d velocity;
  double duration;  ///< Until it reaches the target.
  int8_t path;      ///< TERRAIN_CLEAR, TERRAIN_BLOCKED or TERRAIN_NOT_LOADED.
  uint8_t reserved[15];
} TerrainLaunch;

/// The two ways to reach a target at this speed, or TERRAIN_TOO_FAR.
TERRAIN_API TerrainStatus terrain_launches_to(const TerrainMap* map, TerrainVec3d from,
                                              TerrainVec3d to, double speed,
                                              const TerrainArcOptions* options, TerrainLaunch* low,
                                              TerrainLaunch* high);

/// Takes a body's own axes to the world's.
typedef struct TerrainScanPose {
  TerrainVec3d position;
  TerrainRotation rotation;
} TerrainScanPose;

/// In the body's axes.
typedef struct TerrainScanRay {
  TerrainVec3 origin;
  TerrainVec3 delta;  ///< Its direction times its range.
} TerrainScanRay;

/// Whether a pattern only turns with the body's heading, or also pitches and rolls.
enum { TERRAIN_SCAN_HEADING, TERRAIN_SCAN_BODY };

// An output, and any statuses, hold the whole pattern for the first pose, then for the second, and
// so on. All options may be null.

TERRAIN_API TerrainMisses terrain_scan_heights(const TerrainMap* map, size_t pose_count,
                                               const TerrainScanPose* poses, size_t point_count,
                                               const TerrainVec3* pattern, int32_t frame,
                                               const TerrainBatchOptions* misses, float* heights);
TERRAIN_API TerrainMisses terrain_scan_rays(const TerrainMap* map, size_t pose_count,
                                            const TerrainScanPose* poses, size_t ray_count,
                                            const TerrainScanRay* fan, int32_t frame,
                                            const TerrainCastOptions* options, TerrainHit* hits);
TERRAIN_API TerrainMisses terrain_scan_ranges(const TerrainMap* map, size_t pose_count,
                                              const TerrainScanPose* poses, size_t ray_count,
                                              const TerrainScanRay* fan, int32_t frame,
                                              const TerrainBatchOptions* misses,
                                              const TerrainCastOptions* options, float* ranges);
