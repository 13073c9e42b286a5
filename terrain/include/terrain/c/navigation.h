// Walkable ground, routes and flow fields. A position is a character's lowest point.
#pragma once

#include "terrain/c/character.h"
#include "terrain/c/edits.h"
#include "terrain/c/props.h"
#include "terrain/c/tiles.h"

/// The ground that one kind of character can walk. The map and the props must outlive it.
typedef struct TerrainWalkableGround TerrainWalkableGround;

typedef struct TerrainNavigationOptions {
  uint32_t size;
  float max_water_depth;                  ///< Starts as infinity: as deep as the character wades.
  const TerrainEnvironment* environment;  ///< May be null.
  const float* material_costs;            ///< By material. May be null if there are none.
  uint32_t material_count;
  float max_drop;
} TerrainNavigationOptions;

TERRAIN_API TerrainStatus terrain_init_navigation_options(TerrainNavigationOptions* options,
                                                          size_t size);

/// `settings` and `options` may be null.
TERRAIN_API TerrainStatus terrain_build_walkable_ground(const TerrainMap* map,
                                                        const TerrainCharacterSettings* settings,
                                                        const TerrainNavigationOptions* options,
                                                        TerrainWalkableGround** ground,
                                                        TerrainError* error);
TERRAIN_API void terrain_destroy_walkable_ground(TerrainWalkableGround* ground);

/// After an edit, after a prop has changed, and after tiles have been attached or detached.
TERRAIN_API TerrainStatus terrain_repair_after_edit(TerrainWalkableGround* ground,
                                                    const TerrainDirtyRegion* edit,
                                                    TerrainError* error);
TERRAIN_API TerrainStatus terrain_repair_after_prop(TerrainWalkableGround* ground,
                                                    const TerrainPropChange* change,
                                                    TerrainError* error);
TERRAIN_API TerrainStatus terrain_repair_after_tiles(TerrainWalkableGround* ground,
                                                     const TerrainTileIndex* tiles, size_t count,
                                                     TerrainError* error);

/// Either output may be null.
TERRAIN_API TerrainStatus terrain_describe_walkable_ground(const TerrainWalkableGround* ground,
                                                           uint64_t* revision,
                                                           size_t* memory_bytes);

TERRAIN_API TerrainStatus terrain_standing_place(const TerrainWalkableGround* ground,
                                                 TerrainVec3d position, TerrainVec3d* place);
TERRAIN_API TerrainStatus terrain_nearest_standing_place(const TerrainWalkableGround* ground,
                                                         TerrainVec3d position, double max_distance,
                                                         TerrainVec3d* place);
TERRAIN_API TerrainStatus terrain_is_open_ground(const TerrainWalkableGround* ground,
                                                 TerrainVec3d position, bool* is_open);
TERRAIN_API TerrainStatus terrain_check_straight_way(const TerrainWalkableGround* ground,
                                                     TerrainVec3d from, TerrainVec3d to);
TERRAIN_API TerrainStatus terrain_check_reach(const TerrainWalkableGround* ground,
                                              TerrainVec3d from, TerrainVec3d to);

typedef struct TerrainWaypoint {
  TerrainVec3d position;
  bool is_drop;  ///< The way to it leads off a ledge.
  uint8_t reserved[7];
} TerrainWaypoint;

enum { TERRAIN_NEITHER_END, TERRAIN_START, TERRAIN_GOAL };

typedef struct TerrainRoute {
  const TerrainWaypoint* waypoints;  ///< Valid until the search is used again.
  size_t waypoint_count;
  double length, cost;
  int32_t at_fault;  ///< The end that a miss is about: TERRAIN_NEITHER_END, _START or _GOAL.
  int32_t reserved[3];
} TerrainRoute;

/// The memory for finding one route at a time. The ground must outlive it.
typedef struct TerrainRouteSearch TerrainRouteSearch;

TERRAIN_API TerrainStatus terrain_create_route_search(const TerrainWalkableGround* ground,
                                                      TerrainRouteSearch** search,
                                                      TerrainError* error);
TERRAIN_API void terrain_destroy_route_search(TerrainRouteSearch* search);

/// With `or_nearest`, a miss may still have waypoints. `budget` is the most work for each call, in
/// steps of about 0.1 microseconds, or SIZE_MAX. After TERRAIN_UNFINISHED, resume it.
TERRAIN_API TerrainStatus terrain_find_route(TerrainRouteSearch* search, TerrainVec3d start,
                                             TerrainVec3d goal, bool or_nearest, size_t budget,
                                             TerrainRoute* route);
TERRAIN_API TerrainStatus terrain_resume_route(TerrainRouteSearch* search, TerrainRoute* route);

/// The velocity for a character's next input. It has arrived once `*next`, which starts at 0, is
/// `count`.
TERRAIN_API TerrainStatus terrain_follow_route(const TerrainWalkableGround* ground,
                                               const TerrainWaypoint* waypoints, size_t count,
                                               size_t* next, const TerrainCharacterState* state,
                                               float speed, double dt, TerrainVec3* velocity);

/// The way to one goal from everywhere. The ground must outlive it.
typedef struct TerrainFlowField TerrainFlowField;

typedef struct TerrainFlowStep {
  TerrainWaypoint target;
  double cost;
  TerrainVec3 direction;  ///< Zero at the goal.
  int32_t reserved;
} TerrainFlowStep;

/// `max_cost` may be infinity.
TERRAIN_API TerrainStatus terrain_build_flow_field(const TerrainWalkableGround* ground,
                                                   TerrainVec3d goal, double max_cost,
                                                   TerrainFlowField** field, TerrainError* error);
TERRAIN_API void terrain_destroy_flow_field(TerrainFlowField* field);
TERRAIN_API TerrainStatus terrain_flow_step_at(const TerrainFlowField* field, TerrainVec3d position,
                                               TerrainFlowStep* step);
