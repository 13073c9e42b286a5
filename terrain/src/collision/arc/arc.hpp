// A point on a parabola against solid ground, with z up.
#pragma once

#include "collision/search/contact.hpp"

namespace terrain::detail {

/// At the fraction f it is at from + travel·f, less drop·f² in height.
struct Arc {
  Point<double> at(double fraction) const {
    return from + Point<double>{travel.x, travel.y, travel.z - drop * fraction} * fraction;
  }
  /// For each unit of the fraction.
  Point<double> velocity_at(double fraction) const {
    return {travel.x, travel.y, travel.z - 2 * drop * fraction};
  }

  Point<double> from;
  Point<double> travel;
  double drop = 0;
};

/// The arc's drop is positive.
Answer<Impact> cast_point_on_arc(const Grid& grid, const Arc& arc, Precision precision,
                                 bool underground);

}  // namespace terrain::detail
