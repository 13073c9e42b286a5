#include "navigation/routes/funnel.hpp"

#include <bit>

namespace terrain::detail::navigation {

void Funnel::reserve(std::size_t rows) {
  crossings_.reserve(rows + 2);
  for (Chain& chain : chains_) {
    chain.points.resize(3 * crossings_.capacity() + 2);
  }
}

std::size_t Funnel::pull(std::span<const PathPoint> path, Path& taut) {
  cost_ = map_.patch_at(path.front().spot).least_cost;
  list_crossings(path);
  pull_through_portals(path.front().spot, path.back().spot, taut);
  return 1 + crossings_.size() / 4;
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
  // The last place is for the goal's.
  if (crossings_.size() + 1 < crossings_.capacity()) {
    crossings_.push_back(crossing_at(column, line, way));
  }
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

/// How far the western or eastern end of a run moves in at an inset to the north (1) or the south
/// (−1): by one inset beside a wall along y, and by two beside a diagonal that leans over the run.
inline int Funnel::insets_at(const Crossing& crossing, Side end, int side) const {
  const std::int32_t row = crossing.line - int{side < 0};
  const std::int32_t column = end == west ? crossing.first : crossing.end - 1;
  const int reaches = int{map_.reaches(column, row, end)};
  return 2 - reaches - (reaches & int{map_.reaches(column + step_x(end), row, opposite(end))});
}

inline Funnel::Portal Funnel::portal_in_row(const Crossing& crossing, int side) const {
  const double inset = map_.lattice.inset + Lattice::inset_slack;
  return {crossing.line + side * inset, crossing.first + insets_at(crossing, west, side) * inset,
          crossing.end - insets_at(crossing, east, side) * inset};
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

/// The last place is for the goal.
inline void Funnel::add_corner(const Point& corner, Path& taut) {
  if (taut.size() + 1 < taut.capacity()) {
    taut.push_back({{corner.x, corner.y}});
  }
}

inline void Funnel::narrow(Hand hand, const Point& point, Path& taut) {
  const double outwards = hand == left ? 1 : -1;
  const auto turn = [&](const Point* edge) {
    return outwards * ((edge[1].x - edge[0].x) * (point.y - edge[0].y) -
                       (edge[1].y - edge[0].y) * (point.x - edge[0].x));
  };
  Chain& own = chains_[hand];
  Chain& other = chains_[1 - hand];
  while (own.last > own.apex && turn(own.last - 1) <= 0) {
    --own.last;
  }
  while (own.last == own.apex && other.last > other.apex && turn(other.apex) < 0) {
    *own.apex = *++other.apex;
    add_corner(*own.apex, taut);
  }
  *++own.last = point;
}

/// Only the points where the outline bulges can hold a path that goes on in the same direction.
inline void Funnel::pass(std::size_t index, Path& taut) {
  const Crossing& crossing = crossings_[index];
  const Crossing& before = crossings_[index - 1];
  const Crossing& after = crossings_[index + 1];
  // In the middle of a straight wall along y, or of the limit to which runs are followed.
  const auto is_level = [&](std::int32_t Crossing::*end) {
    return before.*end == crossing.*end && after.*end == crossing.*end;
  };
  const bool is_west_level = is_level(&Crossing::first);
  const bool is_east_level = is_level(&Crossing::end);
  if (is_west_level && is_east_level) {
    return;
  }
  // A bit for each of the three portals.
  const auto bulges_at = [&](Side end) {
    const int behind = insets_at(crossing, end, -crossing.way);
    const int ahead = insets_at(crossing, end, crossing.way);
    return int{behind == 0} | int{behind + ahead < 2} << 1 | int{ahead == 0} << 2;
  };
  const int western = is_west_level ? 0 : bulges_at(west);
  const int eastern = is_east_level ? 0 : bulges_at(east);
  const double inset = map_.lattice.inset + Lattice::inset_slack;
  for (int portal = 0; portal < 3; ++portal) {
    const double y = crossing.line + (portal - 1) * crossing.way * inset;
    const double inwards = portal == 1 ? inset : 0;
    if (((western >> portal) & 1) != 0) {
      narrow(crossing.way > 0 ? left : right, {crossing.first + inwards, y}, taut);
    }
    if (((eastern >> portal) & 1) != 0) {
      narrow(crossing.way > 0 ? right : left, {crossing.end - inwards, y}, taut);
    }
  }
}

void Funnel::pull_through_portals(const Spot& start, const Spot& goal, Path& taut) {
  taut.assign(1, {start});
  for (Chain& chain : chains_) {
    chain.apex = chain.last = chain.points.data();
    *chain.apex = {start.x, start.y};
  }
  const auto [first, last] = portals_between(start, goal);
  for (std::size_t index = 0; index < crossings_.size(); ++index) {
    if (index > 0 && index + 1 < crossings_.size() &&
        crossings_[index - 1].way == crossings_[index].way &&
        crossings_[index + 1].way == crossings_[index].way) {
      pass(index, taut);
      continue;
    }
    for (std::size_t each = std::max(3 * index, first); each < std::min(3 * index + 3, last);
         ++each) {
      const Portal portal = portal_of(each);
      narrow(left, {portal.left, portal.y}, taut);
      narrow(right, {portal.right, portal.y}, taut);
    }
  }
  narrow(left, {goal.x, goal.y}, taut);
  for (const Point* point = chains_[left].apex + 1; point < chains_[left].last; ++point) {
    add_corner(*point, taut);
  }
  taut.push_back({goal});
}

}  // namespace terrain::detail::navigation
