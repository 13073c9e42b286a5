#include "navigation/trial.hpp"

#include <numbers>
#include <sstream>

#include "navigation/plain_dijkstra.hpp"
#include "terrain/brushes.hpp"
#include "terrain/proximity.hpp"

namespace terrain::test {
namespace {

std::string text_of(const Vec3d& point) {
  std::ostringstream text;
  text.precision(12);
  text << '(' << point.x() << ", " << point.y() << ", " << point.z() << ')';
  return text.str();
}

double distance_between(const Vec3d& one, const Vec3d& other) {
  return std::hypot(one.x() - other.x(), one.y() - other.y(), one.z() - other.z());
}

class Walker {
 public:
  Walker(const WalkableGround& ground, const Vec3d& start, Pace pace)
      : ground_(ground), pace_(pace), state_{.position = start} {
    step({});
  }

  const CharacterState& state() const { return state_; }
  bool is_on_foot() const {
    return state_.stance == Stance::grounded || state_.stance == Stance::wading;
  }
  void step(const CharacterInput& input) {
    state_ = move_character(ground_.terrain(), ground_.settings(), state_, input, pace_.dt,
                            ground_.environment());
    if (pace_.trace != nullptr) {
      *pace_.trace << text_of(state_.position) << ' ' << name_of(state_.stance) << ", normal "
                   << text_of(state_.ground_normal.cast<double>())
                   << (state_.prop ? ", on prop " + std::to_string(state_.prop.index) : "")
                   << (state_.blocked ? ", blocked\n" : "\n");
    }
  }

  /// Follows one leg for at most this many steps, or to its end. Returns what went wrong.
  std::string head_for(const Waypoint& target, double most_steps) {
    const double distance = distance_between(state_.position, target.position);
    // Wading halves its speed, and a hill lengthens the way. A drop has time to skid and come back.
    const double allowed = (4 * distance / pace_.speed + (target.is_drop ? 20 : 0)) / pace_.dt + 20;
    if (pace_.trace != nullptr) {
      *pace_.trace << "heading for " << text_of(target.position) << '\n';
    }
    std::size_t next = 0;
    for (double steps = 0; steps < most_steps; ++steps) {
      const CharacterInput input =
          follow_route(ground_, {&target, 1}, next, state_, pace_.speed, pace_.dt);
      if (next == 1) {
        return distance_between(state_.position, target.position) < ground_.settings().radius / 2
                   ? ""
                   : fault("is on another floor", target);
      }
      if (steps > allowed) {
        return fault("is stuck", target);
      }
      step(input);
      if (!is_on_foot() && !target.is_drop) {
        return fault("is " + std::string(name_of(state_.stance)), target);
      }
    }
    return "";
  }

  std::string fault(const std::string& what, const Waypoint& target) const {
    return what + " at " + text_of(state_.position) + " on the way to " + text_of(target.position) +
           (target.is_drop ? ", a drop," : "") + " at " + std::to_string(pace_.speed) +
           " m/s and " + std::to_string(1 / pace_.dt) + " Hz";
  }

 private:
  const WalkableGround& ground_;
  Pace pace_;
  CharacterState state_;
};

constexpr double no_limit = std::numeric_limits<double>::infinity();

Vec3d random_standing_place(const World& world, const WalkableGround& ground, Random& random) {
  for (int tries = 0; tries < 100'000; ++tries) {
    if (const Answer<Vec3d> place = standing_place(ground, world.random_position(random))) {
      return *place;
    }
  }
  throw std::runtime_error(world.name + " has nowhere to stand");
}

/// Mostly within a short walk, so that a trial's time goes into corners rather than long ways.
Vec3d random_goal(const World& world, const Vec3d& start, Random& random) {
  const Vec3d from = world.swap_up(start);
  const Vec3d to = world.swap_up(world.random_position(random));
  constexpr double longest_walk = 500;
  const double share = std::min(random.uniform(0.02, 1.3), 1.0) *
                       std::min(longest_walk / distance_between(from, to), 1.0);
  const double above = to.z() - world.swap_up(world.at(to.x(), to.y())).z();
  return world.at(from.x() + (to.x() - from.x()) * share, from.y() + (to.y() - from.y()) * share,
                  above);
}

/// A place off open ground, if a random one near a centre is. Of those on gentle terrain, which are
/// the most and the easiest, it keeps one in eight.
std::optional<Vec3d> random_perch(const World& world, const WalkableGround& ground,
                                  const Vec3d& centre, double near, Random& random) {
  const double x = world.swap_up(centre).x() + random.uniform(-near, near);
  const double y = world.swap_up(centre).y() + random.uniform(-near, near);
  const Vec3d position = world.at(x, y, world.has_props ? 1.5 * random.below(3) : 0);
  const Answer<Vec3d> place = standing_place(ground, position);
  if (!place || is_open_ground(ground, position)) {
    return std::nullopt;
  }
  const Vec3 normal = rest_at(world.terrain, x, y, world.settings.radius).value_or_nan().normal;
  const bool is_gentle = world.swap_up(normal.cast<double>()).z() >
                         std::cos(world.settings.max_slope * std::numbers::pi / 180);
  return world.has_props || !is_gentle || random.below(8) == 0 ? std::optional(*place)
                                                               : std::nullopt;
}

void dig_crater(World& world, WalkableGround& ground, const Vec3d& position, Random& random) {
  const Layout& layout = world.terrain.layout();
  const Vec3d centre = world.swap_up(position);
  const double radius = random.uniform(2, 5) * std::max(layout.spacing_x, 0.25);
  const auto depth = static_cast<float>(radius * random.uniform(0.1, 0.9));
  or_throw(ground.repair(
      or_throw(raise_ground(world.terrain, {centre.x(), centre.y(), radius}, -depth))));
}

/// Walks at random for a few seconds. Returns where it got to, if it can retrace its steps.
std::optional<Vec3d> stroll(const World& world, const WalkableGround& ground, const Vec3d& start,
                            Random& random) {
  const Pace pace = {3, 1.0 / 30};
  Walker walker(ground, start, pace);
  std::vector<Vec3d> trail;
  const double x = random.uniform(-1, 1);
  const Vec3 heading = world.swap_up({x, random.uniform(-1, 1), 0}).cast<float>().normalized();
  for (int steps = 20 + random.below(60); steps > 0 && walker.is_on_foot(); --steps) {
    trail.push_back(walker.state().position);
    walker.step({.velocity = heading * pace.speed});
  }
  const Vec3d end = walker.state().position;
  for (; !trail.empty(); trail.pop_back()) {
    if (!walker.is_on_foot() || !walker.head_for({trail.back()}, no_limit).empty()) {
      return std::nullopt;
    }
  }
  return end;
}

/// Counts what `walk(pace)` finds, unless another case is being replayed.
template <class Walk>
void try_case(Tally& tally, Pace pace, const std::optional<Replay>& replay, Walk walk) {
  pace.trace = replay ? replay->trace : nullptr;
  tally.count(!replay || replay->number == tally.tries + 1 ? walk(pace) : "");
}

/// Whether a route starts and ends where it was asked to, or within two radii on steep ground.
bool keeps_its_ends(const World& world, const Route& route, const Vec3d& start, const Vec3d& goal) {
  const auto is_near = [&](const Vec3d& asked, const Waypoint& end) {
    const Vec3d gap = world.swap_up(asked - end.position);
    return std::hypot(gap.x(), gap.y()) <= 2.001 * world.settings.radius;
  };
  return is_near(start, route.waypoints.front()) &&
         (!route || is_near(goal, route.waypoints.back()));
}

}  // namespace

Pace random_pace(Random& random) {
  constexpr std::array rates = {10, 20, 30, 30, 60, 144};
  const double dt = 1.0 / rates[random.below(rates.size())];
  return {static_cast<float>(random.uniform(dt < 0.02 ? 3 : 1, 8)), dt};
}

std::string walk(const WalkableGround& ground, std::span<const Waypoint> waypoints, Pace pace) {
  Walker walker(ground, waypoints.front().position, pace);
  for (const Waypoint& waypoint : waypoints) {
    if (const std::string fault = walker.head_for(waypoint, no_limit); !fault.empty()) {
      return fault + ", from " +
             text_of((&waypoint - int{&waypoint != waypoints.data()})->position);
    }
  }
  return "";
}

std::string walk(const WalkableGround& ground, const FlowField& field, const Vec3d& start,
                 Pace pace) {
  Walker walker(ground, start, pace);
  constexpr double least_cost = 0.25;
  const double allowed =
      (4 * field.step_at(start).value_or_nan().cost / least_cost / pace.speed + 20) / pace.dt;
  for (double steps = 0;; ++steps) {
    const Vec3d position = walker.state().position;
    const Answer<FlowStep> step = field.step_at(position);
    if (!step) {
      return walker.fault("is told " + std::string(name_of(step.status())), {start});
    }
    if (step->direction == Vec3::Zero()) {
      return "";
    }
    std::string fault = steps > allowed
                            ? walker.fault("is going in circles", step->target)
                            : walker.head_for(step->target, step->target.is_drop ? no_limit : 1);
    if (!fault.empty()) {
      return fault;
    }
    // A follower that is at its target already gives no input, and the game's step goes on.
    if (walker.state().position == position) {
      walker.step({});
    }
  }
}

void Tally::count(const std::string& fault) {
  constexpr std::size_t most_examples = 8;
  ++tries;
  if (!fault.empty() && ++faults <= most_examples) {
    examples.push_back(std::to_string(tries) + ": " + fault);
  }
}

Tally walk_routes(World& world, std::size_t routes, Random& random, std::optional<Replay> replay) {
  WalkableGround ground = world.build();
  RouteSearch search = or_throw(RouteSearch::make(ground));
  const Layout& layout = world.terrain.layout();
  // Enough to scar a twentieth of the map.
  const std::size_t craters = static_cast<std::size_t>(layout.columns * layout.rows) / 1000 + 4;
  const std::size_t interval = std::max<std::size_t>(routes / craters, 8);
  Tally tally;
  while (tally.tries < routes) {
    const Vec3d start = random_standing_place(world, ground, random);
    const bool or_nearest = random.below(4) == 0;
    const Vec3d goal = random_goal(world, start, random);
    const Route route = search.find(start, goal, {.or_nearest = or_nearest});
    if (route.waypoints.empty()) {
      if (route.status != check_reach(ground, start, goal) || route) {
        tally.count("is told " + std::string(name_of(route.status)) + " from " + text_of(start) +
                    " to " + text_of(goal));
      }
      continue;
    }
    std::vector<Waypoint> waypoints(route.waypoints.begin(), route.waypoints.end());
    if (world.max_drop == 0 && tally.tries % 2 == 1) {
      std::reverse(waypoints.begin(), waypoints.end());
    } else {
      waypoints.insert(waypoints.begin(), {start});  // The route may start a little way off.
    }
    try_case(tally, random_pace(random), replay, [&](const Pace& pace) {
      return keeps_its_ends(world, route, start, goal)
                 ? walk(ground, waypoints, pace)
                 : "is led from " + text_of(start) + " to " + text_of(goal) + " by other ends";
    });
    if (tally.tries % interval == 0) {
      dig_crater(world, ground, waypoints[waypoints.size() / 2].position, random);
    }
  }
  if (ground != world.build()) {
    ++tally.faults;
    tally.examples.emplace_back("the repaired ground is not that of a new build");
  }
  return tally;
}

Tally walk_flow_fields(const World& world, std::size_t walks, Random& random,
                       std::optional<Replay> replay) {
  const WalkableGround ground = world.build();
  Tally tally;
  while (tally.tries < walks) {
    const Vec3d goal = random_standing_place(world, ground, random);
    const FlowField field = or_throw(FlowField::build(ground, goal));
    for (int count = 0; count < 40 && tally.tries < walks; ++count) {
      const Vec3d start = random_goal(world, goal, random);
      if (check_reach(ground, start, goal) == Status::ok) {
        try_case(tally, random_pace(random), replay, [&](const Pace& pace) {
          return walk(ground, field, *standing_place(ground, start), pace);
        });
      }
    }
  }
  return tally;
}

std::string walk_by_route_and_field(const WalkableGround& ground, const Route& route,
                                    const FlowField& field, const Vec3d& start, Pace pace) {
  std::vector<Waypoint> waypoints = {{start}};
  waypoints.insert(waypoints.end(), route.waypoints.begin(), route.waypoints.end());
  std::string fault = walk(ground, waypoints, pace);
  if (!fault.empty()) {
    return fault;
  }
  const std::string in_field = walk(ground, field, start, pace);
  return in_field.empty() ? "" : "by the field " + in_field;
}

Tally walk_from_margins(const World& world, std::size_t walks, Random& random,
                        std::optional<Replay> replay) {
  const WalkableGround ground = world.build();
  RouteSearch search = or_throw(RouteSearch::make(ground));
  const double near = 30 * std::clamp(world.terrain.layout().spacing_x, 0.25, 1.0);
  // Some maps have next to no margin.
  constexpr int most_goals = 40;
  constexpr int places_near_a_goal = 1500;
  Tally tally;
  for (int goals = 0; goals < most_goals && tally.tries < walks; ++goals) {
    const Vec3d goal = random_standing_place(world, ground, random);
    const FlowField field = or_throw(FlowField::build(ground, goal, 30 * near));
    for (int count = 0; count < places_near_a_goal && tally.tries < walks; ++count) {
      const std::optional<Vec3d> start = random_perch(world, ground, goal, near, random);
      const Route route = start ? search.find(*start, goal) : Route{};
      if (route && route.cost < 3 * near) {
        try_case(tally, random_pace(random), replay, [&](const Pace& pace) {
          return walk_by_route_and_field(ground, route, field, *start, pace);
        });
      }
    }
  }
  return tally;
}

Tally wander(const World& world, std::size_t places, Random& random) {
  const WalkableGround ground = world.build();
  Tally tally;
  while (tally.tries < places) {
    const Vec3d start = random_standing_place(world, ground, random);
    Vec3d position = start;
    for (int count = 0; count < 20 && is_open_ground(ground, start); ++count) {
      const std::optional<Vec3d> end = stroll(world, ground, position, random);
      const Status reach = end ? check_reach(ground, start, *end) : Status::ok;
      // The options keep routes out of some places on purpose, and so would a player.
      if (end && reach != Status::too_deep && reach != Status::forbidden) {
        position = *end;
        tally.count(reach == Status::ok
                        ? ""
                        : text_of(position) + " from " + text_of(start) + " is " +
                              std::string(name_of(reach)) +
                              (is_open_ground(ground, position) ? "" : ", in a margin"));
      }
    }
  }
  return tally;
}

std::vector<double> compare_lengths(const World& world, std::size_t starts,
                                    std::size_t routes_from_each, Random& random) {
  const WalkableGround ground = world.build();
  RouteSearch search = or_throw(RouteSearch::make(ground));
  const PlainDijkstra dijkstra(world, ground, 2);
  std::vector<double> ratios;
  while (ratios.size() < starts * routes_from_each) {
    const int start = random.below(dijkstra.size());
    const std::vector<double> costs = dijkstra.costs_from(start);
    for (std::size_t count = 0; count < routes_from_each; ++count) {
      const int goal = random.below(dijkstra.size());
      if (costs[goal] > 0 && costs[goal] < no_limit) {
        const Route route = search.find(dijkstra.position_of(start), dijkstra.position_of(goal));
        ratios.push_back(route ? route.cost / costs[goal] : no_limit);
      }
    }
  }
  std::sort(ratios.begin(), ratios.end());
  return ratios;
}

}  // namespace terrain::test
