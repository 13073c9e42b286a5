#include "character/footing.hpp"

#include "character/lip.hpp"
#include "character/sliding.hpp"
#include "character/steps.hpp"
#include "geometry/crossing.hpp"
#include "placing/plane_solver.hpp"

namespace terrain::detail {
namespace {

/// Lets a point slide down from steep ground, pace by pace, to what would hold it. The first pace
/// is tiny, since a character in a crease or against a wall is at the foot already.
class Descent {
 public:
  Descent(Surroundings& world, const Vector& start, const Barrier& steep)
      : world_(world), body_(world.body()), position_(start), pace_(body_.feel()) {
    sides_.add({steep.point, refined(steep.normal), steep.triangle, steep.plane});
  }

  /// Takes one pace. Returns the walkable plane that holds it, with the point where it stopped.
  std::optional<Barrier> take_pace() {
    const Vector wanted = upwards * (-pace_ / length(horizontal(sides_[0].normal)));
    while (!sides_.is_full()) {
      const std::optional<Vector> move =
          move_within(body_, sides_, position_, wanted, Lift::allowed);
      if (!move) {
        break;
      }
      const Vector end = position_ + *move;
      if (std::optional<Barrier> crease = crease_at(end)) {
        return crease;
      }
      if (const std::optional<Barrier> wall =
              world_.obstacles.nearest_wall(end, -body_.solving_depth())) {
        sides_.add(*wall);
        continue;
      }
      const std::optional<Barrier> ground = world_.ground_at(end);
      const double gap = ground ? ground->clearance(end) : pace_;
      if (gap < pace_ && body_.can_stand_on(ground->normal)) {
        return floor_on_the_way(*ground, end);
      }
      if (gap >= -body_.solving_depth()) {
        go_on_from(end, gap < pace_ ? ground : std::nullopt);
        return std::nullopt;
      }
      sides_.add({ground->point, refined(ground->normal)});
    }
    is_wedged_ = true;
    return std::nullopt;
  }

  const Vector& position() const { return position_; }
  /// Then it finds no foot, and only a press can tell whether the wedge holds.
  bool is_wedged() const { return is_wedged_; }

 private:
  std::optional<Barrier> crease_at(const Vector& end) const {
    if (sides_.size() < 2) {
      return std::nullopt;
    }
    Barriers touching;
    for (const Barrier& side : sides_) {
      if (side.clearance(end) <= body_.touch) {
        touching.add(side);
      }
    }
    const Vector normal = touching.empty() ? Vector{} : joint_push(body_, touching).normal;
    return body_.can_stand_on(normal) ? std::optional(Barrier{end, normal}) : std::nullopt;
  }

  Barrier floor_on_the_way(Barrier floor, const Vector& end) const {
    const double before = std::max(floor.clearance(position_), 0.0);
    const double after = floor.clearance(end);
    if (after < 0) {
      floor.point = floor.under(position_ + (end - position_) * crossing_fraction(before, after));
    }
    return floor;
  }

  void go_on_from(const Vector& end, const std::optional<Barrier>& ground) {
    position_ = end;
    pace_ = body_.radius / 3;  // Short enough to find the treads of stairs.
    if (ground) {
      sides_.shrink_to(0);
      sides_.add({ground->point, refined(ground->normal)});
    }
  }

  Surroundings& world_;
  const Body& body_;
  Vector position_;
  double pace_;
  Barriers sides_;
  bool is_wedged_ = false;
};

/// What holds a character that slides down from steep ground, if that is within a step.
std::optional<Barrier> foot_below(Surroundings& world, const Vector& start, const Barrier& steep) {
  const double limit = world.body().deepest_step();
  Descent descent(world, start, steep);
  std::optional<Barrier> foot = descent.take_pace();
  // That shortcut sees the terrain alone.
  if (foot || (!world.obstacles.are_within(start, limit) &&
               plainly_goes_on(world, steep, Way::down, limit))) {
    return foot;
  }
  constexpr int most_paces = 32;
  for (int pace = 0;
       pace < most_paces && !foot && !descent.is_wedged() && start.z - descent.position().z < limit;
       ++pace) {
    foot = descent.take_pace();
  }
  return foot && start.z - foot->point.z <= limit ? foot : std::nullopt;
}

}  // namespace

std::optional<Footing> footing_at(Surroundings& world, const Vector& position) {
  const Body& body = world.body();
  const double contact_gap = body.standing_gap();
  std::optional<Barrier> ground = world.ground_at(position);
  if ((ground && ground->clearance(position) < -body.resting_error()) ||
      world.obstacles.is_in_one(position)) {
    return std::nullopt;
  }
  const bool touches = ground && gap_over(body, *ground, position) <= contact_gap;
  if (world.obstacles.are_near() && !(touches && body.can_stand_on(ground->normal))) {
    if (std::optional<Footing> footing = footing_on_step_at(world, position)) {
      return footing;
    }
  }
  if (!touches) {
    ground = world.obstacles.nearest_slope(position, contact_gap);
  }
  if (!ground) {
    return std::nullopt;
  }
  Footing footing = {*ground};
  footing.point = position;
  if (body.can_stand_on(ground->normal)) {
    return footing;
  }
  const std::optional<Barrier> foot = foot_below(world, position, *ground);
  if (!foot) {
    return std::nullopt;
  }
  footing.normal = foot->normal;
  footing.over_foot = position.z - foot->point.z;
  return footing;
}

std::optional<Footing> footing_by_feel(Surroundings& world, const Vector& position) {
  if (std::optional<Footing> footing = footing_at(world, position)) {
    return footing;
  }
  const Body& body = world.body();
  const std::optional<Barrier> terrain = world.nearest_terrain(position, body.touch);
  const std::optional<Barrier> obstacle = world.obstacles.nearest_facing_up(position, body.touch);
  if (!terrain && !obstacle) {
    return std::nullopt;
  }
  // Sides that are nearly sheer take a long press to be felt.
  for (const double depth : {body.feel(), body.stride}) {
    const Slide pressed = slide(world, position, upwards * -depth, Lift::allowed);
    if (pressed.touching.empty() || length(pressed.end - position) > body.feel()) {
      continue;
    }
    Footing footing = {joint_push(body, pressed.touching)};
    if (body.can_stand_on(footing.normal)) {
      footing.point = position;
      return footing;
    }
  }
  return std::nullopt;
}

Barrier joint_push(const Body& body, const Barriers& contacts) {
  Barrier push = *std::max_element(
      contacts.begin(), contacts.end(),
      [](const Barrier& one, const Barrier& other) { return one.normal.z < other.normal.z; });
  if (contacts.size() > 1 && !body.can_stand_on(push.normal)) {
    Limits limits;
    for (const Barrier& contact : contacts) {
      limits.add({contact.normal});
    }
    // The part of gravity that the contacts take away is the push that they give together.
    push.normal = unit(nearest_allowed(limits, -upwards).value_or(Vector{}) + upwards);
  }
  return push;
}

}  // namespace terrain::detail
