// A solid ball that bounces, rolls and comes to rest on the ground and on props: a grenade or a
// boulder. As for a character, a step is a pure function of a small value, and never allocates.
#pragma once

#include <cstdint>
#include <string_view>

#include "terrain/grid.hpp"
#include "terrain/props.hpp"
#include "terrain/strided.hpp"

namespace terrain {

/// Every number is from 0 to 1e6, unless its comment is stricter. The defaults suit a stone on
/// grass, in metres and seconds.
struct BallSettings {
  float radius = 0.1F;  ///< At least 0.001.
  float gravity = 9.81F;
  float restitution = 0.4F;  ///< The share of its speed into a surface that it gets back, up to 1.
  float friction = 0.6F;     ///< Coulomb's coefficient. It turns a skid into a roll.
  /// The rise over the run of the steepest slope that it rests on. On the level, it slows a roll by
  /// 5/7 of this times gravity.
  float rolling_resistance = 0.2F;
};

enum class BallPhase : std::uint8_t {
  flying,
  rolling,  ///< Or skidding.
  resting,  ///< On something that may itself be moving. It wakes if that changes.
};

/// The enumerator's own name, such as "rolling".
std::string_view name_of(BallPhase phase) noexcept;

/// To throw or kick a ball, set its velocity. One that is in the ground or a prop is pushed out.
struct BallState {
  Vec3d position = Vec3d::Zero();  ///< Its centre.
  Vec3 velocity = Vec3::Zero();
  Vec3 spin = Vec3::Zero();  ///< The right-handed axis of its rotation, times radians a second.
  /// It went beneath the surface through a hole or a border, and passes freely there.
  bool underground = false;

  // What happened in the last step.
  BallPhase phase = BallPhase::flying;
  /// `not_loaded`: it waits for a tile, where it was. `invalid`: nothing else has changed, and
  /// `why_ball_is_invalid` names the cause.
  Status status = Status::ok;
  bool bounced = false;
  float impact_speed = 0;  ///< The greatest, into a surface.
  // What it met at that speed, or else what it lies on. The normal is zero if it touched nothing.
  Vec3 normal = Vec3::Zero();
  PropId prop = {};
  MaterialId material = 0;

  bool operator==(const BallState&) const = default;
};

/// The state `dt` seconds later, for a `dt` from 0 to 60.
[[nodiscard]] BallState move_ball(const Terrain& terrain, const BallSettings& settings,
                                  const BallState& state, double dt,
                                  const Props* props = nullptr) noexcept;

/// Steps many in place, with the bits of single calls, and counts the states whose status is not
/// `ok`. They do not collide with each other. Invalid settings and an invalid `dt` are refused.
BatchResult move_balls(const Terrain& terrain, const BallSettings& settings,
                       Strided<BallState> states, double dt, const Props* props = nullptr) noexcept;

/// Why `move_ball` would refuse these arguments, or nothing. The text is static.
std::string_view why_ball_is_invalid(const Terrain& terrain, const BallSettings& settings,
                                     const BallState& state = {}, double dt = 0,
                                     const Props* props = nullptr) noexcept;

}  // namespace terrain
