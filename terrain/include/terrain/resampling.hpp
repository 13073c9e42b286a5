// Readings of the samples other than the triangles themselves: smoother for cameras and
// animation, or as GIS tools take them. What touches the ground should use surface.hpp.
#pragma once

#include "terrain/surface.hpp"

namespace terrain {

/// A unit normal that turns continuously from one triangle to the next: the mesh's vertex
/// normals, blended as a renderer does. It misses where `height_at` does, and is `not_loaded`
/// within a cell of a missing tile.
Answer<Vec3> smooth_normal_at(const Terrain& terrain, double x, double y) noexcept;

/// The bilinear blend of the four samples around (x, y). As in GMT, voids are left out of the
/// blend, and it is a `hole` where they carry more than half of the weight.
Answer<float> bilinear_height_at(const Terrain& terrain, double x, double y) noexcept;

/// The height of the nearest sample, or `hole` if that is void. As in GDAL, a tie goes
/// east and south: to +x, and to −y (+z with y up).
Answer<float> nearest_height_at(const Terrain& terrain, double x, double y) noexcept;

/// The same for each point, with misses marked as by `heights_at`.
BatchResult bilinear_heights_at(const Terrain& terrain, Strided<const double> xs,
                                Strided<const double> ys, Strided<float> heights,
                                const BatchOptions& options = {}) noexcept;
BatchResult nearest_heights_at(const Terrain& terrain, Strided<const double> xs,
                               Strided<const double> ys, Strided<float> heights,
                               const BatchOptions& options = {}) noexcept;

}  // namespace terrain
