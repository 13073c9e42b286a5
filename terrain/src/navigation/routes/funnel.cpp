#include "navigation/routes/funnel.hpp"

#include <bit>

namespace terrain::detail::navigation {

void Funnel::reserve(std::size_t rows) { crossings_.reserve(rows); }

std::size_t Funnel::pull(std::span<const PathPoint> path, Path& taut) {
  cost_ = map_.patch_at(path.front().spot).least_cost;
  list_crossings(path);
  pull_through_portals(path.front().spot, path.back().spot, taut);
  return 1 + crossings_.size() / 2;
}

/// For the patch's width of cells that holds a column.
inline Funnel::Ends Funnel::free_ends(std::int32_t column, std::int32_t line) const {
  const Patch& before = map_.patch_of_cell(column, line - 1);
  const Patch& after = map_.patch_of_cell(column, line);
  if (!before.is_plain(cost_) || !after.is_plain(cost_)) {
    return {};
  }
  const int row_before = (line - 1) & patch_mask;
  const int row_after = line & patch_mask;
  const auto ends = [&](Side side) {
    return before.free[1][row_before] & after.free[0][row_after] &
           before.side_bits(side, row_before, map_.lattice.anti_bits(line - 1)) &
           after.side_bits(side, row_after, map_.lattice.anti_bits(line));
  };
  return {ends(west), ends(east)};
}

/// A run ends at any vertex that a blocked half touches. It is followed for a patch's width at
/// least, since a taut path seldom moves farther.
inline Funnel::Crossing Funnel::crossing_at(std::int32_t column, std::int32_t line, int way) const {
  const int bit = column & patch_mask;
  const Ends here = free_ends(column, line);
  const Bits joints = here.east & (here.west >> 1);  // From each cell to the next.
  int to_the_east = std::countr_one(joints >> bit);
  int to_the_west = std::countl_one((joints << 1) << (patch_mask - bit));
  if (bit + to_the_east == patch_mask && (here.east >> patch_mask) != 0) {
    const Ends next = free_ends(column + patch_cells, line);
    to_the_east += std::countr_one(next.west & (next.east << 1 | 1U));
  }
  if (to_the_west == bit && (here.west & 1U) != 0) {
    const Ends next = free_ends(column - patch_cells, line);
    to_the_west += std::countl_one(next.east & (next.west >> 1 | Bits{1} << patch_mask));
  }
  return {line, way, column - to_the_west, column + 1 + to_the_east};
}

inline void Funnel::cross(std::int32_t column, std::int32_t line, int way) {
  if (!crossings_.empty()) {
    Crossing& last = crossings_.back();
    if (last.line == line && column >= last.first && column < last.end) {
      // Back over the same run: neither crossing is needed, unless the path starts there.
      if (starts_on_a_line_ && crossings_.size() == 1) {
        last.way = way;
      } else {
        crossings_.pop_back();
      }
      return;
    }
  }
  crossings_.push_back(crossing_at(column, line, way));
}

/// An end that is among the portals of a line needs those too: the ones after the start (1), or
/// before the goal (−1).
bool Funnel::cross_beside(const Spot& end, int direction) {
  const std::int32_t line = cell_of(end.y + 0.5);
  const std::int32_t column = cell_of(end.x);
  if (std::abs(end.y - line) > map_.lattice.inset + Lattice::inset_slack / 2 ||
      !map_.is_open(column, line, south)) {
    return false;
  }
  const bool is_listed = !crossings_.empty() && crossings_.back().line == line &&
                         column >= crossings_.back().first && column < crossings_.back().end;
  if (!is_listed) {
    crossings_.push_back(crossing_at(column, line, end.y >= line ? direction : -direction));
  }
  return true;
}

void Funnel::list_crossings(std::span<const PathPoint> path) {
  crossings_.clear();
  starts_on_a_line_ = cross_beside(path.front().spot, 1);
  std::int32_t row = cell_of(path.front().spot.y);
  for (std::size_t index = 1; index < path.size(); ++index) {
    const Spot& from = path[index - 1].spot;
    const Spot& to = path[index].spot;
    const std::int32_t last_row = cell_of(to.y);
    const int way = last_row > row ? 1 : -1;
    const double slant = last_row == row ? 0 : (to.x - from.x) / (to.y - from.y);
    for (; row != last_row; row += way) {
      const std::int32_t line = row + int{way > 0};
      cross(static_cast<std::int32_t>(from.x + (line - from.y) * slant), line, way);
    }
  }
  cross_beside(path.back().spot, -1);
}

/// The portal an inset to the north (1) or the south (−1) of a line. Each end moves in by one inset
/// beside a wall along y, and by two beside a diagonal that leans over the run.
inline Funnel::Portal Funnel::portal_in_row(const Crossing& crossing, int side) const {
  const std::int32_t row = crossing.line - int{side < 0};
  const double inset = map_.lattice.inset + Lattice::inset_slack;
  const auto insets = [&](std::int32_t column, Side outwards) {
    const bool reaches = map_.reaches(column, row, outwards);
    return 2 - int{reaches} -
           int{reaches && map_.reaches(column + step_x(outwards), row, opposite(outwards))};
  };
  return {crossing.line + side * inset, crossing.first + insets(crossing.first, west) * inset,
          crossing.end - insets(crossing.end - 1, east) * inset};
}

/// Portals count three to a crossing.
inline Funnel::Portal Funnel::portal_of(std::size_t index) const {
  const double inset = map_.lattice.inset + Lattice::inset_slack;
  const Crossing& crossing = crossings_[index / 3];
  const int side = (static_cast<int>(index % 3) - 1) * crossing.way;
  const Portal portal =
      side == 0 ? Portal{1.0 * crossing.line, crossing.first + inset, crossing.end - inset}
                : portal_in_row(crossing, side);
  return crossing.way > 0 ? portal : Portal{portal.y, portal.right, portal.left};
}

std::array<std::size_t, 2> Funnel::portals_between(const Spot& start, const Spot& goal) const {
  // The ends may lie among the portals of their crossings. One that is level with a portal, to
  // within rounding, may still have to go through it.
  const auto is_past = [&](const Spot& end, std::size_t index, int direction) {
    const Portal portal = portal_of(index);
    const int way = crossings_[index / 3].way * direction;
    const bool is_beside = (end.x - portal.left) * (end.x - portal.right) > 0;
    return (end.y - portal.y) * way >
           (is_beside ? Lattice::inset_slack : -Lattice::inset_slack) / 2;
  };
  std::size_t index = 0;
  std::size_t last = 3 * crossings_.size();
  while (index < std::min<std::size_t>(last, 3) && is_past(start, index, 1)) {
    ++index;
  }
  while (last > index && last + 3 > 3 * crossings_.size() && is_past(goal, last - 1, -1)) {
    --last;
  }
  return {index, last};
}

void Funnel::pull_through_portals(const Spot& start, const Spot& goal, Path& taut) const {
  // A side of the funnel, from its apex. One of no length lets anything pass.
  struct Ray {
    double turn_to(const Ray& other) const { return x * other.y - y * other.x; }

    double x = 0;
    double y = 0;
    std::size_t portal = 0;
  };
  taut.assign(1, {start});
  Spot apex = start;
  Ray left;
  Ray right;
  // Most crossings are so wide that none of their portals can narrow the funnel.
  const auto is_wide = [&](const Crossing& crossing) {
    const auto margin = [&](const Ray& ray, std::int32_t end, int sign) {
      return sign * ray.turn_to({end - apex.x, crossing.line - apex.y}) - std::abs(ray.y) -
             std::abs(ray.x) / 2;
    };
    const bool goes_north = crossing.way > 0;
    return std::min(margin(left, goes_north ? crossing.first : crossing.end, 1),
                    margin(right, goes_north ? crossing.end : crossing.first, -1)) > 0;
  };
  auto [index, last] = portals_between(start, goal);
  for (; index <= last; ++index) {
    while (index % 3 == 0 && index + 3 <= last && is_wide(crossings_[index / 3])) {
      index += 3;
    }
    const Portal portal = index == last ? Portal{goal.y, goal.x, goal.x} : portal_of(index);
    const Ray new_left = {portal.left - apex.x, portal.y - apex.y, index};
    const Ray new_right = {portal.right - apex.x, portal.y - apex.y, index};
    const bool narrows_left = left.turn_to(new_left) <= 0;
    const bool narrows_right = right.turn_to(new_right) >= 0;
    const bool turns_left = narrows_right && left.turn_to(new_right) > 0;
    if (turns_left || (narrows_left && right.turn_to(new_left) < 0)) {
      index = turns_left ? left.portal : right.portal;
      const Portal corner = portal_of(index);
      apex = {turns_left ? corner.left : corner.right, corner.y};
      taut.push_back({apex});
      left = right = {};
      continue;
    }
    left = narrows_left ? new_left : left;
    right = narrows_right ? new_right : right;
  }
  taut.push_back({goal});
}

}  // namespace terrain::detail::navigation
