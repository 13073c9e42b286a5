#include "navigation/walking/rehearsal.hpp"

#include "base/up_axis.hpp"
#include "navigation/ground/clearance.hpp"
#include "navigation/walking/standing.hpp"

namespace terrain::detail::navigation {
namespace {

/// In seconds. A walk on foot does not depend on its speed, and in such steps no prop moves.
constexpr double instant = 0x1p-16;

/// A pace that gains less than this share of its length has been stopped.
constexpr double least_progress = 1.0 / 32;

bool keeps_to_open_ground(const WalkMap& map, const CharacterState& before,
                          const CharacterState& after) {
  const Vector sole = to_z_up(after.position, map.up());
  if (after.prop) {
    // The normal turns where it rolls over an edge.
    return after.ground_normal == before.ground_normal || is_supported(map, sole);
  }
  const Spot spot = map.lattice.spot_of(sole);
  return map.lattice.holds(spot) &&
         is_clear(map, before.prop ? spot : map.lattice.spot_of(to_z_up(before.position, map.up())),
                  spot);
}

std::optional<double> walk_once(const WalkMap& map, const Vector& from, const Vector& to,
                                double pace, Strictness strictness) {
  CharacterState state = stand_at(map, from);
  double cost = 0;
  int paces_in_vain = 0;
  for (Vector rest = to - to_z_up(state.position, map.up()); is_on_foot(state);) {
    const double distance = length(horizontal(rest));
    // It has to come nearer than a follower does.
    const double near = state.blocked ? arrival_at_a_wall_in_radii : arrival_in_radii;
    if (distance <= map.body.radius * near / 2) {
      const bool is_on_that_floor = std::abs(rest.z) <= map.body.radius / 4;
      return is_on_that_floor ? std::optional(cost + distance * map.costs[state.material])
                              : std::nullopt;
    }
    const double step = std::min(pace, distance);
    const Vec3 velocity = to_world<float>(horizontal(rest) * (step / distance / instant), map.up());
    const CharacterState next = move_character(map.terrain, map.settings, state,
                                               {.velocity = velocity}, instant, map.environment);
    rest = to - to_z_up(next.position, map.up());
    const double progress = distance - length(horizontal(rest));
    // One such pace may be what finds the wall at the goal.
    paces_in_vain += int{progress < least_progress * step};
    if (paces_in_vain > 1 || check_footing(map, next) != Status::ok ||
        (strictness != Strictness::margin && next.blocked) ||
        (strictness == Strictness::open_ground && !keeps_to_open_ground(map, state, next))) {
      break;
    }
    cost += progress * map.costs[next.material];
    state = next;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> rehearse(const WalkMap& map, const Spot& from, const Spot& to,
                               Strictness strictness) {
  const Vector start = sole_at(map, from);
  const Vector end = sole_at(map, to);
  const auto there_and_back = [&](double pace) {
    const std::optional<double> cost = walk_once(map, start, end, pace, strictness);
    return cost && walk_once(map, end, start, pace, strictness) ? cost : std::nullopt;
  };
  const std::optional<double> cost = there_and_back(map.body.stride);
  // With no room to spare, a long pace can get over what stops short ones.
  constexpr double short_paces_in_a_stride = 8;
  return cost && strictness == Strictness::margin
             ? there_and_back(map.body.stride / short_paces_in_a_stride)
             : cost;
}

}  // namespace terrain::detail::navigation
