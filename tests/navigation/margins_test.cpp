// Walks that start off open ground, each of a kind that is easily led astray.
#include "navigation/navigator.hpp"

namespace terrain::test {
namespace {

/// Each end is an x, a y and a height above the terrain.
std::string fault_of_walk(const World& world, const Vec3d& from, const Vec3d& to, Pace pace) {
  Navigator navigator(world);
  const Vec3d start = *standing_place(navigator.ground, world.at(from.x(), from.y(), from.z()));
  const Vec3d goal = world.at(to.x(), to.y(), to.z());
  const Route route = navigator.search.find(start, goal);
  return route ? walk_by_route_and_field(navigator.ground, route,
                                         or_throw(FlowField::build(navigator.ground, goal)), start,
                                         pace)
               : std::string(name_of(route.status));
}

TEST(Margins, ACharacterOnASteepFaceWithinAStepOfItsFootWalksDownIt) {
  const World world =
      world_of("", 20, 1, [](double x, double) { return std::max(x - 10, 0.0) * 1.5; });
  Navigator navigator(world);
  // The sphere touches both at x = 9.84, so these are 0.09 to 0.24 m over the foot.
  for (const double x : {9.9, 9.95, 10.0}) {
    const Vec3d perch = *standing_place(navigator.ground, world.at(x, 10));
    const Route route = navigator.search.find(perch, {2, 10, 0});
    ASSERT_TRUE(route) << x;
    EXPECT_EQ(walk(navigator.ground, std::array{Waypoint{perch}, route.waypoints.back()}), "");
  }
}

// The rehearsal of this one arrives, round a bump, but at this pace the follower sticks.
TEST(Margins, NoRouteSetsOutOnAWalkThatASteepFaceDeflects) {
  EXPECT_EQ(fault_of_walk(crags(2), {15.3003591058, 13.6587780715, 0}, {11.8005, 9.32482, 0},
                          {6.488112F, 1.0 / 144}),
            "unreachable");
}

TEST(Margins, AFieldLeadsOnFromEachPointOfTheWayOffASteepFace) {
  EXPECT_EQ(fault_of_walk(crags(4), {11.8854051097, 3.38996638637, 0}, {13.0617, 0.15363, 0},
                          {7.775618F, 1.0 / 60}),
            "");
  EXPECT_EQ(fault_of_walk(crags(6), {5.52027304842, 13.0925687324, 0}, {5.21094, 15.0428, 0},
                          {1.06738F, 1.0 / 20}),
            "");
}

TEST(Margins, AFieldPassesByOpenGroundThatDoesNotLeadToItsGoal) {
  EXPECT_EQ(fault_of_walk(crags(5), {4.82436310258, 2.42323035048, 0}, {6.97545, 2.67256, 0},
                          {5.08002F, 1.0 / 144}),
            "");
}

TEST(Margins, AFieldDoesNotTurnBackIntoAnotherPassAtTheEndOfOne) {
  EXPECT_EQ(fault_of_walk(crags(5), {9.32463915865, 13.5333420994, 0}, {12.8885, 12.373, 0},
                          {5.53029F, 1.0 / 60}),
            "");
}

TEST(Margins, AFieldLeadsOnFromTheEdgeOfAPropThatIsAHairShortOfAStop) {
  const std::vector<World> worlds = generated_worlds(160);
  EXPECT_EQ(fault_of_walk(worlds.back(), {60.506780627, 82.4156127657, 0.295},
                          {48.7154, 83.6795, 0}, {5.803736F, 1.0 / 20}),
            "");
}

}  // namespace
}  // namespace terrain::test
