#include "picture/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "terrain/georeference.hpp"

namespace terrain::cli {

Frame::Frame(const Layout& layout, const Extent& extent, bool row_zero_on_top, int longer_side)
    : left_(extent.min_x),
      across_(extent.max_x - extent.min_x),
      top_(row_zero_on_top ? extent.min_y : extent.max_y),
      down_((row_zero_on_top ? 1 : -1) * (extent.max_y - extent.min_y)) {
  double true_width = across_;
  double true_height = std::abs(down_);
  const Georeference place = layout.georeference ? *layout.georeference : Georeference();
  if (layout.units == Units::degrees) {
    constexpr double radians_per_degree = std::numbers::pi / 180;
    const double per_degree =
        place.ellipsoid.equatorial_radius * radians_per_degree / place.height_unit.metres;
    true_width *=
        per_degree * std::abs(std::cos((extent.min_y + extent.max_y) / 2 * radians_per_degree));
    true_height *= per_degree;
  } else if (const std::vector<GroundStep>& steps = place.stretch.steps; !steps.empty()) {
    true_width *= steps[steps.size() / 2].x;
    true_height *= steps[steps.size() / 2].y;
  }
  pixel_size_ = std::max(true_width, true_height) / longer_side;
  width_ = std::max(1, static_cast<int>(std::lround(true_width / pixel_size_)));
  height_ = std::max(1, static_cast<int>(std::lround(true_height / pixel_size_)));
  pixels_per_cell_ = std::min(width_ / (layout.columns - 1.0), height_ / (layout.rows - 1.0));
}

Spot Frame::spot_of(double x, double y) const {
  return {(x - left_) / across_ * width_, (y - top_) / down_ * height_};
}

double Frame::x_of(int column) const { return left_ + across_ * (column + 0.5) / width_; }

double Frame::y_of(int row) const { return top_ + down_ * (row + 0.5) / height_; }

}  // namespace terrain::cli
