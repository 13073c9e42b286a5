// Ways that the lattice does not show: crests, and gaps between small steep faces.
#include "navigation/navigator.hpp"
#include "terrain/brushes.hpp"
#include "terrain/proximity.hpp"

namespace terrain::test {
namespace {

/// Terraces 1.1 m high every 10 m, each with one corner at y = 30. The diagonal that leads up to a
/// corner is a crest of 38° between faces of 48°.
World terraces_with_corners(const Layout& layout) {
  const double side = layout.diagonal == Diagonal::anti ? -1 : 1;
  return world_of(
      "", 60, 1,
      [=](double x, double y) { return 1.1 * std::floor((x + int{side * (y - 30) >= 0}) / 10); },
      layout);
}

const std::vector<Layout> layouts = {{.diagonal = Diagonal::main},
                                     {.diagonal = Diagonal::anti, .up = UpAxis::y}};

TEST(Passes, LeadUpCrestsBetweenFacesThatAreTooSteep) {
  for (const Layout& layout : layouts) {
    World world = terraces_with_corners(layout);
    Navigator navigator(world);
    // Each of the five crests adds up to 2 m, to go round its foot and its top.
    const double shortest = 2 * std::hypot(5, 20) + 40;
    EXPECT_NEAR(navigator.walked_length({4, 10, 0}, {54, 10, 0}), shortest + 5, 5);
    const FlowField field = or_throw(FlowField::build(navigator.ground, world.at(54, 10)));
    EXPECT_EQ(walk(navigator.ground, field, world.at(4, 10)), "");
    EXPECT_NEAR(field.step_at(world.at(4, 10))->cost, shortest + 7, 7);
    world.settings.max_slope = 37;
    EXPECT_EQ(Navigator(world).find({4, 10, 0}, {54, 10, 0}).status, Status::unreachable);
  }
}

TEST(Passes, ARouteThatStartsInOneGoesOnFromThere) {
  const World world = terraces_with_corners({.diagonal = Diagonal::main});
  Navigator navigator(world);
  for (const double share : {0.1, 0.5, 0.9}) {
    const Route route = navigator.find({8 + share, 29 + share, 0}, {14, 30, 0});
    ASSERT_TRUE(route);
    EXPECT_GT(route.waypoints[1].position.x(), 8 + share);
  }
}

TEST(Passes, AreClosedByAPropOrAnEditAndOpenedAgain) {
  World world = terraces_with_corners({.diagonal = Diagonal::main});
  world.has_props = true;
  Navigator navigator(world);
  const auto reach_after = [&](const auto& change) {
    or_throw(navigator.ground.repair(change));
    EXPECT_TRUE(navigator.ground == world.build());
    return check_reach(navigator.ground, world.at(4, 10), world.at(54, 10));
  };
  const PropChange tree = world.add_cylinder({28.5, 29.5, 3}, 0.1, 6);
  EXPECT_EQ(reach_after(tree), Status::unreachable);
  EXPECT_EQ(reach_after(or_throw(world.props.remove(tree.id))), Status::ok);
  EXPECT_EQ(reach_after(or_throw(set_holes(world.terrain, {37, 28, 3, 3}, Hole::both))),
            Status::unreachable);
}

TEST(Passes, LeadAlongALedgeThatIsNarrowerThanTheMarginsOnFineCells) {
  // A chasm from x = 5 to 7, with a causeway half a metre wide.
  const World world = world_of("", 12, 0.25, [](double x, double y) {
    return x > 5 && x < 7 && std::abs(y - 6) > 0.25 ? -5 : 0;
  });
  Navigator navigator(world);
  EXPECT_FALSE(is_open_ground(navigator.ground, {6, 6, 0}));
  EXPECT_NEAR(navigator.walked_length({1, 6, 0}, {11, 6, 0}), 10.3, 0.3);
  EXPECT_NEAR(navigator.walked_length({1, 6, 0}, {6, 6, 0}), 5.2, 0.2);
}

TEST(Passes, LeadAlongTheBorderWhereOnlyThatHoldsTheCharacterAgainstASteepFace) {
  // A ridge across the map, from y = 5 to 7, whose foot is 0.25 m short of the border.
  World world = world_of("", 12, 0.25, [](double x, double y) {
    return y < 5 || y > 7 || x == 0 ? 0 : x < 0.3 ? 0.2 : 0.9 * std::min(4 * x - 1, 3.0);
  });
  Navigator navigator(world);
  ASSERT_LT(rest_at(world.terrain, 0, 6, world.settings.radius)->normal.z(), std::sqrt(0.5));
  EXPECT_NEAR(navigator.walked_length({0.5, 1, 0}, {0.5, 11, 0}), 10.2, 0.2);
  // It is walked as it was rehearsed, from vertex to vertex.
  const std::span<const Waypoint> waypoints = navigator.find({0.5, 1, 0}, {0.5, 11, 0}).waypoints;
  EXPECT_EQ(
      std::ranges::count_if(
          waypoints, [](const Waypoint& point) { return std::abs(point.position.y() - 6) <= 1; }),
      9);
  const FlowField field = or_throw(FlowField::build(navigator.ground, world.at(0.5, 11)));
  EXPECT_EQ(walk(navigator.ground, field, world.at(0.5, 1)), "");
  world.settings.border_is_wall = false;
  EXPECT_EQ(Navigator(world).find({0.5, 1, 0}, {0.5, 11, 0}).status, Status::unreachable);
}

}  // namespace
}  // namespace terrain::test
