// The casts of casts.hpp against the ground and a set of props together, by the same rules. Props
// are where they stand now, whatever their velocity. Those with another up axis are `invalid`.
#pragma once

#include "terrain/casts.hpp"
#include "terrain/props.hpp"

namespace terrain {

/// It is in doubles, whatever the cast was in. On a prop, `triangle` is 0.
struct WorldHit : Hit<double> {
  PropId prop = {};  ///< None if the ground was hit.

  static WorldHit missing() noexcept { return {Hit<double>::missing()}; }
};

Answer<WorldHit> raycast(const Terrain& terrain, const Props& props, AnyPosition from,
                         Displacement delta, CastOptions options = {}) noexcept;

/// Either point may lie on a prop, but not in one.
Sight line_of_sight(const Terrain& terrain, const Props& props, AnyPosition from, AnyPosition to,
                    CastOptions options = {}) noexcept;

Answer<WorldHit> cast_sphere(const Terrain& terrain, const Props& props, AnyPosition centre,
                             float radius, Displacement delta, CastOptions options = {}) noexcept;

Answer<WorldHit> cast_capsule(const Terrain& terrain, const Props& props, AnyPosition a,
                              AnyPosition b, float radius, Displacement delta,
                              CastOptions options = {}) noexcept;

BatchResult raycasts(const Terrain& terrain, const Props& props, Strided<const Vec3> froms,
                     Strided<const Vec3> deltas, Strided<Answer<WorldHit>> hits,
                     CastOptions options = {}) noexcept;
BatchResult raycasts(const Terrain& terrain, const Props& props, Strided<const Vec3d> froms,
                     Strided<const Vec3d> deltas, Strided<Answer<WorldHit>> hits,
                     CastOptions options = {}) noexcept;

BatchResult lines_of_sight(const Terrain& terrain, const Props& props, Strided<const Vec3> froms,
                           Strided<const Vec3> tos, Strided<Sight> sights,
                           CastOptions options = {}) noexcept;
BatchResult lines_of_sight(const Terrain& terrain, const Props& props, Strided<const Vec3d> froms,
                           Strided<const Vec3d> tos, Strided<Sight> sights,
                           CastOptions options = {}) noexcept;

BatchResult cast_spheres(const Terrain& terrain, const Props& props, Strided<const Vec3> centres,
                         float radius, Strided<const Vec3> deltas, Strided<Answer<WorldHit>> hits,
                         CastOptions options = {}) noexcept;
BatchResult cast_spheres(const Terrain& terrain, const Props& props, Strided<const Vec3d> centres,
                         float radius, Strided<const Vec3d> deltas, Strided<Answer<WorldHit>> hits,
                         CastOptions options = {}) noexcept;

BatchResult cast_capsules(const Terrain& terrain, const Props& props, Strided<const Vec3> as,
                          Strided<const Vec3> bs, float radius, Strided<const Vec3> deltas,
                          Strided<Answer<WorldHit>> hits, CastOptions options = {}) noexcept;
BatchResult cast_capsules(const Terrain& terrain, const Props& props, Strided<const Vec3d> as,
                          Strided<const Vec3d> bs, float radius, Strided<const Vec3d> deltas,
                          Strided<Answer<WorldHit>> hits, CastOptions options = {}) noexcept;

}  // namespace terrain
