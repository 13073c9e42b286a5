// Tells a lip, such as a kerb or a stair, from a face that is too high to step over. It looks at
// the triangles on the fall line, so every point of that line gives the same answer.
//
//                 top ______
//                    /        |
//                   /         | height
//      ______ foot /          |
#pragma once

#include "character/surroundings.hpp"

namespace terrain::detail {

/// How much of the rise from the foot of a lip to its top is the hill's own.
inline double hill_in(const Barrier& foot, const Vector& span, double limit) {
  return std::clamp(foot.along(span).z, 0.0, limit * Body::hill_allowance);
}

enum class Way : std::int8_t { down = -1, up = 1 };

/// Whether steep terrain is still steep `limit` above or below its contact. One height tells so
/// for most big faces; false proves nothing.
bool plainly_goes_on(const Surroundings& world, const Barrier& steep, Way way, double limit);

/// Whether steep terrain is part of a lip of at most this height. `sole` stands in for a foot that
/// is missing, as at the rim of a hole.
bool is_lip(const Surroundings& world, const Barrier& steep, const Vector& sole, double limit);

}  // namespace terrain::detail
