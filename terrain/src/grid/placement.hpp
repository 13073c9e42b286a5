// A layout, worked out into the constants that queries use.
#pragma once

#include <cstdint>
#include <vector>

#include "grid/sample_coding.hpp"
#include "terrain/layout.hpp"
#include "terrain/result.hpp"

namespace terrain::detail {

/// Says what is wrong with a layout, if anything is.
Result<void> check_layout(const Layout& layout);

/// The layout of a rectangle of a world's samples, as a terrain of its own.
Layout layout_of(const Layout& world, const GridRect& samples);

/// The scalar type that a caller gave its coordinates in, which decides how they were rounded.
enum class Precision : std::uint8_t { single, full };

template <class Scalar>
constexpr Precision precision_of = sizeof(Scalar) == sizeof(float) ? Precision::single
                                                                   : Precision::full;

/// One horizontal axis of a grid.
struct Axis {
  Axis() = default;
  Axis(double first, double step, std::int32_t samples);

  /// A world coordinate in cells from the origin, and back.
  double to_cells(double coordinate) const { return (coordinate - origin) * per_unit; }
  double to_world(double in_cells) const { return origin + in_cells * spacing; }

  /// Whether a coordinate is on the map, counting whatever a border may round to.
  bool contains(double coordinate, Precision precision) const;

  /// Whether rounding a border to a float can move it by a cell.
  bool is_finer_than_floats() const;

  double origin = 0;
  double per_unit = 1;
  double length = 0;  ///< `cells`, as a double.
  double spacing = 1;
  std::int32_t cells = 0;
  /// Whether `to_cells` of a float is itself a float, as it is with the default placement.
  bool is_exact_in_floats = false;
};

/// The shape of a cell, as floats that SIMD code can load directly.
struct CellShape {
  CellShape() = default;
  CellShape(const Axis& x, const Axis& y);

  float spacing_x = 1;
  float spacing_y = 1;
  float per_unit_x = 1;
  float per_unit_y = 1;
  float diagonal = 1;  ///< Its length.
  float per_diagonal = 1;
  float diagonal_x = 1;  ///< The main diagonal's direction, as a unit vector.
  float diagonal_y = 0;
};

/// What turns a difference of sample values along each axis into a slope.
struct SlopeScale {
  float x = 1;
  float y = 1;
};

/// A triangle's true slope, along x and at right angles to it.
struct Slopes {
  float x = 0;
  float y = 0;
};

/// Whether lengths that are this many times the true ones still count as true.
inline bool is_true_scale(double ratio) {
  constexpr double greatest_error = 0.01;  // The 1% that `Units::uniform` promises.
  return ratio >= 1 - greatest_error && ratio <= 1 + greatest_error;
}

inline bool has_true_slopes(const Layout& layout) {
  return layout.units != Units::unknown &&
         (layout.units != Units::stretched || layout.georeference != nullptr);
}

/// Whether one slope scale does not serve even a row, so that `stretched_slopes` must.
bool has_varying_stretch(const Layout& layout);
/// The true slopes in a cell of such a map, from those in its own units.
Slopes stretched_slopes(const Layout& layout, std::int32_t column, std::int32_t row, Slopes own);

/// The slope scale of a whole map. It leaves out degrees, and a stretch that varies.
SlopeScale uniform_slope_scale(const Layout& layout);

/// The slope scale of each row of cells on a map in degrees, taken at the row's middle latitude.
std::vector<SlopeScale> slope_scales_by_latitude(const Layout& layout);

}  // namespace terrain::detail
