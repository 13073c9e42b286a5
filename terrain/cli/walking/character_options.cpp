#include "walking/character_options.hpp"

#include <algorithm>

namespace terrain::cli {

void add_character_options(Options& options, CharacterOptions& character) {
  const auto setting = [](std::optional<float>& field, double lowest, double highest) {
    return [&field, lowest, highest](const OptionValue& value) {
      field = static_cast<float>(value.number(lowest, highest));
    };
  };
  options.insert(
      options.end(),
      {
          {"--radius", "R", "Of the capsule (default: 0.3 m)",
           setting(character.radius, 0.001, 1e5)},
          {"--max-slope", "DEGREES", "The steepest ground that it walks on (default: 45)",
           setting(character.max_slope, 0, 90)},
          {"--step-height", "H", "The highest lip that it walks over (default: 0.3 m)",
           setting(character.step_height, 0, 1e6)},
          {"--jump-speed", "V", "Upwards (default: 4 m/s)", setting(character.jump_speed, 0, 1e6)},
      });
}

CharacterSettings settings_on(const Layout& map, const CharacterOptions& character) {
  CharacterSettings settings;
  const auto metres =
      static_cast<float>(map.georeference ? map.georeference->height_unit.metres : 1);
  for (float* const length : {&settings.radius, &settings.height, &settings.step_height,
                              &settings.snap_distance, &settings.gravity, &settings.jump_speed,
                              &settings.air_acceleration, &settings.skid_deceleration}) {
    *length /= metres;
  }
  constexpr float least_radius = 0.001F;  // The controller's, which a map in kilometres is under.
  settings.radius = std::max(character.radius.value_or(settings.radius), least_radius);
  settings.height = std::max(settings.height, 2 * settings.radius);
  settings.max_slope = character.max_slope.value_or(settings.max_slope);
  settings.step_height = character.step_height.value_or(settings.step_height);
  settings.jump_speed = character.jump_speed.value_or(settings.jump_speed);
  return settings;
}

}  // namespace terrain::cli
