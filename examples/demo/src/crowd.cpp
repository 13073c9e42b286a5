#include "crowd.hpp"

#include <cmath>
#include <numbers>

namespace demo {

using terrain::Vec3;

void Crowd::release(std::size_t count, const terrain::Vec3d& around) {
  constexpr float spread = 70;
  states_.clear();
  inputs_.clear();
  while (states_.size() < count) {
    const float bearing = random(0, 2 * std::numbers::pi_v<float>);
    const Vec3 heading(std::sin(bearing), 0, std::cos(bearing));
    const terrain::Vec3d place = around + (heading * spread * random(0.04F, 1)).cast<double>();
    const auto placed = terrain::place_character(ground_.map(), {}, place.x(), place.z());
    states_.push_back(placed.value_or({.position = around}));
    inputs_.push_back({.velocity = heading * random(2, 6)});
  }
}

void Crowd::steer(double dt) {
  constexpr float jumps_per_second = 0.05F;
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const terrain::CharacterState& state = states_[index];
    Vec3& velocity = inputs_[index].velocity;
    const bool wading = state.position.y() < sea_level_ + 0.3 && state.velocity.y() < 0;
    const float turn = state.blocked || wading ? random(1, 5) : random(-0.04F, 0.04F);
    velocity = std::cos(turn) * velocity + std::sin(turn) * Vec3(velocity.z(), 0, -velocity.x());
    inputs_[index].jump = random(0, 1) < jumps_per_second * dt;
  }
}

void Crowd::move(double dt) {
  // It refuses only arrays of unequal length.
  static_cast<void>(terrain::move_characters(ground_.map(), {}, states_, inputs_, dt));
}

std::vector<Vec3> Crowd::positions() const {
  std::vector<Vec3> feet;
  for (const terrain::CharacterState& state : states_) {
    feet.emplace_back(state.position.cast<float>());
  }
  return feet;
}

}  // namespace demo
