#include "collision/arc/track.hpp"

#include <algorithm>
#include <cmath>

#include "collision/ray/ray.hpp"
#include "geometry/stretch.hpp"

namespace terrain::detail {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// A segment over one triangle, where its height over the ground is gap + gain·fraction.
struct Leg {
  Stretch over;
  double gap;
  double gain;
};

/// The fractions at which a segment crosses the grid lines of one axis, in turn.
class LineCrossings {
 public:
  LineCrossings(double start, double travel, double first_fraction)
      : start_(start), travel_(travel), line_(std::floor(start + travel * first_fraction)) {}

  double next_after(double fraction) {
    while (travel_ != 0 && (line_ - start_) / travel_ <= fraction) {
      line_ += travel_ > 0 ? 1 : -1;
    }
    return travel_ == 0 ? unbounded : (line_ - start_) / travel_;
  }

 private:
  double start_;
  double travel_;
  double line_;
};

class Track {
 public:
  Track(const Grid& grid, const Point<double>& from, const Point<double>& to)
      : grid_(grid), ray_(ray_from(grid, from, to - from, Precision::full)) {
    // A segment may run along a border, or end on it, but for rounding.
    over_map_.keep_within(ray_.start.x, ray_.travel.x, -edge_rounding,
                          grid.x.length + edge_rounding);
    over_map_.keep_within(ray_.start.y, ray_.travel.y, -edge_rounding,
                          grid.y.length + edge_rounding);
  }

  bool is_over_map() const { return grid_.has_cell(0, 0) && !over_map_.empty(); }

  /// Calls `visit(leg)` for each triangle, and tells whether any was missing.
  template <class Visit>
  Status follow(Visit visit) const {
    Status status = Status::ok;
    LineCrossings columns(ray_.start.x, ray_.travel.x, over_map_.first);
    LineCrossings rows(ray_.start.y, ray_.travel.y, over_map_.first);
    for (Stretch over = {0, over_map_.first}; is_over_map() && status != Status::not_loaded;) {
      over = {over.last, std::min({columns.next_after(over.last), rows.next_after(over.last),
                                   over_map_.last})};
      const Status own = cross_cell(over, visit);
      status = own == Status::ok ? status : own;
      if (over.last == over_map_.last) {
        break;
      }
    }
    return status;
  }

 private:
  Point<double> at(double fraction) const { return ray_.start + ray_.travel * fraction; }

  template <class Visit>
  Status cross_cell(const Stretch& over, Visit& visit) const {
    const Point<double> middle = at(over.at(0.5));
    const auto column = static_cast<std::int32_t>(std::clamp(middle.x, 0.0, grid_.x.length - 1));
    const auto row = static_cast<std::int32_t>(std::clamp(middle.y, 0.0, grid_.y.length - 1));
    const Cell cell = grid_.cell(column, row);
    // Positive in half 1.
    const auto side_at = [&](double fraction) {
      const Point<double> point = at(fraction);
      return (point.y - row) - (cell.anti != 0 ? column + 1 - point.x : point.x - column);
    };
    const double first = side_at(over.first);
    const double last = side_at(over.last);
    if (first * last >= 0) {
      return cross_half(over, cell, {column, row, first + last > 0 ? 1 : 0}, visit);
    }
    const double on_diagonal = over.at(first / (first - last));
    const Status before =
        cross_half({over.first, on_diagonal}, cell, {column, row, first > 0 ? 1 : 0}, visit);
    const Status after =
        cross_half({on_diagonal, over.last}, cell, {column, row, last > 0 ? 1 : 0}, visit);
    return before == Status::ok ? after : before;
  }

  template <class Visit>
  Status cross_half(const Stretch& over, Cell cell, CellHalf triangle, Visit& visit) const {
    if (!cell.has(triangle.half)) {
      // On a rim, the triangle beside it serves.
      const Point<double> middle = at(over.at(0.5));
      const Answer<Location> beside =
          locate(grid_, grid_.x.to_world(std::clamp(middle.x, 0.0, grid_.x.length)),
                 grid_.y.to_world(std::clamp(middle.y, 0.0, grid_.y.length)), Precision::full);
      if (!beside) {
        return beside.status() == Status::not_loaded ? Status::not_loaded : Status::hole;
      }
      triangle = {beside->column, beside->row, beside->half};
      cell = grid_.cell(triangle.column, triangle.row);
    }
    const auto [left, near, right, far] = leg_corners(triangle.half, cell.anti);
    const double rise_x = double{cell.heights[right]} - cell.heights[left];
    const double rise_y = double{cell.heights[far]} - cell.heights[near];
    visit(Leg{over,
              (ray_.start.z - cell.heights[left]) -
                  ((ray_.start.x - triangle.column) * rise_x +
                   (ray_.start.y - (triangle.row + triangle.half)) * rise_y),
              ray_.travel.z - (ray_.travel.x * rise_x + ray_.travel.y * rise_y)});
    return Status::ok;
  }

  const Grid& grid_;
  Ray ray_;
  Stretch over_map_;
};

}  // namespace

Answer<double> least_clearance(const Grid& grid, const Point<double>& from, const Point<double>& to,
                               double sag) {
  double least = unbounded;
  const Status status = Track(grid, from, to).follow([&](const Leg& leg) {
    // gap + gain·f − sag·f·(1 − f) is least where it turns, or at the end nearest to that.
    const double turn = sag > 0 ? (sag - leg.gain) / (2 * sag) : (leg.gain > 0 ? 0 : 1);
    const double fraction = std::min(std::max(turn, leg.over.first), leg.over.last);
    least = std::min(least, leg.gap + fraction * (leg.gain - sag * (1 - fraction)));
  });
  return status == Status::ok ? Answer<double>(least) : status;
}

Answer<double> rise_into_view(const Grid& grid, const Point<double>& eye,
                              const Point<double>& target, double curvature) {
  const double sag = sag_between(grid.layout, eye, target, curvature);
  double rise = 0;
  const Status status = Track(grid, eye, target).follow([&](const Leg& leg) {
    // Raising the target lifts the line by f times as much.
    const auto rise_at = [&](double fraction) {
      return sag * (1 - fraction) - leg.gain - leg.gap / fraction;
    };
    // The eye is not under the ground, whatever rounding says.
    const double turn = leg.gap > 0 ? std::sqrt(leg.gap / sag) : 0;
    const double fraction = std::min(std::max(turn, leg.over.first), leg.over.last);
    rise = std::max(rise, fraction > 0 ? rise_at(fraction) : sag - leg.gain);
  });
  return status == Status::not_loaded ? Answer<double>(status) : rise;
}

bool passes_over_map(const Grid& grid, const Point<double>& from, const Point<double>& to) {
  return Track(grid, from, to).is_over_map();
}

Status ground_along(const Grid& grid, const Point<double>& from, const Point<double>& to) {
  const Track track(grid, from, to);
  if (!track.is_over_map()) {
    return Status::outside;
  }
  const bool is_whole = grid.is_plain() && !grid.coding().is_float() && grid.coding().void_code < 0;
  return is_whole ? Status::ok : track.follow([](const Leg& /*leg*/) {});
}

}  // namespace terrain::detail
