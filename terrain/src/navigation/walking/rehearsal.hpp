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

/// The one rule for arriving: how near is near enough, with a wall in the way or without.
inline double arrival_distance(const WalkMap& map, bool is_at_a_wall) {
  return map.body.radius * (is_at_a_wall ? arrival_at_a_wall_in_radii : arrival_in_radii);
}

/// How far from its way a follower can be: twice as far as it may stop short of a waypoint.
constexpr double straying_in_radii = 2 * arrival_in_radii;

enum class Strictness : std::uint8_t {
  open_ground,  ///< Nothing may deflect it, and it keeps clear of brinks and of blocked cells.
  undeflected,  ///< Nothing may deflect it.
  margin,       ///< It only has to arrive, on foot.
};

/// The cost of a straight walk, if the character gets there and back.
std::optional<double> rehearse(const WalkMap& map, const Spot& from, const Spot& to,
                               Strictness strictness);

/// Where a steep face deflects a character, whether it gets by depends on its pace.
enum class Assurance : std::uint8_t {
  many_paces,  ///< Enough for a way that any route may take.
  every_pace,  ///< Enough to set out on.
  some_pace,   ///< Enough to go on with, for one that is there already and has no surer way.
};

/// Whether the character gets from one spot right to another on foot. It is to
/// walk on from there, so a wall that stops it just short is no arrival.
bool can_get(const WalkMap& map, const Spot& from, const Spot& to,
             Assurance assurance = Assurance::every_pace,
             Strictness strictness = Strictness::margin);

}  // namespace terrain::detail::navigation
