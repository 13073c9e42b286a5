// The ground nearest to a point or a shape, with z up.
#pragma once

#include "collision/search/contact.hpp"

namespace terrain::detail {

/// Farther than any point that we answer for can be from any ground.
constexpr double unlimited_reach = 8 * greatest_length;

/// By how much rounding may misjudge a distance from a point to the ground.
inline double closest_slack(const Grid& grid, const Point<double>& point, double distance,
                            Precision precision) {
  return skins_of_error * skin_at(grid, point.z, distance) +
         (precision == Precision::single ? position_rounding(point, {1, 1, 0}, precision) : 0);
}

/// The closest point of the surface. `too_far` if it is more than `reach` above the ground, or
/// `depth` below it.
Answer<Closest> closest_ground(const Grid& grid, const Point<double>& point, double reach,
                               double depth, Precision precision);

/// The point of the surface that is nearest to a shape's centre or axis, whichever side that is
/// on, with the distance as its measure. `too_far` if there is none within the shape's radius.
Answer<Candidate> nearest_within(const Grid& grid, const Shape& shape);

}  // namespace terrain::detail
