#include "crowd.hpp"

#include <algorithm>
#include <array>
#include <terrain/surface.hpp>

#include "spiral.hpp"

namespace demo {
namespace {

using terrain::Status;

/// Less than the roofs' 45°, so that they are no floors.
constexpr terrain::CharacterSettings villager = {.max_slope = 42};
/// By `Material`. They go around a crater's rubble, but one that is caught in it can walk out.
constexpr std::array<float, 2> material_costs = {1, 50};
/// How far a goal may be moved to get it off a house or a steep face.
constexpr double goal_slack = 8;
/// In metres of turf. It covers the island, and keeps a field quick to build on a map that is far
/// larger.
constexpr double field_reach = 2000;

}  // namespace

terrain::Result<void> Crowd::survey() {
  states_.clear();
  members_.clear();
  field_.reset();
  steering_.reset();
  ground_.reset();
  auto ground = terrain::WalkableGround::build(
      world_.map(), villager,
      {.environment = world_.environment(), .material_costs = material_costs});
  if (!ground) {
    return ground.error();
  }
  ground_ = *std::move(ground);
  auto steering = terrain::CrowdSteering::make(*ground_, most + 1);  // And the walker.
  if (!steering) {
    return steering.error();
  }
  steering_ = *std::move(steering);
  return {};
}

terrain::Result<void> Crowd::repair(const std::vector<terrain::DirtyRegion>& edits) {
  for (const terrain::DirtyRegion& edit : edits) {
    if (auto repaired = ground_->repair(edit); !repaired) {
      return repaired;
    }
  }
  send_to(goal_);
  return {};
}

std::optional<Vec3d> Crowd::footing_near(const Vec3d& place, double reach,
                                         const Vec3d& joined_to) const {
  const double height = terrain::height_at(world_.map(), place.x(), place.z()).value_or_nan();
  const auto footing =
      terrain::nearest_standing_place(*ground_, {place.x(), height, place.z()}, reach);
  if (!footing || terrain::check_reach(*ground_, *footing, joined_to) != Status::ok) {
    return std::nullopt;
  }
  return *footing;
}

void Crowd::muster(std::size_t count) {
  constexpr double gap = 1.7;
  const int tries = 20 * static_cast<int>(count);
  // The square itself may be a flooded crater by now.
  const Vec3d square = terrain::nearest_standing_place(*ground_, world_.home(), world_.span())
                           .value_or(world_.home());
  const Vec3d centre = footing_near(square + Vec3d(14, 0, 66), goal_slack, square).value_or(square);
  states_.clear();
  members_.clear();
  for (int index = 0; index < tries && size() < std::min(count, most); ++index) {
    if (const auto footing = footing_near(on_spiral(centre, gap, index), 0, square)) {
      states_.push_back({.position = *footing});
      members_.push_back(
          {.speed = 3.6F + 0.2F * static_cast<float>(index % 7), .or_nearest = true});
    }
  }
  send_to(footing_near(square + Vec3d(10, 0, -44), goal_slack, square).value_or(square));
}

void Crowd::send_to(const Vec3d& place) {
  goal_ = terrain::nearest_standing_place(*ground_, place, goal_slack).value_or(place);
  field_.reset();
  if (auto field = terrain::FlowField::build(*ground_, goal_, field_reach)) {
    field_ = *std::move(field);
  }
  // Where there is no field, each finds its own route, to the nearest place that it can reach.
  for (terrain::CrowdMember& member : members_) {
    member.goal = goal_;
    member.field = field_ ? &*field_ : nullptr;
  }

  goal_status_ = terrain::standing_place(*ground_, goal_).status();
  const auto is_cut_off = [&](const terrain::CharacterState& state) {
    return terrain::check_reach(*ground_, state.position, goal_) == Status::unreachable;
  };
  if (goal_status_ == Status::ok &&
      2 * std::ranges::count_if(states_, is_cut_off) > std::ssize(states_)) {
    goal_status_ = Status::unreachable;
  }
}

void Crowd::step(double dt, const Vec3d& walker) {
  // They go around a member whose speed is 0.
  states_.push_back({.position = walker});
  members_.push_back({.speed = 0});
  static_cast<void>(steering_->step(states_, members_, dt));  // Each tells if it is lost.
  states_.pop_back();
  members_.pop_back();
}

std::size_t Crowd::count(terrain::Activity activity) const {
  return static_cast<std::size_t>(
      std::ranges::count(members_, activity, &terrain::CrowdMember::activity));
}

std::vector<Vec3> Crowd::positions() const {
  std::vector<Vec3> feet;
  for (const terrain::CharacterState& state : states_) {
    feet.emplace_back(state.position.cast<float>());
  }
  return feet;
}

std::vector<Vec3> Crowd::trails() const {
  constexpr std::size_t trail_count = 5;
  std::vector<Vec3> dots;
  for (std::size_t index = 0; field_ && index < size(); index += size() / trail_count + 1) {
    if (members_[index].activity != terrain::Activity::arrived) {
      add_trail(states_[index].position, dots);
    }
  }
  return dots;
}

void Crowd::add_trail(const Vec3d& start, std::vector<Vec3>& dots) const {
  constexpr std::size_t most_legs = 200;
  std::vector<Vec3d> corners = {start};
  for (auto step = field_->step_at(start);
       step && !step->direction.isZero() && corners.size() <= most_legs;
       step = field_->step_at(corners.back())) {
    corners.push_back(step->target.position);
  }

  // Spaced from the far end, so that they lie still while the member walks.
  const double gap = std::max(1.5, (corners.back() - start).norm() / 400);
  double along = 0;
  for (std::size_t leg = corners.size() - 1; leg > 0; --leg) {
    const Vec3d way = corners[leg - 1] - corners[leg];
    for (; along < way.norm(); along += gap) {
      const Vec3d dot = corners[leg] + along * way.normalized();
      const float height = terrain::height_at(world_.map(), dot.x(), dot.z()).value_or_nan();
      dots.emplace_back(static_cast<float>(dot.x()), height, static_cast<float>(dot.z()));
    }
    along -= way.norm();
  }
}

}  // namespace demo
