#include "character/crease.hpp"

namespace terrain::detail {
namespace {

/// The cosine between a heading and a crease, below which the heading is straight across it.
constexpr double least_alignment = 1.0 / 8;

/// The sine of the angle between two walls, below which they are one.
constexpr double least_sine = 0.02;

struct Line {
  Vector point;
  Vector direction;  ///< Unit length.
};

/// Where two walls meet, if that is walkable and gravity presses into both. Its point is the one
/// nearest to `from`.
std::optional<Line> crease_between(const Body& body, const Barrier& one, const Barrier& other,
                                   const Vector& from) {
  const Vector along = cross(one.normal, other.normal);
  const double squared_sine = dot(along, along);
  const double cosine = dot(one.normal, other.normal);
  const bool both_push =
      one.normal.z >= cosine * other.normal.z && other.normal.z >= cosine * one.normal.z;
  const double squared_run = along.x * along.x + along.y * along.y;
  if (!both_push || squared_sine < least_sine * least_sine ||
      squared_run < squared_sine * body.least_normal_z * body.least_normal_z) {
    return std::nullopt;
  }
  const Vector offset = cross(other.normal, along) * one.clearance(from) +
                        cross(along, one.normal) * other.clearance(from);
  return Line{from - offset / squared_sine, along / std::sqrt(squared_sine)};
}

/// The farthest point of the line, up to `distance` along it, that is in front of all walls.
std::optional<Vector> advance(const Body& body, const Barriers& walls, const Line& line,
                              double distance) {
  for (const Barrier& wall : walls) {
    const double approach = -dot(wall.normal, line.direction);
    const double gap = wall.clearance(line.point);
    if (gap - approach * distance < -body.solving_depth() && approach > 0) {
      distance = gap / approach;
    }
  }
  const Vector end = line.point + line.direction * distance;
  const bool is_clear = std::all_of(walls.begin(), walls.end(), [&](const Barrier& wall) {
    return wall.clearance(end) >= -body.aiming_depth();
  });
  return is_clear ? std::optional(end) : std::nullopt;
}

}  // namespace

std::optional<Vector> along_a_crease(const Body& body, const Barriers& walls, const Vector& from,
                                     const Vector& heading, double distance) {
  std::optional<Vector> best;
  double best_headway = distance * least_alignment * least_alignment;
  for (std::size_t one = 0; one < walls.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      std::optional<Line> line = crease_between(body, walls[one], walls[other], from);
      if (!line) {
        continue;
      }
      const double alignment = dot(unit(horizontal(line->direction)), heading);
      line->direction = alignment < 0 ? -line->direction : line->direction;
      const std::optional<Vector> end = advance(body, walls, *line, std::abs(alignment) * distance);
      if (end && dot(*end - from, heading) > best_headway &&
          length(*end - from) > distance * least_alignment) {
        best = end;
        best_headway = dot(*end - from, heading);
      }
    }
  }
  return best;
}

}  // namespace terrain::detail
