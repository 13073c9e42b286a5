#include "navigation/routes/funnel.hpp"

#include <bit>

namespace terrain::detail::navigation {
namespace {

constexpr std::size_t crossings_in_a_step_of_work = 16;
constexpr std::size_t portals_in_a_step_of_work = 256;

}  // namespace

void Funnel::reserve(std::size_t rows) {
  crossings_.reserve(rows + 2);
  ahead_.reserve(3 * crossings_.capacity() + 1);
}

std::size_t Funnel::pull(std::span<const PathPoint> path, Path& taut) {
  cost_ = map_.patch_at(path.front().spot).least_cost;
  band_ = {};
  list_crossings(path);

  portals_tried_ = 0;
  taut.assign(1, {path.front().spot});
  reached_ = corner_of_end(path.front().spot, 1);
  for (std::int32_t index = 1; index < std::ssize(crossings_); ++index) {
    const Crossing& before = crossings_[index - 1];
    if (before.way != crossings_[index].way) {
      const Side onwards = crossings_[index].first > before.first ? east : west;
      pull_to(end_of_portal(3 * index - 1, onwards), taut);
      pull_to(end_of_portal(3 * index, opposite(onwards)), taut);
    }
  }
  pull_to(corner_of_end(path.back().spot, -1), taut);
  // The goal keeps its height, and has a place even if there was no room for all before it.
  taut.resize(std::max<std::size_t>(taut.size(), 2));
  taut.back() = {path.back().spot};
  return 1 + crossings_.size() / crossings_in_a_step_of_work +
         portals_tried_ / portals_in_a_step_of_work;
}

void Funnel::enter_band(std::int32_t column, std::int32_t row) {
  const auto plain = [&](std::size_t patch, std::int32_t patch_row) {
    const Patch& found = map_.patch(column - 1 + static_cast<std::int32_t>(patch), patch_row);
    return found.is_plain(cost_) ? &found : &map_.patch(-1, -1);
  };
  band_ = {.column = column, .row = row, .free_lines = all_bits};
  for (std::size_t patch = 0; patch < band_.patches.size(); ++patch) {
    band_.patches[patch] = plain(patch, row);
    band_.below[patch] = plain(patch, row - 1);
    const Bits rows = band_.patches[patch]->free_rows;
    band_.free_lines &= rows & (rows << 1 | band_.below[patch]->free_rows >> patch_mask);
  }
}

inline Funnel::Ends Funnel::free_ends(std::size_t patch, std::int32_t line) const {
  const int row_before = (line - 1) & patch_mask;
  const int row_after = line & patch_mask;
  const Patch& after = *band_.patches[patch];
  const Patch& before = row_after == 0 ? *band_.below[patch] : after;
  const auto ends = [&](Side side) {
    return before.free[1][row_before] & after.free[0][row_after] &
           before.side_bits(side, row_before, map_.lattice.anti_bits(line - 1)) &
           after.side_bits(side, row_after, map_.lattice.anti_bits(line));
  };
  return {ends(west), ends(east)};
}

/// A run ends at any vertex that a blocked half touches. It is followed for a patch's width at
/// least, since a taut path seldom moves farther.
inline Funnel::Crossing Funnel::crossing_at(std::int32_t column, std::int32_t line, int way) {
  if (column >> patch_shift != band_.column || line >> patch_shift != band_.row) {
    enter_band(column >> patch_shift, line >> patch_shift);
  }
  const int bit = column & patch_mask;
  if (((band_.free_lines >> (line & patch_mask)) & 1U) != 0) {
    return {line, way, column - bit - patch_cells, column - bit + 2 * patch_cells};
  }
  // From each cell of two patches to the next.
  const auto joints = [](const Ends& western, const Ends& eastern) {
    return (western.east | eastern.east << patch_cells) &
           (western.west | eastern.west << patch_cells) >> 1;
  };
  const Ends here = free_ends(1, line);
  const int to_the_east = std::countr_one(joints(here, free_ends(2, line)) >> bit);
  const int to_the_west = std::countl_one(joints(free_ends(0, line), here) << (patch_cells - bit));
  return {line, way, column - to_the_west, column + 1 + to_the_east};
}

inline void Funnel::cross(std::int32_t column, std::int32_t line, int way) {
  const Crossing crossing = crossing_at(column, line, way);
  if (!crossings_.empty() && crossings_.back().shares_a_run_with(crossing)) {
    // Back over the same run: neither crossing is needed, unless the path starts there.
    if (starts_on_a_line_ && crossings_.size() == 1) {
      crossings_.back().way = way;
    } else {
      crossings_.pop_back();
    }
  } else if (crossings_.size() + 1 < crossings_.capacity()) {  // The last place is for the goal's.
    crossings_.emplace_back() = crossing;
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
  const Crossing crossing = crossing_at(column, line, end.y >= line ? direction : -direction);
  if (crossings_.empty() || !crossings_.back().shares_a_run_with(crossing)) {
    crossings_.push_back(crossing);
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

/// A wall that goes on from the end of a run narrows its portals further, but the end of the next
/// run keeps the path off that.
inline Funnel::Corner Funnel::end_of_portal(std::int32_t portal, Side end) const {
  const double inset = map_.lattice.inset + Lattice::inset_slack;
  const Crossing& crossing = crossings_[portal / 3];
  const int side = (portal % 3 - 1) * crossing.way;
  const double inwards = side == 0 ? inset : 0;
  return {end == west ? crossing.first + inwards : crossing.end - inwards,
          crossing.line + side * inset, portal};
}

Funnel::Corner Funnel::corner_of_end(const Spot& end, int direction) const {
  // It may lie among the portals of its crossing. One that is level with a portal, to within
  // rounding, may still have to go through it.
  const auto is_past = [&](std::int32_t portal) {
    const Corner western = end_of_portal(portal, west);
    const bool is_beside = end.x < western.x || end.x > end_of_portal(portal, east).x;
    const int way = crossings_[portal / 3].way * direction;
    return (end.y - western.y) * way >
           (is_beside ? Lattice::inset_slack : -Lattice::inset_slack) / 2;
  };
  Corner corner = {end.x, end.y,
                   direction > 0 ? -1 : 3 * static_cast<std::int32_t>(crossings_.size())};
  for (int count = 0; count < 3 && !crossings_.empty() && is_past(corner.portal + direction);
       ++count) {
    corner.portal += direction;
  }
  return corner;
}

/// Of the portals between two corners, which all lead the same way.
template <Side end>
inline std::optional<Funnel::Corner> Funnel::farthest_across(const Corner& from, const Corner& to) {
  const int way = crossings_[(from.portal + 1) / 3].way;
  const double inwards = (end == west ? 1 : -1) * (to.x - from.x);
  const double onwards = (to.y - from.y) * way;
  // The line's direction tells which of a crossing's three portals reaches farthest.
  const int third = 1 + int{inwards < -onwards} - int{inwards > onwards};
  const std::int32_t first = (from.portal + 3 - third) / 3;
  const std::int32_t last = (to.portal + 2 - third) / 3 - 1;
  if (first > last) {
    return std::nullopt;
  }
  portals_tried_ += last - first + 1;

  // These are distances from the line times its length, and all but a constant.
  const auto reach_of = [&](std::int32_t index) {
    const Crossing& crossing = crossings_[index];
    return (end == west ? crossing.first : -crossing.end) * onwards - index * inwards;
  };
  double farthest = reach_of(first);
  std::int32_t found = first;
  for (std::int32_t index = first + 1; index <= last; ++index) {
    const double reach = reach_of(index);
    found = reach > farthest ? index : found;
    farthest = std::max(farthest, reach);
  }
  const Corner corner = end_of_portal(3 * found + third, end);
  const double across =
      (end == west ? 1 : -1) * (corner.x - from.x) * onwards - (corner.y - from.y) * way * inwards;
  // What lies along a wall may be across by rounding.
  const double slack = Lattice::inset_slack / 4 * std::max(std::abs(inwards), onwards);
  return across > slack ? std::optional(corner) : std::nullopt;
}

void Funnel::pull_to(const Corner& goal, Path& taut) {
  ahead_.assign(1, goal);
  while (!ahead_.empty()) {
    const Corner next = ahead_.back();
    std::optional<Corner> corner;
    if (reached_.portal + 1 < next.portal) {
      corner = farthest_across<west>(reached_, next);
      corner = corner ? corner : farthest_across<east>(reached_, next);
    }
    if (corner) {
      ahead_.push_back(*corner);
      continue;
    }
    if ((next.x != reached_.x || next.y != reached_.y) && taut.size() < taut.capacity()) {
      taut.push_back({{next.x, next.y}});
    }
    reached_ = next;
    ahead_.pop_back();
  }
}

}  // namespace terrain::detail::navigation
