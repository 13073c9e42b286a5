// Rays and moving shapes against the ground.
//
// The ground is solid: a cast that starts inside it hits at fraction 0, and one that starts
// touching it and moves along or away does not hit. Borders and holes have no walls: a cast that
// gets under the surface through one passes freely beneath it, and back up through it.
//
// A miss is `clear`; `not_loaded` if the cast reached a missing tile first; or `invalid` for
// non-finite input, a negative radius or a map in degrees.
#pragma once

#include "terrain/grid.hpp"
#include "terrain/strided.hpp"
#include "terrain/vector.hpp"

namespace terrain {

template <class Scalar>
struct Hit {
  Scalar fraction = 0;                              ///< Of `delta`, from 0 to 1.
  Vector3<Scalar> point = Vector3<Scalar>::Zero();  ///< The contact, on the ground.
  Vec3 normal = Vec3::Zero();                       ///< Unit length, out of the ground.
  TriangleId triangle = 0;
  MaterialId material = 0;
  bool started_inside = false;  ///< Then `point` and `normal` show a way out.
};

/// The first ground on the segment from `from` to `from + delta`, its end included.
Answer<Hit<float>> raycast(const Terrain& terrain, Position<float> from,
                           Displacement delta) noexcept;
Answer<Hit<double>> raycast(const Terrain& terrain, Position<double> from,
                            Displacement delta) noexcept;

/// True if the view is known to be clear.
struct [[nodiscard]] Sight {
  Status status = Status::invalid;  ///< As for a cast: `ok` means that the ground is in the way.

  explicit operator bool() const noexcept { return status == Status::clear; }
};

/// Whether two points see each other. Either may lie on the ground, but not in it.
Sight line_of_sight(const Terrain& terrain, Position<float> from, Position<float> to) noexcept;
Sight line_of_sight(const Terrain& terrain, Position<double> from, Position<double> to) noexcept;

/// The first contact of a sphere that moves by `delta`.
Answer<Hit<float>> cast_sphere(const Terrain& terrain, Position<float> centre, float radius,
                               Displacement delta) noexcept;
Answer<Hit<double>> cast_sphere(const Terrain& terrain, Position<double> centre, float radius,
                                Displacement delta) noexcept;

/// Likewise for the capsule whose end spheres have the centres `a` and `b`. An upright one
/// touches the ground with its lower sphere only.
Answer<Hit<float>> cast_capsule(const Terrain& terrain, Position<float> a, Position<float> b,
                                float radius, Displacement delta) noexcept;
Answer<Hit<double>> cast_capsule(const Terrain& terrain, Position<double> a, Position<double> b,
                                 float radius, Displacement delta) noexcept;

// Batches give the bits of single calls, and fetch memory for the next casts during each one.
// They count the casts that did not hit, and refuse views of unequal length.

BatchResult raycasts(const Terrain& terrain, Strided<const Vec3> froms, Strided<const Vec3> deltas,
                     Strided<Answer<Hit<float>>> hits) noexcept;
BatchResult raycasts(const Terrain& terrain, Strided<const Vec3d> froms,
                     Strided<const Vec3d> deltas, Strided<Answer<Hit<double>>> hits) noexcept;

BatchResult lines_of_sight(const Terrain& terrain, Strided<const Vec3> froms,
                           Strided<const Vec3> tos, Strided<Sight> sights) noexcept;
BatchResult lines_of_sight(const Terrain& terrain, Strided<const Vec3d> froms,
                           Strided<const Vec3d> tos, Strided<Sight> sights) noexcept;

BatchResult cast_spheres(const Terrain& terrain, Strided<const Vec3> centres, float radius,
                         Strided<const Vec3> deltas, Strided<Answer<Hit<float>>> hits) noexcept;
BatchResult cast_spheres(const Terrain& terrain, Strided<const Vec3d> centres, float radius,
                         Strided<const Vec3d> deltas, Strided<Answer<Hit<double>>> hits) noexcept;

BatchResult cast_capsules(const Terrain& terrain, Strided<const Vec3> as, Strided<const Vec3> bs,
                          float radius, Strided<const Vec3> deltas,
                          Strided<Answer<Hit<float>>> hits) noexcept;
BatchResult cast_capsules(const Terrain& terrain, Strided<const Vec3d> as, Strided<const Vec3d> bs,
                          float radius, Strided<const Vec3d> deltas,
                          Strided<Answer<Hit<double>>> hits) noexcept;

}  // namespace terrain
