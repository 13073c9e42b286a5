#include "character/footing.hpp"

#include "character/plane_solver.hpp"
#include "character/sliding.hpp"

namespace terrain::detail {
namespace {

/// Lips are surveyed alike whatever is asked of them, so that a higher limit never refuses more.
double tallest_lip(const Body& body) {
  return std::max(body.settings.step_height, body.settings.snap_distance);
}

/// Most steep ground is a big face, and one height tells so: the face goes on past any lip's top.
bool rises_past_any_lip(const Surroundings& world, const Barrier& steep) {
  const Body& body = world.body();
  const Vector contact = body.contact_with(steep);
  const Vector gradient = steep.gradient();
  const double rise = 1.02 * tallest_lip(body);
  const std::optional<double> height =
      world.terrain_height(contact + gradient * (rise / dot(gradient, gradient)));
  return height && *height > contact.z + tallest_lip(body) + body.touch;
}

/// Follows the fall line up (1) or down (−1) to where steep ground ends, within a lip's height.
std::optional<Barrier> end_of_slope(Surroundings& world, const Barrier& steep, double way,
                                    double highest_lip) {
  const Body& body = world.body();
  const Vector pace =
      unit(horizontal(steep.normal)) * (-way * std::max(body.radius, tallest_lip(body)) / 4);
  constexpr int most_paces = 32;
  Vector position = steep.point;
  for (int count = 0; count < most_paces; ++count) {
    const std::optional<Barrier> ground = world.ground_at(position + pace);
    if (!ground || body.can_stand_on(ground->normal)) {
      return ground;
    }
    if (way * (ground->point.z - position.z) <= 0) {
      // The bottom of a ditch will do for a foot, but a steep crest is no top.
      return way < 0 ? std::optional(Barrier{position}) : std::nullopt;
    }
    position = ground->point;
    if (way * (position.z - steep.point.z) > highest_lip) {
      break;
    }
  }
  return std::nullopt;
}

// This depends on the place alone, not on the way there, so that a lip can be crossed at any angle
// and speed, and a character can stop half-way up.
std::optional<Footing> footing_on_lip(Surroundings& world, const Barrier& steep,
                                      double highest_lip) {
  const Body& body = world.body();
  if (highest_lip == 0 || rises_past_any_lip(world, steep)) {
    return std::nullopt;
  }
  const std::optional<Barrier> top = end_of_slope(world, steep, 1, highest_lip);
  const std::optional<Barrier> foot =
      top ? end_of_slope(world, steep, -1, highest_lip) : std::nullopt;
  if (!foot) {
    return std::nullopt;
  }
  // On a hillside, the hill's own rise is no part of the lip.
  const Vector span = body.contact_with(*top) - body.contact_with(*foot);
  if (span.z - std::max(foot->along(span).z, 0.0) > highest_lip + body.touch) {
    return std::nullopt;
  }
  // Under an overhang, steep ground's height is only an estimate.
  const std::optional<Barrier> nearest = world.nearest_terrain(steep.point, 2 * body.touch);
  if (!nearest || nearest->clearance(steep.point) < -2 * body.touch) {
    return std::nullopt;
  }
  Footing footing = {steep};
  footing.normal = foot->normal;
  return footing;
}

}  // namespace

std::optional<Footing> footing_on(Surroundings& world, const Barrier& ground, double highest_lip) {
  if (world.body().can_stand_on(ground.normal)) {
    return Footing{ground};
  }
  return footing_on_lip(world, ground, highest_lip);
}

Footing joint_push(const Body& body, const Barriers& contacts) {
  Footing push = {*std::max_element(
      contacts.begin(), contacts.end(),
      [](const Barrier& one, const Barrier& other) { return one.normal.z < other.normal.z; })};
  if (contacts.size() > 1 && !body.can_stand_on(push.normal)) {
    Limits limits;
    for (const Barrier& contact : contacts) {
      limits.add({refined(contact.normal)});
    }
    // The part of gravity that the contacts take away is the push that they give together.
    push.normal = unit(nearest_allowed(limits, -upwards).value_or(Vector{}) + upwards);
    push.in_crease = true;
  }
  return push;
}

std::optional<Footing> support_from(const Body& body, const Barriers& contacts) {
  if (contacts.empty()) {
    return std::nullopt;
  }
  const Footing push = joint_push(body, contacts);
  return body.can_stand_on(push.normal) ? std::optional(push) : std::nullopt;
}

std::optional<Footing> sink(Surroundings& world, Vector position, Vector normal, double depth) {
  const Body& body = world.body();
  // Tangent planes leave a gap over rounded ground, which ever lighter presses close.
  constexpr int most_presses = 8;
  for (int press = 0; press < most_presses; ++press) {
    const bool is_light = depth <= light_press(body);
    const Slide pressed =
        slide(world, position, normal * -(is_light ? light_press(body) : depth), Lift::allowed);
    std::optional<Footing> footing = support_from(body, pressed.touching);
    if (!footing) {
      break;
    }
    const bool is_held = length(pressed.end - position) <= 2 * body.touch;
    if (is_held && is_light) {
      footing->point = position;
      return footing;
    }
    depth = is_held ? 0 : depth / 4;
    position = pressed.end;
    normal = footing->normal;
  }
  return std::nullopt;
}

}  // namespace terrain::detail
