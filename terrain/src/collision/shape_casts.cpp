// Spheres and capsules against solid ground.
#include "collision/closest_point.hpp"
#include "collision/rest_height.hpp"
#include "collision/solid_ground.hpp"
#include "collision/sweep.hpp"
#include "collision/tolerance.hpp"

namespace terrain::detail {
namespace {

constexpr double any_depth = std::numeric_limits<double>::infinity();

/// `ok` if a point is under the ground, `clear` if not, and `not_loaded` if it may be.
Status burial(const Grid& grid, const Point<double>& point, Precision precision) {
  const Answer<float> height = height_under(grid, point.x, point.y, precision);
  if (height) {
    return *height > point.z ? Status::ok : Status::clear;
  }
  return height.status() == Status::not_loaded && !is_above_bounds(grid, point, precision)
             ? Status::not_loaded
             : Status::clear;
}

/// Likewise for either end of a shape's axis.
Status burial(const Grid& grid, const Shape& shape, Precision precision) {
  const Status first = burial(grid, shape.centre, precision);
  return first != Status::clear || shape.is_sphere()
             ? first
             : burial(grid, shape.centre + shape.axis, precision);
}

/// Whether a sphere is lost in the rounding of the arithmetic, or of the heights where it starts.
bool is_as_good_as_a_point(const Grid& grid, const Shape& sphere, Precision precision) {
  const Point<double>& centre = sphere.centre;
  const auto is_lost_at = [&](double z) { return sphere.radius < 4 * skin_at(grid, z, 0); };
  return sphere.radius < smallest_radius(grid) ||
         (is_lost_at(centre.z) &&
          is_lost_at(height_under(grid, centre.x, centre.y, precision).value_or(0)));
}

/// How far a capsule must rise to be free: found by lifting it over all the ground near it, and
/// letting it down again.
Answer<Contact> lift_out(const Grid& grid, const Shape& capsule) {
  const double radius = std::max(capsule.radius, smallest_radius(grid));
  const Point<double> middle = capsule.centre + capsule.axis * 0.5;
  // A sphere that holds the capsule rests no lower than the capsule does.
  const double holder = radius + length(capsule.axis) / 2 + grid.x.spacing;
  const Answer<Contact> rest =
      rest_on_ground(grid, {{middle.x, middle.y, 0}, {}, holder}, Precision::full);
  if (!rest) {
    return rest.status() == Status::not_loaded ? Status::not_loaded : Status::clear;
  }
  const double lift = std::max(rest->measure + holder - middle.z, 0.0);
  Sweep fall = {{capsule.centre + Point<double>{0, 0, lift}, capsule.axis, radius},
                {0, 0, -lift - radius}};
  Candidate landing;
  if (const Status status = first_touch(grid, fall, landing); status != Status::ok) {
    return status;
  }
  Contact contact = *contact_of(grid, landing);
  contact.normal = {0, 0, 1};
  contact.measure = std::max(lift + fall.travel.z * contact.measure, 0.0);
  return contact;
}

/// The depth to which a shape may start in the ground and only count as touching it.
double start_tolerance(const Grid& grid, const Shape& shape, const Contact& contact,
                       Precision precision) {
  return 4 * skin_at(grid, contact.point.z, shape.radius + length(shape.axis)) +
         position_rounding(shape.centre, convert<double>(contact.normal), precision);
}

}  // namespace

Answer<Contact> overlap(const Grid& grid, const Shape& shape, Precision precision) {
  if (!is_valid(grid, shape)) {
    return Status::invalid;
  }
  Contact contact;
  if (shape.is_sphere()) {
    const Answer<Contact> closest =
        closest_ground(grid, shape.centre, shape.radius, any_depth, precision);
    if (!closest) {
      return closest.status() == Status::not_loaded ? Status::not_loaded : Status::clear;
    }
    contact = *closest;
  } else {
    if (starts_too_far(shape.centre) || !grid.has_cell(0, 0)) {
      return Status::clear;
    }
    const Answer<Candidate> nearest = nearest_within(grid, shape);
    const Status buried = burial(grid, shape, precision);
    if (nearest.status() == Status::not_loaded || buried == Status::not_loaded) {
      return Status::not_loaded;
    }
    if (buried == Status::ok || (nearest && nearest->measure == 0)) {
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
  if (!is_valid(grid, shape) || !is_finite(travel)) {
    return Status::invalid;
  }
  if (shape.is_sphere() && is_as_good_as_a_point(grid, shape, precision)) {
    return cast_ray(grid, shape.centre, travel, precision, options);
  }
  if (starts_too_far(shape.centre) || !grid.has_cell(0, 0)) {
    return Status::clear;
  }
  const double scale = shortening_for(travel);
  Sweep sweep = {{shape.centre, shape.axis, std::max(shape.radius, smallest_radius(grid))},
                 travel * scale};
  Candidate touch;
  Status status = first_touch(grid, sweep, touch);
  // Asked second, when the sweep has brought the samples into the cache.
  if (burial(grid, shape, precision) != Status::clear || (status == Status::ok && touch.key < 0)) {
    const Answer<Contact> start = overlap(grid, shape, precision);
    if (start.status() == Status::not_loaded) {
      return start;
    }
    const bool is_inside =
        start && start->measure > start_tolerance(grid, shape, *start, precision);
    sweep.from_above_only = is_inside;
    if (is_inside && !options.underground) {
      Contact inside = *start;
      inside.measure = 0;
      inside.started_inside = true;
      return inside;
    }
    // It is only touching: go on with a shape that is as much thinner as it is sunk.
    sweep.shape.radius = std::max(sweep.shape.radius - (start && !is_inside ? start->measure : 0),
                                  smallest_radius(grid));
    sweep.forgives_start = true;
    status = first_touch(grid, sweep, touch);
  }
  if (status == Status::ok && !(touch.offset.z > 0)) {
    sweep.from_above_only = true;
    status = first_touch(grid, sweep, touch);
  }
  if (status != Status::ok) {
    return status;
  }
  touch.measure *= scale;
  return contact_of(grid, touch);
}

}  // namespace terrain::detail
