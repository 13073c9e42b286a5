// The interface of casts: into the library's frame, and out again.
#include "terrain/casts.hpp"

#include "collision/reports.hpp"
#include "collision/solid_ground.hpp"

namespace terrain {
namespace {

using detail::precision_of;
using detail::to_world;
using detail::to_z_up;

template <class Scalar>
Answer<Hit<Scalar>> report_hit(const Answer<detail::Contact>& contact, UpAxis up) {
  if (!contact) {
    return contact.status();
  }
  return Hit<Scalar>{static_cast<Scalar>(contact->measure),
                     to_world<Scalar>(contact->point, up),
                     to_world<float>(contact->normal, up),
                     contact->triangle,
                     contact->material,
                     contact->started_inside};
}

template <class Scalar>
Answer<Hit<Scalar>> ray(const detail::Grid& grid, const Position<Scalar>& from,
                        const Displacement& delta) {
  const UpAxis up = grid.layout.up;
  return report_hit<Scalar>(
      detail::cast_ray(grid, to_z_up(from, up), to_z_up(delta, up), precision_of<Scalar>), up);
}

template <class Scalar>
Sight sight(const detail::Grid& grid, const Position<Scalar>& from, const Position<Scalar>& to) {
  const UpAxis up = grid.layout.up;
  return {detail::obstruction(grid, to_z_up(from, up), to_z_up(to, up), precision_of<Scalar>)};
}

template <class Scalar>
Answer<Hit<Scalar>> capsule(const detail::Grid& grid, const Position<Scalar>& a,
                            const Position<Scalar>& b, float radius, const Displacement& delta) {
  const UpAxis up = grid.layout.up;
  const detail::Shape shape = detail::capsule_between(to_z_up(a, up), to_z_up(b, up), radius);
  return report_hit<Scalar>(
      detail::cast_shape(grid, shape, to_z_up(delta, up), precision_of<Scalar>), up);
}

template <class Scalar>
using Vectors = Strided<const Vector3<Scalar>>;

/// Prepares the ray at `index` of a batch, which is not the first, and starts on a later one.
/// `travel(i)` has z up.
template <class Scalar, class Travel>
void prepare_rays(const detail::Grid& grid, const Vectors<Scalar>& froms, Travel travel,
                  std::size_t index) {
  // A ray from near the one before it finds its ground in the cache.
  const auto leaves = [&](const Vector3<Scalar>& from) {
    const detail::Point<double> cells = in_cells(grid, to_z_up(from, grid.layout.up));
    return detail::Point<double>{cells.x, cells.y, 0} / detail::leaf_cells;
  };
  if (magnitude(leaves(froms[index]) - leaves(froms[index - 1])) < 4) {
    return;
  }
  constexpr std::size_t turns_between = 3;
  const std::size_t later = std::min(index + turns_between, froms.size() - 1);
  detail::prefetch_ray_bounds(grid, to_z_up(froms[later], grid.layout.up), travel(later));
  detail::prefetch_ray_samples(grid, to_z_up(froms[index], grid.layout.up), travel(index));
}

template <class Scalar>
BatchResult rays(const detail::Grid& grid, Vectors<Scalar> froms, Vectors<Scalar> deltas,
                 Strided<Answer<Hit<Scalar>>> hits) {
  const auto travel = [&](std::size_t index) { return to_z_up(deltas[index], grid.layout.up); };
  const auto prepare = [&](std::size_t index) { prepare_rays(grid, froms, travel, index); };
  const auto answer = [&](std::size_t index) {
    return ray<Scalar>(grid, froms[index], deltas[index]);
  };
  return detail::answer_each(grid, hits, prepare, answer, froms, deltas);
}

template <class Scalar>
BatchResult sight_lines(const detail::Grid& grid, Vectors<Scalar> froms, Vectors<Scalar> tos,
                        Strided<Sight> results) {
  const auto travel = [&](std::size_t index) {
    return to_z_up(tos[index], grid.layout.up) - to_z_up(froms[index], grid.layout.up);
  };
  const auto prepare = [&](std::size_t index) {
    prepare_rays(grid, froms, travel, index);
    detail::GroundUnder<Scalar>{grid, tos}(index);
  };
  const auto answer = [&](std::size_t index) {
    return sight<Scalar>(grid, froms[index], tos[index]);
  };
  return detail::answer_each(grid, results, prepare, answer, froms, tos);
}

template <class Scalar>
BatchResult capsules(const detail::Grid& grid, Vectors<Scalar> as, Vectors<Scalar> bs, float radius,
                     Vectors<Scalar> deltas, Strided<Answer<Hit<Scalar>>> hits) {
  const auto answer = [&](std::size_t index) {
    return capsule<Scalar>(grid, as[index], bs[index], radius, deltas[index]);
  };
  return detail::answer_each(grid, hits, detail::GroundUnder<Scalar>{grid, as}, answer, as, bs,
                             deltas);
}

}  // namespace

Answer<Hit<float>> raycast(const Terrain& terrain, Position<float> from,
                           Displacement delta) noexcept {
  return ray(terrain.grid(), from, delta);
}

Answer<Hit<double>> raycast(const Terrain& terrain, Position<double> from,
                            Displacement delta) noexcept {
  return ray(terrain.grid(), from, delta);
}

Sight line_of_sight(const Terrain& terrain, Position<float> from, Position<float> to) noexcept {
  return sight(terrain.grid(), from, to);
}

Sight line_of_sight(const Terrain& terrain, Position<double> from, Position<double> to) noexcept {
  return sight(terrain.grid(), from, to);
}

Answer<Hit<float>> cast_sphere(const Terrain& terrain, Position<float> centre, float radius,
                               Displacement delta) noexcept {
  return capsule(terrain.grid(), centre, centre, radius, delta);
}

Answer<Hit<double>> cast_sphere(const Terrain& terrain, Position<double> centre, float radius,
                                Displacement delta) noexcept {
  return capsule(terrain.grid(), centre, centre, radius, delta);
}

Answer<Hit<float>> cast_capsule(const Terrain& terrain, Position<float> a, Position<float> b,
                                float radius, Displacement delta) noexcept {
  return capsule(terrain.grid(), a, b, radius, delta);
}

Answer<Hit<double>> cast_capsule(const Terrain& terrain, Position<double> a, Position<double> b,
                                 float radius, Displacement delta) noexcept {
  return capsule(terrain.grid(), a, b, radius, delta);
}

BatchResult raycasts(const Terrain& terrain, Strided<const Vec3> froms, Strided<const Vec3> deltas,
                     Strided<Answer<Hit<float>>> hits) noexcept {
  return rays<float>(terrain.grid(), froms, deltas, hits);
}

BatchResult raycasts(const Terrain& terrain, Strided<const Vec3d> froms,
                     Strided<const Vec3d> deltas, Strided<Answer<Hit<double>>> hits) noexcept {
  return rays<double>(terrain.grid(), froms, deltas, hits);
}

BatchResult lines_of_sight(const Terrain& terrain, Strided<const Vec3> froms,
                           Strided<const Vec3> tos, Strided<Sight> sights) noexcept {
  return sight_lines<float>(terrain.grid(), froms, tos, sights);
}

BatchResult lines_of_sight(const Terrain& terrain, Strided<const Vec3d> froms,
                           Strided<const Vec3d> tos, Strided<Sight> sights) noexcept {
  return sight_lines<double>(terrain.grid(), froms, tos, sights);
}

BatchResult cast_spheres(const Terrain& terrain, Strided<const Vec3> centres, float radius,
                         Strided<const Vec3> deltas, Strided<Answer<Hit<float>>> hits) noexcept {
  return capsules<float>(terrain.grid(), centres, centres, radius, deltas, hits);
}

BatchResult cast_spheres(const Terrain& terrain, Strided<const Vec3d> centres, float radius,
                         Strided<const Vec3d> deltas, Strided<Answer<Hit<double>>> hits) noexcept {
  return capsules<double>(terrain.grid(), centres, centres, radius, deltas, hits);
}

BatchResult cast_capsules(const Terrain& terrain, Strided<const Vec3> as, Strided<const Vec3> bs,
                          float radius, Strided<const Vec3> deltas,
                          Strided<Answer<Hit<float>>> hits) noexcept {
  return capsules<float>(terrain.grid(), as, bs, radius, deltas, hits);
}

BatchResult cast_capsules(const Terrain& terrain, Strided<const Vec3d> as, Strided<const Vec3d> bs,
                          float radius, Strided<const Vec3d> deltas,
                          Strided<Answer<Hit<double>>> hits) noexcept {
  return capsules<double>(terrain.grid(), as, bs, radius, deltas, hits);
}

}  // namespace terrain
