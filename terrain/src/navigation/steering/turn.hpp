// Each member's part in a step. Members take their turns in blocks, which look around together:
//
//   wayfinder --target--> outlook --> avoidance --wish, limits--> foothold --> move_characters
//
// A member that nobody disturbs walks a way that is known to be free, and needs no foothold.
//
// Stepping aside knows no route, so it can end in a nook or at a bend, still in the way. When the
// first of a stream is stuck, those that it pins become its *ushers*: for a while they take the
// route to its goal, ahead of it, which leads out of any place that is no dead end.
#pragma once

#include <hwy/cache_control.h>

#include "navigation/steering/avoidance.hpp"
#include "navigation/steering/wayfinder.hpp"

namespace terrain::detail::navigation {

/// What all turns share.
struct CrowdContext {
  const WalkableGround& ground;
  CrowdSettings settings;
  Wayfinder wayfinder;
  NeighbourGrid grid;
  Gatherings gatherings;
  std::vector<const Presence*> room;  ///< For `look_around`.
};

struct CrowdViews {
  Strided<const CharacterState> states;
  Strided<CrowdMember> members;
  Strided<CharacterInput> inputs;
};

/// It must be inlined: GCC drops the call of a function that does nothing but prefetch.
HWY_INLINE void prefetch_bytes(const void* first, std::size_t count) {
  for (std::size_t offset = 0; offset < count; offset += cache_line) {
    hwy::Prefetch(static_cast<const char*>(first) + offset);
  }
  hwy::Prefetch(static_cast<const char*>(first) + count - 1);
}

/// A large crowd does not fit the nearer caches.
HWY_INLINE void prefetch_member(const CrowdViews& crowd, std::size_t index) {
  prefetch_bytes(&crowd.members[index], sizeof(CrowdMember) - sizeof(CrowdMemory::corners));
  prefetch_bytes(&crowd.states[index], sizeof(CharacterState));
  hwy::Prefetch(&crowd.inputs[index]);
}

/// Sets the velocities of all that are in the grid, and returns how many of them are lost.
std::size_t take_turns(CrowdContext& context, const CrowdViews& crowd, double dt);

}  // namespace terrain::detail::navigation
