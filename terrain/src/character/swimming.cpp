#include "character/swimming.hpp"

#include "character/sliding.hpp"

namespace terrain::detail {
namespace {

/// Buoyancy is taken to be constant for this long, in seconds.
constexpr double longest_stroke = 1.0 / 30;

/// By how much buoyancy exceeds the weight of a character that is well under water. By default it
/// drifts up at 0.8 m/s.
constexpr double spare_buoyancy = 0.25;

/// In seconds. A swimmer does not find its feet on a shoal that it would be over sooner than this.
constexpr double shortest_wade = 0.1;

/// The cosine of 45°. It climbs a bank that it heads for more squarely than this.
constexpr double least_approach_to_climb = 0.7;

/// e⁻ˣ from + × ÷ alone, to 1e-6 for the x of a stroke at the default drag.
double decay(double x) { return 1 / (1 + x * (1 + x * (0.5 + x * (1.0 / 6 + x / 24)))); }

/// Slides it, and makes sure of which side of the terrain it is on.
Slide swim_by(Surroundings& world, Motion& motion, const Vector& move, Lift lift) {
  world.go_under_if_due(motion.position, slide_past_obstacles(world, motion.position, move, lift));
  Slide slid = slide(world, motion.position, move, lift);
  motion.position = slid.end;
  if (slid.is_jammed) {
    yield_to_obstacles(world, motion);
  }
  world.surface_if_due(motion.position, world.body().touch);
  return slid;
}

/// A walkable bed turns a swimmer upwards. Without that, a shoal would stop it as a wall does.
Vector swimming_velocity(const Surroundings& world, const Barriers& touching, const Vector& free) {
  double lift = 0;
  for (const Barrier& contact : touching) {
    if (world.body().can_stand_on(contact.normal)) {
      lift = std::max(lift, contact.along(free).z);
    }
  }
  return velocity_after(world, touching, free, lift);
}

}  // namespace

Water::Water(const CharacterSettings& settings, double level)
    : settings_(settings),
      level_(level),
      wading_(static_cast<double>(settings.wade_immersion) * settings.height),
      swimming_(static_cast<double>(settings.swim_immersion) * settings.height),
      floating_(0.9 * swimming_),
      standing_((floating_ + swimming_) / 2) {}

double Water::pace_at(double depth) const {
  const double share = depth <= wading_     ? 0
                       : depth >= swimming_ ? 1
                                            : (depth - wading_) / (swimming_ - wading_);
  return 1 + (settings_.swim_speed_share - 1) * share;
}

Stance Water::stance_of(const Motion& motion, Stance last) const {
  const double depth = depth_at(motion.position);
  const double margin = swimming_ - standing_;
  if (motion.stance == Stance::swimming) {
    const double crown = settings_.height - (last == Stance::diving ? margin : 0);
    return depth > crown ? Stance::diving : Stance::swimming;
  }
  const double least = last == Stance::grounded ? wading_ : std::max(wading_ - 2 * margin, 0.0);
  return motion.stance == Stance::grounded && depth > least ? Stance::wading : motion.stance;
}

/// It asks under the axis, which is past a brink before the sphere is.
bool Water::is_deep_under(Surroundings& world, const Vector& position) const {
  const double bed = level_ - swimming_;
  const std::optional<Barrier> floor = world.obstacles.floor_at(position, position.z - bed);
  return (!floor || floor->point.z < bed) &&
         (world.is_underground() || world.terrain_height(position).value_or(bed) <= bed);
}

void Water::take_hold(Surroundings& world, Motion& motion, const Vector& wish) const {
  const double depth = depth_at(motion.position);
  motion.wanted = horizontal(wish) * pace_at(depth);
  if (motion.stance == Stance::swimming) {
    motion.drift = {};
    return;
  }
  const bool falls_in = motion.stance != Stance::grounded && depth > wading_ &&
                        motion.velocity.z <= 0 && is_deep_under(world, motion.position);
  const bool wades_to_a_bank = motion.stance == Stance::grounded && depth > wading_ &&
                               motion.blocked && bank_ahead(world, motion.position, wish, wading_);
  if (depth > swimming_ || falls_in || wades_to_a_bank) {
    motion.stance = Stance::swimming;
    motion.drift = {};
    motion.carried = false;
  }
}

/// The steep thing that it is pushing at, if that ends in a place to stand which is at most a step
/// over the water, and at most `deepest` under it.
std::optional<Barrier> Water::bank_ahead(Surroundings& world, const Vector& position,
                                         const Vector& wish, double deepest) const {
  const Body& body = world.body();
  const Vector heading = unit(horizontal(wish));
  if (heading == Vector{} || wish.z < 0 || depth_at(position) > settings_.height) {
    return std::nullopt;
  }
  const auto is_faced = [&](const std::optional<Barrier>& wall) {
    return wall && !body.can_stand_on(wall->normal) && wall->normal.z >= -least_approach_to_climb &&
           dot(unit(-horizontal(wall->normal)), heading) >= least_approach_to_climb;
  };
  // A prop that it only brushes along must not hide the shore ahead.
  std::optional<Barrier> bank = world.obstacles.nearest_wall(position, body.feel());
  if (!is_faced(bank)) {
    bank = world.nearest_terrain(position, body.feel());
  }
  if (!is_faced(bank)) {
    return std::nullopt;
  }
  const Vector inwards = unit(-horizontal(bank->normal));
  const double highest = level_ + settings_.step_height + body.touch;
  constexpr int most_paces = 64;
  Vector place = position;
  for (int pace = 0; pace < most_paces; ++pace) {
    place = place + inwards * (body.radius / 4);
    std::optional<Barrier> ground = world.terrain_at(place);
    double top = ground ? body.contact_with(*ground).z : 0;
    world.obstacles.for_each_perch(place, place.z, highest, [&](const Perch& perch) {
      if (!ground || is_higher(perch, *ground)) {
        ground = perch;
        top = perch.contact.z;
      }
    });
    if (!ground || top > highest || ground->point.z <= position.z ||
        world.obstacles.nearest(ground->point, -body.touch)) {
      break;
    }
    if (body.can_stand_on(ground->normal)) {
      return level_ - top <= deepest ? bank : std::nullopt;
    }
    place = ground->point;
  }
  return std::nullopt;
}

/// The vertical velocity at which drag would balance the other forces.
double Water::vertical_aim(double depth, double wish) const {
  const double lift = std::clamp(depth / floating_ - 1, -1.0, spare_buoyancy);
  // Buoyancy does not hold a diver back, and swimming upwards ends at the surface.
  const double buoyancy = wish < 0 ? std::min(lift, 0.0) : lift;
  const double effort = wish < 0 ? wish : wish * std::max(lift, 0.0) / spare_buoyancy;
  return effort * settings_.swim_speed_share + buoyancy * settings_.gravity / settings_.water_drag;
}

void Water::paddle(Surroundings& world, Motion& motion, const Vector& wish, double time) const {
  const Body& body = world.body();
  const double depth_half_way = depth_at(motion.position) - motion.velocity.z * time / 2;
  const Vector aim = horizontal(wish) * settings_.swim_speed_share +
                     upwards * vertical_aim(depth_half_way, wish.z);
  // The velocity's excess over the aim dies away exponentially.
  const double left = decay(settings_.water_drag * time);
  const Vector excess = motion.velocity - aim;
  const Vector move = aim * time + excess * ((1 - left) / settings_.water_drag);
  const Vector free = aim + excess * left;

  const Vector from = motion.position;
  const Slide slid =
      swim_by(world, motion, move * std::min(body.stride / length(move), 1.0), Lift::denied);
  motion.velocity = slid.is_jammed ? Vector{} : swimming_velocity(world, slid.touching, free);
  // What is too slow to see must come to an end, and not dwindle for ever.
  for (const auto axis : {&Vector::x, &Vector::y, &Vector::z}) {
    if (std::abs(aim.*axis) + std::abs(free.*axis) < body.touch && slid.touching.empty()) {
      motion.velocity.*axis = 0;
      motion.position.*axis = motion.position == from + move ? from.*axis : motion.position.*axis;
    }
  }
  for (const Barrier& contact : slid.touching) {
    motion.blocked |= !body.can_stand_on(contact.normal) && dot(contact.normal, wish) < 0;
  }
  if (!slid.touching.empty()) {
    find_feet(world, motion, wish);
  }
  if (motion.stance == Stance::swimming && depth_at(motion.position) < 0) {
    motion.stance = Stance::airborne;
  }
}

/// Goes up the bank at its swimming speed, pressing on it so as to follow it over the edge.
void Water::climb(Surroundings& world, Motion& motion, const Barrier& bank, const Vector& wish,
                  double time) const {
  const Vector up_the_bank = unit(upwards - bank.normal * bank.normal.z);
  const double speed = length(horizontal(wish)) * settings_.swim_speed_share;
  const double way = std::min(speed * time, world.body().stride / 2);
  const Vector from = motion.position;
  swim_by(world, motion,
          (up_the_bank - bank.normal / 2) * way + world.obstacles.velocity_of(bank) * time,
          Lift::allowed);
  motion.velocity = (motion.position - from) / time;
  if (!bank_ahead(world, motion.position, wish, swimming_)) {
    find_feet(world, motion, wish);
  }
}

/// Whether a wader there would come to deep water, or to a bank or prop that it climbs, in a blink.
bool Water::would_soon_swim_again(Surroundings& world, const Motion& motion,
                                  const Vector& wish) const {
  const double depth = depth_at(motion.position);
  const Vector way = horizontal(wish) * (pace_at(depth) * shortest_wade);
  constexpr int looks = 8;
  for (int look = 0; depth > wading_ && way != Vector{} && look <= looks; ++look) {
    const Vector place = motion.position + way * (1.0 * look / looks);
    const std::optional<Barrier> ground = world.terrain_at(place);
    const bool is_on_a_bank = ground && !world.body().can_stand_on(ground->normal) &&
                              ground->point.z > place.z && depth_at(ground->point) > wading_ &&
                              bank_ahead(world, ground->point, wish, wading_);
    const bool is_at_a_prop_to_climb = world.obstacles.nearest_wall(place, world.body().feel()) &&
                                       bank_ahead(world, place, wish, wading_);
    if (is_on_a_bank || is_at_a_prop_to_climb || (ground && is_deep_under(world, place))) {
      return true;
    }
  }
  return false;
}

void Water::find_feet(Surroundings& world, Motion& motion, const Vector& wish) const {
  if (depth_at(motion.position) > standing_ || motion.is_pinned) {
    return;
  }
  const std::optional<Footing> footing = footing_by_feel(world, motion.position);
  if (footing && !would_soon_swim_again(world, motion, wish)) {
    motion.stand_on(*footing);
    motion.velocity = world.obstacles.velocity_of(*footing) + walking_velocity(motion, *footing);
  }
}

double Water::move(Surroundings& world, Motion& motion, const Vector& wish, double start,
                   double end) const {
  // It goes on until it may have reached the water, and from there a stride at a time.
  const Body& body = world.body();
  const double rest = end - start;
  const double speed = length(motion.velocity) + length(wish) + world.obstacles.fastest();
  const double dry_way = -depth_at(motion.position);
  const double time = std::max(
      dry_way > 0 ? dry_way / (speed + settings_.gravity * rest) : 0,
      std::min(longest_stroke, body.stride / (speed + settings_.gravity * longest_stroke)));
  // A sliver of time that is left over would be all rounding.
  double now = time * (1 + arithmetic_rounding) < rest ? start + time : end;

  if (motion.stance == Stance::swimming) {
    world.obstacles.follow(motion.position);
    const std::optional<Barrier> bank = bank_ahead(world, motion.position, wish, swimming_);
    world.obstacles.advance_to(now);
    bank ? climb(world, motion, *bank, wish, now - start)
         : paddle(world, motion, wish, now - start);
  } else {
    now = walk_or_fly(world, motion, start, now);
  }
  take_hold(world, motion, wish);
  return now;
}

}  // namespace terrain::detail
