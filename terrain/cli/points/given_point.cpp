#include "points/given_point.hpp"

#include <fmt/format.h>

#include "failure.hpp"

namespace terrain::cli {

PointSystem system_on(const Map& map, const std::optional<std::string>& system) {
  if (!system || system == maps_own_system) {
    return PointSystem(map.terrain());
  }
  return value_of(system == wgs84 ? PointSystem::of_degrees(map.terrain())
                                  : PointSystem::named(map.terrain(), *system));
}

void place_on_map(const Map& map, const std::optional<std::string>& system, PointOptionNames names,
                  double& x, double& y) {
  if (system == maps_own_system) {
    return;
  }
  if (system) {
    system_on(map, system).to_map({&x, 1}, {&y, 1});
  } else if (map.layout().units != Units::degrees && (x != 0 || y != 0) &&
             (lands_as_gps(map.terrain(), x, y) || lands_as_gps(map.terrain(), y, x))) {
    throw Failure(
        fmt::format("{0}: {1} {2},{3} seems to be in degrees; give {4} {5} with the longitude "
                    "first, or else {4} {6}",
                    map.path(), names.point, x, y, names.system, wgs84, maps_own_system));
  }
}

}  // namespace terrain::cli
