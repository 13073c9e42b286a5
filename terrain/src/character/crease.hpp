// Moving along the bottom of a gully, both of whose sides are too steep.
#pragma once

#include <optional>

#include "character/body.hpp"

namespace terrain::detail {

/// The place that is farthest along the `heading` in any walkable crease between two of the
/// `walls`, after pushing that way for a distance.
std::optional<Vector> along_a_crease(const Body& body, const Barriers& walls, const Vector& from,
                                     const Vector& heading, double distance);

}  // namespace terrain::detail
