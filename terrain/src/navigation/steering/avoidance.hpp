// What a member's neighbours ask of it. Four rules, none of which knows the ground:
//
//   Limits        Nobody closes more than half of the gap to a neighbour in one step, so no two can
//                 meet, and no pressure builds up however many wait behind.
//   Right of way  Whoever has less of its way left goes first. One that is in front of it steps
//                 aside, and inherits its rank so as to clear its own way in turn:
//
//                     (7)-->  (9: 7)-->  (12: 7)-->   <--(15)       own cost: rank
//
//                 So the best of any knot moves on, and its lead grows as it does.
//   Convoys       One that follows another shares most of its rank. So a stream keeps a gap until
//                 it ends, and the two sides do not fight over it anew for each member.
//   Swerving      It veers early around those that stand or come towards it.
//
// In the literature the first is a buffered Voronoi cell, and the second priority inheritance.
#pragma once

#include <limits>
#include <optional>

#include "navigation/steering/neighbours.hpp"

namespace terrain::detail::navigation {

// In radii. Two that are out of range cannot meet within a step.
constexpr double neighbour_range = 5;
constexpr double longest_step = 1;
static_assert(neighbour_range >= 2 + 2 * longest_step);

/// The cost of one that is going nowhere, and so makes way for all.
constexpr float no_errand = std::numeric_limits<float>::max();
constexpr CrowdSignal no_signal = {.own_rank = no_errand, .rank = no_errand};

/// The velocities that keep clear of the neighbours: a convex polygon, which holds zero.
class Limits {
 public:
  /// At most `speed`, which is not negative, along a direction.
  void add(const Flat& direction, double speed) { limits_.add({direction, speed}); }

  Flat nearest_to(const Flat& wish) const;
  /// How much of a velocity is allowed, from 0 to 1.
  double share_of(const Flat& velocity) const;

 private:
  struct Limit {
    Flat direction;
    double speed;
  };

  ShortList<Limit, most_neighbours> limits_;
};

struct Walker {
  double radius = 0;
  double spacing = 0;  ///< As a length.
  double dt = 0;
  double speed = 0;
  std::uint32_t index = 0;
  std::uint64_t goal_key = 0;
  float own_rank = 0;  ///< As of the last step, like the neighbours' ranks.
  Flat course = {};    ///< Of unit length, or zero if it wants to stand.
  double distance_to_target = 0;
  bool is_squeezing = false;
};

/// Fills in what the neighbours ask of one member.
struct Encounter {
  Encounter(const Walker& walker, const Neighbours& neighbours);

  /// The velocity nearest to its own wish that makes way, and leads out of any overlap.
  Flat giving_way(const Flat& wish, double speed) const;

  Limits limits;
  float convoy_rank = no_errand;  ///< The best that those whom it follows offer.
  /// The best of those that it must make way for, as it would pass that on.
  std::optional<CrowdSignal> push;
  Flat way_out;               ///< Of the pusher's path. Of unit length.
  double urgency = 0;         ///< The share of its speed to make way at.
  Flat separation;            ///< Out of overlaps, as a share of its speed.
  double swerve = 0;          ///< The tangent of the angle to veer left by.
  bool is_queueing = false;   ///< One that goes first is right ahead.
  bool is_hemmed_in = false;  ///< It overlaps another, or one that goes another way is right ahead.
  bool follows_a_squeezer = false;
  const Presence* companion = nullptr;  ///< One right beside it that has arrived at its goal.

 private:
  void heed_push(const Walker& walker, const Neighbour& neighbour, const Flat& towards, double gap);
  void heed_touch(const Walker& walker, const Presence& other, bool is_ahead, bool is_first,
                  bool goes_along);
  void look_ahead(const Walker& walker, const Neighbour& neighbour, double width);
};

}  // namespace terrain::detail::navigation
