// Walks a moving box down the bounds tree. Squares are taken row by row and column by column in the
// direction of travel, which is the order in which a point would cross them.
#include <algorithm>

#include "collision/search/tolerance.hpp"
#include "collision/search/window.hpp"
#include "part_frame.hpp"

namespace terrain::detail {
namespace {

/// Fractions of the travel.
struct Interval {
  double first = 0;
  double last = 1;
};

/// The box along one axis.
struct Slab {
  Slab(double min, double max, double change)
      : low(min), high(max), travel(change), per_travel(change == 0 ? 0 : 1 / change) {}

  /// The part of an interval in which the box reaches into a range, which may be empty.
  Interval narrow(Interval interval, double lowest, double highest) const {
    if (travel == 0) {
      return low <= highest && high >= lowest ? interval : Interval{1, 0};
    }
    const double at_lowest = (lowest - high) * per_travel;
    const double at_highest = (highest - low) * per_travel;
    return {std::max(interval.first, travel > 0 ? at_lowest : at_highest),
            std::min(interval.last, travel > 0 ? at_highest : at_lowest)};
  }

  double least() const { return low + std::min(travel, 0.0); }
  double most() const { return high + std::max(travel, 0.0); }

  double low;
  double high;
  double travel;
  double per_travel;
};

class BoxSweep {
 public:
  /// x and y are in cells.
  BoxSweep(const GroundPart& part, const std::array<Slab, 3>& slabs, void* context,
           GroundPart::Visit visit)
      : part_(part),
        grid_(part.terrain->grid()),
        x_(slabs[0]),
        y_(slabs[1]),
        z_(slabs[2]),
        context_(context),
        visit_(visit) {}

  void run(const GridRect& within) {
    const GridRect cells =
        intersection(within, cells_touching(grid_, x_.least(), y_.least(), x_.most(), y_.most()));
    // A body at rest covers a few cells, which are read sooner than the tree over them.
    if (area_of(cells) <= std::uint64_t{leaf_cells} * leaf_cells) {
      enter_leaf(cells, {});
    } else {
      enter_node(common_level(cells), cells, {});
    }
  }

 private:
  bool is_of_interest(const Interval& interval) const {
    return interval.first <= std::min(interval.last, limit_);
  }

  /// Calls `enter(column, row, interval)` for the squares, `1 << shift` cells wide, that hold any
  /// of these cells and that the box passes over.
  template <class Enter>
  void each_square(const GridRect& cells, int shift, const Interval& interval, Enter enter) {
    const GridRect squares = squares_over(cells, shift);
    const double width = 1 << shift;
    for (std::int32_t j = 0; j < squares.rows; ++j) {
      const std::int32_t row = squares.row + (y_.travel < 0 ? squares.rows - 1 - j : j);
      const Interval in_row = y_.narrow(interval, row * width, (row + 1) * width);
      for (std::int32_t i = 0; i < squares.columns && is_of_interest(in_row); ++i) {
        const std::int32_t column = squares.column + (x_.travel < 0 ? squares.columns - 1 - i : i);
        const Interval in_square = x_.narrow(in_row, column * width, (column + 1) * width);
        if (is_of_interest(in_square)) {
          enter(column, row, in_square);
        }
      }
    }
  }

  /// For cells that all lie in one node of this level.
  void enter_node(int level, const GridRect& cells, const Interval& interval) {
    const BoundsNode& node =
        grid_.node(level, cells.column >> node_shift(level), cells.row >> node_shift(level));
    if (&node == &unknown_node) {
      return;
    }
    const int shift = child_shift(level);
    each_square(cells, shift, interval, [&](std::int32_t column, std::int32_t row, Interval over) {
      const int child = row % 4 * 4 + column % 4;
      const Interval in_bounds = z_.narrow(over, node.lowest[child], node.highest[child]);
      if (!is_of_interest(in_bounds)) {
        return;
      }
      const GridRect part =
          intersection(cells, {column << shift, row << shift, 1 << shift, 1 << shift});
      if (level > 0) {
        enter_node(level - 1, part, in_bounds);
      } else {
        enter_leaf(part, in_bounds);
      }
    });
  }

  void enter_leaf(const GridRect& cells, const Interval& interval) {
    each_square(cells, 0, interval, [&](std::int32_t column, std::int32_t row, Interval over) {
      const Cell cell = grid_.cell(column, row);
      for (int half = 0; half < 2; ++half) {
        const auto [corner, along_x, along_y] = corners_of(half, cell.anti);
        const auto [lowest, highest] =
            std::minmax({cell.heights[corner], cell.heights[along_x], cell.heights[along_y]});
        if (cell.has(half) && is_of_interest(z_.narrow(over, lowest, highest))) {
          limit_ = visit_(context_, part_.triangle_in(cell, column, row, half));
        }
      }
    });
  }

  const GroundPart& part_;
  const Grid& grid_;
  Slab x_;
  Slab y_;
  Slab z_;
  void* context_;
  GroundPart::Visit visit_;
  double limit_ = 1;
};

}  // namespace

void GroundPart::sweep(const PartBox& box, const Floats3& travel, const GridRect& within,
                       void* context, Visit visit) const {
  const Grid& grid = terrain->grid();
  const Point<double> low = vector_in_world(*this, box.min);
  const Point<double> high = vector_in_world(*this, box.max);
  const Point<double> path = vector_in_world(*this, travel);
  const Point<double> offset = vector_in_world(*this, origin);
  if (!is_finite(path)) {
    return;
  }
  // The box is widened by what rounding it, and the triangles' corners, to floats may have lost.
  const auto slab = [](double min, double max, double change, double start, double scale) {
    const double slip = float_rounding * std::abs(change);
    return Slab((min - float_rounding * std::abs(min) - slip + start) * scale,
                (max + float_rounding * std::abs(max) + slip + start) * scale, change * scale);
  };
  BoxSweep(*this,
           {slab(low.x, high.x, path.x, offset.x - grid.x.origin, grid.x.per_unit),
            slab(low.y, high.y, path.y, offset.y - grid.y.origin, grid.y.per_unit),
            slab(low.z, high.z, path.z, 0, 1)},
           context, visit)
      .run(within);
}

}  // namespace terrain::detail
