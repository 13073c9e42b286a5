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
    const int first = detail::column_of_corner(corner) + 3 * detail::row_of_corner(corner);
    return unit_normal(
        vertex_normal(around[first], around[first + 1], around[first + 3], around[first + 4]));
  };

  const detail::Point<double> blend =
      detail::blend_over_half(at->half, around[4].cell.anti, at->x, at->y, normal_at);
  return detail::to_world<float>(blend / length(blend), grid.layout.up);
}

}  // namespace terrain
