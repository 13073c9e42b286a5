// Where a character stands: on which floor, and whether at all.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

inline bool is_on_foot(const CharacterState& state) {
  return state.status == Status::ok && !state.crushed &&
         (state.stance == Stance::grounded || state.stance == Stance::wading);
}

/// The highest that a character may get in one step, with the rise of a hill.
double highest_step(const WalkMap& map);

/// The spot on the highest floor that is at most a step above a place. It misses only for a place
/// that is not finite, or not over the map.
Answer<Spot> floor_at(const WalkMap& map, const Vector& place);
Spot spot_on_floor(const WalkMap& map, const Spot& over, double height);

/// Whether there is anything within half a radius to hold a sole, at most a step below it.
bool is_supported(const WalkMap& map, const Vector& sole);

/// The lowest point of a character there. Its height is NaN if nothing is there to rest on.
Vector sole_at(const WalkMap& map, const Spot& spot);
Vector sole_at(const WalkMap& map, const Spot& spot, const Vector& exact_place);

/// The controller's state for a character that is put there.
CharacterState stand_at(const WalkMap& map, const Vector& sole);

/// Whether the water or the material under a character on foot keeps routes away, or `ok`.
Status check_footing(const WalkMap& map, const CharacterState& state);

/// Why the character cannot stand there, or `ok`.
Status check_standing(const WalkMap& map, const Spot& spot);

}  // namespace terrain::detail::navigation
