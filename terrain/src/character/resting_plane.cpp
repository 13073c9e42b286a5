// A plane is written as (z, u, v): its height at the points' middle, and its slopes along two axes
// in which the points are uncorrelated and have unit variance. The mean square of the gaps between
// it and the points then grows with its squared distance from the least-squares plane. Each point
// rules out a half-space of planes, so the best one is the nearest point of a polyhedron.
#include "character/resting_plane.hpp"

#include <algorithm>
#include <array>

#include "terrain/posing.hpp"

namespace terrain::detail {
namespace {

/// Allows the planes p with normal·p ≥ least.
struct HalfSpace {
  double shortfall(const Vector& plane) const { return least - dot(normal, plane); }

  Vector normal;
  double least = 0;
};

/// The allowed plane that is nearest to `wanted`. If a half-space rules out the best for those
/// before it, the new best is on its boundary, which leaves one direction fewer to search.
/// `fixed` holds the directions that are gone, square to each other.
template <std::size_t count>
Vector nearest_allowed(const Vector& wanted, std::span<const HalfSpace> limits,
                       const std::array<Vector, count>& fixed, double rounding) {
  Vector best = wanted;
  if constexpr (count < 3) {
    for (std::size_t index = 0; index < limits.size(); ++index) {
      const HalfSpace& limit = limits[index];
      Vector free = limit.normal;
      for (const Vector& direction : fixed) {
        free = free - direction * (dot(free, direction) / dot(direction, direction));
      }
      // A limit in line with the fixed ones can only seem to be broken through rounding.
      constexpr double least_squared = 1e-12;
      if (limit.shortfall(best) > rounding && dot(free, free) > least_squared) {
        std::array<Vector, count + 1> more;
        std::ranges::copy(fixed, more.begin());
        more.back() = free;
        best = nearest_allowed(wanted + free * (limit.shortfall(wanted) / dot(free, free)),
                               limits.first(index), more, rounding);
      }
    }
  }
  return best;
}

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

Vector resting_gradient(std::span<const Vector> points, double give) {
  const auto count = static_cast<double>(points.size());
  Vector middle;
  for (const Vector& point : points) {
    middle = middle + point / count;
  }
  const auto [along, across] = axes_of(points, middle);
  std::array<HalfSpace, max_pose_contacts> room;
  const std::span limits = std::span(room).first(points.size());
  Vector fitted;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const Vector offset = points[index] - middle;
    limits[index] = {{1, dot(offset, along), dot(offset, across)}, offset.z - give};
    fitted = fitted + limits[index].normal * (offset.z / count);
  }
  double lift = 0;
  for (const HalfSpace& limit : limits) {
    lift = std::max(lift, limit.shortfall(fitted));
  }
  // Aiming far below the fit makes the height count first, as weight does, and the gaps only settle
  // a tie. In proportion to the lift, it sets in without a jump.
  constexpr double weight = 256;
  const Vector plane =
      nearest_allowed<0>(fitted - Vector{weight * lift, 0, 0}, limits, {}, lift * 1e-9);
  return along * plane.y + across * plane.z;
}

}  // namespace terrain::detail
