// Reconciles a character's state with the world as it is now.
#include "character/motion.hpp"
#include "character/sliding.hpp"

namespace terrain::detail {
namespace {

/// The position on top of whatever ground it is in. `ground_at` finds that ground.
template <class GroundAt>
Vector lifted_onto(const Body& body, Vector position, GroundAt ground_at) {
  // Each lift leaves a ten-millionth of the depth, so four are enough from any that is allowed.
  constexpr int most_lifts = 4;
  for (int lift = 0; lift < most_lifts; ++lift) {
    const std::optional<Barrier> ground = ground_at(position);
    if (!ground || ground->clearance(position) >= -2 * body.touch) {
      break;
    }
    position = ground->point;
  }
  return position;
}

Vector lifted_out(Surroundings& world, const Vector& position) {
  return lifted_onto(world.body(), position, [&](const Vector& at) { return world.ground_at(at); });
}

/// Brings it out from under the terrain if it can be. From a cave's floor, the ground at the mouth
/// is a step up like any other, provided that there is room above.
void surface(Surroundings& world, Vector& position, bool stood) {
  const Body& body = world.body();
  const double step = std::min<double>(body.settings.step_height, 0.9 * body.radius);
  world.surface_if_due(position, stood ? std::max(step, body.touch) : body.touch);
  const Vector lifted = lifted_out(world, position);
  if (lifted.z - position.z > body.settings.step_height + body.touch ||
      world.terrain_entered(lifted) || world.obstacles.is_in_a_plane(lifted)) {
    world.go_under();
  } else if (!world.is_underground()) {
    position = lifted;
  }
}

/// Frees it from the ground and the planes. Where they leave no room, the planes give way.
void depenetrate(Surroundings& world, Motion& motion) {
  const Vector lifted = lifted_out(world, motion.position);
  const bool is_in_a_plane = world.obstacles.is_in_a_plane(lifted);
  if (!is_in_a_plane && lifted.z - motion.position.z <= motion.longest_escape) {
    motion.position = lifted;
    return;
  }
  motion.blocked |= is_in_a_plane;
  const Slide freed = slide_with_planes(world, lifted, {});
  const Vector on_terrain = lifted_onto(world.body(), motion.position,
                                        [&](const Vector& at) { return world.terrain_at(at); });
  const Vector escape = freed.end - on_terrain;
  if (!freed.is_jammed && length(escape) <= motion.longest_escape) {
    motion.position = freed.end;
    return;
  }
  motion.crushed = true;
  motion.position = on_terrain;
  world.obstacles.give_way_to(motion.position);
  if (!freed.is_jammed) {
    const double way = std::min(motion.longest_escape, world.body().stride);
    motion.position = slide_with_planes(world, motion.position, unit(escape) * way).end;
    world.obstacles.give_way_to(motion.position);
  }
}

/// Rounding may tip the normal of a rounded edge just past the limit, where it had been just
/// within.
bool stands_at_the_limit(const Body& body, const Barrier& ground, const Vector& position) {
  return ground.normal.z >= body.least_normal_z - 4 * body.rounding / body.radius &&
         std::abs(ground.clearance(position)) <= body.touch;
}

std::optional<Footing> find_footing(Surroundings& world, const Motion& motion) {
  const Body& body = world.body();
  const bool stood = motion.stance == Stance::grounded;
  const std::optional<Barrier> ground = world.ground_at(motion.position);
  std::optional<Footing> footing = footing_by_feel(world, motion.position);
  if (!footing && ground) {
    if (stood && stands_at_the_limit(body, *ground, motion.position)) {
      return Footing{
          {motion.position, motion.ground.normal, ground->triangle, -1, ground->material}};
    }
    // A caller who spawns it at a height that a query gave has rounded that to a float.
    const double reach = (stood ? body.settings.snap_distance : 0) + 2 * body.touch +
                         float_rounding * std::abs(motion.position.z);
    if (motion.position.z - ground->point.z <= reach &&
        !world.obstacles.is_in_a_plane(ground->point)) {
      footing = footing_at(world, ground->point);
    }
  }
  return footing;
}

}  // namespace

void settle(Surroundings& world, Motion& motion) {
  const bool stood = motion.stance == Stance::grounded;
  motion.is_confirmed = true;
  motion.position = world.obstacles.within_borders(motion.position);
  if (world.is_underground()) {
    surface(world, motion.position, stood);
  }
  depenetrate(world, motion);

  // One that is in flight finds the ground by landing on it.
  if (stood || motion.velocity == Vector{}) {
    if (const std::optional<Footing> footing = find_footing(world, motion)) {
      motion.stand_on(*footing);
    } else if (stood) {
      motion.stance = Stance::airborne;
    }
  }
}

}  // namespace terrain::detail
