// Asks the controller itself whether a way can be walked, where the lattice cannot tell: over
// props, and in the margin between open ground and whatever bounds it.
#pragma once

#include <optional>

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

/// A follower has come to a waypoint once it is this near, in radii.
constexpr double arrival_in_radii = 1.0 / 32;

/// Or this near, to the last one, if a wall stops it. The controller does not close the last gap.
constexpr double arrival_at_a_wall_in_radii = 1.0 / 3;

enum class Strictness : std::uint8_t {
  open_ground,  ///< Nothing may deflect it, and it keeps clear of brinks and of blocked cells.
  undeflected,  ///< Nothing may deflect it.
  margin,       ///< It only has to arrive, on foot.
};

/// The cost of a straight walk, if the character gets there and back.
std::optional<double> rehearse(const WalkMap& map, const Spot& from, const Spot& to,
                               Strictness strictness);

}  // namespace terrain::detail::navigation
