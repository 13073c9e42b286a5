// A world's walkable ground with a search on it, asked in map coordinates.
#pragma once

#include <gtest/gtest.h>

#include "navigation/trial.hpp"

namespace terrain::test {

struct Navigator {
  explicit Navigator(const World& walked)
      : world(walked), ground(walked.build()), search(or_throw(RouteSearch::make(ground))) {}

  /// Each end is an x, a y and a height above the terrain.
  Route find(const Vec3d& from, const Vec3d& to, const RouteOptions& options = {}) {
    return search.find(world.at(from.x(), from.y(), from.z()), world.at(to.x(), to.y(), to.z()),
                       options);
  }

  /// The length of a route, which is walked to be sure of it, or NaN.
  double walked_length(const Vec3d& from, const Vec3d& to) {
    const Route route = find(from, to);
    if (route) {
      EXPECT_EQ(walk(ground, route.waypoints), "");
      EXPECT_EQ(walk(ground, route.waypoints, {7, 0.1}), "");
    }
    return route.length;
  }

  const World& world;
  WalkableGround ground;
  RouteSearch search;
};

/// Level ground, 100 m wide, with a ridge 5 m high along x = 50 that ends at this y.
inline World world_with_a_ridge(double end, const Layout& layout = {}) {
  return world_of(
      "ridge", 100, 1, [=](double x, double y) { return x == 50 && y <= end ? 5 : 0; }, layout);
}

/// Every diagonal, with the up axes in turn.
inline std::vector<Layout> assorted_layouts() {
  return {{.diagonal = Diagonal::main},
          {.diagonal = Diagonal::anti, .up = UpAxis::y},
          {.diagonal = Diagonal::checker},
          {.diagonal = Diagonal::rows, .up = UpAxis::y}};
}

}  // namespace terrain::test
