// The move is solved against the planes known so far, and whatever its end is deepest in becomes
// one more plane. For the terrain, that plane is tangent to a triangle grown by the radius, which
// is convex, so it keeps the character out of that triangle for good.
#include "character/sliding.hpp"

#include "placing/plane_solver.hpp"

namespace terrain::detail {
namespace {

/// Two planes that nearly face each other meet far away. An answer out there is no answer.
std::optional<Vector> nearby_allowed(const Limits& limits, const Vector& wanted) {
  double deepest = 0;
  for (const Limit& limit : limits) {
    deepest = std::max(deepest, limit.least);
  }
  const std::optional<Vector> allowed = nearest_allowed(limits, wanted);
  constexpr double escape_ratio = 4;  // Times the depth: enough for a wedge of 30°.
  const double longest = length(wanted) * (1 + arithmetic_rounding) + escape_ratio * deepest;
  return allowed && length(*allowed) <= longest ? allowed : std::nullopt;
}

/// Rises no higher than `most_rise`, unless the limits leave it no other way.
std::optional<Vector> allowed_below(Limits& limits, const Vector& wanted, double most_rise) {
  limits.add({-upwards, -most_rise});
  if (std::optional<Vector> level = nearby_allowed(limits, wanted)) {
    return level;
  }
  limits.shrink_to(limits.size() - 1);
  return nearby_allowed(limits, wanted);
}

enum class Against : std::uint8_t { obstacles, everything };

/// What a position is more than `depth` into, or failing that, what it touches.
std::optional<Barrier> contact_at(Surroundings& world, const Vector& position, Against against,
                                  double depth) {
  const double touch = world.body().touch;
  std::optional<Barrier> obstacle = world.obstacles.nearest(position, touch);
  if (against == Against::obstacles || (obstacle && obstacle->clearance(position) < -depth)) {
    return obstacle;
  }
  const std::optional<Barrier> terrain = world.nearest_terrain(position, touch);
  return terrain ? terrain : obstacle;
}

bool has_obstacle(const Barriers& barriers, const Barrier& obstacle) {
  return std::any_of(barriers.begin(), barriers.end(), [&](const Barrier& known) {
    return known.plane == obstacle.plane && known.normal == obstacle.normal;
  });
}

Slide slide_against(Surroundings& world, const Vector& from, const Vector& wanted, Lift lift,
                    Against against) {
  const Body& body = world.body();
  Slide result;
  Barriers& barriers = result.touching;
  const auto keep_those_touching = [&](const Vector& position) {
    barriers.remove_if(
        [&](const Barrier& barrier) { return barrier.clearance(position) > body.touch; });
  };

  // Where there is no way out of a contact, as in a narrow wedge, it may stay as deep as rounding
  // can have left it.
  double sunk = 0;
  constexpr int most_rounds = 256;
  for (int round = 0;; ++round) {
    if (round == most_rounds) {
      // Round props that close on it have no end of tangents, and that is a jam like any other.
      const auto is_prop = [&](const Barrier& barrier) { return world.obstacles.is_prop(barrier); };
      if (std::none_of(barriers.begin(), barriers.end(), is_prop)) {
        world.fail();
      }
      break;
    }
    const std::optional<Vector> move = move_within(body, barriers, from, wanted, lift, sunk);
    if (!move) {
      if (sunk > 0) {
        break;
      }
      sunk = body.wedging_depth();
      continue;
    }
    const Vector end = from + *move;
    if (barriers.is_full()) {
      keep_those_touching(end);
    }
    const std::optional<Barrier> contact =
        contact_at(world, end, against, body.solving_depth() + sunk);
    const bool is_clear = !contact || contact->clearance(end) >= -body.solving_depth() - sunk;
    if (contact && !barriers.is_full() && !(is_clear && has_obstacle(barriers, *contact))) {
      barriers.add(*contact);
    }
    if (is_clear) {
      result.end = world.obstacles.within_borders(end);
      keep_those_touching(end);
      return result;
    }
  }
  result.end = from;
  result.is_jammed = true;
  keep_those_touching(from);
  return result;
}

}  // namespace

std::optional<Vector> move_within(const Body& body, const Barriers& barriers, const Vector& from,
                                  const Vector& wanted, Lift lift, double sunk) {
  if (barriers.empty()) {
    return wanted;
  }
  Limits limits;
  double most_rise = std::max(wanted.z, 0.0);
  for (const Barrier& barrier : barriers) {
    limits.add({barrier.normal, -barrier.clearance(from) - sunk});
    if (body.can_stand_on(barrier.normal)) {
      most_rise = std::max(most_rise, barrier.under(from + wanted).z - from.z);
    }
  }
  return lift == Lift::allowed ? nearby_allowed(limits, wanted)
                               : allowed_below(limits, wanted, most_rise);
}

Slide slide(Surroundings& world, const Vector& from, const Vector& wanted, Lift lift) {
  return slide_against(world, from, wanted, lift, Against::everything);
}

Vector slide_past_obstacles(Surroundings& world, const Vector& from, const Vector& wanted,
                            Lift lift) {
  return slide_against(world, from, wanted, lift, Against::obstacles).end;
}

Slide slide_when_pushed(Surroundings& world, const Vector& from, const Vector& wanted) {
  world.go_under_if_due(from, slide_past_obstacles(world, from, wanted, Lift::allowed));
  return slide(world, from, wanted, Lift::allowed);
}

Vector velocity_after(const Surroundings& world, const Barriers& touching, const Vector& velocity,
                      double lift) {
  Limits limits;
  for (const Barrier& barrier : touching) {
    limits.add({barrier.normal, dot(barrier.normal, world.obstacles.velocity_of(barrier))});
  }
  return allowed_below(limits, velocity, std::max(velocity.z, lift)).value_or(Vector{});
}

}  // namespace terrain::detail
