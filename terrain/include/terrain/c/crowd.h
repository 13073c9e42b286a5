// Crowds that keep apart and take turns at gaps. terrain/crowd.hpp has the ranges and the rules.
#pragma once

#include "terrain/c/navigation.h"

typedef struct TerrainCrowdSteering TerrainCrowdSteering;

typedef struct TerrainCrowdSettings {
  uint32_t size;
  float spacing;   ///< The room between capsules, in radii.
  float patience;  ///< The seconds until one squeezes through others that cannot make way.
  uint32_t routes_per_step;
} TerrainCrowdSettings;

TERRAIN_API TerrainStatus terrain_init_crowd_settings(TerrainCrowdSettings* settings, size_t size);

enum {
  TERRAIN_MEMBER_IDLE,
  TERRAIN_MEMBER_WALKING,
  TERRAIN_MEMBER_YIELDING,
  TERRAIN_MEMBER_SQUEEZING,
  TERRAIN_MEMBER_ARRIVED,
  TERRAIN_MEMBER_LOST,
};

/// Start it as `{0}`, and set its orders, which may change at any time.
typedef struct TerrainCrowdMember {
  TerrainVec3d goal;
  const TerrainFlowField* field;  ///< If not null, it takes the place of the goal.
  float speed;                    ///< With 0 it is never steered.
  bool has_goal;
  bool or_nearest;  ///< If the goal cannot be reached, it walks to the nearest point that can.

  uint8_t activity;  ///< One of the TERRAIN_MEMBER_ constants.
  int8_t status;     ///< Why it is lost or makes do with the nearest point, or TERRAIN_OK.
  uint8_t at_fault;  ///< The end that the status is about: TERRAIN_NEITHER_END, _START or _GOAL.
  uint8_t reserved[7];
  uint64_t memory[32];  ///< The library's own. Copy it with the rest, and do not change it.
} TerrainCrowdMember;

/// The ground must outlive it. `settings` may be null.
TERRAIN_API TerrainStatus terrain_make_crowd_steering(const TerrainWalkableGround* ground,
                                                      size_t capacity,
                                                      const TerrainCrowdSettings* settings,
                                                      TerrainCrowdSteering** steering,
                                                      TerrainError* error);
TERRAIN_API void terrain_destroy_crowd_steering(TerrainCrowdSteering* steering);

/// Steers and moves everyone for a `dt` from 0 to 1, and counts the members that are lost.
TERRAIN_API TerrainMisses terrain_step_crowd(TerrainCrowdSteering* steering, size_t count,
                                             TerrainCharacterState* states,
                                             TerrainCrowdMember* members, double dt);

/// Only sets each input's velocity, for `terrain_move_characters_with`.
TERRAIN_API TerrainMisses terrain_steer_crowd(TerrainCrowdSteering* steering, size_t count,
                                              const TerrainCharacterState* states,
                                              TerrainCrowdMember* members,
                                              TerrainCharacterInput* inputs, double dt);
