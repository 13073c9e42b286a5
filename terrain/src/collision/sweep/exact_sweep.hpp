// Sweeps in double precision, one triangle at a time, with z up. They are for what the float
// kernels cannot settle: a shape that starts in contact, one that is tiny beside the cells, and one
// that comes from beneath the surface.
#pragma once

#include "collision/sweep/sweep.hpp"

namespace terrain::detail {

struct ExactTouch {
  Candidate candidate;   ///< Its measure is the fraction of the travel.
  Point<double> normal;  ///< From the ground to the shape's axis.
  double depth = 0;      ///< Of the shape along that normal, at that fraction.
  Point<double> face_normal;
};

/// The deepest contact of a shape with the surface, from either side. `clear` if it has none.
Answer<ExactTouch> deepest_touch(const Grid& grid, const Shape& shape);

/// How deep a shape may sink into a triangle without a hit, which is always less than its radius.
struct Sinking {
  /// It keeps the depth that it starts with, as far as rounding could explain that on this slope.
  double into(const Point<double>& normal) const {
    const double rounding =
        std::abs(position_rounding.x * normal.x) + std::abs(position_rounding.y * normal.y);
    const double with_room = std::clamp(at_start + usual, usual, usual + rounding);
    return std::clamp(at_start + stray, with_room, most + 3 * rounding);
  }

  double usual = 0;
  double most = 0;  ///< That it keeps on level ground.
  Point<double> position_rounding;
  double at_start = 0;
  double stray = 0;  ///< How much deeper it may go into what it starts in.
};

enum class Sides : bool { both, from_above };

/// The ground that a shape first sinks into by more than `sinking` allows.
/// The contact is taken back to where the shape first touched that ground. `from_above` passes
/// over contacts from beneath, and those that follow from being half buried. `clear` or
/// `not_loaded` if there is no contact.
///
/// Moving on from there, square to the normal, never sinks that far into the same triangle.
Answer<ExactTouch> sweep_exactly(const Grid& grid, const Sweep& sweep, const Sinking& sinking,
                                 Sides sides);

}  // namespace terrain::detail
