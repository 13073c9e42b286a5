#include "navigation/steering/wayfinder.hpp"

#include "base/up_axis.hpp"
#include "navigation/walking/rehearsal.hpp"

namespace terrain::detail::navigation {
namespace {

/// In seconds: how long a member goes on off its course, or lost, before it looks again.
constexpr float review_interval = 0.4F;
/// In radii: how far one that was thrown where it cannot stand looks for open ground.
constexpr double farthest_rescue = 32;

void take_next_corner(CrowdMemory& memory) {
  const Vector leg = vector_of(memory.corners[0]) - vector_of(memory.target);
  memory.cost_beyond -= static_cast<float>(length(flat(leg)));
  memory.target = memory.corners[0];
  memory.is_dropping = (memory.corner_drops & 1U) != 0;
  memory.is_on_course = true;
  std::copy(memory.corners.begin() + 1, memory.corners.end(), memory.corners.begin());
  memory.corner_drops >>= 1;
  --memory.corner_count;
}

}  // namespace

void Wayfinder::review(CrowdMember& member, const CharacterState& state) {
  CrowdMemory& memory = member.memory;
  if (memory.revision != map_.revision) {
    memory.revision = map_.revision;
    memory.corner_count = 0;
    memory.ends_at_goal = false;
  }
  const float waited = time_waited(memory);
  memory.review_in = review_interval;
  memory.is_on_course = false;
  if (!ask_field(member, state) && !(!is_lost(member) && rejoin_route(memory, state))) {
    find_route(member, state, waited);
  }
}

void Wayfinder::pass_target(CrowdMember& member, const CharacterState& state) {
  CrowdMemory& memory = member.memory;
  if (memory.corner_count > 0) {
    take_next_corner(memory);
    return;
  }
  memory.has_target = memory.is_dropping = false;
  memory.has_arrived = memory.ends_at_goal;
  if (!memory.has_arrived) {
    review(member, state);
  }
}

/// False if the field has nothing to say.
bool Wayfinder::ask_field(CrowdMember& member, const CharacterState& state) const {
  if (member.field == nullptr) {
    return false;
  }
  const Answer<FlowStep> step = member.field->step_at(state.position);
  if (!step) {
    return false;
  }
  CrowdMemory& memory = member.memory;
  // A field's ways from two places close by can differ, and one may lead back to where the member
  // has been. So a target that is plainly better is kept.
  const double clear_gain = 2 * map_.body.radius;
  const double distance = distance_to_target(memory, state);
  if (memory.has_target && member.status == Status::ok && distance > clear_gain &&
      memory.cost_beyond + distance + clear_gain < step->cost &&
      is_in_sight(memory.target, state)) {
    memory.is_on_course = true;
    return true;
  }
  aim(memory, state, step->target, step->cost);
  memory.has_arrived = to_z_up(step->direction, map_.up()) == Vector{};
  set_status(member, Status::ok);
  return true;
}

/// Cuts a corner if it can, so that a crowd does not queue to touch each one.
bool Wayfinder::rejoin_route(CrowdMemory& memory, const CharacterState& state) const {
  if (!memory.has_target) {
    return false;
  }
  while (memory.corner_count > 0 && (memory.corner_drops & 1U) == 0 &&
         is_in_sight(memory.corners[0], state)) {
    take_next_corner(memory);
  }
  // The last corner that it knows cannot be cut without a search for the next.
  constexpr double near_in_radii = 8;
  if (memory.corner_count == 0 && !memory.ends_at_goal &&
      distance_to_target(memory, state) < near_in_radii * map_.body.radius) {
    return false;
  }
  memory.is_on_course = memory.is_on_course || is_in_sight(memory.target, state);
  return memory.is_on_course;
}

void Wayfinder::find_route(CrowdMember& member, const CharacterState& state, float waited) {
  CrowdMemory& memory = member.memory;
  if (searches_left_ == 0) {
    memory.review_in = -waited;
    if (!memory.has_target && !memory.has_arrived && !is_lost(member)) {
      set_status(member, Status::unfinished);
    }
    return;
  }
  --searches_left_;
  const Vec3d& goal = *goal_of(member);
  const Route route = search_.find(state.position, goal, {.or_nearest = member.or_nearest});
  const Flat last_shortfall = flat(memory.shortfall);
  set_status(member, route.status, route.at_fault);
  if (route.waypoints.empty()) {
    memory.has_target = memory.has_arrived = false;
    if (route.at_fault == RouteEnd::start) {
      head_for_open_ground(memory, state);
    }
    return;
  }
  if (!route) {
    memory.stops_short = true;
    memory.shortfall = to_floats(
        flat(to_z_up(route.waypoints.back().position, map_.up()) - to_z_up(goal, map_.up())));
    if (memory.has_arrived && length(flat(memory.shortfall) - last_shortfall) <= map_.body.radius) {
      return;
    }
  }
  follow(memory, state, route);
}

void Wayfinder::follow(CrowdMemory& memory, const CharacterState& state, const Route& route) const {
  // A start that touches steep ground may have been moved off it.
  const Vector shift =
      to_z_up(route.waypoints[0].position, map_.up()) - to_z_up(state.position, map_.up());
  const bool is_at_start = length(flat(shift)) <= arrival_in_radii * map_.body.radius;
  const std::span<const Waypoint> ahead =
      route.waypoints.subspan(is_at_start && route.waypoints.size() > 1 ? 1 : 0);
  aim(memory, state, ahead.front(), route.length);
  for (const Waypoint& corner : ahead.subspan(1)) {
    if (memory.corner_count == CrowdMemory::most_corners) {
      break;
    }
    memory.corner_drops |= static_cast<std::uint8_t>(int{corner.is_drop} << memory.corner_count);
    memory.corners[memory.corner_count++] = place_of(corner.position);
  }
  memory.ends_at_goal = memory.corner_count + 1U == ahead.size();
}

void Wayfinder::head_for_open_ground(CrowdMemory& memory, const CharacterState& state) const {
  if (const Answer<Vec3d> open =
          nearest_standing_place(ground_, state.position, farthest_rescue * map_.body.radius)) {
    aim(memory, state, {*open}, 0);
  }
}

bool Wayfinder::is_in_sight(const CrowdMemory::Place& place, const CharacterState& state) const {
  return check_straight_way(ground_, state.position,
                            to_world<double>(vector_of(place), map_.up())) == Status::ok;
}

double Wayfinder::distance_to_target(const CrowdMemory& memory, const CharacterState& state) const {
  return length(flat(vector_of(memory.target) - to_z_up(state.position, map_.up())));
}

CrowdMemory::Place Wayfinder::place_of(const Vec3d& position) const {
  const Vector place = to_z_up(position, map_.up());
  return {place.x, place.y, place.z};
}

void Wayfinder::aim(CrowdMemory& memory, const CharacterState& state, const Waypoint& target,
                    double cost) const {
  memory.target = place_of(target.position);
  memory.cost_beyond = static_cast<float>(cost - distance_to_target(memory, state));
  memory.has_target = memory.is_on_course = true;
  memory.is_dropping = target.is_drop;
  memory.corner_count = memory.corner_drops = 0;
  memory.ends_at_goal = memory.has_arrived = false;
}

}  // namespace terrain::detail::navigation
