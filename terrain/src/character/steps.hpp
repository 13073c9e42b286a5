// Kerbs and stairs: the edges of props, and low contact planes. The lower sphere rolls over such an
// edge, and stands on it however steep the contact is, if the edge is a step from the ground below.
//
//                  .--.
//                 (    ) top          A step has a walkable top that is at most the limit over its
//                  `--'x────────      foot, and a tread that is deep enough for the sphere to roll
//                      │ height       on until its contact is walkable.
//          ── foot ────┘
#pragma once

#include "character/footing.hpp"

namespace terrain::detail {

/// Whether the ground at the x and y of `place` is a step, up or down from a footing.
bool meets_step(Surroundings& world, const Footing& from, const Vector& place);

/// The footing on a steep perch, if that is a step which the character would walk down.
std::optional<Footing> footing_on_step(Surroundings& world, const Perch& edge);

/// The same for the edge that a position touches, if it touches one.
std::optional<Footing> footing_on_step_at(Surroundings& world, const Vector& position);

/// The same for an edge that has come to be within the snap distance below it, as the next plane
/// that a host passes for a kerb does.
std::optional<Footing> footing_on_step_below(Surroundings& world, const Vector& position);

/// Where a stride from a footing towards `target` ends, if it goes over steps.
struct Crossing {
  Barrier ground;
  std::optional<Perch> edge;  ///< Set if it is that, and not the ground beside it.
};

/// The place `distance` from the footing, or at the target if that is nearer. The sheer part of a
/// step that is higher than the radius takes no distance. Nothing if there is no ground to end on.
std::optional<Crossing> cross_steps(Surroundings& world, const Footing& from, const Vector& target,
                                    double distance);

}  // namespace terrain::detail
