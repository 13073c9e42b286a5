#include "surface/triangles.hpp"

#include "base/up_axis.hpp"
#include "surface/cell_locator.hpp"

namespace terrain {

Triangle detail::triangle_in(const Grid& grid, const Cell& cell, std::int32_t column,
                             std::int32_t row, int half) {
  const auto position = [&](int corner) {
    const std::int32_t corner_column = column + column_of_corner(corner);
    const std::int32_t corner_row = row + row_of_corner(corner);
    return to_world<double>(Point<double>{grid.x.to_world(corner_column),
                                          grid.y.to_world(corner_row), cell.heights[corner]},
                            grid.layout.up);
  };
  const auto [first, second, third] = corners_counter_clockwise(half, cell.anti, grid.layout.up);
  return {{position(first), position(second), position(third)},
          grid.triangle_id(column, row, half),
          grid.material(column, row)};
}

Answer<Triangle> triangle_at(const Terrain& terrain, double x, double y) noexcept {
  const detail::Grid& grid = terrain.grid();
  const Answer<detail::Location> at = detail::locate(grid, x, y, detail::Precision::full);
  if (!at) {
    return at.status();
  }
  return detail::triangle_in(grid, grid.cell(at->column, at->row), at->column, at->row, at->half);
}

Answer<Triangle> triangle_of(const Terrain& terrain, TriangleId id) noexcept {
  const detail::Grid& grid = terrain.grid();
  const std::optional<detail::CellHalf> found = grid.find_triangle(id);
  if (!found) {
    return Status::outside;
  }
  const auto [column, row, half] = *found;
  const detail::Cell cell = grid.cell(column, row);
  if (!cell.has(half)) {
    return cell.loaded ? Status::hole : Status::not_loaded;
  }
  return detail::triangle_in(grid, cell, column, row, half);
}

}  // namespace terrain
