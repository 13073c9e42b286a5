#include "character/surroundings.hpp"

#include <bit>
#include <limits>

#include "collision/closest_point.hpp"
#include "collision/rest_height.hpp"
#include "geometry/direction.hpp"
#include "surface/up_axis.hpp"

namespace terrain::detail {
namespace {

Barrier terrain_barrier(const Vector& point, const Contact& contact) {
  return {point, convert<double>(contact.normal), contact.triangle, -1, contact.material};
}

/// A step from a contact that is sure to leave its edge, and to stay in the next triangle.
double hair_of(const Grid& grid) { return std::min(grid.x.spacing, grid.y.spacing) / 256; }

}  // namespace

Surroundings::Surroundings(const Grid& grid, const Body& body, std::span<const ContactPlane> planes,
                           const Vector& start, bool underground)
    : grid_(grid), body_(body), planes_(planes), underground_(underground) {
  for (std::size_t index = 0; index < planes.size(); ++index) {
    const Barrier barrier = plane_barrier(index);
    const double thickness =
        2 * body.radius + (body.settings.height - 2 * body.radius) * std::abs(barrier.normal.z);
    planes_in_effect_ |= barrier.clearance(start) > -thickness ? 1U << index : 0;
  }
}

std::optional<Barrier> Surroundings::ground_at(const Vector& position) {
  std::optional<Barrier> ground = terrain_at(position);
  for (std::uint32_t rest = planes_in_effect_; rest != 0; rest &= rest - 1) {
    Barrier floor = plane_barrier(static_cast<std::size_t>(std::countr_zero(rest)));
    if (body_.can_stand_on(floor.normal)) {
      floor.point = floor.under(position);
      if (!ground || floor.point.z >= ground->point.z) {
        ground = floor;
      }
    }
  }
  return ground;
}

std::optional<Barrier> Surroundings::terrain_at(const Vector& position) {
  if (underground_) {
    return std::nullopt;
  }
  const Vector centre = centre_at(position);
  const Answer<Contact> contact =
      rest_on_ground(grid_, {centre, {}, body_.radius}, Precision::full);
  if (!is_there(contact)) {
    return std::nullopt;
  }
  const Barrier rest = terrain_barrier({position.x, position.y, contact->measure}, *contact);
  if (contact->point.z > centre.z && may_overhang(rest, position)) {
    return terrain_below_overhang(rest, position);
  }
  return rest;
}

// Ground that is higher than the sphere's centre is a wall, unless there is a gap in between. Then
// it may be the top of a cave's mouth.
bool Surroundings::may_overhang(const Barrier& rest, const Vector& position) const {
  const std::optional<double> height = terrain_height(position);
  return !height || (*height <= centre_at(position).z && !face_beside(rest, 1));
}

// A sphere lowered from the sky would stop on the overhang, so this one feels its way from here.
std::optional<Barrier> Surroundings::terrain_below_overhang(const Barrier& rest, Vector position) {
  constexpr int most_rounds = 4;
  std::optional<Barrier> ground;
  for (int round = 0; round < most_rounds; ++round) {
    ground = nearest_terrain(position, body_.settings.snap_distance + body_.stride);
    if (!ground) {
      break;
    }
    const double gap = ground->clearance(position);
    if (ground->normal.z < Body::sheer_normal_z) {
      return gap < -body_.touch && terrain_height(position) ? std::optional(rest) : std::nullopt;
    }
    position = ground->under(position);
    ground->point = position.z < rest.point.z ? position : rest.point;
    if (std::abs(gap) <= body_.touch || !body_.can_stand_on(ground->normal)) {
      break;
    }
  }
  return ground;
}

std::optional<Barrier> Surroundings::nearest_terrain(const Vector& position, double reach) {
  if (underground_) {
    return std::nullopt;
  }
  const Vector centre = centre_at(position);
  const Answer<Contact> contact =
      closest_ground(grid_, centre, body_.radius + reach, std::numeric_limits<double>::infinity(),
                     Precision::full);
  if (!is_there(contact)) {
    return std::nullopt;
  }
  Barrier barrier = terrain_barrier(position, *contact);
  barrier.normal = refined(barrier.normal);
  if (contact->measure > body_.touch && contact->point.z >= centre.z) {
    barrier.normal = unit(centre - contact->point);  // The underside of a rim.
  }
  barrier.point = position + barrier.normal * (body_.radius - contact->measure);
  return barrier;
}

double Surroundings::room_around(const Vector& position, double reach) {
  const Answer<Candidate> nearest =
      nearest_within(grid_, {centre_at(position), {}, body_.radius + reach});
  return is_there(nearest) ? nearest->measure * (1 - arithmetic_rounding) - body_.radius : reach;
}

std::optional<Vector> Surroundings::face_beside(const Barrier& ground, double side) const {
  const Vector beside =
      body_.contact_with(ground) + unit(horizontal(ground.normal)) * (side * hair_of(grid_));
  const Answer<Location> at = locate(grid_, beside.x, beside.y, Precision::full);
  return is_there(at) ? std::optional(convert<double>(surface_of(grid_, *at).normal))
                      : std::nullopt;
}

std::optional<double> Surroundings::terrain_height(const Vector& position) const {
  const Answer<float> height = height_under(grid_, position.x, position.y, Precision::full);
  return is_there(height) ? std::optional<double>(*height) : std::nullopt;
}

bool Surroundings::is_buried(const Vector& position) const {
  const std::optional<double> height = terrain_height(position);
  return height && *height > centre_at(position).z;
}

void Surroundings::go_under_if_due(const Vector& from, const Vector& to) {
  if (underground_ || terrain_height(from)) {
    return;
  }
  const std::optional<Barrier> rim = nearest_terrain(to, 0);
  underground_ = is_buried(to) || (rim && rim->normal.z <= 0);
}

void Surroundings::surface_if_due(const Vector& position, double depth) {
  if (!underground_ || is_buried(position)) {
    return;
  }
  underground_ = false;
  const std::optional<Barrier> surface = nearest_terrain(position, 0);
  if (surface) {
    const double allowed = body_.can_stand_on(surface->normal) ? depth : body_.touch;
    underground_ = surface->normal.z <= 0 || surface->clearance(position) < -allowed;
  }
}

Barrier Surroundings::plane_barrier(std::size_t index) const {
  const ContactPlane& plane = planes_[index];
  const UpAxis axis = grid_.layout.up;
  const Vector normal = direction_of(to_z_up(plane.normal, axis));
  const Vector point = to_z_up(plane.point, axis) + to_z_up(plane.velocity, axis) * time_;
  const double sphere_height = normal.z < 0 ? body_.settings.height - body_.radius : body_.radius;
  return {point + normal * body_.radius - upwards * sphere_height, normal, 0,
          static_cast<std::int32_t>(index), plane.material};
}

void Surroundings::add_fixtures(const Vector& position, double reach, Barriers& barriers) const {
  for (std::uint32_t rest = planes_in_effect_; rest != 0; rest &= rest - 1) {
    const Barrier barrier = plane_barrier(static_cast<std::size_t>(std::countr_zero(rest)));
    if (barrier.clearance(position) <= reach) {
      barriers.add(barrier);
    }
  }
  if (!body_.settings.border_is_wall) {
    return;
  }
  const auto add_borders = [&](const Axis& axis, double coordinate, const Vector& inwards) {
    const double to_first = coordinate - axis.origin;
    const double to_last = axis.to_world(axis.length) - coordinate;
    if (to_first <= reach) {
      barriers.add({position - inwards * to_first, inwards});
    }
    if (to_last <= reach) {
      barriers.add({position + inwards * to_last, -inwards});
    }
  };
  add_borders(grid_.x, position.x, {1, 0, 0});
  add_borders(grid_.y, position.y, {0, 1, 0});
}

bool Surroundings::enters_a_plane(const Vector& from, const Vector& to) const {
  for (std::uint32_t rest = planes_in_effect_; rest != 0; rest &= rest - 1) {
    const Barrier barrier = plane_barrier(static_cast<std::size_t>(std::countr_zero(rest)));
    const double before = barrier.clearance(from);
    if (barrier.clearance(to) < (before < -2 * body_.touch ? before : 0) - body_.touch) {
      return true;
    }
  }
  return false;
}

double Surroundings::fastest_plane() const {
  double fastest = 0;
  for (const ContactPlane& plane : planes_) {
    fastest = std::max(fastest, length(to_z_up(plane.velocity, grid_.layout.up)));
  }
  return fastest;
}

}  // namespace terrain::detail
