#include "collision/arc/track.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "collision/arc/gaps.hpp"
#include "collision/ray/ray.hpp"
#include "collision/search/tolerance.hpp"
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

/// The fractions at which a segment crosses every `width`th grid line of one axis, in turn. A
/// line's fraction has the same bits wherever the walk starts, and whatever its width.
class LineCrossings {
 public:
  LineCrossings(double start, double travel, double first_fraction, int width = 1)
      : start_(start),
        travel_(travel),
        step_(travel > 0 ? width : -width),
        line_(std::floor((start + travel * first_fraction) / step_) * step_),
        next_(travel == 0 ? unbounded : -unbounded) {}

  double next_after(double fraction) {
    while (next_ <= fraction) {
      next_ = (line_ - start_) / travel_;
      line_ += step_;
    }
    return next_;
  }

  /// The first of the cells that come before the crossing which was returned last.
  double first_cell() const { return std::min(line_ - step_, line_ - 2 * step_); }

 private:
  double start_;
  double travel_;
  double step_;
  double line_;
  double next_;
};

/// A segment between two grid lines, and the cells that it may be over.
struct Piece {
  Stretch over;
  GridRect cells;
};

class Track {
 public:
  Track(const Grid& grid, const Point<double>& from, const Point<double>& to)
      : grid_(grid),
        ray_(ray_from(grid, from, to - from, Precision::full)),
        runs_along_x_(std::abs(ray_.travel.x) >= std::abs(ray_.travel.y)) {
    // A segment may run along a border, or end on it, but for rounding.
    over_map_.keep_within(ray_.start.x, ray_.travel.x, -edge_rounding,
                          grid.x.length + edge_rounding);
    over_map_.keep_within(ray_.start.y, ray_.travel.y, -edge_rounding,
                          grid.y.length + edge_rounding);
  }

  bool is_over_map() const { return grid_.has_cell(0, 0) && !over_map_.empty(); }

  /// `not_loaded` or `hole` if it passes over one, and otherwise `ok`.
  Status status() const {
    Status status = Status::ok;
    if (grid_.is_plain() && !grid_.coding().is_float() && grid_.coding().void_code < 0) {
      return status;
    }
    for_each_piece(over_map_, void_run / 2, [&](const Piece& piece) {
      if (status != Status::not_loaded && may_have_gap(grid_, piece.cells)) {
        const Status own = follow(piece.over, [](const Leg& /*leg*/) {});
        status = own == Status::ok ? status : own;
      }
    });
    return status;
  }

  /// The least `cost(leg)` of all triangles, if that is under `limit`. A cost must not fall as the
  /// gap grows, except in a leg that starts at 0. A miss is `not_loaded`.
  template <class Cost>
  Answer<double> least(Cost cost, double limit) const {
    const double length = std::abs(runs_along_x_ ? ray_.travel.x : ray_.travel.y) *
                          (over_map_.last - over_map_.first);
    int level = -1;
    while (level < grid_.root_level() && length > (most_pieces - 2) << child_shift(level)) {
      ++level;
    }
    return !is_over_map() || descend(over_map_, level, cost, limit) ? Answer<double>(limit)
                                                                    : Status::not_loaded;
  }

 private:
  static constexpr int most_pieces = 8;

  Point<double> at(double fraction) const { return ray_.start + ray_.travel * fraction; }

  /// Cuts a stretch at every `width`th grid line of the axis along which it runs farthest.
  template <class Visit>
  void for_each_piece(const Stretch& whole, int width, Visit visit) const {
    const auto along = runs_along_x_ ? &Point<double>::x : &Point<double>::y;
    const auto across = runs_along_x_ ? &Point<double>::y : &Point<double>::x;
    const auto cells_between = [](double low, double high, const Axis& axis) {
      const auto first = static_cast<std::int32_t>(std::clamp(low, 0.0, axis.length - 1));
      const auto last = static_cast<std::int32_t>(std::clamp(high, 0.0, axis.length - 1));
      return std::pair(first, last - first + 1);
    };
    LineCrossings lines(ray_.start.*along, ray_.travel.*along, whole.first, width);
    Stretch over = {0, whole.first};
    do {
      over = {over.last, std::min(lines.next_after(over.last), whole.last)};
      const double start = ray_.travel.*along == 0 ? ray_.start.*along - 1 : lines.first_cell();
      const auto [first, count] =
          cells_between(start, start + width - 1, runs_along_x_ ? grid_.x : grid_.y);
      const Stretch sides = Stretch::between(at(over.first).*across, at(over.last).*across);
      const auto [side, breadth] =
          cells_between(sides.first - 2 * edge_rounding, sides.last + 2 * edge_rounding,
                        runs_along_x_ ? grid_.y : grid_.x);
      visit(Piece{over, runs_along_x_ ? GridRect{first, side, count, breadth}
                                      : GridRect{side, first, breadth, count}});
    } while (over.last < whole.last);
  }

  /// A height over all the ground of a piece that is as wide as the children of a level.
  double ceiling_of(const Piece& piece, int level) const {
    HeightRange range = {infinity, -infinity};
    BoundsNode spare;
    for_each_in(squares_over(piece.cells, child_shift(level)),
                [&](std::int32_t column, std::int32_t row) {
                  const BoundsNode& node = grid_.node(level, column >> 2, row >> 2, spare);
                  const int child = (row & 3) * 4 + (column & 3);
                  range = {std::min(range.lowest, node.lowest[child]),
                           std::max(range.highest, node.highest[child])};
                });
    return is_finite(range.highest)
               ? range.highest + skin_at(grid_, range.highest, range.highest - range.lowest)
               : range.highest;
  }

  /// Branch and bound: no triangle of a piece costs less than level ground at its ceiling. False if
  /// a tile is missing.
  template <class Cost>
  bool descend(const Stretch& whole, int level, Cost& cost, double& least) const {
    if (level < 0) {
      return follow(whole, [&](const Leg& leg) { least = std::min(least, cost(leg)); }) !=
             Status::not_loaded;
    }
    std::array<Stretch, most_pieces> pieces;
    std::array<double, most_pieces> bounds;
    int count = 0;
    for_each_piece(whole, 1 << child_shift(level), [&](const Piece& piece) {
      const double ceiling = ceiling_of(piece, level);
      if (ceiling > -infinity) {
        pieces[count] = piece.over;
        bounds[count++] = piece.over.first == 0 || ceiling == infinity
                              ? -unbounded
                              : cost(Leg{piece.over, ray_.start.z - ceiling, ray_.travel.z});
      }
    });
    for (; count > 0; --count) {
      const auto next = std::min_element(bounds.begin(), bounds.begin() + count) - bounds.begin();
      if (bounds[next] >= least && bounds[next] > -unbounded) {
        break;
      }
      if (!descend(pieces[next], level - 1, cost, least)) {
        return false;
      }
      pieces[next] = pieces[count - 1];
      bounds[next] = bounds[count - 1];
    }
    return true;
  }

  /// Calls `visit(leg)` for each triangle of a stretch, and tells whether any was missing.
  template <class Visit>
  Status follow(const Stretch& whole, Visit visit) const {
    Status status = Status::ok;
    LineCrossings columns(ray_.start.x, ray_.travel.x, whole.first);
    LineCrossings rows(ray_.start.y, ray_.travel.y, whole.first);
    for (Stretch over = {0, whole.first}; status != Status::not_loaded;) {
      over = {over.last,
              std::min({columns.next_after(over.last), rows.next_after(over.last), whole.last})};
      const Status own = cross_cell(over, visit);
      status = own == Status::ok ? status : own;
      if (over.last == whole.last) {
        break;
      }
    }
    return status;
  }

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
  bool runs_along_x_;
  Stretch over_map_;
};

}  // namespace

Answer<double> least_clearance(const Grid& grid, const Point<double>& from, const Point<double>& to,
                               double sag) {
  const auto clearance_over = [&](const Leg& leg) {
    // gap + gain·f − sag·f·(1 − f) is least where it turns, or at the end nearest to that.
    const double turn = sag > 0 ? (sag - leg.gain) / (2 * sag) : (leg.gain > 0 ? 0 : 1);
    const double fraction = std::min(std::max(turn, leg.over.first), leg.over.last);
    return leg.gap + fraction * (leg.gain - sag * (1 - fraction));
  };
  const Track track(grid, from, to);
  const Status status = track.is_over_map() ? track.status() : Status::ok;
  return status == Status::ok ? track.least(clearance_over, unbounded) : status;
}

Answer<double> rise_into_view(const Grid& grid, const Point<double>& eye,
                              const Point<double>& target, double curvature) {
  const double sag = sag_between(grid.layout, eye, target, curvature);
  const auto room_to_sink = [&](const Leg& leg) {
    // Raising the target lifts the line by f times as much.
    const auto rise_at = [&](double fraction) {
      return sag * (1 - fraction) - leg.gain - leg.gap / fraction;
    };
    // The eye is not under the ground, whatever rounding says.
    const double turn = leg.gap > 0 ? std::sqrt(leg.gap / sag) : 0;
    const double fraction = std::min(std::max(turn, leg.over.first), leg.over.last);
    return -(fraction > 0 ? rise_at(fraction) : sag - leg.gain);
  };
  const Answer<double> room = Track(grid, eye, target).least(room_to_sink, 0);
  return room ? Answer<double>(0 - *room) : room;
}

bool passes_over_map(const Grid& grid, const Point<double>& from, const Point<double>& to) {
  return Track(grid, from, to).is_over_map();
}

Status ground_along(const Grid& grid, const Point<double>& from, const Point<double>& to) {
  const Track track(grid, from, to);
  return track.is_over_map() ? track.status() : Status::outside;
}

}  // namespace terrain::detail
