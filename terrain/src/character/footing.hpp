// Where a character can stand: on walkable ground, in a crease, or on steep ground within a step of
// either, such as a lip.
//
//      ______         \       /           ___
//    /                 \     /        ___/             A crease and a lip are too steep, but each
//   /                   \ o /                          stands in for the walkable plane at its
//   foot. walkable           a crease        a lip
//
// A footing depends on the place alone. Whatever ends on steep ground asks `footing_at`, and so
// does the next step, which is why a character that has stopped can never begin to slip.
#pragma once

#include "character/surroundings.hpp"

namespace terrain::detail {

/// The point is the character's position, and the normal is walkable.
struct Footing : Barrier {
  double over_foot = 0;  ///< How far it would slide down, if it did not stand.
};

/// At least the distance to the ground that is straight below, which may be rounded like the
/// sphere.
inline double gap_over(const Body& body, const Barrier& ground, const Vector& position) {
  const double height = position.z - ground.point.z;
  return ground.clearance(position) + height * height / (2 * body.radius);
}

/// The footing at exactly this position, if it touches something and has one.
std::optional<Footing> footing_at(Surroundings& world, const Vector& position);

/// The same, or failing that, what a light press finds to hold it. That is slower, but also works
/// under an overhang, where a sphere cannot be lowered from the sky.
std::optional<Footing> footing_by_feel(Surroundings& world, const Vector& position);

/// The plane that one or more contacts make together against gravity, however steep it is.
Barrier joint_push(const Body& body, const Barriers& contacts);

}  // namespace terrain::detail
