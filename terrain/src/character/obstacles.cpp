#include "character/obstacles.hpp"

#include "base/up_axis.hpp"

namespace terrain::detail {
namespace {

constexpr double any_normal_z = 2;

/// How far aside of the capsule's nearest point a plane's point may be, for it to be a contact, as
/// a share of the radius. It covers a host that works in floats.
constexpr double contact_slack = 1.0 / 16;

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

void Obstacles::gather_props(const Vector& position) {
  // All that a stride asks about, and a radius more, so that the next need not gather again.
  Bounds box = body_.bounds_at(position).grown(body_.stride + body_.feel());
  box.low.z -= body_.deepest_step() + body_.height();
  props_->gather(box, body_.radius);
}

Separation Obstacles::separation_from(const NearProp& prop, const Vector& position,
                                      double time) const {
  const Vector centre = prop.seen(position, time) + upwards * body_.radius;
  const Vector shaft = body_.shaft();
  Separation found = prop.solid.from_segment(centre, shaft);
  // One that has its feet in a prop is not sent down through the ground that the prop stands on.
  if (found.distance < 0 && found.normal.z < 0 && prop.solid.from_point(centre).distance < 0) {
    found = prop.solid.from_segment(centre, shaft, Exits::not_down);
  }
  found.distance -= body_.radius;
  return found;
}

/// How far it has given way.
double Obstacles::retreat_of(const NearProp& prop) const {
  return retreat_
             ? std::max(-separation_from(prop, retreat_->position, retreat_->time).distance, 0.0)
             : 0;
}

Barrier Obstacles::barrier_of(const NearProp& prop, const Vector& position) const {
  const Separation found = separation_from(prop, position, time_);
  return {position - found.normal * (found.distance + retreat_of(prop)), found.normal, 0,
          number_of(prop), prop.material};
}

std::optional<Perch> Obstacles::perch_on(const NearProp& prop, const Vector& position) const {
  const std::optional<Separation> rest = prop.solid.rest(prop.seen(position, time_), body_.radius);
  if (!rest || rest->normal.z <= 0) {
    return std::nullopt;
  }
  const Vector contact =
      rest->point + prop.velocity * time_ - upwards * (retreat_of(prop) / rest->normal.z);
  const double height = contact.z + (rest->normal.z - 1) * body_.radius;
  return Perch{{{position.x, position.y, height}, rest->normal, 0, number_of(prop), prop.material},
               contact,
               prop.solid.top_face(rest->normal)};
}

std::optional<Perch> Obstacles::perch_on_plane(std::size_t index, const Vector& position) const {
  std::optional<Barrier> plane = barrier_of(index);
  if (!plane || plane->normal.z < Body::sheer_normal_z || body_.can_stand_on(plane->normal)) {
    return std::nullopt;
  }
  const Vector contact = to_z_up(planes_[index].point, grid_.layout.up);
  const Vector aside = cross(start_ + upwards * body_.radius - contact, plane->normal);
  if (length(aside) > contact_slack * body_.radius) {
    return std::nullopt;
  }
  plane->point = plane->under(position);
  return Perch{*plane, contact + velocity_of(*plane) * time_};
}

std::optional<Perch> Obstacles::perch_on(const Barrier& barrier, const Vector& position) const {
  if (barrier.plane < 0) {
    return std::nullopt;
  }
  if (!is_prop(barrier)) {
    return perch_on_plane(static_cast<std::size_t>(barrier.plane), position);
  }
  const NearProp* const prop = props_->at_hand(prop_index(barrier));
  return prop != nullptr ? perch_on(*prop, position)
                         : perch_on(NearProp(props_->store(), prop_index(barrier)), position);
}

std::optional<Barrier> Obstacles::floor_at(const Vector& position, double depth) const {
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
  const Bounds column = column_at(position, position.z - depth, position.z + body_.radius);
  for_each_prop(column, [&](const NearProp& prop) {
    const std::optional<Perch> perch = perch_on(prop, position);
    if (perch && body_.can_stand_on(perch->normal) && (!highest || is_higher(*perch, *highest)) &&
        (perch->point.z <= position.z + body_.touch ||
         body_.can_stand_on(barrier_of(prop, position).normal))) {
      highest = *perch;
    }
  });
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
  for_each_prop(body_.bounds_at(position).grown(std::max(reach, 0.0)), [&](const NearProp& prop) {
    const Barrier tangent = barrier_of(prop, position);
    const double gain =
        (nearest ? nearest->clearance(position) : reach) - tangent.clearance(position);
    if (tangent.normal.z >= least_normal_z && tangent.normal.z < most_normal_z &&
        (gain > 0 || (gain == 0 && nearest && tangent.plane < nearest->plane))) {
      nearest = tangent;
    }
  });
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

double Obstacles::room_among_props(const Vector& position, double reach, double time) const {
  double room = reach;
  for_each_prop(body_.bounds_at(position).grown(reach), [&](const NearProp& prop) {
    const double gap = barrier_of(prop, position).clearance(position);
    room = std::min(room, gap - length(prop.velocity) * time);
  });
  return room;
}

std::optional<Vector> Obstacles::top_of_props_entered(const Vector& position) const {
  std::optional<Vector> top;
  for_each_prop(body_.bounds_at(position), [&](const NearProp& prop) {
    const std::optional<Perch> perch = perch_on(prop, position);
    if (perch && (!top || perch->point.z > top->z) &&
        separation_from(prop, position, time_).distance <= body_.touch - body_.radius) {
      top = perch->point;
    }
  });
  return top;
}

Vector Obstacles::velocity_of(const Barrier& barrier) const {
  if (barrier.plane < 0) {
    return {};
  }
  return is_prop(barrier)
             ? props_->store().velocity(prop_index(barrier))
             : to_z_up(planes_[static_cast<std::size_t>(barrier.plane)].velocity, grid_.layout.up);
}

void Obstacles::find_fastest(const Vector& position, double way) {
  fastest_ = props_ == nullptr ? 0 : 2 * props_->fastest_in(body_.bounds_at(position).grown(way));
  for (const ContactPlane& plane : planes_) {
    fastest_ = std::max(fastest_, length(to_z_up(plane.velocity, grid_.layout.up)));
  }
}

void Obstacles::give_way_to(const Vector& position) { retreat_ = {position, time_}; }

}  // namespace terrain::detail
