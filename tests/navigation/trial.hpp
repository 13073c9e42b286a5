// Puts the promises of navigation to the controller: routes and flow fields are walked, places that
// a wanderer gets to must be reachable, and lengths are compared with plain Dijkstra's.
#pragma once

#include <iosfwd>

#include "navigation/worlds.hpp"

namespace terrain::test {

struct Pace {
  float speed = 4;
  double dt = 1.0 / 60;
  std::ostream* trace = nullptr;  ///< Gets a line for each step.
};

/// From 1 to 8 m/s, at 10 to 144 Hz.
Pace random_pace(Random& random);

/// Walks a character along waypoints. Returns what went wrong, or nothing: it must arrive in good
/// time, and keep its feet on the ground but for drops.
std::string walk(const WalkableGround& ground, std::span<const Waypoint> waypoints, Pace pace = {});
/// The same by a flow field.
std::string walk(const WalkableGround& ground, const FlowField& field, const Vec3d& start,
                 Pace pace = {});

struct Tally {
  std::size_t tries = 0;
  std::size_t faults = 0;
  std::vector<std::string> examples = {};  ///< Of the first few faults.

  void count(const std::string& fault);
};

/// One case of a trial, by its number in a fault's example. Only that is walked, and it is traced.
struct Replay {
  std::size_t number = 0;
  std::ostream* trace = nullptr;
};

/// Walks routes between random places, every other one backwards, and digs a crater after every
/// few. The repaired ground must then equal a new build.
Tally walk_routes(World& world, std::size_t routes, Random& random,
                  std::optional<Replay> replay = std::nullopt);

/// Walks to a few goals from random places.
Tally walk_flow_fields(const World& world, std::size_t walks, Random& random,
                       std::optional<Replay> replay = std::nullopt);

/// Walks from places off open ground, most of them on steep faces or among props, to goals nearby:
/// each by its route, and then by a flow field.
Tally walk_from_margins(const World& world, std::size_t walks, Random& random,
                        std::optional<Replay> replay = std::nullopt);
/// One such walk.
std::string walk_by_route_and_field(const WalkableGround& ground, const Route& route,
                                    const FlowField& field, const Vec3d& start, Pace pace);

/// A fault is a place that a wanderer gets to and back from, and that is called unreachable.
Tally wander(const World& world, std::size_t places, Random& random);

/// The cost of each route over that of plain Dijkstra's, in rising order.
std::vector<double> compare_lengths(const World& world, std::size_t starts,
                                    std::size_t routes_from_each, Random& random);

}  // namespace terrain::test
