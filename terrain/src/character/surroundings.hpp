// Everything that a character can meet during one step: the terrain, and the obstacles. Positions
// are those of the capsule's lowest point.
#pragma once

#include <optional>

#include "character/obstacles.hpp"
#include "collision/search/contact.hpp"

namespace terrain::detail {

inline Barrier terrain_barrier(const Vector& point, const Contact& contact) {
  return {point, convert<double>(contact.normal), contact.triangle, -1, contact.material};
}

/// Where a character would rest on the terrain, and the position from which that was asked.
struct KnownRest {
  KnownRest(const Vector& position, const Rest& contact)
      : asked(position), rest(terrain_barrier({position.x, position.y, contact.height}, contact)) {}

  Vector asked;
  Barrier rest;
};

class Surroundings {
 public:
  /// `known` spares a query, if it is asked again.
  Surroundings(const Grid& grid, const Body& body, const Obstacles& chosen_obstacles,
               bool underground, const std::optional<KnownRest>& known = std::nullopt)
      : obstacles(chosen_obstacles),
        grid_(grid),
        body_(body),
        underground_(underground),
        known_(known) {}

  const Body& body() const { return body_; }

  /// What the character would rest on at this x and y: the terrain or a floor, whichever is higher.
  std::optional<Barrier> ground_at(const Vector& position) {
    if (!obstacles.are_near()) {
      return terrain_at(position);
    }
    const std::optional<Barrier> terrain = terrain_at(position);
    const std::optional<Barrier> floor =
        obstacles.floor_at(position, body_.deepest_step() + body_.height());
    return floor && (!terrain || floor->point.z >= terrain->point.z) ? floor : terrain;
  }
  /// The same for the terrain alone.
  std::optional<Barrier> terrain_at(const Vector& position);
  /// The nearest terrain, if it is within `reach` of the lower sphere.
  std::optional<Barrier> nearest_terrain(const Vector& position, double reach);
  /// The same, if the sphere is deeper in it than rounding explains.
  std::optional<Barrier> terrain_entered(const Vector& position) {
    const std::optional<Barrier> nearest = nearest_terrain(position, 0);
    return nearest && nearest->clearance(position) < -body_.touch ? nearest : std::nullopt;
  }
  /// How far the lower sphere is from the surface, on either side, up to `reach`.
  double room_around(const Vector& position, double reach);

  // These three see the terrain as a point does, and are several times as fast.

  std::optional<double> terrain_height(const Vector& position) const {
    const Answer<float> height = height_under(grid_, position.x, position.y, Precision::full);
    return is_there(height) ? std::optional<double>(*height) : std::nullopt;
  }
  std::optional<Barrier> triangle_under(const Vector& position) const;
  /// The triangle beside a contact with the terrain, downhill (1) or uphill (−1).
  std::optional<Barrier> triangle_beside(const Barrier& ground, double side) const;
  /// The triangle or the face of a prop whose edge the sphere may be rolling over.
  std::optional<Barrier> face_behind(const Barrier& ground) const;

  /// While the character is underground, the terrain is not there for it.
  bool is_underground() const { return underground_; }
  /// Notes whether a move of at most a stride takes it beneath a rim.
  void go_under_if_due(const Vector& from, const Vector& to);
  /// Notes whether it is out again, or at most `depth` into walkable ground from above.
  void surface_if_due(const Vector& position, double depth);
  void go_under() { underground_ = true; }
  /// Notes which side it is on, at a position that is clear of the surface.
  void take_side(const Vector& position) { underground_ = is_buried(position); }

  /// If so, every answer since may be wrong, and the step must be given up.
  bool met_missing_tile() const { return met_missing_tile_; }
  /// Likewise after a search has run out of tries or of room, which no known input makes it do.
  bool has_failed() const { return has_failed_; }
  void fail() { has_failed_ = true; }

  Obstacles obstacles;

 private:
  Vector centre_at(const Vector& position) const { return position + upwards * body_.radius; }
  bool is_buried(const Vector& position) const;
  bool may_overhang(const Barrier& rest, const Vector& position) const;
  std::optional<Barrier> terrain_below_overhang(const Barrier& rest, Vector position);

  template <class T>
  bool is_there(const Answer<T>& answer) const {
    met_missing_tile_ |= answer.status() == Status::not_loaded;
    return answer.has_value();
  }

  const Grid& grid_;
  const Body& body_;
  bool underground_;
  std::optional<KnownRest> known_;
  bool has_failed_ = false;
  mutable bool met_missing_tile_ = false;
};

}  // namespace terrain::detail
