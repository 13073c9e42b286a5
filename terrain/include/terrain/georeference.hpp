// Where a terrain lies on its planet, and what its units are. `load` puts this in the layout, from
// where it reaches tiles and saved files. It is plain data: nothing here needs GDAL.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "terrain/layout.hpp"
#include "terrain/result.hpp"

namespace terrain {

struct Unit {
  std::string name;   ///< Such as "metre", "US survey foot" or "degree". Empty if not stated.
  double metres = 1;  ///< 1 for an angle, and for a unit that is not stated.
  bool is_angle = false;

  bool operator==(const Unit&) const = default;
};

/// The planet's shape, in metres. As default-constructed, it is the Earth of WGS 84.
struct Ellipsoid {
  double equatorial_radius = 6378137;
  double eccentricity_squared = 6.69437999014e-3;

  bool operator==(const Ellipsoid&) const = default;
};

/// A coordinate in the map's system is offset + scale·the terrain's. The two differ with y up,
/// where north is −z, and after the options `metric`, `spacing` and `origin`.
struct AxisMapping {
  double offset = 0;
  double scale = 1;

  double to_system(double coordinate) const { return offset + scale * coordinate; }
  double from_system(double coordinate) const { return (coordinate - offset) / scale; }

  bool operator==(const AxisMapping&) const = default;
};

/// What one unit along each of the terrain's axes is on the ground, in the heights' unit.
///
///        ┆skew┆
///        ┆    ● one unit along y
///      y ┆  ╱
///        ┆╱
///        ●───────● one unit along x
///            x
struct GroundStep {
  float x = 1;
  float y = 1;
  float skew = 0;

  bool operator==(const GroundStep&) const = default;
};

/// Ground steps at evenly spaced places, between which they are blended.
struct Stretch {
  Extent extent;  ///< From the first place to the last, in the terrain's coordinates.
  std::int32_t columns = 0;
  std::int32_t rows = 0;
  std::vector<GroundStep> steps;  ///< Row by row. A single one holds everywhere.

  bool operator==(const Stretch&) const = default;
};

struct Georeference {
  /// The coordinate system, as WKT or as a code such as "EPSG:4326". Empty if it is not known.
  std::string system;
  std::string system_name;  ///< Such as "WGS 84 / UTM zone 12N (EPSG:32612)".
  AxisMapping x;            ///< To the system's easting or longitude.
  AxisMapping y;            ///< To its northing or latitude.
  Unit ground_unit;         ///< Of the terrain's x and y.
  Unit height_unit;
  Ellipsoid ellipsoid;
  /// Each sample stands in the middle of a pixel, so the file covers half a cell more on each side.
  bool pixel_is_area = false;
  Stretch stretch;  ///< Only for `Units::stretched`.

  bool operator==(const Georeference&) const = default;
};

/// The level length on the ground of a short step (dx, dy) that has its middle at (x, y): in the
/// map's one unit if it has one, and otherwise in metres. NaN wherever slopes are refused.
double step_length(const Layout& layout, double x, double y, double dx, double dy) noexcept;

/// On a map in degrees, the same meridian within half a turn of the map's middle, as queries read
/// it. On any other map, and beyond a million degrees, which is taken for a mistake, it is `x`.
double wrap_longitude(const Layout& layout, double x) noexcept;

// A map's answers are right or refused. Where a query says `invalid` because of the map's units,
// these give the cause and the way out.

/// Whether normals and slopes are answered.
Result<void> check_slopes(const Layout& layout) noexcept;
/// Whether casts, closest points, characters and meshes are.
Result<void> check_shapes(const Layout& layout) noexcept;

}  // namespace terrain
