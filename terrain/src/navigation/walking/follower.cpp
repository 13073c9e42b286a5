#include "navigation/walking/follower.hpp"

#include "base/up_axis.hpp"
#include "navigation/ground/clearance.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"

namespace terrain {

namespace navigation = detail::navigation;

namespace detail::navigation {
namespace {

/// How far a place is above or below a waypoint. A gentle edit leaves the walkable ground and its
/// routes as they are, so the height that the waypoint's floor has now counts too.
double height_between(const WalkMap& map, const Vector& waypoint, const Vector& place) {
  const double as_given = std::abs(waypoint.z - place.z);
  const Answer<Spot> floor = floor_at(map, waypoint);
  return floor ? std::min(as_given, std::abs(sole_at(map, *floor, waypoint).z - place.z))
               : as_given;
}

/// Whether a character is among props or off open ground, or is being held up.
bool must_pick_its_steps(const WalkMap& map, const CharacterState& state, const Vector& move) {
  const Vector place = to_z_up(state.position, map.up());
  const Spot from = map.lattice.spot_of(place);
  const Spot to = map.lattice.spot_of(place + move);
  return is_on_foot(state) &&
         (state.blocked || !map.lattice.holds(from) || !map.lattice.holds(to) ||
          map.patch_at(from).roadmap || map.patch_at(to).roadmap || !is_clear(map, from, to));
}

/// Where faces and edges meet, there are slivers with no footing that are too thin for a rehearsal
/// to find. So the step is tried first, and one that would end on a sliver is made shorter, or
/// else turned aside.
Vector pick_step(const WalkMap& map, const CharacterState& state, const Vector& velocity,
                 double dt) {
  // Shares of the velocity, ahead and to the left.
  constexpr std::array<std::array<double, 2>, 12> shares = {{{1, 0},
                                                             {0.85, 0},
                                                             {0.7, 0},
                                                             {0.5, 0},
                                                             {0.3, 0},
                                                             {0.15, 0},
                                                             {0.85, 0.5},
                                                             {0.85, -0.5},
                                                             {0.5, 0.85},
                                                             {0.5, -0.85},
                                                             {0.1, 0.99},
                                                             {0.1, -0.99}}};
  constexpr double least_headway = 1.0 / 16;
  std::optional<Vector> safe;
  for (const auto& [ahead, left] : shares) {
    const Vector tried = velocity * ahead + cross(upwards, velocity) * left;
    const CharacterState next =
        move_character(map.terrain, map.settings, state,
                       {.velocity = to_world<float>(tried, map.up())}, dt, map.environment);
    const Vector moved = to_z_up(next.position, map.up()) - to_z_up(state.position, map.up());
    if (is_on_foot(next)) {
      if (!next.blocked || dot(moved, tried) >= least_headway * dot(tried, tried) * dt) {
        return tried;
      }
      safe = safe.value_or(tried);
    }
  }
  return safe.value_or(velocity);
}

}  // namespace

// 1.7 m/s for a person.
double drop_speed(const WalkMap& map) { return std::sqrt(map.settings.gravity * map.body.radius); }

bool is_stopped_at(const WalkMap& map, const Vector& goal, const CharacterState& state) {
  const Vector place = to_z_up(state.position, map.up());
  const Vector rest = horizontal(goal - place);
  const double near = arrival_distance(map, true);
  return state.blocked && is_on_foot(state) && length(rest) <= near &&
         length(rest + upwards * height_between(map, goal, place)) <= near;
}

std::optional<Vector> steer(const WalkMap& map, const Vector& target, bool is_drop,
                            const CharacterState& state, double speed, double dt) {
  const Vector place = to_z_up(state.position, map.up());
  const Vector rest = target - place;
  const double distance = length(horizontal(rest));
  const double near = arrival_distance(map, false);
  if (distance <= near) {
    // Over a waypoint, it still has to come down.
    return is_on_foot(state) && height_between(map, target, place) < map.settings.height
               ? std::nullopt
               : std::optional(Vector{});
  }
  // A speed counts along the ground. Should that level out, the step overshoots, but only so far.
  const Vector heading = horizontal(rest) / distance;
  const Barrier floor = {{}, to_z_up(state.ground_normal, map.up())};
  const double slope_factor = floor.normal.z > 0 ? length(floor.along(heading)) : 1;
  const double step = std::min(distance * slope_factor, distance + near / 2);
  return heading * std::min({speed, step / dt, is_drop ? drop_speed(map) : speed});
}

}  // namespace detail::navigation

CharacterInput follow_route(const WalkableGround& ground, std::span<const Waypoint> waypoints,
                            std::size_t& next, const CharacterState& state, float speed,
                            double dt) noexcept {
  const navigation::WalkMap* const map = ground.map();
  for (; map != nullptr && speed > 0 && dt > 0 && next < waypoints.size(); ++next) {
    const auto& [position, is_drop] = waypoints[next];
    const detail::Vector target = detail::to_z_up(position, map->up());
    if (next + 1 == waypoints.size() && navigation::is_stopped_at(*map, target, state)) {
      continue;
    }
    if (const std::optional<detail::Vector> velocity =
            navigation::steer(*map, target, is_drop, state, speed, dt)) {
      const bool picks = !is_drop && navigation::must_pick_its_steps(*map, state, *velocity * dt);
      return {
          .velocity = detail::to_world<float>(
              picks ? navigation::pick_step(*map, state, *velocity, dt) : *velocity, map->up())};
    }
  }
  return {};
}

}  // namespace terrain
