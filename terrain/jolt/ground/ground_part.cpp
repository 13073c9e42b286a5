#include "terrain/detail/ground_part.hpp"

#include <algorithm>
#include <limits>

#include "base/guarded.hpp"
#include "collision/ray/two_sided_ray.hpp"
#include "collision/search/prefetch.hpp"
#include "collision/search/window.hpp"
#include "collision/solid/solid_ground.hpp"
#include "part_frame.hpp"
#include "terrain/georeference.hpp"
#include "terrain/proximity.hpp"

namespace terrain::detail {
namespace {

/// Jolt keeps the sub-shape id with every bit set to mean none.
constexpr std::uint64_t most_cells = std::numeric_limits<std::uint32_t>::max() / 2;

Floats3 in_part(const GroundPart& part, const Point<double>& world) {
  const Point<float> local = convert<float>(world - vector_in_world(part, part.origin));
  return part.terrain->grid().layout.up == UpAxis::z ? Floats3{local.x, local.y, local.z}
                                                     : Floats3{local.x, local.z, local.y};
}

std::optional<std::uint32_t> number_of(const GroundPart& part, const CellHalf& triangle) {
  const GridRect& cells = part.cells;
  if (!contains(cells, {triangle.column, triangle.row, 1, 1})) {
    return std::nullopt;
  }
  return static_cast<std::uint32_t>(triangle_id(
      {triangle.column - cells.column, triangle.row - cells.row, triangle.half}, cells.columns));
}

std::optional<std::uint32_t> number_of(const GroundPart& part, TriangleId id) {
  return number_of(part, split_triangle_id(id, part.terrain->grid().x.cells));
}

CellHalf cell_half_of(const GroundPart& part, std::uint32_t number) {
  const auto [column, row, half] = split_triangle_id(number, std::max(part.cells.columns, 1));
  return {part.cells.column + column, part.cells.row + row, half};
}

HWY_INLINE Slopes slopes_of(const Grid& grid, const Cell& cell, int half) {
  const auto [start_x, start_y, end_x, end_y] = leg_corners(half, cell.anti);
  return {(cell.heights[end_x] - cell.heights[start_x]) * grid.cell_shape().per_unit_x,
          (cell.heights[end_y] - cell.heights[start_y]) * grid.cell_shape().per_unit_y};
}

/// Of the normals (−x, −y, 1).
double dot_of_normals(const Slopes& a, const Slopes& b) {
  return 1 + double{a.x} * b.x + double{a.y} * b.y;
}

/// Keeps the order of numbers, so cosines can be compared with no square root.
double signed_square(double value) { return value * std::abs(value); }

HWY_INLINE Cell cell_or_nothing(const Grid& grid, std::int32_t column, std::int32_t row) {
  return grid.has_cell(column, row) ? grid.cell(column, row) : Cell{};
}

Status record(std::optional<std::uint32_t> number, double fraction, PartCrossing& crossing) {
  crossing = {static_cast<float>(fraction), number.value_or(0)};
  return number ? Status::ok : Status::outside;
}

Status cross_vertically(const GroundPart& part, const Point<double>& from, double climb,
                        bool from_below, PartCrossing& first) {
  const Answer<Surface> ground = surface_at(*part.terrain, from.x, from.y);
  if (!ground || climb == 0 || (climb > 0 && !from_below)) {
    return Status::clear;
  }
  const double fraction = (ground->height - from.z) / climb;
  return fraction >= 0 && fraction <= 1 ? record(number_of(part, ground->triangle), fraction, first)
                                        : Status::clear;
}

/// For cells that all lie in one node of this level.
void widen_to_node(const Grid& grid, int level, const GridRect& cells, const HeightRange& unknown,
                   HeightRange& heights) {
  const auto widen = [&](const HeightRange& more) {
    heights = {std::min(heights.lowest, more.lowest), std::max(heights.highest, more.highest)};
  };
  BoundsNode spare;
  const BoundsNode& node =
      grid.node(level, cells.column >> node_shift(level), cells.row >> node_shift(level), spare);
  if (&node == &unknown_node) {
    widen(unknown);
    return;
  }
  const int shift = child_shift(level);
  const GridRect squares = squares_over(cells, shift);
  for (std::int32_t row = squares.row; row < squares.row + squares.rows; ++row) {
    for (std::int32_t column = squares.column; column < squares.column + squares.columns;
         ++column) {
      const int child = row % 4 * 4 + column % 4;
      const GridRect square = {column << shift, row << shift, 1 << shift, 1 << shift};
      const bool is_known = node.highest[child] < infinity;
      if (level > 0 && !(is_known && contains(cells, square))) {
        widen_to_node(grid, level - 1, intersection(cells, square), unknown, heights);
      } else {
        widen(is_known ? HeightRange{node.lowest[child], node.highest[child]} : unknown);
      }
    }
  }
}

}  // namespace

Result<GroundPart> GroundPart::of(const Terrain& terrain,
                                  const std::optional<GridRect>& cells) noexcept {
  return guarded([&]() -> Result<GroundPart> {
    const Grid& grid = terrain.grid();
    if (const Result<void> units = check_shapes(grid.layout); !units) {
      return units.error();
    }
    const GridRect rect = cells.value_or(grid.all_cells());
    const std::string named = "the shape's " + std::to_string(rect.columns) + "x" +
                              std::to_string(rect.rows) + " cells from " +
                              text_of(rect.column, rect.row);
    if (is_empty(rect) || !contains(grid.all_cells(), rect)) {
      return Error{ErrorCode::invalid_argument, named + " are not a part of the terrain's " +
                                                    std::to_string(grid.x.cells) + "x" +
                                                    std::to_string(grid.y.cells)};
    }
    if (area_of(rect) > most_cells) {
      return Error{ErrorCode::too_large,
                   named +
                       " have more triangles than a 32-bit sub-shape id can name; cover the "
                       "world with several shapes, by ShapeOptions::cells of up to 46340x46340"};
    }
    const auto nearest_to_0 = [](const Axis& axis, std::int32_t first, std::int32_t count) {
      return std::clamp(0.0, axis.to_world(first), axis.to_world(first + count));
    };
    GroundPart part = {&terrain, rect, {}};
    part.origin = in_part(part, {nearest_to_0(grid.x, rect.column, rect.columns),
                                 nearest_to_0(grid.y, rect.row, rect.rows), 0});
    return part;
  });
}

HeightRange GroundPart::heights_over(const GridRect& some_cells,
                                     const HeightRange& unknown) const noexcept {
  const Grid& grid = terrain->grid();
  HeightRange heights = {infinity, -infinity};
  const GridRect own = intersection(intersection(cells, grid.all_cells()), some_cells);
  if (!is_empty(own)) {
    widen_to_node(grid, common_level(own), own, unknown, heights);
  }
  return heights;
}

PartBox GroundPart::box_over(const GridRect& some_cells,
                             const HeightRange& heights) const noexcept {
  const Grid& grid = terrain->grid();
  const auto [column, row, columns, rows] = some_cells;
  return {in_part(*this, {grid.x.to_world(column), grid.y.to_world(row), heights.lowest}),
          in_part(*this, {grid.x.to_world(column + columns), grid.y.to_world(row + rows),
                          heights.highest})};
}

TriangleId GroundPart::id_of(std::uint32_t number) const noexcept {
  return triangle_id(cell_half_of(*this, number), terrain->grid().x.cells);
}

std::optional<PartTriangle> GroundPart::triangle(std::uint32_t number) const noexcept {
  if (number / 2 >= area_of(cells)) {
    return std::nullopt;
  }
  const auto [column, row, half] = cell_half_of(*this, number);
  const Cell cell = cell_or_nothing(terrain->grid(), column, row);
  return cell.has(half) ? std::optional(triangle_in(cell, column, row, half)) : std::nullopt;
}

PartTriangle GroundPart::triangle_in(const Cell& cell, std::int32_t column, std::int32_t row,
                                     int half) const noexcept {
  const Grid& grid = terrain->grid();
  const auto position = [&](int corner) {
    return in_part(*this, {grid.x.to_world(column + column_of_corner(corner)),
                           grid.y.to_world(row + row_of_corner(corner)), cell.heights[corner]});
  };
  const auto [first, second, third] = corners_counter_clockwise(half, cell.anti, grid.layout.up);
  return {{position(first), position(second), position(third)},
          number_of(*this, CellHalf{column, row, half}).value_or(0),
          column,
          row,
          half};
}

MaterialId GroundPart::material_of(const PartTriangle& triangle) const noexcept {
  return terrain->grid().material(triangle.column, triangle.row);
}

HWY_FLATTEN std::uint8_t GroundPart::exposed_edges(const PartTriangle& triangle,
                                                   float flat_cosine) const noexcept {
  const Grid& grid = terrain->grid();
  const int half = triangle.half;
  const Cell cell = grid.cell(triangle.column, triangle.row);
  const Slopes own = slopes_of(grid, cell, half);
  const double own_limit = signed_square(flat_cosine) * dot_of_normals(own, own);

  // Two faces' slopes differ only across their edge, so one axis tells a ridge from a valley.
  // `outwards` is the sign of the way along that axis to the other face.
  const auto is_exposed = [&](const Cell& beyond, int its_half, float Slopes::*axis, int outwards) {
    const Slopes other = slopes_of(grid, beyond, its_half);
    const bool is_ridge = (other.*axis - own.*axis) * static_cast<float>(outwards) < 0;
    const bool is_sharp =
        signed_square(dot_of_normals(own, other)) < own_limit * dot_of_normals(other, other);
    // Without branches, which rough ground would make unpredictable.
    return static_cast<unsigned>(!beyond.has(its_half)) |
           (static_cast<unsigned>(is_ridge) & static_cast<unsigned>(is_sharp));
  };

  const int to_row = 2 * half - 1;
  const int leg = leg_column(half, cell.anti);
  const int to_column = 2 * leg - 1;
  const Cell next_row = cell_or_nothing(grid, triangle.column, triangle.row + to_row);
  const Cell next_column = cell_or_nothing(grid, triangle.column + to_column, triangle.row);
  const int half_with_that_leg = leg_column(0, next_column.anti) == leg ? 1 : 0;
  const unsigned along_x = is_exposed(next_row, 1 - half, &Slopes::y, to_row);
  const unsigned along_y = is_exposed(next_column, half_with_that_leg, &Slopes::x, to_column);
  const unsigned diagonal = is_exposed(cell, 1 - half, &Slopes::y, -to_row);

  const bool is_x_first = corners_counter_clockwise(half, cell.anti, grid.layout.up)[1] ==
                          corners_of(half, cell.anti)[1];
  return static_cast<std::uint8_t>(diagonal << 1 |
                                   (is_x_first ? along_x | along_y << 2 : along_y | along_x << 2));
}

HWY_FLATTEN Status GroundPart::first_crossing(const Floats3& from, const Floats3& travel,
                                              bool from_below, PartCrossing& first) const noexcept {
  const Grid& grid = terrain->grid();
  const Point<double> start = point_in_world(*this, from);
  const Point<double> path = vector_in_world(*this, travel);
  if (!(magnitude(start) <= farthest_start && magnitude(path) <= longest_travel) ||
      !grid.has_cell(0, 0)) {
    return Status::invalid;
  }
  if (is_vertical(path)) {
    return cross_vertically(*this, start, path.z, from_below, first);
  }
  prefetch_bounds_along(grid, start, path);
  const Ray ray = ray_from(grid, start, path, Precision::full);
  RayHit hit;
  const Status status = from_below ? trace_both_sides(grid, ray, hit) : trace(grid, ray, hit);
  if (status != Status::ok) {
    return status;
  }
  return record(number_of(*this, CellHalf{hit.at.column, hit.at.row, hit.at.half}), hit.fraction,
                first);
}

std::optional<float> GroundPart::height_under(const Floats3& point) const noexcept {
  const Point<double> world = point_in_world(*this, point);
  const Answer<Surface> ground = surface_at(*terrain, world.x, world.y);
  return ground && number_of(*this, ground->triangle) ? std::optional(ground->height)
                                                      : std::nullopt;
}

std::optional<std::uint32_t> GroundPart::roof_of(const Floats3& point) const noexcept {
  const Point<double> world = point_in_world(*this, point);
  const Answer<Surface> ground = surface_at(*terrain, world.x, world.y);
  return ground && world.z <= ground->height ? number_of(*this, ground->triangle) : std::nullopt;
}

std::optional<PartTriangle> GroundPart::nearest_to(const Floats3& point) const noexcept {
  const Answer<GroundPoint<double>> nearest =
      closest_point(*terrain, to_world<double>(point_in_world(*this, point), terrain->layout().up));
  const auto number = nearest ? number_of(*this, nearest->triangle) : std::nullopt;
  return number ? triangle(*number) : std::nullopt;
}

}  // namespace terrain::detail
