#include "balls.hpp"

#include <algorithm>
#include <terrain/arcs.hpp>
#include <terrain/surface.hpp>

namespace demo {

bool Balls::throw_at(const Vec3d& from, const Vec3d& target) {
  constexpr double top_speed = 70;
  const Vec3d way = target - from;
  // With speed to spare there is a high arc, which clears the houses and does not roll on far.
  const double least_speed = std::sqrt(settings.gravity * (way.y() + way.norm()));
  const double speed = std::clamp(1.2 * least_speed, 1.0, top_speed);
  const auto launches =
      terrain::launches_to(world_.map(), from, target, speed, {.gravity = settings.gravity});

  Vec3d velocity = speed * (way.normalized() + Vec3d::UnitY()).normalized();
  if (launches) {
    velocity = (launches->high.path.is_clear() ? launches->high : launches->low).velocity;
  }
  if (states_.size() == most) {
    states_.erase(states_.begin());
  }
  states_.push_back({.position = from, .velocity = velocity.cast<float>()});
  bounces_ = 0;
  return launches.has_value();
}

void Balls::step(double dt) {
  for (terrain::BallState& ball : states_) {
    ball = terrain::move_ball(world_.map(), settings, ball, dt, &world_.props());
  }
  bounces_ += !states_.empty() && states_.back().bounced ? 1 : 0;
}

bool Balls::is_off_the_map(const terrain::BallState& ball) const {
  return ball.underground ||
         !terrain::height_at(world_.map(), ball.position.x(), ball.position.z());
}

}  // namespace demo
