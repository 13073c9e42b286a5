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

#include <optional>

#include "navigation/steering/outlook.hpp"

namespace terrain::detail::navigation {

/// The velocities that keep clear of the neighbours: a convex polygon, which holds zero.
class Limits {
 public:
  /// At most `speed`, which is not negative, along a direction.
  void add(const Flat& direction, double speed) { limits_.add({direction, speed}); }

  Flat nearest_to(const Flat& wish) const {
    bool is_allowed = true;
    for (const auto& [direction, speed] : limits_) {
      is_allowed &= dot(wish, direction) <= speed;
    }
    return is_allowed ? wish : solve(wish);
  }
  /// How much of a velocity is allowed, from 0 to 1.
  double share_of(const Flat& velocity) const;

 private:
  struct Limit {
    Flat direction;
    double speed;
  };

  Flat solve(const Flat& wish) const;

  ShortList<Limit, most_neighbours> limits_;
};

/// What is the same for all members in one step.
struct Pacing {
  Pacing(const Build& shared, double seconds);

  Build build;
  double dt;
  double greatest_speed;
  /// The shares of a gap that may be closed in a second: to one that goes first, and to any other.
  double following_rate;
  double closing_rate;
};

struct Walker {
  Gaze gaze(const Pacing& pacing) const;

  const Presence& presence;
  double speed = 0;
  GoalTag goal = 0;
  float own_rank = 0;  ///< As of the last step, like the neighbours' ranks.
  Flat course = {};    ///< Of unit length, or zero if it wants to stand.
  double distance_to_target = 0;
  bool is_squeezing = false;
  bool is_afloat = false;  ///< Then its velocity lags behind its input.
};

/// Fills in what the close neighbours ask of one member.
struct Encounter {
  Encounter(const Pacing& pacing, const Walker& walker, const Outlook& outlook) {
    if (!outlook.close.empty()) {
      heed(pacing, walker, outlook);
    }
  }

  /// The velocity nearest to its own wish that makes way, and leads out of any overlap.
  Flat giving_way(const Flat& wish, double speed) const;

  Limits limits;
  /// The best of those that it must make way for, as it would pass that on.
  std::optional<CrowdSignal> push;
  Flat way_out;                   ///< Of the pusher's path. Of unit length.
  double urgency = 0;             ///< The share of its speed to make way at.
  Flat separation;                ///< Out of overlaps, as a share of its speed.
  bool is_queueing = false;       ///< One that goes first is right ahead, and is no usher.
  bool follows_an_usher = false;  ///< The same, and it is one.
  bool is_hemmed_in = false;  ///< It overlaps another, or one that goes another way is right ahead.
  bool meets_a_bystander = false;  ///< One that is going nowhere is right ahead.
  /// Those right beside it that have arrived at its goal, perhaps behind a thin wall.
  ShortList<const Presence*, most_neighbours> companions;

 private:
  struct Neighbour {
    const Presence* who;
    Flat towards;
    double gap;
  };

  void heed(const Pacing& pacing, const Walker& walker, const Outlook& outlook);
  void heed_push(const Build& build, const Walker& walker, const Neighbour& neighbour);
  void heed_limit(const Pacing& pacing, const Walker& walker, const Neighbour& neighbour);
};

}  // namespace terrain::detail::navigation
