#include "world.hpp"

#include <algorithm>
#include <terrain/brushes.hpp>
#include <terrain/proximity.hpp>
#include <terrain/surface.hpp>

#include "spiral.hpp"
#include "village.hpp"

namespace demo {
namespace {

/// The samples of a square around a point, cut to the map.
terrain::GridRect samples_around(const terrain::Layout& layout, const Vec3d& centre, double reach) {
  const auto column = [&](double x) {
    return std::clamp(static_cast<int>(std::lround((x - layout.origin_x) / layout.spacing_x)), 0,
                      layout.columns - 1);
  };
  const auto row = [&](double z) {
    return std::clamp(static_cast<int>(std::lround((z - layout.origin_y) / layout.spacing_y)), 0,
                      layout.rows - 1);
  };
  const int left = column(centre.x() - reach);
  const int top = row(centre.z() - reach);
  return {left, top, column(centre.x() + reach) - left + 1, row(centre.z() + reach) - top + 1};
}

/// The share of a crater's depth at a share of its radius. Its steepest gradient is 1.54.
double bowl(double share) { return share < 1 ? std::pow(1 - share * share, 2) : 0; }

}  // namespace

terrain::Result<void> World::settle(Landscape landscape) {
  auto undug = landscape.map.clone();
  if (!undug) {
    return undug.error();
  }
  const auto mark = terrain::mark(landscape.map);
  if (!mark) {
    return mark.error();
  }
  before_digging_ = *mark;
  landscape_ = std::move(landscape);
  undug_ = *std::move(undug);
  home_ = find_home();
  buildings_ = plan_village(map(), home_, landscape_.sea_level);
  props_ = terrain::Props(terrain::UpAxis::y);
  for (const terrain::Prop& building : buildings_) {
    if (const auto added = props_.add(building); !added) {
      return added.error();
    }
  }
  return {};
}

double World::span() const {
  const terrain::Extent extent = map().extent();
  return std::max(extent.max_x - extent.min_x, extent.max_y - extent.min_y);
}

double World::cell_size() const {
  return std::max(map().layout().spacing_x, map().layout().spacing_y);
}

std::optional<Vec3d> World::find_ground(const Vec3d& start,
                                        const std::function<bool(const Vec3d&)>& suits) const {
  // Enough to reach from any corner of the map to the opposite one.
  constexpr int gaps_across = 128;
  constexpr int tries = 6 * gaps_across * gaps_across;
  for (int index = 0; index < tries; ++index) {
    Vec3d place = on_spiral(start, span() / gaps_across, index);
    place.y() = terrain::height_at(map(), place.x(), place.z()).value_or_nan();
    if (!std::isnan(place.y()) && suits(place)) {
      return place;
    }
  }
  return std::nullopt;
}

// Dry and level ground for a whole village if there is any, and else for ever less of one.
Vec3d World::find_home() const {
  for (const double reach : {30.0, 10.0, 3.0, 0.5}) {
    const auto home = find_ground(Vec3d::Zero(), [&](const Vec3d& at) {
      const auto range = terrain::height_range_in(
          map(), {at.x() - reach, at.z() - reach, at.x() + reach, at.z() + reach});
      return range && range->lowest > landscape_.sea_level &&
             range->highest - range->lowest < 0.4 * reach;
    });
    if (home) {
      return *home;
    }
  }
  return terrain::closest_point(map(), Vec3d(0, landscape_.sea_level, 0))->point;
}

// Craters do not add up: the ground is the lowest of their bowls, each sunk into the undug ground.
// So however many overlap, none is deeper than the bedrock or has walls too steep to walk out by.
terrain::Result<Crater> World::dig(const Vec3d& centre) {
  const double radius = std::max(std::min(span() / 16, 9.0), 2.5 * cell_size());
  const double bedrock = 0.45 * radius;
  const double depth = std::min(dug_depth(centre.x(), centre.z()) + 0.7 * bedrock, bedrock);

  const terrain::Layout& layout = map().layout();
  const terrain::GridRect samples = samples_around(layout, centre, radius);
  std::vector<float> heights;
  for (int row = samples.row; row < samples.row + samples.rows; ++row) {
    for (int column = samples.column; column < samples.column + samples.columns; ++column) {
      const double distance = std::hypot(layout.origin_x + column * layout.spacing_x - centre.x(),
                                         layout.origin_y + row * layout.spacing_y - centre.z());
      const auto sunk = static_cast<float>(undug_.sample_height(column, row).value_or_nan() -
                                           depth * bowl(distance / radius));
      heights.push_back(std::min(map().sample_height(column, row).value_or_nan(), sunk));
    }
  }
  const auto lowered = terrain::set_heights(landscape_.map, samples, heights);
  if (!lowered) {
    return lowered.error();
  }
  const auto painted = terrain::paint_material(
      landscape_.map, {.x = centre.x(), .y = centre.z(), .radius = radius}, rubble);
  if (!painted) {
    return painted.error();
  }
  return Crater{depth, depth == bedrock, {*lowered, *painted}};
}

terrain::Result<std::vector<terrain::DirtyRegion>> World::fill_craters() {
  return terrain::undo_to(landscape_.map, before_digging_);
}

double World::dug_depth(double x, double z) const {
  return terrain::height_at(undug_, x, z).value_or(0) - terrain::height_at(map(), x, z).value_or(0);
}

}  // namespace demo
