// A moving ray, sphere or capsule against one prop, with the rules of casts against the ground: one
// that starts touching and moves along or away does not hit, so it can slide with no gap.
#pragma once

#include <array>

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
  double lift = 0;             ///< How far its end is from where it was asked for.
};

struct PropContact {
  double fraction = 0;
  Separation contact;
  bool started_inside = false;
};

/// The props that a ray starts on. Each alone cannot tell a seam from an outer edge, but a ray that
/// is lifted off them all passes over the tiles of a floor, and cannot pass between two.
class StartingSurface {
 public:
  StartingSurface() { room_.fill(1); }
  /// Those that the ray may touch are all within these.
  static Bounds reach_of(const SweptShape& ray);
  /// Unless the ray does not touch it. Neither the order nor a repeat matters.
  void add(const Solid& solid, const SweptShape& ray);

  /// The lifted ray, if it could mend what the ray itself has found: a hit that may be the edge of
  /// the next tile, or none although it heads into the surface.
  std::optional<SweptShape> lifted(SweptShape ray, bool has_hit) const;

 private:
  /// A small step from the start towards each of its 3×3×3 neighbours ends this far from all the
  /// props, in steps.
  std::array<double, 27> room_;
  double skin_ = 0;
  bool is_skimmed_ = false;  ///< The ray runs along one of them.
};

std::optional<PropContact> sweep_against(const Solid& solid, const SweptShape& shape);

}  // namespace terrain::detail
