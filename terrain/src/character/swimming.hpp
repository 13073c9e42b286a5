// Water. A character wades as it walks, only slower, and swims where it is too deep for that.
//
//     level ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~      Each depth is that of the sole. A stance is
//           wading    it begins to wade                 given up at a lesser depth than it is taken
//           floating  where buoyancy equals weight      at, so that none flickers.
//           standing  a swimmer finds its feet
//           swimming  a wader loses them
#pragma once

#include "character/motion.hpp"

namespace terrain::detail {

class Water {
 public:
  Water(const CharacterSettings& settings, double level);

  double depth_at(const Vector& position) const { return level_ - position.z; }

  /// Moves a character on as `walk` and `fly` do, for no longer than the water's effect stays the
  /// same. `wish` is the input's velocity.
  double move(Surroundings& world, Motion& motion, const Vector& wish, double start,
              double end) const;

  /// Slows what a character wants to its pace here, and has it swim if the water is deep.
  void take_hold(Surroundings& world, Motion& motion, const Vector& wish) const;

  /// The stance to report, given the one that was reported last.
  Stance stance_of(const Motion& motion, Stance last) const;

 private:
  double pace_at(double depth) const;
  bool is_deep_under(Surroundings& world, const Vector& position) const;
  std::optional<Barrier> bank_ahead(Surroundings& world, const Vector& position, const Vector& wish,
                                    double deepest) const;
  bool would_soon_swim_again(Surroundings& world, const Motion& motion, const Vector& wish) const;
  double vertical_aim(double depth, double wish) const;
  void paddle(Surroundings& world, Motion& motion, const Vector& wish, double time) const;
  void climb(Surroundings& world, Motion& motion, const Barrier& bank, const Vector& wish,
             double time) const;
  void find_feet(Surroundings& world, Motion& motion, const Vector& wish) const;

  const CharacterSettings& settings_;
  double level_;
  double wading_;
  double swimming_;
  double floating_;
  double standing_;
};

}  // namespace terrain::detail
