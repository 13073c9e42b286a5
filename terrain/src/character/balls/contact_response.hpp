// What surfaces do to the velocity and the spin of a solid ball. Each change takes energy away, or
// none, as seen from the surface. Impulses are for each unit of mass, and z is up.
#pragma once

#include "placing/barrier.hpp"
#include "terrain/ball.hpp"

namespace terrain::detail {

/// A solid sphere's moment of inertia, over its mass and squared radius.
constexpr double inertia_share = 0.4;

struct BallVelocity {
  double kinetic_energy() const {
    return (dot(linear, linear) + inertia_share * dot(rim, rim)) / 2;
  }

  bool operator==(const BallVelocity&) const = default;

  Vector linear;
  Vector rim;  ///< The angular velocity times the radius.
};

struct BallContact {
  Vector normal;
  Vector velocity;  ///< The surface's own.
  PropId prop;
  MaterialId material = 0;
};

using BallContacts = ShortList<BallContact, most_barriers>;

BallVelocity after_bounce(const BallSettings& settings, const BallContact& contact,
                          BallVelocity velocity);

/// What is left of a velocity on surfaces that it stays on. Those that close in on it from both
/// sides leave nothing.
BallVelocity held_by(const BallSettings& settings, const BallContacts& contacts,
                     BallVelocity velocity);

}  // namespace terrain::detail
