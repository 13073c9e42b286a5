// Where a character can stand: on walkable ground, on a lip, or in a crease.
//
//      ______               ___            \       /
//    /                  ___/                \     /        A lip and a crease are too steep, but
//   /                                        \ o /         each stands in for a walkable plane.
//   walkable            a lip               a crease
#pragma once

#include "character/surroundings.hpp"

namespace terrain::detail {

/// The point is the character's position, and the normal is walkable.
struct Footing : Barrier {
  bool in_crease = false;
};

/// On ground that `ground_at` gave. Steep ground counts if it is part of a lip that is no higher
/// than `highest_lip`, between walkable ground above and below.
std::optional<Footing> footing_on(Surroundings& world, const Barrier& ground, double highest_lip);

/// The plane that one or more contacts make together against gravity, however steep it is.
Footing joint_push(const Body& body, const Barriers& contacts);

/// The same, if there is one and it is walkable.
std::optional<Footing> support_from(const Body& body, const Barriers& contacts);

/// How far to press a character into its surroundings, to feel what holds it.
inline double light_press(const Body& body) { return body.radius / 64 + 8 * body.touch; }

/// Presses the character against `normal`, at most about `depth` deep, until something holds it.
/// One that is held already keeps its position exactly.
std::optional<Footing> sink(Surroundings& world, Vector position, Vector normal, double depth);

}  // namespace terrain::detail
