// The rule by which a map's answers are right or refused, and the options that move a map.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "terrain/georeference.hpp"
#include "terrain/load.hpp"

namespace terrain::detail {

/// The option `crs` has this for a plane in metres that is on no planet.
inline constexpr std::string_view local_system = "local";

/// A system's name, units and ellipsoid. WGS 84 and `local_system` need no PROJ.
Georeference georeference_in(const std::string& system);

/// A layout's own, or else what its units and its up axis imply.
Georeference georeference_of(const Layout& layout);

/// The unit of heights that are known to match the ground: metres, if that is in degrees.
Unit height_unit_for(const Unit& ground);

/// Gives `layout` this georeference, and works out its `Units` and its stretch.
void settle_units(Layout& layout, Georeference place);

/// The ground steps in metres, at `count` × `count` places across a map whose system is known.
Stretch measure_ground(const Layout& layout, const Georeference& place, std::int32_t count);

/// Whether every length on the ground is true to 1%, if a unit along each axis is taken for this.
bool is_true_to(const Stretch& stretch, Spacing unit);

/// The same samples with another spacing and origin, and still in their place on the planet.
void move_grid(Layout& layout, Georeference& place, Spacing spacing, Origin origin);

/// Applies the options `spacing` and `origin` to a georeferenced map, or `crs` to one that is not.
void place_as_asked(Layout& layout, const LoadOptions& options);

/// Turns an origin from the south-western sample in its system into row 0, or back. With y up,
/// north is −z so that the map is not mirrored, and rows run along +z from the north.
double mirror_if_y_up(const Layout& layout, double origin_y);

}  // namespace terrain::detail
