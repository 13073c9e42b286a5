// A point that is given as an option's value.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "map.hpp"
#include "points/point_system.hpp"

namespace terrain::cli {

/// The names of the point's option and of its system's, such as --start and --start-crs.
struct PointOptionNames {
  std::string_view point;
  std::string_view system;
};

/// The system that an option names, or else the map's own.
PointSystem system_on(const Map& map, const std::optional<std::string>& system);

/// Brings the point into the map's coordinates. Without a system it is in them already, and is
/// refused if it would also be on the map as a longitude and a latitude.
void place_on_map(const Map& map, const std::optional<std::string>& system, PointOptionNames names,
                  double& x, double& y);

/// The end of a sentence that refuses a point as it was given: where the map is in that system, and
/// whether the two coordinates seem to be swapped.
std::string why_outside(const Map& map, const std::optional<std::string>& system, double x,
                        double y);

}  // namespace terrain::cli
