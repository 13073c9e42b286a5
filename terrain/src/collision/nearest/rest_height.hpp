// Where a sphere comes to rest when it is lowered onto the ground, with z up.
#pragma once

#include "collision/search/contact.hpp"

namespace terrain::detail {

/// Float arithmetic cannot tell so small a sphere from a point.
inline bool rests_as_a_point(const Grid& grid, double radius) {
  return radius < arithmetic_skin(grid, 0) / 4;
}

/// The sphere's contact. The z of its
/// centre only sets the level that float arithmetic works from: one near the ground gives finer
/// results on high terrain, and 0 gives the bits of `rest_at`.
Answer<Rest> rest_on_ground(const Grid& grid, const Shape& sphere, Precision precision);

}  // namespace terrain::detail
