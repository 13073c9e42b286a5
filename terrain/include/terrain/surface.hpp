// The ground straight above or below a point (x, y). Single and batch calls give the same bits,
// and so do float and double positions; a float that is a border rounded counts as that border.
// The single calls are inlined, and keep those bits whatever your compiler's flags are.
#pragma once

#include <array>
#include <concepts>

#include "terrain/detail/strict_float.hpp"
#include "terrain/grid.hpp"
#include "terrain/strided.hpp"
#include "terrain/vector.hpp"

namespace terrain {

struct Surface {
  float height = 0;
  Vec3 normal = Vec3::Zero();  ///< Of the triangle: unit length, pointing up.
  TriangleId triangle = 0;
  MaterialId material = 0;

  static Surface missing() noexcept { return {no_number, detail::missing<Vec3>()}; }
};

/// The height of the triangle under (x, y). A miss is `outside`, `hole` or `not_loaded`; the
/// map's borders and the rim of a hole belong to the ground.
TERRAIN_INLINE Answer<float> height_at(const Terrain& terrain, float x, float y) noexcept;
TERRAIN_INLINE Answer<float> height_at(const Terrain& terrain, double x, double y) noexcept;

/// The same height, with the triangle's normal, id and material.
TERRAIN_INLINE Answer<Surface> surface_at(const Terrain& terrain, float x, float y) noexcept;
TERRAIN_INLINE Answer<Surface> surface_at(const Terrain& terrain, double x, double y) noexcept;

/// Integer and mixed coordinates count as doubles.
TERRAIN_INLINE Answer<float> height_at(const Terrain& terrain, auto x, auto y) noexcept {
  return height_at(terrain, static_cast<double>(x), static_cast<double>(y));
}
TERRAIN_INLINE Answer<Surface> surface_at(const Terrain& terrain, auto x, auto y) noexcept {
  return surface_at(terrain, static_cast<double>(x), static_cast<double>(y));
}

/// The triangle's angle to the horizontal, in degrees.
Answer<float> slope_at(const Terrain& terrain, double x, double y) noexcept;
/// The same angle, from a normal that a query returned.
float slope_of(const Terrain& terrain, const Vec3& normal) noexcept;

struct Triangle {
  /// Counter-clockwise seen from above, starting at the right angle.
  std::array<Vec3d, 3> corners = {Vec3d::Zero(), Vec3d::Zero(), Vec3d::Zero()};
  TriangleId id = 0;
  MaterialId material = 0;

  static Triangle missing() noexcept {
    return {{detail::missing<Vec3d>(), detail::missing<Vec3d>(), detail::missing<Vec3d>()}};
  }
};

/// The triangle under (x, y), or the one with this id. Its corners give its `Plane`.
Answer<Triangle> triangle_at(const Terrain& terrain, double x, double y) noexcept;
Answer<Triangle> triangle_of(const Terrain& terrain, TriangleId id) noexcept;

struct BatchOptions {
  /// The height that marks a miss. A miss's normal is NaN if this is, and straight up otherwise.
  float fallback = no_number;
  /// If not empty, receives each point's status.
  Strided<Status> statuses = {};
};

/// `height_at` for each point. Views of unequal length are refused.
TERRAIN_INLINE BatchResult heights_at(const Terrain& terrain, Strided<const float> xs,
                                      Strided<const float> ys, Strided<float> heights,
                                      const BatchOptions& options = {}) noexcept;
TERRAIN_INLINE BatchResult heights_at(const Terrain& terrain, Strided<const double> xs,
                                      Strided<const double> ys, Strided<float> heights,
                                      const BatchOptions& options = {}) noexcept;

/// The height and normal of `surface_at` for each point.
TERRAIN_INLINE BatchResult surfaces_at(const Terrain& terrain, Strided<const float> xs,
                                       Strided<const float> ys, Strided<float> heights,
                                       Strided<Vec3> normals,
                                       const BatchOptions& options = {}) noexcept;
TERRAIN_INLINE BatchResult surfaces_at(const Terrain& terrain, Strided<const double> xs,
                                       Strided<const double> ys, Strided<float> heights,
                                       Strided<Vec3> normals,
                                       const BatchOptions& options = {}) noexcept;

}  // namespace terrain

#include "terrain/detail/inline_surface.hpp"
