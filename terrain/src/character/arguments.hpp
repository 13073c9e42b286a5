// What the steps of characters and balls refuse. Each check returns the cause as static text, or
// nothing.
#pragma once

#include <string_view>

#include "character/body.hpp"
#include "terrain/ball.hpp"

namespace terrain::detail {

std::string_view fault_in(const Grid& grid, const CharacterSettings& settings, double dt,
                          const Environment& environment);

/// For settings and a time step that have passed.
std::string_view fault_in(const Body& body, const CharacterState& state,
                          const CharacterInput& input, double dt);

std::string_view fault_in(const Grid& grid, const BallSettings& settings, double dt,
                          const Props* props);
std::string_view fault_in(const BallState& state);

}  // namespace terrain::detail
