// What lies under a whole line. Unlike a cast, these do not stop at the first ground that they
// meet.
#pragma once

#include "collision/arc/ground_metric.hpp"
#include "grid/grid.hpp"

namespace terrain::detail {

/// The least height of a line over the ground. `sag` is as `sag_between` gives it.
Answer<double> least_clearance(const Grid& grid, const Point<double>& from, const Point<double>& to,
                               double sag);

/// How far a target must rise for its line from the eye to pass over all the ground. A miss is
/// `not_loaded`.
Answer<double> rise_into_view(const Grid& grid, const Point<double>& eye,
                              const Point<double>& target, double curvature);

/// Whether any of a segment is over the map.
bool passes_over_map(const Grid& grid, const Point<double>& from, const Point<double>& to);

/// `outside` if none is, `not_loaded` or `hole` if it passes over one, and otherwise `ok`.
Status ground_along(const Grid& grid, const Point<double>& from, const Point<double>& to);

}  // namespace terrain::detail
