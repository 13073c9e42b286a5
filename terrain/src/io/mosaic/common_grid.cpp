#include "io/mosaic/common_grid.hpp"

#include <algorithm>
#include <cmath>

#include "base/option_names.hpp"
#include "gis/systems.hpp"
#include "grid/sample_coding.hpp"
#include "io/georeferencing.hpp"
#include "io/mosaic/resampler.hpp"
#include "io/refusal.hpp"
#include "terrain/coordinates.hpp"

namespace terrain::detail {
namespace {

/// Across a map and along it. An odd number has one in the middle.
constexpr std::int32_t measured_places = 9;

/// The side of a square as large as a cell, in metres.
double cell_size(const Layout& layout) {
  const Stretch ground = measure_ground(layout, *layout.georeference, measured_places);
  const GroundStep middle = ground.steps[ground.steps.size() / 2];
  return std::sqrt(middle.x * layout.spacing_x * middle.y * layout.spacing_y);
}

/// The earlier map, unless a later one is plainly finer.
const Layout& finest_of(const std::vector<SourcePointer>& maps) {
  constexpr double plainly_finer = 0.9;
  const Layout* finest = &maps.front()->header.layout;
  for (const SourcePointer& map : std::span(maps).subspan(1)) {
    const Layout& layout = map->header.layout;
    // Cells in degrees shrink towards the poles, which makes a map no finer.
    const bool is_finer = layout.units == Units::degrees && finest->units == Units::degrees
                              ? layout.spacing_x * layout.spacing_y <
                                    plainly_finer * finest->spacing_x * finest->spacing_y
                              : cell_size(layout) < plainly_finer * cell_size(*finest);
    finest = is_finer ? &layout : finest;
  }
  return *finest;
}

/// The samples of `grid`, continued without end, that the maps need.
Layout cropped_to(const std::vector<SourcePointer>& maps, Layout grid) {
  Extent all = {infinity, infinity, -infinity, -infinity};
  for (const SourcePointer& map : maps) {
    const Extent own = extent_on(grid, map->header.layout);
    all = {std::min(all.min_x, own.min_x), std::min(all.min_y, own.min_y),
           std::max(all.max_x, own.max_x), std::max(all.max_y, own.max_y)};
  }
  const auto crop = [](double low, double high, double spacing, double& origin) {
    constexpr double rounding = 0.01;  // Of a cell.
    const double first = std::ceil((low - origin) / spacing - rounding);
    const double count = std::floor((high - origin) / spacing + rounding) - first + 1;
    if (!(count >= 1 && count <= 1 << 29)) {
      refuse(ErrorCode::too_large, "the ground spreads too far to lie on one grid");
    }
    origin += first * spacing;
    return std::max(2, static_cast<std::int32_t>(count));
  };
  grid.columns = crop(all.min_x, all.max_x, grid.spacing_x, grid.origin_x);
  grid.rows = crop(all.min_y, all.max_y, grid.spacing_y, grid.origin_y);
  return grid;
}

Layout common_layout(const std::vector<SourcePointer>& maps) {
  if (maps.size() == 1) {
    return maps.front()->header.layout;
  }
  Layout grid = cropped_to(maps, finest_of(maps));
  settle_units(grid, *grid.georeference);
  return grid;
}

SourcePointer onto(const Layout& grid, std::vector<SourcePointer> maps,
                   const LoadOptions& options) {
  return maps.size() == 1 ? std::move(maps.front())
                          : resampled(std::move(maps), grid, options.max_samples);
}

/// How a map gets metres with its samples as they are.
struct Rescaling {
  Spacing metres_per_unit;
  Origin zero;  ///< The place that becomes 0,0.
};

Origin middle_of(const Layout& layout) {
  return {layout.origin_x + (layout.columns - 1) * layout.spacing_x / 2,
          layout.origin_y + (layout.rows - 1) * layout.spacing_y / 2};
}

std::optional<Rescaling> find_rescaling(const Layout& layout) {
  const Georeference& place = *layout.georeference;
  if (place.system.empty()) {
    return Rescaling{place.ground_unit.metres, {}};
  }
  const Stretch ground = measure_ground(layout, place, measured_places);
  if (!place.ground_unit.is_angle && is_true_to(ground, place.ground_unit.metres)) {
    return Rescaling{place.ground_unit.metres,
                     {}};  // So eastings and northings stay what they are.
  }
  const auto middle = [&](float GroundStep::*axis) {
    const auto [least, most] = std::ranges::minmax(ground.steps, {}, axis);
    return (double{least.*axis} + most.*axis) / 2;
  };
  const Spacing scale(middle(&GroundStep::x), middle(&GroundStep::y));
  return is_true_to(ground, scale) ? std::optional(Rescaling{scale, middle_of(layout)})
                                   : std::nullopt;
}

void declare_metres(Layout& layout, Georeference place) {
  place.ground_unit = place.height_unit = {"metre"};
  place.stretch = {};
  layout.units = Units::uniform;
  layout.georeference = std::make_shared<Georeference>(std::move(place));
}

void rescale(Layout& layout, const Rescaling& how) {
  Georeference place = *layout.georeference;
  const Spacing scale = how.metres_per_unit;
  move_grid(layout, place, {layout.spacing_x * scale.x, layout.spacing_y * scale.y},
            {(layout.origin_x - how.zero.x) * scale.x, (layout.origin_y - how.zero.y) * scale.y});
  layout.height_scale *= place.height_unit.metres;
  layout.height_offset *= place.height_unit.metres;
  declare_metres(layout, std::move(place));
}

/// To three significant digits, so that last digits which differ between machines do not matter.
double rounded(double value) {
  double power = 1;
  while (value * power < 100) {
    power *= 10;
  }
  return std::round(value * power) / power;
}

Layout plane_for(const std::vector<SourcePointer>& maps, const Layout& common) {
  const std::string degrees = degrees_under(common.georeference->system);
  auto [longitude, latitude] = middle_of(common);
  static_cast<void>(value_or_refuse(CoordinateTransform::onto(common, degrees))
                        .backward({&longitude, 1}, {&latitude, 1}));
  constexpr double steps_per_degree = 1e4;
  Georeference place = georeference_in(
      local_plane(degrees, std::round(longitude * steps_per_degree) / steps_per_degree,
                  std::round(latitude * steps_per_degree) / steps_per_degree));
  place.y.scale = common.up == UpAxis::y ? -1 : 1;
  const double radius = place.ellipsoid.equatorial_radius;

  Layout plane = common;
  plane.spacing_x = plane.spacing_y = rounded(cell_size(finest_of(maps)));
  plane.origin_x = plane.origin_y = 0;
  declare_metres(plane, std::move(place));

  // At the distance d from where it touches, the plane stretches the ground by (d / 2R)².
  const double farthest_true = 0.2 * radius;
  for (const SourcePointer& map : maps) {
    const Extent extent = extent_on(plane, map->header.layout);
    if (!(std::hypot(std::max(-extent.min_x, extent.max_x),
                     std::max(-extent.min_y, extent.max_y)) <= farthest_true)) {
      refuse_data("the ground reaches more than ", std::round(farthest_true / 1000),
                  " km from its middle, so no plane is true to 1% over it; cut out a part for ",
                  option::metric);
    }
  }
  return cropped_to(maps, plane);
}

void require_units(const MapHeader& map, bool is_alone) {
  if (!map.layout.georeference) {
    refuse_in(map.name, ErrorCode::invalid_argument, option::metric,
              " needs a georeferenced map; for a picture give ", with_value(option::spacing),
              " and ", with_value(option::height_range), " in metres");
  }
  if (const Result<void> known = check_slopes(map.layout); !known) {
    refuse_in(map.name, known.error().code, known.error());
  }
  const Georeference& place = *map.layout.georeference;
  if (place.ground_unit.name.empty() || (place.system.empty() && !is_alone)) {
    refuse_in(map.name, ErrorCode::bad_data, option::metric,
              " needs the map's coordinate system, which it does not state; name it with ",
              with_value(option::crs));
  }
}

}  // namespace

SourcePointer on_one_grid(std::vector<SourcePointer> maps, const LoadOptions& options) {
  const Layout common = common_layout(maps);
  return onto(common, std::move(maps), options);
}

SourcePointer in_metres(std::vector<SourcePointer> maps, const LoadOptions& options) {
  for (const SourcePointer& map : maps) {
    require_units(map->header, maps.size() == 1);
  }
  const Layout common = common_layout(maps);
  if (const std::optional<Rescaling> rescaling = find_rescaling(common)) {
    SourcePointer map = onto(common, std::move(maps), options);
    rescale(map->header.layout, *rescaling);
    return map;
  }
  Layout plane = plane_for(maps, common);
  return resampled(std::move(maps), std::move(plane), options.max_samples);
}

}  // namespace terrain::detail
