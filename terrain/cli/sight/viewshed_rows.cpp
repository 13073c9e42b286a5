#include "sight/viewshed_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "failure.hpp"
#include "map_edge.hpp"
#include "points/given_point.hpp"
#include "terrain/surface.hpp"

namespace terrain::cli {
namespace {

/// Each band is swept from the observer again, so fewer are faster.
constexpr std::int32_t band_bytes = 1 << 26;
/// In cells. The sweep leaves what is this near to a missing tile to lines of sight, which are
/// slow.
constexpr double beside_missing_tile = 33;

/// A radius that reaches no neighbouring sample was meant in another unit, such as degrees.
void require_useful_radius(const Map& map, const Observer& observer) {
  const Layout& layout = map.layout();
  const double cell = std::min(step_length(layout, observer.x, observer.y, layout.spacing_x, 0),
                               step_length(layout, observer.x, observer.y, 0, layout.spacing_y));
  if (observer.radius >= cell) {
    return;
  }
  std::string unit = "metres on the ground";
  if (layout.units == Units::uniform) {
    const std::string name = layout.georeference ? layout.georeference->height_unit.name : "";
    unit = name.empty() ? "the map's unit" : "the map's unit, the " + name;
  }
  throw Failure(fmt::format("{}: --radius {} is less than one cell, which is {:.6g}; it is in {}",
                            map.path(), observer.radius, cell, unit),
                ExitStatus::bad_usage);
}

Observer observer_on(const Map& map, const Viewpoint& from, const SightOptions& sight) {
  map.require_true_slopes("a viewshed");
  double x = from.x;
  double y = from.y;
  place_on_map(map, from.system, {from.option, "--points-crs"}, x, y);
  const MapEdge edge(map, false);
  Observer observer = {edge.onto_x(x), edge.onto_y(y), sight.eye_on(map.layout())};
  observer.radius = sight.radius.value_or(observer.radius);

  const double cell = std::max(map.layout().spacing_x, map.layout().spacing_y);
  map.load_area({observer.x - cell, observer.y - cell, observer.x + cell, observer.y + cell},
                "the observer");
  const Status ground = height_at(map.terrain(), observer.x, observer.y).status();
  if (ground == Status::hole) {
    throw Failure(fmt::format("{}: the observer at {},{} is over a hole or void", map.path(),
                              from.x, from.y));
  }
  if (ground != Status::ok) {
    throw Failure(fmt::format("{}: the observer at {},{} {}", map.path(), from.x, from.y,
                              why_outside(map, from.system, from.x, from.y)));
  }
  require_useful_radius(map, observer);
  return observer;
}

}  // namespace

ViewshedRows::ViewshedRows(const Map& map, const Viewpoint& from, const SightOptions& sight)
    : map_(map),
      observer_(observer_on(map, from, sight)),
      options_{.target_height = sight.target.value_or(0), .curvature = sight.curvature_on(map)},
      in_view_(samples_in_view(map.terrain(), observer_)),
      widest_(std::max(in_view_.columns, in_view_.rows)),
      progress_("terrain") {}

std::span<const std::uint8_t> ViewshedRows::next() {
  const Layout& layout = map_.layout();
  const std::int32_t rows = std::clamp(band_bytes / layout.columns, 1, layout.rows - top_);
  band_.assign(std::size_t{1} * rows * layout.columns, visibility::hidden);
  const std::int32_t first_row = layout.row_zero_on_top ? top_ : layout.rows - top_ - rows;
  const std::int32_t near = std::max(first_row, in_view_.row);
  const std::int32_t far = std::min(first_row + rows, in_view_.row + in_view_.rows);
  if (near < far) {
    fill({in_view_.column, near, in_view_.columns, far - near});
  }
  top_ += rows;
  progress_.show_fraction(static_cast<double>(top_) / layout.rows);
  return band_;
}

bool ViewshedRows::is_beyond_radius(std::int32_t column, std::int32_t row) const {
  const Layout& layout = map_.layout();
  const std::int32_t on_map = layout.row_zero_on_top ? row : layout.rows - 1 - row;
  return std::isfinite(observer_.radius) &&
         step_length(layout, observer_.x, observer_.y,
                     layout.origin_x + column * layout.spacing_x - observer_.x,
                     layout.origin_y + on_map * layout.spacing_y - observer_.y) > observer_.radius;
}

bool ViewshedRows::load_wedge(const GridRect& samples) const {
  const Layout& layout = map_.layout();
  const double eye_column = (observer_.x - layout.origin_x) / layout.spacing_x;
  const double eye_row = (observer_.y - layout.origin_y) / layout.spacing_y;
  const double distance =
      std::max(std::abs(samples.column - eye_column), std::abs(samples.row - eye_row)) +
      std::max(samples.columns, samples.rows);
  // The wedge is the window as it shrinks towards the eye, by steps that the margin covers.
  const double stride = std::max(16.0, std::max(samples.columns, samples.rows) / 8.0);
  const double side_margin = beside_missing_tile + stride / 2;
  const int steps = static_cast<int>(distance / stride) + 1;
  const auto along = [](double eye, double end, double share, double margin, double first,
                        double count) {
    return std::clamp(std::lerp(eye, end, share) + margin,
                      std::min(first, eye) - beside_missing_tile,
                      std::max(first + count, eye) + beside_missing_tile);
  };
  std::vector<Extent> areas;
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    const auto x = [&](double end, double margin) {
      return layout.origin_x + layout.spacing_x * along(eye_column, end, share, margin,
                                                        in_view_.column, in_view_.columns);
    };
    const auto y = [&](double end, double margin) {
      return layout.origin_y +
             layout.spacing_y * along(eye_row, end, share, margin, in_view_.row, in_view_.rows);
    };
    areas.push_back({x(samples.column, -side_margin), y(samples.row, -side_margin),
                     x(samples.column + samples.columns, side_margin),
                     y(samples.row + samples.rows, side_margin)});
  }
  constexpr std::int32_t narrowest = 64;
  if (std::max(samples.columns, samples.rows) <= narrowest) {
    map_.load_areas(areas, "the viewshed", "a smaller --radius");
    return true;
  }
  return map_.try_load_areas(areas);
}

void ViewshedRows::fill(const GridRect& samples) {
  const std::int32_t side = std::max(samples.columns, samples.rows);
  if (side > widest_ || !load_wedge(samples)) {
    widest_ = std::min(widest_, side - 1);
    const auto [column, row, columns, rows] = samples;
    const bool is_wide = columns == side;
    fill({column, row, is_wide ? columns / 2 : columns, is_wide ? rows : rows / 2});
    fill(is_wide ? GridRect{column + columns / 2, row, columns - columns / 2, rows}
                 : GridRect{column, row + rows / 2, columns, rows - rows / 2});
    return;
  }
  window_.resize(std::size_t{1} * samples.columns * samples.rows);
  options_.window = samples;
  const ViewResult unknown = viewshed(map_.terrain(), observer_, window_, options_);
  if (!unknown || *unknown > 0) {
    throw Failure(fmt::format(
        "{}: {}", map_.path(),
        unknown ? "a tile that the viewshed needs did not load" : unknown.error().message));
  }
  const Layout& layout = map_.layout();
  for (std::int32_t row = 0; row < samples.rows; ++row) {
    const std::int32_t in_picture =
        layout.row_zero_on_top ? samples.row + row : layout.rows - 1 - samples.row - row;
    std::copy_n(&window_[std::size_t{1} * row * samples.columns], samples.columns,
                &band_[std::size_t{1} * (in_picture - top_) * layout.columns + samples.column]);
  }
}

}  // namespace terrain::cli
