// How near counts as touching.
//
// Heights are floats, so a "flat" slope is flat only to within their rounding, and a point "on the
// ground" is as likely under it as over it. The skin is the depth that rounding explains. A cast
// must sink deeper than that to hit, and is then reported where it first touched.
#pragma once

#include <cmath>

#include "grid/grid.hpp"

namespace terrain::detail {

/// Two to four units in the last place of a float, relative to its value.
constexpr double float_rounding = 0x1p-22;

/// What a few steps of float arithmetic lose, relative to the lengths involved.
constexpr double arithmetic_rounding = 0x1p-20;

/// The part of the skin that comes from computing in floats, around a shape of this size.
inline double arithmetic_skin(const Grid& grid, double size) {
  return arithmetic_rounding * (grid.x.spacing + grid.y.spacing + size);
}

/// The skin at the height `z`, in world units: 0.03 mm at 100 m on 1 m cells.
inline double skin_at(const Grid& grid, double z, double size) {
  return float_rounding * (std::abs(z) + std::abs(grid.coding().offset)) +
         arithmetic_skin(grid, size);
}

/// What rounding may add to a distance from the ground, over a whole query. In skins.
constexpr double skins_of_error = 4;

/// A point that is higher or lower than this is `outside`.
constexpr double greatest_height = 2 * greatest_length;

/// How far a caller's point may be from where it was meant to be, along a direction.
inline double position_rounding(const Point<double>& point, const Point<double>& direction,
                                Precision precision) {
  const double relative = precision == Precision::single ? 0x1p-24 : 0x1p-52;
  return relative * (std::abs(point.x * direction.x) + std::abs(point.y * direction.y));
}

/// The skin of a shape that is swept in doubles, which only floats' heights and offsets add to.
inline double fine_skin_at(const Grid& grid, double z, double size) {
  return skin_at(grid, z, size) - arithmetic_skin(grid, 0) * (15.0 / 16);
}

/// A thinner shape is lost in the rounding of the ground at this height.
inline double thinnest_radius(const Grid& grid, double z) { return 3 * fine_skin_at(grid, z, 0); }

/// Whether the float kernels would lose more than a thousandth of this radius, or sink the shape by
/// a fifth of it.
inline bool too_thin_for_floats(const Grid& grid, double radius, double z) {
  return radius < 1024 * arithmetic_skin(grid, 0) +
                      16 * float_rounding * (std::abs(z) + std::abs(grid.coding().offset));
}

/// Three depths, each beyond the last, that keep a sliding shape from freezing or ending inside.
/// The steps between them cover the rounding of the caller's own position.
struct Leeway {
  double resting;  ///< From deeper than this, a hit's normal leans so that a slide climbs out.
  double sinking;  ///< A cast hits when it would go deeper than this, and than it started.
  double inside;   ///< A cast that starts deeper than this starts inside.
};

}  // namespace terrain::detail
