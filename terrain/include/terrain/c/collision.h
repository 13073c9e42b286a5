// Closest points, grounding, rays, sweeps and overlaps. A question that makes no sense, as any of
// them does on a map in degrees, is TERRAIN_ERROR_INVALID.
//
// Batches read vectors. On TERRAIN_F32 their answers are those of the float forms in C++, widened.
#pragma once

#include "terrain/c/surface.h"

typedef struct TerrainGroundPoint {
  TerrainVec3d point;
  double distance;  ///< From the point that was asked about. Negative below the ground.
  uint64_t triangle;
  TerrainVec3 normal;  ///< Unit length, pointing up.
  uint8_t material;
  int8_t status;
  uint8_t reserved[10];
} TerrainGroundPoint;

enum { TERRAIN_GROUND_CLOSEST, TERRAIN_GROUND_VERTICAL };

typedef struct TerrainGroundOptions {
  uint32_t size;
  int32_t mode;        ///< TERRAIN_GROUND_...
  float radius;        ///< Vertical only: grounds the lowest point of a sphere this large.
  float max_distance;  ///< A point that is farther from the ground is TERRAIN_TOO_FAR.
} TerrainGroundOptions;

TERRAIN_API TerrainStatus terrain_init_ground_options(TerrainGroundOptions* options, size_t size);

TERRAIN_API TerrainStatus terrain_closest_point(const TerrainMap* map, TerrainVec3d point,
                                                TerrainGroundPoint* closest);

/// `options` may be null, for the closest point.
TERRAIN_API TerrainStatus terrain_ground(const TerrainMap* map, TerrainVec3d point,
                                         const TerrainGroundOptions* options,
                                         TerrainGroundPoint* grounded);
TERRAIN_API TerrainMisses terrain_ground_points(const TerrainMap* map, size_t count,
                                                TerrainInput points,
                                                const TerrainGroundOptions* options,
                                                TerrainGroundPoint* grounded);

/// The lowest point of a sphere or an upright capsule that is lowered onto the ground at (x, y).
TERRAIN_API TerrainStatus terrain_rest_at(const TerrainMap* map, double x, double y, float radius,
                                          TerrainSurface* rest);

/// A unit quaternion.
typedef struct TerrainRotation {
  float x, y, z, w;
} TerrainRotation;

/// The tilt that turns the up axis into `normal` and keeps `heading`, which may be null.
TERRAIN_API TerrainStatus terrain_align_to_ground(const TerrainMap* map, TerrainVec3d normal,
                                                  const TerrainVec3d* heading,
                                                  TerrainRotation* rotation);

/// A set of props. c/props.h makes one.
typedef struct TerrainProps TerrainProps;

/// Names a prop until it is removed. With a `generation` of 0 it names none.
typedef struct TerrainPropId {
  uint32_t index, generation;
} TerrainPropId;

typedef struct TerrainHit {
  TerrainVec3d point;  ///< The contact, on the ground.
  double fraction;     ///< Of `delta`, from 0 to 1.
  uint64_t triangle;
  TerrainVec3 normal;  ///< Unit length, out of the ground.
  uint8_t material;
  int8_t status;
  bool started_inside;  ///< Then `point` and `normal` show a way out.
  uint8_t reserved[1];
  TerrainPropId prop;  ///< None if the ground was hit.
} TerrainHit;

/// TERRAIN_OK is a hit, and TERRAIN_CLEAR a free path. A capsule has the end centres `a` and `b`.
TERRAIN_API TerrainStatus terrain_raycast(const TerrainMap* map, TerrainVec3d from,
                                          TerrainVec3d delta, TerrainHit* hit);
TERRAIN_API TerrainStatus terrain_cast_sphere(const TerrainMap* map, TerrainVec3d centre,
                                              float radius, TerrainVec3d delta, TerrainHit* hit);
TERRAIN_API TerrainStatus terrain_cast_capsule(const TerrainMap* map, TerrainVec3d a,
                                               TerrainVec3d b, float radius, TerrainVec3d delta,
                                               TerrainHit* hit);

/// What TERRAIN_OK means for a line of sight: it is blocked, as a cast is by a hit.
enum { TERRAIN_BLOCKED = TERRAIN_OK };

/// TERRAIN_CLEAR if the points see each other, and TERRAIN_BLOCKED if the ground is in the way.
/// With any other status it is not known.
TERRAIN_API TerrainStatus terrain_line_of_sight(const TerrainMap* map, TerrainVec3d from,
                                                TerrainVec3d to);

TERRAIN_API TerrainMisses terrain_raycasts(const TerrainMap* map, size_t count, TerrainInput froms,
                                           TerrainInput deltas, TerrainHit* hits);
TERRAIN_API TerrainMisses terrain_cast_spheres(const TerrainMap* map, size_t count,
                                               TerrainInput centres, float radius,
                                               TerrainInput deltas, TerrainHit* hits);
TERRAIN_API TerrainMisses terrain_cast_capsules(const TerrainMap* map, size_t count,
                                                TerrainInput as, TerrainInput bs, float radius,
                                                TerrainInput deltas, TerrainHit* hits);
TERRAIN_API TerrainMisses terrain_lines_of_sight(const TerrainMap* map, size_t count,
                                                 TerrainInput froms, TerrainInput tos,
                                                 int8_t* statuses);

typedef struct TerrainCastOptions {
  uint32_t size;
  /// Not 0 if the cast, or any part of a line of sight, may be beneath the surface, as in a cave.
  int32_t underground;
  const TerrainProps* props;  ///< If not null, they are in the way too. Scans refuse them.
} TerrainCastOptions;

TERRAIN_API TerrainStatus terrain_init_cast_options(TerrainCastOptions* options, size_t size);

// The same casts with options, which may be null.

TERRAIN_API TerrainStatus terrain_raycast_with(const TerrainMap* map, TerrainVec3d from,
                                               TerrainVec3d delta,
                                               const TerrainCastOptions* options, TerrainHit* hit);
TERRAIN_API TerrainStatus terrain_cast_sphere_with(const TerrainMap* map, TerrainVec3d centre,
                                                   float radius, TerrainVec3d delta,
                                                   const TerrainCastOptions* options,
                                                   TerrainHit* hit);
TERRAIN_API TerrainStatus terrain_cast_capsule_with(const TerrainMap* map, TerrainVec3d a,
                                                    TerrainVec3d b, float radius,
                                                    TerrainVec3d delta,
                                                    const TerrainCastOptions* options,
                                                    TerrainHit* hit);
TERRAIN_API TerrainStatus terrain_line_of_sight_with(const TerrainMap* map, TerrainVec3d from,
                                                     TerrainVec3d to,
                                                     const TerrainCastOptions* options);
TERRAIN_API TerrainMisses terrain_raycasts_with(const TerrainMap* map, size_t count,
                                                TerrainInput froms, TerrainInput deltas,
                                                const TerrainCastOptions* options,
                                                TerrainHit* hits);
TERRAIN_API TerrainMisses terrain_cast_spheres_with(const TerrainMap* map, size_t count,
                                                    TerrainInput centres, float radius,
                                                    TerrainInput deltas,
                                                    const TerrainCastOptions* options,
                                                    TerrainHit* hits);
TERRAIN_API TerrainMisses terrain_cast_capsules_with(const TerrainMap* map, size_t count,
                                                     TerrainInput as, TerrainInput bs, float radius,
                                                     TerrainInput deltas,
                                                     const TerrainCastOptions* options,
                                                     TerrainHit* hits);
TERRAIN_API TerrainMisses terrain_lines_of_sight_with(const TerrainMap* map, size_t count,
                                                      TerrainInput froms, TerrainInput tos,
                                                      const TerrainCastOptions* options,
                                                      int8_t* statuses);

typedef struct TerrainOverlap {
  TerrainVec3d point;  ///< On the ground.
  double depth;        ///< How far along the normal the shape must move to leave this contact.
  uint64_t triangle;
  TerrainVec3 normal;
  uint8_t material;
  int8_t status;
  uint8_t reserved[10];
} TerrainOverlap;

/// The deepest contact with the solid ground, or TERRAIN_CLEAR. For a shape that is wedged in a pit
/// or a sharp crease, the normal and the depth lead out of all its sides at once.
TERRAIN_API TerrainStatus terrain_overlap_sphere(const TerrainMap* map, TerrainVec3d centre,
                                                 float radius, TerrainOverlap* overlap);
TERRAIN_API TerrainStatus terrain_overlap_capsule(const TerrainMap* map, TerrainVec3d a,
                                                  TerrainVec3d b, float radius,
                                                  TerrainOverlap* overlap);

/// The lowest and highest ground in a rectangle, or NaN after a miss.
TERRAIN_API TerrainStatus terrain_height_range_in(const TerrainMap* map, TerrainExtent rectangle,
                                                  TerrainHeightRange* range);

/// Counts the triangles whose bounds meet the box, and writes the first `capacity` of them.
/// `triangles` may be null if that is 0.
TERRAIN_API TerrainStatus terrain_triangles_in_box(const TerrainMap* map, TerrainVec3d min,
                                                   TerrainVec3d max, TerrainTriangle* triangles,
                                                   size_t capacity, size_t* count);
