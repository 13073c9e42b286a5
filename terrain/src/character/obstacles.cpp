#include "character/obstacles.hpp"

#include "base/up_axis.hpp"

namespace terrain::detail {
namespace {

constexpr double any_normal_z = 2;

}  // namespace

std::optional<Barrier> Obstacles::barrier_of(std::size_t index) const {
  const ContactPlane& plane = planes_[index];
  const UpAxis axis = grid_.layout.up;
  // The squares of floats neither overflow a double nor vanish in it.
  const Vector facing = to_z_up(plane.normal, axis);
  const Vector normal = facing * (1 / length(facing));
  const Vector velocity = to_z_up(plane.velocity, axis);
  const double shaft = body_.settings.height - 2 * body_.radius;
  const double sphere_height = body_.radius + (normal.z < 0 ? shaft : 0);
  Barrier barrier = {to_z_up(plane.point, axis) + normal * body_.radius - upwards * sphere_height,
                     normal, 0, static_cast<std::int32_t>(index), plane.material};

  const double thickness = 2 * body_.radius + shaft * std::abs(normal.z);
  const double advance = dot(normal, velocity);
  if (barrier.clearance(start_) <= -thickness && !(is_crushed_ && advance > 0)) {
    return std::nullopt;
  }
  if (retreat_) {
    const double clearance = barrier.clearance(retreat_->position) - advance * retreat_->time;
    barrier.point = barrier.point + normal * std::min(clearance, 0.0);
  }
  barrier.point = barrier.point + velocity * time_;
  return barrier;
}

std::optional<Barrier> Obstacles::floor_at(const Vector& position) const {
  std::optional<Barrier> highest;
  for (std::size_t index = 0; index < planes_.size(); ++index) {
    std::optional<Barrier> floor = barrier_of(index);
    if (floor && body_.can_stand_on(floor->normal)) {
      floor->point = floor->under(position);
      if (!highest || floor->point.z >= highest->point.z) {
        highest = floor;
      }
    }
  }
  return highest;
}

std::optional<Barrier> Obstacles::nearest_border(const Vector& position, double reach) const {
  std::optional<Barrier> border;
  const auto consider = [&](double clearance, const Vector& inwards) {
    if (clearance < reach) {
      reach = clearance;
      border = {position - inwards * clearance, inwards};
    }
  };
  if (body_.settings.border_is_wall) {
    consider(position.x - grid_.x.origin, {1, 0, 0});
    consider(grid_.x.to_world(grid_.x.length) - position.x, {-1, 0, 0});
    consider(position.y - grid_.y.origin, {0, 1, 0});
    consider(grid_.y.to_world(grid_.y.length) - position.y, {0, -1, 0});
  }
  return border;
}

std::optional<Barrier> Obstacles::nearest_of(const Vector& position, double reach,
                                             double least_normal_z, double most_normal_z) const {
  std::optional<Barrier> nearest =
      least_normal_z <= 0 ? nearest_border(position, reach) : std::nullopt;
  for (std::size_t index = 0; index < planes_.size(); ++index) {
    const std::optional<Barrier> plane = barrier_of(index);
    if (plane && plane->normal.z >= least_normal_z && plane->normal.z < most_normal_z &&
        plane->clearance(position) < (nearest ? nearest->clearance(position) : reach)) {
      nearest = plane;
    }
  }
  return nearest;
}

std::optional<Barrier> Obstacles::nearest(const Vector& position, double reach) const {
  return nearest_of(position, reach, -any_normal_z, any_normal_z);
}

std::optional<Barrier> Obstacles::nearest_wall(const Vector& position, double reach) const {
  return nearest_of(position, reach, -any_normal_z, body_.least_normal_z);
}

std::optional<Barrier> Obstacles::nearest_slope(const Vector& position, double reach) const {
  return nearest_of(position, reach, Body::sheer_normal_z, body_.least_normal_z);
}

std::optional<Barrier> Obstacles::nearest_facing_up(const Vector& position, double reach) const {
  return nearest_of(position, reach, arithmetic_rounding, any_normal_z);
}

Vector Obstacles::velocity_of(const Barrier& barrier) const {
  return barrier.plane < 0
             ? Vector{}
             : to_z_up(planes_[static_cast<std::size_t>(barrier.plane)].velocity, grid_.layout.up);
}

double Obstacles::fastest_plane() const {
  double fastest = 0;
  for (const ContactPlane& plane : planes_) {
    fastest = std::max(fastest, length(to_z_up(plane.velocity, grid_.layout.up)));
  }
  return fastest;
}

void Obstacles::give_way_to(const Vector& position) { retreat_ = {position, time_}; }

}  // namespace terrain::detail
