#include "support/oracle.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>

namespace terrain::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

bool has_main_diagonal(Diagonal pattern, int column, int row) {
  switch (pattern) {
    case Diagonal::main:
      return true;
    case Diagonal::anti:
      return false;
    case Diagonal::checker:
      return (column + row) % 2 == 0;
    default:
      return row % 2 == 0;
  }
}

std::array<Vec3d, 3> corners_of(const TestMap& map, int column, int row, int half) {
  const Vec3d south_west = map.vertex(column, row);
  const Vec3d south_east = map.vertex(column + 1, row);
  const Vec3d north_west = map.vertex(column, row + 1);
  const Vec3d north_east = map.vertex(column + 1, row + 1);
  if (has_main_diagonal(map.layout.diagonal, column, row)) {
    return half == 0 ? std::array{south_east, north_east, south_west}
                     : std::array{north_west, south_west, north_east};
  }
  return half == 0 ? std::array{south_west, south_east, north_west}
                   : std::array{north_east, north_west, south_east};
}

/// No point of the box is nearer to the triangle than this.
double gap_between(const Facet& facet, const Vec3d& min, const Vec3d& max) {
  return (facet.min - max).cwiseMax(min - facet.max).cwiseMax(0).norm();
}

/// The nearest pair has an end of the segment in it, or a corner of the triangle, or lies where
/// the segment pierces the triangle or passes an edge. Each gives a point of the segment to try.
Nearest nearest_between(const Facet& facet, const Vec3d& a, const Vec3d& b) {
  Nearest best{a, a, infinity, &facet};
  const auto consider = [&](const Vec3d& on_shape) {
    const Vec3d on_ground = facet.closest_to(on_shape);
    const double distance = (on_shape - on_ground).norm();
    if (distance < best.distance) {
      best = {on_ground, on_shape, distance, &facet};
    }
  };
  const Vec3d along = b - a;
  const auto consider_crossing = [&](const Vec3d& plane_point, const Vec3d& plane_normal) {
    const double t = plane_normal.dot(plane_point - a) / plane_normal.dot(along);
    if (t > 0 && t < 1) {
      consider(a + t * along);
    }
  };
  consider(a);
  if (a == b) {
    return best;
  }
  consider(b);
  consider_crossing(facet.corners[0], facet.normal);
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3d edge = facet.corners[(i + 1) % 3] - facet.corners[i];
    consider_crossing(facet.corners[i], along);
    consider_crossing(facet.corners[i], edge.cross(edge.cross(along)));
  }
  return best;
}

/// The distance between convex shapes is convex in time, so Newton's steps never pass the contact.
std::optional<Touch> sweep_against(const Facet& facet, const Vec3d& a, const Vec3d& b,
                                   double radius, const Vec3d& delta, double limit, double slack) {
  for (double fraction = 0; fraction <= limit;) {
    const Nearest pair = nearest_between(facet, a + fraction * delta, b + fraction * delta);
    const Vec3d normal = (pair.on_shape - pair.on_ground).normalized();
    if (pair.distance <= radius + slack) {
      return Touch{fraction, pair.on_ground, normal, &facet};
    }
    const double approach = -normal.dot(delta);
    if (approach <= 0) {
      break;
    }
    fraction += (pair.distance - radius) / approach;
  }
  return std::nullopt;
}

/// The part of a convex polygon where `room`, a linear function, is not negative.
template <class Room>
std::vector<Vec3d> clip(const std::vector<Vec3d>& polygon, Room room) {
  std::vector<Vec3d> kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d& from = polygon[i];
    const Vec3d& to = polygon[(i + 1) % polygon.size()];
    if (room(from) >= 0) {
      kept.push_back(from);
    }
    if (room(from) * room(to) < 0) {
      kept.emplace_back(from + room(from) / (room(from) - room(to)) * (to - from));
    }
  }
  return kept;
}

/// How far (x, y) lies on the inner side of an edge, seen from above.
double room_to_edge(const Facet& facet, std::size_t edge, double x, double y) {
  const Vec3d& from = facet.corners[edge];
  const Vec3d along = facet.corners[(edge + 1) % 3] - from;
  return (along.x() * (y - from.y()) - along.y() * (x - from.x())) / along.head<2>().norm();
}

bool is_beside(const Facet& facet, const Extent& rectangle) {
  return facet.min.x() > rectangle.max_x || facet.max.x() < rectangle.min_x ||
         facet.min.y() > rectangle.max_y || facet.max.y() < rectangle.min_y;
}

}  // namespace

Vec3d closest_on_segment(const Vec3d& a, const Vec3d& b, const Vec3d& point) {
  const Vec3d along = b - a;
  const double length_squared = along.squaredNorm();
  const double t = length_squared > 0 ? (point - a).dot(along) / length_squared : 0;
  return a + std::clamp(t, 0.0, 1.0) * along;
}

double Facet::height_at(double x, double y) const {
  const Vec3d& p = corners[0];
  return p.z() - (normal.x() * (x - p.x()) + normal.y() * (y - p.y())) / normal.z();
}

bool Facet::covers(double x, double y, double slack) const {
  return !is_beside(*this, {x - slack, y - slack, x + slack, y + slack}) &&
         room_to_edge(*this, 1, x, y) >= -slack;  // The legs are sides of the bounds.
}

Vec3d Facet::closest_to(const Vec3d& point) const {
  Vec3d best = point - normal.dot(point - corners[0]) * normal;
  if (covers(best.x(), best.y(), 0)) {
    return best;
  }
  best = corners[0];
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3d on_edge = closest_on_segment(corners[i], corners[(i + 1) % 3], point);
    if ((on_edge - point).squaredNorm() < (best - point).squaredNorm()) {
      best = on_edge;
    }
  }
  return best;
}

Oracle::Oracle(const TestMap& map, std::span<const TriangleId> holes)
    : layout_(map.layout), heights_{infinity, -infinity} {
  const Layout& layout = map.layout;
  TriangleId id = 0;
  for (int row = 0; row + 1 < layout.rows; ++row) {
    for (int column = 0; column + 1 < layout.columns; ++column) {
      for (int half = 0; half < 2; ++half, ++id) {
        const auto [p, q, r] = corners_of(map, column, row, half);
        if (std::isnan(p.z() + q.z() + r.z()) ||
            std::find(holes.begin(), holes.end(), id) != holes.end()) {
          continue;
        }
        facets_.push_back({id,
                           {p, q, r},
                           (q - p).cross(r - p).normalized(),
                           p.cwiseMin(q).cwiseMin(r),
                           p.cwiseMax(q).cwiseMax(r)});
        heights_.lowest = std::min(heights_.lowest, facets_.back().min.z());
        heights_.highest = std::max(heights_.highest, facets_.back().max.z());
      }
    }
  }
  const double tallest = std::max(std::abs(heights_.lowest), std::abs(heights_.highest));
  const double largest = tallest + std::abs(layout.height_offset) + map.cell_size();
  rounding_ = std::numeric_limits<float>::epsilon() * largest;
  const double farthest = map.at(0, 0).norm() + map.at(layout.columns, layout.rows).norm();
  slack_ = 8 * std::numeric_limits<double>::epsilon() * (farthest + largest);
}

const Facet* Oracle::facet(TriangleId id) const {
  const auto found = std::partition_point(facets_.begin(), facets_.end(),
                                          [&](const Facet& facet) { return facet.id < id; });
  return found != facets_.end() && found->id == id ? &*found : nullptr;
}

std::vector<const Facet*> Oracle::facets_near(double x, double y, double reach) const {
  const auto cell = [](double offset, double spacing, std::int32_t samples) {
    return static_cast<TriangleId>(std::clamp(offset / spacing, 0.0, samples - 2.0));
  };
  const auto column = [&](double at) {
    return cell(at - layout_.origin_x, layout_.spacing_x, layout_.columns);
  };
  const auto row = [&](double at) {
    return cell(at - layout_.origin_y, layout_.spacing_y, layout_.rows);
  };
  std::vector<const Facet*> near;
  const Facet* const end = facets_.data() + facets_.size();
  for (TriangleId line = row(y - reach); line <= row(y + reach); ++line) {
    const TriangleId first = 2 * (line * (layout_.columns - 1) + column(x - reach));
    const TriangleId last = 2 * (line * (layout_.columns - 1) + column(x + reach)) + 1;
    const Facet* facet =
        std::partition_point(facets_.data(), end, [&](const Facet& one) { return one.id < first; });
    for (; facet != end && facet->id <= last; ++facet) {
      near.push_back(facet);
    }
  }
  return near;
}

Oracle Oracle::part_near(double x, double y, double reach) const {
  Oracle part;
  part.layout_ = layout_;
  part.heights_ = heights_;
  part.rounding_ = rounding_;
  part.slack_ = slack_;
  for (const Facet* facet : facets_near(x, y, reach)) {
    part.facets_.push_back(*facet);
  }
  return part;
}

const Facet* Oracle::facet_at(double x, double y) const {
  const auto found = std::find_if(facets_.begin(), facets_.end(),
                                  [&](const Facet& facet) { return facet.covers(x, y, slack_); });
  return found != facets_.end() ? &*found : nullptr;
}

std::optional<double> Oracle::height_at(double x, double y) const {
  const Facet* const under = facet_at(x, y);
  return under != nullptr ? std::optional(under->height_at(x, y)) : std::nullopt;
}

bool Oracle::is_inside(const Vec3d& point) const {
  return point.z() < height_at(point.x(), point.y()).value_or(-infinity);
}

Nearest Oracle::nearest(const Vec3d& point) const { return nearest(point, point); }

Nearest Oracle::nearest(const Vec3d& a, const Vec3d& b) const {
  // The distance to any corner is a bound, which spares most triangles the full test.
  double bound_squared = infinity;
  for (const Facet& facet : facets_) {
    bound_squared = std::min(bound_squared, (facet.corners[0] - a).squaredNorm());
  }
  const double bound = std::sqrt(bound_squared) * (1 + 1e-12);
  const Vec3d min = a.cwiseMin(b);
  const Vec3d max = a.cwiseMax(b);
  Nearest best{a, a, infinity, nullptr};
  for (const Facet& facet : facets_) {
    if (gap_between(facet, min, max) <= std::min(bound, best.distance)) {
      const Nearest pair = nearest_between(facet, a, b);
      best = pair.distance < best.distance ? pair : best;
    }
  }
  return best;
}

std::optional<double> Oracle::depth_of(const Vec3d& a, const Vec3d& b) const {
  const Extent bounds{std::min(a.x(), b.x()), std::min(a.y(), b.y()), std::max(a.x(), b.x()),
                      std::max(a.y(), b.y())};
  std::optional<double> depth;
  for (const Facet& facet : facets_) {
    if (is_beside(facet, bounds)) {
      continue;
    }
    std::vector<Vec3d> part = {a, b};
    for (std::size_t edge = 0; edge < 3; ++edge) {
      part = clip(part, [&](const Vec3d& p) { return room_to_edge(facet, edge, p.x(), p.y()); });
    }
    for (const Vec3d& end : part) {
      depth = std::max(depth.value_or(-infinity), facet.height_at(end.x(), end.y()) - end.z());
    }
  }
  return depth;
}

std::optional<Touch> Oracle::raycast(const Vec3d& from, const Vec3d& delta) const {
  const double slack = slack_ + 8 * std::numeric_limits<double>::epsilon() * delta.norm();
  std::optional<Touch> first;
  for (const Facet& facet : facets_) {
    const double approach = -facet.normal.dot(delta);
    const double fraction = facet.normal.dot(from - facet.corners[0]) / approach;
    if (approach > 0 && fraction >= 0 && fraction <= (first ? first->fraction : 1)) {
      const Vec3d point = from + fraction * delta;
      if (facet.covers(point.x(), point.y(), slack)) {
        first = Touch{fraction, point, facet.normal, &facet};
      }
    }
  }
  return first;
}

std::optional<Touch> Oracle::sweep(const Vec3d& a, const Vec3d& b, double radius,
                                   const Vec3d& delta) const {
  const Vec3d min = a.cwiseMin(b) + delta.cwiseMin(0);
  const Vec3d max = a.cwiseMax(b) + delta.cwiseMax(0);
  const double slack =
      slack_ + 8 * std::numeric_limits<double>::epsilon() * (radius + delta.norm());
  std::optional<Touch> first;
  for (const Facet& facet : facets_) {
    if (gap_between(facet, min, max) <= radius) {
      const auto touch =
          sweep_against(facet, a, b, radius, delta, first ? first->fraction : 1, slack);
      first = touch ? touch : first;
    }
  }
  return first;
}

std::optional<double> Oracle::rest_height(double x, double y, double radius) const {
  const Vec3d start(x, y, heights_.highest + 2 * radius);
  const double drop = heights_.highest - heights_.lowest + 3 * radius;
  const auto touch = sweep(start, start, radius, {0, 0, -drop});
  return touch ? std::optional(start.z() - touch->fraction * drop - radius) : std::nullopt;
}

std::optional<HeightInterval> Oracle::heights_in(const Extent& rectangle) const {
  HeightInterval range{infinity, -infinity};
  for (const Facet& facet : facets_) {
    if (is_beside(facet, rectangle)) {
      continue;
    }
    std::vector<Vec3d> part(facet.corners.begin(), facet.corners.end());
    part = clip(part, [&](const Vec3d& p) { return p.x() - rectangle.min_x + slack_; });
    part = clip(part, [&](const Vec3d& p) { return rectangle.max_x - p.x() + slack_; });
    part = clip(part, [&](const Vec3d& p) { return p.y() - rectangle.min_y + slack_; });
    part = clip(part, [&](const Vec3d& p) { return rectangle.max_y - p.y() + slack_; });
    for (const Vec3d& corner : part) {
      range = {std::min(range.lowest, corner.z()), std::max(range.highest, corner.z())};
    }
  }
  return range.lowest <= range.highest ? std::optional(range) : std::nullopt;
}

std::vector<TriangleId> Oracle::triangles_in_box(const Vec3d& min, const Vec3d& max) const {
  std::vector<TriangleId> ids;
  for (const Facet& facet : facets_) {
    if (gap_between(facet, min, max) == 0) {
      ids.push_back(facet.id);
    }
  }
  return ids;
}

}  // namespace terrain::test
