// Cuts a straight leg of a route into pieces, each of which lies over one triangle or over none.
//
//      +---------+---------+
//      |       / |       / |
//   A──●─────●───●─────●───●──B     It is cut at the map's border, at the lines between
//      | /       | /       |        cells, and at each cell's diagonal.
//      +---------+---------+
#pragma once

#include <functional>

#include "terrain/layout.hpp"

namespace terrain::cli {

/// In the map's coordinates, whichever axis is up.
struct Waypoint {
  double x = 0;
  double y = 0;
  double z = 0;  ///< The route's own height, or NaN.
};

Waypoint between(const Waypoint& from, const Waypoint& to, double share);

/// Calls `visit` with the far end of each piece in turn, the last of which is `to`. `covered` is
/// the map with its rim, if it has one.
void cut_leg(const Layout& layout, const Extent& covered, const Waypoint& from, const Waypoint& to,
             const std::function<void(const Waypoint&)>& visit);

}  // namespace terrain::cli
