#include "collision/features/exact_triangle.hpp"

#include <algorithm>
#include <limits>

namespace terrain::detail {
namespace {

using Vector = Point<double>;

/// An edge's normal whose cosine with the face's is this near to 1 is the face's.
constexpr double parallel_cosine = 1 - 0x1p-44;

struct Pair {
  Vector on_edge;
  Vector offset;  ///< From there to the segment.
};

/// The nearest pair between an edge from the origin and a segment.
Pair nearest_pair(const Vector& edge, const Vector& start, const Vector& axis) {
  Vector on_segment = start;
  if (magnitude(axis) > 0) {
    // Seen along its axis the segment is a point, which gives the nearest pair of the two lines.
    const Vector guess = edge * fraction_nearest(cross(start, axis), cross(edge, axis));
    on_segment = start + axis * fraction_nearest(guess - start, axis);
  }
  const Vector on_edge = edge * fraction_nearest(on_segment, edge);
  return {on_edge, on_segment - on_edge};
}

}  // namespace

ExactTriangle::ExactTriangle(const Grid& grid, const Cell& cell, std::int32_t column,
                             std::int32_t row, int half, const Vector& origin) {
  const auto corner = [&](int index) {
    return Vector{(column + column_of_corner(index) - origin.x) * grid.x.spacing,
                  (row + row_of_corner(index) - origin.y) * grid.y.spacing,
                  cell.heights[index] - origin.z};
  };
  const auto [first, along_x, along_y] = corners_of(half, cell.anti);
  corners_ = {corner(first), corner(along_x), corner(along_y)};
  const auto [x_start, y_start, x_end, y_end] = leg_corners(half, cell.anti);
  const double rise_x = double{cell.heights[x_end]} - cell.heights[x_start];
  const double rise_y = double{cell.heights[y_end]} - cell.heights[y_start];
  const Vector upwards = {-rise_x * grid.x.per_unit, -rise_y * grid.y.per_unit, 1};
  normal_ = upwards * (1 / length(upwards));
}

bool ExactTriangle::holds(const Vector& point) const {
  const double along_x = (point.x - corners_[0].x) / (corners_[1].x - corners_[0].x);
  const double along_y = (point.y - corners_[0].y) / (corners_[2].y - corners_[0].y);
  return along_x >= 0 && along_y >= 0 && along_x + along_y <= 1;
}

Separation ExactTriangle::separation_from(const Vector& start, const Vector& axis) const {
  // Unless the segment pierces the face, or its nearer end is over that, an edge is nearest.
  const double first = distance_of(start);
  const double last = first + dot(axis, normal_);
  const bool crosses = first * last < 0;
  const double share = crosses ? first / (first - last) : std::abs(last) < std::abs(first) ? 1 : 0;
  const double height = crosses ? 0 : first + (last - first) * share;
  if (const Vector foot = start + axis * share - normal_ * height; holds(foot)) {
    return {foot, height < 0 ? -normal_ : normal_, std::abs(height), true};
  }

  Pair best;
  double least_squared = std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < 3; ++index) {
    const Vector& from = corners_[index];
    const Pair pair = nearest_pair(corners_[(index + 1) % 3] - from, start - from, axis);
    if (const double squared = dot(pair.offset, pair.offset); squared < least_squared) {
      least_squared = squared;
      best = {from + pair.on_edge, pair.offset};
    }
  }
  const double distance = std::sqrt(least_squared);
  const bool on_face = dot(best.offset, normal_) >= distance * parallel_cosine;
  return {best.on_edge, on_face ? normal_ : best.offset / distance, distance, on_face};
}

}  // namespace terrain::detail
