// Many characters that walk to their goals, keep apart, and take turns at gaps. In
// terrain::navigation.
//
// All that lasts from step to step is in the caller's states and members, so a rollback is a copy.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "terrain/detail/crowd_memory.hpp"
#include "terrain/navigation.hpp"

namespace terrain {

namespace detail::navigation {
class Steering;
}  // namespace detail::navigation

struct CrowdSettings {
  /// The room that members leave between their capsules where they can, in radii. From 0.1 to 1.
  float spacing = 0.5F;
  /// After how many seconds a member squeezes through others that are unable to make way, as in a
  /// dead end. Above 0. With infinity nobody ever overlaps, and such a member waits.
  float patience = 3;
  /// The most searches in a step, failed ones included, from 1. Other members wait their turn.
  std::uint32_t routes_per_step = 32;
};

enum class Activity : std::uint8_t {
  idle,       ///< It has no goal, or no speed.
  walking,    ///< On its way, which includes queueing.
  yielding,   ///< Making way for one that goes first.
  squeezing,  ///< Passing through others, having run out of `patience`.
  arrived,    ///< At the goal, or among those that have gathered around it.
  lost,       ///< It knows no way for now, and `status` tells why. It keeps trying.
};

/// A character's orders, which may change at any time, and how it is getting on.
struct CrowdMember {
  /// It finds its own route there. Without a goal or a field it stands, and makes way for others.
  std::optional<Vec3d> goal = std::nullopt;
  /// Takes the place of `goal`, and spares the searches. It must be of the crowd's ground. Where it
  /// is outdated or does not reach, the member finds its own route to the field's goal.
  const FlowField* field = nullptr;
  /// Up to 1,000 radii a second. With 0 it is never steered, and others go around it.
  float speed = 3;
  /// If the goal cannot be reached, it walks to the nearest point that can, and arrives there.
  bool or_nearest = false;

  Activity activity = Activity::idle;
  /// Why it is lost, or makes do with the nearest point: as for `Route::status`, with `unfinished`
  /// while it waits for a search. `invalid` for a bad speed, goal or position.
  Status status = Status::ok;
  /// Whether the status is about where it stands, or about its goal.
  RouteEnd at_fault = RouteEnd::neither;

  detail::CrowdMemory memory = {};  ///< The library's own.
};

/// The working memory for one crowd, of the kind of character that the ground was built for. It
/// serves one thread at a time, and the order of the members is part of the input.
class CrowdSteering {
 public:
  /// For up to `capacity` members, at most 2²⁴. The ground must outlive it, and stay in place.
  /// New ground may be assigned to it, but a step is refused after a swap.
  static Result<CrowdSteering> make(const WalkableGround& ground, std::size_t capacity,
                                    const CrowdSettings& settings = {}) noexcept;

  CrowdSteering(CrowdSteering&& other) noexcept;
  CrowdSteering& operator=(CrowdSteering&& other) noexcept;
  ~CrowdSteering();

  /// Steers and moves everyone for a `dt` from 0 to 1, in parts if anyone would go more than a
  /// radius. It counts the members that are lost. Views of unequal length or past the capacity, a
  /// bad `dt`, and ground whose last repair failed are refused.
  BatchResult step(Strided<CharacterState> states, Strided<CrowdMember> members,
                   double dt) noexcept;

  /// Only sets each input's velocity, for a game that adds jumps, knockback or contact planes and
  /// calls `move_characters` itself. Nobody is told to go more than a radius in `dt`.
  BatchResult steer(Strided<const CharacterState> states, Strided<CrowdMember> members,
                    Strided<CharacterInput> inputs, double dt) noexcept;

 private:
  explicit CrowdSteering(std::unique_ptr<detail::navigation::Steering> steering) noexcept;

  std::unique_ptr<detail::navigation::Steering> steering_;
};

}  // namespace terrain
