// A character controller: an upright capsule that walks, slides, jumps and falls.
//
// A step is a pure function of a small value, so that rollback and replay are copies. Lengths are
// the terrain's units and times are seconds; the defaults suit a person, in metres.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "terrain/grid.hpp"
#include "terrain/props.hpp"
#include "terrain/strided.hpp"
#include "terrain/vector.hpp"

namespace terrain {

/// Every number is from 0 to 1e6, unless its comment is stricter.
struct CharacterSettings {
  float radius = 0.3F;  ///< At least 0.001.
  float height = 1.8F;  ///< From sole to crown, at least twice the radius.
  /// The steepest ground that it stands on and walks up, in degrees, up to 90.
  float max_slope = 45;
  /// The highest lip of steeper ground, kerb or stair that it walks up. Higher values let it climb
  /// rubble. A prop is a step if the character could stand over the point that it bumps into, at
  /// most this much higher, and the tread has room for it.
  float step_height = 0.3F;
  /// The deepest drop that it walks down without leaving the ground.
  float snap_distance = 0.3F;
  float gravity = 9.81F;
  float jump_speed = 4;  ///< Upwards. The jump is jump_speed² / (2·gravity) high.
  /// How fast the input changes its velocity off the ground. With 0 it cannot steer there.
  float air_acceleration = 5;
  /// How fast knockback dies away on the ground. On the level it skids speed² /
  /// (2·skid_deceleration), and on a slope gravity shortens or lengthens that.
  float skid_deceleration = 20;
  /// Whether its position stays on the map. Otherwise it can walk over a border, and fall.
  bool border_is_wall = true;
  /// How much of the climb of a run uphill a jump keeps, up to 1. With 1 it clears the hill as it
  /// does level ground. With 0 no jump rises more than one from a stand, and hills swallow it.
  float jump_climb = 1;

  // Water. Its depth counts from the sole, as a share of `height`.
  float wade_immersion = 0.2F;  ///< Deeper than this it wades. Up to `swim_immersion`.
  /// Deeper than this it swims, and it floats at nine tenths of this. From 0.01 to 1.
  float swim_immersion = 0.75F;
  /// The share of the input's speed that it swims at, up to 1. Wading slows evenly towards it.
  float swim_speed_share = 0.5F;
  /// How fast water brings a swimmer to the velocity that it wants, for each second. From 0.01.
  float water_drag = 3;
};

/// A surface from the game's own collision, for one step. It is a floor, a wall or a ceiling by
/// its slope, and has no edges: pass it only while the character is near the real thing. A plane
/// that the whole capsule is behind has no effect.
///
/// A steep plane is a low contact if `point` is the real surface's nearest point to the capsule,
/// and is below the centre of its lower sphere. That is stepped over, up to `step_height`.
struct ContactPlane {
  Vec3d point = Vec3d::Zero();   ///< Any point of the surface, at the start of the step.
  Vec3 normal = Vec3::Zero();    ///< Out of the surface, of any length but 0.
  Vec3 velocity = Vec3::Zero();  ///< A moving floor carries the character, and a wall pushes it.
  MaterialId material = 0;
};

struct CharacterInput {
  /// The heading and speed to walk at. The speed counts along the ground, and the up component is
  /// ignored unless it swims. In the air it steers, and zero leaves the momentum alone.
  Vec3 velocity = Vec3::Zero();
  bool jump = false;  ///< Takes effect if the character is grounded or wading.
  /// Knockback: a change of velocity, once. One that points upwards lifts it off the ground.
  Vec3 impulse = Vec3::Zero();
  std::span<const ContactPlane> planes = {};  ///< Any number, though each takes time.
};

enum class Stance : std::uint8_t {
  grounded,  ///< On walkable ground, or within a step of it on a lip, or in a crease. It can jump.
  sliding,   ///< Going down ground that is too steep, and over the bumps and ledges in it.
  airborne,
  wading,    ///< As `grounded`, in water that slows it.
  swimming,  ///< At the surface, or climbing out.
  diving,    ///< Swimming with its head under water.
};

/// The enumerator's own name, such as "grounded".
std::string_view name_of(Stance stance) noexcept;

/// To spawn or teleport a character, set the position of a new state. One that is in the ground
/// is lifted onto it, and one above it falls.
struct CharacterState {
  Vec3d position = Vec3d::Zero();  ///< The capsule's lowest point.
  Vec3 velocity = Vec3::Zero();
  /// The horizontal part of `velocity` that is not its own doing: what is left of knockback, of a
  /// slide, or of a floor that it jumped off.
  Vec3 drift = Vec3::Zero();

  // What it stands or slides on. While it is airborne, the normal is straight up.
  Vec3 ground_normal = Vec3::Zero();
  std::int32_t plane = -1;  ///< The index of a contact plane, or −1.
  PropId prop = {};         ///< With neither a plane nor a prop, it is on the terrain.
  TriangleId triangle = 0;
  MaterialId material = 0;

  Stance stance = Stance::airborne;
  /// It went beneath the surface through a hole or a border, and passes freely there.
  bool underground = false;
  /// `drift` is the velocity of the floor that it left, so steering does not work against it.
  bool carried = false;

  // What happened in the last step.
  /// `not_loaded`: it waits for a tile, where it was. `invalid`: nothing else has changed, and
  /// `why_invalid` names the cause.
  Status status = Status::ok;
  bool blocked = false;  ///< Steep ground, a wall, a ceiling or the border was in its way.
  /// Props or contact planes leave it no room. It stays put for as long as they go on closing.
  bool crushed = false;
  bool landed = false;      ///< It came down from the air, or a slide ended with a jolt.
  float landing_speed = 0;  ///< Into the ground, along its normal.

  bool operator==(const CharacterState&) const = default;
  static CharacterState missing() noexcept { return {.position = detail::missing<Vec3d>()}; }
};

/// A state to hash, send or store. Equal states have equal bytes, on every machine.
using CharacterBytes = std::array<std::byte, 88>;

CharacterBytes to_bytes(const CharacterState& state) noexcept;

/// The state that gave these bytes. `invalid` if they are not those of a finite state.
Answer<CharacterState> character_from_bytes(std::span<const std::byte> bytes) noexcept;

/// A character at rest on the ground at (x, y), or as near as props let it be. A miss is as for
/// `height_at`, or `invalid`.
Answer<CharacterState> place_character(const Terrain& terrain, const CharacterSettings& settings,
                                       double x, double y,
                                       const Environment& environment = {}) noexcept;

/// The state `dt` seconds later, for a `dt` from 0 to 60.
[[nodiscard]] CharacterState move_character(const Terrain& terrain,
                                            const CharacterSettings& settings,
                                            const CharacterState& state,
                                            const CharacterInput& input, double dt,
                                            const Environment& environment = {}) noexcept;

/// Steps a crowd in place, with the bits of single calls, and counts the states whose status is
/// not `ok`. Threads may step disjoint ranges at once. Invalid settings, an invalid
/// `dt` and views of unequal length are refused.
BatchResult move_characters(const Terrain& terrain, const CharacterSettings& settings,
                            Strided<CharacterState> states, Strided<const CharacterInput> inputs,
                            double dt, const Environment& environment = {}) noexcept;

/// Why `move_character` would refuse these arguments, or nothing. The text is static.
std::string_view why_invalid(const Terrain& terrain, const CharacterSettings& settings,
                             const CharacterState& state = {}, const CharacterInput& input = {},
                             double dt = 0, const Environment& environment = {}) noexcept;

}  // namespace terrain
