// Casts and overlaps with z up. These add what the surface alone does not know: that the ground
// beneath it is solid, and what it means to start on it.
#pragma once

#include <hwy/base.h>

#include "collision/search/contact.hpp"
#include "terrain/casts.hpp"

namespace terrain::detail {

Answer<Impact> cast_ray(const Grid& grid, const Point<double>& from, const Point<double>& travel,
                        Precision precision, CastOptions options = {});
Answer<Impact> cast_shape(const Grid& grid, const Shape& shape, const Point<double>& travel,
                          Precision precision, CastOptions options = {});

/// `ok` if the ground is in the way.
Status obstruction(const Grid& grid, const Point<double>& from, const Point<double>& to,
                   Precision precision, CastOptions options = {});

/// The deepest contact.
Answer<Penetration> overlap(const Grid& grid, const Shape& shape, Precision precision);

/// Likewise, but for a wedged shape the normal and the depth lead out of all its contacts.
Answer<Penetration> depenetration(const Grid& grid, const Shape& shape, Precision precision);

/// The depth is how far a shape must rise to be free.
Answer<Penetration> lift_out(const Grid& grid, const Shape& capsule);

/// A longer movement is shortened before it is cast.
constexpr double longest_travel = 0x1p70;

/// A power of two that brings a movement's square into range, and leaves it longer than any map.
inline double shortening_for(const Point<double>& travel) {
  double scale = 1;
  while (magnitude(travel * scale) > longest_travel) {
    scale *= 0x1p-8;
  }
  return scale;
}

/// The hit of `cast(path)`, for a path that is as much of `travel` as can be cast.
template <class Cast>
HWY_NOINLINE Answer<Impact> cast_shortened(const Point<double>& travel, Cast cast) {
  if (!is_finite(travel)) {
    return Status::invalid;
  }
  const double scale = shortening_for(travel);
  const Answer<Impact> hit = cast(travel * scale);
  if (!hit) {
    return hit;
  }
  Impact of_whole = *hit;
  of_whole.fraction *= scale;
  return of_whole;
}

}  // namespace terrain::detail
