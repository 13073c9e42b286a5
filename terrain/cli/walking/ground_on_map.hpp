// Walkable ground for a command, and the words for a place that is not on it.
#pragma once

#include <optional>
#include <string>

#include "map.hpp"
#include "terrain/navigation.hpp"
#include "walking/character_options.hpp"

namespace terrain::cli {

/// A point that an option gave.
struct GivenPlace {
  /// Brings the option's two numbers from their system onto the map.
  GivenPlace(const Map& map, const OptionValue& value, const std::optional<std::string>& system);

  std::string name;  ///< The option and its value, as they were typed.
  double x;
  double y;
};

/// Of the tiles that are loaded, which must stay so while it is used.
WalkableGround ground_on(const Map& map, const CharacterOptions& character,
                         std::optional<double> sea_level);

/// On a map without props, the height of a position does not matter.
Vec3d position_on(const Map& map, double x, double y);

/// Fails with the reason unless the character can stand there.
void require_standing(const Map& map, const WalkableGround& ground, const GivenPlace& place);

}  // namespace terrain::cli
