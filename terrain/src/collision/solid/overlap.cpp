// The deepest contact of a sphere or a capsule with solid ground.
#include "collision/nearest/closest_point.hpp"
#include "collision/nearest/rest_height.hpp"
#include "collision/solid/burial.hpp"
#include "collision/solid/solid_ground.hpp"
#include "collision/sweep/exact_sweep.hpp"

namespace terrain::detail {
namespace {

constexpr double any_depth = std::numeric_limits<double>::infinity();

/// Whether a contact's normal leads straight away from it. From beneath a border or a rim that way
/// is down, which no normal is.
bool leads_away(const Grid& grid, const Shape& sphere, const Closest& contact) {
  const double along = dot(sphere.centre - contact.point, convert<double>(contact.normal));
  return std::abs(along - contact.distance) <=
         8 * skin_at(grid, contact.point.z, std::abs(contact.distance));
}

/// For a shape whose ends are not under the ground.
Answer<Penetration> overlap_exactly(const Grid& grid, const Shape& shape) {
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
  return Penetration{*contact_of<Closest>(grid, touch->candidate), depth};
}

}  // namespace

// The shape is lifted over all the ground near it, and let down again.
Answer<Penetration> lift_out(const Grid& grid, const Shape& capsule) {
  const double radius = std::max(capsule.radius, thinnest_radius(grid, 0));
  const Point<double> middle = capsule.centre + capsule.axis * 0.5;
  // A sphere that holds the capsule rests no lower than the capsule does.
  const double holder = radius + length(capsule.axis) / 2 + grid.x.spacing;
  const Answer<Rest> rest =
      rest_on_ground(grid, {{middle.x, middle.y, 0}, {}, holder}, Precision::full);
  if (!rest) {
    return rest.status() == Status::not_loaded ? Status::not_loaded : Status::clear;
  }
  const double lift = std::max(rest->height + holder - middle.z, 0.0);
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
  Impact landed = *contact_of<Impact>(grid, landing);
  landed.normal = {0, 0, 1};
  return Penetration{landed, std::max(lift + fall.travel.z * landed.fraction, 0.0)};
}

Answer<Penetration> overlap(const Grid& grid, const Shape& shape, Precision precision) {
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
  Closest contact;
  if (shape.is_sphere()) {
    const Answer<Closest> closest =
        closest_ground(grid, shape.centre, shape.radius, any_depth, precision);
    if (!closest) {
      return closest.status() == Status::not_loaded ? Status::not_loaded : Status::clear;
    }
    contact = *closest;
    if (contact.distance < shape.radius && !leads_away(grid, shape, contact)) {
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
    contact = *contact_of<Closest>(grid, *nearest, 1, static_cast<float>(arithmetic_skin(grid, 0)));
  }
  const double depth = shape.radius - contact.distance;
  return depth > 0 ? Answer<Penetration>({contact, depth}) : Status::clear;
}

}  // namespace terrain::detail
