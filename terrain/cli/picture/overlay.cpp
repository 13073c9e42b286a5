#include "picture/overlay.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace terrain::cli {
namespace {

/// For each layer.
constexpr std::array<Colour, 7> inks = {{{255, 255, 255},
                                         {28, 36, 64},
                                         {150, 40, 200},
                                         {226, 44, 62},
                                         {28, 36, 64},
                                         {250, 140, 20},
                                         {20, 110, 240}}};

double distance_to_segment(Spot spot, Spot from, Spot to) {
  const Spot along{to.x - from.x, to.y - from.y};
  const Spot offset{spot.x - from.x, spot.y - from.y};
  const double length_squared = along.x * along.x + along.y * along.y;
  const double share =
      length_squared > 0
          ? std::clamp((offset.x * along.x + offset.y * along.y) / length_squared, 0.0, 1.0)
          : 0;
  const Spot away{offset.x - share * along.x, offset.y - share * along.y};
  return std::sqrt(away.x * away.x + away.y * away.y);
}

/// The pixels from `low` to `high`, as a half-open range within `count`.
std::pair<int, int> pixels_between(double low, double high, int count) {
  const auto within = [&](double place) {
    return static_cast<int>(std::clamp(place, 0.0, static_cast<double>(count)));
  };
  return {within(low), within(high + 1)};
}

}  // namespace

Overlay::Overlay(const Frame& frame)
    : coverage_(frame.width(), frame.height()),
      pen_(std::max(0.6, std::max(frame.width(), frame.height()) / 1024.0)) {}

void Overlay::add_point(Spot spot) {
  stroke(point, spot, spot, 4 * pen_);
  list("Point", point, LegendEntry::Mark::dot);
}

void Overlay::add_link(Spot from, Spot to) {
  stroke(line, from, to, pen_);
  stroke(contact, to, to, 2.5 * pen_);
  if (std::isfinite(to.x + to.y)) {
    list("Contact", contact, LegendEntry::Mark::dot);
  }
}

void Overlay::add_path_step(Spot from, Spot to) {
  stroke(point, from, to, 1.5 * pen_);
  list("Path", point, LegendEntry::Mark::line);
}

void Overlay::add_path_end(Spot spot) { stroke(contact, spot, spot, 4 * pen_); }

void Overlay::add_observer(Spot spot) {
  stroke(observer, spot, spot, 5 * pen_);
  list("Observer", observer, LegendEntry::Mark::dot);
}

void Overlay::add_route_step(Spot from, Spot to) {
  stroke(route, from, to, 2 * pen_);
  list("Route", route, LegendEntry::Mark::line);
}

void Overlay::add_start(Spot spot) {
  stroke(start, spot, spot, 5 * pen_);
  list("Start", start, LegendEntry::Mark::dot);
}

void Overlay::list(std::string_view label, Layer layer, LegendEntry::Mark mark) {
  if (std::ranges::find(legend_, label, &LegendEntry::label) == legend_.end()) {
    legend_.push_back({std::string(label), {inks[layer]}, mark});
  }
}

void Overlay::stroke(Layer layer, Spot from, Spot to, double radius) {
  constexpr double farthest = 1e12;
  if (!(std::abs(from.x) + std::abs(from.y) + std::abs(to.x) + std::abs(to.y) < farthest)) {
    return;
  }
  const double halo_radius = radius + 1.2 * pen_;
  const double reach = halo_radius + 0.5;
  if (from.y > to.y) {
    std::swap(from, to);
  }
  const auto x_at = [&](double y, double if_level) {
    return to.y == from.y
               ? if_level
               : std::lerp(from.x, to.x, std::clamp((y - from.y) / (to.y - from.y), 0.0, 1.0));
  };
  const auto [top, bottom] = pixels_between(from.y - reach, to.y + reach, coverage_.height());
  for (int y = top; y < bottom; ++y) {
    // Only the part of the segment that passes near this row can reach it.
    const double enters = x_at(y + 0.5 - reach, from.x);
    const double leaves = x_at(y + 0.5 + reach, to.x);
    const auto [left, right] = pixels_between(std::min(enters, leaves) - reach,
                                              std::max(enters, leaves) + reach, coverage_.width());
    for (int x = left; x < right; ++x) {
      const double distance = distance_to_segment({x + 0.5, y + 0.5}, from, to);
      const auto cover = [&](Layer covered, double edge) {
        const auto share =
            static_cast<std::uint8_t>(255 * std::clamp(edge + 0.5 - distance, 0.0, 1.0));
        coverage_(x, y)[covered] = std::max(coverage_(x, y)[covered], share);
      };
      cover(halo, halo_radius);
      cover(layer, radius);
    }
  }
}

void Overlay::draw_on(Picture& picture) const {
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      for (std::size_t layer = 0; layer < layer_count; ++layer) {
        if (const std::uint8_t share = coverage_(x, y)[layer]; share > 0) {
          picture(x, y) = mix(picture(x, y), inks[layer], static_cast<float>(share) / 255);
        }
      }
    }
  }
}

}  // namespace terrain::cli
