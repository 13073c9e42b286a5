// One member's part in a step:
//
//   wayfinder --target--> avoidance --wish, limits--> foothold --velocity--> move_characters
//
// A member that nobody disturbs walks a way that is known to be free, and skips the middle two.
#pragma once

#include "navigation/steering/avoidance.hpp"
#include "navigation/steering/wayfinder.hpp"

namespace terrain::detail::navigation {

/// What all turns share.
struct CrowdContext {
  const WalkableGround& ground;
  const WalkMap& map;
  CrowdSettings settings;
  Wayfinder wayfinder;
  NeighbourGrid grid;
  Gatherings gatherings;
};

/// The velocity of a member with valid orders and a speed. `noted` is its number in the grid.
Flat take_turn(CrowdContext& context, CrowdMember& member, const CharacterState& state,
               std::uint32_t noted, const Walker& walker);

}  // namespace terrain::detail::navigation
