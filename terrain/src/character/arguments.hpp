// What the controller refuses. Each check returns the cause as static text, or nothing.
#pragma once

#include <string_view>

#include "character/body.hpp"

namespace terrain::detail {

std::string_view fault_in(const Grid& grid, const CharacterSettings& settings, double dt,
                          const Environment& environment);

/// For settings and a time step that have passed.
std::string_view fault_in(const Body& body, const CharacterState& state,
                          const CharacterInput& input, double dt);

}  // namespace terrain::detail
