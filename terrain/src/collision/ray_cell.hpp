// The exact test of a ray against one cell. `ray.hpp` explains why it is watertight.
#pragma once

#include <hwy/base.h>

#include <algorithm>

#include "collision/path.hpp"
#include "collision/ray.hpp"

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
    const Stretch inside = {std::max(std::max(in_column.first, in_row.first), 0.0),
                            std::min(std::min(in_column.last, in_row.last), 1.0)};
    const Point<double> start = {ray_.start.x - column, ray_.start.y - row, ray_.start.z};
    const Point<double> entry = start + ray_.travel * inside.first;
    const Point<double> exit = start + ray_.travel * inside.last;

    const auto at = [&](int corner) -> double { return window.heights[corner][square]; };
    const auto anti = static_cast<int>((window.anti >> square) & 1U);
    const HalfPlane planes[2] = {{at(0), at(1) - at(0), at(3 - anti) - at(1 - anti), 0},
                                 {at(2), at(3) - at(2), at(2 + anti) - at(anti), 1}};
    const double entry_gaps[2] = {planes[0].gap(entry), planes[1].gap(entry)};
    const double exit_gaps[2] = {planes[0].gap(exit), planes[1].gap(exit)};
    if (inside.empty()) {
      return false;
    }

    // Positive in half 1. From here on, positions on the ray are parts of its way through the cell.
    const double slant = 1 - 2 * anti;
    const double entry_side = entry.y - (anti + slant * entry.x);
    const double exit_side = exit.y - (anti + slant * exit.x);
    const int first_half = static_cast<int>(entry_side > 0);
    const bool crosses = first_half != static_cast<int>(exit_side > 0);
    const double crossing = crosses ? entry_side / (entry_side - exit_side) : 1;
    const bool on_diagonal = entry_side == 0 && exit_side == 0;
    for (int leg = 0; leg < (crosses || on_diagonal ? 2 : 1); ++leg) {
      const int half = first_half ^ leg;
      const Stretch part = leg == 0 ? Stretch{0, crossing} : Stretch{on_diagonal ? 0 : crossing, 1};
      const double entry_gap = entry_gaps[half];
      const double drop = entry_gap - exit_gaps[half];
      const auto lifted_gap = [&](double position) {
        return entry_gap - position * drop + ray_.lift +
               ray_.lift_rate * (inside.first + position * (inside.last - inside.first));
      };
      const double reach = inside.last == 1 && part.last == 1 ? ray_.end_reach : 0;
      if (drop > 0 && lifted_gap(part.first) >= -ray_.skin && lifted_gap(part.last) <= reach &&
          window.has(square, half)) {
        const double position = std::min(std::max(entry_gap / drop, part.first), part.last);
        const Point<double> point = entry + (exit - entry) * position;
        const double fraction = inside.first + position * (inside.last - inside.first);
        if (fraction >= hit.fraction) {
          return false;
        }
        hit = {fraction, {column, row, offset_of(point.x), offset_of(point.y), half}};
        return true;
      }
    }
    return false;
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

  /// One half's plane, from its corner at (0, anchor_y). NaN if the half touches a void.
  struct HalfPlane {
    double gap(const Point<double>& point) const {
      return (point.z - anchor) - (point.x * rise_x + (point.y - anchor_y) * rise_y);
    }

    double anchor;
    double rise_x;
    double rise_y;
    double anchor_y;
  };

  static float offset_of(double position) {
    return static_cast<float>(std::min(std::max(position, 0.0), 1.0));
  }

  const Ray& ray_;
  Progress x_;
  Progress y_;
};

}  // namespace terrain::detail
