// Where a shape starts decides what its cast is:
//
//   Start::free        ─► sweep ─► first contact from beneath? ─► sweep again, from above only
//   Start::resting     ─► the same; then a caller with floats must not be rounded into the ground
//   Start::inside      ─► a hit at once, with the way out
//   Start::underground ─► sweep, from above only
#include "collision/solid/exact_cast.hpp"

#include "collision/solid/slide_normal.hpp"
#include "collision/solid/solid_ground.hpp"
#include "collision/sweep/exact_sweep.hpp"

namespace terrain::detail {
namespace {

enum class Start : std::uint8_t {
  free,         ///< In the open, or less than a skin deep.
  resting,      ///< Deeper, but no deeper than rounding explains.
  inside,       ///< Deeper still.
  underground,  ///< The same, for a caller who allows for that.
};

/// The height, of those on a path, at which rounding is finest.
double least_height(const Sweep& sweep) {
  const double start = sweep.shape.centre.z;
  return std::clamp(0.0, std::min(start, start + sweep.travel.z),
                    std::max(start, start + sweep.travel.z));
}

/// What rounding may do to a shape's depth.
struct Rounding {
  /// For a shape at the height `z`.
  Rounding(const Grid& grid, const Shape& shape, double z, Precision precision) {
    const double size = shape.radius + magnitude(shape.axis);
    // However coarse the numbers, the axis must stay above the surface, or it would pass beneath.
    const double most = shape.radius * (3.0 / 16);
    skin = std::min(too_thin_for_floats(grid, shape.radius, z) ? fine_skin_at(grid, z, size)
                                                               : skin_at(grid, z, size),
                    most);
    position = {position_rounding(shape.centre, {1, 0, 0}, precision),
                position_rounding(shape.centre, {0, 1, 0}, precision), 0};
    if (const double worst = length(position); worst > most - skin) {
      position = position * ((most - skin) / worst);
    }
  }

  /// The float kernels let a shape sink by three skins, so this must too.
  Leeway leeway(const Point<double>& normal) const {
    const double along = std::abs(position.x * normal.x) + std::abs(position.y * normal.y);
    return {skin + along, 3 * skin + along, 4 * (skin + along)};
  }

  /// At an edge, that of the face counts if it is more.
  Leeway leeway(const ExactTouch& touch) const {
    return std::max(leeway(touch.normal), leeway(touch.face_normal),
                    [](const Leeway& a, const Leeway& b) { return a.inside < b.inside; });
  }

  double skin;
  Point<double> position;
};

Answer<Impact> hit_from_inside(const Grid& grid, const Shape& shape,
                               const Answer<ExactTouch>& start, Precision precision) {
  const Answer<Penetration> way_out = overlap(grid, shape, precision);
  if (way_out.status() == Status::clear && start) {
    const Contact contact = *contact_of<Impact>(grid, start->candidate);
    return Impact{contact, 0, true};
  }
  return way_out ? Answer<Impact>({*way_out, 0, true}) : way_out.status();
}

/// The first contact that holds the shape up. Ground that it meets from beneath lets it through.
Answer<ExactTouch> first_support(const Grid& grid, const Sweep& sweep, const Sinking& sinking,
                                 Start start) {
  if (start != Start::underground) {
    const Answer<ExactTouch> touch = sweep_exactly(grid, sweep, sinking, Sides::both);
    if (!touch || touch->normal.z > 0) {
      return touch;
    }
  }
  return sweep_exactly(grid, sweep, sinking, Sides::from_above);
}

/// Turns a cast's result into a hit at once, if the caller's floats would round its end inside.
Answer<ExactTouch> unless_rounded_inside(const Grid& grid, const Sweep& sweep,
                                         const Rounding& rounding,
                                         const Answer<ExactTouch>& touch) {
  const Shape& shape = sweep.shape;
  const Point<double> moved = sweep.travel * (touch ? touch->candidate.measure : 1);
  const Answer<ExactTouch> landed = deepest_touch(
      grid, {landing_of(shape.centre, moved, Precision::single), shape.axis, shape.radius});
  if (!(landed && landed->normal.z > 0 && landed->depth > rounding.leeway(*landed).inside)) {
    return touch;
  }
  ExactTouch at_once = touch.value_or(*landed);
  at_once.candidate.measure = 0;
  return at_once;
}

}  // namespace

Answer<Impact> cast_exactly(const Grid& grid, const Sweep& asked, Status buried,
                            Precision precision, CastOptions options) {
  Sweep sweep = asked;
  Shape& shape = sweep.shape;
  const double lowest = least_height(sweep);
  shape.radius = std::max(shape.radius, thinnest_radius(grid, lowest));
  const Answer<ExactTouch> deepest =
      buried == Status::clear ? deepest_touch(grid, shape) : Status::clear;
  if (buried == Status::not_loaded || deepest.status() == Status::not_loaded) {
    return Status::not_loaded;
  }
  const ExactTouch at_start = deepest.value_or({});
  const Rounding rounding(grid, shape, shape.centre.z, precision);
  Start start = at_start.depth > rounding.skin ? Start::resting : Start::free;
  if (buried == Status::ok || at_start.depth == shape.radius ||
      at_start.depth - (shape.radius - asked.shape.radius) > rounding.leeway(at_start).inside) {
    start = options.underground ? Start::underground : Start::inside;
  }
  if (start == Start::inside) {
    return hit_from_inside(grid, asked.shape, deepest, precision);
  }

  // A slide that was worked out in floats may head into the ground by this much.
  const double stray = std::min({2 * float_rounding * magnitude(sweep.travel), rounding.skin / 8,
                                 (shape.radius - at_start.depth) / 2});
  const Leeway level = Rounding(grid, shape, lowest, precision).leeway(Point<double>{0, 0, 1});
  const Sinking sinking = {level.sinking, level.inside, rounding.position,
                           start == Start::underground ? 0 : at_start.depth, stray};
  Answer<ExactTouch> touch = first_support(grid, sweep, sinking, start);
  if (start == Start::resting && precision == Precision::single &&
      touch.status() != Status::not_loaded) {
    touch = unless_rounded_inside(grid, sweep, rounding, touch);
  }
  if (!touch) {
    return touch.status();
  }
  Impact contact = *contact_of<Impact>(grid, touch->candidate);
  lean_to_climb_out(touch->normal, sweep.travel, touch->depth, rounding.leeway(touch->normal),
                    contact);
  return contact;
}

}  // namespace terrain::detail
