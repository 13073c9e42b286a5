// The character that `walk`, `route` and `render` share.
#pragma once

#include <optional>

#include "command.hpp"
#include "terrain/character.hpp"

namespace terrain::cli {

/// In the map's unit.
struct CharacterOptions {
  std::optional<float> radius;
  std::optional<float> max_slope;
  std::optional<float> step_height;
  std::optional<float> jump_speed;
};

void add_character_options(Options& options, CharacterOptions& character);

/// What the options leave out is a person's, converted from metres.
CharacterSettings settings_on(const Layout& map, const CharacterOptions& character);

}  // namespace terrain::cli
