// The visitor's character: how it moves, what it sees, and the boom that its camera hangs on.
#pragma once

#include <terrain/character.hpp>

#include "world.hpp"

namespace demo {

class Walker {
 public:
  explicit Walker(const World& world) : world_(world) {}

  void go_home() { state_ = {.position = world_.home()}; }
  /// Drops it into the nearest water that is deep enough, if there is any.
  bool go_swimming();
  /// `leap` is a jump on land, and a dive in water.
  void move(const Vec3d& velocity, bool leap, double dt);

  const terrain::CharacterState& state() const { return state_; }
  bool is_afloat() const;
  Vec3d eyes() const;

  /// Where a camera that wants to be `offset` from the eyes can be, with nothing in between.
  Vec3d boom(const Vec3d& offset) const;
  /// For each sample of the map, whether the walker would see a person who stood there.
  std::vector<std::uint8_t> viewshed() const;

 private:
  const World& world_;
  terrain::CharacterState state_;
};

}  // namespace demo
