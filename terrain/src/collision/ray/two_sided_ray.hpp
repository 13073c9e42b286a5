// A ray against the triangles as a sheet, as physics engines see a mesh, and not as solid ground.
#pragma once

#include "collision/ray/ray.hpp"

namespace terrain::detail {

/// As `trace`, but the ray also hits a triangle that it rises through. Its lift does not count.
Status trace_both_sides(const Grid& grid, const Ray& ray, RayHit& hit);

}  // namespace terrain::detail
