// A narrow range of an octant's directions, and what lies in it on each row.
#pragma once

#include <algorithm>
#include <cmath>

#include "collision/search/tolerance.hpp"
#include "visibility/view.hpp"

namespace terrain::detail {

/// A sample's place in a row of an octant, rounded down, for places that are on the map or near it.
inline std::int32_t whole_part(double place) {
  const auto truncated = static_cast<std::int32_t>(place);
  return truncated - static_cast<std::int32_t>(truncated > place);
}

class Sector {
 public:
  /// Sector `index` of an octant in which a bin is 1 / `bins_per_direction` wide.
  Sector(const View& view, const Octant& octant, double bins_per_direction, int bins, int index)
      : view_(view),
        octant_(octant),
        scale_(bins_per_direction),
        per_bin_(1 / scale_),
        first_bin_(static_cast<double>(index) * bins),
        first_(first_bin_ / scale_),
        last_(std::min((first_bin_ + bins) / scale_, 1.0)) {}

  double bins_per_direction() const { return scale_; }
  double bearing_of(double direction) const { return direction * scale_ - first_bin_; }
  double direction_per_bin() const { return per_bin_; }
  double direction_of(double bearing) const { return (bearing + first_bin_) * per_bin_; }
  /// The least drop of the planet at u = 1.
  double least_drop() const {
    return view_.drop_rate * octant_.squared_distance.least_between(first_, last_);
  }

  bool reaches_window() const {
    const double nearest = std::max(octant_.target_i.first - octant_.eye_i, 0.0);
    const double farthest = octant_.target_i.last - octant_.eye_i;
    return last_ * farthest + 1 >= octant_.target_j.first - octant_.eye_j &&
           first_ * nearest - 1 <= octant_.target_j.last - octant_.eye_j;
  }

  struct Row {
    /// Whether this row and all later ones are beyond the radius or the window.
    bool is_past_end() const { return cells.first > cells.last; }

    /// The cells between this row and the one before that a line to a target may cross, each by
    /// its greater j.
    Octant::Range cells;
    Octant::Range targets;
  };

  /// Sectors and octants share their borders, and no rounding may lose a sample between two.
  Row row(std::int32_t i) const {
    const double u = i - octant_.eye_i;
    const double margin = border_rounding * (u + 1);
    double near = first_ * u;
    double far = std::min(last_ * u, octant_.target_j.last - octant_.eye_j);
    if (view_.squared_radius < std::numeric_limits<double>::infinity()) {
      const Octant::Form& form = octant_.squared_distance;
      const double middle = -form.uv * u / (2 * form.vv);
      const double squared_reach = (view_.squared_radius - form.at(u, middle)) / form.vv;
      if (squared_reach < 0) {
        return {{1, 0}, {1, 0}};
      }
      near = std::max(near, middle - std::sqrt(squared_reach));
      far = std::min(far, middle + std::sqrt(squared_reach));
    }
    if (near > far + 2 * margin) {
      return {{1, 0}, {1, 0}};
    }
    const double eye = octant_.eye_j;
    const std::int32_t last_target = whole_part(eye + far + margin);
    return {{whole_part(eye + first_ * std::max(u - 1, 0.0) - margin) + 1, last_target + 1},
            {std::max(whole_part(eye + near - margin) + 1, octant_.target_j.first),
             i < octant_.target_i.first ? octant_.target_j.first - 1 : last_target}};
  }

 private:
  /// In cells, for each cell of distance.
  static constexpr double border_rounding = 0x1p-42;

  const View& view_;
  const Octant& octant_;
  double scale_;
  double per_bin_;
  double first_bin_;
  double first_;  ///< The directions.
  double last_;
};

}  // namespace terrain::detail
