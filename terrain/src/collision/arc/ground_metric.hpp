// Level distances around one place of a map, whatever its units.
#pragma once

#include "base/point.hpp"
#include "terrain/georeference.hpp"

namespace terrain::detail {

/// The square of a step's `step_length` is xx·dx² + xy·dx·dy + yy·dy².
struct GroundMetric {
  GroundMetric() = default;
  GroundMetric(const Layout& layout, double x, double y) {
    if (layout.units == Units::uniform) {
      return;
    }
    const auto squared = [&](double dx, double dy) {
      const double length = step_length(layout, x, y, dx, dy);
      return length * length;
    };
    xx = squared(1, 0);
    yy = squared(0, 1);
    xy = layout.units == Units::degrees ? 0 : (squared(1, 1) - squared(1, -1)) / 2;
    height_unit = layout.georeference ? layout.georeference->height_unit.metres : 1;
  }

  double squared_length(double dx, double dy) const {
    return (xx * dx + xy * dy) * dx + yy * dy * dy;
  }

  /// How far a curved planet falls away from its tangent, in the heights' unit, for each square of
  /// distance.
  double drop_rate(double curvature) const { return curvature / 2 / height_unit; }

  double xx = 1;
  double xy = 0;
  double yy = 1;
  double height_unit = 1;  ///< In the unit of `step_length`.
};

/// Four times what a sight line sags in its middle.
inline double sag_between(const Layout& layout, const Point<double>& from, const Point<double>& to,
                          double curvature) {
  const GroundMetric metric(layout, from.x, from.y);
  return metric.drop_rate(curvature) * metric.squared_length(to.x - from.x, to.y - from.y);
}

/// A radius of one unit is far tighter than any planet's, and keeps every drop finite.
inline bool is_curvature(double curvature) { return curvature >= 0 && curvature <= 1; }

}  // namespace terrain::detail
