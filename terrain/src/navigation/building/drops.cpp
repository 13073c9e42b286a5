// A character is walked off each ledge, to see where it comes down. That place becomes the foot of
// a drop if the follower then gets there at every pace that is tried.
#include "navigation/building/drops.hpp"

#include <bit>

#include "base/up_axis.hpp"
#include "navigation/building/stops.hpp"
#include "navigation/ground/clearance.hpp"
#include "navigation/walking/follower.hpp"
#include "navigation/walking/outline.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"
#include "terrain/surface.hpp"

namespace terrain::detail::navigation {
namespace {

/// Drops that start this near to each other, in radii, and lead the same way, count as one.
constexpr double drop_spacing = 12;
/// How far a character is walked to find a ledge, and on after it has landed, in radii.
constexpr double run_up = 4;

/// Shares of the greatest speed for a drop, and steps in the time that this takes for a radius.
struct Pace {
  double speed_share = 1;
  double steps = 1;
};
constexpr std::array<Pace, 4> paces = {{{1, 2}, {0.25, 2}, {0.6, 5}, {1, 12}}};

class DropFinder {
 public:
  DropFinder(const WalkMap& map, const Patch& patch, std::vector<Drop>& drops)
      : map_(map), patch_(patch), drops_(drops), first_(drops.size()) {}

  void try_from(const Spot& top, const Vector& heading) {
    if (!map_.lattice.holds(top) || &map_.patch_at(top) != &patch_ || is_served(top, heading) ||
        !is_open(map_, top)) {
      return;
    }
    const Vector start = sole_at(map_, top);
    const std::optional<Vector> landing =
        fall(start, start + heading * (2 * longest_drop(map_)), paces[0], true);
    const Answer<Spot> foot = landing ? floor_at(map_, *landing) : Status::clear;
    if (!foot || !is_open(map_, *foot) || !is_beside(map_.patch_at(*foot)) ||
        straight_way(map_, top, *foot)) {
      return;
    }
    const Vector end = sole_at(map_, *foot);
    if (std::all_of(paces.begin(), paces.end(),
                    [&](const Pace& pace) { return fall(start, end, pace, false).has_value(); })) {
      drops_.push_back({top, *foot});
    }
  }

 private:
  bool is_beside(const Patch& other) const {
    return map_.exists(other) &&
           std::abs(other.column - patch_.column) + std::abs(other.row - patch_.row) <= 1;
  }

  bool is_served(const Spot& top, const Vector& heading) const {
    return std::any_of(
        drops_.begin() + static_cast<std::ptrdiff_t>(first_), drops_.end(), [&](const Drop& drop) {
          const Vector way = map_.lattice.place_of(drop.foot) - map_.lattice.place_of(drop.top);
          return map_.lattice.distance(top, drop.top) < drop_spacing * map_.body.radius &&
                 dot(horizontal(way), heading) > 0 && straight_way(map_, top, drop.top);
        });
  }

  /// Follows a drop, and returns where it ends: at the target, or if it `explores`, on the first
  /// open ground after a fall.
  std::optional<Vector> fall(const Vector& start, const Vector& target, const Pace& pace,
                             bool explores) const {
    const double radius = map_.body.radius;
    const double dt = radius / drop_speed(map_) / pace.steps;
    const double longest = longest_drop(map_);
    CharacterState state = stand_at(map_, start);
    double walked = 0;  // Since it started or landed, in radii.
    bool has_fallen = false;
    for (double time = 0; time < 2 * longest / drop_speed(map_) / pace.speed_share; time += dt) {
      const std::optional<Vector> velocity =
          steer(map_, target, true, state, drop_speed(map_) * pace.speed_share, dt);
      const Vector sole = to_z_up(state.position, map_.up());
      if (!velocity) {
        return std::abs(sole.z - target.z) < radius / 4 ? std::optional(sole) : std::nullopt;
      }
      const bool stands = is_on_foot(state);
      has_fallen |= !stands;
      walked = stands ? walked + pace.speed_share / pace.steps : 0;
      if (state.status != Status::ok || state.underground || sole.z < map_.lowest_floor ||
          start.z - sole.z > map_.max_drop + highest_step(map_) ||
          length(horizontal(sole - start)) > longest ||
          (stands && (state.blocked || check_footing(map_, state) != Status::ok)) ||
          (explores && walked > run_up)) {
        break;
      }
      if (explores && has_fallen && walked >= 1 && start.z - sole.z <= map_.max_drop) {
        if (const Answer<Spot> spot = floor_at(map_, sole); spot && is_open(map_, *spot)) {
          return sole;
        }
      }
      state =
          move_character(map_.terrain, map_.settings, state,
                         {.velocity = to_world<float>(*velocity, map_.up())}, dt, map_.environment);
    }
    return std::nullopt;
  }

  const WalkMap& map_;
  const Patch& patch_;
  std::vector<Drop>& drops_;
  std::size_t first_;
};

struct Ledge {
  Spot top;
  Vector heading;
};

/// Where a free cell has a blocked one beside it that is lower.
void list_ledges_of_terrain(const WalkMap& map, const Patch& patch, std::vector<Ledge>& ledges) {
  const GridRect cells = {patch.column * patch_cells, patch.row * patch_cells, patch_cells,
                          patch_cells};
  const auto height = [&](const Spot& spot) {
    const Vector place = map.lattice.place_of(spot);
    return height_at(map.terrain, place.x, place.y).value_or_nan();
  };
  for_each_in(cells, [&](std::int32_t column, std::int32_t row) {
    for (const Side side : all_sides) {
      if (!map.reaches(column, row, side) || map.is_open(column, row, side)) {
        continue;
      }
      const Spot edge = middle_of_side(column, row, side);
      const double beyond = map.lattice.halo + 0.5;
      const std::optional<Spot> top = nearest_clear_spot(map, column, row, edge);
      if (top &&
          height({edge.x + step_x(side) * beyond, edge.y + step_y(side) * beyond}) < height(*top)) {
        ledges.push_back({*top, {1.0 * step_x(side), 1.0 * step_y(side), 0}});
      }
    }
  });
}

/// The middle of each side of a prop's top.
void list_ledges_of_props(const WalkMap& map, const Patch& patch, std::vector<Ledge>& ledges) {
  const PropStore& props = *map.props();
  const std::size_t first = ledges.size();
  props.for_each_in(bounds_of(map, patch, 0), [&](PropIndex index) {
    const Outline outline(props, index);
    for (const Side side : all_sides) {
      const auto reach = [&](double half) { return std::max(half - map.lattice.clearance, 0.0); };
      const Vector place = outline.at(step_x(side) * reach(outline.half_length),
                                      step_y(side) * reach(outline.half_width));
      const std::optional<Separation> top = props.solid(index).rest(place, 0);
      if (const Answer<Spot> spot = top ? floor_at(map, top->point) : Status::clear;
          spot && spot->is_raised()) {
        ledges.push_back(
            {*spot, horizontal(outline.at(step_x(side), step_y(side)) - outline.centre)});
      }
    }
  });
  const auto key = [](const Ledge& ledge) {
    return std::tuple(ledge.top.y, ledge.top.x, ledge.top.z, ledge.heading.x, ledge.heading.y);
  };
  std::sort(ledges.begin() + static_cast<std::ptrdiff_t>(first), ledges.end(),
            [&](const Ledge& one, const Ledge& other) { return key(one) < key(other); });
}

}  // namespace

// A slide down 45° and its skid, or a fall from the greatest height, with a run-up at each end.
double longest_drop(const WalkMap& map) {
  return map.max_drop > 0 ? 2 * map.max_drop + 3 * run_up * map.body.radius : 0;
}

void find_drops(const WalkMap& map, const Patch& patch, std::vector<Drop>& drops) {
  std::vector<Ledge> ledges;
  list_ledges_of_terrain(map, patch, ledges);
  if (map.props() != nullptr) {
    list_ledges_of_props(map, patch, ledges);
  }
  DropFinder finder(map, patch, drops);
  for (const auto& [top, heading] : ledges) {
    finder.try_from(top, heading);
  }
}

}  // namespace terrain::detail::navigation
