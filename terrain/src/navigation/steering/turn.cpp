#include "navigation/steering/turn.hpp"

#include <bit>

#include "base/up_axis.hpp"
#include "navigation/steering/foothold.hpp"
#include "navigation/walking/follower.hpp"
#include "navigation/walking/rehearsal.hpp"
#include "navigation/walking/standing.hpp"

namespace terrain::detail::navigation {
namespace {

/// In seconds: how long a swerve takes to set in and to fade. A smaller one than this is none.
constexpr double swerve_time = 0.1;
constexpr double least_swerve = 0.02;
/// In seconds: how long one presses on into a gathering that does not give, before it joins it.
constexpr float settling_time = 1.5F;
/// In radii: one that gains less than this within its patience is held up.
constexpr double least_headway_in_radii = 4;
/// One that gains less than this share of what it wishes is pinned.
constexpr double least_headway = 0.25;
/// In seconds: how long one is held up before those in its way become its ushers.
constexpr float stuck_time = 0.75F;
/// In seconds. One that has made way for another stream in a crush waits this long for more of
/// that, or each of the stream would have to clear the way anew.
constexpr float waiting_time = 1.5F;
constexpr std::size_t least_in_a_crush = 4;  ///< Close neighbours.
/// A crush that is this far from any wall is at no gap, and waiting only makes it last.
constexpr double gap_reach_in_radii = 12;
/// In patiences. Members that are all on their way get more time, since a long file is slow to back
/// out.
constexpr float gridlock_patience = 8;
constexpr int least_goals_in_a_tangle = 4;
/// In radii: a way that has grown by this much is a new one, and not the work of those who push.
constexpr double least_detour_in_radii = 64;
/// The radius of a gathering of n, in √n distances between neighbours. The closest packing has
/// 0.525, and this leaves room to walk in.
constexpr double gathering_spread = 0.65;
/// In radii: how far passers-by may move one that has arrived before it walks back.
constexpr double farthest_displacement = 2;
/// Of a cost or a heading, which are kept as floats.
constexpr double float_rounding = 1e-6;

class Turn {
 public:
  Turn(CrowdContext& context, const CrowdViews& crowd, const Pacing& pacing,
       const Presence& presence)
      : context_(context),
        crowd_(crowd),
        pacing_(pacing),
        map_(*context.ground.map()),
        member_(crowd.members[presence.index]),
        memory_(member_.memory),
        state_(crowd.states[presence.index]),
        up_(map_.up()),
        radius_(pacing.build.radius),
        place_(to_z_up(state_.position, up_)),
        walker_{.presence = presence,
                .speed = std::min<double>(member_.speed, pacing.greatest_speed),
                .goal = tag_of(memory_),
                .own_rank = memory_.goal_key == 0 && !is_usher(memory_) ? no_errand
                                                                        : memory_.signal.own_rank,
                .is_squeezing = member_.activity == Activity::squeezing,
                .is_afloat = state_.stance == Stance::swimming || state_.stance == Stance::diving} {
  }

  /// Finds where it wants to go.
  Gaze begin() {
    context_.wayfinder.release_search_kept_for(memory_, walker_.presence.index);
    if (is_usher(memory_) && find_ushers_course()) {
      member_.activity = is_lost(member_) ? Activity::lost : Activity::yielding;
    } else if (memory_.goal_key != 0) {
      find_course();
      member_.activity = memory_.has_arrived ? Activity::arrived
                         : is_lost(member_)  ? Activity::lost
                                             : Activity::walking;
    }
    if (memory_.wait_for > 0) {
      memory_.wait_for -= static_cast<float>(pacing_.dt);
      if (member_.activity == Activity::walking && !memory_.is_dropping) {
        member_.activity = Activity::yielding;
        wish_ = walker_.course = {};
      }
    }
    return walker_.gaze(pacing_);
  }

  /// Returns its velocity.
  Flat end(const Outlook& outlook) {
    // Field by field, since a copy of a fresh one would stall.
    CrowdSignal& signal = memory_.signal;
    signal.own_rank = signal.rank = memory_.cost;
    signal.source = {};
    signal.cause = walker_.goal;
    signal.is_usher = is_usher(memory_);
    signal.leader = signal.is_usher ? memory_.ushered : walker_.presence.index;
    signal.is_stuck = signal.is_squeezing = false;
    const Move move = move_among(Encounter(pacing_, walker_, outlook), outlook);
    memory_.signal.heading = to_floats(move.heading);
    return move.velocity;
  }

 private:
  /// Or to the nearest point, for one that stops short.
  double distance_to_goal() const {
    return length(flat(to_z_up(*goal_of(member_), up_) - place_) + flat(memory_.shortfall));
  }

  void settle() {
    memory_ = {.goal_key = memory_.goal_key,
               .revision = map_.revision,
               .cost = no_errand,
               .signal = no_signal,
               .rest_distance = static_cast<float>(distance_to_goal()),
               .shortfall = memory_.shortfall,
               .has_arrived = true,
               .stops_short = memory_.stops_short};
    member_.activity = Activity::arrived;
  }

  /// Sets the wish and the course of one that has a goal.
  void find_course() {
    // A repair may have opened the rest of its way.
    if (memory_.has_arrived && memory_.stops_short &&
        (memory_.revision != map_.revision || memory_.review_in < 0)) {
      memory_.review_in = std::min(memory_.review_in, 0.0F) - static_cast<float>(pacing_.dt);
      context_.wayfinder.review(member_, state_);
    }
    if (memory_.has_arrived) {
      if (is_on_foot(state_) &&
          distance_to_goal() <= memory_.rest_distance + farthest_displacement * radius_) {
        return;
      }
      memory_.has_arrived = false;
    }
    const bool is_falling = memory_.is_dropping && !is_on_foot(state_);
    if (!is_falling) {
      if (!memory_.is_dropping && !is_undisturbed()) {
        memory_.is_on_course = memory_.is_on_course && is_lost(member_);
      }
      if (!memory_.has_target || !memory_.is_on_course || state_.blocked || is_lost(member_)) {
        memory_.review_in -= static_cast<float>(pacing_.dt);
      }
      if (memory_.review_in < 0 || memory_.revision != map_.revision) {
        context_.wayfinder.review(member_, state_);
      }
    }
    memory_.cost = no_errand;
    // A second try heads for the next target, without a pause at this one.
    for (int tries = 0; tries < 2 && memory_.has_target && !memory_.has_arrived; ++tries) {
      if (head_for_target()) {
        break;
      }
      context_.wayfinder.pass_target(member_, state_);
    }
    if (memory_.has_arrived) {
      settle();
    }
  }

  /// False once it has done.
  bool find_ushers_course() {
    memory_.is_on_course = memory_.is_on_course && is_undisturbed();
    context_.wayfinder.review_ushering(memory_, state_, pacing_.dt);
    while (is_usher(memory_) && !head_for_target()) {
      Wayfinder::pass_ushering_target(memory_);
    }
    return is_usher(memory_);
  }

  /// Of several ushers, the one that is farthest ahead goes first. Its signal still passes the push
  /// on in this step, so a whole file turns round together.
  void usher(const CrowdSignal& push) {
    const Vec3d* const goal =
        push.leader < crowd_.members.size() ? goal_of(crowd_.members[push.leader]) : nullptr;
    const double cost = push.rank - length(flat(push.source));
    if (goal != nullptr && context_.wayfinder.start_ushering(memory_, state_, *goal, cost)) {
      memory_.ushered = push.leader;
      memory_.cost = memory_.stalled_at = memory_.signal.own_rank = static_cast<float>(cost);
      memory_.stalled_for = 0;
    }
  }

  /// Whether it is still on the line to its target, which knockback or a teleport would end.
  bool is_undisturbed() const {
    const Flat heading = flat(memory_.signal.heading);
    const Flat rest = flat(vector_of(memory_.target) - place_);
    const double aside = std::abs(dot(rest, heading.left()));
    const double ahead = dot(rest, heading);
    const double advance = memory_.cost - memory_.cost_beyond - ahead;
    const double slack = radius_ * arrival_in_radii + float_rounding * std::abs(memory_.cost);
    return is_on_foot(state_) && (state_.blocked || aside <= slack) && advance >= -slack;
  }

  /// False if it is there.
  bool head_for_target() {
    const Vector target = vector_of(memory_.target);
    const Flat rest = flat(target - place_);
    const double distance = length(rest);
    if (memory_.ends_at_goal && memory_.corner_count == 0 && is_stopped_at(map_, target, state_)) {
      return false;
    }
    if (distance > 2 * longest_step * radius_ && !memory_.is_dropping) {
      walker_.course = rest * (1 / distance);
      wish_ = walker_.course * walker_.speed;
    } else if (const std::optional<Vector> velocity = navigation::steer(
                   map_, target, memory_.is_dropping, state_, walker_.speed, pacing_.dt)) {
      wish_ = flat(*velocity);
      walker_.course = wish_.direction();
    } else {
      return false;
    }
    walker_.distance_to_target = distance;
    memory_.cost = memory_.cost_beyond + static_cast<float>(distance);
    return true;
  }

  Move move_among(const Encounter& encounter, const Outlook& outlook) {
    // Where it cannot stand, the ground allows no step, and it must still keep apart.
    if (walker_.is_afloat || (is_lost(member_) && member_.at_fault == RouteEnd::start &&
                              encounter.separation != Flat{})) {
      memory_.is_on_course = false;
      return {encounter.limits.nearest_to(encounter.giving_way(wish_, walker_.speed)),
              walker_.course};
    }
    if (memory_.is_dropping || !is_on_foot(state_)) {
      return {wish_ * encounter.limits.share_of(wish_), walker_.course};
    }
    if (joins_gathering(encounter)) {
      settle();
      return {};
    }
    const float own_rank = std::min(memory_.cost, outlook.convoy_rank);
    memory_.signal.own_rank = memory_.signal.rank = own_rank;
    if (encounter.push) {
      memory_.signal = *encounter.push;
      memory_.signal.own_rank = own_rank;
      memory_.signal.is_usher = is_usher(memory_);
      if (memory_.has_arrived && memory_.signal.cause == walker_.goal) {
        memory_.rest_distance = static_cast<float>(distance_to_goal());
      }
      if (member_.activity == Activity::walking) {
        member_.activity = Activity::yielding;
      }
    }
    const Flat wish = encounter.giving_way(swerved(outlook), walker_.speed);
    const Move move = keep_to_ground(encounter, wish);
    if (memory_.has_target) {
      mind_progress(encounter, outlook, dot(move.velocity, wish_) < dot(wish_, wish_) / 2);
    }
    if (encounter.push && encounter.push->cause != walker_.goal &&
        (is_usher(memory_) || (outlook.close.size() >= least_in_a_crush &&
                               !is_in_the_open(map_, place_, gap_reach_in_radii * radius_)))) {
      memory_.wait_for = waiting_time;
    }
    if (encounter.push && encounter.push->is_stuck &&
        length(move.velocity) < least_headway * walker_.speed &&
        !(memory_.has_arrived && encounter.push->cause == walker_.goal)) {
      usher(*encounter.push);
    }
    return move;
  }

  Flat swerved(const Outlook& outlook) {
    float& swerve = memory_.swerve;
    const double wanted = walker_.is_squeezing ? 0 : std::clamp(outlook.swerve, -1.0F, 1.0F);
    const double next = swerve + (wanted - swerve) * std::min(pacing_.dt / swerve_time, 1.0);
    swerve =
        std::max(std::abs(next), std::abs(wanted)) < least_swerve ? 0 : static_cast<float>(next);
    if (swerve == 0) {
      return wish_;
    }
    return (wish_ + wish_.left() * next) * (1 / std::sqrt(1 + next * next));
  }

  Move keep_to_ground(const Encounter& encounter, const Flat& wish) {
    const bool is_pushed = encounter.push.has_value();
    if (wish == Flat{}) {
      return {};
    }
    Move move = {encounter.limits.nearest_to(wish), is_pushed ? encounter.way_out : walker_.course};
    if (memory_.is_on_course && move.velocity == wish_) {
      return move;
    }
    // One that cannot make way has to find out whom to ask for room, which depends on the ground.
    const bool is_pinned = is_pushed && dot(move.velocity, wish) < least_headway * dot(wish, wish);
    if (!is_pinned && is_roomy(map_, place_, move.velocity * pacing_.dt)) {
      memory_.is_on_course = memory_.is_on_course && move.velocity == Flat{};
      return move;
    }
    const Foothold foothold(map_, place_, pacing_.dt);
    if (is_pinned || !foothold.allows(move.velocity)) {
      const Flat straight_on = wish_ * encounter.limits.share_of(wish_);
      if (memory_.is_on_course && !is_pushed &&
          (wish == wish_ || dot(straight_on, wish) > least_headway * dot(wish, wish))) {
        return {straight_on, walker_.course};
      }
      move = foothold.feel_around(wish, encounter.limits);
      if (!is_pushed) {
        move.heading = walker_.course;
      }
    }
    memory_.is_on_course = memory_.is_on_course && move.velocity == Flat{};
    return move;
  }

  /// A gathering grows as a disc where there is room, and otherwise as the ground lets it.
  bool joins_gathering(const Encounter& encounter) const {
    if (encounter.companions.empty() || !memory_.has_target || is_lost(member_) ||
        is_usher(memory_)) {
      return false;
    }
    const double reach = gathering_spread * (2 * radius_ + pacing_.build.spacing) *
                         std::sqrt(context_.gatherings.size_at(walker_.goal) + 2.0);
    const auto sees_one_from = [&](const Vector& place) {
      return std::ranges::any_of(encounter.companions, [&](const Presence* companion) {
        const Flat offset = companion->place.offset_from(walker_.presence.place);
        const Vector beside = {place_.x + offset.x, place_.y + offset.y, companion->place.z};
        return check_straight_way(context_.ground, to_world<double>(place, up_),
                                  to_world<double>(beside, up_)) == Status::ok;
      });
    };
    if (memory_.stalled_for <= settling_time) {
      return distance_to_goal() <= reach && sees_one_from(place_);
    }
    // One that is just round the next bend counts too.
    return sees_one_from(place_) || (walker_.distance_to_target < neighbour_range * radius_ &&
                                     sees_one_from(vector_of(memory_.target)));
  }

  /// Where many errands cross, the ranks can keep those who would make room waiting for ever. A
  /// queue is different: it waits for one stream, and ends with it.
  bool has_been_tangled(const Encounter& encounter, bool is_held_up) {
    CrowdMemory::Delay& delay = memory_.delay;
    const bool has_gained = memory_.cost < delay.least_cost - least_headway_in_radii * radius_;
    const bool is_on_a_detour = memory_.cost > delay.least_cost + least_detour_in_radii * radius_;
    if (!is_usher(memory_) && (delay.seconds == 0 || has_gained || is_on_a_detour)) {
      delay = {.least_cost = memory_.cost};
    }
    if (is_held_up || member_.activity == Activity::yielding) {
      delay.seconds += static_cast<float>(pacing_.dt);
    }
    if (encounter.push && encounter.push->cause != walker_.goal) {
      // A tag's lowest bit is always set.
      delay.goals_met |= 1U << (encounter.push->cause / 2 % std::numeric_limits<GoalTag>::digits);
    }
    return delay.seconds > context_.settings.patience * gridlock_patience &&
           std::popcount(delay.goals_met) >= least_goals_in_a_tangle;
  }

  /// Only the first in a queue runs out of patience: the others wait for it.
  void mind_progress(const Encounter& encounter, const Outlook& outlook, bool is_held_up) {
    const bool waits_its_turn = encounter.is_queueing || encounter.push;
    const bool is_at_gathering = !encounter.companions.empty();
    const double headway = (is_at_gathering ? 1 : least_headway_in_radii) * radius_;
    if (std::abs(memory_.cost - memory_.stalled_at) > headway ||
        (waits_its_turn && !is_at_gathering)) {
      memory_.stalled_at = memory_.cost;
      memory_.stalled_for = 0;
    } else if (is_held_up) {
      // The one ahead may yet clear a way in.
      constexpr double waiting_share = 0.25;
      memory_.stalled_for += static_cast<float>(pacing_.dt * (waits_its_turn ? waiting_share : 1));
    }
    const float patience = context_.settings.patience;
    if (memory_.stalled_for > std::min(stuck_time, patience / 2) && !waits_its_turn &&
        !is_at_gathering && !encounter.follows_an_usher) {
      memory_.signal.is_stuck = true;
    }
    const bool is_out_of_patience =
        memory_.stalled_for > patience * (encounter.meets_a_bystander ? 1 : gridlock_patience) +
                                  (is_at_gathering ? settling_time : 0);
    // Its convoy comes through in its wake, or each of hundreds would have to lose patience in
    // turn.
    const bool presses_on = (walker_.is_squeezing && encounter.is_hemmed_in) ||
                            (outlook.follows_a_squeezer && encounter.meets_a_bystander);
    const bool is_tangled = has_been_tangled(encounter, is_held_up);
    if (!is_lost(member_) && (is_out_of_patience || presses_on || is_tangled)) {
      member_.activity = Activity::squeezing;
      memory_.signal.is_squeezing = true;
    }
  }

  CrowdContext& context_;
  const CrowdViews& crowd_;
  const Pacing& pacing_;
  const WalkMap& map_;
  CrowdMember& member_;
  CrowdMemory& memory_;
  const CharacterState& state_;
  UpAxis up_;
  double radius_;
  Vector place_;
  Walker walker_;
  Flat wish_;  ///< The velocity that takes it to its target.
};

}  // namespace

std::size_t take_turns(CrowdContext& context, const CrowdViews& crowd, double dt) {
  const NeighbourGrid& grid = context.grid;
  const WalkMap& map = *context.ground.map();
  const double radius = map.body.radius;
  const Pacing pacing({radius, map.settings.height, context.settings.spacing * radius}, dt);
  const UpAxis up = map.up();
  std::array<std::optional<Turn>, NeighbourGrid::longest_block> turns;
  std::array<Outlook, NeighbourGrid::longest_block> outlooks;
  Gazes gazes = {};
  std::size_t lost = 0;
  for (Run block = grid.block_at(0); block.size() > 0; block = grid.block_at(block.end)) {
    const std::span<const Presence> rest = grid.everyone().subspan(block.begin);
    for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
      prefetch_member(crowd,
                      rest[std::min<std::size_t>(lane + block.size(), rest.size() - 1)].index);
      CrowdMember& member = crowd.members[rest[lane].index];
      turns[lane].reset();
      if (!is_steered(member)) {
        member.memory.signal = no_signal;
      } else if (dt > 0) {
        gazes.set(lane, turns[lane].emplace(context, crowd, pacing, rest[lane]).begin());
        continue;
      }
      gazes.set(lane, {rest[lane].place});
    }
    look_around(grid, block, pacing.build, gazes, std::span(outlooks).first(block.size()),
                context.room);
    for (std::uint32_t lane = 0; lane < block.size(); ++lane) {
      std::optional<Turn>& turn = turns[lane];
      const Flat velocity = turn ? turn->end(outlooks[lane]) : Flat{};
      const std::uint32_t index = rest[lane].index;
      crowd.inputs[index].velocity = to_world<float>(Vector{velocity.x, velocity.y, 0}, up);
      lost += is_lost(crowd.members[index]) ? 1 : 0;
    }
  }
  return lost;
}

}  // namespace terrain::detail::navigation
