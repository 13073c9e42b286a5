// A ray against the cells that it crosses, in double precision, with z up.
//
// The ray's height over the ground is linear within each triangle, and the ray hits where that
// goes from positive to negative. Neighbouring cells compute the fraction at their shared edge
// alike, and a triangle accepts a ray that enters it within rounding below the surface, so a
// crossing cannot fall between two triangles.
#pragma once

#include "collision/search/contact.hpp"
#include "collision/search/window.hpp"

namespace terrain::detail {

struct Ray {
  Point<double> start;   ///< x and y in cells.
  Point<double> travel;  ///< Likewise.
  /// The ray is lifted by `lift + lift_rate·fraction` to decide whether it hits, though not where.
  /// That is how one that runs along the ground stays clear of it.
  double lift = 0;
  double lift_rate = 0;
  double skin = 0;       ///< How far below a triangle the ray may enter it and still hit it.
  double end_reach = 0;  ///< How far over the ground its end may be and still hit.
};

struct RayHit {
  double fraction = std::numeric_limits<double>::infinity();
  Location at;
};

/// For a ray that is not vertical. `clear` or `not_loaded` if there is no hit.
Status trace(const Grid& grid, const Ray& ray, RayHit& hit);

/// Asks for the memory that tracing the ray will need, on a map that outgrows the caches.
void scout(const Grid& grid, const Ray& ray);

}  // namespace terrain::detail
