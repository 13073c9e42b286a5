// Keeps a member that leaves its course on open ground.
#pragma once

#include "navigation/ground/walk_map.hpp"
#include "navigation/steering/avoidance.hpp"

namespace terrain::detail::navigation {

struct Move {
  Flat velocity;
  Flat heading;  ///< Where it would go if no neighbour were there. Of unit length, or zero.
};

/// Whether a step is well away from all blocked cells and props. That is quick to tell, true of
/// most steps, and spares a `Foothold`.
bool is_roomy(const WalkMap& map, const Vector& place, const Flat& step);

/// Whether no blocked cell and no prop is within a distance along x and y.
bool is_in_the_open(const WalkMap& map, const Vector& place, double reach);

/// The ground around one member, for one step.
class Foothold {
 public:
  Foothold(const WalkMap& map, const Vector& place, double dt);

  bool allows(const Flat& velocity) const;

  /// The best of a fan of directions around a wish that the ground and the limits allow.
  Move feel_around(const Flat& wish, const Limits& limits) const;

 private:
  bool leads_out_of_margin(const Flat& direction) const;

  const WalkMap& map_;
  Vector place_;
  double dt_;
  Answer<Spot> spot_;
};

}  // namespace terrain::detail::navigation
