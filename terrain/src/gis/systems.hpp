// What PROJ knows of coordinate systems and units. A system is WKT, a code or a PROJ string. Its
// first coordinate is always the easting or the longitude, as in a raster.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "terrain/georeference.hpp"

namespace terrain::detail {

/// Fills in the system, its name, its units and its ellipsoid.
Georeference describe_system(const std::string& system);

/// Whether its vertical axis points down, as on a chart of the sea.
bool counts_depths(const std::string& system);

/// By its name or its symbol: "US survey foot", "meters", "cm".
std::optional<Unit> find_length_unit(std::string_view name);

/// Whether coordinates mean the same in both, and heights too where both say what they mean.
bool is_same_system(const std::string& one, const std::string& other);

/// Longitude and latitude in degrees, on the system's own datum. Empty if it is on no planet.
std::string degrees_under(const std::string& system);

/// A plane in metres that touches the planet at this place in a system of degrees.
std::string local_plane(const std::string& degrees, double longitude, double latitude);

enum class Direction : std::uint8_t { forward, backward };

/// For one thread at a time.
class Transformer {
 public:
  Transformer(const std::string& from, const std::string& to);
  /// From the degrees under a system to the system. Nothing if it is on no planet.
  static std::optional<Transformer> projection_of(const std::string& system);

  /// In place. A point that has no image becomes NaN.
  void apply(Direction direction, std::span<double> xs, std::span<double> ys);

 private:
  struct Operation;

  explicit Transformer(std::shared_ptr<Operation> operation) : operation_(std::move(operation)) {}

  std::shared_ptr<Operation> operation_;
};

}  // namespace terrain::detail
