// What a character can meet besides the terrain: the caller's contact planes, props, and the map's
// borders. A prop is convex, so near any one position it is a plane too: its tangent there. Nothing
// is stored for each, so there may be any number.
//
// A barrier's `plane` counts through the contact planes, and then on through the props' indices.
#pragma once

#include <optional>
#include <span>

#include "character/body.hpp"
#include "character/props/near_props.hpp"

namespace terrain::detail {

/// A place where the lower sphere would rest on an obstacle, however steep that is.
struct Perch : Barrier {
  /// Otherwise the sphere is rolling over an edge or a corner.
  bool is_on_face() const { return dot(face, normal) > same_direction; }

  Vector contact;
  Vector face = upwards;  ///< The normal of the most level face that has the contact.
};

class Obstacles {
 public:
  /// A plane that the whole capsule is behind at `start` has no effect. The exception is one that
  /// is still advancing over a character that it has crushed. `props` may be null.
  Obstacles(const Grid& grid, const Body& body, std::span<const ContactPlane> planes,
            NearProps* props, const Vector& start, bool is_crushed)
      : grid_(grid),
        body_(body),
        planes_(planes),
        props_(props),
        start_(start),
        is_crushed_(is_crushed) {}

  /// Finds the props within a stride of a position. Call it whenever the character has moved.
  void follow(const Vector& position) {
    if (props_ != nullptr) {
      gather_props(position);
    }
  }
  /// Whether there are any contact planes, or props where it was last followed.
  bool are_near() const {
    return !planes_.empty() || (props_ != nullptr && props_->has_gathered_any());
  }
  /// The same for exactly this position, wherever the character has been.
  bool are_within(const Vector& position, double reach) const {
    bool are_there = !planes_.empty();
    for_each_prop(body_.bounds_at(position).grown(reach),
                  [&](const NearProp&) { are_there = true; });
    return are_there;
  }
  /// The prop that a barrier belongs to, if any.
  PropId prop_of(const Barrier& barrier) const {
    return is_prop(barrier) ? props_->store().id_of(prop_index(barrier)) : PropId{};
  }
  bool is_prop(const Barrier& barrier) const {
    return barrier.plane >= static_cast<std::int32_t>(planes_.size());
  }

  /// The highest walkable plane over or under a position, with its point there. A prop counts if
  /// the position is over it, by up to `depth`, or is in it with a walkable way out.
  std::optional<Barrier> floor_at(const Vector& position, double depth) const;
  /// The obstacle with the least clearance, if that is under `reach`.
  std::optional<Barrier> nearest(const Vector& position, double reach) const;
  /// The same, leaving out walkable ones.
  std::optional<Barrier> nearest_wall(const Vector& position, double reach) const;
  /// The same among those that it can slide down.
  std::optional<Barrier> nearest_slope(const Vector& position, double reach) const;
  /// The same among those that face upwards at all.
  std::optional<Barrier> nearest_facing_up(const Vector& position, double reach) const;
  bool is_in_one(const Vector& position) const {
    return are_near() && nearest(position, -body_.touch);
  }
  /// How far it can move before any prop reaches it, up to `reach`, if that takes this time.
  double room_among_props(const Vector& position, double reach, double time) const;
  /// The position on top of the props that the capsule's axis is in, if it is in any.
  std::optional<Vector> top_of_props_entered(const Vector& position) const;

  /// Visits each perch at the x and y of a position that is from `lowest` to `highest`: on props,
  /// and on contact planes that are low contacts.
  template <class Visit>
  void for_each_perch(const Vector& position, double lowest, double highest, Visit visit) const {
    const auto offer = [&](const std::optional<Perch>& perch) {
      if (perch && perch->point.z >= lowest && perch->point.z <= highest) {
        visit(*perch);
      }
    };
    for (std::size_t index = 0; index < planes_.size(); ++index) {
      offer(perch_on_plane(index, position));
    }
    for_each_prop(column_at(position, lowest, highest), [&](const NearProp& prop) {
      // Most walls are too high, which is quick to tell of one that has not given way.
      const double lowest_contact = prop.solid.lowest_rest() + prop.velocity.z * time_;
      if (retreat_ || lowest_contact - body_.radius <= highest) {
        offer(perch_on(prop, position));
      }
    });
  }
  /// The perch on the obstacle that a barrier belongs to.
  std::optional<Perch> perch_on(const Barrier& barrier, const Vector& position) const;

  Vector within_borders(const Vector& position) const {
    if (!body_.settings.border_is_wall) {
      return position;
    }
    return {std::clamp(position.x, grid_.x.origin, grid_.x.to_world(grid_.x.length)),
            std::clamp(position.y, grid_.y.origin, grid_.y.to_world(grid_.y.length)), position.z};
  }
  Vector velocity_of(const Barrier& barrier) const;

  /// Finds the fastest obstacle that matters to a character which goes at most this far by itself.
  void find_fastest(const Vector& position, double way);
  /// Its speed. A prop counts double, since it may be thin, and must not pass the capsule's axis.
  double fastest() const { return fastest_; }

  /// Moves them on to where they are this long after the start of the step. They never go back,
  /// since what they have pushed stays pushed.
  void advance_to(double time) { time_ = std::max(time_, time); }
  /// Takes back every one that a position is in until it only touches, for the rest of the step.
  void give_way_to(const Vector& position);

 private:
  template <class Visit>
  void for_each_prop(const Bounds& box, Visit visit) const {
    if (props_ != nullptr) {
      props_->for_each_in(box, visit);
    }
  }
  /// Holds the lower sphere, as the position goes from one height to another.
  Bounds column_at(const Vector& position, double lowest, double highest) const {
    return {{position.x - body_.radius, position.y - body_.radius, lowest},
            {position.x + body_.radius, position.y + body_.radius, highest + body_.radius}};
  }
  PropIndex prop_index(const Barrier& barrier) const {
    return static_cast<PropIndex>(static_cast<std::size_t>(barrier.plane) - planes_.size());
  }
  std::int32_t number_of(const NearProp& prop) const {
    return static_cast<std::int32_t>(planes_.size() + prop.index);
  }

  void gather_props(const Vector& position);
  std::optional<Barrier> barrier_of(std::size_t index) const;
  Barrier barrier_of(const NearProp& prop, const Vector& position) const;
  Separation separation_from(const NearProp& prop, const Vector& position, double time) const;
  double retreat_of(const NearProp& prop) const;
  std::optional<Perch> perch_on(const NearProp& prop, const Vector& position) const;
  std::optional<Perch> perch_on_plane(std::size_t index, const Vector& position) const;
  std::optional<Barrier> nearest_border(const Vector& position, double reach) const;
  std::optional<Barrier> nearest_of(const Vector& position, double reach, double least_normal_z,
                                    double most_normal_z) const;

  const Grid& grid_;
  const Body& body_;
  std::span<const ContactPlane> planes_;
  NearProps* props_;
  Vector start_;
  bool is_crushed_;
  double time_ = 0;
  double fastest_ = 0;

  struct Retreat {
    Vector position;
    double time = 0;
  };
  std::optional<Retreat> retreat_;
};

/// Of two places at the same x and y. The later obstacle wins a tie.
inline bool is_higher(const Barrier& one, const Barrier& other) {
  return one.point.z != other.point.z ? one.point.z > other.point.z : one.plane > other.plane;
}

}  // namespace terrain::detail
