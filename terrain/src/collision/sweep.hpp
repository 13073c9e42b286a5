// The first contact of a moving sphere or capsule with the surface, with z up.
#pragma once

#include "collision/contact.hpp"

namespace terrain::detail {

struct Sweep {
  Shape shape;  ///< Of at least the smallest radius.
  Point<double> travel;
  /// Whether to go on past triangles that the shape overlaps at the start and does not move into.
  /// Otherwise the first of them ends the sweep, with a negative key.
  bool forgives_start = false;
  /// Whether to pass over contacts from beneath, and those that follow from being half buried.
  /// It takes longer, and only a sweep whose first contact is from beneath needs it.
  bool from_above_only = false;
};

/// Fills in `best`, whose measure is the fraction of `travel`. `clear` or `not_loaded` if there is
/// no contact.
Status first_touch(const Grid& grid, const Sweep& sweep, Candidate& best);

/// The searches behind `first_touch`, whose measure is the time of sinking into the ground. False
/// if a missing tile might hold the contact. Only the second knows the `Sweep`'s options.
bool sweep_sphere(const Grid& grid, const Sweep& sweep, Candidate& best);
bool sweep_capsule(const Grid& grid, const Sweep& sweep, Candidate& best);

/// Whether a contact is on the outside of the ground, with no ground beside it cutting into the
/// shape.
bool is_from_above(const Grid& grid, const Candidate& candidate);

}  // namespace terrain::detail
