#include "visibility/view.hpp"

#include <algorithm>
#include <cmath>

#include "collision/search/tolerance.hpp"

namespace terrain::detail {
namespace {

/// A sample that is at the radius but for rounding is within it.
constexpr double radius_allowance = 1 + 0x1p-40;

/// The sweep's least visible heights may be off by this share of a cell's diagonal. A smaller one
/// sends more samples to lines of their own.
constexpr double height_tolerance_per_cell = 0x1p-10;

/// How far, in cells, a sample's position may be from its place on the grid once it is a double.
double position_error(const Axis& axis) {
  return 0x1p-50 * (std::abs(axis.origin) * axis.per_unit + axis.length);
}

/// The blocks that lie between the eye and its targets, and one cell around.
GridRect blocks_in_reach(const Grid& grid, const Point<double>& eye, const GridRect& targets) {
  const auto column = static_cast<std::int32_t>(eye.x);
  const auto row = static_cast<std::int32_t>(eye.y);
  const std::int32_t left = std::min(column, targets.column) - 2;
  const std::int32_t near = std::min(row, targets.row) - 2;
  const GridRect cells = {left, near, std::max(column, targets.column + targets.columns) + 2 - left,
                          std::max(row, targets.row + targets.rows) + 2 - near};
  return squares_over(intersection(cells, grid.all_cells()), block_shift);
}

}  // namespace

HeightRange range_of_block(const Grid& grid, std::int32_t column, std::int32_t row) {
  if (grid.root_level() == 0) {
    return grid.node(0, column, row).range();
  }
  const BoundsNode& parent = grid.node(1, column >> 2, row >> 2);
  const int child = (row & 3) * 4 + (column & 3);
  return {parent.lowest[child], parent.highest[child]};
}

GridRect samples_around(const Grid& grid, const Observer& observer, const GroundMetric& metric) {
  const double determinant = metric.xx * metric.yy - metric.xy * metric.xy / 4;
  const auto span = [&](const Axis& axis, double middle, double other_square) {
    // At a pole there is no distance along x, and the reach is infinite or NaN.
    const double reach =
        observer.radius * std::sqrt(other_square / determinant) * axis.per_unit * radius_allowance +
        position_error(axis);
    const double place = axis.to_cells(middle);
    const double first = std::min(std::max(0.0, std::ceil(place - reach)), axis.length + 1);
    const double last = std::max(std::min(axis.length, std::floor(place + reach)), first - 1);
    return std::pair(static_cast<std::int32_t>(first), static_cast<std::int32_t>(last - first + 1));
  };
  const auto [column, columns] = span(grid.x, observer.x, metric.yy);
  const auto [row, rows] = span(grid.y, observer.y, metric.xx);
  return {column, row, columns, rows};
}

View::View(const Grid& map, const Observer& observer, float ground, const ViewOptions& options)
    : grid(map),
      eye{std::clamp(grid.x.to_cells(observer.x), 0.0, grid.x.length),
          std::clamp(grid.y.to_cells(observer.y), 0.0, grid.y.length),
          ground + observer.eye_height},
      target_height(options.target_height),
      squared_radius(observer.radius * observer.radius * radius_allowance),
      metric(grid.layout, observer.x, observer.y),
      drop_rate(metric.drop_rate(options.curvature)),
      targets(intersection(options.window, samples_around(grid, observer, metric))) {
  float lowest = ground;
  float highest = ground;
  for_each_in(blocks_in_reach(grid, eye, targets), [&](std::int32_t column, std::int32_t row) {
    const HeightRange range = range_of_block(grid, column, row);
    if (range.highest == infinity) {
      has_missing_tiles = true;
    } else {
      lowest = std::min(lowest, range.lowest);
      highest = std::max(highest, range.highest);
    }
  });
  relief = double{highest} - lowest;
  altitude = std::max(-lowest, highest);
  // An elevation is a few roundings of a height over the eye.
  height_error = 4 * float_rounding * (std::max(highest - eye.z, eye.z - lowest) + target_height) +
                 2 * relief * (position_error(grid.x) + position_error(grid.y));
  bulge = drop_rate *
          std::max(metric.squared_length(grid.x.spacing, grid.y.spacing),
                   metric.squared_length(grid.x.spacing, -grid.y.spacing)) /
          2;
  eye_is_on_ground =
      observer.eye_height <= 4 * skin_at(grid, altitude, 2 * relief) + height_error + 32 * bulge;
  greatest_lift = lift_for(altitude, relief);
  height_tolerance = height_tolerance_per_cell *
                     std::sqrt(metric.squared_length(grid.x.spacing, grid.y.spacing)) /
                     metric.height_unit;
}

// `ray_between` lifts a line by twice the tolerance of an end that is on the ground. That is four
// skins, and the rounding of its position, which `height_error` has.
Lift View::lift_for(double height, double rise) const {
  if (eye_is_on_ground) {
    height = altitude;
    rise = relief;
  }
  const double lift = 5 * skin_at(grid, height, 2 * rise);
  const bool is_lifted = eye_is_on_ground || target_height <= lift + height_error;
  return is_lifted ? Lift{lift, 2 * float_rounding * rise} : Lift{};
}

Lift View::lift_to(std::int32_t column, std::int32_t row) const {
  float lowest = infinity;
  float highest = -infinity;
  for_each_in(intersection(cells_touching({column, row, 1, 1}), grid.all_cells()),
              [&](std::int32_t x, std::int32_t y) {
                for (const float height : grid.cell(x, y).heights) {
                  lowest = std::min(lowest, height);  // Both skip NaN.
                  highest = std::max(highest, height);
                }
              });
  return lowest <= highest ? lift_for(std::max(-lowest, highest), double{highest} - lowest)
                           : greatest_lift;
}

double View::height_error_at(const Octant& octant, double u) const {
  const Octant::Form& form = octant.squared_distance;
  const double most_drop = drop_rate * (form.uu + std::abs(form.uv) + form.vv) * (u + 2) * (u + 2);
  return height_error + 8 * float_rounding * most_drop;
}

bool View::is_near_missing_tile(std::int32_t column, std::int32_t row) const {
  bool is_near = false;
  if (has_missing_tiles) {
    for_each_in(
        intersection({column - 1, row - 1, 3, 3}, squares_over(grid.all_cells(), block_shift)),
        [&](std::int32_t x, std::int32_t y) {
          is_near = is_near || range_of_block(grid, x, y).highest == infinity;
        });
  }
  return is_near;
}

double Octant::Form::least_between(double first, double last) const {
  return at(1, uv == 0 ? first : std::clamp(-uv / (2 * vv), first, last));
}

Octant::Octant(const View& view, int index)
    : rows_are_columns((index & 4) != 0),
      sign_i((index & 2) != 0 ? -1 : 1),
      sign_j((index & 1) != 0 ? -1 : 1),
      eye_i(sign_i * (rows_are_columns ? view.eye.x : view.eye.y)),
      eye_j(sign_j * (rows_are_columns ? view.eye.y : view.eye.x)) {
  const auto range_of = [](const GridRect& samples, bool along_x, std::int32_t sign) {
    const std::int32_t first = along_x ? samples.column : samples.row;
    const std::int32_t last = first + (along_x ? samples.columns : samples.rows) - 1;
    return sign > 0 ? Range{first, last} : Range{-last, -first};
  };
  const GridRect map = all_samples(view.grid.layout);
  map_i = range_of(map, rows_are_columns, sign_i);
  map_j = range_of(map, !rows_are_columns, sign_j);
  target_i = range_of(view.targets, rows_are_columns, sign_i);
  target_j = range_of(view.targets, !rows_are_columns, sign_j);

  const double dx = view.grid.x.spacing;
  const double dy = view.grid.y.spacing;
  const double along_x = view.metric.xx * dx * dx;
  const double along_y = view.metric.yy * dy * dy;
  squared_distance = {rows_are_columns ? along_x : along_y,
                      sign_i * sign_j * view.metric.xy * dx * dy,
                      rows_are_columns ? along_y : along_x};
}

}  // namespace terrain::detail
