#include "grid/placement.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <string>

#include "base/guarded.hpp"
#include "geometry/trigonometry.hpp"
#include "terrain/georeference.hpp"

namespace terrain::detail {
namespace {

constexpr std::int32_t most_cells_a_side = 1 << 30;
constexpr double greatest_origin = 1e15;

bool within(double value, double limit) { return value >= -limit && value <= limit; }

bool is_power_of_two(double value) { return std::bit_cast<std::uint64_t>(value) << 12U == 0; }

bool is_float(double value) { return static_cast<float>(value) == value; }

bool is_positive(double value) { return value > 0 && std::isfinite(value); }

bool is_sound(const Stretch& stretch) {
  const auto is_finite = [](GroundStep step) {
    return is_positive(step.x) && is_positive(step.y) && std::isfinite(step.skew);
  };
  const Extent& extent = stretch.extent;
  return stretch.columns > 0 && stretch.rows > 0 &&
         stretch.steps.size() == std::uint64_t{1} * stretch.columns * stretch.rows &&
         std::ranges::all_of(stretch.steps, is_finite) &&
         (stretch.steps.size() == 1 ||
          (is_positive(extent.max_x - extent.min_x) && is_positive(extent.max_y - extent.min_y)));
}

bool is_sound(const Georeference& place, Units units) {
  return is_positive(place.ground_unit.metres) && is_positive(place.height_unit.metres) &&
         is_positive(place.ellipsoid.equatorial_radius) &&
         place.ellipsoid.eccentricity_squared >= 0 && place.ellipsoid.eccentricity_squared < 1 &&
         is_positive(std::abs(place.x.scale)) && is_positive(std::abs(place.y.scale)) &&
         std::isfinite(place.x.offset + place.y.offset) &&
         (units != Units::stretched || is_sound(place.stretch));
}

/// The two of `count` evenly spaced places that a coordinate lies between.
struct Between {
  Between(double coordinate, double first, double last, std::int32_t count) {
    const double place = std::clamp((coordinate - first) / (last - first), 0.0, 1.0) * (count - 1);
    before = static_cast<std::size_t>(place);
    after = std::min(before + 1, static_cast<std::size_t>(count - 1));
    share = static_cast<float>(place - static_cast<double>(before));
  }

  GroundStep blend(GroundStep from, GroundStep to) const {
    return {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y),
            from.skew + share * (to.skew - from.skew)};
  }

  std::size_t before = 0;
  std::size_t after = 0;
  float share = 0;
};

GroundStep step_at(const Stretch& stretch, double at_x, double at_y) {
  if (stretch.steps.size() == 1) {
    return stretch.steps.front();
  }
  const Between x(at_x, stretch.extent.min_x, stretch.extent.max_x, stretch.columns);
  const Between y(at_y, stretch.extent.min_y, stretch.extent.max_y, stretch.rows);
  const auto along = [&](std::size_t line) {
    const GroundStep* const start = &stretch.steps[line * stretch.columns];
    return x.blend(start[x.before], start[x.after]);
  };
  return y.blend(along(y.before), along(y.after));
}

/// Towards the east, and towards the north.
std::pair<double, double> metres_per_degree(const Layout& layout, double latitude) {
  const auto [radius, eccentricity_squared] =
      layout.georeference ? layout.georeference->ellipsoid : Ellipsoid();
  const double cosine = cos_degrees(latitude);
  const double flattening = 1 - eccentricity_squared * (1 - cosine * cosine);
  const double across = radius * std::numbers::pi / 180 / std::sqrt(flattening);
  return {across * cosine, across * (1 - eccentricity_squared) / flattening};
}

}  // namespace

Result<void> check_layout(const Layout& layout) {
  const std::string size = std::to_string(layout.columns) + "x" + std::to_string(layout.rows);
  if (layout.columns < 2 || layout.rows < 2) {
    return invalid_argument("a map of " + size + " samples has no cell; it needs at least 2x2");
  }
  if (layout.columns - 1 > most_cells_a_side || layout.rows - 1 > most_cells_a_side) {
    return Error{ErrorCode::too_large, "a map of " + size + " samples is over 2^30 cells a side"};
  }
  for (const double spacing : {layout.spacing_x, layout.spacing_y}) {
    if (!(spacing >= 1 / greatest_length && spacing <= greatest_length)) {
      return invalid_argument("the spacing is " + text_of(spacing) +
                              "; it must be a positive, finite number from 1e-9 to 1e9");
    }
  }
  for (const double origin : {layout.origin_x, layout.origin_y}) {
    if (!within(origin, greatest_origin)) {
      return invalid_argument("the origin is at " + text_of(origin) +
                              "; it must be finite, within 1e15 of zero");
    }
  }
  if (!within(layout.height_scale, greatest_length)) {
    return invalid_argument("the height scale is " + text_of(layout.height_scale) +
                            "; it must be finite, within 1e9 of zero");
  }
  if (!within(layout.height_offset, greatest_length)) {
    return invalid_argument("the height offset is " + text_of(layout.height_offset) +
                            "; it must be finite, within 1e9 of zero");
  }
  if (layout.diagonal > Diagonal::rows || layout.up > UpAxis::y || layout.units > Units::unknown) {
    return invalid_argument("the diagonal, the up axis or the units is none of the named values");
  }
  if (layout.georeference && !is_sound(*layout.georeference, layout.units)) {
    return invalid_argument(
        "the georeference has a unit, an ellipsoid, an axis or a stretch that makes no sense");
  }
  if (layout.units == Units::degrees) {
    for (const double row : {0.5, layout.rows - 1.5}) {
      const double latitude = layout.origin_y + row * layout.spacing_y;
      if (!(std::abs(latitude) < 90)) {
        return invalid_argument("a map in degrees has cells at latitude " + text_of(latitude) +
                                ", past the pole");
      }
    }
  }
  return {};
}

Layout layout_of(const Layout& world, const GridRect& samples) {
  Layout part = world;
  part.columns = samples.columns;
  part.rows = samples.rows;
  part.origin_x += samples.column * world.spacing_x;
  part.origin_y += samples.row * world.spacing_y;
  return part;
}

Axis::Axis(double first, double step, std::int32_t samples)
    : origin(first),
      per_unit(1 / step),
      length(samples - 1),
      spacing(step),
      cells(samples - 1),
      is_exact_in_floats(first == 0 && step <= 1 && is_power_of_two(step)) {}

bool Axis::contains(double coordinate, Precision precision) const {
  double first = origin;
  double last = to_world(length);
  if (precision == Precision::single) {
    first = static_cast<float>(first);
    last = static_cast<float>(last);
  } else if (!is_float(origin) || !is_float(spacing)) {
    // Three cells of 0.3 end at 0.8999999999999999, and whoever types 0.9 means that border.
    constexpr double two_double_steps = 0x1p-51;  // Relative: a product and a sum were rounded.
    const double rounding = two_double_steps * std::max(std::abs(first), std::abs(last));
    first -= rounding;
    last += rounding;
  }
  return cells > 0 && coordinate >= first && coordinate <= last;
}

bool Axis::is_finer_than_floats() const {
  return double{std::numeric_limits<float>::epsilon()} *
             std::max(std::abs(origin), std::abs(to_world(length))) >
         spacing;
}

CellShape::CellShape(const Axis& x, const Axis& y)
    : spacing_x(static_cast<float>(x.spacing)),
      spacing_y(static_cast<float>(y.spacing)),
      per_unit_x(static_cast<float>(x.per_unit)),
      per_unit_y(static_cast<float>(y.per_unit)),
      diagonal(static_cast<float>(std::sqrt(x.spacing * x.spacing + y.spacing * y.spacing))),
      per_diagonal(1 / diagonal),
      diagonal_x(spacing_x / diagonal),
      diagonal_y(spacing_y / diagonal) {}

bool has_varying_stretch(const Layout& layout) {
  if (layout.units != Units::stretched || !layout.georeference) {
    return false;
  }
  const std::vector<GroundStep>& steps = layout.georeference->stretch.steps;
  return steps.size() > 1 || steps.front().skew != 0;
}

Slopes stretched_slopes(const Layout& layout, std::int32_t column, std::int32_t row, Slopes own) {
  const GroundStep step =
      step_at(layout.georeference->stretch, layout.origin_x + (column + 0.5) * layout.spacing_x,
              layout.origin_y + (row + 0.5) * layout.spacing_y);
  const float along_x = own.x / step.x;
  return {along_x, (own.y - step.skew * along_x) / step.y};
}

SlopeScale uniform_slope_scale(const Layout& layout) {
  const bool is_even =
      layout.units == Units::stretched && layout.georeference && !has_varying_stretch(layout);
  const GroundStep step = is_even ? layout.georeference->stretch.steps.front() : GroundStep();
  return {static_cast<float>(layout.height_scale / (layout.spacing_x * step.x)),
          static_cast<float>(layout.height_scale / (layout.spacing_y * step.y))};
}

std::vector<SlopeScale> slope_scales_by_latitude(const Layout& layout) {
  const Georeference* const place = layout.georeference.get();
  const double metres_per_step =
      layout.height_scale * (place != nullptr ? place->height_unit.metres : 1);

  std::vector<SlopeScale> scales(static_cast<std::size_t>(layout.rows - 1));
  for (std::size_t row = 0; row < scales.size(); ++row) {
    const auto [east, north] = metres_per_degree(
        layout, layout.origin_y + (static_cast<double>(row) + 0.5) * layout.spacing_y);
    scales[row] = {static_cast<float>(metres_per_step / (layout.spacing_x * east)),
                   static_cast<float>(metres_per_step / (layout.spacing_y * north))};
  }
  return scales;
}

}  // namespace terrain::detail

double terrain::step_length(const Layout& layout, double x, double y, double dx,
                            double dy) noexcept {
  if (!detail::has_true_slopes(layout) || !std::isfinite(x + y)) {
    return no_number;
  }
  if (layout.units == Units::degrees) {
    const auto [east, north] = detail::metres_per_degree(layout, std::clamp(y, -90.0, 90.0));
    dx *= east;
    dy *= north;
  } else if (layout.units == Units::stretched) {
    const GroundStep step = detail::step_at(layout.georeference->stretch, x, y);
    const double metres = layout.georeference->height_unit.metres;
    dx = (dx * step.x + dy * step.skew) * metres;
    dy *= step.y * metres;
  }
  return std::sqrt(dx * dx + dy * dy);
}
