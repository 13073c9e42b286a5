// The questions that need no search.
#include "base/up_axis.hpp"
#include "navigation/routes/nearest_ground.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"
#include "navigation/walking/straight_way.hpp"

namespace terrain {

namespace navigation = detail::navigation;

namespace {

using navigation::Spot;
using navigation::WalkMap;

Answer<Spot> floor_of(const WalkableGround& ground, const AnyPosition& position) {
  const Status state = navigation::state_of(ground.map());
  return state == Status::ok
             ? navigation::floor_at(*ground.map(), detail::to_z_up(position, ground.map()->up()))
             : state;
}

}  // namespace

Answer<Vec3d> standing_place(const WalkableGround& ground, AnyPosition position) noexcept {
  const Answer<Spot> floor = floor_of(ground, position);
  if (!floor) {
    return floor.status();
  }
  const WalkMap& map = *ground.map();
  const Status status = is_open(map, *floor) ? Status::ok : check_standing(map, *floor);
  if (status != Status::ok) {
    return status;
  }
  return detail::to_world<double>(sole_at(map, *floor, detail::to_z_up(position, map.up())),
                                  map.up());
}

Answer<Vec3d> nearest_standing_place(const WalkableGround& ground, AnyPosition position,
                                     double max_distance) noexcept {
  if (!(max_distance >= 0)) {
    return Status::invalid;
  }
  Answer<Vec3d> here = standing_place(ground, position);
  if (here || here.status() == Status::invalid || here.status() == Status::outdated) {
    return here;
  }
  const WalkMap& map = *ground.map();
  navigation::NearestGround search(map, detail::to_z_up(position, map.up()), max_distance, nullptr);
  for (std::size_t work = 0; search.advance(work);) {
  }
  if (!search.nearest()) {
    return here.status() == Status::not_loaded ? Status::not_loaded : Status::too_far;
  }
  return detail::to_world<double>(sole_at(map, *search.nearest()), map.up());
}

bool is_open_ground(const WalkableGround& ground, AnyPosition position) noexcept {
  const Answer<Spot> floor = floor_of(ground, position);
  return floor && is_open(*ground.map(), *floor);
}

Status check_straight_way(const WalkableGround& ground, AnyPosition from, AnyPosition to) noexcept {
  const Answer<Spot> start = floor_of(ground, from);
  const Answer<Spot> end = floor_of(ground, to);
  if (!start || !end) {
    return start ? end.status() : start.status();
  }
  const WalkMap& map = *ground.map();
  if (straight_way(map, *start, *end)) {
    return Status::ok;
  }
  bool is_in_margin = false;
  for (const Spot& spot : {*start, *end}) {
    if (!is_open(map, spot)) {
      if (const Status status = check_standing(map, spot); status != Status::ok) {
        return status;
      }
      is_in_margin = true;
    }
  }
  return is_in_margin && rehearse(map, *start, *end, navigation::Strictness::undeflected)
             ? Status::ok
             : Status::obstructed;
}

Status check_reach(const WalkableGround& ground, AnyPosition from, AnyPosition to) noexcept {
  if (const Status state = navigation::state_of(ground.map()); state != Status::ok) {
    return state;
  }
  const WalkMap& map = *ground.map();
  const navigation::Place start = find_place(map, detail::to_z_up(from, map.up()), 1);
  if (start.status != Status::ok) {
    return start.status;
  }
  const navigation::Place goal = find_place(map, detail::to_z_up(to, map.up()), 1);
  return goal.status == Status::ok ? navigation::check_reach(map, start, goal) : goal.status;
}

}  // namespace terrain
