// The flat things that a character can meet: the caller's contact planes, and the map's borders.
// Nothing is stored for a plane, so there may be any number.
#pragma once

#include <optional>
#include <span>

#include "character/body.hpp"

namespace terrain::detail {

class Obstacles {
 public:
  /// A plane that the whole capsule is behind at `start` has no effect. The exception is one that
  /// is still advancing over a character that it has crushed.
  Obstacles(const Grid& grid, const Body& body, std::span<const ContactPlane> planes,
            const Vector& start, bool is_crushed)
      : grid_(grid), body_(body), planes_(planes), start_(start), is_crushed_(is_crushed) {}

  bool has_planes() const { return !planes_.empty(); }

  /// The highest walkable plane over or under a position, with its point there.
  std::optional<Barrier> floor_at(const Vector& position) const;
  /// The plane or border with the least clearance, if that is under `reach`.
  std::optional<Barrier> nearest(const Vector& position, double reach) const;
  /// The same, leaving out walkable planes.
  std::optional<Barrier> nearest_wall(const Vector& position, double reach) const;
  /// The same among the planes that it can slide down.
  std::optional<Barrier> nearest_slope(const Vector& position, double reach) const;
  /// The same among those that face upwards at all.
  std::optional<Barrier> nearest_facing_up(const Vector& position, double reach) const;
  bool is_in_a_plane(const Vector& position) const {
    return has_planes() && nearest(position, -body_.touch);
  }

  Vector within_borders(const Vector& position) const {
    if (!body_.settings.border_is_wall) {
      return position;
    }
    return {std::clamp(position.x, grid_.x.origin, grid_.x.to_world(grid_.x.length)),
            std::clamp(position.y, grid_.y.origin, grid_.y.to_world(grid_.y.length)), position.z};
  }
  Vector velocity_of(const Barrier& barrier) const;
  double fastest_plane() const;

  /// Moves the planes on to where they are this long after the start of the step. They never go
  /// back, since what they have pushed stays pushed.
  void advance_to(double time) { time_ = std::max(time_, time); }
  /// Takes back every plane that a position is in until it only touches, for the rest of the step.
  void give_way_to(const Vector& position);

 private:
  std::optional<Barrier> barrier_of(std::size_t index) const;
  std::optional<Barrier> nearest_border(const Vector& position, double reach) const;
  std::optional<Barrier> nearest_of(const Vector& position, double reach, double least_normal_z,
                                    double most_normal_z) const;

  const Grid& grid_;
  const Body& body_;
  std::span<const ContactPlane> planes_;
  Vector start_;
  bool is_crushed_;
  double time_ = 0;

  struct Retreat {
    Vector position;
    double time = 0;
  };
  std::optional<Retreat> retreat_;
};

}  // namespace terrain::detail
