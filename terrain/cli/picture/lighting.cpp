#include "picture/lighting.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace terrain::cli {
namespace {

constexpr float sun_rise = 0.85F;  // The tangent of its elevation.
constexpr float diagonal_step = std::numbers::sqrt2_v<float>;

/// The change in height from one pixel to the next.
struct Gradient {
  float right = 0;
  float down = 0;
};

/// Measured over `reach` pixels each way, or one way only beside a border or a void.
Gradient gradient_at(const Raster<float>& heights, int x, int y, int reach) {
  const auto along = [&](int step_x, int step_y) {
    float rise = 0;
    int run = 0;
    for (const int side : {-1, 1}) {
      const int to_x = std::clamp(x + side * step_x, 0, heights.width() - 1);
      const int to_y = std::clamp(y + side * step_y, 0, heights.height() - 1);
      if (const float change = heights(to_x, to_y) - heights(x, y); !std::isnan(change)) {
        rise += static_cast<float>(side) * change;
        run += side * (to_x - x + to_y - y);
      }
    }
    return run > 0 ? rise / static_cast<float>(run) : 0;
  };
  return {along(reach, 0), along(0, reach)};
}

/// What to multiply heights by to have them in pixels.
float pixels_per_height(const Raster<float>& heights, const Frame& frame, int reach) {
  constexpr double least_mean_gradient = 0.2;
  double sum = 0;
  double count = 0;
  for (int y = 0; y < heights.height(); y += 3) {
    for (int x = 0; x < heights.width(); x += 3) {
      const Gradient gradient = gradient_at(heights, x, y, reach);
      const float steepness = std::hypot(gradient.right, gradient.down);
      sum += steepness;
      count += steepness > 0 ? 1 : 0;
    }
  }
  const double readable = sum > 0 ? least_mean_gradient * count / sum : 0;
  return static_cast<float>(std::clamp(readable, 1 / frame.pixel_size(), 500 / frame.pixel_size()));
}

/// A running mean there and back along each row and column, which is a smooth blur of any width.
Raster<float> blurred(Raster<float> values, float radius) {
  const float share = 1 / (1 + radius);
  const auto follow = [&](float& value, float before) {
    value = std::isnan(before) ? value : before + (value - before) * share;
  };
  const int width = values.width();
  const int height = values.height();
  for (int y = 0; y < height; ++y) {
    for (int x = 1; x < width; ++x) {
      follow(values(x, y), values(x - 1, y));
    }
    for (int x = width - 2; x >= 0; --x) {
      follow(values(x, y), values(x + 1, y));
    }
  }
  const auto follow_row = [&](int y, int before) {
    for (int x = 0; x < width; ++x) {
      follow(values(x, y), values(x, before));
    }
  };
  for (int y = 1; y < height; ++y) {
    follow_row(y, y - 1);
  }
  for (int y = height - 2; y >= 0; --y) {
    follow_row(y, y + 1);
  }
  return values;
}

/// The height below which the ground toward the sun hides it.
Raster<float> shadow_tops(Raster<float> tops, float fall_per_pixel) {
  for (int y = 1; y < tops.height(); ++y) {
    for (int x = 1; x < tops.width(); ++x) {
      tops(x, y) = std::fmax(tops(x, y), tops(x - 1, y - 1) - fall_per_pixel * diagonal_step);
    }
  }
  return tops;
}

}  // namespace

Raster<Light> light_on(const Raster<float>& heights, const Frame& frame) {
  // Half a cell hides the triangles' facets, unless they are large enough to be the subject.
  const int reach = std::clamp(static_cast<int>(std::lround(frame.pixels_per_cell() / 2)), 1, 8);
  const float scale = pixels_per_height(heights, frame, reach);
  const float neighbourhood = static_cast<float>(std::max(frame.width(), frame.height())) / 160;
  const Raster<float> surroundings = blurred(heights, neighbourhood);
  const Raster<float> tops = shadow_tops(heights, sun_rise / scale);

  Raster<Light> light(heights.width(), heights.height());
  for (int y = 0; y < heights.height(); ++y) {
    for (int x = 0; x < heights.width(); ++x) {
      const Gradient gradient = gradient_at(heights, x, y, reach);
      const float right = gradient.right * scale;
      const float down = gradient.down * scale;
      const float level = 1 / std::sqrt(1 + right * right + down * down);
      // The sky is brighter on the left, which keeps the shape of ground in shadow.
      const float turned = level * (right + 0.2F * down);
      const float facing = level * (1 + (right + down) / (diagonal_step * sun_rise));
      const float shadow = (tops(x, y) - heights(x, y)) * scale / neighbourhood;
      const float prominence = (heights(x, y) - surroundings(x, y)) * scale / neighbourhood;
      light(x, y) = {std::max(facing, 0.0F) * (1 - 0.75F * std::min(shadow, 1.0F)),
                     (0.8F + 0.2F * level + 0.2F * turned) *
                         (1 + 0.5F * prominence / (1 + std::abs(prominence)))};
    }
  }
  return light;
}

}  // namespace terrain::cli
