#include "navigation/routes/funnel.hpp"

#include <bit>

namespace terrain::detail::navigation {

void Funnel::reserve(std::size_t rows) {
  crossings_.reserve(rows);
  portals_.reserve(3 * rows);
}

std::size_t Funnel::pull(std::span<const PathPoint> path, Path& taut) {
  cost_ = map_.patch_at(path.front().spot).least_cost;
  list_crossings(path);
  list_portals(path.front().spot, path.back().spot);
  pull_through_portals(path.front().spot, taut);
  return 1 + crossings_.size() / 2;
}

/// Of the patch's width of cells that holds a column.
inline Bits Funnel::open_sides(std::int32_t column, std::int32_t line) const {
  const auto halves = [&](std::int32_t row, int half) {
    const Patch& patch = map_.patch_of_cell(column, row);
    return patch.is_plain(cost_) ? patch.free[half][row & patch_mask] : 0;
  };
  return halves(line - 1, 1) & halves(line, 0);
}

/// A run is followed for a patch's width at least. A taut path seldom moves farther.
inline Funnel::Crossing Funnel::crossing_at(std::int32_t column, std::int32_t line, int way) const {
  const int bit = column & patch_mask;
  const std::uint64_t here = open_sides(column, line);
  const std::uint64_t to_the_east = here | std::uint64_t{open_sides(column + patch_cells, line)}
                                               << 32;
  const std::uint64_t to_the_west = here << 32 | open_sides(column - patch_cells, line);
  return {line, way, column + 1 - std::countl_one(to_the_west << (patch_mask - bit)),
          column + std::countr_one(to_the_east >> bit)};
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
  if (std::abs(end.y - line) > map_.lattice.inset + Lattice::inset_slack ||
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

void Funnel::list_portals(const Spot& start, const Spot& goal) {
  const double inset = map_.lattice.inset + Lattice::inset_slack;
  portals_.clear();
  for (const Crossing& crossing : crossings_) {
    const Portal middle = {1.0 * crossing.line, crossing.first + inset, crossing.end - inset};
    for (const Portal& portal :
         {portal_in_row(crossing, -crossing.way), middle, portal_in_row(crossing, crossing.way)}) {
      const bool is_behind =
          &crossing == &crossings_.front() && (portal.y - start.y) * crossing.way <= 0;
      const bool is_beyond =
          &crossing == &crossings_.back() && (goal.y - portal.y) * crossing.way <= 0;
      if (!is_behind && !is_beyond) {
        portals_.push_back(crossing.way > 0 ? portal : Portal{portal.y, portal.right, portal.left});
      }
    }
  }
  portals_.push_back({goal.y, goal.x, goal.x});
}

void Funnel::pull_through_portals(const Spot& start, Path& taut) const {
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
  for (std::size_t index = 0; index < portals_.size(); ++index) {
    const Portal& portal = portals_[index];
    const Ray new_left = {portal.left - apex.x, portal.y - apex.y, index};
    const Ray new_right = {portal.right - apex.x, portal.y - apex.y, index};
    const bool narrows_left = left.turn_to(new_left) <= 0;
    const bool narrows_right = right.turn_to(new_right) >= 0;
    const bool turns_left = narrows_right && left.turn_to(new_right) > 0;
    if (turns_left || (narrows_left && right.turn_to(new_left) < 0)) {
      index = turns_left ? left.portal : right.portal;
      apex = {turns_left ? portals_[index].left : portals_[index].right, portals_[index].y};
      taut.push_back({apex});
      left = right = {};
      continue;
    }
    left = narrows_left ? new_left : left;
    right = narrows_right ? new_right : right;
  }
  taut.push_back({{portals_.back().left, portals_.back().y}});
}

}  // namespace terrain::detail::navigation
