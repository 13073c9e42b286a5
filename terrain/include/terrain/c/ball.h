// A ball that bounces, rolls and comes to rest. `settings` may be null for the defaults, and
// `props` for none.
#pragma once

#include "terrain/c/props.h"

typedef struct TerrainBallSettings {
  uint32_t size;
  float radius;
  float gravity;
  float restitution;         ///< The share of its speed into a surface that it gets back.
  float friction;            ///< Coulomb's coefficient.
  float rolling_resistance;  ///< The rise over the run of the steepest slope that it rests on.
} TerrainBallSettings;

TERRAIN_API TerrainStatus terrain_init_ball_settings(TerrainBallSettings* settings, size_t size);

enum { TERRAIN_BALL_FLYING, TERRAIN_BALL_ROLLING, TERRAIN_BALL_RESTING };

/// Start one as `{0}`, and set its position and velocity.
typedef struct TerrainBallState {
  TerrainVec3d position;  ///< Its centre.
  TerrainVec3 velocity;
  TerrainVec3 spin;  ///< Its axis of rotation, times radians a second.

  // What it met hardest in the last step, or else what it lies on.
  TerrainVec3 normal;
  float impact_speed;
  TerrainPropId prop;
  uint8_t material;

  uint8_t phase;  ///< TERRAIN_BALL_...
  int8_t status;  ///< TERRAIN_NOT_LOADED: it waits for a tile. After an error only this changes.
  bool bounced;
  bool underground;  ///< It went beneath the surface through a hole or a border.
  uint8_t reserved[11];
} TerrainBallState;

TERRAIN_API TerrainStatus terrain_move_ball(const TerrainMap* map,
                                            const TerrainBallSettings* settings,
                                            TerrainBallState* state, double dt,
                                            const TerrainProps* props);

/// Counts the states whose status is not TERRAIN_OK.
TERRAIN_API TerrainMisses terrain_move_balls(const TerrainMap* map,
                                             const TerrainBallSettings* settings, size_t count,
                                             TerrainBallState* states, double dt,
                                             const TerrainProps* props);

/// The error that `terrain_move_ball` would give, with its cause.
TERRAIN_API TerrainStatus terrain_check_ball(const TerrainMap* map,
                                             const TerrainBallSettings* settings,
                                             const TerrainBallState* state, double dt,
                                             const TerrainProps* props, TerrainError* error);
