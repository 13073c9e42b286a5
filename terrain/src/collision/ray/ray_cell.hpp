// The exact test of a ray against one cell. `ray.hpp` explains why it is watertight.
//
// It has no branches but choices between values, so that a loop over many rays has one ray in each
// SIMD lane, and the same bits as a single test.
#pragma once

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <limits>

#include "collision/ray/ray.hpp"
#include "geometry/stretch.hpp"

namespace terrain::detail {

/// A cell as the test takes it.
struct RayCell {
  std::int32_t column;
  std::int32_t row;
  std::int32_t anti;  ///< 1 if it has the anti diagonal.
  std::int32_t cut;   ///< A bit for each half that is a hole.
};

/// By corner, as `Cell` numbers them. NaN for a void, which no ray hits.
using CornerHeights = std::array<float, 4>;

class RayCellTest {
 public:
  static constexpr double never = std::numeric_limits<double>::infinity();

  HWY_INLINE explicit RayCellTest(const Ray& ray)
      : ray_(ray), x_(ray.start.x, ray.travel.x), y_(ray.start.y, ray.travel.y) {}

  /// Whether the ray runs along a grid line, and so through two rows of cells at once.
  bool is_on_grid_line() const { return x_.is_on_grid_line() || y_.is_on_grid_line(); }

  /// The ray's first hit in a cell. Its fraction is `never` if there is none.
  HWY_INLINE RayHit hit_in(const RayCell& cell, const CornerHeights& heights) const {
    const Stretch inside = whole_.overlap(x_.crossing(cell.column)).overlap(y_.crossing(cell.row));
    const Point<double> start = {ray_.start.x - cell.column, ray_.start.y - cell.row, ray_.start.z};

    // The side of the diagonal is positive in half 1. A ray along it crosses at ±∞, and one on it
    // at NaN, which leaves it the whole of both halves.
    const double slant = 1 - 2 * cell.anti;
    const double side_rate = ray_.travel.y - slant * ray_.travel.x;
    const double crossing = ((cell.anti + slant * start.x) - start.y) / side_rate;
    const double deep_in_half_1 = std::copysign(never, side_rate);

    const double near_left = heights[0];
    const double near_right = heights[1];
    const double far_left = heights[2];
    const double far_right = heights[3];
    const double left_rise = far_left - near_left;
    const double right_rise = far_right - near_right;
    const double hit_0 =
        hit_over(start, near_left, near_right - near_left, cell.anti != 0 ? left_rise : right_rise,
                 inside.overlap(Stretch::between(crossing, -deep_in_half_1)));
    const double hit_1 = hit_over({start.x, start.y - 1, start.z}, far_left, far_right - far_left,
                                  cell.anti != 0 ? right_rise : left_rise,
                                  inside.overlap(Stretch::between(crossing, deep_in_half_1)));
    const double fraction_0 = (cell.cut & 1) != 0 ? never : hit_0;
    const double fraction_1 = (cell.cut & 2) != 0 ? never : hit_1;

    // Of two hits, the one in the half that the ray enters first.
    const int half = static_cast<int>(fraction_1 < never) &
                     (static_cast<int>(fraction_0 == never) | static_cast<int>(deep_in_half_1 < 0));
    const double fraction = (half != 0 ? fraction_1 : fraction_0) + 0.0;
    return {fraction,
            {cell.column, cell.row, offset_of(start.x + ray_.travel.x * fraction),
             offset_of(start.y + ray_.travel.y * fraction), half}};
  }

 private:
  /// The ray's progress along one axis.
  class Progress {
   public:
    HWY_INLINE Progress(double start, double travel) : start_(start), per_travel_(1 / travel) {}

    bool is_on_grid_line() const { return !is_finite(per_travel_) && start_ == std::floor(start_); }

    /// When the ray is in a column or a row of cells.
    HWY_INLINE Stretch crossing(std::int32_t cell) const {
      const double low = cell;
      const double high = low + 1;
      const Stretch moving =
          Stretch::between((low - start_) * per_travel_, (high - start_) * per_travel_);
      const double standing_until = std::min(start_ - low, high - start_) >= 0 ? 1 : -1;
      const bool moves = std::abs(per_travel_) < never;
      return {moves ? moving.first : 0, moves ? moving.last : standing_until};
    }

   private:
    double start_;
    double per_travel_;
  };

  /// Where the ray hits a triangle that it is over for a stretch. `start` counts from the corner
  /// whose height is `anchor`.
  HWY_INLINE double hit_over(const Point<double>& start, double anchor, double rise_x,
                             double rise_y, const Stretch& over) const {
    // The ray's height over the triangle's plane is gap + gain·fraction.
    const double gap = (start.z - anchor) - (start.x * rise_x + start.y * rise_y);
    const double gain = ray_.travel.z - (ray_.travel.x * rise_x + ray_.travel.y * rise_y);
    const auto lifted_gap = [&](double fraction) {
      return (gap + ray_.lift) + fraction * (gain + ray_.lift_rate);
    };
    const double end_reach = ray_.end_reach;
    const double reach = over.last == whole_.last ? end_reach : 0;
    const int hits = static_cast<int>(over.first <= over.last) & static_cast<int>(gain < 0) &
                     static_cast<int>(lifted_gap(over.first) >= -ray_.skin) &
                     static_cast<int>(lifted_gap(over.last) <= reach);
    const double fraction = std::min(std::max(gap / -gain, over.first), over.last);
    return hits != 0 ? fraction : never;
  }

  static HWY_INLINE float offset_of(double position) {
    return static_cast<float>(std::min(std::max(position, 0.0), 1.0));
  }

  const Ray& ray_;
  Stretch whole_;  ///< From 0 to 1. As constants, the two would make compilers branch.
  Progress x_;
  Progress y_;
};

}  // namespace terrain::detail
