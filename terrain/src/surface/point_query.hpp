// The surface under one point, for the library's own use.
#pragma once

#include "surface/cell_locator.hpp"

namespace terrain::detail {

struct SurfacePoint {
  float height = 0;
  Point<float> normal;  ///< With z up.
};

/// `height_at`, for coordinates that the caller gave with this precision.
Answer<float> height_under(const Grid& grid, double x, double y, Precision precision);

/// Returned by value, four floats would be packed through memory, which stalls.
void read_surface(const Grid& grid, const Location& at, SurfacePoint& surface);

/// The surface at a location that `locate` gave, or in any other triangle that is there.
inline SurfacePoint surface_of(const Grid& grid, const Location& at) {
  SurfacePoint surface;
  read_surface(grid, at, surface);
  return surface;
}

}  // namespace terrain::detail
