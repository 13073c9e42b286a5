// The walls that a stride has found, and the way along them. Seen from above, a wall is the line
// where its plane meets the floor.
#pragma once

#include "character/body.hpp"

namespace terrain::detail {

/// The plane that a stride aims along.
struct Floor {
  Floor(const Barrier& ground, const Vector& position)
      : plane(ground), gradient(ground.gradient()), start(ground.under(position)) {}

  Barrier plane;
  Vector gradient;
  Vector start;  ///< Its point under the character.
};

class Walls {
 public:
  explicit Walls(const Body& body) : body_(body) {}

  const Barriers& list() const { return walls_; }
  bool empty() const { return walls_.empty(); }
  void clear() {
    walls_.shrink_to(0);
    has_obstacle_ = false;
  }

  /// False if it was known already, or there is no room for it.
  bool add(const Barrier& wall);
  bool has(const Barrier& wall) const;
  bool has_obstacle() const { return has_obstacle_; }

  /// The horizontal move nearest to `wanted` that stays on the floor's side of every wall. `run` is
  /// the length of `wanted`.
  Vector steer(const Floor& floor, const Vector& wanted, double run) const;

  /// Whether a wall's plane cuts off a place that is known to be clear. Then it is the tangent of
  /// something rounded, taken too far away.
  bool cut_off(const Vector& clear_place) const;

 private:
  const Body& body_;
  Barriers walls_;
  bool has_obstacle_ = false;
};

}  // namespace terrain::detail
