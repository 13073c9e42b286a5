// What every step of the soak has to obey. The ground is known from the oracle alone.
#pragma once

#include <optional>

#include "character/soak.hpp"
#include "support/oracle.hpp"
#include "support/prop_oracle.hpp"
#include "terrain/character.hpp"

namespace terrain::test {

/// One call of `move_character`. The props and the input's planes are where they are at its end.
struct SoakStep {
  CharacterSettings settings;
  CharacterState before;
  CharacterInput input;
  double dt = 0;
  CharacterState after;
  std::span<const Prop> props = {};
  std::optional<double> water_level = std::nullopt;
};

inline bool is_on_its_feet(const CharacterState& state) {
  return state.stance == Stance::grounded || state.stance == Stance::wading;
}

inline bool is_afloat(const CharacterState& state) {
  return state.stance == Stance::swimming || state.stance == Stance::diving;
}

/// From the capsule at a position to a plane, negative inside it.
double gap_to(const TestMap& map, const ContactPlane& plane, const CharacterSettings& settings,
              const Vec3d& position);

/// Follows one character.
class SoakRules {
 public:
  SoakRules(const TestMap& map, const Oracle& oracle, SoakReport& report)
      : map_(map), oracle_(oracle), report_(report) {}

  void judge(const SoakStep& step);
  /// For an idle step from the ground, which need not be part of the character's life.
  void judge_stop(const SoakStep& step);

 private:
  struct Jump {
    double start = 0;
    double peak = 0;
    double lowest_peak = 0;
    double highest_peak = 0;
  };

  void check_terrain();
  void check_cave();
  void check_planes();
  void check_distance();
  void check_progress();
  void check_velocity();
  void check_energy();
  void start_jump();
  void check_jump();
  void check_water();
  void measure_props();

  // These take map coordinates.
  std::optional<double> height_at(const Vec3d& place) const;
  /// From the lower sphere to the nearest triangle, up to 2 mm.
  double gap_at(const Vec3d& position) const;
  bool is_void_within(const Vec3d& place, double reach) const;
  /// Whether all the ground on the way is walkable, and on the map.
  bool could_walk(const Vec3d& from, const Vec3d& way) const;
  /// Whether the ground of a jump's way, and as far back, is level but for one low kerb.
  bool has_only_a_kerb(const Vec3d& from, const Vec3d& velocity) const;

  /// To the nearest prop, or plane whose normal's z is above this.
  double gap_to_obstacles(double above = -2) const;
  double fastest_obstacle() const;
  double least_normal_z() const;
  bool is_pushed() const;
  void fault(const std::string& kind, double size = 0);

  const TestMap& map_;
  const Oracle& oracle_;
  SoakReport& report_;
  SoakStep step_;
  Vec3d from_ = Vec3d::Zero();
  Vec3d to_ = Vec3d::Zero();
  double gap_to_props_ = 0;  ///< Up to a few steps.
  double fastest_prop_ = 0;  ///< Of those that are as near.
  double time_in_stance_ = 0;
  int flickers_ = 0;
  Vec3 last_wish_ = Vec3::Zero();
  Stance earlier_stance_ = Stance::airborne;
  bool has_checked_terrain_ = false;
  bool was_steered_ = true;
  double time_hanging_ = 0;
  int steps_overstated_ = 0;
  std::optional<Jump> jump_;
};

}  // namespace terrain::test
