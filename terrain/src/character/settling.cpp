// Reconciles a character's state with the world as it is now.
#include "character/motion.hpp"
#include "character/sliding.hpp"

namespace terrain::detail {
namespace {

/// Lifts the character onto the ground if it is in it, and returns that ground.
std::optional<Barrier> lift_out(Surroundings& world, Vector& position) {
  // A query's error grows with the depth, so from far down it takes more than one.
  constexpr int most_lifts = 4;
  std::optional<Barrier> ground = world.ground_at(position);
  for (int lift = 0;
       lift < most_lifts && ground && ground->clearance(position) < -2 * world.body().touch;
       ++lift) {
    position = ground->point;
    ground = world.ground_at(position);
  }
  return ground;
}

/// Brings it out from under the terrain if it can be. From a cave's floor, the ground at the mouth
/// is a step up like any other, provided that there is room above.
void surface(Surroundings& world, Vector& position, bool stood) {
  const Body& body = world.body();
  const double step = std::min<double>(body.settings.step_height, 0.9 * body.radius);
  world.surface_if_due(position, stood ? std::max(step, body.touch) : body.touch);
  Vector lifted = position;
  lift_out(world, lifted);
  const std::optional<Barrier> nearest = world.nearest_terrain(lifted, 0);
  if (lifted.z - position.z > body.settings.step_height + body.touch ||
      (nearest && nearest->clearance(lifted) < -2 * body.touch)) {
    world.go_under();
  } else if (!world.is_underground()) {
    position = lifted;
  }
}

bool is_in_a_plane(const Surroundings& world, const Vector& position) {
  Barriers entered;
  world.add_fixtures(position, -2 * world.body().touch, entered);
  return !entered.empty();
}

std::optional<Footing> find_footing(Surroundings& world, const Motion& motion,
                                    const std::optional<Barrier>& ground) {
  const Body& body = world.body();
  const bool stood = motion.stance == Stance::grounded;
  const float snap = stood ? body.settings.snap_distance : 0;
  // A caller who spawns it at a height that a query gave has rounded that to a float.
  const double reach = snap + 2 * body.touch + float_rounding * std::abs(motion.position.z);
  const bool is_near = ground && motion.position.z - ground->point.z <= reach;
  if (is_near) {
    std::optional<Footing> footing =
        footing_on(world, *ground, std::max(body.settings.step_height, snap));
    if (footing) {
      // Standing still changes no bit.
      if (std::abs(ground->clearance(motion.position)) <= 3 * body.touch) {
        footing->point = motion.position;
        return footing;
      }
      if (!world.enters_a_plane(motion.position, footing->point)) {
        return footing;
      }
    }
  }
  if (!is_near && !world.has_planes() && !stood) {
    return std::nullopt;
  }
  std::optional<Footing> held =
      sink(world, motion.position, stood ? motion.ground.normal : upwards, 0);
  // One that stands against the ground does not creep for the sake of a few millimetres.
  const bool leans = stood && ground && std::abs(ground->clearance(motion.position)) <= body.touch;
  if (held &&
      length(held->point - motion.position) <= (leans ? 2 * light_press(body) : 4 * body.touch)) {
    held->point = motion.position;
    return held;
  }
  return stood ? held : std::nullopt;  // Any other has to fall the rest of the way.
}

}  // namespace

void settle(Surroundings& world, Motion& motion) {
  const bool stood = motion.stance == Stance::grounded;
  motion.is_confirmed = true;
  motion.position = world.within_borders(motion.position);
  if (world.is_underground()) {
    surface(world, motion.position, stood);
  }

  std::optional<Barrier> ground = lift_out(world, motion.position);
  if (world.has_planes() && is_in_a_plane(world, motion.position)) {
    motion.position = slide(world, motion.position, {}, Lift::allowed).end;
    motion.blocked = true;
    ground = world.ground_at(motion.position);
  }

  // One that is in flight finds the ground by landing on it.
  if (stood || motion.velocity == Vector{}) {
    if (const std::optional<Footing> footing = find_footing(world, motion, ground)) {
      motion.stand_on(*footing);
    } else if (stood) {
      motion.stance = Stance::airborne;
    }
  }
}

}  // namespace terrain::detail
