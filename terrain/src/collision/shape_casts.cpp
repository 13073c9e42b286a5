// Spheres and capsules against solid ground.
//
// A cast from the open air is settled by the float kernels. Any other goes to `cast_exactly`.
#include "collision/nearest/closest_point.hpp"
#include "collision/nearest/rest_height.hpp"
#include "collision/search/tolerance.hpp"
#include "collision/slide_normal.hpp"
#include "collision/solid_ground.hpp"
#include "collision/sweep/exact_sweep.hpp"

namespace terrain::detail {
namespace {

constexpr double any_depth = std::numeric_limits<double>::infinity();

/// `ok` if a point is under the ground, `clear` if not, and `not_loaded` if it may be.
HWY_INLINE Status burial(const Grid& grid, const Point<double>& point, Precision precision) {
  const Answer<float> height = height_under(grid, point.x, point.y, precision);
  if (height) {
    return *height > point.z ? Status::ok : Status::clear;
  }
  return height.status() == Status::not_loaded && !is_above_bounds(grid, point, precision)
             ? Status::not_loaded
             : Status::clear;
}

/// Likewise for either end of a shape's axis.
HWY_INLINE Status burial(const Grid& grid, const Shape& shape, Precision precision) {
  const Status first = burial(grid, shape.centre, precision);
  return first != Status::clear || shape.is_sphere()
             ? first
             : burial(grid, shape.centre + shape.axis, precision);
}

/// A thinner shape is lost in the rounding of the ground at this height.
double thinnest_radius(const Grid& grid, double z) { return 3 * fine_skin_at(grid, z, 0); }

bool is_as_good_as_a_point(const Grid& grid, const Shape& sphere, Precision precision) {
  const Point<double>& centre = sphere.centre;
  return sphere.radius < thinnest_radius(grid, centre.z) &&
         sphere.radius <
             thinnest_radius(grid, height_under(grid, centre.x, centre.y, precision).value_or(0));
}

/// The height, of those on a path, at which rounding is finest.
double least_height(const Sweep& sweep) {
  const double start = sweep.shape.centre.z;
  return std::clamp(0.0, std::min(start, start + sweep.travel.z),
                    std::max(start, start + sweep.travel.z));
}

/// Whether a contact's normal leads straight away from it. From beneath a border or a rim that way
/// is down, which no normal is.
bool leads_away(const Grid& grid, const Shape& sphere, const Contact& contact) {
  const double along = dot(sphere.centre - contact.point, convert<double>(contact.normal));
  return std::abs(along - contact.measure) <=
         8 * skin_at(grid, contact.point.z, std::abs(contact.measure));
}

/// For a shape whose ends are not under the ground.
Answer<Contact> overlap_exactly(const Grid& grid, const Shape& shape) {
  // A segment has no depth, but may cross the surface.
  const double radius = std::max(shape.radius, shape.is_sphere() ? 0 : thinnest_radius(grid, 0));
  const Answer<ExactTouch> touch = deepest_touch(grid, {shape.centre, shape.axis, radius});
  if (!touch) {
    return touch.status();
  }
  const double depth = touch->depth - (radius - shape.radius);
  const bool crosses = !shape.is_sphere() && touch->depth == radius;
  if (!crosses && !(depth > 0)) {
    return Status::clear;
  }
  if (crosses || !(touch->normal.z > 0)) {
    return lift_out(grid, shape);
  }
  Contact contact = *contact_of(grid, touch->candidate);
  contact.measure = depth;
  return contact;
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

Answer<Contact> hit_from_inside(const Grid& grid, const Shape& shape,
                                const Answer<ExactTouch>& start, Precision precision) {
  Answer<Contact> way_out = overlap(grid, shape, precision);
  if (way_out.status() == Status::clear && start) {
    way_out = contact_of(grid, start->candidate);
  }
  if (!way_out) {
    return way_out;
  }
  Contact inside = *way_out;
  inside.measure = 0;
  inside.started_inside = true;
  return inside;
}

Answer<Contact> cast_exactly(const Grid& grid, const Sweep& asked, Status buried,
                             Precision precision, CastOptions options) {
  Sweep sweep = asked;
  Shape& shape = sweep.shape;
  const double lowest = least_height(sweep);
  shape.radius = std::max(shape.radius, thinnest_radius(grid, lowest));
  const Answer<ExactTouch> start =
      buried == Status::clear ? deepest_touch(grid, shape) : Status::clear;
  if (buried == Status::not_loaded || start.status() == Status::not_loaded) {
    return Status::not_loaded;
  }
  const ExactTouch at_start = start.value_or({});
  const Rounding rounding(grid, shape, shape.centre.z, precision);
  const bool is_inside =
      buried == Status::ok || at_start.depth == shape.radius ||
      at_start.depth - (shape.radius - asked.shape.radius) > rounding.leeway(at_start).inside;
  if (is_inside && !options.underground) {
    return hit_from_inside(grid, asked.shape, start, precision);
  }

  // A slide that was worked out in floats may head into the ground by this much.
  const double stray = std::min({2 * float_rounding * magnitude(sweep.travel), rounding.skin / 8,
                                 (shape.radius - at_start.depth) / 2});
  const Leeway level = Rounding(grid, shape, lowest, precision).leeway(Point<double>{0, 0, 1});
  const Sinking sinking = {level.sinking, level.inside, rounding.position,
                           is_inside ? 0 : at_start.depth, stray};
  Answer<ExactTouch> touch =
      sweep_exactly(grid, sweep, sinking, is_inside ? Sides::from_above : Sides::both);
  if (touch && !(touch->normal.z > 0)) {
    touch = sweep_exactly(grid, sweep, sinking, Sides::from_above);
  }
  if (precision == Precision::single && !is_inside && at_start.depth > rounding.skin &&
      touch.status() != Status::not_loaded) {
    const Point<double> moved = sweep.travel * (touch ? touch->candidate.measure : 1);
    const Answer<ExactTouch> landed =
        deepest_touch(grid, {landing_of(shape.centre, moved, precision), shape.axis, shape.radius});
    if (landed && landed->normal.z > 0 && landed->depth > rounding.leeway(*landed).inside) {
      ExactTouch at_once = touch.value_or(*landed);
      at_once.candidate.measure = 0;
      touch = at_once;
    }
  }
  if (!touch) {
    return touch.status();
  }
  Contact contact = *contact_of(grid, touch->candidate);
  lean_to_climb_out(touch->normal, sweep.travel, touch->depth, rounding.leeway(touch->normal),
                    contact);
  return contact;
}

/// Whether the float kernels' contact stands: it is from above, and not with ground that the shape
/// starts on.
HWY_INLINE bool is_from_open_air(const Grid& grid, const Sweep& sweep, const Candidate& touch) {
  const double radius = sweep.shape.radius;
  return touch.key >= 0 && touch.offset.z > 0 &&
         -touch.measure * dot(convert<double>(touch.offset), sweep.travel) >
             4 * skin_at(grid, sweep.shape.centre.z, radius) * radius;
}

HWY_INLINE Answer<Contact> cast_in_floats(const Grid& grid, const Sweep& sweep, Precision precision,
                                          CastOptions options) {
  Candidate touch;
  const Status status = first_touch(grid, sweep, touch);
  // Asked second, when the sweep has brought the samples into the cache.
  const Status buried = burial(grid, sweep.shape, precision);
  if (buried != Status::clear || (status == Status::ok && !is_from_open_air(grid, sweep, touch))) {
    return cast_exactly(grid, sweep, buried, precision, options);
  }
  return status == Status::ok ? contact_of(grid, touch) : status;
}

HWY_NOINLINE Answer<Contact> cast_thin_shape(const Grid& grid, const Shape& shape,
                                             const Point<double>& travel, Precision precision,
                                             CastOptions options) {
  if (shape.is_sphere() && is_as_good_as_a_point(grid, shape, precision)) {
    return cast_ray(grid, shape.centre, travel, precision, options);
  }
  return cast_for_sliding(grid, shape.centre, travel, precision,
                          [&](const Point<double>& from, const Point<double>& path) {
                            const Shape moved = {from, shape.axis, shape.radius};
                            return cast_exactly(grid, {moved, path}, burial(grid, moved, precision),
                                                precision, options);
                          });
}

}  // namespace

// The shape is lifted over all the ground near it, and let down again.
Answer<Contact> lift_out(const Grid& grid, const Shape& capsule) {
  const double radius = std::max(capsule.radius, thinnest_radius(grid, 0));
  const Point<double> middle = capsule.centre + capsule.axis * 0.5;
  // A sphere that holds the capsule rests no lower than the capsule does.
  const double holder = radius + length(capsule.axis) / 2 + grid.x.spacing;
  const Answer<Contact> rest =
      rest_on_ground(grid, {{middle.x, middle.y, 0}, {}, holder}, Precision::full);
  if (!rest) {
    return rest.status() == Status::not_loaded ? Status::not_loaded : Status::clear;
  }
  const double lift = std::max(rest->measure + holder - middle.z, 0.0);
  const Sweep fall = {{capsule.centre + Point<double>{0, 0, lift}, capsule.axis, radius},
                      {0, 0, -lift - radius}};
  Candidate landing;
  if (too_thin_for_floats(grid, radius, middle.z)) {
    const Answer<ExactTouch> touch = sweep_exactly(grid, fall, {}, Sides::both);
    if (!touch) {
      return touch.status();
    }
    landing = touch->candidate;
  } else if (const Status status = first_touch(grid, fall, landing); status != Status::ok) {
    return status;
  }
  Contact contact = *contact_of(grid, landing);
  contact.normal = {0, 0, 1};
  contact.measure = std::max(lift + fall.travel.z * contact.measure, 0.0);
  return contact;
}

Answer<Contact> overlap(const Grid& grid, const Shape& shape, Precision precision) {
  if (!is_valid(grid, shape)) {
    return Status::invalid;
  }
  if (starts_too_far(shape.centre) || !grid.has_cell(0, 0)) {
    return Status::clear;
  }
  if (too_thin_for_floats(grid, shape.radius, 0) &&
      burial(grid, shape, precision) == Status::clear) {
    return overlap_exactly(grid, shape);
  }
  Contact contact;
  if (shape.is_sphere()) {
    const Answer<Contact> closest =
        closest_ground(grid, shape.centre, shape.radius, any_depth, precision);
    if (!closest) {
      return closest.status() == Status::not_loaded ? Status::not_loaded : Status::clear;
    }
    contact = *closest;
    if (contact.measure < shape.radius && !leads_away(grid, shape, contact)) {
      return lift_out(grid, shape);
    }
  } else {
    const Answer<Candidate> nearest = nearest_within(grid, shape);
    const Status buried = burial(grid, shape, precision);
    if (nearest.status() == Status::not_loaded || buried == Status::not_loaded) {
      return Status::not_loaded;
    }
    if (buried == Status::ok || (nearest && !(nearest->offset.z > 0))) {
      return lift_out(grid, shape);
    }
    if (!nearest) {
      return Status::clear;
    }
    contact = *contact_of(grid, *nearest, 1, static_cast<float>(arithmetic_skin(grid, 0)));
  }
  contact.measure = shape.radius - contact.measure;
  return contact.measure > 0 ? Answer<Contact>(contact) : Status::clear;
}

Answer<Contact> cast_shape(const Grid& grid, const Shape& shape, const Point<double>& travel,
                           Precision precision, CastOptions options) {
  if (!(magnitude(travel) <= longest_travel)) [[unlikely]] {
    return cast_shortened(travel, [&](const Point<double>& path) {
      return cast_shape(grid, shape, path, precision, options);
    });
  }
  if (!is_valid(grid, shape)) {
    return Status::invalid;
  }
  if (starts_too_far(shape.centre) || !grid.has_cell(0, 0)) {
    return Status::clear;
  }
  if (too_thin_for_floats(grid, shape.radius, shape.centre.z)) [[unlikely]] {
    return cast_thin_shape(grid, shape, travel, precision, options);
  }
  return cast_for_sliding(grid, shape.centre, travel, precision,
                          [&](const Point<double>& from, const Point<double>& path) {
                            // Copied number by number, since a wider load would stall on the
                            // caller's fresh stores.
                            const Sweep sweep = {
                                {convert<double>(from), convert<double>(shape.axis), shape.radius},
                                convert<double>(path)};
                            return cast_in_floats(grid, sweep, precision, options);
                          });
}

}  // namespace terrain::detail
