// What a map's units mean for queries: which are answered, and how a longitude is read.
#include <cmath>

#include "base/guarded.hpp"
#include "base/option_names.hpp"
#include "grid/placement.hpp"
#include "terrain/georeference.hpp"

namespace terrain {
namespace {

std::string why_not_uniform(const Layout& layout) {
  if (layout.units == Units::degrees) {
    return "the map is in degrees";
  }
  const Georeference& place = *layout.georeference;
  if (place.ground_unit.is_angle) {
    return "the map's unit is the " + place.ground_unit.name;
  }
  if (!detail::is_true_scale(place.ground_unit.metres / place.height_unit.metres)) {
    return "the map's unit is the " + place.ground_unit.name + " along the ground and the " +
           place.height_unit.name + " for heights";
  }
  return "the map's system, " + place.system_name + ", stretches its ground by more than 1%";
}

}  // namespace

bool operator==(const std::shared_ptr<const Georeference>& one,
                const std::shared_ptr<const Georeference>& other) noexcept {
  return one.get() == other.get() || (one && other && *one == *other);
}

double wrap_longitude(const Layout& layout, double x) noexcept {
  constexpr double full_turn = 360;
  constexpr double greatest_longitude = 1e6;
  if (layout.units != Units::degrees || !(std::abs(x) <= greatest_longitude)) {
    return x;
  }
  const double middle = layout.origin_x + (layout.columns - 1) / 2.0 * layout.spacing_x;
  return x - full_turn * std::floor((x - middle) / full_turn + 0.5);
}

Result<void> check_slopes(const Layout& layout) noexcept {
  return detail::guarded([&]() -> Result<void> {
    if (detail::has_true_slopes(layout)) {
      return {};
    }
    const bool names_a_system = layout.georeference && !layout.georeference->system_name.empty();
    if (names_a_system && layout.georeference->ground_unit.name.empty()) {
      return detail::error_of(ErrorCode::bad_data,
                              "the map's coordinate system is not in PROJ's database, or proj.db "
                              "cannot be found; update PROJ, or define the system with ",
                              detail::option::crs);
    }
    if (names_a_system) {
      return detail::error_of(
          ErrorCode::bad_data, "the map's heights are in \"", layout.georeference->height_unit.name,
          "\", which is no known length upwards; bring them to the unit of its ground with ",
          with_value(detail::option::height_scale), ", which is negative for depths");
    }
    return detail::error_of(
        ErrorCode::bad_data,
        "the map states no coordinate system, and its coordinates may be degrees; name "
        "the system with ",
        detail::option::crs, ", such as EPSG:4326, or local if they are lengths");
  });
}

Result<void> check_shapes(const Layout& layout) noexcept {
  return detail::guarded([&]() -> Result<void> {
    if (layout.units == Units::uniform || !detail::has_true_slopes(layout)) {
      return check_slopes(layout);
    }
    return detail::error_of(ErrorCode::bad_data, why_not_uniform(layout), "; ",
                            detail::option::metric, " gives it metres on all three axes");
  });
}

}  // namespace terrain
