// The casts of `solid_ground.hpp` that follow a parabola.
#pragma once

#include "collision/arc/arc.hpp"
#include "collision/ray/bent_ray.hpp"
#include "collision/solid/solid_ground.hpp"

namespace terrain::detail {

/// `obstruction` in any units, for finite ends that a `BentRay` with this drop joins.
Status bent_obstruction(const Grid& grid, const Point<double>& from, const Point<double>& to,
                        double drop, Precision precision, CastOptions options);

/// The arc's drop is positive.
Answer<Impact> cast_sphere_on_arc(const Grid& grid, const Arc& arc, double radius,
                                  Precision precision, CastOptions options);

}  // namespace terrain::detail
