// Where a character can walk, and how it gets there. In terrain::navigation.
//
// Routes are made for `move_character` to walk. A position is a character's lowest point, and its
// height only chooses among the floors that props make: the highest that is at most a step above.
// Lengths are seen from above, and a cost is a length times the cost of the materials on the way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "terrain/character.hpp"
#include "terrain/edits.hpp"
#include "terrain/props.hpp"

namespace terrain {

namespace detail::navigation {
class Flow;
class RoutePlanner;
class WalkMap;
}  // namespace detail::navigation

struct NavigationOptions {
  /// The props and the water that `move_character` is given. Props count where they stand now.
  Environment environment = {};
  /// The deepest water to walk through. Routes keep a character's feet on the ground, so nine
  /// tenths of the depth at which it swims is both the default and the most that counts.
  std::optional<float> max_water_depth = std::nullopt;
  /// What a unit of length costs on each material, by its id: from 0.01 to 100, or infinity to keep
  /// off it. Those past the end cost 1. The values are copied.
  std::span<const float> material_costs = {};
  /// The highest ledge that a route may walk off, up to 100 times the radius. With 0, every route
  /// can be walked both ways.
  float max_drop = 0;
};

/// The ground that one kind of character can walk. It refers to the terrain and the props, which
/// must stay where they are while it lives. Any number of threads may query it, or one repair it.
class WalkableGround {
 public:
  /// Takes in the tiles that are attached.
  static Result<WalkableGround> build(const Terrain& terrain, const CharacterSettings& settings,
                                      const NavigationOptions& options = {}) noexcept;

  /// One that has been moved from answers `invalid`.
  WalkableGround(WalkableGround&& other) noexcept;
  /// Searches and crowds that were made for this one go on with the new ground. Its flow fields are
  /// `outdated`.
  WalkableGround& operator=(WalkableGround&& other) noexcept;
  ~WalkableGround();

  // Call these after each change, in any order. The result is that of a new build. After an error,
  // queries answer `outdated` until a repair succeeds, which then does the lost work too.

  Result<void> repair(const DirtyRegion& edit) noexcept;
  Result<void> repair(const PropChange& change) noexcept;
  /// For tiles that have been attached or detached, as `StreamingStatus` lists them.
  Result<void> repair(std::span<const TileIndex> tiles) noexcept;

  /// Grows with each repair that changes anything, and when another ground is assigned to this one.
  /// A route from before may be blocked now.
  std::uint64_t revision() const noexcept;
  std::size_t memory_bytes() const noexcept;

  // What it was built for. It must not have been moved from.
  const Terrain& terrain() const noexcept;
  const CharacterSettings& settings() const noexcept;
  const Environment& environment() const noexcept;

  /// Whether both hold the same ground, and so give the same routes.
  bool operator==(const WalkableGround& other) const noexcept;

  /// The storage, for the library's own use.
  const detail::navigation::WalkMap* map() const noexcept { return map_.get(); }

 private:
  explicit WalkableGround(std::unique_ptr<detail::navigation::WalkMap> map) noexcept;

  std::unique_ptr<detail::navigation::WalkMap> map_;
};

/// Where the character stands at a position. A miss is `outside`, `hole`, `not_loaded`, `in_prop`,
/// `too_steep`, `too_deep` or `forbidden`, or `invalid` for a position that is not finite. The
/// queries below miss in the same ways for each of their positions.
Answer<Vec3d> standing_place(const WalkableGround& ground, AnyPosition position) noexcept;

/// The same if it can stand there, and otherwise the nearest open ground, or `too_far`.
Answer<Vec3d> nearest_standing_place(const WalkableGround& ground, AnyPosition position,
                                     double max_distance) noexcept;

/// Whether a position is on open ground: a little more than a radius from all that is not walkable.
/// Routes keep to it, but for their first and last few paces. This is the quickest test.
bool is_open_ground(const WalkableGround& ground, AnyPosition position) noexcept;

/// `ok` if the character can walk straight there and back, and otherwise `obstructed`.
Status check_straight_way(const WalkableGround& ground, AnyPosition from, AnyPosition to) noexcept;

/// `ok` if there is a route, and otherwise `unreachable`, without a search. `not_loaded` if there
/// may be one through tiles that are missing.
Status check_reach(const WalkableGround& ground, AnyPosition from, AnyPosition to) noexcept;

struct Waypoint {
  Vec3d position = Vec3d::Zero();
  bool is_drop = false;  ///< The way to it leads off a ledge.

  bool operator==(const Waypoint&) const = default;
};

enum class RouteEnd : std::uint8_t { neither, start, goal };

struct Route {
  /// `ok` if it leads to the goal. Otherwise it is `unfinished`, or as for `check_reach`, or
  /// `out_of_memory` if it would have 32,768 waypoints, or `outdated` if it meets a change
  /// that has not been repaired.
  Status status = Status::invalid;
  RouteEnd at_fault = RouteEnd::neither;  ///< The end that the status is about, if any.
  /// From the start to the goal, both included, though an end that touches steep ground may be
  /// moved off it by up to two radii. They last until the search is used again. There are none
  /// after a miss, unless `or_nearest` was asked for.
  std::span<const Waypoint> waypoints = {};
  double length = no_number;
  double cost = no_number;

  explicit operator bool() const noexcept { return status == Status::ok; }
};

struct RouteOptions {
  /// If the goal cannot be reached, lead to the nearest point that can. The status still tells why.
  bool or_nearest = false;
  /// The most work for each call, in steps of about 0.1 µs. It does not change the route.
  std::size_t budget = (std::numeric_limits<std::size_t>::max)();
};

/// The memory for finding one route at a time. Keep one for each thread, or for each search that is
/// spread over frames. It never allocates while it answers: a repair gives it more room if need be.
class RouteSearch {
 public:
  /// The ground must outlive it, and may be moved.
  static Result<RouteSearch> make(const WalkableGround& ground) noexcept;

  RouteSearch(RouteSearch&& other) noexcept;
  RouteSearch& operator=(RouteSearch&& other) noexcept;
  ~RouteSearch();

  Route find(AnyPosition start, AnyPosition goal, const RouteOptions& options = {}) noexcept;
  /// Goes on with an `unfinished` search, for another budget, or repeats the last answer. It starts
  /// again after a repair near the ground that it has looked at, or after any if its route takes a
  /// pass or it has finished.
  Route resume() noexcept;

 private:
  explicit RouteSearch(std::unique_ptr<detail::navigation::RoutePlanner> planner) noexcept;

  std::unique_ptr<detail::navigation::RoutePlanner> planner_;
};

/// The input that takes a character along a route for one step of `dt`, at `speed` or less. `next`
/// is the index of the waypoint ahead: start it at 0. The character has arrived, and is told to
/// stand, once that is the number of waypoints. So is one whose speed or `dt` is not above 0.
CharacterInput follow_route(const WalkableGround& ground, std::span<const Waypoint> waypoints,
                            std::size_t& next, const CharacterState& state, float speed,
                            double dt) noexcept;

/// Where to go from some position.
struct FlowStep {
  Vec3 direction = Vec3::Zero();  ///< Level and of unit length, or zero at the goal.
  /// A point ahead to which the straight way is free. Ask again at any time, unless it is a drop.
  Waypoint target;
  double cost = 0;  ///< Of the rest of the way, roughly.

  static FlowStep missing() noexcept {
    return {detail::missing<Vec3>(), {detail::missing<Vec3d>()}, no_number};
  }
};

/// The way to one goal from everywhere. Any number of threads may query it.
class FlowField {
 public:
  /// Covers the places from which the way costs at most `max_cost`. A goal where the character
  /// cannot stand is an error. The ground must outlive the field, and may be moved.
  static Result<FlowField> build(const WalkableGround& ground, AnyPosition goal,
                                 double max_cost = (std::numeric_limits<double>::max)()) noexcept;

  FlowField(FlowField&& other) noexcept;
  FlowField& operator=(FlowField&& other) noexcept;
  ~FlowField();

  /// Misses as `check_reach` does, or with `too_far` beyond `max_cost`. After a repair it is
  /// `outdated` wherever the way costs more than from the repaired ground: build it again.
  Answer<FlowStep> step_at(AnyPosition position) const noexcept;

  /// As it was given to `build`.
  const Vec3d& goal() const noexcept { return goal_; }

  std::size_t memory_bytes() const noexcept;

 private:
  explicit FlowField(std::unique_ptr<detail::navigation::Flow> flow) noexcept;

  std::unique_ptr<detail::navigation::Flow> flow_;
  Vec3d goal_ = Vec3d::Zero();
};

}  // namespace terrain
