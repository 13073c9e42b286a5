// Everything that a character can meet during one step: the terrain, its borders, and the
// caller's planes. Positions are those of the capsule's lowest point.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "character/body.hpp"
#include "collision/contact.hpp"
#include "surface/up_axis.hpp"

namespace terrain::detail {

class Surroundings {
 public:
  Surroundings(const Grid& grid, const Body& body, std::span<const ContactPlane> planes,
               const Vector& start, bool underground);

  const Body& body() const { return body_; }

  /// What the character would rest on at this x and y: the terrain or a floor, whichever is higher.
  std::optional<Barrier> ground_at(const Vector& position);
  /// The nearest terrain, if it is within `reach` of the lower sphere.
  std::optional<Barrier> nearest_terrain(const Vector& position, double reach);
  /// How far the lower sphere is from the surface, on either side, up to `reach`.
  double room_around(const Vector& position, double reach);
  /// The normal of the triangle beside a contact with the terrain, downhill (1) or uphill (−1).
  std::optional<Vector> face_beside(const Barrier& ground, double side) const;
  std::optional<double> terrain_height(const Vector& position) const;

  /// Adds the caller's planes and the borders, as far as they are within `reach`.
  void add_fixtures(const Vector& position, double reach, Barriers& barriers) const;
  /// Whether a move ends in one of the caller's planes. One that it was squeezed into counts only
  /// if it gets deeper.
  bool enters_a_plane(const Vector& from, const Vector& to) const;
  Vector within_borders(const Vector& position) const {
    if (!body_.settings.border_is_wall) {
      return position;
    }
    return {std::clamp(position.x, grid_.x.origin, grid_.x.to_world(grid_.x.length)),
            std::clamp(position.y, grid_.y.origin, grid_.y.to_world(grid_.y.length)), position.z};
  }
  Vector velocity_of(const Barrier& barrier) const {
    return barrier.plane < 0 ? Vector{}
                             : to_z_up(planes_[static_cast<std::size_t>(barrier.plane)].velocity,
                                       grid_.layout.up);
  }
  bool has_planes() const { return !planes_.empty(); }
  double fastest_plane() const;
  /// Moves the caller's planes to where they are this long after the start of the step.
  void set_time(double time) { time_ = time; }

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

 private:
  Vector centre_at(const Vector& position) const { return position + upwards * body_.radius; }
  bool is_buried(const Vector& position) const;
  Barrier plane_barrier(std::size_t index) const;
  std::optional<Barrier> terrain_at(const Vector& position);
  bool may_overhang(const Barrier& rest, const Vector& position) const;
  std::optional<Barrier> terrain_below_overhang(const Barrier& rest, Vector position);

  template <class T>
  bool is_there(const Answer<T>& answer) const {
    met_missing_tile_ |= answer.status() == Status::not_loaded;
    return answer.has_value();
  }

  const Grid& grid_;
  const Body& body_;
  std::span<const ContactPlane> planes_;
  std::uint32_t planes_in_effect_ = 0;  ///< A bit for each.
  double time_ = 0;
  bool underground_;
  mutable bool met_missing_tile_ = false;
};

}  // namespace terrain::detail
