// Rays and moving shapes against the ground.
//
// The ground is solid: a cast that starts inside it hits at fraction 0, and one that starts
// touching it and moves along or away does not hit. Borders and holes have no walls: a cast that
// gets under the surface through one passes freely beneath it, and back up through it.
//
// A shape can be moved to its hit and slid along the hit's normal, again and again, with no gap
// left by the caller.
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

  static Hit missing() noexcept {
    return {no_number, detail::missing<Vector3<Scalar>>(), detail::missing<Vec3>()};
  }
};

struct CastOptions {
  /// The cast may start beneath the surface, as in a cave. It is then not inside the ground, and
  /// passes freely until it has come up. A cast from the open air is not changed, so set it
  /// throughout for a body that may fly into a cave. For a character, pass its own `underground`.
  bool underground = false;
};

/// The first ground on the segment from `from` to `from + delta`, its end included.
Answer<Hit<float>> raycast(const Terrain& terrain, Position<float> from, Displacement delta,
                           CastOptions options = {}) noexcept;
Answer<Hit<double>> raycast(const Terrain& terrain, Position<double> from, Displacement delta,
                            CastOptions options = {}) noexcept;

/// True if the view is known to be clear.
struct [[nodiscard]] Sight {
  bool is_clear() const noexcept { return status == Status::clear; }
  bool is_blocked() const noexcept { return status == Status::ok; }
  /// Neither: `status` is `not_loaded` or `invalid`.
  bool is_unknown() const noexcept { return !is_clear() && !is_blocked(); }
  explicit operator bool() const noexcept { return is_clear(); }

  Status status = Status::invalid;  ///< `ok` if it is blocked, as for a cast that hits.
};

/// Whether two points see each other. Either may lie on the ground, but any ground over the line
/// blocks it, even behind a hole. With `underground`, only the surface that it crosses does.
Sight line_of_sight(const Terrain& terrain, AnyPosition from, AnyPosition to,
                    CastOptions options = {}) noexcept;

/// The first contact of a sphere that moves by `delta`.
Answer<Hit<float>> cast_sphere(const Terrain& terrain, Position<float> centre, float radius,
                               Displacement delta, CastOptions options = {}) noexcept;
Answer<Hit<double>> cast_sphere(const Terrain& terrain, Position<double> centre, float radius,
                                Displacement delta, CastOptions options = {}) noexcept;

/// Likewise for the capsule whose end spheres have the centres `a` and `b`. An upright one
/// touches the ground with its lower sphere only.
Answer<Hit<float>> cast_capsule(const Terrain& terrain, Position<float> a, Position<float> b,
                                float radius, Displacement delta,
                                CastOptions options = {}) noexcept;
Answer<Hit<double>> cast_capsule(const Terrain& terrain, Position<double> a, Position<double> b,
                                 float radius, Displacement delta,
                                 CastOptions options = {}) noexcept;
/// A mixture of floats and doubles counts as doubles.
template <class = void>
Answer<Hit<double>> cast_capsule(const Terrain& terrain, AnyPosition a, AnyPosition b, float radius,
                                 Displacement delta, CastOptions options = {}) noexcept {
  return cast_capsule(terrain, a.in_doubles(), b.in_doubles(), radius, delta, options);
}

// Batches give the bits of single calls, and work on many casts at once.
// They count the casts that did not hit. A bad radius, a map in degrees and views of unequal
// length are refused, and a non-finite element is `invalid` by itself.

BatchResult raycasts(const Terrain& terrain, Strided<const Vec3> froms, Strided<const Vec3> deltas,
                     Strided<Answer<Hit<float>>> hits, CastOptions options = {}) noexcept;
BatchResult raycasts(const Terrain& terrain, Strided<const Vec3d> froms,
                     Strided<const Vec3d> deltas, Strided<Answer<Hit<double>>> hits,
                     CastOptions options = {}) noexcept;

BatchResult lines_of_sight(const Terrain& terrain, Strided<const Vec3> froms,
                           Strided<const Vec3> tos, Strided<Sight> sights,
                           CastOptions options = {}) noexcept;
BatchResult lines_of_sight(const Terrain& terrain, Strided<const Vec3d> froms,
                           Strided<const Vec3d> tos, Strided<Sight> sights,
                           CastOptions options = {}) noexcept;

BatchResult cast_spheres(const Terrain& terrain, Strided<const Vec3> centres, float radius,
                         Strided<const Vec3> deltas, Strided<Answer<Hit<float>>> hits,
                         CastOptions options = {}) noexcept;
BatchResult cast_spheres(const Terrain& terrain, Strided<const Vec3d> centres, float radius,
                         Strided<const Vec3d> deltas, Strided<Answer<Hit<double>>> hits,
                         CastOptions options = {}) noexcept;

BatchResult cast_capsules(const Terrain& terrain, Strided<const Vec3> as, Strided<const Vec3> bs,
                          float radius, Strided<const Vec3> deltas,
                          Strided<Answer<Hit<float>>> hits, CastOptions options = {}) noexcept;
BatchResult cast_capsules(const Terrain& terrain, Strided<const Vec3d> as, Strided<const Vec3d> bs,
                          float radius, Strided<const Vec3d> deltas,
                          Strided<Answer<Hit<double>>> hits, CastOptions options = {}) noexcept;

}  // namespace terrain
