// Balls that are thrown at a target, and then bounce and roll.
#pragma once

#include <terrain/ball.hpp>

#include "world.hpp"

namespace demo {

class Balls {
 public:
  static constexpr std::size_t most = 32;
  static constexpr terrain::BallSettings settings = {
      .radius = 0.45F, .gravity = 16, .restitution = 0.5F, .rolling_resistance = 0.35F};

  explicit Balls(const World& world) : world_(world) {}

  /// Returns whether the target is in range. If not, the ball goes as far towards it as it can.
  bool throw_at(const Vec3d& from, const Vec3d& target);
  void step(double dt);
  void clear() { states_.clear(); }

  /// The newest is last.
  const std::vector<terrain::BallState>& states() const { return states_; }
  /// Of the newest.
  int bounces() const { return bounces_; }
  bool is_off_the_map(const terrain::BallState& ball) const;

 private:
  const World& world_;
  std::vector<terrain::BallState> states_;
  int bounces_ = 0;
};

}  // namespace demo
