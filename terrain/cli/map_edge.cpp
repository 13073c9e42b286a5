#include "map_edge.hpp"

#include <limits>

namespace terrain::cli {

MapEdge::MapEdge(const Map& map, bool clamp) : layout_(map.layout()) {
  constexpr double border_rounding = 1e-6;  // In cells. Keeps the file's own border inside.
  const double cells = map.info().pixel_is_area ? 0.5 + border_rounding : 0;
  const auto reach = [&](double spacing) {
    return clamp ? std::numeric_limits<double>::max() : cells * spacing;
  };
  const Extent extent = map.terrain().extent();
  x_ = {extent.min_x, extent.max_x, reach(map.layout().spacing_x)};
  y_ = {extent.min_y, extent.max_y, reach(map.layout().spacing_y)};
}

}  // namespace terrain::cli
