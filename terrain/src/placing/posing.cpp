#include "terrain/posing.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <optional>
#include <span>
#include <utility>

#include "base/up_axis.hpp"
#include "collision/nearest/rest_height.hpp"
#include "geometry/direction.hpp"
#include "geometry/trigonometry.hpp"
#include "placing/barrier.hpp"
#include "placing/cliffs.hpp"
#include "placing/resting_plane.hpp"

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

/// A body is inside a cliff if a contact is past its foot by this share of its way from the middle.
constexpr double most_share_in_cliff = 0.25;

/// Tilted by 80° over ground that is no cliff, a body has fallen on its side.
constexpr double fallen_normal_z = 0.17;

/// The share of a fit's change that is taken. It shrinks whenever the fit overshoots or wanders.
class Damping {
 public:
  double step_for(const Vector& change) {
    const double agreement = dot(change, last_change_);
    const bool wanders = agreement < steady_cosine * length(change) * length(last_change_);
    longest_step_ *= wanders ? after_wandering : 1;
    step_ = std::min(step_ * (agreement < 0 ? after_overshoot : after_progress), longest_step_);
    last_change_ = change;
    return step_;
  }

  void restart() { step_ = longest_step_ = after_overshoot; }

 private:
  /// The cosine of 26°. A change that turns by more from the last one wanders.
  static constexpr double steady_cosine = 0.9;
  // What the share is multiplied by. It recovers more slowly than it falls, so that a cycle ends.
  static constexpr double after_overshoot = 0.5;
  static constexpr double after_progress = 1.25;
  static constexpr double after_wandering = 0.9;  ///< This one is for good.

  Vector last_change_;
  double step_ = 1;
  double longest_step_ = 1;
};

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
    middle_ = middle_of(std::span(contacts_).first(count_));
    ledge_ = ground_under(middle_);
    if (ledge_ && is_cliff(*ledge_)) {
      ledge_ = Status::too_far;
    }
  }

  /// The body's up direction. Tilting it moves its contacts onto other ground, so the fit is
  /// repeated, with shorter steps whenever it overshoots.
  Answer<Vector> settle() {
    constexpr int most_rounds = 1024;
    constexpr double settled_gradient = 1e-5;
    constexpr double stalled_gradient = settled_gradient / 256;
    Vector gradient = prop_up_overhangs();
    Damping damping;
    std::pair<std::size_t, Flags> last_holders;
    constexpr int recent_rounds = 16;
    int rounds_since_break = recent_rounds;
    for (int round = 0; round < most_rounds; ++round) {
      const Vector normal = direction_of(upwards - gradient);
      const Answer<std::span<const Vector>> misfits = misfits_at({heading_, normal});
      if (!misfits) {
        return misfits.status();
      }
      const std::optional<Vector> fit = resting_gradient(*misfits, options_.suspension);
      if (!fit) {
        break;
      }
      const Vector& change = *fit;
      // A contact that passes a rim or the foot of a cliff has gained or lost its ground at once.
      const auto holders = std::pair(held_, in_cliff_);
      rounds_since_break = round > 0 && holders != last_holders ? 0 : rounds_since_break + 1;
      last_holders = holders;
      // There no tilt fits exactly, and the steps close in on the break.
      const double step = damping.step_for(change);
      const double progress = step * length(change);
      if (progress < settled_gradient * (1 + dot(gradient, gradient)) &&
          (rounds_since_break < recent_rounds || is_balanced(*misfits, change, normal.z))) {
        return can_rest_at(normal) ? Answer<Vector>(normal) : Status::too_far;
      }
      if (progress < stalled_gradient) {
        damping.restart();
      }
      gradient = gradient + change * step;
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
      own[index] = contacts_[index] == supports_[index] && !in_cliff_[index]
                       ? supported_at_[index]
                       : origin_height_for(frame.tilt(contacts_[index])).value_or_nan();
      if (!is_nan(own[index]) && !in_cliff_[index]) {
        highest = std::max(highest, own[index]);
      }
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
  using Flags = std::bitset<max_pose_contacts>;

  bool can_rest_at(const Vector& normal) const {
    return !is_buried_ && !(ledge_ && normal.z < fallen_normal_z);
  }

  Answer<Rest> ground_under(const Vector& offset, double radius = 0) {
    const Answer<Rest> rest =
        rest_on_ground(grid_, {horizontal(origin_ + offset), {}, radius}, Precision::full);
    lacks_tile_ = lacks_tile_ || rest.status() == Status::not_loaded;
    return rest;
  }

  /// The height of the origin at which a contact at this offset rests on the ground.
  Answer<double> origin_height_for(const Vector& offset) {
    return origin_height_for(offset, ground_under(offset, options_.wheel_radius));
  }

  Answer<double> origin_height_for(const Vector& offset, const Answer<Rest>& rest) const {
    return rest ? Answer<double>(rest->height + options_.wheel_radius - offset.z) : rest.status();
  }

  /// Each support that has ground, with that height as its z.
  Answer<std::span<const Vector>> misfits_at(const Frame& frame) {
    held_ = 0;
    is_buried_ = false;
    Status miss = Status::outside;
    for (std::size_t index = 0; index < count_; ++index) {
      Vector offset = frame.tilt(supports_[index]);
      Answer<Rest> rest = ground_under(offset, options_.wheel_radius);
      const Vector spoke = frame.tilt(horizontal(supports_[index] - middle_));
      const std::optional<double> share = share_in_cliff(offset, spoke, rest);
      in_cliff_[index] = share.has_value();
      if (share) {
        is_buried_ = is_buried_ || *share > most_share_in_cliff;
        offset = offset - spoke * *share;
        rest = ground_under(offset, options_.wheel_radius);
      }
      const Answer<double> height = origin_height_for(offset, rest);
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
    if (!ledge_) {
      return {};
    }
    const Frame frame(heading_, convert<double>(ledge_->normal));
    Vector gradient;
    for (std::size_t index = 0; index < count_; ++index) {
      const Vector spoke = horizontal(contacts_[index] - middle_);
      if (hangs(*ledge_, frame, contacts_[index], spoke)) {
        supports_[index] = brink_before(frame, contacts_[index], spoke);
        gradient = horizontal(frame.tilted_up) / -frame.tilted_up.z;
      }
    }
    return gradient;
  }

  /// Anything lower is a kerb or a rut to the contact at the end of this spoke.
  double least_cliff_height(const Vector& spoke) const {
    return length(spoke) / 2 + options_.wheel_radius + options_.suspension;
  }

  /// Whether the ground under a contact is far below the ledge, or is a cliff that goes on down to
  /// there. A kerb or a rut is not, and the contact goes down into it.
  bool hangs(const Rest& ledge, const Frame& frame, const Vector& contact, const Vector& spoke) {
    const double far = least_cliff_height(spoke);
    const auto drop_to = [&](const Answer<Rest>& ground) {
      return ground ? dot(ledge.point - ground->point, frame.tilted_up) / frame.tilted_up.z
                    : std::numeric_limits<double>::infinity();
    };
    const Answer<Rest> ground = ground_under(frame.tilt(contact));
    return drop_to(ground) > far || (drop_to(ground) > 0 && is_cliff(*ground) &&
                                     drop_to(ground_under(frame.tilt(contact + spoke / 2))) > far);
  }

  /// The last place on a spoke before its ground falls away. The contact itself if it never does.
  Vector brink_before(const Frame& frame, const Vector& contact, const Vector& spoke) {
    const auto place = [&](int step) {
      return contact - spoke * (static_cast<double>(spoke_steps - step) / spoke_steps);
    };
    Answer<Rest> before = ground_under(frame.tilt(place(0)));
    for (int step = 1; step <= spoke_steps && before && !is_cliff(*before); ++step) {
      const Answer<Rest> ground = ground_under(frame.tilt(place(step)));
      if (!ground || is_cliff(*ground) ||
          before->height - ground->height > cliff_gradient * length(spoke) / spoke_steps) {
        return place(step - 1);
      }
      before = ground;
    }
    return contact;
  }

  /// The share of a tilted spoke that is past the foot of a cliff, if its end at `offset` is. The
  /// face holds nothing, so a support at the foot stands in for that end.
  std::optional<double> share_in_cliff(const Vector& offset, const Vector& spoke,
                                       const Answer<Rest>& rest) {
    const double far = least_cliff_height(spoke);
    if (!ledge_ || !rest ||
        !(is_cliff(*rest) ||
          dot(rest->point - ledge_->point, convert<double>(ledge_->normal)) > far / 2)) {
      return std::nullopt;
    }
    return share_past_foot(offset, spoke, far, [&](const Vector& place) {
      return ground_under(place, options_.wheel_radius);
    });
  }

  const Grid& grid_;
  Vector origin_;
  Vector heading_;
  const PoseOptions& options_;
  std::size_t count_;
  std::array<Vector, max_pose_contacts> contacts_;
  std::array<Vector, max_pose_contacts> supports_;  ///< Each contact, or what stands in for it.
  bool lacks_tile_ = false;
  Vector middle_;
  Answer<Rest> ledge_ = Status::outside;  ///< The ground under the middle, unless it is a cliff.

  // From the last round.
  std::array<double, max_pose_contacts> supported_at_{};  ///< NaN for a support with no ground.
  std::array<Vector, max_pose_contacts> misfits_;
  std::size_t held_ = 0;
  Flags in_cliff_;
  bool is_buried_ = false;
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
    const Answer<detail::Rest> ground =
        detail::rest_on_ground(grid, {horizontal(sole), {}, 0}, detail::Precision::full);
    const double rise = ground ? ground->height - root.z : 0;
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
