// Long sight lines: over a curved planet, on maps in any known units, and with their clearance.
//
// Seen from the map, whose sea is level, a straight line of light sags between its ends. At the
// distances a and b from them it is curvature·a·b/2 lower than their chord. Distances are as
// `step_length` measures them at `from`, and the line's track is straight on the map's grid.
#pragma once

#include "terrain/casts.hpp"

namespace terrain {

/// The share of the Earth's curve that light follows in a standard atmosphere.
inline constexpr double standard_refraction = 1.0 / 7;

/// (1 − refraction) / the radius of the map's planet, in the unit of `step_length`. A map with no
/// georeference is taken to be in metres, on the Earth.
double planet_curvature(const Layout& layout, double refraction) noexcept;
/// With standard refraction on the Earth, and with none on any other body.
double planet_curvature(const Layout& layout) noexcept;

/// `line_of_sight` with a curvature, which must not be negative. With 0 the two agree. It is also
/// answered on maps in degrees and on stretched ones.
Sight curved_line_of_sight(const Terrain& terrain, AnyPosition from, AnyPosition to,
                           double curvature) noexcept;
BatchResult curved_lines_of_sight(const Terrain& terrain, Strided<const Vec3d> froms,
                                  Strided<const Vec3d> tos, double curvature,
                                  Strided<Sight> sights) noexcept;

/// The least height of that line over the ground, its ends included: negative if it passes through
/// the ground. A miss is `outside` if an end is, and else `not_loaded` or `hole` if it crosses one.
Answer<double> sight_clearance(const Terrain& terrain, AnyPosition from, AnyPosition to,
                               double curvature = 0) noexcept;

// These two tell what a `clear` cast is worth. Both see the segment from above.

/// Whether any of it is over the map.
bool passes_over_map(const Terrain& terrain, AnyPosition from, AnyPosition to) noexcept;
/// `outside` if none is, `not_loaded` or `hole` if it crosses one, and otherwise `ok`. On a map
/// that may have those, it reads all the samples on the way, and so takes longer than a cast.
Status ground_along(const Terrain& terrain, AnyPosition from, AnyPosition to) noexcept;

}  // namespace terrain
