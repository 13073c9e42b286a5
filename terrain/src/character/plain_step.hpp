// Most steps are one stride from walkable terrain to walkable terrain, with nothing else going on.
// They take this short path, which gives the result of `walk` without its bookkeeping.
#pragma once

#include "character/stride.hpp"
#include "collision/nearest/rest_height.hpp"

namespace terrain::detail {

inline bool is_inside_borders(const Grid& grid, const Vector& position, double margin) {
  const auto is_inside = [margin](const Axis& axis, double coordinate) {
    return coordinate - axis.origin > margin && axis.to_world(axis.length) - coordinate > margin;
  };
  return is_inside(grid.x, position.x) && is_inside(grid.y, position.y);
}

/// Finds where a character that stands on `from` is after walking for a time at the horizontal
/// velocity `wanted`. False if that takes more than a plain step, which `found` may then spare a
/// query.
inline bool take_plain_step(const Grid& grid, const Body& body, const Barrier& from,
                            const Vector& wanted, double time, std::optional<KnownRest>& found) {
  const double distance = length(wanted) * time;
  if (distance > body.stride || !is_inside_borders(grid, from.point, 2 * distance + body.touch)) {
    return false;
  }
  const Vector heading = wanted / length(wanted);
  const Vector target = from.under(from.point + heading * run_of(from, wanted, distance));
  const Answer<Contact> rest =
      rest_on_ground(grid, {target + upwards * body.radius, {}, body.radius}, Precision::full);
  if (!rest) {
    return false;
  }
  found.emplace(target, *rest);
  const Barrier& to = found->rest;
  const double chord = length(to.point - from.point);
  return body.can_stand_on(to.normal) && !is_too_long(body, chord, distance) &&
         distance - chord <= stride_tolerance * distance;
}

}  // namespace terrain::detail
