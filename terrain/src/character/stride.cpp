// A stride aims along the plane underfoot, and asks what it would rest on there. Nearly always it
// can stand on that. Steep ground in the way becomes a wall, and the stride aims again along the
// walls found so far.
//
//         ┌──────────────── a new wall, or a shorter try ────────────────┐
//         ▼                                                              │
//       aim ───────────────► probe ──────► steep ground ──► rises ───────┤
//         │                   ▲ │ │           │    │                     │
//         │ no way along      │ │ │ walkable  │    │ falls away          │
//         ▼ the walls         │ │ ▼           │    ▼                     │
//      cornered ─ a crease ───┘ │ step on ◄───┘   leave ─────────────────┤
//         │                     │   │  a lip       ▲ │                   │
//         │                     └───│─ no ground ──┘ │                   │
//         │                         ├────────────────│─ too far ─────────┘
//         ▼                         ▼                ▼
//      STOPPED                    STOOD             LEFT
//
// Where a kerb or a stair is at the target, the probe hands the rest over to steps.hpp.
#include "character/stride.hpp"

#include "character/crease.hpp"
#include "character/lip.hpp"
#include "character/sliding.hpp"
#include "character/steps.hpp"
#include "character/walls.hpp"

namespace terrain::detail {
namespace {

enum class State : std::uint8_t {
  aim,           ///< Choose a target on the floor, along the known walls.
  cornered,      ///< There is none. Choose one in a crease between the walls.
  probe,         ///< Ask what is at the target.
  steep_ground,  ///< Decide whether that is a lip, a wall or a drop.
  step_on,       ///< Check that the way to the footing found is short and free.
  leave,         ///< Check that the way into the air is free.
  stood,
  left,
  stopped,
};

// The least share of its speed that walls must leave a character, or it stands still.

constexpr double least_share_along_a_wall = 1.0 / 8;
/// Into a corner or over an edge, where creeping on would gain it nothing.
constexpr double least_share_to_risk = 1.0 / 4;

/// The cosine between a move and a slope's foot, below which the move only runs along it.
constexpr double least_approach = 1e-3;

/// How much of the last try is tried again: to see a rounded wall from nearer by, and at the least
/// to fit a slope.
constexpr double closer_look = 1.0 / 4;
constexpr double sharpest_fit = 1.0 / 8;

/// In roundings. The two ends of a shorter run cannot be told apart.
constexpr double shortest_run = 2;

/// The share of a press by which a crease's own sides may seem to rise from it.
constexpr double crease_share = 1.0 / 4;

class StrideSearch {
 public:
  StrideSearch(Surroundings& world, const Footing& from, const Vector& velocity, double distance)
      : world_(world),
        body_(world.body()),
        from_(from),
        heading_(velocity / length(velocity)),
        distance_(distance),
        run_(run_of(from, velocity, distance)),
        walls_(body_),
        floor_(from, from.point),
        target_(first_target(from, velocity, distance)) {}

  /// Every return to `aim` adds a wall, corrects the floor once, or shortens the try, so it ends.
  Stride run() {
    for (State state = State::probe;;) {
      switch (state) {
        case State::aim:
          state = aim();
          break;
        case State::cornered:
          state = look_for_crease();
          break;
        case State::probe:
          state = probe();
          break;
        case State::steep_ground:
          state = judge_steep_ground();
          break;
        case State::step_on:
          state = step_on();
          break;
        case State::leave:
          state = leave();
          break;
        case State::stood:
          return result(Stride::Outcome::stood);
        case State::left:
          return result(Stride::Outcome::left);
        case State::stopped:
          return {Stride::Outcome::stopped, from_, distance_, true};
      }
    }
  }

 private:
  enum class Course : std::uint8_t { straight, along_walls, along_crease };

  State aim() {
    const Vector wanted = heading_ * (run_ * share_);
    const Vector move = walls_.empty() ? wanted : walls_.steer(floor_, wanted, run_ * share_);
    course_ = move == wanted ? Course::straight : Course::along_walls;
    if (course_ == Course::straight) {
      target_ = floor_.plane.under(from_.point + move);
      return State::probe;
    }
    if (!gets_ahead(move, wanted)) {
      return State::cornered;
    }
    // What the walls leave of the speed counts along the ground.
    const Vector along = move + upwards * dot(floor_.gradient, move);
    const double excess =
        run_ * run_ * dot(along, along) / (distance_ * distance_ * dot(move, move));
    target_ = floor_.start + (excess > 1 ? along / std::sqrt(excess) : Point<double>(along));
    return State::probe;
  }

  State look_for_crease() {
    if (const std::optional<Vector> end =
            along_a_crease(body_, walls_.list(), from_.point, heading_, distance_ * share_)) {
      course_ = Course::along_crease;
      target_ = *end;
      return State::probe;
    }
    const bool deserves_a_closer_look = walls_.cut_off(from_.point) && run_ * share_ > body_.feel();
    return deserves_a_closer_look ? start_over(closer_look) : State::stopped;
  }

  State probe() {
    const Vector within = world_.obstacles.within_borders(target_);
    if (world_.obstacles.are_near() && within == target_) {
      if (const std::optional<State> next = probe_steps()) {
        return *next;
      }
    }
    if (world_.obstacles.are_near() || within != target_) {
      if (const std::optional<Barrier> wall =
              world_.obstacles.nearest_wall(target_, -body_.aiming_depth())) {
        return add_wall(*wall);
      }
      target_ = within;
    }
    if (from_.plane >= 0) {
      world_.go_under_if_due(from_.point, target_);
    }
    const std::optional<Barrier> ground = world_.ground_at(target_);
    if (world_.obstacles.are_near() && is_well_over(ground) && finds_footing_at(target_)) {
      return State::step_on;  // Steep planes hold it.
    }
    if (!ground) {
      return State::leave;
    }
    found_ = {*ground};
    return body_.can_stand_on(ground->normal) ? State::step_on : State::steep_ground;
  }

  /// Nothing if the stride is not one over steps.
  std::optional<State> probe_steps() {
    const bool is_on_edge = from_.over_foot > 0 && world_.obstacles.perch_on(from_, from_.point);
    if (!is_on_edge && !meets_step(world_, from_, target_)) {
      return std::nullopt;
    }
    const std::optional<Crossing> crossing = cross_steps(world_, from_, target_, distance_);
    if (!crossing) {
      return std::nullopt;
    }
    const Barrier& ground = crossing->ground;
    if (const std::optional<Barrier> wall =
            world_.obstacles.nearest_wall(ground.point, -body_.wedging_depth())) {
      return add_wall(*wall);
    }
    return finds_footing_on(*crossing) ? std::optional(check_for_rim()) : std::nullopt;
  }

  /// It goes down an edge only if that is a step, and up or along it if anything holds it.
  bool finds_footing_on(const Crossing& crossing) {
    const Barrier& ground = crossing.ground;
    if (body_.can_stand_on(ground.normal)) {
      found_ = {ground};
      return true;
    }
    if (!crossing.edge) {
      return false;
    }
    if (const std::optional<Footing> footing = footing_on_step(world_, *crossing.edge)) {
      found_ = *footing;
      return true;
    }
    return ground.point.z >= from_.point.z - body_.touch && finds_footing_at(ground.point);
  }

  State judge_steep_ground() {
    const Barrier steep = found_;
    const CharacterSettings& settings = body_.settings;
    if (rises_from_the_floor(steep)) {
      const bool can_step_up =
          is_lip(world_, steep, from_.point, settings.step_height) && finds_footing_at(steep.point);
      return can_step_up ? State::step_on : add_wall(steep);
    }
    // A target that is on the ground already has been asked about, which spares a query.
    const bool is_on_target = std::abs(steep.point.z - target_.z) < body_.solving_depth();
    if (finds_footing_at(is_on_target ? target_ : steep.point) && can_step_down(steep)) {
      if (has_missed_the_foot(steep)) {
        return aim_from({steep.point - upwards * found_.over_foot, found_.normal});
      }
      // Feet far below turn this way and that, and following each would be a zigzag.
      if (course_ == Course::along_walls && found_.over_foot > body_.feel()) {
        found_.normal = floor_.plane.normal;
      }
      return State::step_on;
    }
    if (climbs(steep) || (course_ == Course::along_crease && target_.z > from_.point.z)) {
      // A slope that turns steep around a shoulder has no foot, so the wall stands where it is.
      return course_ == Course::straight
                 ? add_wall({from_.point, unit(steep.gradient() - floor_.gradient)})
                 : State::stopped;
    }
    target_.z = std::max(target_.z, steep.point.z);
    return State::leave;
  }

  State step_on() {
    const double chord = length(found_.point - from_.point);
    if (is_too_long(body_, chord, distance_)) {
      return shorten_to_fit(chord);
    }
    if (!world_.obstacles.are_near()) {
      return State::stood;
    }
    // The ground is not where the floor promised, and leads into a ceiling or a leaning wall.
    if (const std::optional<Barrier> wall =
            world_.obstacles.nearest_wall(found_.point, -body_.wedging_depth())) {
      walls_.add(*wall);
      return aim_from(found_);
    }
    return check_for_rim();
  }

  /// A floor can lead over a hole, and into a rim that is too high to rest on.
  State check_for_rim() {
    const std::optional<Barrier> rim =
        found_.plane >= 0 ? world_.terrain_entered(found_.point) : std::nullopt;
    return rim ? add_wall(*rim) : State::stood;
  }

  State leave() {
    const Vector whole_way = target_ - from_.point;
    const Vector move = whole_way * std::min(distance_ / length(whole_way), 1.0);
    if (course_ != Course::straight && length(move) < least_share_to_risk * distance_ * share_) {
      return State::stopped;
    }
    const Slide slid = slide(world_, from_.point, move, Lift::allowed);
    const Vector moved = slid.end - from_.point;
    if (dot(moved, move) >= dot(move, move) / 2 && length(moved) <= distance_ + body_.touch) {
      found_ = from_;
      found_.point = slid.end;
      return State::left;
    }
    // Something is in the way there, such as the rim of an overhang.
    bool has_new_wall = false;
    for (const Barrier& contact : slid.touching) {
      has_new_wall |= !body_.can_stand_on(contact.normal) && walls_.add(contact);
    }
    return has_new_wall ? State::aim : start_over(0.5);
  }

  /// Every stride gets further along the heading, so a character in a corner cannot jitter. Walls
  /// that nearly face each other meet far away, and that is no way along them either.
  bool gets_ahead(const Vector& move, const Vector& wanted) const {
    const double whole_run = run_ * share_;
    const double worthwhile =
        whole_run * (walls_.list().size() > 1 ? least_share_to_risk : least_share_along_a_wall);
    // Against an obstacle it closes the last gap too, since those are exact.
    const double least =
        walls_.has_obstacle() ? std::min(worthwhile, body_.resting_error()) : worthwhile;
    const double squared = dot(move, move);
    return squared >= least * least && squared <= 4 * whole_run * whole_run &&
           dot(move, wanted) > arithmetic_rounding * whole_run * whole_run;
  }

  /// Whether the target is too far over the ground to take that for its footing.
  bool is_well_over(const std::optional<Barrier>& ground) const {
    return !ground ||
           ground->clearance(target_) > (body_.can_stand_on(ground->normal) ? distance_ : 0);
  }

  // What steep ground means for the stride.

  bool rises_from_the_floor(const Barrier& steep) const {
    if (course_ == Course::along_crease) {
      return steep.clearance(target_) < -crease_share * body_.feel();
    }
    if (steep.clearance(target_) < -body_.touch) {
      return true;
    }
    const Vector move = horizontal(target_ - from_.point);
    const Vector bend = steep.gradient() - floor_.gradient;
    return dot(bend, move) > least_approach * length(bend) * length(move) && !walls_.has(steep);
  }

  bool finds_footing_at(const Vector& position) {
    const std::optional<Footing> footing = footing_at(world_, position);
    found_ = footing.value_or(found_);
    return footing.has_value();
  }

  bool can_step_down(const Barrier& steep) const {
    const CharacterSettings& settings = body_.settings;
    const double drop = found_.over_foot + body_.contact_with(steep).z - steep.point.z;
    // Along a wall it stays as far over the foot as it was. From there it can always come down.
    return course_ != Course::straight || found_.over_foot < from_.over_foot ||
           found_.over_foot <= body_.feel() || drop <= settings.snap_distance ||
           is_lip(world_, steep, steep.point - upwards * found_.over_foot,
                  std::max(settings.step_height, settings.snap_distance));
  }

  /// A floor that dips moves the foot of a wall, and a stride along the old line ends up the wall.
  bool has_missed_the_foot(const Barrier& steep) const {
    return course_ == Course::along_walls && !has_corrected_floor_ && walls_.has(steep) &&
           found_.over_foot > body_.feel() && found_.over_foot < length(target_ - from_.point) / 2;
  }

  bool climbs(const Barrier& steep) const {
    const std::optional<Barrier> face = world_.triangle_beside(steep, 1);
    return steep.point.z > from_.point.z && face &&
           dot(horizontal(face->normal), target_ - from_.point) < 0;
  }

  // The ways back to `aim`.

  State add_wall(const Barrier& wall) { return walls_.add(wall) ? State::aim : start_over(0.5); }

  State aim_from(const Barrier& floor) {
    if (has_corrected_floor_) {
      return start_over(0.5);
    }
    floor_ = {floor, from_.point};
    has_corrected_floor_ = true;
    return State::aim;
  }

  /// On a slope, scaling the try makes it fit. At a sheer drop, no try is short enough.
  State shorten_to_fit(double chord) {
    const double drop = target_.z - found_.point.z;
    const double run = run_ * share_;
    if (drop > body_.settings.snap_distance + distance_ && run < body_.feel()) {
      return State::leave;
    }
    if (run < shortest_run * body_.rounding) {
      return drop > 0 ? State::leave : State::stopped;
    }
    constexpr int most_fine_fits = 3;
    share_ *= std::clamp(distance_ / chord, sharpest_fit, ++fits_ <= most_fine_fits ? 1 : 0.5);
    return State::aim;
  }

  State start_over(double shortening) {
    share_ *= shortening;
    walls_.clear();
    floor_ = {from_, from_.point};
    has_corrected_floor_ = false;
    return run_ * share_ < body_.touch ? State::stopped : State::aim;
  }

  Stride result(Stride::Outcome outcome) const {
    const Vector moved = found_.point - from_.point;
    const bool deflected = course_ == Course::along_walls ||
                           (course_ == Course::along_crease &&
                            dot(unit(horizontal(moved)), heading_) < 1 - stride_tolerance);
    const bool pushes = deflected || outcome == Stride::Outcome::left;
    // Even a try that rounding has swallowed uses up some of the distance.
    const double least_spent = distance_ * share_ / (pushes ? 1 : 16);
    return {outcome, found_, std::max(length(moved), least_spent), deflected};
  }

  Surroundings& world_;
  const Body& body_;
  const Footing& from_;
  const Vector heading_;
  const double distance_;
  const double run_;  ///< The distance, seen from above.

  // What it has learnt.
  double share_ = 1;  ///< How much of the distance it tries.
  int fits_ = 0;      ///< How often it was shortened for being too long.
  Walls walls_;
  Floor floor_;
  bool has_corrected_floor_ = false;

  // The try in hand.
  Course course_ = Course::straight;
  Vector target_;
  Footing found_;
};

}  // namespace

Stride take_stride(Surroundings& world, const Footing& from, const Vector& velocity,
                   double distance) {
  return StrideSearch(world, from, velocity, distance).run();
}

}  // namespace terrain::detail
