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
  /// No place nearby is clear of everything that it met, so it stays where it was.
  bool is_jammed = false;
};

/// `wanted` is at most a stride, or ends before the terrain.
Slide slide(Surroundings& world, const Vector& from, const Vector& wanted, Lift lift);

/// The same for a move that obstacles force on it, which may take it beneath a rim.
Slide slide_when_pushed(Surroundings& world, const Vector& from, const Vector& wanted);

/// Where a move would end if there were no terrain.
Vector slide_past_obstacles(Surroundings& world, const Vector& from, const Vector& wanted,
                            Lift lift);

/// The move nearest to `wanted` that ends at most `sunk` behind these barriers, if one is near.
std::optional<Vector> move_within(const Body& body, const Barriers& barriers, const Vector& from,
                                  const Vector& wanted, Lift lift, double sunk = 0);

/// What these contacts leave of a velocity, which they may turn upwards to at most `lift`.
Vector velocity_after(const Surroundings& world, const Barriers& touching, const Vector& velocity,
                      double lift = 0);

}  // namespace terrain::detail
