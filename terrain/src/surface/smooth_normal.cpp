#include "base/up_axis.hpp"
#include "surface/cell_locator.hpp"
#include "surface/vertex_normal.hpp"
#include "terrain/resampling.hpp"

namespace terrain {

Answer<Vec3> smooth_normal_at(const Terrain& terrain, double x, double y) noexcept {
  const detail::Grid& grid = terrain.grid();
  const Answer<detail::Location> at = detail::locate(grid, x, y, detail::Precision::full);
  if (!at) {
    return at.status();
  }
  if (!detail::has_true_slopes(grid.layout)) {
    return Status::invalid;
  }

  // The point's cell is number 4 of these three rows of three.
  std::array<detail::ShadedCell, 9> around;
  for (int index = 0; index < 9; ++index) {
    around[index].read(grid, at->column - 1 + index % 3, at->row - 1 + index / 3);
    if (!around[index].cell.loaded) {
      return Status::not_loaded;
    }
  }
  const auto normal_at = [&](int corner) {
    const int first = corner % 2 + 3 * (corner / 2);
    return unit_normal(
        vertex_normal(around[first], around[first + 1], around[first + 3], around[first + 4]));
  };

  const int corner = around[4].cell.right_angle(at->half);
  const double along_x = std::abs(double{at->x} - (corner & 1));
  const double along_y = std::abs(double{at->y} - (corner >> 1));
  const detail::Point<double> blend = normal_at(corner) * (1 - along_x - along_y) +
                                      normal_at(corner ^ 1) * along_x +
                                      normal_at(corner ^ 2) * along_y;
  return detail::to_world<float>(blend / length(blend), grid.layout.up);
}

}  // namespace terrain
