// Limits are taken in turn. If the best answer so far breaks the next one, the new best lies on
// that limit's plane, where the earlier limits pose the same problem in one dimension fewer
// (Seidel, "Small-dimensional linear programming and convex hulls made easy", 1991).
#include "placing/plane_solver.hpp"

#include <algorithm>
#include <limits>

namespace terrain::detail {
namespace {

/// By how much a limit may be broken, so that rounding does not break the ones just solved for.
constexpr double solver_slack = 1e-10;

/// The sine of an angle that normals rounded to floats cannot tell from zero.
constexpr double parallel_sine = 1e-8;

double shortfall(const Limit& limit, const Vector& vector) {
  return limit.least - dot(limit.normal, vector);
}

/// A limit that only counts as parallel to where a vector is confined may be broken by that tilt.
bool is_broken_when_parallel(const Limit& limit, const Vector& vector) {
  return shortfall(limit, vector) > solver_slack + 2 * parallel_sine * length(vector);
}

/// The point nearest to `start` on a line through it, within the first `count` limits.
std::optional<Vector> nearest_on_line(std::span<const Limit> limits, std::size_t count,
                                      const Vector& start, const Vector& direction) {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < count; ++index) {
    const double gain = dot(limits[index].normal, direction);
    const double needed = shortfall(limits[index], start) - solver_slack;
    if (gain > parallel_sine) {
      low = std::max(low, needed / gain);
    } else if (gain < -parallel_sine) {
      high = std::min(high, needed / gain);
    } else if (is_broken_when_parallel(limits[index], start)) {
      return std::nullopt;
    }
  }
  if (low > high) {
    return std::nullopt;
  }
  return start + direction * std::clamp(0.0, low, high);
}

/// The point nearest to `wanted` on the plane of one limit, within those before it.
std::optional<Vector> nearest_on_plane(std::span<const Limit> limits, std::size_t plane,
                                       const Vector& wanted) {
  const Vector& normal = limits[plane].normal;
  const Vector projected = wanted + normal * shortfall(limits[plane], wanted);
  std::optional<Vector> best = projected;
  for (std::size_t index = 0; best && index < plane; ++index) {
    const Limit& other = limits[index];
    if (shortfall(other, *best) > solver_slack) {
      const Vector crease = cross(normal, other.normal);
      const double sine = length(crease);
      if (sine < parallel_sine) {
        best = is_broken_when_parallel(other, *best) ? std::nullopt : best;
        continue;
      }
      const Vector direction = crease / sine;
      const Vector on_both =
          projected + cross(direction, normal) * (shortfall(other, projected) / sine);
      best = nearest_on_line(limits, index, on_both, direction);
    }
  }
  return best;
}

}  // namespace

std::optional<Vector> nearest_allowed(std::span<const Limit> limits, const Vector& wanted) {
  std::optional<Vector> best = wanted;
  for (std::size_t index = 0; best && index < limits.size(); ++index) {
    if (shortfall(limits[index], *best) > solver_slack) {
      best = nearest_on_plane(limits, index, wanted);
    }
  }
  return best;
}

}  // namespace terrain::detail
