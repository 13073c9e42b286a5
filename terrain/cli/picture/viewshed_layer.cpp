#include "picture/viewshed_layer.hpp"

#include <algorithm>
#include <cmath>

namespace terrain::cli {
namespace {

/// Yellow would turn water muddy, so that is only made paler.
Colour in_view(const Colour& ground) {
  const float wetness = std::clamp((ground.blue - ground.red) / 40, 0.0F, 1.0F);
  return mix(ground, mix({255, 226, 84, ground.alpha}, {214, 240, 255, ground.alpha}, wetness),
             0.42F);
}

Colour out_of_view(const Colour& ground) {
  return {0.50F * ground.red, 0.53F * ground.green, 0.58F * ground.blue + 30, ground.alpha};
}

Colour beyond_radius(const Colour& ground) {
  const float grey = 90 + (ground.red + ground.green + ground.blue) / 5;
  return {grey, grey, grey, ground.alpha};
}

/// The samples along one axis that a pixel shows: from `first` up to `end`.
struct Run {
  Run(int pixel, int pixels, std::int32_t samples) {
    const double cells = (samples - 1.0) / pixels;
    const double reach = std::max(cells - 1, 0.0) / 2;
    first = static_cast<std::int32_t>(std::lround((pixel + 0.5) * cells - reach));
    end = static_cast<std::int32_t>(std::lround((pixel + 0.5) * cells + reach)) + 1;
  }

  std::int32_t middle() const { return first + (end - first) / 2; }

  std::int32_t first;
  std::int32_t end;
};

}  // namespace

std::vector<LegendEntry> draw_viewshed(const Layout& layout, const MaskRows& next_rows,
                                       Picture& picture, const IsBeyondRadius& is_beyond) {
  std::vector<Run> columns;
  columns.reserve(picture.width());
  for (int x = 0; x < picture.width(); ++x) {
    columns.emplace_back(x, picture.width(), layout.columns);
  }
  std::span<const std::uint8_t> band = next_rows();
  std::int32_t top = 0;  // Of what is left of the band.
  bool shows_beyond = false;
  for (int y = 0; y < picture.height(); ++y) {
    const Run rows(y, picture.height(), layout.rows);
    std::vector<float> seen(columns.size());
    for (std::int32_t row = rows.first; row < rows.end; ++row) {
      for (; top < row; ++top) {
        band = std::ssize(band) > layout.columns ? band.subspan(layout.columns) : next_rows();
      }
      for (std::size_t x = 0; x < columns.size(); ++x) {
        const auto samples = band.subspan(columns[x].first, columns[x].end - columns[x].first);
        seen[x] += 1 - static_cast<float>(std::ranges::count(samples, 0)) /
                           static_cast<float>(samples.size());
      }
    }
    for (int x = 0; x < picture.width(); ++x) {
      if (seen[x] == 0 && is_beyond && is_beyond(columns[x].middle(), rows.middle())) {
        picture(x, y) = beyond_radius(picture(x, y));
        shows_beyond = true;
        continue;
      }
      picture(x, y) = mix(out_of_view(picture(x, y)), in_view(picture(x, y)),
                          seen[x] / static_cast<float>(rows.end - rows.first));
    }
  }
  constexpr Colour plain_ground = {190, 186, 150};
  std::vector<LegendEntry> entries = {{"Visible", {in_view(plain_ground)}},
                                      {"Hidden", {out_of_view(plain_ground)}}};
  if (shows_beyond) {
    entries.push_back({"Out of range", {beyond_radius(plain_ground)}});
  }
  return entries;
}

}  // namespace terrain::cli
