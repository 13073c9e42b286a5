// Reconciles a character's state with the world as it is now.
#include "character/motion.hpp"
#include "character/sliding.hpp"
#include "character/steps.hpp"

namespace terrain::detail {
namespace {

/// The position on top of whatever ground it is in. `ground_at` finds that ground.
template <class GroundAt>
Vector lifted_onto(const Body& body, Vector position, GroundAt ground_at) {
  // Each lift leaves a ten-millionth of the depth, so four are enough from any that is allowed.
  constexpr int most_lifts = 4;
  for (int lift = 0; lift < most_lifts; ++lift) {
    const std::optional<Barrier> ground = ground_at(position);
    if (!ground || ground->clearance(position) >= -body.resting_error()) {
      break;
    }
    position = ground->point;
  }
  return position;
}

Vector lifted_out(Surroundings& world, const Vector& position) {
  return lifted_onto(world.body(), position, [&](const Vector& at) {
    world.obstacles.follow(at);
    return world.ground_at(at);
  });
}

/// Brings it out from under the terrain if it can be. From a cave's floor, the ground at the mouth
/// is a step up like any other, provided that there is room above.
void surface(Surroundings& world, Vector& position, bool stood) {
  const Body& body = world.body();
  // Short of the sphere's centre, beyond which it would count as buried.
  constexpr double deepest_share = 0.9;
  const double step = std::min<double>(body.settings.step_height, deepest_share * body.radius);
  world.surface_if_due(position, stood ? std::max(step, body.touch) : body.touch);
  const Vector lifted = lifted_out(world, position);
  if (lifted.z - position.z > body.settings.step_height + body.touch ||
      world.terrain_entered(lifted) || world.obstacles.is_in_one(lifted)) {
    world.go_under();
  } else if (!world.is_underground()) {
    position = lifted;
  }
}

/// The way out of obstacles. One that starts deep in a pile of props, which push it into each
/// other, comes out on top.
Slide freed_from_obstacles(Surroundings& world, const Motion& motion, Vector position) {
  // Each round gets over a prop. A pile that is higher leaves the character crushed.
  constexpr int most_rounds = 64;
  const bool was_crushed = is_finite(motion.longest_escape);
  for (int round = 0;; ++round) {
    Slide freed = slide_when_pushed(world, position, {});
    const std::optional<Vector> top = freed.is_jammed && !was_crushed && round < most_rounds
                                          ? world.obstacles.top_of_props_entered(position)
                                          : std::nullopt;
    if (!top) {
      return freed;
    }
    position = *top;
  }
}

/// Frees it from the ground and the obstacles. Where they leave no room, the obstacles give way.
void depenetrate(Surroundings& world, Motion& motion) {
  const Vector lifted = lifted_out(world, motion.position);
  const bool is_in_an_obstacle = world.obstacles.is_in_one(lifted);
  if (!is_in_an_obstacle && lifted.z - motion.position.z <= motion.longest_escape) {
    motion.position = lifted;
    return;
  }
  motion.blocked |= is_in_an_obstacle;
  const Slide freed = freed_from_obstacles(world, motion, lifted);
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
    motion.position = slide_when_pushed(world, motion.position, unit(escape) * way).end;
    world.obstacles.give_way_to(motion.position);
  }
}

/// Rounding may tip the normal of a rounded edge just past the limit, where it had been just
/// within.
bool stands_at_the_limit(const Body& body, const Barrier& ground, const Vector& position) {
  const double tipping = 4 * body.rounding / body.radius;  // Two roundings at each of two places.
  return ground.normal.z >= body.least_normal_z - tipping &&
         std::abs(ground.clearance(position)) <= body.touch;
}

std::optional<Footing> find_footing(Surroundings& world, const Motion& motion) {
  const Body& body = world.body();
  const bool stood = motion.stance == Stance::grounded;
  const std::optional<Barrier> ground = world.ground_at(motion.position);
  std::optional<Footing> footing = footing_by_feel(world, motion.position);
  if (!footing && stood && world.obstacles.are_near()) {
    footing = footing_on_step_below(world, motion.position);
  }
  if (!footing && ground) {
    if (stood && stands_at_the_limit(body, *ground, motion.position)) {
      return Footing{
          {motion.position, motion.ground.normal, ground->triangle, -1, ground->material}};
    }
    // A caller who spawns it at a height that a query gave has rounded that to a float.
    const double reach = (stood ? body.settings.snap_distance : 0) + body.resting_error() +
                         float_rounding * std::abs(motion.position.z);
    if (motion.position.z - ground->point.z <= reach && !world.obstacles.is_in_one(ground->point)) {
      footing = footing_at(world, ground->point);
    }
  }
  return footing;
}

}  // namespace

bool yield_to_obstacles(Surroundings& world, Motion& motion) {
  if (!world.obstacles.is_in_one(motion.position)) {
    return false;
  }
  const Slide pushed = slide_when_pushed(world, motion.position, {});
  // A push that goes nowhere leaves it in the obstacle, and would be tried again without end.
  if (pushed.is_jammed || pushed.end == motion.position) {
    motion.pin();
  }
  motion.position = pushed.end;
  return true;
}

void settle(Surroundings& world, Motion& motion) {
  const bool stood = motion.stance == Stance::grounded;
  motion.is_confirmed = true;
  motion.position = world.obstacles.within_borders(motion.position);
  if (world.is_underground()) {
    surface(world, motion.position, stood);
  }
  depenetrate(world, motion);
  world.obstacles.follow(motion.position);

  // One that is in flight finds the ground by landing on it.
  if (stood || (motion.velocity == Vector{} && motion.stance != Stance::swimming)) {
    if (const std::optional<Footing> footing = find_footing(world, motion)) {
      motion.stand_on(*footing);
    } else if (stood) {
      motion.stance = Stance::airborne;
    }
  }
}

}  // namespace terrain::detail
