// The move is solved against the planes known so far. If its end is in the terrain, the deepest
// contact there becomes one more plane. That plane is tangent to a triangle grown by the radius,
// which is convex, so it keeps the character out of that triangle for good.
#include "character/sliding.hpp"

#include "character/plane_solver.hpp"

namespace terrain::detail {
namespace {

/// Two planes that nearly face each other meet far away. An answer out there is no answer.
std::optional<Vector> nearby_allowed(const Limits& limits, const Vector& wanted) {
  double deepest = 0;
  for (const Limit& limit : limits) {
    deepest = std::max(deepest, limit.least);
  }
  const std::optional<Vector> allowed = nearest_allowed(limits, wanted);
  constexpr double longest_escape = 4;  // Times the depth: enough for a wedge of 30°.
  const double longest = length(wanted) * (1 + arithmetic_rounding) + longest_escape * deepest;
  return allowed && length(*allowed) <= longest ? allowed : std::nullopt;
}

/// Rises no higher than `most_rise`, if that is given and the limits leave it a way.
Vector obeying(Limits& limits, const Vector& wanted, std::optional<double> most_rise) {
  const std::size_t count = limits.size();
  if (most_rise) {
    limits.add({-upwards, -*most_rise});
    if (const std::optional<Vector> level = nearby_allowed(limits, wanted)) {
      return *level;
    }
    limits.shrink_to(count);
  }
  if (const std::optional<Vector> lifted = nearby_allowed(limits, wanted)) {
    return *lifted;
  }
  // It is being crushed. Let no plane push, so that staying put is an answer.
  Limits relaxed;
  for (const Limit& limit : limits) {
    relaxed.add({limit.normal, std::min(limit.least, 0.0)});
  }
  return nearest_allowed(relaxed, wanted).value_or(Vector{});
}

Vector move_within(const Body& body, const Barriers& barriers, const Vector& from,
                   const Vector& wanted, Lift lift) {
  if (barriers.empty()) {
    return wanted;
  }
  Limits limits;
  double most_rise = std::max(wanted.z, 0.0);
  for (const Barrier& barrier : barriers) {
    limits.add({barrier.normal, -barrier.clearance(from)});
    if (body.can_stand_on(barrier.normal)) {
      most_rise = std::max(most_rise, barrier.under(from + wanted).z - from.z);
    }
  }
  return obeying(limits, wanted, lift == Lift::denied ? std::optional(most_rise) : std::nullopt);
}

Barriers fixtures_for(const Surroundings& world, const Vector& from, const Vector& wanted) {
  Barriers barriers;
  world.add_fixtures(from, length(wanted) + world.body().settings.height, barriers);
  return barriers;
}

}  // namespace

Slide slide(Surroundings& world, const Vector& from, const Vector& wanted, Lift lift) {
  const Body& body = world.body();
  Barriers barriers = fixtures_for(world, from, wanted);

  Slide result;
  result.end = from;
  constexpr int most_contacts = 8;
  for (int round = 0; round < most_contacts; ++round) {
    const Vector end = world.within_borders(from + move_within(body, barriers, from, wanted, lift));
    const std::optional<Barrier> contact = world.nearest_terrain(end, body.touch);
    if (contact) {
      barriers.add(*contact);
    }
    if (!contact || contact->clearance(end) >= -body.touch / 4) {
      result.end = end;
      break;
    }
  }
  for (const Barrier& barrier : barriers) {
    if (barrier.clearance(result.end) <= body.touch) {
      result.touching.add(barrier);
    }
  }
  return result;
}

Vector slide_past_fixtures(const Surroundings& world, const Vector& from, const Vector& wanted,
                           Lift lift) {
  const Barriers barriers = fixtures_for(world, from, wanted);
  return world.within_borders(from + move_within(world.body(), barriers, from, wanted, lift));
}

Vector velocity_after(const Surroundings& world, const Barriers& touching, const Vector& velocity) {
  Limits limits;
  for (const Barrier& barrier : touching) {
    limits.add({barrier.normal, dot(barrier.normal, world.velocity_of(barrier))});
  }
  return obeying(limits, velocity, std::max(velocity.z, 0.0));
}

}  // namespace terrain::detail
