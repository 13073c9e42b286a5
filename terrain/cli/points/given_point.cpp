#include "points/given_point.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "failure.hpp"

namespace terrain::cli {
namespace {

/// The box around the map, in the system that a point was given in.
std::string span_in(const Map& map, const PointSystem& system) {
  const Extent extent = map.terrain().extent();
  if (system.is_maps_own()) {
    return map.describe(extent);
  }
  std::array xs = {extent.min_x, extent.max_x, extent.min_x, extent.max_x};
  std::array ys = {extent.min_y, extent.min_y, extent.max_y, extent.max_y};
  system.from_map(xs, ys);
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (!std::ranges::all_of(xs, is_finite) || !std::ranges::all_of(ys, is_finite)) {
    return map.describe(extent) + " in its own system";
  }
  const auto range = [&](const char* name, const std::array<double, 4>& values) {
    return fmt::format("{0} {1:.{3}f} to {2:.{3}f}", name, std::ranges::min(values),
                       std::ranges::max(values), system.is_angular() ? 4 : 0);
  };
  return "about " + range(system.is_angular() ? "longitude" : "x", xs) + ", " +
         range(system.is_angular() ? "latitude" : "y", ys);
}

/// What to add to the refusal of a point that is off the map, if anything.
std::string likely_mistake(const Map& map, const PointSystem& system, bool is_stated, double x,
                           double y) {
  const double swapped_x = y;
  const double swapped_y = x;
  if (system.lands_on_map(swapped_x, swapped_y)) {
    return system.is_angular() || (system.is_maps_own() && map.layout().units == Units::degrees)
               ? "; latitude and longitude seem to be swapped: the longitude comes first"
               : "; the two coordinates seem to be swapped";
  }
  if (!is_stated &&
      (lands_as_gps(map.terrain(), x, y) || lands_as_gps(map.terrain(), swapped_x, swapped_y))) {
    return fmt::format(
        "; it seems to be a GPS point: give --points-crs {}, with the longitude first", wgs84);
  }
  return "";
}

}  // namespace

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

std::string why_outside(const Map& map, const std::optional<std::string>& system, double x,
                        double y) {
  const PointSystem given_in = system_on(map, system);
  return "is outside the map, which spans " + span_in(map, given_in) +
         likely_mistake(map, given_in, system.has_value(), x, y);
}

}  // namespace terrain::cli
