#include "navigation/ground/clearance.hpp"

#include <bit>

#include "base/short_list.hpp"

namespace terrain::detail::navigation {
namespace {

/// The diamond's way. Past the two axes, which the caller has tested, only the diagonals and its
/// own normal can separate it from a half.
class Sweep {
 public:
  Sweep(const Spot& from, const Spot& to, double inset)
      : from_(from),
        x_(to.x - from.x),
        y_(to.y - from.y),
        inset_(inset),
        half_width_(inset * std::max(std::abs(x_), std::abs(y_))) {}

  bool meets(std::int32_t column, std::int32_t row, int half, int anti) const {
    // From the start to the half's right angle, and from there along its legs.
    const int corner = right_angle(half, anti);
    const double x = column + column_of_corner(corner) - from_.x;
    const double y = row + row_of_corner(corner) - from_.y;
    const double leg_x = 1 - 2 * column_of_corner(corner);
    const double leg_y = 1 - 2 * row_of_corner(corner);
    const auto gap_along = [&](double axis_x, double axis_y, double way, double width) {
      const double start = x * axis_x + y * axis_y;
      const double low = start + std::min(0.0, std::min(leg_x * axis_x, leg_y * axis_y));
      const double high = start + std::max(0.0, std::max(leg_x * axis_x, leg_y * axis_y));
      return std::max(low - std::max(way, 0.0), std::min(way, 0.0) - high) - width;
    };
    return std::max(std::max(gap_along(1, 1, x_ + y_, inset_), gap_along(1, -1, x_ - y_, inset_)),
                    gap_along(-y_, x_, 0, half_width_)) <= 0;
  }

 private:
  Spot from_;
  double x_;
  double y_;
  double inset_;
  double half_width_;
};

bool is_row_clear(const WalkMap& map, const Sweep& sweep, std::int32_t row, std::int32_t first,
                  std::int32_t last) {
  for (std::int32_t start = first & ~patch_mask; start <= last; start += patch_cells) {
    const Patch& patch = map.patch_of_cell(start, row);
    const Bits lower = patch.free[0][row & patch_mask];
    const Bits upper = patch.free[1][row & patch_mask];
    const Bits range = bits_between(first - start, last - start);
    for (Bits blocked = range & ~(lower & upper); blocked != 0; blocked &= blocked - 1) {
      const int bit = std::countr_zero(blocked);
      const int anti = map.lattice.anti_bit(bit, row);
      if ((((lower >> bit) & 1U) == 0 && sweep.meets(start + bit, row, 0, anti)) ||
          (((upper >> bit) & 1U) == 0 && sweep.meets(start + bit, row, 1, anti))) {
        return false;
      }
    }
  }
  return true;
}

/// The rows of a patch's height that may have a blocked half between two columns.
Bits rows_in_doubt(const WalkMap& map, std::int32_t bottom, std::int32_t first, std::int32_t last) {
  Bits rows = 0;
  for (std::int32_t start = first & ~patch_mask; start <= last; start += patch_cells) {
    const Patch& patch = map.patch_of_cell(start, bottom);
    const bool is_free = (bits_between(first - start, last - start) & ~patch.free_columns) == 0;
    rows |= is_free ? 0 : ~patch.free_rows;
  }
  return rows;
}

/// A convex polygon, from a cell's first corner.
class CellPolygon {
 public:
  /// Keeps the part where x·along_x + y·along_y is at least `least`.
  void clip(double along_x, double along_y, double least) {
    const std::array<Spot, most_corners> old = corners_;
    const std::size_t count = std::exchange(count_, 0);
    for (std::size_t index = 0; index < count; ++index) {
      const Spot& from = old[index];
      const Spot& to = old[(index + 1) % count];
      const double before = from.x * along_x + from.y * along_y - least;
      const double after = to.x * along_x + to.y * along_y - least;
      if (before >= 0) {
        corners_[count_++] = from;
      }
      if (before * after < 0) {
        corners_[count_++] = between(from, to, before / (before - after));
      }
    }
  }

  std::optional<Spot> nearest(const Lattice& lattice, const Spot& to) const {
    std::optional<Spot> best;
    bool is_inside = count_ > 2;
    for (std::size_t index = 0; index < count_; ++index) {
      const Spot& from = corners_[index];
      const Spot& end = corners_[(index + 1) % count_];
      is_inside &= (end.x - from.x) * (to.y - from.y) >= (end.y - from.y) * (to.x - from.x);
      const Spot candidate = lattice.nearest_on_way(from, end, to);
      if (!best || lattice.distance(candidate, to) < lattice.distance(*best, to)) {
        best = candidate;
      }
    }
    return is_inside ? to : best;
  }

 private:
  /// Each of four sides, four corners and a diagonal adds one at most.
  static constexpr std::size_t most_corners = 13;
  std::array<Spot, most_corners> corners_ = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  std::size_t count_ = 4;
};

}  // namespace

bool is_clear(const WalkMap& map, const Spot& from, const Spot& to) {
  const double inset = map.lattice.inset;
  const Sweep sweep(from, to, inset);
  const double least_x = std::min(from.x, to.x);
  const double greatest_x = std::max(from.x, to.x);
  const std::int32_t lowest_row = cell_of(std::min(from.y, to.y) - inset);
  const std::int32_t highest_row = cell_of(std::max(from.y, to.y) + inset);

  // The columns that it passes while it reaches into a row, which are all if it is about level.
  constexpr double least_rise = 1e-6;
  const bool is_level = std::abs(to.y - from.y) < least_rise;
  const double slant = is_level ? 0 : (to.x - from.x) / (to.y - from.y);
  const double reach = is_level ? greatest_x - least_x : std::abs(slant) * (0.5 + inset);
  const auto middle_in = [&](std::int32_t row) { return from.x + (row + 0.5 - from.y) * slant; };
  // These are over −1, so adding 1 makes truncation round down.
  const auto column_at = [&](double x, double margin) {
    return static_cast<std::int32_t>(std::min(std::max(x, least_x), greatest_x) + (1 + margin)) - 1;
  };
  // Rows are taken from the start on, since a way that is blocked is mostly blocked soon.
  const bool rises = to.y >= from.y;
  for (std::int32_t bottom = (rises ? lowest_row : highest_row) & ~patch_mask;
       bottom <= highest_row && bottom + patch_mask >= lowest_row;
       bottom += rises ? patch_cells : -patch_cells) {
    const double below = middle_in(std::max(bottom, lowest_row));
    const double above = middle_in(std::min(bottom + patch_mask, highest_row));
    Bits rows = bits_between(lowest_row - bottom, highest_row - bottom) &
                rows_in_doubt(map, bottom, column_at(std::min(below, above) - reach, -inset),
                              column_at(std::max(below, above) + reach, inset));
    while (rows != 0) {
      const int bit = rises ? std::countr_zero(rows) : patch_mask - std::countl_zero(rows);
      rows ^= Bits{1} << bit;
      const double middle = middle_in(bottom + bit);
      if (!is_row_clear(map, sweep, bottom + bit, column_at(middle - reach, -inset),
                        column_at(middle + reach, inset))) {
        return false;
      }
    }
  }
  return true;
}

double cost_of_clear_way(const WalkMap& map, const Spot& from, const Spot& to) {
  const double length = map.lattice.distance(from, to);
  if (!map.costs_differ) {
    return length;
  }
  struct Crossings {
    Crossings(double start, double end)
        : cell(cell_of(start)),
          way(end > start ? 1 : -1),
          interval(start == end ? 2 : 1 / std::abs(end - start)),
          next(start == end ? 2 : std::abs(cell + int{end > start} - start) * interval) {}

    std::int32_t cell;
    int way;
    double interval;  ///< In shares of the way, as is the next crossing.
    double next;
  };
  Crossings x(from.x, to.x);
  Crossings y(from.y, to.y);
  double mean_cost = 0;
  for (double share = 0; share < 1;) {
    Crossings& first = x.next < y.next ? x : y;
    mean_cost += (std::min(first.next, 1.0) - share) * map.cost_in(x.cell, y.cell);
    share = first.next;
    first.next += first.interval;
    first.cell += first.way;
  }
  return length * mean_cost;
}

bool is_free_at_corner(const WalkMap& map, std::int32_t column, std::int32_t row, int corner) {
  const int anti = map.lattice.anti_bit(column, row);
  return (!has_corner(0, anti, corner) || map.is_free(column, row, 0)) &&
         (!has_corner(1, anti, corner) || map.is_free(column, row, 1));
}

bool is_vertex_free(const WalkMap& map, std::int32_t column, std::int32_t row) {
  for (int corner = 0; corner < 4; ++corner) {
    if (!is_free_at_corner(map, column - column_of_corner(corner), row - row_of_corner(corner),
                           corner)) {
      return false;
    }
  }
  return true;
}

std::optional<Spot> nearest_clear_spot(const WalkMap& map, std::int32_t column, std::int32_t row,
                                       const Spot& to) {
  const bool lower = map.is_free(column, row, 0);
  const bool upper = map.is_free(column, row, 1);
  if (!lower && !upper) {
    return std::nullopt;
  }
  const double inset = map.lattice.inset + Lattice::inset_slack;
  CellPolygon polygon;
  for (const Side side : all_sides) {
    // An open side belongs to the next cell as much as to this one.
    const double gap = map.is_open(column, row, side) ? Lattice::inset_slack : inset;
    polygon.clip(-step_x(side), -step_y(side), gap - int{side == east || side == north});
  }
  const int anti = map.lattice.anti_bit(column, row);
  for (int corner = 0; corner < 4; ++corner) {
    const int x = column_of_corner(corner);
    const int y = row_of_corner(corner);
    const bool is_blocked_half = lower != upper && corner == right_angle(int{lower}, anti);
    if (is_blocked_half || !is_vertex_free(map, column + x, row + y)) {
      polygon.clip(1 - 2 * x, 1 - 2 * y, inset + int{is_blocked_half} - x - y);
    }
  }
  const std::optional<Spot> found = polygon.nearest(map.lattice, {to.x - column, to.y - row});
  return found ? std::optional(Spot{found->x + column, found->y + row}) : std::nullopt;
}

}  // namespace terrain::detail::navigation
