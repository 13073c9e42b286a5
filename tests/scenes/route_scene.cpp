// The scene in which routes are found and repaired: on hills and terraces, among props, holes and
// water. tests/dotnet plays it too, so its worlds come from tests/support.
#include <array>

#include "navigation/worlds.hpp"
#include "scenes/scenes.hpp"
#include "support/digest.hpp"
#include "support/village.hpp"
#include "terrain/brushes.hpp"

namespace terrain::test {
namespace {

TestMap map_for_routes(int index) {
  const double spacing = std::array{1.0, 0.25, 30.0}.at(index % 3);
  return random_map({.relief = index % 2 == 0 ? Relief::smooth : Relief::stepped,
                     .layout = {.columns = 49,
                                .rows = 41,
                                .spacing_x = spacing,
                                .spacing_y = spacing,
                                .origin_x = index == 3 ? 4e6 : 0,
                                .height_scale = 0.6,
                                .diagonal = static_cast<Diagonal>(index % 4),
                                .up = index < 2 ? UpAxis::z : UpAxis::y},
                     .voids = index % 4 == 2,
                     .seed = static_cast<std::uint64_t>(index)});
}

}  // namespace

void play_routes(Digest& digest) {
  Random random(1);
  for (int index = 0; index < 4; ++index) {
    const TestMap map = map_for_routes(index);
    const auto anywhere = [&] { return map.swap_up(map.random_point_above(random, 0, 0.01)); };
    Terrain terrain = map.build();
    const Vec3d middle = anywhere();
    Props props(map.layout.up);
    for (const Prop& prop : random_village(random, terrain, middle, 4, 4)) {
      or_throw(props.add(prop));
    }
    const double cell = map.layout.spacing_x;
    const auto brush_anywhere = [&] {
      const Vec3d centre = map.swap_up(anywhere());
      return Brush{centre.x(), centre.y(), 4 * cell};
    };
    or_throw(paint_material(terrain, brush_anywhere(), 1));
    const std::array costs = {1.0F, 4.0F};
    WalkableGround ground =
        or_throw(WalkableGround::build(terrain, {},
                                       {.environment = {&props, index % 4 == 0 ? 2 * cell : -100.0},
                                        .material_costs = costs,
                                        .max_drop = index % 4 == 1 ? 2.0F : 0.0F}));
    RouteSearch search = or_throw(RouteSearch::make(ground));
    or_throw(ground.repair(or_throw(raise_ground(terrain, brush_anywhere(), -2))));
    const Vec3d goal = *nearest_standing_place(ground, middle, 1e6);
    const FlowField field = or_throw(FlowField::build(ground, goal));
    for (int count = 0; count < 20; ++count) {
      const Vec3d start = anywhere();
      const Route route =
          search.find(start, count % 2 == 0 ? goal : anywhere(), {.or_nearest = true});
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
