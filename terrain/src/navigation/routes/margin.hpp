// The way between open ground and a place where the character can stand that is not open.
#pragma once

#include "navigation/routes/place.hpp"

namespace terrain::detail::navigation {

/// Gives the place its footing, its anchor and its area, and a trail if it needs one. It stays as
/// it is if it has no way out.
void leave_margin(const WalkMap& map, Place& place, std::size_t most_links);

/// The same for a character that is on its way to a goal already, at a place with its area, if that
/// does not lead there. A way out need not be the first choice, nor hold at every pace, from each
/// point along it. So this takes any that leads to the goal at some pace.
void find_way_on(const WalkMap& map, Place& place, const Place& goal);

}  // namespace terrain::detail::navigation
