// Whether a shape starts under the ground.
#pragma once

#include <hwy/base.h>

#include "collision/search/contact.hpp"

namespace terrain::detail {

/// `ok` if a point is under the ground, `clear` if not, and `not_loaded` if it may be.
HWY_INLINE Status burial(const Grid& grid, const Point<double>& point, Precision precision) {
  const Answer<float> height = height_under(grid, point.x, point.y, precision);
  if (height) {
    return *height > point.z ? Status::ok : Status::clear;
  }
  return height.status() == Status::not_loaded && !is_above_bounds(grid, point, precision)
             ? Status::not_loaded
             : Status::clear;
}

/// Likewise for either end of a shape's axis.
HWY_INLINE Status burial(const Grid& grid, const Shape& shape, Precision precision) {
  const Status first = burial(grid, shape.centre, precision);
  return first != Status::clear || shape.is_sphere()
             ? first
             : burial(grid, shape.centre + shape.axis, precision);
}

}  // namespace terrain::detail
