#include "navigation/routes/route_writer.hpp"

#include "base/up_axis.hpp"
#include "navigation/walking/standing.hpp"

namespace terrain::detail::navigation {

RouteWriter::RouteWriter(const WalkMap& map, std::vector<Waypoint>& waypoints)
    : map_(map), waypoints_(waypoints) {
  waypoints_.reserve(most_waypoints);
}

void RouteWriter::begin(const Spot& first, const Vector& start, const Vector& goal) {
  waypoints_.clear();
  start_ = start;
  goal_ = goal;
  last_ = first;
  length_ = cost_ = 0;
  add(first, false, 0);
}

void RouteWriter::add(const Spot& spot, bool is_drop, double cost) {
  if (waypoints_.size() == most_waypoints) {
    return;
  }
  const Lattice& lattice = map_.lattice;
  const Vector& asked = waypoints_.empty() ? start_ : goal_;
  const Vector place =
      lattice.distance(spot, lattice.spot_of(asked)) == 0 ? asked : lattice.place_of(spot);
  waypoints_.push_back({to_world<double>(sole_at(map_, spot, place), map_.up()), is_drop});
  length_ += lattice.distance(std::exchange(last_, spot), spot);
  cost_ += cost;
}

void RouteWriter::add_course(const Course& course, std::size_t first, const Spot& open) {
  const double cost = map_.cost_in(cell_of(open.x), cell_of(open.y));
  for (std::size_t index = first; index < course.size(); ++index) {
    add(course[index], false, map_.lattice.distance(last_, course[index]) * cost);
  }
}

void RouteWriter::finish(Route& route) const {
  if (waypoints_.size() == most_waypoints) {
    route = {Status::out_of_memory};
    return;
  }
  route.waypoints = waypoints_;
  route.length = length_;
  route.cost = cost_;
}

}  // namespace terrain::detail::navigation
