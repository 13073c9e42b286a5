// The character controller, foot placement and resting poses.
//
// States, inputs and planes come in arrays, so they have no `size`: start them as `{0}`, which
// also leaves their reserved bytes as later versions expect them. Settings and options may be
// null, for the defaults.
#pragma once

#include "terrain/c/collision.h"

/// The defaults suit a person, in metres and seconds.
typedef struct TerrainCharacterSettings {
  uint32_t size;
  float radius;
  float height;         ///< From sole to crown.
  float max_slope;      ///< The steepest ground that it walks on, in degrees.
  float step_height;    ///< The highest lip that it walks over.
  float snap_distance;  ///< The deepest drop that it walks down without leaving the ground.
  float gravity;
  float jump_speed;
  float air_acceleration;   ///< How fast the input steers it off the ground.
  float skid_deceleration;  ///< How fast knockback dies away on the ground.
  int32_t border_is_wall;   ///< Starts as 1.
  float jump_climb;         ///< How much of the climb of a run uphill a jump keeps, up to 1.
  float wade_immersion;     ///< It wades in water that is deeper than this share of its height.
  float swim_immersion;     ///< Likewise it swims.
  float swim_speed_share;   ///< Of the input's speed.
  float water_drag;         ///< How fast water brings a swimmer to the velocity that it wants.
} TerrainCharacterSettings;

TERRAIN_API TerrainStatus terrain_init_character_settings(TerrainCharacterSettings* settings,
                                                          size_t size);

/// A floor, wall or ceiling from the game's own collision, for one step. It has no edges.
typedef struct TerrainContactPlane {
  TerrainVec3d point;
  TerrainVec3 normal;  ///< Out of the surface.
  TerrainVec3 velocity;
  uint8_t material;
  uint8_t reserved[7];
} TerrainContactPlane;

typedef struct TerrainCharacterInput {
  TerrainVec3 velocity;               ///< The heading and speed to walk at.
  TerrainVec3 impulse;                ///< Knockback: a change of velocity, once.
  const TerrainContactPlane* planes;  ///< May be null if there are none.
  uint32_t plane_count;
  bool jump;
  uint8_t reserved[11];
} TerrainCharacterInput;

enum {
  TERRAIN_AIRBORNE,
  TERRAIN_GROUNDED,
  TERRAIN_SLIDING,
  TERRAIN_WADING,
  TERRAIN_SWIMMING,
  TERRAIN_DIVING
};

/// All that a character is, so rollback is a copy. To spawn one, set the position of a new state.
typedef struct TerrainCharacterState {
  TerrainVec3d position;  ///< The capsule's lowest point.
  TerrainVec3 velocity;
  TerrainVec3 drift;  ///< The part of `velocity` that is left of a blow, a slide or a moving floor.

  // What it stands or slides on.
  uint64_t triangle;
  TerrainVec3 ground_normal;
  bool on_plane;  ///< Then it is the input's contact plane number `plane`, and not the terrain.
  bool crushed;   ///< In the last step, props or contact planes left it no room.
  uint8_t material;

  uint8_t stance;    ///< TERRAIN_AIRBORNE, TERRAIN_GROUNDED and so on.
  bool underground;  ///< It went beneath the surface through a hole or a border.

  // What happened in the last step.
  int8_t status;  ///< TERRAIN_NOT_LOADED: it waits for a tile. After an error only this changes.
  bool blocked;
  bool landed;
  float landing_speed;

  uint32_t plane;
  bool carried;  ///< `drift` is that of a moving floor, and steering leaves it alone.
  uint8_t reserved[3];
  TerrainPropId prop;  ///< The prop that it stands or slides on, if any.
} TerrainCharacterState;

/// A state to hash, send or store. Equal states have equal bytes, on every machine and in C++.
typedef struct TerrainCharacterBytes {
  uint8_t bytes[88];
} TerrainCharacterBytes;

TERRAIN_API TerrainStatus terrain_character_to_bytes(const TerrainCharacterState* state,
                                                     TerrainCharacterBytes* bytes);

/// TERRAIN_ERROR_INVALID, and no change, if no state gives these bytes.
TERRAIN_API TerrainStatus terrain_character_from_bytes(const TerrainCharacterBytes* bytes,
                                                       TerrainCharacterState* state);

/// A character at rest on the ground at (x, y).
TERRAIN_API TerrainStatus terrain_place_character(const TerrainMap* map,
                                                  const TerrainCharacterSettings* settings,
                                                  double x, double y, TerrainCharacterState* state);

/// Moves `state` on by `dt` seconds.
TERRAIN_API TerrainStatus terrain_move_character(const TerrainMap* map,
                                                 const TerrainCharacterSettings* settings,
                                                 TerrainCharacterState* state,
                                                 const TerrainCharacterInput* input, double dt);

/// The same for a crowd, counting the states whose status is not TERRAIN_OK. Threads may step
/// disjoint ranges at once.
TERRAIN_API TerrainMisses terrain_move_characters(const TerrainMap* map,
                                                  const TerrainCharacterSettings* settings,
                                                  size_t count, TerrainCharacterState* states,
                                                  const TerrainCharacterInput* inputs, double dt);

/// The error that `terrain_move_character` would give, with its cause.
TERRAIN_API TerrainStatus terrain_check_character(const TerrainMap* map,
                                                  const TerrainCharacterSettings* settings,
                                                  const TerrainCharacterState* state,
                                                  const TerrainCharacterInput* input, double dt,
                                                  TerrainError* error);

/// What a character meets besides the terrain.
typedef struct TerrainEnvironment {
  uint32_t size;
  int32_t has_water;  ///< Not 0 if `water_level` counts.
  double water_level;
  const TerrainProps* props;  ///< May be null.
} TerrainEnvironment;

TERRAIN_API TerrainStatus terrain_init_environment(TerrainEnvironment* environment, size_t size);

// The same four calls with an environment, which may be null.

TERRAIN_API TerrainStatus terrain_place_character_with(const TerrainMap* map,
                                                       const TerrainCharacterSettings* settings,
                                                       double x, double y,
                                                       const TerrainEnvironment* environment,
                                                       TerrainCharacterState* state);
TERRAIN_API TerrainStatus terrain_move_character_with(const TerrainMap* map,
                                                      const TerrainCharacterSettings* settings,
                                                      TerrainCharacterState* state,
                                                      const TerrainCharacterInput* input, double dt,
                                                      const TerrainEnvironment* environment);
TERRAIN_API TerrainMisses terrain_move_characters_with(const TerrainMap* map,
                                                       const TerrainCharacterSettings* settings,
                                                       size_t count, TerrainCharacterState* states,
                                                       const TerrainCharacterInput* inputs,
                                                       double dt,
                                                       const TerrainEnvironment* environment);
TERRAIN_API TerrainStatus
terrain_check_character_with(const TerrainMap* map, const TerrainCharacterSettings* settings,
                             const TerrainCharacterState* state, const TerrainCharacterInput* input,
                             double dt, const TerrainEnvironment* environment, TerrainError* error);

typedef struct TerrainFootOptions {
  uint32_t size;
  float max_rise, max_drop;  ///< How far a foot reaches above and below the character's position.
  float max_tilt;            ///< How far an ankle bends, in degrees.
} TerrainFootOptions;

TERRAIN_API TerrainStatus terrain_init_foot_options(TerrainFootOptions* options, size_t size);

typedef struct TerrainFoothold {
  TerrainVec3d target;  ///< Where the sole goes. After a miss, where it was animated.
  uint64_t triangle;
  TerrainVec3 normal;
  uint8_t material;
  int8_t status;
  uint8_t reserved[10];
} TerrainFoothold;

/// `soles` are in the world, as animated on a level floor through `position`.
TERRAIN_API TerrainStatus terrain_place_feet(const TerrainMap* map, TerrainVec3d position,
                                             size_t count, const TerrainVec3d* soles,
                                             const TerrainFootOptions* options,
                                             TerrainFoothold* footholds, float* pelvis_drop);

typedef struct TerrainPoseOptions {
  uint32_t size;
  float wheel_radius;  ///< Contacts are the centres of spheres of this radius.
  float suspension;    ///< How far a contact may be pushed up into the body.
  float* gaps;         ///< If not null, receives each contact's height over the ground.
} TerrainPoseOptions;

TERRAIN_API TerrainStatus terrain_init_pose_options(TerrainPoseOptions* options, size_t size);

typedef struct TerrainRestingPose {
  TerrainVec3d position;  ///< Of the body's origin.
  TerrainRotation tilt;
  TerrainVec3 normal;  ///< The body's up direction.
  int8_t status;
  uint8_t reserved[11];
} TerrainRestingPose;

/// How a vehicle or an animal rests over (x, y). Its contacts, up to 32, are offsets from its
/// origin, with the body level and turned to `heading`.
TERRAIN_API TerrainStatus terrain_resting_pose(const TerrainMap* map, double x, double y,
                                               TerrainVec3d heading, size_t count,
                                               const TerrainVec3* contacts,
                                               const TerrainPoseOptions* options,
                                               TerrainRestingPose* pose);
