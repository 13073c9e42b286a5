// Moves points that lie beyond the last samples onto them, where that is wanted.
#pragma once

#include "map.hpp"
#include "terrain/georeference.hpp"

namespace terrain::cli {

/// An area raster covers half a pixel more than its samples, and points in that rim get the edge's
/// height. With `clamp`, so does every finite point.
class MapEdge {
 public:
  MapEdge(const Map& map, bool clamp);

  bool moves_points() const { return x_.reach > 0; }
  /// On a map in degrees, x also moves by whole turns to where the map is.
  double onto_x(double x) const { return x_.onto(turned(x)); }
  double onto_y(double y) const { return y_.onto(y); }
  /// The points that `onto_x` and `onto_y` bring onto the map.
  Extent covered() const {
    return {x_.low - x_.reach, y_.low - y_.reach, x_.high + x_.reach, y_.high + y_.reach};
  }
  /// The first of `onto_x`'s two moves alone.
  double turned(double x) const {
    return x >= x_.low && x <= x_.high ? x : wrap_longitude(layout_, x);
  }

 private:
  struct Axis {
    double low;
    double high;
    double reach;

    double onto(double value) const {
      const double inside = value < low ? low : (value > high ? high : value);
      return value - inside <= reach && inside - value <= reach ? inside : value;
    }
  };

  Layout layout_;
  Axis x_{};
  Axis y_{};
};

}  // namespace terrain::cli
