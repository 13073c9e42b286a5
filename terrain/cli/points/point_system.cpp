#include "points/point_system.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "failure.hpp"

namespace terrain::cli {
namespace {

/// For a map in degrees that has been given lengths without being resampled.
std::optional<double> turn_of(const Layout& map) {
  if (map.units == Units::degrees || !map.georeference || map.georeference->x == AxisMapping()) {
    return std::nullopt;
  }
  const Result<Georeference> system = find_system(map.georeference->system);
  return system && system->ground_unit.name == "degree"
             ? std::optional(360 / map.georeference->x.scale)
             : std::nullopt;
}

}  // namespace

PointSystem::PointSystem(const Terrain& map)
    : extent_(map.extent()), map_is_in_degrees_(map.layout().units == Units::degrees) {}

Result<PointSystem> PointSystem::named(const Terrain& map, const std::string& system) {
  const Result<Georeference> found = find_system(system);
  if (!found) {
    return found.error();
  }
  const Result<CoordinateTransform> transform = CoordinateTransform::onto(map.layout(), system);
  if (!transform) {
    return transform.error();
  }
  PointSystem points(map);
  points.ground_unit_ = found->ground_unit;
  points.height_unit_ = found->height_unit;
  points.turn_ = turn_of(map.layout());
  if (!transform->is_identity()) {
    points.transform_ = *transform;
  }
  return points;
}

Result<PointSystem> PointSystem::of_degrees(const Terrain& map) {
  Result<PointSystem> gps = named(map, std::string(wgs84));
  if (gps) {
    return gps;
  }
  PointSystem own(map);
  own.ground_unit_.is_angle = true;
  own.turn_ = turn_of(map.layout());
  const Georeference place =
      map.layout().georeference ? *map.layout().georeference : Georeference();
  own.x_ = place.x;
  own.y_ = place.y;
  const Extent extent = map.extent();
  const bool is_on_globe =
      place.system.empty() &&
      may_be_degrees(place.x.to_system(extent.min_x), place.y.to_system(extent.min_y)) &&
      may_be_degrees(place.x.to_system(extent.max_x), place.y.to_system(extent.max_y));
  if (own.map_is_in_degrees_ || own.turn_ || is_on_globe) {
    return own;
  }
  if (place.ellipsoid == Ellipsoid()) {
    return gps;
  }
  return named(
      map, fmt::format("+proj=longlat +a={} +es={} +type=crs", place.ellipsoid.equatorial_radius,
                       place.ellipsoid.eccentricity_squared));
}

void PointSystem::to_map(std::span<double> xs, std::span<double> ys) const {
  if (transform_) {
    check(transform_->forward(xs, ys));
  } else {
    std::ranges::for_each(xs, [&](double& x) { x = x_.from_system(x); });
    std::ranges::for_each(ys, [&](double& y) { y = y_.from_system(y); });
  }
  if (turn_) {
    const double middle = (extent_.min_x + extent_.max_x) / 2;
    const double turn = *turn_;
    std::ranges::for_each(xs, [&](double& x) { x -= turn * std::round((x - middle) / turn); });
  }
}

void PointSystem::from_map(std::span<double> xs, std::span<double> ys) const {
  if (is_maps_own()) {
    return;
  }
  if (transform_) {
    check(transform_->backward(xs, ys));
  }
  // To about a hundredth of a millimetre, so that a point comes back with the digits it was given.
  const double steps = is_angular() ? 1e10 : 1e5;
  std::ranges::for_each(xs, [&](double& x) { x = std::round(x_.to_system(x) * steps) / steps; });
  std::ranges::for_each(ys, [&](double& y) { y = std::round(y_.to_system(y) * steps) / steps; });
}

double PointSystem::gap_to_map(double x, double y) const {
  double off_middle = x - (extent_.min_x + extent_.max_x) / 2;
  off_middle = map_is_in_degrees_ ? std::remainder(off_middle, 360) : off_middle;
  const double across = std::abs(off_middle) - (extent_.max_x - extent_.min_x) / 2;
  return std::max({across, extent_.min_y - y, y - extent_.max_y});
}

bool PointSystem::lands_on_map(double x, double y) const {
  to_map({&x, 1}, {&y, 1});
  return std::isfinite(x + y) && gap_to_map(x, y) <= 0;
}

bool PointSystem::is_far_from_map(double x, double y) const {
  const double ten_kilometres = map_is_in_degrees_ ? 0.09 : 1e4;
  const double gap = gap_to_map(x, y);
  return gap > ten_kilometres &&
         gap > std::hypot(extent_.max_x - extent_.min_x, extent_.max_y - extent_.min_y);
}

bool lands_as_gps(const Terrain& map, double x, double y) {
  if (!may_be_degrees(x, y) || !states_system(map.layout())) {
    return false;
  }
  const Result<PointSystem> gps = PointSystem::of_degrees(map);
  return gps && gps->lands_on_map(x, y);
}

}  // namespace terrain::cli
