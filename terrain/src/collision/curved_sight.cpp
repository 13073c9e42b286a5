// The interface of long sight lines.
#include "base/batch_errors.hpp"
#include "collision/answers/reports.hpp"
#include "collision/arc/track.hpp"
#include "collision/solid/bent_casts.hpp"
#include "terrain/sight.hpp"

namespace terrain {
namespace {

using detail::Point;
using detail::Precision;

/// With z up, and on a map in degrees with each longitude turned to where the map is.
struct Segment {
  Segment(const Layout& layout, const AnyPosition& start, const AnyPosition& end)
      : from(detail::to_z_up(start, layout.up)),
        to(detail::to_z_up(end, layout.up)),
        precision(start.is_float || end.is_float ? Precision::single : Precision::full),
        is_valid(detail::has_true_slopes(layout) &&
                 magnitude(from) + magnitude(to) <= detail::farthest_start) {
    from.x = wrap_longitude(layout, from.x);
    to.x = wrap_longitude(layout, to.x);
  }

  Point<double> from;
  Point<double> to;
  Precision precision;
  bool is_valid;
};

/// A segment as seen from above. Like a cast's path it may have any finite length, and is cut short
/// far beyond the map.
Segment footprint_of(const Layout& layout, const AnyPosition& start, const AnyPosition& end) {
  Segment line(layout, start, end);
  line.is_valid = is_finite(line.from) && is_finite(line.to) && !starts_too_far(line.from);
  if (line.is_valid) {
    line.to.z = line.from.z;
    line.to = line.from + (line.to - line.from) * shortening_for(line.to - line.from);
  }
  return line;
}

bool is_plain_sight(const Layout& layout, double curvature) {
  return curvature == 0 && layout.units == Units::uniform;
}

Ellipsoid planet_of(const Layout& layout) {
  return layout.georeference ? layout.georeference->ellipsoid : Ellipsoid();
}

}  // namespace

double planet_curvature(const Layout& layout, double refraction) noexcept {
  const bool has_own_unit = layout.units == Units::uniform && layout.georeference;
  return (1 - refraction) * (has_own_unit ? layout.georeference->height_unit.metres : 1) /
         planet_of(layout).equatorial_radius;
}

double planet_curvature(const Layout& layout) noexcept {
  // The Earth's many ellipsoids and spheres are within this share of each other. Venus is not.
  constexpr double earthlike = 0.01;
  const double size = planet_of(layout).equatorial_radius / Ellipsoid().equatorial_radius;
  return planet_curvature(layout, std::abs(size - 1) < earthlike ? standard_refraction : 0);
}

Sight curved_line_of_sight(const Terrain& terrain, AnyPosition from, AnyPosition to,
                           double curvature) noexcept {
  const Layout& layout = terrain.layout();
  if (is_plain_sight(layout, curvature)) {
    return line_of_sight(terrain, from, to);
  }
  const Segment line(layout, from, to);
  if (!line.is_valid || !detail::is_curvature(curvature)) {
    return {Status::invalid};
  }
  return {bent_obstruction(terrain.grid(), line.from, line.to,
                           -sag_between(layout, line.from, line.to, curvature), line.precision,
                           {})};
}

BatchResult curved_lines_of_sight(const Terrain& terrain, Strided<const Vec3d> froms,
                                  Strided<const Vec3d> tos, double curvature,
                                  Strided<Sight> sights) noexcept {
  if (is_plain_sight(terrain.layout(), curvature)) {
    return lines_of_sight(terrain, froms, tos, sights);
  }
  if (froms.size() != sights.size() || tos.size() != sights.size()) {
    return detail::unequal_lengths;
  }
  if (!detail::is_curvature(curvature)) {
    return BatchError{"the curvature must be from 0 to 1"};
  }
  if (!detail::has_true_slopes(terrain.layout())) {
    return BatchError{"the map's units are not known; check_slopes tells why"};
  }
  std::size_t misses = 0;
  for (std::size_t index = 0; index < sights.size(); ++index) {
    sights[index] = curved_line_of_sight(terrain, froms[index], tos[index], curvature);
    misses += sights[index].is_blocked() ? 0 : 1;
  }
  return misses;
}

Answer<double> sight_clearance(const Terrain& terrain, AnyPosition from, AnyPosition to,
                               double curvature) noexcept {
  const detail::Grid& grid = terrain.grid();
  const Segment line(grid.layout, from, to);
  if (!line.is_valid || !detail::is_curvature(curvature)) {
    return Status::invalid;
  }
  if (!locate_cell(grid, line.from.x, line.from.y, line.precision) ||
      !locate_cell(grid, line.to.x, line.to.y, line.precision)) {
    return Status::outside;
  }
  // A float that is a border rounded counts as that border.
  const Extent map = terrain.extent();
  const auto onto_map = [&](const Point<double>& point) {
    return Point<double>{std::clamp(point.x, map.min_x, map.max_x),
                         std::clamp(point.y, map.min_y, map.max_y), point.z};
  };
  return least_clearance(grid, onto_map(line.from), onto_map(line.to),
                         sag_between(grid.layout, line.from, line.to, curvature));
}

bool passes_over_map(const Terrain& terrain, AnyPosition from, AnyPosition to) noexcept {
  const Segment line = footprint_of(terrain.layout(), from, to);
  return line.is_valid && passes_over_map(terrain.grid(), line.from, line.to);
}

Status ground_along(const Terrain& terrain, AnyPosition from, AnyPosition to) noexcept {
  const Segment line = footprint_of(terrain.layout(), from, to);
  return line.is_valid ? ground_along(terrain.grid(), line.from, line.to) : Status::invalid;
}

}  // namespace terrain
