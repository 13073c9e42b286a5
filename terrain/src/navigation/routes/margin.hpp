// The way between open ground and a place where the character can stand that is not open.
#pragma once

#include "navigation/routes/place.hpp"
#include "navigation/walking/rehearsal.hpp"

namespace terrain::detail::navigation {

/// Gives the place its footing, its anchor and its area, and a trail if it needs one. It stays as
/// it is if it has no way out.
void leave_margin(const WalkMap& map, Place& place, std::size_t most_links,
                  Assurance assurance = Assurance::every_pace);

}  // namespace terrain::detail::navigation
