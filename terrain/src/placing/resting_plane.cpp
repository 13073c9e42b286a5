// A plane is written as (z, u, v): its height at the points' middle, and its slopes along two axes
// in which the points are uncorrelated and have unit variance. The mean square of the gaps between
// it and the points then grows with its squared distance from the least-squares plane. Each point
// rules out a half-space of planes, so the best one is the nearest point of a polyhedron.
#include "placing/resting_plane.hpp"

#include <algorithm>
#include <array>

#include "placing/plane_solver.hpp"
#include "terrain/posing.hpp"

namespace terrain::detail {
namespace {

/// The two level axes, scaled so that a point's offset from the middle times each has unit
/// variance. An axis along which the points do not spread is zero.
std::array<Vector, 2> axes_of(std::span<const Vector> points, const Vector& middle) {
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (const Vector& point : points) {
    const Vector offset = point - middle;
    xx += offset.x * offset.x;
    xy += offset.x * offset.y;
    yy += offset.y * offset.y;
  }
  const auto covariance = [&](const Vector& a, const Vector& b) {
    return (a.x * b.x * xx + (a.x * b.y + a.y * b.x) * xy + a.y * b.y * yy) /
           static_cast<double>(points.size());
  };
  if (!(xx + yy > 0)) {
    return {};
  }
  Vector first = xx > yy ? Vector{xx, xy, 0} : Vector{xy, yy, 0};
  first = first / std::sqrt(covariance(first, first));
  Vector second = {-first.y, first.x, 0};
  second = second - first * covariance(first, second);
  constexpr double thinnest = 1e-6;  // A footprint 1/1000 as wide as it is long is a line.
  const double variance = covariance(second, second);
  return {first, variance > thinnest ? second / std::sqrt(variance) : Vector{}};
}

}  // namespace

Vector middle_of(std::span<const Vector> points) {
  Vector middle;
  for (const Vector& point : points) {
    middle = middle + point / static_cast<double>(points.size());
  }
  return middle;
}

std::optional<Vector> resting_gradient(std::span<const Vector> points, double give) {
  const Vector middle = middle_of(points);
  const auto [along, across] = axes_of(points, middle);
  std::array<Limit, max_pose_contacts> room;
  const std::span limits = std::span(room).first(points.size());
  Vector plane;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const Vector offset = points[index] - middle;
    limits[index] = {{1, dot(offset, along), dot(offset, across)}, offset.z - give};
    plane = plane + limits[index].normal * (offset.z / static_cast<double>(points.size()));
  }
  double lift = 0;
  for (Limit& limit : limits) {
    limit.least -= dot(limit.normal, plane);
    lift = std::max(lift, limit.least);
  }
  if (lift > 0) {
    // The solver works from the least-squares plane, in units of the lift.
    for (Limit& limit : limits) {
      const double size = length(limit.normal);
      limit = {limit.normal / size, limit.least / (size * lift)};
    }
    // Aiming far below the fit makes the height count first, as weight does, and the gaps only
    // settle a tie. In proportion to the lift, it sets in without a jump.
    constexpr double weight = 256;
    const std::optional<Vector> change = nearest_allowed(limits, {-weight, 0, 0});
    if (!change) {
      return std::nullopt;
    }
    plane = plane + *change * lift;
  }
  return along * plane.y + across * plane.z;
}

bool is_balanced(std::span<const Vector> points, const Vector& change, double foreshortening) {
  const Vector middle = middle_of(points);
  double size = 0;
  double highest = points.front().z;
  double shift = 0;
  for (const Vector& point : points) {
    size = std::max(size, length(horizontal(point - middle)));
    highest = std::max(highest, point.z);
    shift = std::max(shift, std::abs(dot(change, point - middle)));
  }
  // As shares of the size: a gap that counts as touching, and an overhang that counts as held.
  constexpr double touching = 1.0 / 4096;
  const double overhang = foreshortening / 256;
  if (shift <= touching * size) {
    return true;
  }
  // The shortest v with v·offset ≥ 1 for each point that touches is as long as the inverse of the
  // middle's distance from their convex hull. There is none if the middle is inside.
  ShortList<Limit, max_pose_contacts> limits;
  for (const Vector& point : points) {
    const Vector offset = horizontal(point - middle) / size;
    if (highest - point.z <= touching * size) {
      limits.add({unit(offset), 1 / std::max(length(offset), overhang / 2)});
    }
  }
  const std::optional<Vector> shortest = nearest_allowed(limits, {});
  return !shortest || length(*shortest) * overhang >= 1;
}

}  // namespace terrain::detail
