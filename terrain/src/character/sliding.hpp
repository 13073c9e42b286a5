// A short move in three dimensions, which slides along whatever is in its way.
#pragma once

#include "character/surroundings.hpp"

namespace terrain::detail {

/// Whether a steep slope may turn a sideways move into an upward one. Off the ground it may not:
/// then no run-up or steering takes a character higher than its jump does.
enum class Lift : std::uint8_t { allowed, denied };

struct Slide {
  Vector end;
  Barriers touching;
};

/// `wanted` is at most a stride, or ends before the terrain. Where the caller's planes leave no
/// room, they give way to the terrain and to each other.
Slide slide(Surroundings& world, const Vector& from, const Vector& wanted, Lift lift);

/// Where the same move would end if there were no terrain.
Vector slide_past_fixtures(const Surroundings& world, const Vector& from, const Vector& wanted,
                           Lift lift);

/// What these contacts leave of a velocity, without lift.
Vector velocity_after(const Surroundings& world, const Barriers& touching, const Vector& velocity);

}  // namespace terrain::detail
