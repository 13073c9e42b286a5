// Keeps a target ahead of each member, from its flow field or from a route of its own.
#pragma once

#include "navigation/ground/walk_map.hpp"
#include "navigation/steering/flat.hpp"
#include "terrain/crowd.hpp"

namespace terrain::detail::navigation {

inline Vector vector_of(const CrowdMemory::Place& place) { return {place[0], place[1], place[2]}; }

/// Null if it has none.
inline const Vec3d* goal_of(const CrowdMember& member) {
  if (member.field != nullptr) {
    return &member.field->goal();
  }
  return member.goal ? &*member.goal : nullptr;
}

inline bool is_lost(const CrowdMember& member) {
  return member.status != Status::ok && !member.memory.stops_short;
}

/// For one whose way leads to its goal, or that has none.
inline void set_status(CrowdMember& member, Status status, RouteEnd at_fault = RouteEnd::neither) {
  member.status = status;
  member.at_fault = at_fault;
  member.memory.stops_short = false;
  member.memory.shortfall = {};
}

/// In seconds. A review that has to wait for a search falls ever more overdue.
inline float time_waited(const CrowdMemory& memory) { return std::max(0.0F, -memory.review_in); }

class Wayfinder {
 public:
  Wayfinder(const WalkableGround& ground, RouteSearch search)
      : ground_(ground), map_(*ground.map()), search_(std::move(search)) {}

  void allow_searches(std::uint32_t count) { searches_left_ = count; }
  void allow_one_more_search() { ++searches_left_; }

  // Each leaves a member with a goal either a target, or arrived, or a status that tells why not.

  /// For one that has no target, has strayed, or whose ground has changed.
  void review(CrowdMember& member, const CharacterState& state);
  /// For one that has come to its target.
  void pass_target(CrowdMember& member, const CharacterState& state);

 private:
  bool ask_field(CrowdMember& member, const CharacterState& state) const;
  bool rejoin_route(CrowdMemory& memory, const CharacterState& state) const;
  void find_route(CrowdMember& member, const CharacterState& state, float waited);
  void follow(CrowdMemory& memory, const CharacterState& state, const Route& route) const;
  void head_for_open_ground(CrowdMemory& memory, const CharacterState& state) const;
  bool is_in_sight(const CrowdMemory::Place& place, const CharacterState& state) const;
  double distance_to_target(const CrowdMemory& memory, const CharacterState& state) const;
  CrowdMemory::Place place_of(const Vec3d& position) const;
  void aim(CrowdMemory& memory, const CharacterState& state, const Waypoint& target,
           double cost) const;

  const WalkableGround& ground_;
  const WalkMap& map_;
  RouteSearch search_;
  std::uint32_t searches_left_ = 0;
};

}  // namespace terrain::detail::navigation
