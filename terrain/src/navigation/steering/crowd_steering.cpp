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
constexpr std::size_t members_read_ahead = 16;
constexpr double greatest_speed_in_radii = 1000;

/// Never 0.
std::uint64_t key_of(const Vector& goal) {
  std::uint64_t key = 0;
  for (const double coordinate : {goal.x, goal.y, goal.z}) {
    key = (key ^ (key >> 32) ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * 0x9E3779B97F4A7C15;
  }
  return std::rotl((key ^ (key >> 32)) * 0x9E3779B97F4A7C15, 32) | 1U;
}

}  // namespace

class Steering final : Watcher {
 public:
  Steering(const WalkableGround& ground, RouteSearch search, std::size_t capacity,
           const CrowdSettings& settings)
      : shared_{ground,
                settings,
                {ground, std::move(search)},
                NeighbourGrid(capacity),
                Gatherings(capacity),
                std::vector<const Presence*>(capacity)},
        inputs_(capacity),
        searched_(ground.map()),
        watch_(*searched_, *this) {
    claims_.reserve(capacity);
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
    if (state_of(shared_.ground.map()) != Status::ok) {
      return "the walkable ground has been moved from, or its last repair failed";
    }
    return shared_.ground.map() == searched_
               ? ""
               : "the walkable ground has been swapped for another; make the steering again";
  }

  BatchResult step(Strided<CharacterState> states, Strided<CrowdMember> members, double dt) {
    const std::span<CharacterInput> inputs = std::span(inputs_).first(states.size());
    const CrowdViews crowd = {states, members, inputs};
    Notes notes = take_notes(crowd);
    shared_.wayfinder.share_out_searches(shared_.settings.routes_per_step, claims_);
    const double strides = notes.greatest_speed * dt / (longest_step * map().body.radius);
    const int parts = std::max(static_cast<int>(std::ceil(strides)), 1);
    std::size_t lost = 0;
    for (int part = 0; part < parts; ++part) {
      if (part > 0) {
        notes = take_notes(crowd);
      }
      lost = notes.misplaced + take_turns(shared_, crowd, dt / parts);
      const BatchResult moved = move_characters(map().terrain, map().settings, states, inputs,
                                                dt / parts, map().environment);
      if (!moved) {
        return moved;
      }
    }
    return lost;
  }

  std::size_t steer(const CrowdViews& crowd, double dt) {
    const Notes notes = take_notes(crowd);
    shared_.wayfinder.share_out_searches(shared_.settings.routes_per_step, claims_);
    return notes.misplaced + take_turns(shared_, crowd, dt);
  }

 private:
  const WalkMap& map() const { return *shared_.ground.map(); }
  void notice_new_ground(const WalkMap* next) noexcept override { searched_ = next; }

  /// Starts afresh for new orders, but keeps its place in the queue for a search. One with bad
  /// orders stands, as `invalid`.
  static void take_orders(CrowdMember& member, bool is_placed, double radius, UpAxis up) {
    const Vec3d* const goal = goal_of(member);
    const Vector place = goal == nullptr ? Vector{} : to_z_up(*goal, up);
    const bool is_valid = is_placed && is_finite(place) && member.speed >= 0 &&
                          member.speed <= greatest_speed_in_radii * radius;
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
      member.memory.cost = is_usher(member.memory) ? member.memory.cost : no_errand;
    }
  }

  struct Notes {
    double greatest_speed = 0;
    std::size_t misplaced = 0;  ///< Those whose positions are not valid. They take no turn.
  };

  Notes take_notes(const CrowdViews& crowd) {
    const double radius = map().body.radius;
    const UpAxis up = map().up();
    Notes notes;
    shared_.grid.clear(crowd.states.size(), neighbour_range * radius);
    shared_.gatherings.clear();
    claims_.clear();
    for (std::uint32_t index = 0; index < crowd.states.size(); ++index) {
      CrowdMember& member = crowd.members[index];
      const Vector place = to_z_up(crowd.states[index].position, up);
      prefetch_member(crowd,
                      std::min<std::size_t>(index + members_read_ahead, crowd.states.size() - 1));
      const bool is_placed = magnitude(place) <= farthest_member * radius;
      take_orders(member, is_placed, radius, up);
      if (!is_placed) {
        ++notes.misplaced;
        crowd.inputs[index].velocity = Vec3::Zero();
        continue;
      }
      const CrowdMemory& memory = member.memory;
      shared_.grid.add(place, index, memory.signal, memory.has_arrived ? tag_of(memory) : 0);
      if (memory.has_arrived) {
        shared_.gatherings.add(tag_of(memory));
      }
      if (time_waited(memory) > 0) {
        claims_.push_back(claim_of(memory, index));
      }
      if (is_steered(member)) {
        notes.greatest_speed = std::max<double>(notes.greatest_speed, member.speed);
      }
    }
    shared_.grid.sort();
    return notes;
  }

  CrowdContext shared_;
  std::vector<CharacterInput> inputs_;
  std::vector<Claim> claims_;
  const WalkMap* searched_;  ///< The one that its route search follows.
  Watch watch_;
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
  return steering_->steer({states, members, inputs}, dt);
}

}  // namespace terrain
