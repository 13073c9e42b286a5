// The interface of closest points, rest heights and overlaps: into the library's frame, and out
// again.
#include "terrain/proximity.hpp"

#include "collision/answers/reports.hpp"
#include "collision/nearest/closest_point.hpp"
#include "collision/nearest/rest_height.hpp"
#include "collision/solid/solid_ground.hpp"

namespace terrain {
namespace {

using detail::precision_of;
using detail::to_z_up;

template <class Scalar>
Answer<GroundPoint<Scalar>> closest(const detail::Grid& grid, const Position<Scalar>& point) {
  constexpr double anywhere = std::numeric_limits<double>::infinity();
  const UpAxis up = grid.layout.up;
  return detail::report<GroundPoint, Scalar>(
      detail::closest_ground(grid, to_z_up(point, up), anywhere, anywhere, precision_of<Scalar>),
      &detail::Closest::distance, up);
}

template <class Scalar>
Answer<Overlap<Scalar>> overlap(const detail::Grid& grid, const Position<Scalar>& a,
                                const Position<Scalar>& b, float radius) {
  const UpAxis up = grid.layout.up;
  const detail::Shape shape = detail::capsule_between(to_z_up(a, up), to_z_up(b, up), radius);
  return detail::report<Overlap, Scalar>(detail::depenetration(grid, shape, precision_of<Scalar>),
                                         &detail::Penetration::depth, up);
}

}  // namespace

Answer<GroundPoint<float>> closest_point(const Terrain& terrain, Position<float> point) noexcept {
  return closest(terrain.grid(), point);
}

Answer<GroundPoint<double>> closest_point(const Terrain& terrain, Position<double> point) noexcept {
  return closest(terrain.grid(), point);
}

Answer<Surface> rest_at(const Terrain& terrain, double x, double y, float radius) noexcept {
  const Answer<detail::Rest> rest =
      detail::rest_on_ground(terrain.grid(), {{x, y, 0}, {}, radius}, detail::Precision::full);
  if (!rest) {
    return rest.status();
  }
  return Surface{static_cast<float>(rest->height),
                 detail::to_world<float>(rest->normal, terrain.grid().layout.up), rest->triangle,
                 rest->material};
}

Answer<Overlap<float>> overlap_sphere(const Terrain& terrain, Position<float> centre,
                                      float radius) noexcept {
  return overlap(terrain.grid(), centre, centre, radius);
}

Answer<Overlap<double>> overlap_sphere(const Terrain& terrain, Position<double> centre,
                                       float radius) noexcept {
  return overlap(terrain.grid(), centre, centre, radius);
}

Answer<Overlap<float>> overlap_capsule(const Terrain& terrain, Position<float> a, Position<float> b,
                                       float radius) noexcept {
  return overlap(terrain.grid(), a, b, radius);
}

Answer<Overlap<double>> overlap_capsule(const Terrain& terrain, Position<double> a,
                                        Position<double> b, float radius) noexcept {
  return overlap(terrain.grid(), a, b, radius);
}

}  // namespace terrain
