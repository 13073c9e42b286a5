#include "terrain/posing.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "character/barrier.hpp"
#include "character/resting_plane.hpp"
#include "collision/rest_height.hpp"
#include "geometry/direction.hpp"
#include "geometry/trigonometry.hpp"
#include "surface/up_axis.hpp"

namespace terrain {
namespace detail {
namespace {

/// A normal, tipped back towards the vertical until its z is `least_z`.
Vector within_tilt(const Vector& normal, double least_z) {
  return normal.z >= least_z ? normal
                             : Vector(unit(horizontal(normal)) * std::sqrt(1 - least_z * least_z) +
                                      upwards * least_z);
}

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

/// Ground steeper than 50° holds nothing: it is the face of a cliff.
constexpr double cliff_gradient = 1.2;

bool is_cliff(const Contact& ground) {
  const double z = ground.normal.z;
  return z * z * (1 + cliff_gradient * cliff_gradient) < 1;
}

/// A body over (x, y), and the ground that holds it.
class RestingBody {
 public:
  RestingBody(const Grid& grid, const Vector& origin, const Vector& heading,
              Strided<const Vec3> contacts, const PoseOptions& options)
      : grid_(grid),
        origin_(origin),
        heading_(heading),
        options_(options),
        count_(contacts.size()) {
    for (std::size_t index = 0; index < count_; ++index) {
      contacts_[index] = supports_[index] = to_z_up(contacts[index], grid.layout.up);
    }
  }

  /// The body's up direction. Tilting it moves its contacts onto other ground, so the fit is
  /// repeated, with shorter steps whenever it overshoots.
  Answer<Vector> settle() {
    constexpr int most_rounds = 1024;
    constexpr double settled_gradient = 1e-5;
    Vector gradient = prop_up_overhangs();
    Vector last_change;
    double step = 1;
    double longest_step = 1;
    for (int round = 0; round < most_rounds; ++round) {
      const Vector normal = direction_of(upwards - gradient);
      const Answer<std::span<const Vector>> misfits = misfits_at({heading_, normal});
      if (!misfits) {
        return misfits.status();
      }
      const Vector change = resting_gradient(*misfits, options_.suspension);
      // Where the ground breaks off, no tilt fits exactly, and the steps close in on the break.
      constexpr double steady_cosine = 0.9;
      const double agreement = dot(change, last_change);
      longest_step *= agreement < steady_cosine * length(change) * length(last_change) ? 0.9 : 1;
      step = std::min(step * (agreement < 0 ? 0.5 : 1.25), longest_step);
      if (step * length(change) < settled_gradient * (1 + dot(gradient, gradient))) {
        return normal;
      }
      gradient = gradient + change * step;
      last_change = change;
    }
    return Status::too_far;
  }

  /// The height of the origin, for the normal that `settle` gave. Writes the gaps.
  Answer<double> height_at(const Vector& normal) {
    const Frame frame(heading_, normal);
    std::array<double, max_pose_contacts> own{};
    double sum = 0;
    double highest = -std::numeric_limits<double>::infinity();
    for (const Vector& misfit : std::span(misfits_).first(held_)) {
      sum += misfit.z;
      highest = std::max(highest, misfit.z);
    }
    for (std::size_t index = 0; index < count_; ++index) {
      own[index] = contacts_[index] == supports_[index]
                       ? supported_at_[index]
                       : origin_height_for(frame.tilt(contacts_[index])).value_or_nan();
      highest = std::max(highest, own[index]);  // In this order, it passes over NaN.
    }
    if (lacks_tile_) {
      return Status::not_loaded;
    }
    const double height = std::max(sum / static_cast<double>(held_), highest - options_.suspension);
    for (std::size_t index = 0; index < options_.gaps.size(); ++index) {
      options_.gaps[index] =
          is_nan(own[index]) ? no_number : static_cast<float>(height - own[index]);
    }
    return height;
  }

 private:
  Answer<Contact> ground_under(const Vector& offset, double radius = 0) {
    const Answer<Contact> rest =
        rest_on_ground(grid_, {horizontal(origin_ + offset), {}, radius}, Precision::full);
    lacks_tile_ = lacks_tile_ || rest.status() == Status::not_loaded;
    return rest;
  }

  /// The height of the origin at which a contact at this offset rests on the ground.
  Answer<double> origin_height_for(const Vector& offset) {
    const Answer<Contact> rest = ground_under(offset, options_.wheel_radius);
    return rest ? Answer<double>(rest->measure + options_.wheel_radius - offset.z) : rest.status();
  }

  /// Each support that has ground, with that height as its z.
  Answer<std::span<const Vector>> misfits_at(const Frame& frame) {
    held_ = 0;
    Status miss = Status::outside;
    for (std::size_t index = 0; index < count_; ++index) {
      const Vector offset = frame.tilt(supports_[index]);
      const Answer<double> height = origin_height_for(offset);
      supported_at_[index] = height.value_or_nan();
      if (height) {
        misfits_[held_++] = {offset.x, offset.y, *height};
      } else {
        miss = height.status();
      }
    }
    if (lacks_tile_ || held_ == 0) {
      return lacks_tile_ ? Status::not_loaded : miss;
    }
    return std::span<const Vector>(misfits_).first(held_);
  }

  /// While its middle is on a ledge, a body does not tip over the brink: its underside rests on it.
  /// So a contact that hangs over a cliff, a hole or a border gives way to a support at the brink,
  /// on the line from the middle. Returns the ledge's gradient if one does.
  Vector prop_up_overhangs() {
    Vector middle;
    for (const Vector& contact : std::span(contacts_).first(count_)) {
      middle = middle + contact / static_cast<double>(count_);
    }
    const Answer<Contact> ledge = ground_under(middle);
    if (!ledge || is_cliff(*ledge)) {
      return {};
    }
    const Frame frame(heading_, convert<double>(ledge->normal));
    Vector gradient;
    for (std::size_t index = 0; index < count_; ++index) {
      const Vector spoke = horizontal(contacts_[index] - middle);
      if (hangs(*ledge, frame, contacts_[index], spoke)) {
        supports_[index] = brink_before(frame, contacts_[index], spoke);
        gradient = horizontal(frame.tilted_up) / -frame.tilted_up.z;
      }
    }
    return gradient;
  }

  /// Whether the ground under a contact is far below the ledge, or is a cliff that goes on down to
  /// there. A kerb or a rut is not, and the contact goes down into it.
  bool hangs(const Contact& ledge, const Frame& frame, const Vector& contact, const Vector& spoke) {
    const double far = length(spoke) / 2 + options_.wheel_radius + options_.suspension;
    const auto drop_to = [&](const Answer<Contact>& ground) {
      return ground ? dot(ledge.point - ground->point, frame.tilted_up) / frame.tilted_up.z
                    : std::numeric_limits<double>::infinity();
    };
    const Answer<Contact> ground = ground_under(frame.tilt(contact));
    return drop_to(ground) > far || (drop_to(ground) > 0 && is_cliff(*ground) &&
                                     drop_to(ground_under(frame.tilt(contact + spoke / 2))) > far);
  }

  /// The last place on a spoke before its ground falls away. The contact itself if it never does.
  Vector brink_before(const Frame& frame, const Vector& contact, const Vector& spoke) {
    constexpr int steps = 16;
    const auto place = [&](int step) {
      return contact - spoke * (static_cast<double>(steps - step) / steps);
    };
    Answer<Contact> before = ground_under(frame.tilt(place(0)));
    for (int step = 1; step <= steps && before && !is_cliff(*before); ++step) {
      const Answer<Contact> ground = ground_under(frame.tilt(place(step)));
      if (!ground || is_cliff(*ground) ||
          before->measure - ground->measure > cliff_gradient * length(spoke) / steps) {
        return place(step - 1);
      }
      before = ground;
    }
    return contact;
  }

  const Grid& grid_;
  Vector origin_;
  Vector heading_;
  const PoseOptions& options_;
  std::size_t count_;
  std::array<Vector, max_pose_contacts> contacts_;
  std::array<Vector, max_pose_contacts> supports_;  ///< Each contact, or what stands in for it.
  bool lacks_tile_ = false;

  // From the last round.
  std::array<double, max_pose_contacts> supported_at_{};  ///< NaN for a support with no ground.
  std::array<Vector, max_pose_contacts> misfits_;
  std::size_t held_ = 0;
};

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
      !(options.suspension >= 0) || !detail::is_valid(grid, {{}, {}, options.wheel_radius}) ||
      (!options.gaps.empty() && options.gaps.size() != contacts.size())) {
    return Status::invalid;
  }

  detail::RestingBody body(grid, origin, forwards, contacts, options);
  const Answer<Vector> normal = body.settle();
  if (!normal) {
    return normal.status();
  }
  const Answer<Rotation> tilt =
      align_to_ground(terrain, detail::to_world<double>(*normal, axis), heading);
  const Answer<double> height = tilt ? body.height_at(*normal) : tilt.status();
  if (!height) {
    return height.status();
  }
  return RestingPose{detail::to_world<double>(Vector{x, y, *height}, axis), *tilt,
                     detail::to_world<float>(*normal, axis)};
}

}  // namespace terrain
