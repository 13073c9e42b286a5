// Turns the spots of a route into its waypoints, and adds up its length and its cost.
#pragma once

#include "navigation/ground/walk_map.hpp"

namespace terrain::detail::navigation {

class RouteWriter {
 public:
  static constexpr std::size_t most_waypoints = std::size_t{1} << 15;

  RouteWriter(const WalkMap& map, std::vector<Waypoint>& waypoints);

  /// Starts a route at `first`. An end that is at `start` or `goal` keeps every bit of that.
  void begin(const Spot& first, const Vector& start, const Vector& goal);
  void add(const Spot& spot, bool is_drop, double cost);
  /// From one of its points on, at the cost of the open ground at one of its ends.
  void add_course(const Course& course, std::size_t first, const Spot& open);
  /// Gives a route what has been written. It is `out_of_memory` if that is not all.
  void finish(Route& route) const;

 private:
  const WalkMap& map_;
  std::vector<Waypoint>& waypoints_;
  Vector start_;
  Vector goal_;
  Spot last_;
  double length_ = 0;
  double cost_ = 0;
};

}  // namespace terrain::detail::navigation
