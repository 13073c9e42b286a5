#include "map_edge.hpp"

#include <cmath>
#include <limits>

namespace terrain::cli {

MapEdge::MapEdge(const Map& map, bool clamp) : wraps_(map.layout().units == Units::degrees) {
  // A millionth of a cell more, so that rounding cannot put the file's own border outside.
  const double cells = map.info().pixel_is_area ? 0.500001 : 0;
  const auto reach = [&](double spacing) {
    return clamp ? std::numeric_limits<double>::max() : cells * spacing;
  };
  const Extent extent = map.terrain().extent();
  x_ = {extent.min_x, extent.max_x, reach(map.layout().spacing_x)};
  y_ = {extent.min_y, extent.max_y, reach(map.layout().spacing_y)};
}

double MapEdge::nearest_turn(double longitude) const {
  // As in the library, a larger longitude is taken for a mistake.
  constexpr double most_degrees = 1e6;
  if ((longitude >= x_.low && longitude <= x_.high) || !(std::abs(longitude) <= most_degrees)) {
    return longitude;
  }
  return longitude - 360 * std::round((longitude - (x_.low + x_.high) / 2) / 360);
}

}  // namespace terrain::cli
