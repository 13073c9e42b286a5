// The system that a table's two horizontal coordinates are in, and the way from it onto a map.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>

#include "terrain/coordinates.hpp"
#include "terrain/grid.hpp"

namespace terrain::cli {

/// For `--points-crs`: the coordinates that `terrain info` shows, whatever the columns are called.
inline constexpr std::string_view maps_own_system = "map";

class PointSystem {
 public:
  /// The map's own coordinates.
  explicit PointSystem(const Terrain& map);

  static Result<PointSystem> named(const Terrain& map, const std::string& system);
  /// Longitude and latitude: WGS 84, or those of the map's planet if that is another, or the map's
  /// own if it says no more than that it lies within the globe's range.
  static Result<PointSystem> of_degrees(const Terrain& map);

  bool is_maps_own() const { return !transform_ && x_ == AxisMapping() && y_ == AxisMapping(); }
  bool is_angular() const { return ground_unit_.is_angle; }
  /// Each has a name only if a system that was named states it.
  const Unit& ground_unit() const { return ground_unit_; }
  const Unit& height_unit() const { return height_unit_; }

  /// These work in place. A point that has no image becomes NaN.
  void to_map(std::span<double> xs, std::span<double> ys) const;
  void from_map(std::span<double> xs, std::span<double> ys) const;

  bool lands_on_map(double x, double y) const;
  /// For a point in the map's coordinates: beyond it by more than its diagonal, and by over 10 km.
  bool is_far_from_map(double x, double y) const;

 private:
  /// How far a point in the map's coordinates lies outside.
  double gap_to_map(double x, double y) const;

  Extent extent_;
  bool map_is_in_degrees_;
  Unit ground_unit_;
  Unit height_unit_;
  /// 360° along the map's x, if that is a scaled longitude, which queries do not wrap.
  std::optional<double> turn_;
  std::optional<CoordinateTransform> transform_;
  AxisMapping x_;  ///< These two serve where there is no transform.
  AxisMapping y_;
};

inline bool may_be_degrees(double x, double y) { return std::abs(x) <= 360 && std::abs(y) <= 90; }

inline bool states_system(const Layout& map) {
  return map.georeference && !map.georeference->system.empty();
}

/// Whether these, as a longitude and a latitude, are on a map that states its system.
bool lands_as_gps(const Terrain& map, double x, double y);

}  // namespace terrain::cli
