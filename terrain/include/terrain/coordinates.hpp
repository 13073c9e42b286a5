// Points from one coordinate system to another, or onto a map, through PROJ.
//
// A system is a code such as "EPSG:32612", WKT, or a PROJ string. Whatever order its authority
// prescribes, x is the easting or the longitude, and y the northing or the latitude. Heights are
// never converted. `Layout::georeference` has a map's own system and units.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "terrain/georeference.hpp"
#include "terrain/result.hpp"

namespace terrain {

/// The longitude and latitude that GPS gives.
inline constexpr std::string_view wgs84 = "EPSG:4326";

/// Copies share their state, and any number of threads may use it at once.
class CoordinateTransform {
 public:
  static Result<CoordinateTransform> between(std::string_view from, std::string_view to) noexcept;
  /// To the two coordinates that queries on this map take, with either up axis, and wherever the
  /// load options have put it. An error if the map's system is not known.
  static Result<CoordinateTransform> onto(const Layout& map, std::string_view from) noexcept;

  /// Whether it leaves every point as it is.
  bool is_identity() const noexcept;

  /// These work in place. A point that has no image becomes NaN, and counts as a miss.
  BatchResult forward(std::span<double> xs, std::span<double> ys) const noexcept;
  BatchResult backward(std::span<double> xs, std::span<double> ys) const noexcept;

 private:
  struct State;

  explicit CoordinateTransform(std::shared_ptr<State> state) noexcept;

  std::shared_ptr<State> state_;
};

/// A system's name, units and ellipsoid, as a map in it would have them.
Result<Georeference> find_system(std::string_view system) noexcept;

}  // namespace terrain
