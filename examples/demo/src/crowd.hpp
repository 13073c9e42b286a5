// Characters that wander over the ground, and turn back at cliffs and at the sea.
#pragma once

#include <random>
#include <vector>

#include "ground.hpp"

namespace demo {

class Crowd {
 public:
  Crowd(const Ground& ground, double sea_level) : ground_(ground), sea_level_(sea_level) {}

  /// Replaces the crowd with this many, heading away from a point.
  void release(std::size_t count, const terrain::Vec3d& around);
  /// The game's part of a step: each one decides where to go.
  void steer(double dt);
  /// The library's part.
  void move(double dt);

  std::size_t size() const { return states_.size(); }
  std::vector<terrain::Vec3> positions() const;

 private:
  float random(float low, float high) { return std::uniform_real_distribution(low, high)(engine_); }

  const Ground& ground_;
  double sea_level_;
  std::vector<terrain::CharacterState> states_;
  std::vector<terrain::CharacterInput> inputs_;
  std::minstd_rand engine_;
};

}  // namespace demo
