// The ground near a point or a shape. Nothing here applies to a map in degrees (`invalid`).
#pragma once

#include <cstddef>
#include <span>

#include "terrain/grid.hpp"
#include "terrain/strided.hpp"
#include "terrain/surface.hpp"
#include "terrain/vector.hpp"

namespace terrain {

/// A point on the ground, and how far from it the query's point lies.
template <class Scalar>
struct GroundPoint {
  Vector3<Scalar> point = Vector3<Scalar>::Zero();
  /// Unit length, pointing up. It is the triangle's normal, or at an edge or a vertex the
  /// direction between the two points, which turns smoothly over a ridge.
  Vec3 normal = Vec3::Zero();
  Scalar distance = 0;  ///< Negative below the ground.
  TriangleId triangle = 0;
  MaterialId material = 0;

  static GroundPoint missing() noexcept {
    return {detail::missing<Vector3<Scalar>>(), detail::missing<Vec3>(), no_number};
  }
};

/// The closest point of the whole surface, also from beside the map or over a hole. A point
/// over 1e9 units beside the map, or higher or lower than ±2e9, is `outside`. A map with no
/// triangles gives `hole`.
Answer<GroundPoint<float>> closest_point(const Terrain& terrain, Position<float> point) noexcept;
Answer<GroundPoint<double>> closest_point(const Terrain& terrain, Position<double> point) noexcept;

/// The height of the lowest point of a sphere or an upright capsule that is lowered onto the
/// ground at (x, y), with the normal and triangle of its contact. It may rest on a border or a
/// rim; a miss means that there is no ground within `radius` of (x, y).
Answer<Surface> rest_at(const Terrain& terrain, double x, double y, float radius) noexcept;

template <class Scalar>
struct Overlap {
  Vector3<Scalar> point = Vector3<Scalar>::Zero();  ///< On the ground.
  Vec3 normal = Vec3::Zero();                       ///< The way out.
  Scalar depth = 0;  ///< How far along the normal the shape must move to leave this contact.
  TriangleId triangle = 0;
  MaterialId material = 0;

  static Overlap missing() noexcept {
    return {detail::missing<Vector3<Scalar>>(), detail::missing<Vec3>(), no_number};
  }
};

/// The deepest contact of a sphere with the solid ground, or `clear`. From beneath a border or a
/// rim, the way out is straight up. For a sphere that is wedged in a pit or a crease sharper than a
/// right angle, `normal` and `depth` lead out of all its sides at once.
Answer<Overlap<float>> overlap_sphere(const Terrain& terrain, Position<float> centre,
                                      float radius) noexcept;
Answer<Overlap<double>> overlap_sphere(const Terrain& terrain, Position<double> centre,
                                       float radius) noexcept;

/// Likewise for the capsule whose end spheres have the centres `a` and `b`. Where the axis of a
/// tilted capsule ends in the ground or crosses its surface, the way out is straight up.
Answer<Overlap<float>> overlap_capsule(const Terrain& terrain, Position<float> a, Position<float> b,
                                       float radius) noexcept;
Answer<Overlap<double>> overlap_capsule(const Terrain& terrain, Position<double> a,
                                        Position<double> b, float radius) noexcept;
/// A mixture of floats and doubles counts as doubles.
template <class = void>
Answer<Overlap<double>> overlap_capsule(const Terrain& terrain, AnyPosition a, AnyPosition b,
                                        float radius) noexcept {
  return overlap_capsule(terrain, a.in_doubles(), b.in_doubles(), radius);
}

/// The lowest and highest ground in a rectangle, counting the parts of triangles that it cuts.
Answer<HeightRange> height_range_in(const Terrain& terrain, const Extent& rectangle) noexcept;

/// Writes the triangles whose bounds meet the box, in the order of their ids, and returns how
/// many there are. If that is more than `triangles` holds, the rest are only counted.
Answer<std::size_t> triangles_in_box(const Terrain& terrain, const Vec3d& min, const Vec3d& max,
                                     std::span<Triangle> triangles) noexcept;

}  // namespace terrain
