// A stride aims along the plane underfoot, and asks what it would rest on there. Nearly always it
// can stand on that. Steep ground in the way becomes a wall where it meets the floor, and the
// stride aims again along the walls found so far, seen from above.
#include "character/stride.hpp"

#include "character/crease.hpp"
#include "character/plane_solver.hpp"
#include "character/sliding.hpp"

namespace terrain::detail {
namespace {

class StrideSearch {
 public:
  StrideSearch(Surroundings& world, const Footing& from, const Vector& velocity, double distance)
      : world_(world),
        body_(world.body()),
        from_(from),
        heading_(velocity / length(velocity)),
        distance_(distance),
        floor_(from),
        run_(run_of(from, velocity, distance)) {
    world.add_fixtures(from.point, 2 * distance + body_.touch, walls_);
    fixtures_ = walls_.size();
  }

  Stride run() {
    constexpr int most_attempts = 24;
    for (int attempt = 0; attempt < most_attempts && !gave_up_; ++attempt) {
      if (const std::optional<Stride> stride = try_once()) {
        return *stride;
      }
    }
    return stride_along_crease(world_, from_, walls_, heading_, distance_);
  }

 private:
  std::optional<Stride> try_once() {
    const Vector wanted = heading_ * (run_ * share_);
    const Vector move = walls_.empty() ? wanted : along_walls(wanted);
    deflected_ = move != wanted;
    if (deflected_ && !gets_ahead(move, wanted)) {
      // Being thrown back shows that a rounded wall was judged from too far away.
      gave_up_ = length(move) <= 4 * body_.touch || run_ * share_ < light_press(body_);
      if (!gave_up_) {
        halve();
      }
      return std::nullopt;
    }

    const Vector target = floor_.under(world_.within_borders(from_.point + move));
    if (from_.plane >= 0) {
      world_.go_under_if_due(from_.point, target);
    }
    const std::optional<Barrier> ground = world_.ground_at(target);
    if (!ground) {
      return leave_at(target);
    }
    if (body_.can_stand_on(ground->normal)) {
      return step_onto({*ground}, target);
    }
    const CharacterSettings& settings = body_.settings;
    const bool descends = dot(ground->normal, move) > 0;
    const float highest_lip = std::max(settings.step_height, descends ? settings.snap_distance : 0);
    if (const std::optional<Footing> lip = footing_on(world_, *ground, highest_lip)) {
      return step_onto(*lip, target);
    }
    return meet_steep_ground(*ground, target);
  }

  std::optional<Stride> step_onto(const Footing& footing, const Vector& target) {
    const double chord = length(footing.point - from_.point);
    if (is_too_long(body_, chord, distance_)) {
      const bool is_drop = target.z - footing.point.z > body_.settings.snap_distance + distance_;
      if (is_drop && run_ * share_ < light_press(body_)) {
        return leave_at(target);
      }
      share_ *= std::max(distance_ / chord, 0.125);
      gave_up_ = run_ * share_ < body_.rounding;
      return std::nullopt;
    }
    if (world_.has_planes() && world_.enters_a_plane(from_.point, footing.point)) {
      aim_from(footing);
      return std::nullopt;
    }
    if (footing.plane >= 0 && meets_rim(footing.point)) {
      return std::nullopt;
    }
    const double spent = deflected_ ? std::max(chord, distance_ * share_) : chord;
    return Stride{Stride::Outcome::stood, footing, spent, deflected_};
  }

  /// A floor can lead over a hole, and into a rim that is too high to rest on.
  bool meets_rim(const Vector& position) {
    const std::optional<Barrier> rim = world_.nearest_terrain(position, 0);
    if (!rim || rim->clearance(position) >= -2 * body_.touch) {
      return false;
    }
    Barriers contacts;
    contacts.add(*rim);
    add_walls_among(contacts);
    return true;
  }

  std::optional<Stride> meet_steep_ground(const Barrier& steep, const Vector& target) {
    if (from_.in_crease) {
      gave_up_ = true;
      return std::nullopt;
    }
    if (is_known_wall(steep)) {
      look_for_floor(steep, target);
      return std::nullopt;
    }
    const Vector move = target - from_.point;
    const Vector bend = steep.gradient() - floor_.gradient();
    if (dot(bend, move) > 0 || steep.clearance(target) < -body_.touch) {
      walls_.add(wall_in(steep, target));
    } else if (climbs(steep, move)) {
      // A slope that turns steep around a shoulder has no foot to stop at.
      walls_.add({from_.point, unit(bend)});
    } else {
      return leave_at({target.x, target.y, std::max(target.z, steep.point.z)});
    }
    return std::nullopt;
  }

  /// Far up a wall, the rest height may have found another face than the one at its foot.
  Barrier wall_in(const Barrier& steep, const Vector& target) {
    if (steep.point.z - target.z > body_.radius / 4 ||
        steep.clearance(from_.point) < -body_.touch) {
      const std::optional<Barrier> nearest = world_.nearest_terrain(target, 0);
      if (nearest && !body_.can_stand_on(nearest->normal)) {
        return *nearest;
      }
    }
    return steep;
  }

  bool climbs(const Barrier& steep, const Vector& move) const {
    const std::optional<Vector> face = world_.face_beside(steep, 1);
    return steep.point.z > from_.point.z && face && dot(horizontal(*face), move) < 0;
  }

  bool is_known_wall(const Barrier& steep) const {
    constexpr double same_direction = 1 - 1e-6;  // The cosine of 0.08°.
    return std::any_of(walls_.begin() + fixtures_, walls_.end(), [&](const Barrier& wall) {
      return dot(wall.normal, steep.normal) > same_direction &&
             wall.clearance(steep.point) < body_.touch;
    });
  }

  /// The wall's foot is not where it was reckoned to be, so the floor must have changed.
  void look_for_floor(const Barrier& wall, const Vector& target) {
    const Vector away = unit(floor_.gradient() - wall.gradient());
    const std::optional<Barrier> ground = world_.ground_at(target + away * (run_ * share_));
    caution_ *= 2;
    if (ground && !body_.can_stand_on(ground->normal) && !is_known_wall(*ground)) {
      walls_.add(*ground);
    } else if (ground && body_.can_stand_on(ground->normal)) {
      aim_from(*ground);
    } else {
      halve();
    }
  }

  void aim_from(const Barrier& floor) {
    if (has_changed_floor_ || floor.normal == floor_.normal) {
      halve();
    } else {
      floor_ = floor;
      has_changed_floor_ = true;
    }
  }

  void halve() {
    share_ /= 2;
    floor_ = from_;
    has_changed_floor_ = false;
    walls_.shrink_to(fixtures_);
    gave_up_ = run_ * share_ < body_.touch;
  }

  /// The horizontal move nearest to `wanted` that stays on the floor's side of every wall.
  Vector along_walls(const Vector& wanted) const {
    const Vector start = floor_.under(from_.point);
    const Vector gradient = floor_.gradient();
    Limits limits;
    for (std::size_t index = 0; index < walls_.size(); ++index) {
      const Barrier& wall = walls_[index];
      const Vector outwards = horizontal(wall.normal) + gradient * wall.normal.z;
      const double steepness = length(outwards);
      if (body_.can_stand_on(wall.normal) || steepness < arithmetic_rounding) {
        continue;
      }
      const double gap = wall.clearance(start) / steepness;
      limits.add({outwards / steepness, index < fixtures_ ? least_from_fixture(gap, steepness)
                                                          : least_from_slope(gap, steepness)});
    }
    const Vector move = nearest_allowed(limits, wanted).value_or(Vector{});
    const double chord = length(floor_.along(move));
    return move != wanted && chord > distance_ ? move * (distance_ / chord) : move;
  }

  // These two give the least that a stride must move away from a wall that is `gap` off.

  /// What rounding has left it in a plane is undone, so that it cannot add up.
  double least_from_fixture(double gap, double steepness) const {
    const double touch = body_.touch / steepness;
    return gap < -touch / 2 && gap >= -2 * touch ? -gap - touch / 2 : std::min(-gap, 0.0);
  }

  /// At the very foot of a slope, rounding would decide between it and the floor. A margin
  /// prevents that, and is gained little by little, so that it costs no headway.
  double least_from_slope(double gap, double steepness) const {
    const double margin = caution_ * (body_.touch + body_.rounding / steepness);
    const double nudge = caution_ * stride_tolerance * run_ * share_;
    return std::min(margin - gap, std::max(-gap, 0.0) + nudge);
  }

  /// Every stride gets further along the heading, so a character in a corner cannot jitter.
  bool gets_ahead(const Vector& move, const Vector& wanted) const {
    return dot(move, wanted) > arithmetic_rounding * dot(wanted, wanted) &&
           length(move) > 4 * body_.rounding;
  }

  /// Steps into the air, unless something is in the way there, such as the rim of an overhang.
  std::optional<Stride> leave_at(const Vector& position) {
    const Vector whole_way = position - from_.point;
    const Vector move = whole_way * std::min(distance_ / length(whole_way), 1.0);
    const Slide slid = slide(world_, from_.point, move, Lift::allowed);
    const Vector moved = slid.end - from_.point;
    if (dot(moved, move) < dot(move, move) / 2 || length(moved) > distance_ + body_.touch) {
      add_walls_among(slid.touching);
      return std::nullopt;
    }
    // Pushing almost straight at a wall does not take it off the ground.
    if (deflected_ && length(moved) < distance_ * share_ / 16) {
      gave_up_ = true;
      return std::nullopt;
    }
    Footing air = from_;
    air.point = slid.end;
    return Stride{Stride::Outcome::left, air, std::max(distance_ * share_, length(moved)),
                  deflected_};
  }

  void add_walls_among(const Barriers& contacts) {
    const std::size_t known = walls_.size();
    for (const Barrier& contact : contacts) {
      if (!body_.can_stand_on(contact.normal) && !is_known_wall(contact)) {
        walls_.add(contact);
      }
    }
    if (walls_.size() == known) {
      halve();
    }
  }

  Surroundings& world_;
  const Body& body_;
  const Footing& from_;
  Vector heading_;
  double distance_;

  Barrier floor_;     ///< The plane that it aims along.
  double run_;        ///< The distance, seen from above.
  double share_ = 1;  ///< How much of that it attempts.
  double caution_ = 1;
  Barriers walls_;
  std::size_t fixtures_ = 0;  ///< How many of the walls are not terrain. They come first.
  bool has_changed_floor_ = false;
  bool deflected_ = false;
  bool gave_up_ = false;
};

}  // namespace

Stride take_stride(Surroundings& world, const Footing& from, const Vector& velocity,
                   double distance) {
  return StrideSearch(world, from, velocity, distance).run();
}

}  // namespace terrain::detail
