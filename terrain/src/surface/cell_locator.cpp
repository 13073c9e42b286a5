#include "surface/cell_locator.hpp"

#include <algorithm>

#include "terrain/georeference.hpp"

namespace terrain::detail {
namespace {

/// The step to the neighbouring cell whose edge an offset lies on, or 0.
int edge_step(float offset) {
  if (offset <= edge_rounding) {
    return -1;
  }
  return offset == 1 ? 1 : 0;
}

/// Looks among the triangles that share the edge or vertex that a point lies on.
Answer<Location> locate_on_rim(const Grid& grid, const Location& missing) {
  const int step_x = edge_step(missing.x);
  const int step_y = edge_step(missing.y);
  // A point within rounding of an edge is put exactly on it.
  const float x = step_x < 0 ? 0 : missing.x;
  const float y = step_y < 0 ? 0 : missing.y;
  for (const int down : {0, step_y}) {
    for (const int across : {0, step_x}) {
      Location at = {missing.column + across, missing.row + down, x - static_cast<float>(across),
                     y - static_cast<float>(down)};
      if (!grid.has_cell(at.column, at.row)) {
        continue;
      }
      const Cell cell = grid.cell(at.column, at.row);
      if (!cell.loaded) {
        return Status::not_loaded;
      }
      const float diagonal_y = diagonal_at(at.x, cell.anti);
      for (at.half = 0; at.half < 2; ++at.half) {
        if (cell.has(at.half) && (at.half == 0 ? at.y <= diagonal_y : at.y >= diagonal_y)) {
          return at;
        }
      }
    }
  }
  return Status::hole;
}

}  // namespace

Answer<Location> locate_cell(const Grid& grid, double x, double y, Precision precision) {
  double in_columns = grid.x.to_cells(x);
  double in_rows = grid.y.to_cells(y);
  if (!is_below(in_columns, grid.x.length) && !grid.x.contains(x, precision)) {
    if (grid.layout.units != Units::degrees) {
      return Status::outside;
    }
    x = wrap_longitude(grid.layout, x);
    in_columns = grid.x.to_cells(x);
    if (!is_below(in_columns, grid.x.length) && !grid.x.contains(x, Precision::full)) {
      return Status::outside;
    }
  }
  if (!is_below(in_rows, grid.y.length) && !grid.y.contains(y, precision)) {
    return Status::outside;
  }

  Location at = split_into_cells(grid, std::clamp(in_columns, 0.0, grid.x.length),
                                 std::clamp(in_rows, 0.0, grid.y.length));
  // The far borders belong to the last cells.
  if (at.column == grid.x.cells) {
    --at.column;
    at.x = 1;
  }
  if (at.row == grid.y.cells) {
    --at.row;
    at.y = 1;
  }
  at.half = half_at(at.x, at.y, grid.diagonals().anti_bit(at.column, at.row));
  return at;
}

Answer<Location> locate(const Grid& grid, double x, double y, Precision precision) {
  const Answer<Location> at = locate_cell(grid, x, y, precision);
  if (!at) {
    return at;
  }
  const Cell cell = grid.cell(at->column, at->row);
  if (!cell.loaded) {
    return Status::not_loaded;
  }
  return cell.has(at->half) ? at : locate_on_rim(grid, *at);
}

}  // namespace terrain::detail
