#include "shading.hpp"

#include <algorithm>
#include <array>
#include <terrain/prop_casts.hpp>
#include <terrain/surface.hpp>

namespace demo {
namespace {

// The shadows are lines of sight. Several, at different heights, soften their edges.
float sun_share(const World& world, const Vec3d& point, const Vec3d& sun) {
  const Vec3d start = point + Vec3d(0, 0.3, 0);
  float share = 1;
  for (const double rise : {-0.075, -0.025, 0.025, 0.075}) {
    const Vec3d end = start + world.span() * (sun + Vec3d(0, rise, 0));
    if (terrain::line_of_sight(world.map(), world.props(), start, end)) {
      break;
    }
    share -= 0.25F;
  }
  return share;
}

// Hollows see less of the sky than ridges do.
float sky_share(const World& world, const Vec3d& point) {
  double hollowness = 0;
  for (const double cells : {2.0, 6.0, 18.0}) {
    const double reach = cells * world.cell_size();
    for (const auto [x, z] : {std::array{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
      const auto height =
          terrain::height_at(world.map(), point.x() + x * reach, point.z() + z * reach);
      hollowness += height ? (*height - point.y()) / reach : 0;
    }
  }
  return static_cast<float>(std::clamp(1 - 0.25 * hollowness, 0.35, 1.25));
}

}  // namespace

ShadedMesh shaded_mesh(const World& world, const terrain::GridRect& cells, const Vec3d& sun) {
  auto built = terrain::build_mesh(world.map(), {.cells = cells});
  if (!built) {
    return {};
  }
  ShadedMesh shaded{*std::move(built), {}};
  for (const Vec3& vertex : shaded.mesh.positions) {
    const Vec3d point = vertex.cast<double>();
    const double dug = std::min(4 * world.dug_depth(point.x(), point.z()) / world.cell_size(), 1.0);
    shaded.shades.emplace_back(sun_share(world, point, sun), sky_share(world, point),
                               static_cast<float>(dug));
  }
  return shaded;
}

}  // namespace demo
