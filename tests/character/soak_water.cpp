// The soak's rules for water.
#include "character/soak_rules.hpp"

namespace terrain::test {

void SoakRules::check_water() {
  constexpr double millimetre = 1e-3;
  const auto& [settings, before, input, dt, after, props, water_level] = step_;
  const double depth = *water_level - to_.z();
  const double swimming = settings.swim_immersion * settings.height;
  report_.in_water += depth > 0 ? 1 : 0;
  if (depth > swimming + millimetre && !is_afloat(after)) {
    fault("does not swim in deep water", depth);
  }
  // One that climbs out is a swimmer until it stands.
  if (is_afloat(after) && depth < -settings.step_height - millimetre) {
    fault("swims in the air", -depth);
  }
  const double wading = settings.wade_immersion * settings.height;
  if ((after.stance == Stance::wading && depth < wading / 2) ||
      (after.stance == Stance::grounded && depth > wading + millimetre)) {
    fault("is wrong about wading", depth);
  }
  if ((after.stance == Stance::diving && depth < 0.95 * settings.height) ||
      (after.stance == Stance::swimming && depth > settings.height + millimetre)) {
    fault("is wrong about diving", depth);
  }

  // A flicker is a stance of water that comes and goes at once, while the player changes nothing.
  const bool is_steady = input.velocity == last_wish_ && !is_pushed();
  last_wish_ = input.velocity;
  time_in_stance_ = is_steady ? time_in_stance_ + dt : 1;
  if (after.stance != before.stance) {
    constexpr double blink = 0.06;
    const bool returns = after.stance == earlier_stance_ && time_in_stance_ < blink;
    flickers_ =
        returns && (is_afloat(before) || is_afloat(after) || before.stance == Stance::wading)
            ? flickers_ + 1
            : 0;
    if (flickers_ == 3) {
      fault("flickers in water");
    }
    earlier_stance_ = before.stance;
    time_in_stance_ = 0;
  }
}

}  // namespace terrain::test
