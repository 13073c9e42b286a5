// The interface of casts: into the library's frame, and out again.
#include "terrain/casts.hpp"

#include "collision/answers/reports.hpp"
#include "collision/solid/ray_batches.hpp"
#include "collision/solid/solid_ground.hpp"

namespace terrain {
namespace {

using detail::Precision;
using detail::precision_of;
using detail::report_hit;
using detail::to_z_up;

template <class Scalar>
Answer<Hit<Scalar>> ray(const detail::Grid& grid, const Position<Scalar>& from,
                        const Displacement& delta, CastOptions options) {
  const UpAxis up = grid.layout.up;
  return report_hit<Scalar>(
      detail::cast_ray(grid, to_z_up(from, up), to_z_up(delta, up), precision_of<Scalar>, options),
      up);
}

Sight sight(const detail::Grid& grid, const AnyPosition& from, const AnyPosition& to,
            CastOptions options) {
  const UpAxis up = grid.layout.up;
  const Precision precision = from.is_float || to.is_float ? Precision::single : Precision::full;
  return {detail::obstruction(grid, to_z_up(from, up), to_z_up(to, up), precision, options)};
}

template <class Scalar>
using Vectors = Strided<const Vector3<Scalar>>;

template <class Scalar>
BatchResult rays(const detail::Grid& grid, const Vectors<Scalar>& froms,
                 const Vectors<Scalar>& deltas, const Strided<Answer<Hit<Scalar>>>& hits,
                 CastOptions options) {
  if (detail::gains_from_bundles(grid, hits.size()) && !refusal_of(grid, hits, froms, deltas)) {
    return detail::answer_together(grid, detail::RayBatch<Scalar>{froms, deltas, hits, options});
  }
  const auto answer = [&](std::size_t index) {
    return ray<Scalar>(grid, froms[index], deltas[index], options);
  };
  return detail::answer_each(grid, hits, detail::GroundUnder<Scalar>{grid, froms}, answer, froms,
                             deltas);
}

template <class Scalar>
BatchResult sight_lines(const detail::Grid& grid, const Vectors<Scalar>& froms,
                        const Vectors<Scalar>& tos, const Strided<Sight>& results,
                        CastOptions options) {
  if (detail::gains_from_bundles(grid, results.size()) && !refusal_of(grid, results, froms, tos)) {
    return detail::answer_together(grid, detail::SightBatch<Scalar>{froms, tos, results, options});
  }
  const auto answer = [&](std::size_t index) {
    return sight(grid, froms[index], tos[index], options);
  };
  return detail::answer_each(grid, results, detail::GroundUnder<Scalar>{grid, froms}, answer, froms,
                             tos);
}

}  // namespace

Answer<Hit<float>> raycast(const Terrain& terrain, Position<float> from, Displacement delta,
                           CastOptions options) noexcept {
  return ray(terrain.grid(), from, delta, options);
}

Answer<Hit<double>> raycast(const Terrain& terrain, Position<double> from, Displacement delta,
                            CastOptions options) noexcept {
  return ray(terrain.grid(), from, delta, options);
}

Sight line_of_sight(const Terrain& terrain, AnyPosition from, AnyPosition to,
                    CastOptions options) noexcept {
  return sight(terrain.grid(), from, to, options);
}

BatchResult raycasts(const Terrain& terrain, Strided<const Vec3> froms, Strided<const Vec3> deltas,
                     Strided<Answer<Hit<float>>> hits, CastOptions options) noexcept {
  return rays<float>(terrain.grid(), froms, deltas, hits, options);
}

BatchResult raycasts(const Terrain& terrain, Strided<const Vec3d> froms,
                     Strided<const Vec3d> deltas, Strided<Answer<Hit<double>>> hits,
                     CastOptions options) noexcept {
  return rays<double>(terrain.grid(), froms, deltas, hits, options);
}

BatchResult lines_of_sight(const Terrain& terrain, Strided<const Vec3> froms,
                           Strided<const Vec3> tos, Strided<Sight> sights,
                           CastOptions options) noexcept {
  return sight_lines<float>(terrain.grid(), froms, tos, sights, options);
}

BatchResult lines_of_sight(const Terrain& terrain, Strided<const Vec3d> froms,
                           Strided<const Vec3d> tos, Strided<Sight> sights,
                           CastOptions options) noexcept {
  return sight_lines<double>(terrain.grid(), froms, tos, sights, options);
}

}  // namespace terrain
