#include "navigation/steering/wayfinder.hpp"

#include "base/up_axis.hpp"
#include "navigation/routes/nearest_ground.hpp"
#include "navigation/steering/avoidance.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"

namespace terrain::detail::navigation {
namespace {

/// In seconds: how long a member goes on off its course, or lost, before it looks again.
constexpr float review_interval = 0.4F;
/// In seconds: how long a member walks ahead of one that it could not get out of the way of.
constexpr float ushering_time = 2;
/// In radii. A crowd does not yet bunch up as it heads for a target this far away.
constexpr double far_target = 12;
/// In radii: how far one that was thrown where it cannot stand looks for open ground.
constexpr double farthest_rescue = 32;
/// In the steps of a budget: about half a millisecond, which few routes over bare ground need.
constexpr std::uint32_t work_of_a_search = 4096;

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

void stop_ushering(CrowdMemory& memory) {
  memory = {.goal_key = memory.goal_key,
            .cost = no_errand,
            .signal = memory.signal,
            .delay = memory.goal_key != 0 ? memory.delay : CrowdMemory::Delay{},
            .wait_for = memory.wait_for,
            .shortfall = memory.shortfall,
            .stops_short = memory.stops_short};
}

}  // namespace

void Wayfinder::share_out_searches(std::uint32_t count, std::span<Claim> claims) {
  searches_kept_ = static_cast<std::uint32_t>(std::min<std::size_t>(count, claims.size()));
  searches_left_ = count - searches_kept_;
  first_served_.reset();
  if (searches_kept_ > 0) {
    const auto last = claims.begin() + (searches_kept_ - 1);
    std::ranges::nth_element(claims, last);
    last_served_ = *last;
    first_served_ = *std::min_element(claims.begin(), last + 1);
    --searches_kept_;
  }
}

/// A long one uses up the searches of others, but never that of the member who has waited longest.
Route Wayfinder::search(const Vec3d& start, const Vec3d& goal, bool or_nearest) {
  --searches_left_;
  Route route = search_.find(start, goal, {.or_nearest = or_nearest, .budget = work_of_a_search});
  for (; route.status == Status::unfinished; route = search_.resume()) {
    if (searches_left_ > 0) {
      --searches_left_;
    } else if (searches_kept_ > 0) {
      --searches_kept_;
    }
  }
  return route;
}

bool Wayfinder::start_ushering(CrowdMemory& memory, const CharacterState& state, const Vec3d& goal,
                               double cost) {
  if (searches_left_ == 0) {
    return false;
  }
  Route route = search(state.position, goal, true);
  // It never takes a way that it cannot come back by.
  route.waypoints = {route.waypoints.begin(),
                     std::ranges::find(route.waypoints, true, &Waypoint::is_drop)};
  if (route.waypoints.size() < 2 || route.length < map().body.radius) {
    return false;
  }
  route.length = cost;
  follow(memory, state, route);
  memory.revision = map().revision;
  memory.review_in = review_interval;
  memory.usher_for = ushering_time;
  return true;
}

void Wayfinder::review_ushering(CrowdMemory& memory, const CharacterState& state, double dt) const {
  memory.usher_for -= static_cast<float>(dt);
  memory.review_in -= static_cast<float>(dt);
  if (!is_usher(memory) || !is_on_foot(state) || memory.revision != map().revision) {
    stop_ushering(memory);
  } else if (memory.review_in < 0) {
    memory.review_in = review_interval;
    if (!memory.is_on_course) {
      rejoin_route(memory, state);
    }
  }
}

void Wayfinder::pass_ushering_target(CrowdMemory& memory) {
  if (memory.corner_count > 0) {
    take_next_corner(memory);
  } else {
    stop_ushering(memory);
  }
}

void Wayfinder::review(CrowdMember& member, const CharacterState& state) {
  CrowdMemory& memory = member.memory;
  // The nearest point may be another after any repair.
  const bool is_cut = std::exchange(memory.revision, map().revision) != map().revision &&
                      (memory.stops_short || !are_legs_free(memory));
  if (is_cut) {
    memory.corner_count = 0;
    memory.ends_at_goal = false;
  }
  const float waited = time_waited(memory);
  memory.review_in = review_interval;
  memory.is_on_course = false;
  if (!ask_field(member, state) && (is_cut || is_lost(member) || !rejoin_route(memory, state))) {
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
  CrowdMemory& memory = member.memory;
  const double distance = distance_to_target(memory, state);
  const auto keeps_target = [&] {
    memory.is_on_course =
        memory.has_target && member.status == Status::ok && is_in_sight(memory.target, state);
    return memory.is_on_course;
  };
  // A look at one target costs a fraction of the field's look at several.
  const bool is_far = distance > far_target * map().body.radius;
  if (is_far && keeps_target()) {
    return true;
  }
  const Answer<FlowStep> step = member.field->step_at(state.position);
  if (!step) {
    return false;
  }
  // A field's ways from two places close by can differ, and one may lead back to where the member
  // has been. So a target that is plainly better is kept.
  const double clear_gain = 2 * map().body.radius;
  if (!is_far && distance > clear_gain && memory.cost_beyond + distance + clear_gain < step->cost &&
      keeps_target()) {
    return true;
  }
  aim(memory, state, step->target, step->cost);
  memory.has_arrived = to_z_up(step->direction, map().up()) == Vector{};
  set_status(member, Status::ok);
  return true;
}

/// Those of its own route that it knows, after the target.
bool Wayfinder::are_legs_free(const CrowdMemory& memory) const {
  for (std::size_t leg = 0; leg < memory.corner_count; ++leg) {
    const CrowdMemory::Place& from = leg == 0 ? memory.target : memory.corners[leg - 1];
    if (check_straight_way(ground_, position_of(from), position_of(memory.corners[leg])) !=
        Status::ok) {
      return false;
    }
  }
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
      distance_to_target(memory, state) < near_in_radii * map().body.radius) {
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
  const Vec3d& goal = *goal_of(member);
  const Route route = search(state.position, goal, member.or_nearest);
  const Flat last_shortfall = flat(memory.shortfall);
  set_status(member, route.status, route.at_fault);
  if (route.waypoints.empty() || route.at_fault == RouteEnd::start) {
    memory.has_target = memory.has_arrived = false;
    if (route.at_fault == RouteEnd::start) {
      head_for_open_ground(memory, state);
    }
    return;
  }
  if (!route) {
    memory.stops_short = true;
    memory.shortfall = to_floats(
        flat(to_z_up(route.waypoints.back().position, map().up()) - to_z_up(goal, map().up())));
    if (memory.has_arrived &&
        length(flat(memory.shortfall) - last_shortfall) <= map().body.radius) {
      return;
    }
  }
  follow(memory, state, route);
}

void Wayfinder::follow(CrowdMemory& memory, const CharacterState& state, const Route& route) const {
  // A start that touches steep ground may have been moved off it.
  const Vector shift =
      to_z_up(route.waypoints[0].position, map().up()) - to_z_up(state.position, map().up());
  const bool is_at_start = length(flat(shift)) <= arrival_in_radii * map().body.radius;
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
  NearestGround search(map(), to_z_up(state.position, map().up()),
                       farthest_rescue * map().body.radius, nullptr);
  for (std::size_t work = 0; search.advance(work);) {
  }
  if (const std::optional<Spot>& open = search.nearest()) {
    aim(memory, state, {to_world<double>(sole_at(map(), *open), map().up())}, 0);
  }
}

bool Wayfinder::is_in_sight(const CrowdMemory::Place& place, const CharacterState& state) const {
  return check_straight_way(ground_, state.position, position_of(place)) == Status::ok;
}

double Wayfinder::distance_to_target(const CrowdMemory& memory, const CharacterState& state) const {
  return length(flat(vector_of(memory.target) - to_z_up(state.position, map().up())));
}

CrowdMemory::Place Wayfinder::place_of(const Vec3d& position) const {
  const Vector place = to_z_up(position, map().up());
  return {place.x, place.y, place.z};
}

Vec3d Wayfinder::position_of(const CrowdMemory::Place& place) const {
  return to_world<double>(vector_of(place), map().up());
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
