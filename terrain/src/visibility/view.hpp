// One observer's view, and the eight octants in which it is swept.
#pragma once

#include <cstdint>

#include "collision/arc/ground_metric.hpp"
#include "grid/grid.hpp"
#include "terrain/viewshed.hpp"

namespace terrain::detail {

/// The ground is read, and skipped, in the squares of 16×16 cells that the bounds tree has.
constexpr int block_shift = node_shift(0);
constexpr int block_cells = 1 << block_shift;

/// The heights in a block, by its place among blocks. Infinite for a missing tile.
HeightRange range_of_block(const Grid& grid, std::int32_t column, std::int32_t row);

/// The samples within an observer's radius, or a few more.
GridRect samples_around(const Grid& grid, const Observer& observer, const GroundMetric& metric);

/// How far beneath an edge a line may pass that `line_of_sight` still calls clear, since it lifts a
/// line that has an end on the ground. At the distance u that is `height + slope·u`.
struct Lift {
  double height = 0;
  double slope = 0;
};

struct Octant;

struct View {
  /// `ground` is the height at the observer.
  View(const Grid& map, const Observer& observer, float ground, const ViewOptions& options);

  /// No less than the lift of a line to a target at this height, if the legs of the triangles
  /// around it rise by no more than `rise`.
  Lift lift_for(double height, double rise) const;

  /// Likewise for the line to one sample.
  Lift lift_to(std::int32_t column, std::int32_t row) const;

  /// How far the sweep's idea of a height may be from the truth, up to this distance.
  double height_error_at(const Octant& octant, double u) const;
  /// Where the curved ground is highest within a face, an edge stands in for it, raised by this.
  double bulge_error() const { return 16 * bulge; }

  /// For a block. A ray looks a little farther than it must, so those around such a tile count.
  bool is_near_missing_tile(std::int32_t column, std::int32_t row) const;

  const Grid& grid;
  Point<double> eye;  ///< With x and y in cells.
  double target_height;
  double squared_radius;
  GroundMetric metric;
  double drop_rate;  ///< See `GroundMetric`.
  GridRect targets;  ///< The samples of the window that may be within the radius.

  bool has_missing_tiles = false;
  double relief = 0;        ///< From the lowest to the highest ground in reach.
  double altitude = 0;      ///< The greatest height there, up or down.
  double height_error = 0;  ///< Without what the planet's drop adds.
  /// A least visible height that the sweep cannot find to within this gets a line of its own.
  double height_tolerance = 0;
  /// How far, at most, the curved ground rises over the triangles between its samples.
  double bulge = 0;
  bool eye_is_on_ground = false;
  Lift greatest_lift;
};

/// An eighth of the view, turned and mirrored so that every sight line runs along +u and, no more
/// steeply, along +v. Both count cells from the eye. Sample (i,j) is at u = i − eye_i and
/// v = j − eye_j, and a *row* has one i.
///
///     v       ╱ ·        A line's *direction* is v/u, from 0 to 1.
///     │     ╱ · ·        A point's *elevation* is its height over the eye, divided by u.
///     │   ╱ · · ·
///     │ ╱ · · · ·        Against direction, the elevation of a straight edge is a straight line.
///    eye ─────────── u
struct Octant {
  static constexpr int count = 8;

  Octant(const View& view, int index);

  struct Place {
    std::int32_t column;
    std::int32_t row;
  };

  Place sample_at(std::int32_t i, std::int32_t j) const {
    return rows_are_columns ? Place{i * sign_i, j * sign_j} : Place{j * sign_j, i * sign_i};
  }
  /// The cell between samples (i,j) and (i+1,j+1). It also takes blocks to blocks.
  Place cell_at(std::int32_t i, std::int32_t j) const {
    const std::int32_t along = sign_i > 0 ? i : ~i;
    const std::int32_t across = sign_j > 0 ? j : ~j;
    return rows_are_columns ? Place{along, across} : Place{across, along};
  }

  /// A bit for each cell from (i,0) on, if its diagonal runs across the sight lines and not along
  /// them. The pattern repeats with every second cell.
  std::uint32_t crossed_cells(const Grid& grid, std::int32_t i) const {
    const auto is_crossed = [&](std::int32_t j) {
      const auto [column, row] = cell_at(i, j);
      return static_cast<std::uint32_t>(grid.diagonals().anti_bit(column, row)) ^
             static_cast<std::uint32_t>(sign_i != sign_j);
    };
    return is_crossed(0) * 0x5555U + is_crossed(1) * 0xAAAAU;
  }

  /// Whole numbers from `first` to `last`.
  struct Range {
    std::int32_t first;
    std::int32_t last;
  };

  /// A quadratic form of u and v.
  struct Form {
    double at(double u, double v) const { return (uu * u + uv * v) * u + vv * v * v; }
    /// The least `at(1, direction)` between two directions.
    double least_between(double first, double last) const;

    double uu;
    double uv;
    double vv;
  };

  bool rows_are_columns;  ///< i runs along the map's x.
  std::int32_t sign_i;
  std::int32_t sign_j;
  double eye_i;
  double eye_j;
  Range map_i;
  Range map_j;
  Range target_i;
  Range target_j;
  Form squared_distance;
};

}  // namespace terrain::detail
