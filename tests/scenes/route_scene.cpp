// The scene in which routes are found and repaired: on hills, on terraces, and among props.
#include "navigation/worlds.hpp"
#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "terrain/brushes.hpp"

namespace terrain::test {

void play_routes(Digest& digest) {
  Random random(1);
  for (World& world : generated_worlds(48)) {
    WalkableGround ground = world.build();
    RouteSearch search = or_throw(RouteSearch::make(ground));
    const Vec3d centre = world.swap_up(world.random_position(random));
    const Brush crater = {centre.x(), centre.y(), 3 * world.terrain.layout().spacing_y};
    or_throw(ground.repair(or_throw(raise_ground(world.terrain, crater, -2))));
    const Vec3d goal = *nearest_standing_place(ground, world.random_position(random), 1e6);
    const FlowField field = or_throw(FlowField::build(ground, goal));
    for (int count = 0; count < 12; ++count) {
      const Vec3d start = world.random_position(random);
      const Route route = search.find(start, world.random_position(random), {.or_nearest = true});
      digest.add(route.status, route.waypoints.empty() ? 0 : route.cost);
      for (const Waypoint& waypoint : route.waypoints) {
        digest.add(waypoint.position, waypoint.is_drop);
      }
      if (const Answer<FlowStep> step = field.step_at(start)) {
        digest.add(step->direction, step->target.position, step->cost);
      }
    }
  }
}

}  // namespace terrain::test
