// A moving ray, sphere or capsule against one prop, with the rules of casts against the ground: one
// that starts touching and moves along or away does not hit, so it can slide with no gap.
#pragma once

#include "character/props/solid.hpp"

namespace terrain::detail {

/// The capsule's axis runs from `start` to `start + span`.
struct SweptShape {
  Bounds bounds() const { return Bounds{start, start}.swept(span).grown(radius); }

  Vector start;
  Vector span;
  double radius = 0;
  Vector delta;
  bool is_in_floats = false;   ///< Then its position has been rounded.
  bool may_end_on_it = false;  ///< For a line of sight.
};

struct PropContact {
  double fraction = 0;
  Separation contact;
  bool started_inside = false;
};

std::optional<PropContact> sweep_against(const Solid& solid, const SweptShape& shape);

}  // namespace terrain::detail
