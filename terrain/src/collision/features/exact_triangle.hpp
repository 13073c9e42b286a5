// One triangle in double precision, for the casts that floats cannot settle.
#pragma once

#include <algorithm>
#include <array>

#include "grid/grid.hpp"

namespace terrain::detail {

/// The fraction of `line` that is nearest to `point`, or 0 if it has no length.
inline double fraction_nearest(const Point<double>& point, const Point<double>& line) {
  const double along = dot(point, line);
  return along > 0 ? std::min(along / dot(line, line), 1.0) : 0;
}

/// The nearest pair of points between a triangle and a segment.
struct Separation {
  Point<double> on_ground;
  Point<double> normal;  ///< From there towards the segment, or the face's if they meet.
  double distance = 0;
  bool on_face = false;
};

class ExactTriangle {
 public:
  /// Half of the cell (column, row). Its points count from `origin`, whose x and y are in cells.
  ExactTriangle(const Grid& grid, const Cell& cell, std::int32_t column, std::int32_t row, int half,
                const Point<double>& origin);

  /// Unit length, pointing up.
  const Point<double>& normal() const { return normal_; }
  /// From its plane, and negative beneath that.
  double distance_of(const Point<double>& point) const { return dot(point - corners_[0], normal_); }

  /// For the segment from `start` to `start + axis`, which may have no length.
  Separation separation_from(const Point<double>& start, const Point<double>& axis) const;

 private:
  /// Whether a point of its plane is within its edges.
  bool holds(const Point<double>& point) const;

  std::array<Point<double>, 3> corners_;  ///< The right angle, then along x, then along y.
  Point<double> normal_;
};

}  // namespace terrain::detail
