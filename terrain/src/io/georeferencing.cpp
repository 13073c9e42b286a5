#include "io/georeferencing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/option_names.hpp"
#include "base/point.hpp"
#include "geometry/trigonometry.hpp"
#include "gis/systems.hpp"
#include "grid/placement.hpp"
#include "grid/rectangles.hpp"
#include "io/refusal.hpp"
#include "terrain/coordinates.hpp"

namespace terrain::detail {
namespace {

bool is_degree(const Unit& unit) { return unit.name == "degree"; }

/// For a map that states no system. One that starts at 0,0 is taken for a local survey, unless its
/// cells would be under a centimetre.
bool may_be_degrees(const Layout& layout) {
  const double south = mirror_if_y_up(layout, layout.origin_y);
  const double width = layout.columns * layout.spacing_x;
  const double north = south + (layout.rows - 1) * layout.spacing_y;
  const double slack = layout.spacing_y / 2;  // Headers round their numbers.
  const bool is_on_globe = layout.origin_x >= -180 - slack && layout.origin_x <= 360 &&
                           width <= 360 + 2 * layout.spacing_x && south >= -90 - slack &&
                           north <= 90 + slack;
  const bool starts_at_zero =
      std::abs(layout.origin_x) <= layout.spacing_x && std::abs(south) <= layout.spacing_y;
  const bool circles_globe = south < 0 && width >= 360 - slack;
  return is_on_globe &&
         (layout.spacing_y < 0.01 || (layout.spacing_y < 1 && !starts_at_zero) || circles_globe);
}

/// In metres from the planet's centre, so that neither a pole nor the date line is a special case.
Point<double> in_space(const Ellipsoid& planet, double longitude, double latitude) {
  const auto cosine = [](double angle) { return cos_degrees(std::remainder(angle, 360)); };
  const double sine = cosine(latitude - 90);
  const double radius =
      planet.equatorial_radius / std::sqrt(1 - planet.eccentricity_squared * sine * sine);
  const double from_axis = radius * cosine(latitude);
  return {from_axis * cosine(longitude), from_axis * cosine(longitude - 90),
          radius * (1 - planet.eccentricity_squared) * sine};
}

bool is_known(GroundStep step) { return step.x > 0 && step.y > 0; }

/// Measures how a map's axes lie on its planet, by small moves along them.
class GroundMeter {
 public:
  GroundMeter(const Layout& layout, const Georeference& place) : place_(place) {
    if (!is_degree(place.ground_unit)) {
      projection_ = Transformer::projection_of(place.system);
      is_flat_ = !projection_;
    }
    // Slopes are wanted in the middles of cells, and a sample may stand on a pole.
    const auto inset = [](std::int32_t samples) { return samples > 2 ? 0.5 : 0.25; };
    extent_ = {layout.origin_x + inset(layout.columns) * layout.spacing_x,
               layout.origin_y + inset(layout.rows) * layout.spacing_y,
               layout.origin_x + (layout.columns - 1 - inset(layout.columns)) * layout.spacing_x,
               layout.origin_y + (layout.rows - 1 - inset(layout.rows)) * layout.spacing_y};
  }

  Stretch measure(std::int32_t count) {
    if (is_flat_) {
      const auto metres = static_cast<float>(place_.ground_unit.metres);
      return {extent_, 1, 1, {{metres, metres}}};
    }
    Stretch stretch = {extent_, count, count, {}};
    for_each_in({0, 0, count, count}, [&](std::int32_t column, std::int32_t row) {
      const double across = column / (count - 1.0);
      const double along = row / (count - 1.0);
      stretch.steps.push_back(step_at(std::lerp(extent_.min_x, extent_.max_x, across),
                                      std::lerp(extent_.min_y, extent_.max_y, along),
                                      across < 0.5 ? 1 : -1, along < 0.5 ? 1 : -1));
    });
    fill_gaps(stretch);
    return stretch;
  }

 private:
  /// The moves go towards the middle of the map, as the signs say. NaN off the planet.
  GroundStep step_at(double x, double y, double sign_x, double sign_y) {
    // Either is about 10⁻⁵ of the planet's radius: far above PROJ's rounding, and far below the
    // curvature.
    constexpr double move_in_degrees = 0x1p-11;
    constexpr double move_in_radii = 1e-5;
    const Unit& unit = place_.ground_unit;
    const double move = unit.is_angle
                            ? move_in_degrees
                            : move_in_radii * place_.ellipsoid.equatorial_radius / unit.metres;
    std::array<double, 3> xs = {x, x + sign_x * move, x};
    std::array<double, 3> ys = {y, y, y + sign_y * move};
    for (std::size_t index = 0; index < xs.size(); ++index) {
      xs[index] = place_.x.to_system(xs[index]);
      ys[index] = place_.y.to_system(ys[index]);
    }
    if (projection_) {
      projection_->apply(Direction::backward, xs, ys);
    }
    const auto point = [&](std::size_t index) {
      return in_space(place_.ellipsoid, xs[index], ys[index]);
    };
    const Point<double> along_x = (point(1) - point(0)) * (sign_x / move);
    const Point<double> along_y = (point(2) - point(0)) * (sign_y / move);
    const double skew = dot(along_x, along_y) / length(along_x);
    return {static_cast<float>(length(along_x)),
            static_cast<float>(std::sqrt(dot(along_y, along_y) - skew * skew)),
            static_cast<float>(skew)};
  }

  /// The corners of a world map may be off the planet. They take after their neighbours.
  void fill_gaps(Stretch& stretch) const {
    std::vector<GroundStep>& steps = stretch.steps;
    if (std::ranges::none_of(steps, is_known)) {
      refuse_data("its coordinates are nowhere in its system, ", place_.system_name,
                  "; name the right one with ", with_value(option::crs));
    }
    const GridRect all = {0, 0, stretch.columns, stretch.rows};
    while (!std::ranges::all_of(steps, is_known)) {
      const std::vector<GroundStep> before = steps;
      for_each_in(all, [&](std::int32_t column, std::int32_t row) {
        GroundStep& step = rows_of(steps.data(), all)[row][column];
        for_each_in(intersection({column - 1, row - 1, 3, 3}, all), [&](int across, int down) {
          step = is_known(step) ? step : rows_of(before.data(), all)[down][across];
        });
      });
    }
  }

  const Georeference& place_;
  Extent extent_;
  bool is_flat_ = false;
  std::optional<Transformer> projection_;
};

/// Whether two ground steps give the same slopes, to a hundredth of a degree.
bool are_alike(GroundStep one, GroundStep other) {
  constexpr float tolerance = 3e-4F;  // Relative.
  return std::abs(one.x - other.x) <= tolerance * one.x &&
         std::abs(one.y - other.y) <= tolerance * one.y &&
         std::abs(one.skew - other.skew) <= tolerance * one.y;
}

/// Whether every other place would do, with blends for those between.
bool is_fine_enough(const Stretch& stretch) {
  const GridRect all = {0, 0, stretch.columns, stretch.rows};
  const Rows<const GroundStep> steps = rows_of(stretch.steps.data(), all);
  bool is_fine = true;
  for_each_in(all, [&](std::int32_t column, std::int32_t row) {
    const GroundStep before = steps[row - row % 2][column - column % 2];
    const GroundStep after = steps[row + row % 2][column + column % 2];
    const GroundStep blend = {(before.x + after.x) / 2, (before.y + after.y) / 2,
                              (before.skew + after.skew) / 2};
    is_fine = is_fine && are_alike(steps[row][column], blend);
  });
  return is_fine;
}

/// In the heights' unit, at as few places as will do. Nothing if the map is true to 1%.
std::optional<Stretch> stretch_of(const Layout& layout, const Georeference& place) {
  constexpr std::int32_t fewest_places = 9;
  constexpr std::int32_t most_places = 129;  // Enough for the whole world in Web Mercator.
  const auto metres = static_cast<float>(place.ground_unit.metres);
  Stretch stretch = {{}, 1, 1, {{metres, metres}}};
  if (!place.system.empty()) {
    GroundMeter meter(layout, place);
    stretch = meter.measure(fewest_places);
    while (!is_true_to(stretch, place.height_unit.metres) && !is_fine_enough(stretch) &&
           stretch.columns < most_places) {
      stretch = meter.measure(2 * stretch.columns - 1);
    }
  }
  if (is_true_to(stretch, place.height_unit.metres)) {
    return std::nullopt;
  }
  const GroundStep middle = stretch.steps[stretch.steps.size() / 2];
  if (std::ranges::all_of(stretch.steps,
                          [&](GroundStep step) { return are_alike(step, middle); })) {
    // With no skew to speak of, queries are as fast as on any other map.
    const GroundStep square = {middle.x, middle.y};
    stretch = {stretch.extent, 1, 1, {are_alike(middle, square) ? square : middle}};
  }
  const auto per_metre = static_cast<float>(1 / place.height_unit.metres);
  for (GroundStep& step : stretch.steps) {
    step = {step.x * per_metre, step.y * per_metre, step.skew * per_metre};
  }
  return stretch;
}

/// With `crs`, a spacing and an origin are in that system, and say where the map is.
void place_in_system(Layout& layout, const LoadOptions& options) {
  Georeference place = layout.georeference ? *layout.georeference : georeference_in(*options.crs);
  if (!layout.georeference) {
    if (!place.system.empty() && !(options.spacing && options.origin)) {
      refuse_option("the file does not say where it lies, so ", option::crs, " needs ",
                    with_value(option::spacing), " and the south-western sample's ",
                    with_value(option::origin));
    }
    place.y.scale = layout.up == UpAxis::y ? -1 : 1;
    if (options.encoding || place.height_unit.name.empty()) {
      place.height_unit = options.encoding ? Unit{"metre"} : height_unit_for(place.ground_unit);
    }
  }
  const Origin own = layout.georeference
                         ? Origin{layout.origin_x, mirror_if_y_up(layout, layout.origin_y)}
                         : Origin{};
  const Spacing spacing = options.spacing.value_or(Spacing(layout.spacing_x, layout.spacing_y));
  layout.spacing_x = spacing.x;
  layout.spacing_y = spacing.y;
  layout.origin_x = options.origin.value_or(own).x;
  layout.origin_y = mirror_if_y_up(layout, options.origin.value_or(own).y);
  settle_units(layout, std::move(place));
}

/// The spacing is in the heights' unit, whatever the map's was.
void respace(Layout& layout, Spacing spacing) {
  Georeference place = *layout.georeference;
  constexpr double least_metres_per_degree = 1000;  // On any planet that has been mapped in them.
  const bool was_angle =
      place.ground_unit.is_angle ||
      (layout.units == Units::unknown && spacing.y > least_metres_per_degree * layout.spacing_y);
  const Origin south_west =
      was_angle ? Origin{} : Origin{layout.origin_x, mirror_if_y_up(layout, layout.origin_y)};
  Layout respaced = layout;
  respaced.spacing_y = spacing.y;
  move_grid(layout, place, spacing, {south_west.x, mirror_if_y_up(respaced, south_west.y)});
  place.ground_unit = place.height_unit;
  place.stretch = {};
  layout.units = Units::uniform;
  layout.georeference = std::make_shared<Georeference>(std::move(place));
}

}  // namespace

double mirror_if_y_up(const Layout& layout, double origin_y) {
  return layout.up == UpAxis::y ? -(origin_y + (layout.rows - 1) * layout.spacing_y) : origin_y;
}

Georeference georeference_in(const std::string& system) {
  Georeference place;
  if (system == wgs84) {
    place.system = system;
    place.system_name = "WGS 84 (EPSG:4326)";
    place.ground_unit = {.name = "degree", .is_angle = true};
  } else if (system == local_system) {
    place.system_name = system;
    place.ground_unit = {"metre"};
  } else if (!system.empty()) {
    place = describe_system(system);
  }
  return place;
}

Georeference georeference_of(const Layout& layout) {
  if (layout.units != Units::degrees ||
      (layout.georeference && !layout.georeference->system.empty())) {
    return layout.georeference ? *layout.georeference : Georeference();
  }
  Georeference place = georeference_in(std::string(wgs84));
  place.y.scale = layout.up == UpAxis::y ? -1 : 1;
  place.pixel_is_area = layout.georeference && layout.georeference->pixel_is_area;
  return place;
}

Unit height_unit_for(const Unit& ground) { return {"", ground.is_angle ? 1 : ground.metres}; }

void settle_units(Layout& layout, Georeference place) {
  place.stretch = {};
  if (layout.units == Units::unknown && !place.system_name.empty()) {
    // The file's system or its unit of height is not understood, wherever the map lies.
  } else if (place.ground_unit.name.empty()) {
    layout.units = may_be_degrees(layout) ? Units::unknown : Units::uniform;
  } else if (is_degree(place.ground_unit)) {
    layout.units = Units::degrees;
  } else {
    value_or_refuse(check_layout({layout.columns, layout.rows, layout.spacing_x, layout.spacing_y,
                                  layout.origin_x, layout.origin_y}));
    std::optional<Stretch> stretch = stretch_of(layout, place);
    layout.units = stretch ? Units::stretched : Units::uniform;
    place.stretch = std::move(stretch).value_or(Stretch());
  }
  layout.georeference = std::make_shared<Georeference>(std::move(place));
}

Stretch measure_ground(const Layout& layout, const Georeference& place, std::int32_t count) {
  return GroundMeter(layout, place).measure(count);
}

bool is_true_to(const Stretch& stretch, Spacing unit) {
  return std::ranges::all_of(stretch.steps, [&](GroundStep step) {
    // The singular values of the matrix whose columns are the two steps.
    const double x = step.x / unit.x;
    const double y = step.y / unit.y;
    const double skew = step.skew / unit.y;
    const double sum = std::sqrt((x + y) * (x + y) + skew * skew);
    const double difference = std::sqrt((x - y) * (x - y) + skew * skew);
    return is_true_scale((sum + difference) / 2) && is_true_scale((sum - difference) / 2);
  });
}

void move_grid(Layout& layout, Georeference& place, Spacing spacing, Origin origin) {
  const auto move = [](AxisMapping& axis, double& step, double& first, double new_step,
                       double new_first) {
    const double ratio = step / new_step;
    axis = {axis.offset + axis.scale * (first - new_first * ratio), axis.scale * ratio};
    step = new_step;
    first = new_first;
  };
  Extent& stretched = place.stretch.extent;
  stretched = {stretched.min_x + (origin.x - layout.origin_x),
               stretched.min_y + (origin.y - layout.origin_y),
               stretched.max_x + (origin.x - layout.origin_x),
               stretched.max_y + (origin.y - layout.origin_y)};
  move(place.x, layout.spacing_x, layout.origin_x, spacing.x, origin.x);
  move(place.y, layout.spacing_y, layout.origin_y, spacing.y, origin.y);
}

void place_as_asked(Layout& layout, const LoadOptions& options) {
  if (options.crs) {
    if (!layout.georeference || options.spacing || options.origin) {
      place_in_system(layout, options);
    }
    return;
  }
  if (layout.georeference && options.spacing) {
    respace(layout, *options.spacing);
  }
  if (!options.origin) {
    return;
  }
  // Degrees cannot be moved without changing their lengths, so there an origin is a correction.
  if (layout.georeference && layout.units != Units::degrees) {
    Georeference place = *layout.georeference;
    move_grid(layout, place, {layout.spacing_x, layout.spacing_y}, *options.origin);
    layout.georeference = std::make_shared<Georeference>(std::move(place));
  }
  layout.origin_x = options.origin->x;
  layout.origin_y = options.origin->y;
}

}  // namespace terrain::detail
