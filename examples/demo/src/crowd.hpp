// Characters that find their way to one goal, around the houses, the cliffs and the craters.
#pragma once

#include <terrain/crowd.hpp>

#include "world.hpp"

namespace demo {

class Crowd {
 public:
  static constexpr std::size_t most = 10'000;

  explicit Crowd(const World& world) : world_(world) {}

  /// Finds the walkable ground of a new map.
  terrain::Result<void> survey();
  /// Brings that ground, and the way to the goal, up to date with an edit.
  terrain::Result<void> repair(const std::vector<terrain::DirtyRegion>& edits);

  /// Gathers up to `count` south of the village, and sends them through it.
  void muster(std::size_t count);
  void send_to(const Vec3d& place);
  void step(double dt, const Vec3d& walker);

  const Vec3d& goal() const { return goal_; }
  /// `ok`, or why most of them can only get near the goal.
  terrain::Status goal_status() const { return goal_status_; }
  std::size_t size() const { return states_.size(); }
  std::size_t count(terrain::Activity activity) const;
  std::vector<Vec3> positions() const;
  /// Dots along the ways that a few of them have ahead.
  std::vector<Vec3> trails() const;

 private:
  /// Where a member can stand near a place, and walk to `joined_to` from.
  std::optional<Vec3d> footing_near(const Vec3d& place, double reach, const Vec3d& joined_to) const;
  void add_trail(const Vec3d& start, std::vector<Vec3>& dots) const;

  const World& world_;
  std::optional<terrain::WalkableGround> ground_;
  std::optional<terrain::CrowdSteering> steering_;
  std::optional<terrain::FlowField> field_;
  std::vector<terrain::CharacterState> states_;
  std::vector<terrain::CrowdMember> members_;
  Vec3d goal_ = Vec3d::Zero();
  terrain::Status goal_status_ = terrain::Status::ok;
};

}  // namespace demo
