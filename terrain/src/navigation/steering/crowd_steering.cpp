// A step has two passes. The first notes what each member shows to the others. In the second each
// takes its turn, and sees only those notes.
#include <algorithm>
#include <bit>

#include "base/batch_errors.hpp"
#include "base/guarded.hpp"
#include "base/up_axis.hpp"
#include "navigation/steering/turn.hpp"

namespace terrain {

namespace detail::navigation {
namespace {

constexpr std::size_t most_members = std::size_t{1} << 24;
constexpr double greatest_speed_in_radii = 1000;
constexpr double farthest_position = 1e15;

/// Never 0.
std::uint64_t key_of(const Vector& goal) {
  std::uint64_t key = 0;
  for (const double coordinate : {goal.x, goal.y, goal.z}) {
    key = (key ^ (key >> 32) ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * 0x9E3779B97F4A7C15;
  }
  return ((key ^ (key >> 32)) * 0x9E3779B97F4A7C15) | 1U;
}

}  // namespace

class Steering {
 public:
  Steering(const WalkableGround& ground, RouteSearch search, std::size_t capacity,
           const CrowdSettings& settings)
      : map_(*ground.map()),
        radius_(map_.body.radius),
        up_(map_.up()),
        shared_{ground,
                map_,
                settings,
                {ground, std::move(search)},
                {capacity, neighbour_range * radius_, map_.settings.height},
                Gatherings(capacity)},
        everyone_(capacity),
        inputs_(capacity) {
    queue_.reserve(capacity);
  }

  std::string_view fault_in(std::size_t states, std::size_t members, double dt) const {
    if (states != members) {
      return detail::unequal_lengths.message;
    }
    if (members > inputs_.size()) {
      return "the crowd has more members than the capacity that it was made with";
    }
    if (!(dt >= 0 && dt <= 1)) {
      return "a crowd's dt must be from 0 to 1";
    }
    return state_of(&map_) == Status::ok ? "" : "the last repair of the walkable ground failed";
  }

  BatchResult step(Strided<CharacterState> states, Strided<CrowdMember> members, double dt) {
    const std::span<CharacterInput> inputs = std::span(inputs_).first(states.size());
    const double fastest = take_notes(states, members);
    share_out_searches(members);
    const int parts = std::max(static_cast<int>(std::ceil(fastest * dt / stride())), 1);
    std::size_t lost = 0;
    for (int part = 0; part < parts; ++part) {
      if (part > 0) {
        take_notes(states, members);
      }
      lost = take_turns(states, members, inputs, dt / parts);
      const BatchResult moved = move_characters(map_.terrain, map_.settings, states, inputs,
                                                dt / parts, map_.environment);
      if (!moved) {
        return moved;
      }
    }
    return lost;
  }

  std::size_t steer(Strided<const CharacterState> states, Strided<CrowdMember> members,
                    Strided<CharacterInput> inputs, double dt) {
    take_notes(states, members);
    share_out_searches(members);
    return take_turns(states, members, inputs, dt);
  }

 private:
  double stride() const { return longest_step * radius_; }

  /// Starts afresh for new orders, but keeps its place in the queue for a search. One with bad
  /// orders stands, as `invalid`.
  void take_orders(CrowdMember& member, bool is_placed) const {
    const Vec3d* const goal = goal_of(member);
    const Vector place = goal == nullptr ? Vector{} : to_z_up(*goal, up_);
    const bool is_valid = is_placed && is_finite(place) && member.speed >= 0 &&
                          member.speed <= greatest_speed_in_radii * radius_;
    const std::uint64_t key = goal != nullptr && is_valid && member.speed > 0 ? key_of(place) : 0;
    if (key != member.memory.goal_key || (member.memory.stops_short && !member.or_nearest)) {
      const float waited = key == 0 ? 0 : time_waited(member.memory);
      member.memory = {.goal_key = key, .cost = no_errand, .signal = no_signal};
      member.memory.review_in = -waited;
      set_status(member, Status::ok);
    }
    if (key == 0) {
      set_status(member, is_valid ? Status::ok : Status::invalid,
                 !is_placed         ? RouteEnd::start
                 : is_finite(place) ? RouteEnd::neither
                                    : RouteEnd::goal);
      member.activity = is_valid ? Activity::idle : Activity::lost;
      member.memory.cost = no_errand;
    }
  }

  /// Returns the greatest speed.
  double take_notes(Strided<const CharacterState> states, Strided<CrowdMember> members) {
    float fastest = 0;
    present_ = 0;
    for (std::uint32_t index = 0; index < states.size(); ++index) {
      CrowdMember& member = members[index];
      const Vector place = to_z_up(states[index].position, up_);
      const bool is_placed = magnitude(place) <= farthest_position;
      take_orders(member, is_placed);
      if (is_placed) {
        const CrowdMemory& memory = member.memory;
        everyone_[present_++] = {place, memory.signal, index,
                                 memory.has_arrived ? memory.goal_key : 0};
        fastest = std::max(fastest, member.status == Status::invalid ? 0 : member.speed);
      }
    }
    shared_.grid.fill(std::span(everyone_).first(present_));
    shared_.gatherings.count(std::span(everyone_).first(present_));
    return fastest;
  }

  /// Keeps a search for each of those that have waited longest. Otherwise the first members would
  /// take them all, for as long as their goals keep moving.
  void share_out_searches(Strided<CrowdMember> members) {
    queue_.clear();
    for (std::uint32_t index = 0; index < members.size(); ++index) {
      if (time_waited(members[index].memory) > 0) {
        queue_.push_back(index);
      }
    }
    const std::uint32_t searches = shared_.settings.routes_per_step;
    if (queue_.size() > searches) {
      std::ranges::nth_element(queue_, queue_.begin() + searches, {}, [&](std::uint32_t index) {
        return std::pair(-time_waited(members[index].memory), index);
      });
      queue_.resize(searches);
    }
    std::ranges::sort(queue_, std::greater{});
    shared_.wayfinder.allow_searches(searches - static_cast<std::uint32_t>(queue_.size()));
  }

  /// Returns how many are lost.
  std::size_t take_turns(Strided<const CharacterState> states, Strided<CrowdMember> members,
                         Strided<CharacterInput> inputs, double dt) {
    const double greatest_speed = dt > 0 ? stride() / dt : 0;
    std::size_t lost = 0;
    std::uint32_t noted = 0;
    for (std::uint32_t index = 0; index < states.size(); ++index) {
      CrowdMember& member = members[index];
      const bool is_present = noted < present_ && everyone_[noted].index == index;
      if (!queue_.empty() && queue_.back() == index) {
        queue_.pop_back();
        shared_.wayfinder.allow_one_more_search();
      }
      Flat velocity;
      if (member.speed == 0 || (member.status == Status::invalid && member.memory.goal_key == 0)) {
        member.memory.signal = no_signal;
      } else if (dt > 0) {
        velocity = take_turn(
            shared_, member, states[index], noted,
            {.radius = radius_,
             .spacing = shared_.settings.spacing * radius_,
             .dt = dt,
             .speed = std::min<double>(member.speed, greatest_speed),
             .index = index,
             .goal_key = member.memory.goal_key,
             .own_rank = member.memory.goal_key == 0 ? no_errand : member.memory.signal.own_rank,
             .is_squeezing = member.activity == Activity::squeezing});
      }
      noted += is_present ? 1 : 0;
      lost += is_lost(member) ? 1 : 0;
      inputs[index].velocity = to_world<float>(Vector{velocity.x, velocity.y, 0}, up_);
    }
    return lost;
  }

  const WalkMap& map_;
  double radius_;
  UpAxis up_;
  CrowdContext shared_;
  std::vector<Presence> everyone_;
  std::uint32_t present_ = 0;  ///< Those whose positions are valid.
  std::vector<CharacterInput> inputs_;
  std::vector<std::uint32_t> queue_;  ///< The members for whom a search is kept, the first last.
};

}  // namespace detail::navigation

namespace {

constexpr BatchError moved_from = {"the crowd's steering has been moved from"};

}  // namespace

Result<CrowdSteering> CrowdSteering::make(const WalkableGround& ground, std::size_t capacity,
                                          const CrowdSettings& settings) noexcept {
  using detail::invalid_argument;
  return detail::guarded([&]() -> Result<CrowdSteering> {
    if (!(settings.spacing >= 0.1F && settings.spacing <= 1)) {
      return invalid_argument("a crowd's spacing must be from 0.1 to 1 radii");
    }
    if (!(settings.patience > 0)) {
      return invalid_argument("a crowd's patience must be above 0 seconds");
    }
    if (settings.routes_per_step == 0) {
      return invalid_argument("a crowd's routes_per_step must be at least 1");
    }
    if (capacity > detail::navigation::most_members) {
      return Error{ErrorCode::too_large, "a crowd's capacity must be at most 16,777,216"};
    }
    Result<RouteSearch> search = RouteSearch::make(ground);
    if (!search) {
      return search.error();
    }
    return CrowdSteering(std::make_unique<detail::navigation::Steering>(ground, *std::move(search),
                                                                        capacity, settings));
  });
}

CrowdSteering::CrowdSteering(std::unique_ptr<detail::navigation::Steering> steering) noexcept
    : steering_(std::move(steering)) {}
CrowdSteering::CrowdSteering(CrowdSteering&& other) noexcept = default;
CrowdSteering& CrowdSteering::operator=(CrowdSteering&& other) noexcept = default;
CrowdSteering::~CrowdSteering() = default;

BatchResult CrowdSteering::step(Strided<CharacterState> states, Strided<CrowdMember> members,
                                double dt) noexcept {
  if (!steering_) {
    return moved_from;
  }
  const std::string_view fault = steering_->fault_in(states.size(), members.size(), dt);
  return fault.empty() ? steering_->step(states, members, dt) : BatchError{fault};
}

BatchResult CrowdSteering::steer(Strided<const CharacterState> states, Strided<CrowdMember> members,
                                 Strided<CharacterInput> inputs, double dt) noexcept {
  if (!steering_) {
    return moved_from;
  }
  const std::size_t other_size = inputs.size() == states.size() ? members.size() : inputs.size();
  const std::string_view fault = steering_->fault_in(states.size(), other_size, dt);
  if (!fault.empty()) {
    return BatchError{fault};
  }
  return steering_->steer(states, members, inputs, dt);
}

}  // namespace terrain
