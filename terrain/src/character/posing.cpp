#include "terrain/posing.hpp"

#include <algorithm>
#include <array>

#include "character/barrier.hpp"
#include "collision/rest_height.hpp"
#include "geometry/direction.hpp"
#include "geometry/trigonometry.hpp"
#include "surface/up_axis.hpp"

namespace terrain {
namespace detail {
namespace {

/// A normal, tipped back towards the vertical until its z is `least_z`.
Vector within_tilt(const Vector& normal, double least_z) {
  return normal.z >= least_z
             ? normal
             : unit(horizontal(normal)) * std::sqrt(1 - least_z * least_z) + upwards * least_z;
}

/// A body's contact, as an offset from its origin, and the height at which it would rest.
struct Wheel {
  Vector offset;
  double rest = 0;
  bool has_ground = false;
};

using Wheels = ShortList<Wheel, max_pose_contacts>;

/// The axes of a body that is tilted as `align_to_ground` tilts it.
struct Frame {
  Frame(const Vector& heading, const Vector& normal)
      : side(direction_of(cross(upwards, heading))),
        front(cross(side, upwards)),
        tilted_front(direction_of(cross(side, normal))),
        tilted_up(normal) {}

  Vector tilt(const Vector& offset) const {
    return tilted_front * dot(offset, front) + cross(tilted_up, tilted_front) * dot(offset, side) +
           tilted_up * offset.z;
  }

  Vector side;
  Vector front;
  Vector tilted_front;
  Vector tilted_up;
};

/// The gradient of the least-squares plane through the wheels' misfits, which are how far each is
/// from its rest. Across wheels that stand in one line it is 0.
Vector misfit_gradient(const Wheels& wheels) {
  const auto misfit = [](const Wheel& wheel) {
    return Vector{wheel.offset.x, wheel.offset.y, wheel.rest - wheel.offset.z};
  };
  Vector sum;
  double count = 0;
  for (const Wheel& wheel : wheels) {
    sum = sum + (wheel.has_ground ? misfit(wheel) : Vector{});
    count += wheel.has_ground ? 1 : 0;
  }
  Vector by_x;  // The sums of x·x, x·y and x·z about the mean.
  Vector by_y;
  for (const Wheel& wheel : wheels) {
    const Vector point = wheel.has_ground ? misfit(wheel) - sum / count : Vector{};
    by_x = by_x + point * point.x;
    by_y = by_y + point * point.y;
  }
  const double spread = by_x.x + by_y.y;
  const double determinant = by_x.x * by_y.y - by_x.y * by_x.y;
  constexpr double thinnest = 1e-6;  // A footprint 1/1000 as wide as it is long is a line.
  if (determinant > thinnest * spread * spread) {
    return Vector{by_x.z * by_y.y - by_y.z * by_x.y, by_y.z * by_x.x - by_x.z * by_x.y, 0} /
           determinant;
  }
  return spread > 0 ? Vector{by_x.z, by_y.z, 0} / spread : Vector{};
}

/// Finds the ground under each contact of a body whose origin is over `origin`.
Status lower_wheels(const Grid& grid, const Vector& origin, const Frame& frame,
                    Strided<const Vec3> contacts, double radius, Wheels& wheels) {
  wheels.shrink_to(0);
  Status outcome = Status::outside;
  for (std::size_t index = 0; index < contacts.size(); ++index) {
    const Vector offset = frame.tilt(to_z_up(contacts[index], grid.layout.up));
    const Answer<Contact> rest =
        rest_on_ground(grid, {horizontal(origin + offset), {}, radius}, Precision::full);
    if (rest.status() == Status::not_loaded || rest.status() == Status::invalid) {
      return rest.status();
    }
    wheels.add({offset, rest ? rest->measure + radius : 0, rest.has_value()});
    outcome = outcome == Status::ok ? outcome : rest.status();
  }
  return outcome;
}

/// The height of the origin at which the wheels fit best, with none pushed up too far.
double origin_height(const Wheels& wheels, double suspension) {
  double sum = 0;
  double count = 0;
  double highest = -std::numeric_limits<double>::infinity();
  for (const Wheel& wheel : wheels) {
    if (wheel.has_ground) {
      sum += wheel.rest - wheel.offset.z;
      count += 1;
      highest = std::max(highest, wheel.rest - wheel.offset.z);
    }
  }
  return std::max(sum / count, highest - suspension);
}

bool are_finite(auto vectors) {
  for (std::size_t index = 0; index < vectors.size(); ++index) {
    if (!is_finite(to_z_up(vectors[index], UpAxis::z))) {
      return false;
    }
  }
  return true;
}

}  // namespace
}  // namespace detail

Answer<float> place_feet(const Terrain& terrain, const Vec3d& position, Strided<const Vec3d> soles,
                         Strided<Foothold> footholds, const FootOptions& options) noexcept {
  const detail::Grid& grid = terrain.grid();
  const UpAxis axis = grid.layout.up;
  const detail::Vector root = detail::to_z_up(position, axis);
  if (grid.layout.units != Units::uniform || soles.size() != footholds.size() || !is_finite(root) ||
      !detail::are_finite(soles) || !(options.max_rise >= 0) || !(options.max_drop >= 0) ||
      !(options.max_tilt >= 0 && options.max_tilt <= 90)) {
    return Status::invalid;
  }
  const double least_z = detail::cos_degrees(options.max_tilt);
  double drop = 0;
  for (std::size_t index = 0; index < soles.size(); ++index) {
    const detail::Vector sole = detail::to_z_up(soles[index], axis);
    const Answer<detail::Contact> ground =
        detail::rest_on_ground(grid, {horizontal(sole), {}, 0}, detail::Precision::full);
    const double rise = ground ? ground->measure - root.z : 0;
    if (!ground || rise > options.max_rise || -rise > options.max_drop) {
      footholds[index] = {soles[index], detail::to_world<float>(detail::upwards, axis), 0, 0,
                          ground ? Status::too_far : ground.status()};
      continue;
    }
    const detail::Vector normal =
        detail::within_tilt(detail::convert<double>(ground->normal), least_z);
    footholds[index] = {detail::to_world<double>(sole + detail::upwards * rise, axis),
                        detail::to_world<float>(normal, axis), ground->triangle, ground->material,
                        Status::ok};
    drop = std::max(drop, -rise);
  }
  return static_cast<float>(drop);
}

Answer<RestingPose> resting_pose(const Terrain& terrain, double x, double y, Displacement heading,
                                 Strided<const Vec3> contacts,
                                 const PoseOptions& options) noexcept {
  using detail::Vector;
  const detail::Grid& grid = terrain.grid();
  const UpAxis axis = grid.layout.up;
  const Vector forwards = detail::to_z_up(heading, axis);
  const Vector origin = {x, y, 0};
  if (contacts.empty() || contacts.size() > max_pose_contacts || !is_finite(origin) ||
      !detail::are_finite(contacts) || !is_finite(direction_of(horizontal(forwards))) ||
      !(options.suspension >= 0) ||
      (!options.gaps.empty() && options.gaps.size() != contacts.size())) {
    return Status::invalid;
  }

  // Tilting the body moves its contacts onto other ground, so the fit is repeated.
  constexpr int most_rounds = 8;
  constexpr double settled_gradient = 1e-5;
  Vector gradient;
  Vector normal;
  detail::Wheels wheels;
  for (int round = 0; round < most_rounds; ++round) {
    normal = direction_of(detail::upwards - gradient);
    const Status status =
        lower_wheels(grid, origin, {forwards, normal}, contacts, options.wheel_radius, wheels);
    if (status != Status::ok) {
      return status;
    }
    const Vector change = misfit_gradient(wheels);
    if (length(change) < settled_gradient) {
      break;
    }
    gradient = gradient + change;
  }

  const double height = origin_height(wheels, options.suspension);
  const Answer<Rotation> tilt =
      align_to_ground(terrain, detail::to_world<double>(normal, axis), heading);
  if (!tilt) {
    return tilt.status();
  }
  for (std::size_t index = 0; index < options.gaps.size(); ++index) {
    const detail::Wheel& wheel = wheels[index];
    options.gaps[index] = wheel.has_ground
                              ? static_cast<float>(height + wheel.offset.z - wheel.rest)
                              : detail::no_height;
  }
  return RestingPose{detail::to_world<double>(Vector{x, y, height}, axis), *tilt,
                     detail::to_world<float>(normal, axis)};
}

}  // namespace terrain
