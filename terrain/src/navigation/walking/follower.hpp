// Steers a character straight at a waypoint, and stops it there.
#pragma once

#include <optional>

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// The most at which a follower walks off a ledge, so that it lands where the route expects.
double drop_speed(const WalkMap& map);

/// Whether a wall has stopped a character that is as good as at its goal.
bool is_stopped_at(const WalkMap& map, const Vector& goal, const CharacterState& state);

/// The horizontal velocity for the next step, or nothing if the character is there.
std::optional<Vector> steer(const WalkMap& map, const Vector& target, bool is_drop,
                            const CharacterState& state, double speed, double dt);

}  // namespace terrain::detail::navigation
