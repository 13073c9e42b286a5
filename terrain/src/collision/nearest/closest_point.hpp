// The ground nearest to a point or a shape, with z up.
#pragma once

#include "collision/search/contact.hpp"

namespace terrain::detail {

/// The closest point of the surface, whose measure is the distance: negative below the ground.
/// `too_far` if that is more than `reach` above the ground, or `depth` below it.
Answer<Contact> closest_ground(const Grid& grid, const Point<double>& point, double reach,
                               double depth, Precision precision);

/// The point of the surface that is nearest to a shape's centre or axis, whichever side that is
/// on, with the distance as its measure. `too_far` if there is none within the shape's radius.
Answer<Candidate> nearest_within(const Grid& grid, const Shape& shape);

}  // namespace terrain::detail
