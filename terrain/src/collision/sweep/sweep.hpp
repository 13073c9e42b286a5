// The first contact of a moving sphere or capsule with the surface, with z up.
#pragma once

#include "collision/search/contact.hpp"
#include "geometry/stretch.hpp"

namespace terrain::detail {

struct Sweep {
  Sweep part(const Stretch& stretch) const {
    return {{shape.centre + travel * stretch.first, shape.axis, shape.radius},
            travel * (stretch.last - stretch.first)};
  }

  Shape shape;
  Point<double> travel;
};

/// The part of a long path that is near the map, and all of a short one. Only that goes into
/// floats.
Stretch stretch_near_map(const Grid& grid, const Sweep& sweep);

/// Fills in `best`, whose measure is the fraction of `travel`, and whose key is negative if the
/// shape starts in that triangle, or if floats could not close in on the contact. `clear` or
/// `not_loaded` if there is no contact. The shape must not be `too_thin_for_floats`.
Status first_touch(const Grid& grid, const Sweep& sweep, Candidate& best);

/// The searches behind `first_touch`, whose measure is the time of sinking into the ground. False
/// if a missing tile might hold the contact.
bool sweep_sphere(const Grid& grid, const Sweep& sweep, Candidate& best);
bool sweep_capsule(const Grid& grid, const Sweep& sweep, Candidate& best);

}  // namespace terrain::detail
