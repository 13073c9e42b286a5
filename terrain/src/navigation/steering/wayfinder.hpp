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

/// It is not if it has no speed, or bad orders.
inline bool is_steered(const CrowdMember& member) {
  return member.speed != 0 && !(member.status == Status::invalid && member.memory.goal_key == 0);
}

inline bool is_usher(const CrowdMemory& memory) { return memory.usher_for > 0; }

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

/// A place in the queue for a search. The least is served first.
using Claim = std::pair<float, std::uint32_t>;
inline Claim claim_of(const CrowdMemory& memory, std::uint32_t index) {
  return {memory.review_in, index};
}

class Wayfinder {
 public:
  Wayfinder(const WalkableGround& ground, RouteSearch search)
      : ground_(ground), search_(std::move(search)) {}

  /// Keeps a search for each of those that have waited longest. Otherwise the first members would
  /// take them all, for as long as their goals keep moving.
  void share_out_searches(std::uint32_t count, std::span<Claim> claims);
  /// A member calls this as its turn begins. What it leaves unused goes to those after it.
  void release_search_kept_for(const CrowdMemory& memory, std::uint32_t index) {
    if (time_waited(memory) > 0 && claim_of(memory, index) == first_served_) {
      ++searches_left_;
    } else if (time_waited(memory) > 0 && searches_kept_ > 0 &&
               claim_of(memory, index) <= last_served_) {
      --searches_kept_;
      ++searches_left_;
    }
  }

  // Each leaves a member with a goal either a target, or arrived, or a status that tells why not.

  /// For one that has no target, has strayed, or whose ground has changed.
  void review(CrowdMember& member, const CharacterState& state);
  /// For one that has come to its target.
  void pass_target(CrowdMember& member, const CharacterState& state);

  /// Puts a member on the way to another's goal for a while, with this much left as its cost. False
  /// if there is no such way, or no search to spare.
  bool start_ushering(CrowdMemory& memory, const CharacterState& state, const Vec3d& goal,
                      double cost);
  /// In place of `review` and `pass_target` for an usher. They end that if it cannot go on.
  void review_ushering(CrowdMemory& memory, const CharacterState& state, double dt) const;
  static void pass_ushering_target(CrowdMemory& memory);

 private:
  /// Another ground may be assigned to the crowd's between steps.
  const WalkMap& map() const { return *ground_.map(); }

  Route search(const Vec3d& start, const Vec3d& goal, bool or_nearest);
  bool are_legs_free(const CrowdMemory& memory) const;
  bool ask_field(CrowdMember& member, const CharacterState& state) const;
  bool rejoin_route(CrowdMemory& memory, const CharacterState& state) const;
  void find_route(CrowdMember& member, const CharacterState& state, float waited);
  void follow(CrowdMemory& memory, const CharacterState& state, const Route& route) const;
  void head_for_open_ground(CrowdMemory& memory, const CharacterState& state) const;
  bool is_in_sight(const CrowdMemory::Place& place, const CharacterState& state) const;
  double distance_to_target(const CrowdMemory& memory, const CharacterState& state) const;
  CrowdMemory::Place place_of(const Vec3d& position) const;
  Vec3d position_of(const CrowdMemory::Place& place) const;
  void aim(CrowdMemory& memory, const CharacterState& state, const Waypoint& target,
           double cost) const;

  const WalkableGround& ground_;
  RouteSearch search_;
  std::uint32_t searches_left_ = 0;
  std::uint32_t searches_kept_ = 0;
  std::optional<Claim> first_served_;  ///< Its search is not among those that are kept.
  Claim last_served_;
};

}  // namespace terrain::detail::navigation
