// The steepness of the ground, in degrees.
#include "base/up_axis.hpp"
#include "geometry/trigonometry.hpp"
#include "terrain/surface.hpp"

namespace terrain {

float slope_of(const Terrain& terrain, const Vec3& normal) noexcept {
  const detail::Point<double> upright = detail::to_z_up(normal, terrain.layout().up);
  const double lean = std::sqrt(upright.x * upright.x + upright.y * upright.y);
  return static_cast<float>(detail::slope_degrees(lean, upright.z));
}

Answer<float> slope_at(const Terrain& terrain, double x, double y) noexcept {
  const Answer<Surface> surface = surface_at(terrain, x, y);
  if (!surface) {
    return surface.status();
  }
  return slope_of(terrain, surface->normal);
}

}  // namespace terrain
