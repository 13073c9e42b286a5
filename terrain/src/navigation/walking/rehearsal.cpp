// A rehearsal walks in long paces, and a follower in paces of any length, a little beside the line.
// Where the ground leaves the controller room to spare, that makes no difference. Elsewhere a long
// pace may hop over a strip that has no footing, so it is walked again in short ones, on each side.
#include "navigation/walking/rehearsal.hpp"

#include "base/up_axis.hpp"
#include "navigation/ground/clearance.hpp"
#include "navigation/walking/outline.hpp"
#include "navigation/walking/standing.hpp"

namespace terrain::detail::navigation {
namespace {

/// In seconds. A walk on foot does not depend on its speed, and in such steps no prop moves.
constexpr double instant = 0x1p-16;

/// A pace that gains less than this share of its length has been stopped.
constexpr double least_progress = 1.0 / 32;

/// With no room to spare, a long pace can get over what stops short ones.
constexpr double short_paces_in_a_stride = 8;

/// The share of its steps and of its slope limit with which it still has room to spare.
constexpr float sure_share = 0.85F;

enum class Ending : std::uint8_t { exact, maybe_at_a_wall };

class Rehearsal {
 public:
  Rehearsal(const WalkMap& map, Strictness strictness, Ending ending)
      : map_(map), strictness_(strictness), ending_(ending), lesser_(map.settings) {
    lesser_.step_height *= sure_share;
    lesser_.snap_distance *= sure_share;
    lesser_.max_slope *= sure_share;
  }

  /// The cost, if it gets there. Short paces are dear, so they wait until long ones have arrived.
  std::optional<double> walk(const Vector& from, const Vector& to, double pace) const {
    bool has_delicate_pace = false;
    const std::optional<double> cost =
        pace_out(from, to, pace, [&](const auto& before, const Vector& move, const auto& after) {
          has_delicate_pace =
              has_delicate_pace || (pace == map_.body.stride && is_delicate(before, move, after));
          return true;
        });
    return !cost || !has_delicate_pace
               ? cost
               : pace_out(from, to, pace,
                          [&](const auto& before, const Vector& move, const auto& after) {
                            return !is_delicate(before, move, after) ||
                                   holds_in_short_paces(before, after);
                          });
  }

 private:
  /// Each pace must also pass `holds(before, move, after)`.
  template <class Holds>
  std::optional<double> pace_out(const Vector& from, const Vector& to, double pace,
                                 Holds holds) const {
    CharacterState state = stand_at(map_, from);
    double cost = 0;
    int paces_in_vain = 0;
    for (Vector rest = to - sole_of(state); is_on_foot(state);) {
      const double distance = length(horizontal(rest));
      const bool is_at_a_wall = state.blocked && ending_ == Ending::maybe_at_a_wall;
      // It has to come nearer than a follower does.
      if (distance <= arrival_distance(map_, is_at_a_wall) / 2) {
        const bool is_on_that_floor = std::abs(rest.z) <= map_.body.radius / 4;
        return is_on_that_floor ? std::optional(cost + distance * map_.costs[state.material])
                                : std::nullopt;
      }
      const double step = std::min(pace, distance);
      const Vector move = horizontal(rest) * (step / distance);
      const CharacterState next = moved(state, move, map_.settings);
      rest = to - sole_of(next);
      const double progress = distance - length(horizontal(rest));
      // One such pace may be what finds the wall at the goal.
      paces_in_vain += int{progress < least_progress * step};
      if (paces_in_vain > 1 || !is_allowed(next) ||
          (strictness_ == Strictness::open_ground && !keeps_to_open_ground(state, next)) ||
          !holds(state, move, next)) {
        break;
      }
      cost += progress * map_.costs[next.material];
      state = next;
    }
    return std::nullopt;
  }

  Vector sole_of(const CharacterState& state) const { return to_z_up(state.position, map_.up()); }

  CharacterState moved(const CharacterState& state, const Vector& move,
                       const CharacterSettings& settings) const {
    return move_character(map_.terrain, settings, state,
                          {.velocity = to_world<float>(move / instant, map_.up())}, instant,
                          map_.environment);
  }

  bool is_allowed(const CharacterState& state) const {
    return is_on_foot(state) && check_footing(map_, state) == Status::ok &&
           (strictness_ == Strictness::margin || !state.blocked);
  }

  bool keeps_to_open_ground(const CharacterState& before, const CharacterState& after) const {
    if (after.prop) {
      // The normal turns where it rolls over an edge.
      return after.ground_normal == before.ground_normal || is_supported(map_, sole_of(after));
    }
    const Spot spot = map_.lattice.spot_of(sole_of(after));
    return map_.lattice.holds(spot) &&
           is_clear(map_, before.prop ? spot : map_.lattice.spot_of(sole_of(before)), spot);
  }

  /// Whether a pace rolls over a prop that is not level, or over a level one with little to spare.
  bool is_delicate(const CharacterState& before, const Vector& move,
                   const CharacterState& after) const {
    const Barrier floor = {sole_of(before), to_z_up(before.ground_normal, map_.up())};
    const bool is_on_one_face = after.ground_normal == before.ground_normal &&
                                std::abs(floor.clearance(sole_of(after))) <= map_.body.touch;
    if ((!before.prop && !after.prop) || is_on_one_face) {
      return false;
    }
    const auto is_uneven = [&](PropId prop) {
      return prop && !Outline(*map_.props(), prop.index).is_level;
    };
    if (is_uneven(before.prop) || is_uneven(after.prop)) {
      return true;
    }
    const CharacterState lesser = moved(before, move, lesser_);
    return !is_on_foot(lesser) || lesser.blocked != after.blocked;
  }

  bool holds_in_short_paces(const CharacterState& before, const CharacterState& after) const {
    const Vector way = horizontal(sole_of(after) - sole_of(before));
    const double pace = arrival_in_radii * map_.body.radius;
    const Vector onwards = unit(way) * pace;
    for (const double side : {-1, 1}) {
      CharacterState state = moved(before, cross(upwards, onwards) * side, map_.settings);
      // Rolling over an edge is far longer than it looks from above.
      for (double walked = 0; is_allowed(state) && walked < 2 * map_.body.stride &&
                              dot(sole_of(after) - sole_of(state), way) > 0;
           walked += pace) {
        state = moved(state, onwards, map_.settings);
      }
      const bool has_come_by =
          after.blocked || dot(sole_of(after) - sole_of(state), onwards) <= pace * pace;
      if (!is_allowed(state) || !has_come_by) {
        return false;
      }
    }
    return true;
  }

  const WalkMap& map_;
  Strictness strictness_;
  Ending ending_;
  CharacterSettings lesser_;
};

}  // namespace

std::optional<double> rehearse(const WalkMap& map, const Spot& from, const Spot& to,
                               Strictness strictness) {
  const Rehearsal rehearsal(map, strictness, Ending::maybe_at_a_wall);
  const Vector start = sole_at(map, from);
  const Vector end = sole_at(map, to);
  const auto there_and_back = [&](double pace) {
    const std::optional<double> cost = rehearsal.walk(start, end, pace);
    return cost && rehearsal.walk(end, start, pace) ? cost : std::nullopt;
  };
  const std::optional<double> cost = there_and_back(map.body.stride);
  return cost && strictness == Strictness::margin
             ? there_and_back(map.body.stride / short_paces_in_a_stride)
             : cost;
}

bool can_get(const WalkMap& map, const Spot& from, const Spot& to, Assurance assurance,
             Strictness strictness) {
  constexpr std::array<double, 3> paces_in_a_stride = {1, 3, short_paces_in_a_stride};
  const Rehearsal rehearsal(map, strictness, Ending::exact);
  const auto arrives = [&](double paces) {
    return rehearsal.walk(sole_at(map, from), sole_at(map, to), map.body.stride / paces)
        .has_value();
  };
  // A pace can hop over a wedge that holds a character which comes to it by another.
  constexpr std::array<double, 9> more_paces = {1.2, 1.5, 1.9, 2.4, 4, 5.5, 12, 20, 64};
  if (assurance == Assurance::many_paces && !std::ranges::all_of(more_paces, arrives)) {
    return false;
  }
  return assurance != Assurance::some_pace ? std::ranges::all_of(paces_in_a_stride, arrives)
                                           : std::ranges::any_of(paces_in_a_stride, arrives);
}

}  // namespace terrain::detail::navigation
