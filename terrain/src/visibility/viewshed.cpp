// The interface of viewsheds: what is asked is checked here, and then swept.
#include "terrain/viewshed.hpp"

#include <algorithm>

#include "base/batch_errors.hpp"
#include "collision/arc/track.hpp"
#include "collision/search/tolerance.hpp"
#include "terrain/surface.hpp"
#include "visibility/sweep.hpp"

namespace terrain {
namespace {

using detail::greatest_length;

ViewError invalid(std::string_view message) { return {Status::invalid, message}; }

bool is_height_over_ground(double height) { return height >= 0 && height <= greatest_length; }

/// The options with their window, for an output of this size.
Result<ViewOptions, ViewError> checked(const Layout& layout, ViewOptions options,
                                       std::size_t size) {
  if (!detail::has_true_slopes(layout)) {
    return invalid("the map's units are not known; check_slopes tells why");
  }
  if (!is_height_over_ground(options.target_height)) {
    return invalid(options.target_height < 0
                       ? "the target is under the ground: its height is negative"
                       : "the target's height must be a number up to 1e9");
  }
  if (!detail::is_curvature(options.curvature)) {
    return invalid("the curvature must be from 0 to 1");
  }
  if (options.window == GridRect()) {
    options.window = detail::all_samples(layout);
  }
  if (!detail::contains(detail::all_samples(layout), options.window)) {
    return invalid("the window is not within the map's samples");
  }
  if (detail::area_of(options.window) != size) {
    return invalid("the output must have one element for each sample of the window, or of the map");
  }
  return options;
}

/// The height of the ground at an observer that has a view.
Result<float, ViewError> ground_at(const Terrain& terrain, const Observer& observer) {
  if (!detail::is_finite(observer.x) || !detail::is_finite(observer.y)) {
    return invalid("the observer's position is not finite");
  }
  if (!is_height_over_ground(observer.eye_height)) {
    return invalid(observer.eye_height < 0
                       ? "the observer is under the ground: its eye height is negative"
                       : "the eye height must be a number up to 1e9");
  }
  if (!(observer.radius >= 0)) {
    return invalid(observer.radius < 0 ? "the radius is negative" : "the radius is not a number");
  }
  const Answer<float> ground = height_at(terrain, observer.x, observer.y);
  switch (ground.status()) {
    case Status::ok:
      return *ground;
    case Status::hole:
      return ViewError{Status::hole, "the observer is over a hole or a void"};
    case Status::not_loaded:
      return ViewError{Status::not_loaded, "the observer is on a tile that is not attached"};
    default:
      return ViewError{Status::outside, "the observer is off the map"};
  }
}

std::size_t look(const Terrain& terrain, Observer observer, float ground,
                 const ViewOptions& options, std::uint8_t* mask, float* heights) {
  observer.x = wrap_longitude(terrain.layout(), observer.x);
  const detail::View view(terrain.grid(), observer, ground, options);
  detail::Findings findings(terrain, {observer.x, observer.y, view.eye.z}, options, mask, heights);
  detail::sweep_view(view, findings);
  return findings.finish();
}

/// `ground` is rounded to a float, which can leave an eye with no height just under the surface. An
/// edge at its foot would then hide targets of any height.
Observer raised_out_of_ground(const detail::Grid& grid, Observer observer, float ground) {
  const detail::Point<double> eye = {wrap_longitude(grid.layout, observer.x), observer.y,
                                     ground + observer.eye_height};
  const double clearance = least_clearance(grid, eye, eye, 0).value_or(observer.eye_height);
  observer.eye_height += std::max(detail::arithmetic_skin(grid, 0) - clearance, 0.0);
  return observer;
}

void prepare(std::span<std::uint8_t> mask, const ViewOptions& options) {
  if (!options.merge) {
    std::ranges::fill(mask, visibility::hidden);
  }
}

}  // namespace

ViewResult viewshed(const Terrain& terrain, const Observer& observer, std::span<std::uint8_t> mask,
                    const ViewOptions& options) noexcept {
  const auto asked = checked(terrain.layout(), options, mask.size());
  const auto ground = ground_at(terrain, observer);
  if (!asked || !ground) {
    return asked ? ground.error() : asked.error();
  }
  prepare(mask, options);
  return look(terrain, observer, *ground, *asked, mask.data(), nullptr);
}

BatchResult viewsheds(const Terrain& terrain, Strided<const Observer> observers,
                      std::span<std::uint8_t> mask, const ViewOptions& options,
                      Strided<Status> statuses) noexcept {
  const auto asked = checked(terrain.layout(), options, mask.size());
  if (!asked) {
    return BatchError{asked.error().message};
  }
  if (!statuses.empty() && statuses.size() != observers.size()) {
    return detail::unequal_lengths;
  }
  prepare(mask, options);
  std::size_t misses = 0;
  for (std::size_t index = 0; index < observers.size(); ++index) {
    const auto ground = ground_at(terrain, observers[index]);
    if (ground) {
      look(terrain, observers[index], *ground, *asked, mask.data(), nullptr);
    } else {
      ++misses;
    }
    if (!statuses.empty()) {
      statuses[index] = ground ? Status::ok : ground.error().status;
    }
  }
  return misses;
}

ViewResult least_visible_heights(const Terrain& terrain, const Observer& observer,
                                 std::span<float> heights, const ViewOptions& options) noexcept {
  const auto asked = checked(
      terrain.layout(), {.curvature = options.curvature, .window = options.window}, heights.size());
  const auto ground = ground_at(terrain, observer);
  if (!asked || !ground) {
    return asked ? ground.error() : asked.error();
  }
  std::ranges::fill(heights, no_number);
  return look(terrain, raised_out_of_ground(terrain.grid(), observer, *ground), *ground, *asked,
              nullptr, heights.data());
}

GridRect samples_in_view(const Terrain& terrain, const Observer& observer) noexcept {
  const detail::Grid& grid = terrain.grid();
  if (!detail::has_true_slopes(grid.layout) || !detail::is_finite(observer.x + observer.y) ||
      !is_height_over_ground(observer.eye_height) || !(observer.radius >= 0) ||
      !grid.has_cell(0, 0)) {
    return {};
  }
  Observer turned = observer;
  turned.x = wrap_longitude(grid.layout, observer.x);
  // With the cell that the observer is in, so that even the least radius has a window.
  const GridRect around = detail::samples_around(grid, turned, {grid.layout, turned.x, observer.y});
  return detail::intersection(
      {around.column - 1, around.row - 1, around.columns + 2, around.rows + 2},
      detail::all_samples(grid.layout));
}

}  // namespace terrain
