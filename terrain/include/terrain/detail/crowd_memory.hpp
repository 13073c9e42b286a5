// What a member of a crowd remembers between steps. Not for use outside the library.
//
// Places have z up. All zeros is a member that has not started, and each step reads only the front.
#pragma once

#include <array>
#include <cstdint>

namespace terrain::detail {

/// What a member tells its neighbours. The lower of two ranks goes first.
struct CrowdSignal {
  std::array<float, 2> heading = {};  ///< Where it needs room, of unit length. Zero for nowhere.
  float own_rank = 0;                 ///< Its cost, or less in a convoy.
  float rank = 0;                     ///< The same, or that of the one whom it makes way for.
  std::array<float, 2> source = {};   ///< From it to that one.
  std::uint32_t cause = 0;            ///< The tag of that one's goal.
  std::uint32_t leader = 0;           ///< The index of a member that has that goal.
  bool is_stuck = false;              ///< That one has been held up for a while.
  bool is_usher = false;
  bool is_squeezing = false;
};

struct CrowdMemory {
  using Place = std::array<double, 3>;
  static constexpr std::uint8_t most_corners = 4;

  std::uint64_t goal_key = 0;  ///< A hash of the goal that the rest is about, or 0 for none.
  std::uint64_t revision = 0;  ///< Of the ground, when the way was last looked at.
  Place target = {};           ///< The point that it heads for.
  float cost_beyond = 0;       ///< From the target to the goal.
  float cost = 0;              ///< From where it was in the last step.
  float review_in = 0;         ///< The seconds off course until it looks at the way again.
  float swerve = 0;            ///< The tangent of the angle that it veers to the left by.

  CrowdSignal signal = {};

  /// Since it last gained ground. Unlike a stall, this lasts while it makes way for others.
  struct Delay {
    float least_cost = 0;
    float seconds = 0;
    std::uint32_t goals_met = 0;  ///< A bit for the goal of each that it has made way for.
  };
  Delay delay = {};

  float stalled_for = 0;  ///< The seconds for which it has been held up near `stalled_at`.
  float stalled_at = 0;   ///< A cost.
  /// The seconds for which its way is still not its own, but the way of the member `ushered`.
  float usher_for = 0;
  std::uint32_t ushered = 0;
  float wait_for = 0;       ///< The seconds for which it still lets another stream pass.
  float rest_distance = 0;  ///< From the goal, once it has arrived.
  /// From the goal to the end of a route that `stops_short`.
  std::array<float, 2> shortfall = {};

  bool has_target = false;
  bool is_on_course = false;  ///< The straight way to the target is known to be free.
  bool is_dropping = false;   ///< That way leads off a ledge.
  bool has_arrived = false;
  bool stops_short = false;  ///< Its way ends at the nearest point to a goal that is out of reach.

  // The next corners of its own route, after the target. It searches again when they run out.
  std::uint8_t corner_count = 0;
  std::uint8_t corner_drops = 0;  ///< A bit for each that is reached by a drop.
  bool ends_at_goal = false;      ///< The last corner, or else the target, is the goal.
  std::array<Place, most_corners> corners = {};
};

}  // namespace terrain::detail
