// Boxes, upright cylinders and spheres for characters, balls and casts to meet. To include them in
// a cast, put the set in its `TerrainCastOptions`.
#pragma once

#include "terrain/c/collision.h"

enum { TERRAIN_PROP_BOX, TERRAIN_PROP_CYLINDER, TERRAIN_PROP_SPHERE };

/// It is a box with no rotation and no size, once initialised.
typedef struct TerrainProp {
  uint32_t size;
  int32_t shape;  ///< TERRAIN_PROP_...
  TerrainVec3d centre;
  TerrainVec3 half_extents;  ///< Of a box.
  TerrainRotation rotation;  ///< Of a box.
  float radius;              ///< Of a cylinder or a sphere.
  float half_height;         ///< Of a cylinder.
  TerrainVec3 velocity;
  int32_t material;  ///< From 0 to 255.
  int32_t reserved;
} TerrainProp;

TERRAIN_API TerrainStatus terrain_init_prop(TerrainProp* prop, size_t size);

/// The prop's bounds before and after, seen from above.
typedef struct TerrainPropChange {
  TerrainPropId id;
  TerrainExtent before, after;
} TerrainPropChange;

/// An empty set with the map's up axis. It does not need the map to live on. `allocator` may be
/// null.
TERRAIN_API TerrainStatus terrain_create_props(const TerrainMap* map,
                                               const TerrainAllocator* allocator,
                                               TerrainProps** props, TerrainError* error);
TERRAIN_API TerrainStatus terrain_clone_props(const TerrainProps* props, TerrainProps** copy,
                                              TerrainError* error);
TERRAIN_API void terrain_destroy_props(TerrainProps* props);

/// `change` receives the new prop's id.
TERRAIN_API TerrainStatus terrain_add_prop(TerrainProps* props, const TerrainProp* prop,
                                           TerrainPropChange* change, TerrainError* error);
// For these three, `change` may be null.
TERRAIN_API TerrainStatus terrain_move_prop(TerrainProps* props, TerrainPropId id,
                                            TerrainVec3d centre, TerrainPropChange* change,
                                            TerrainError* error);
TERRAIN_API TerrainStatus terrain_replace_prop(TerrainProps* props, TerrainPropId id,
                                               const TerrainProp* prop, TerrainPropChange* change,
                                               TerrainError* error);
TERRAIN_API TerrainStatus terrain_remove_prop(TerrainProps* props, TerrainPropId id,
                                              TerrainPropChange* change, TerrainError* error);

// An id that names no prop is TERRAIN_ERROR_INVALID.

/// Fills in an initialised prop.
TERRAIN_API TerrainStatus terrain_find_prop(const TerrainProps* props, TerrainPropId id,
                                            TerrainProp* prop);

/// Writes up to `capacity` ids in the order of their indices, and counts them all. With a capacity
/// of 0, `ids` may be null.
TERRAIN_API TerrainStatus terrain_props_in_box(const TerrainProps* props, TerrainVec3d min,
                                               TerrainVec3d max, size_t capacity,
                                               TerrainPropId* ids, size_t* count);

/// `distance` is negative for an overlap. A point is a capsule with no radius and no height.
TERRAIN_API TerrainStatus terrain_distance_to_prop(const TerrainProps* props, TerrainPropId id,
                                                   TerrainVec3d sole, float radius, float height,
                                                   TerrainGroundPoint* nearest);

/// The lowest point of a sphere that is lowered onto a prop at (x, y), or TERRAIN_CLEAR. `normal`
/// may be null.
TERRAIN_API TerrainStatus terrain_rest_on_prop(const TerrainProps* props, TerrainPropId id,
                                               double x, double y, float radius, double* height,
                                               TerrainVec3* normal);
