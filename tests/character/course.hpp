// A character on ground that a formula describes. Scenarios work in the course's own frame, in
// which x runs ahead, y to the left and z up, however the map lies in the world.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/test_map.hpp"
#include "terrain/character.hpp"

namespace terrain::test {

using Stepper = std::function<CharacterState(const CharacterState&, const CharacterInput&, double)>;

/// Makes the stepper for one character, so that another controller can run the same scenarios.
using Controller = std::function<Stepper(const TestMap&, const CharacterSettings&)>;

/// Everything that a character's behaviour should not depend on, and its settings.
struct Conditions {
  double rate = 60;    ///< Ticks a second.
  double bearing = 0;  ///< Of "ahead", in degrees from the map's x axis.
  double cell = 1;
  double origin = 0;    ///< The x and y of the course's middle, in the world.
  double altitude = 0;  ///< Likewise its height.
  UpAxis up = UpAxis::z;
  Diagonal diagonal = Diagonal::main;
  CharacterSettings settings = {};
  Controller controller = {};  ///< Ours, if empty.

  std::string name() const;
};

/// Five tick rates, for each of the bearings and cell sizes. Origins, altitudes, up axes and
/// diagonals take turns.
std::vector<Conditions> conditions_for(const std::vector<double>& bearings,
                                       const std::vector<double>& cells);

/// The height at (x, y). NaN makes a void.
using Profile = std::function<double(double x, double y)>;

double tan_degrees(double angle);

/// What a player asks for, in the course's frame.
struct Intent {
  Vec3d velocity = Vec3d::Zero();
  bool jump = false;
  Vec3d impulse = Vec3d::Zero();
  std::vector<ContactPlane> planes = {};
};

/// Straight ahead, or turned to the left by an angle in degrees.
Intent going(double speed, double angle = 0);

class Course {
 public:
  /// The map reaches at least `reach` from the middle, every way.
  Course(const Conditions& conditions, double reach, const Profile& profile);

  /// Puts a new character at a position, or where it rests on the ground, and one idle tick later.
  void spawn(const Vec3d& position, const Vec3d& velocity = Vec3d::Zero());
  void stand_at(double x, double y);

  /// Adds a prop that is given in the course's frame. After each tick it is moved on by its
  /// velocity.
  PropId add(const Prop& prop);
  /// A box between two corners.
  PropId add_block(const Vec3d& low, const Vec3d& high, const Vec3& velocity = Vec3::Zero());
  void remove(PropId id);
  void flood(double level) { water_level_ = conditions_.altitude + level; }

  void tick(const Intent& intent = {});
  /// Ticks for a time, and calls `after_tick` after each.
  void play(double seconds, const Intent& intent, const std::function<void()>& after_tick = {});

  double dt() const { return 1 / conditions_.rate; }
  const CharacterState& state() const { return state_; }
  bool is(Stance stance) const { return state_.stance == stance; }
  Vec3d position() const { return to_course(state_.position - middle_); }
  Vec3d velocity() const { return to_course(state_.velocity.cast<double>()); }
  Vec3d normal() const { return to_course(state_.ground_normal.cast<double>()); }
  /// The move of the last tick.
  Vec3d moved() const { return to_course(state_.position - before_); }

 private:
  Vec3d to_world(const Vec3d& vector) const;
  Vec3d to_course(const Vec3d& vector) const;

  Conditions conditions_;
  double cosine_;
  double sine_;
  TestMap map_;
  Terrain terrain_;
  Props props_;
  std::vector<PropId> moving_;
  std::optional<double> water_level_;
  Vec3d middle_;
  Stepper stepper_;
  CharacterState state_;
  Vec3d before_ = Vec3d::Zero();
};

}  // namespace terrain::test
