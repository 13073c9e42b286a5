// Where a ball is during a step, and what is in its way. It only ever moves along a cast, so it
// passes through nothing. Here z is up.
#pragma once

#include "character/balls/contact_response.hpp"
#include "character/props/near_props.hpp"

namespace terrain::detail {

class BallPath {
 public:
  /// `props` may be null.
  BallPath(const Terrain& terrain, const PropStore* props, double radius, const BallState& state,
           double dt);

  struct Stop {
    double fraction = 0;
    BallContact contact;
  };

  /// Moves by `delta` in a time, or as far as the first thing in the way.
  std::optional<Stop> advance(const Vector& delta, double time);
  /// Lets time pass without it.
  void wait_until(double time) { now_ = time; }

  const Vector& position() const { return position_; }
  bool is_underground() const { return underground_; }
  /// How often it has been pushed out of something that it was in.
  int rescues() const { return rescues_; }
  /// Anything but `ok` means that the step must be given up.
  Status status() const { return status_; }

 private:
  struct Obstacle : Stop {
    std::optional<Vector> way_out;  ///< Set if the ball is in it.
  };

  std::optional<Obstacle> ground_in_the_way(const Vector& delta);
  std::optional<Obstacle> prop_in_the_way(const Vector& delta, double time) const;
  void get_out_of_prop(const Obstacle& prop, bool goes_on_top);
  void move_by(const Vector& delta);

  const Terrain& terrain_;
  const PropStore* props_;
  UpAxis up_;
  float radius_;
  double dt_;
  /// A cast lets a shape sink by a few skins unseen, so each looks at least this far ahead.
  double least_look_;
  Vector position_;
  bool underground_;
  double now_ = 0;
  int rescues_ = 0;
  Status status_ = Status::ok;
};

}  // namespace terrain::detail
