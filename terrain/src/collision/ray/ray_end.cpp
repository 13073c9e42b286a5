#include "collision/ray/ray_end.hpp"

#include "collision/features/exact_triangle.hpp"

namespace terrain::detail {
namespace {

/// Whether a point that seems buried is really on a steep slope, and rounding moved it sideways
/// under higher ground.
bool is_beside_lower_ground(const Grid& grid, const Point<double>& point, const RayEnd& end,
                            Precision precision) {
  constexpr double steepest_slope = 1024;
  const double x = 2 * position_rounding(point, {1, 0, 0}, precision);
  const double y = 2 * position_rounding(point, {0, 1, 0}, precision);
  const auto is_lower = [&](double across, double down) {
    return height_under(grid, point.x + across, point.y + down, precision).value_or(infinity) <=
           point.z;
  };
  return end.depth < steepest_slope * (x + y) &&
         (is_lower(x, y) || is_lower(x, -y) || is_lower(-x, y) || is_lower(-x, -y));
}

}  // namespace

RayEnd examine(const Grid& grid, const Point<double>& point, const Location& at,
               Precision precision) {
  const ExactTriangle triangle(grid, grid.cell(at.column, at.row), at.column, at.row, at.half,
                               in_cells(grid, point));
  RayEnd end = {Clearance::free, true, *contact_at(grid, at, point.x, point.y, 0),
                triangle.normal()};
  const Point<double> gradient = end.normal / end.normal.z;
  const double rise = std::abs(gradient.x) * grid.x.spacing + std::abs(gradient.y) * grid.y.spacing;
  const double skin = skin_at(grid, end.ground.point.z, rise);
  const double rounding = position_rounding(point, gradient, precision);
  end.depth = -triangle.distance_of({}) / end.normal.z;
  end.tolerance = 2 * skin + rounding;
  end.leeway = {(skin + rounding) / 2, skin + rounding, 2 * skin + 3 * rounding};
  if (end.depth >= -end.tolerance) {
    end.clearance = end.depth > end.leeway.inside ? Clearance::inside : Clearance::touching;
  }
  return end;
}

RayEnd examine(const Grid& grid, const Point<double>& point, Precision precision) {
  const Answer<Location> at = locate(grid, point.x, point.y, precision);
  if (!at) {
    RayEnd end;
    if (at.status() == Status::not_loaded && !is_above_bounds(grid, point, precision)) {
      end.clearance = Clearance::not_loaded;
    }
    return end;
  }
  RayEnd end = examine(grid, point, *at, precision);
  if (end.clearance == Clearance::inside && is_beside_lower_ground(grid, point, end, precision)) {
    end.clearance = Clearance::touching;
  }
  return end;
}

}  // namespace terrain::detail
