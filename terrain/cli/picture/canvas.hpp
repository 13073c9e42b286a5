// A picture's pixels, and where on the map they lie.
#pragma once

#include <cstddef>
#include <vector>

#include "terrain/layout.hpp"

namespace terrain::cli {

/// In sRGB, each from 0 to 255.
struct Colour {
  float red = 0;
  float green = 0;
  float blue = 0;
  float alpha = 255;
};

inline Colour mix(const Colour& from, const Colour& to, float share) {
  const auto blend = [&](float a, float b) { return a + (b - a) * share; };
  return {blend(from.red, to.red), blend(from.green, to.green), blend(from.blue, to.blue),
          blend(from.alpha, to.alpha)};
}

/// One value for each pixel, top row first.
template <class T>
class Raster {
 public:
  Raster(int width, int height, const T& value = {})
      : width_(width), height_(height), values_(index(0, height), value) {}

  int width() const { return width_; }
  int height() const { return height_; }
  T& operator()(int x, int y) { return values_[index(x, y)]; }
  const T& operator()(int x, int y) const { return values_[index(x, y)]; }
  const std::vector<T>& values() const { return values_; }

 private:
  std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width_ + x; }

  int width_;
  int height_;
  std::vector<T> values_;
};

using Picture = Raster<Colour>;

/// In pixels from the picture's top left corner.
struct Spot {
  double x = 0;
  double y = 0;
};

/// Fits a picture of square pixels to a map's extent.
class Frame {
 public:
  Frame(const Layout& layout, const Extent& extent, bool row_zero_on_top, int longer_side);

  int width() const { return width_; }
  int height() const { return height_; }
  /// In the unit of the heights.
  double pixel_size() const { return pixel_size_; }
  double pixels_per_cell() const { return pixels_per_cell_; }

  Spot spot_of(double x, double y) const;
  /// Of a pixel's centre.
  double x_of(int column) const;
  double y_of(int row) const;

 private:
  double left_;
  double across_;
  double top_;
  double down_;
  int width_ = 1;
  int height_ = 1;
  double pixel_size_ = 1;
  double pixels_per_cell_ = 1;
};

}  // namespace terrain::cli
