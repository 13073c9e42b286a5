#include "character/surroundings.hpp"

#include <limits>

#include "collision/nearest/closest_point.hpp"
#include "collision/nearest/rest_height.hpp"

namespace terrain::detail {

std::optional<Barrier> Surroundings::terrain_at(const Vector& position) {
  if (underground_) {
    return std::nullopt;
  }
  if (!known_ || known_->asked != position) {
    const Answer<Rest> contact =
        rest_on_ground(grid_, {centre_at(position), {}, body_.radius}, Precision::full);
    if (!is_there(contact)) {
      return std::nullopt;
    }
    known_.emplace(position, *contact);
  }
  const Barrier& rest = known_->rest;
  if (body_.contact_with(rest).z > centre_at(position).z && may_overhang(rest, position)) {
    return terrain_below_overhang(rest, position);
  }
  return rest;
}

// Ground that is higher than the sphere's centre is a wall, unless there is a gap in between. Then
// it may be the top of a cave's mouth.
bool Surroundings::may_overhang(const Barrier& rest, const Vector& position) const {
  const std::optional<double> height = terrain_height(position);
  return !height || (*height <= centre_at(position).z && !triangle_beside(rest, 1));
}

// A sphere lowered from the sky would stop on the overhang, so this one feels its way from here.
std::optional<Barrier> Surroundings::terrain_below_overhang(const Barrier& rest, Vector position) {
  constexpr int most_rounds = 64;
  for (int round = 0; round < most_rounds; ++round) {
    std::optional<Barrier> ground =
        nearest_terrain(position, body_.settings.snap_distance + body_.stride);
    if (!ground) {
      return std::nullopt;
    }
    const double gap = ground->clearance(position);
    if (ground->normal.z < Body::sheer_normal_z) {
      return gap < -body_.touch && terrain_height(position) ? std::optional(rest) : std::nullopt;
    }
    position = ground->under(position);
    ground->point = position;
    if (std::abs(gap) <= body_.touch || !body_.can_stand_on(ground->normal)) {
      return ground;
    }
  }
  fail();
  return std::nullopt;
}

std::optional<Barrier> Surroundings::nearest_terrain(const Vector& position, double reach) {
  if (underground_) {
    return std::nullopt;
  }
  const Vector centre = centre_at(position);
  const Answer<Closest> contact =
      closest_ground(grid_, centre, body_.radius + reach, std::numeric_limits<double>::infinity(),
                     Precision::full);
  if (!is_there(contact)) {
    return std::nullopt;
  }
  Barrier barrier = terrain_barrier(position, *contact);
  barrier.normal = refined(barrier.normal);
  if (contact->distance > body_.touch && contact->point.z >= centre.z) {
    barrier.normal = unit(centre - contact->point);  // The underside of a rim.
  }
  barrier.point = position + barrier.normal * (body_.radius - contact->distance);
  return barrier;
}

double Surroundings::room_around(const Vector& position, double reach) {
  const Answer<Candidate> nearest =
      nearest_within(grid_, {centre_at(position), {}, body_.radius + reach});
  return is_there(nearest) ? nearest->measure * (1 - arithmetic_rounding) - body_.radius : reach;
}

std::optional<Barrier> Surroundings::triangle_under(const Vector& position) const {
  const Answer<Location> at = locate(grid_, position.x, position.y, Precision::full);
  if (!is_there(at)) {
    return std::nullopt;
  }
  const SurfacePoint surface = surface_of(grid_, *at);
  return Barrier{{position.x, position.y, surface.height}, convert<double>(surface.normal)};
}

std::optional<Barrier> Surroundings::triangle_beside(const Barrier& ground, double side) const {
  // Far enough to be sure to leave an edge, and near enough to stay in the next triangle.
  const double offset = sliver_of(grid_);
  return triangle_under(body_.contact_with(ground) +
                        unit(horizontal(ground.normal)) * (side * offset));
}

std::optional<Barrier> Surroundings::face_behind(const Barrier& ground) const {
  if (ground.plane < 0) {
    return triangle_beside(ground, -1);
  }
  const std::optional<Perch> perch = obstacles.perch_on(ground, ground.point);
  return perch ? std::optional(Barrier{perch->contact, perch->face}) : std::nullopt;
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

}  // namespace terrain::detail
