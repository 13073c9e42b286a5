// The exact test of a ray against one cell. `ray.hpp` explains why it is watertight.
#pragma once

#include <hwy/base.h>

#include <algorithm>

#include "collision/ray/ray.hpp"
#include "geometry/stretch.hpp"

namespace terrain::detail {

class RayCellTest {
 public:
  explicit RayCellTest(const Ray& ray)
      : ray_(ray), x_(ray.start.x, ray.travel.x), y_(ray.start.y, ray.travel.y) {}

  /// Whether the ray runs along a grid line, and so through two rows of cells at once.
  bool is_on_grid_line() const { return x_.is_on_grid_line() || y_.is_on_grid_line(); }

  /// Records the ray's hit in a square of a window, if it has one before `hit`.
  HWY_INLINE bool hits(const Window& window, int square, RayHit& hit) const {
    const std::int32_t column = window.cells.column + (square & 3);
    const std::int32_t row = window.cells.row + (square >> 2);
    const Stretch in_column = x_.crossing(column);
    const Stretch in_row = y_.crossing(row);
    const Stretch inside = {std::max(std::max(in_column.first, whole_.first), in_row.first),
                            std::min(std::min(in_column.last, whole_.last), in_row.last)};
    const Point<double> start = {ray_.start.x - column, ray_.start.y - row, ray_.start.z};

    // The side of the diagonal is positive in half 1. A ray along it crosses at ±∞, and one on it
    // at NaN, which leaves it the whole of both halves.
    const auto anti = static_cast<int>((window.anti >> square) & 1U);
    const double slant = 1 - 2 * anti;
    const double side_rate = ray_.travel.y - slant * ray_.travel.x;
    const double crossing = ((anti + slant * start.x) - start.y) / side_rate;
    const int first_half = static_cast<int>(std::signbit(side_rate));
    const Leg legs[2] = {leg_over(window, square, first_half, start,
                                  {inside.first, std::min(inside.last, crossing)}),
                         leg_over(window, square, 1 - first_half, start,
                                  {std::max(inside.first, crossing), inside.last})};
    if (legs[0].hits + legs[1].hits == 0) {
      return false;
    }

    const Leg& leg = legs[1 - legs[0].hits];
    const double fraction = std::min(std::max(leg.gap / -leg.gain, leg.over.first), leg.over.last);
    if (fraction >= hit.fraction) {
      return false;
    }
    hit = {fraction + 0.0,
           {column, row, offset_of(start.x + ray_.travel.x * fraction),
            offset_of(start.y + ray_.travel.y * fraction), first_half ^ (1 - legs[0].hits)}};
    return true;
  }

 private:
  /// The ray's progress along one axis.
  class Progress {
   public:
    Progress(double start, double travel)
        : start_(start), per_travel_(1 / travel), stands_(!is_finite(per_travel_)) {}

    bool is_on_grid_line() const { return stands_ && start_ == std::floor(start_); }

    Stretch crossing(std::int32_t cell) const {
      if (stands_) {
        return {0, start_ >= cell && start_ <= cell + 1 ? 1.0 : -1.0};
      }
      const double to_low = (cell - start_) * per_travel_;
      const double to_high = (cell + 1 - start_) * per_travel_;
      return {std::min(to_low, to_high), std::max(to_low, to_high)};
    }

   private:
    double start_;
    double per_travel_;
    bool stands_;
  };

  /// The ray over one half of a cell, where its height over the ground is `gap + gain·fraction`.
  struct Leg {
    Stretch over;
    double gap;
    double gain;
    int hits;  ///< 0 or 1, worked out with no branch, since none could be predicted.
  };

  HWY_INLINE Leg leg_over(const Window& window, int square, int half, const Point<double>& start,
                          const Stretch& over) const {
    const auto at = [&](int corner) -> double { return window.heights[corner][square]; };
    const int leg_y = half ^ static_cast<int>(~(window.anti >> square) & 1U);
    const double anchor = at(2 * half);
    const double rise_x = at(2 * half + 1) - anchor;
    const double rise_y = at(leg_y + 2) - at(leg_y);
    const double gap = (start.z - anchor) - (start.x * rise_x + (start.y - half) * rise_y);
    const double gain = ray_.travel.z - (ray_.travel.x * rise_x + ray_.travel.y * rise_y);

    const auto lifted_gap = [&](double fraction) {
      return (gap + ray_.lift) + fraction * (gain + ray_.lift_rate);
    };
    const double reach = over.last == whole_.last ? ray_.end_reach : 0;
    return {over, gap, gain,
            static_cast<int>(window.has(square, half)) & static_cast<int>(!over.empty()) &
                static_cast<int>(gain < 0) &
                static_cast<int>(lifted_gap(over.first) >= -ray_.skin) &
                static_cast<int>(lifted_gap(over.last) <= reach)};
  }

  static float offset_of(double position) {
    return static_cast<float>(std::min(std::max(position, 0.0), 1.0));
  }

  const Ray& ray_;
  Stretch whole_;  ///< From 0 to 1. Compilers would branch on the constants.
  Progress x_;
  Progress y_;
};

}  // namespace terrain::detail
