// Most steps are one stride from walkable terrain to walkable terrain, with nothing else going on.
// They take a short path, which keeps the rules of `walk` without its bookkeeping.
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

inline bool is_one_stride(const Grid& grid, const Body& body, const Vector& from, double distance) {
  return distance <= body.stride && is_inside_borders(grid, from, 2 * distance + body.touch);
}

/// Whether the rest at its `first_target` ends the step.
inline bool ends_plain_step(const Body& body, const Vector& from, const Barrier& to,
                            double distance) {
  const double chord = length(to.point - from);
  return body.can_stand_on(to.normal) && !is_too_long(body, chord, distance) &&
         distance - chord <= stride_tolerance * distance;
}

}  // namespace terrain::detail
