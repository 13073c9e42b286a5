#include "character/soak_rules.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>
#include <numbers>
#include <sstream>

namespace terrain::test {
namespace {

constexpr double millimetre = 1e-3;
constexpr double far_away = std::numeric_limits<double>::infinity();

/// Whether a triangle's box comes within `reach` of a point. It spares most triangles the exact
/// test, and avoids Eigen, which is slow in a sanitized build.
bool box_is_within(const Facet& facet, const Vec3d& point, double reach) {
  const double* const low = facet.min.data();
  const double* const high = facet.max.data();
  const double* const at = point.data();
  double squared = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double gap = at[axis] - std::min(std::max(at[axis], low[axis]), high[axis]);
    squared += gap * gap;
  }
  return squared < reach * reach;
}

}  // namespace

double gap_to(const TestMap& map, const ContactPlane& plane, const CharacterSettings& settings,
              const Vec3d& position) {
  const Vec3d normal = map.swap_up(plane.normal).normalized();
  const double nearer_end = normal.z() > 0 ? settings.radius : settings.height - settings.radius;
  return normal.dot(map.swap_up(position - plane.point) + Vec3d(0, 0, nearer_end)) -
         settings.radius;
}

void SoakRules::judge(const SoakStep& step) {
  step_ = step;
  from_ = map_.swap_up(step.before.position);
  to_ = map_.swap_up(step.after.position);
  const CharacterState& state = step.after;
  ++report_.steps;
  report_.grounded += is_on_its_feet(state) ? 1 : 0;
  report_.sliding += state.stance == Stance::sliding ? 1 : 0;
  report_.blocked += state.blocked ? 1 : 0;
  report_.crushed += state.crushed ? 1 : 0;
  report_.underground += state.underground ? 1 : 0;
  if (state.status != Status::ok || !state.position.allFinite() || !state.velocity.allFinite() ||
      !state.ground_normal.allFinite()) {
    return fault("not finite");
  }
  report_.on_props += state.prop ? 1 : 0;
  measure_props();
  state.underground ? check_cave() : check_terrain();
  check_planes();
  check_distance();
  check_velocity();
  if (step.water_level) {
    check_water();
  }
  if (step.water_level > std::min(from_.z(), to_.z())) {
    jump_ = std::nullopt;
  } else {
    check_progress();
    check_energy();
    check_jump();
  }
  was_steered_ = !step.input.velocity.isZero(0);
}

void SoakRules::judge_stop(const SoakStep& step) {
  step_ = step;
  const bool stays = step.after.position == step.before.position && is_on_its_feet(step.after);
  if (!stays && !step.before.crushed) {
    fault("moves while idle", (step.after.position - step.before.position).norm());
  }
}

void SoakRules::check_terrain() {
  const CharacterState& state = step_.after;
  if (has_checked_terrain_ && state == step_.before) {
    return;
  }
  has_checked_terrain_ = true;
  const double gap = gap_at(to_);
  report_.deepest = std::max(report_.deepest, -gap);
  if (gap < -millimetre) {
    fault("in the ground", -gap);
  }
  // One that is pinned stays put even if its floor moves away.
  if (is_on_its_feet(state) && !state.crushed && std::min(gap, gap_to_obstacles(0)) > millimetre) {
    fault("grounded in the air");
  }
  if (is_on_its_feet(state) && map_.swap_up(state.ground_normal).z() < least_normal_z() - 1e-3) {
    fault("grounded on steep ground");
  }
}

void SoakRules::check_cave() {
  const double radius = step_.settings.radius;
  if (!step_.before.underground && !is_void_within(from_, (to_ - from_).norm() + radius)) {
    fault("underground with no way in");
  }
  if (to_.z() + radius > height_at(to_).value_or(far_away) && gap_at(to_) > millimetre) {
    fault("underground in the open");
  }
  if (is_on_its_feet(step_.after) && !step_.after.crushed && gap_to_obstacles(0) > millimetre) {
    fault("grounded on nothing in a cave");
  }
}

void SoakRules::check_planes() {
  const double gap = gap_to_obstacles();
  if (gap < -millimetre && !step_.after.crushed) {
    fault("in a plane or a prop", -gap);
  }
  // Within a step, planes may have closed on it and opened again.
  if (step_.after.crushed && !step_.before.crushed &&
      (fastest_obstacle() == 0 || gap > 4 * fastest_obstacle() * step_.dt)) {
    fault("crushed by nothing", gap);
  }
}

void SoakRules::check_distance() {
  const auto& [settings, before, input, dt, after, props, water_level] = step_;
  const double walking = input.velocity.norm() + before.drift.norm() + input.impulse.norm();
  // Gravity has its say in a skid, and in a slide that was over within the step.
  const bool has_skidded = walking > input.velocity.norm() || !after.drift.isZero(0);
  const bool may_have_slid = to_.z() < from_.z() && dt > 1.0 / 60;
  double speed = walking + (has_skidded || may_have_slid ? settings.gravity * dt : 0);
  if (!is_on_its_feet(before) || !is_on_its_feet(after) || after.landed || input.jump) {
    // Steering in the air makes a hill come faster, and a jump allows for that.
    const double climb = input.jump || input.impulse.norm() > 0
                             ? walking * std::max(1 / least_normal_z() - 1, 0.5)
                             : 0;
    speed = std::max<double>(walking, before.velocity.norm() + input.impulse.norm()) + climb +
            (input.jump ? settings.jump_speed : 0) +
            (settings.gravity + settings.air_acceleration) * dt;
  }
  if (water_level > std::min(from_.z(), to_.z())) {
    speed += settings.gravity * dt;  // Buoyancy.
  }
  // The sheer part of a step is taken at once, and stairs may have several in a stride.
  const double highest_step = std::max(settings.step_height, settings.snap_distance) * 4 / 3;
  const double sheer =
      gap_to_props_ < speed * dt + millimetre
          ? std::max(highest_step - (to_.z() > from_.z() ? settings.radius * least_normal_z() : 0),
                     0.0) *
                std::ceil(speed * dt / settings.radius)
          : 0;
  // Two planes squeeze it out of a wedge several times as fast as they close.
  constexpr double leverage = 10;
  const double excess = (to_ - from_).norm() - (1.01 * speed + leverage * fastest_obstacle()) * dt;
  // A cave is left by a step up, and a crush at ten radii a second.
  const bool has_cave = before.underground || (!input.planes.empty() && excess > millimetre &&
                                               is_void_within(from_, speed * dt + settings.radius));
  const double step_up = has_cave && to_.z() > from_.z() ? settings.step_height : 0;
  const double escape = before.crushed ? (10 * dt + 0.05) * settings.radius : 0;
  // That excuses height alone: seen from above, a step gains nothing.
  const double run = (to_ - from_).head<2>().norm();
  const double excess_run = excess - ((to_ - from_).norm() - run);
  if (std::max(excess - sheer, excess_run) > millimetre + step_up + escape) {
    fault("farther than its speed explains", excess);
  }
}

void SoakRules::check_progress() {
  const double moved = (to_ - from_).norm();
  const bool only_walks =
      is_on_its_feet(step_.before) && !is_pushed() && step_.before.drift.isZero(0);
  const Vec3d way = map_.swap_up(step_.input.velocity).cwiseProduct(Vec3d(1, 1, 0)) * step_.dt;
  if (only_walks && way.isZero(0)) {
    judge_stop(step_);
  }
  if (only_walks && !step_.after.underground && moved < way.norm() / 2 &&
      gap_to_obstacles() > 3 * way.norm() && could_walk(from_, way)) {
    fault("stuck where it could walk", moved / way.norm());
  }
  const bool hangs = !is_on_its_feet(step_.after) && moved < 0.01 * step_.dt;
  time_hanging_ = hangs && fastest_obstacle() == 0 ? time_hanging_ + step_.dt : 0;
  if (time_hanging_ > 1) {
    fault("hangs without a footing");
    time_hanging_ = 0;
  }
}

// A velocity is that of a step's end, so a single step may well cover less.
void SoakRules::check_velocity() {
  const double speed = std::min(step_.before.velocity.norm(), step_.after.velocity.norm());
  const bool overstates = speed > 0.25 && (to_ - from_).norm() + millimetre < speed * step_.dt / 2;
  steps_overstated_ = overstates && fastest_obstacle() == 0 ? steps_overstated_ + 1 : 0;
  if (steps_overstated_ == 3) {
    fault("slower than its velocity says", speed);
  }
}

void SoakRules::check_energy() {
  const auto& [settings, before, input, dt, after, props, water_level] = step_;
  if (is_pushed()) {
    return;
  }
  const double old_speed = before.velocity.norm();
  const double new_speed = after.velocity.norm();
  const double pace = (settings.gravity + settings.air_acceleration) * dt;
  if (!is_on_its_feet(before) && is_on_its_feet(after) && !after.blocked &&
      new_speed > 1.001 * std::max<double>(old_speed, input.velocity.norm()) + pace) {
    fault("gains speed by landing", new_speed - old_speed);
  }
  if (!input.velocity.isZero(0) || old_speed == 0) {
    return;
  }
  ++report_.coasting;
  // As the height of a fall that would give it.
  const double gain = (new_speed * new_speed - old_speed * old_speed) / (2 * settings.gravity) +
                      to_.z() - from_.z();
  // A skid's last stride is aimed by the slope behind it, and a cave is left by a step up.
  const double last_stride = new_speed == 0 ? (to_ - from_).norm() : 0;
  const double step_up = before.underground && !after.underground ? settings.step_height : 0;
  const double rounding = 2 * millimetre + 1e-5 * old_speed * old_speed;
  if (gain > rounding + last_stride + step_up) {
    fault("gains energy", gain);
  }
  const bool glides = settings.skid_deceleration == 0 && !was_steered_ && !after.blocked &&
                      !after.landed && is_on_its_feet(before) && is_on_its_feet(after) &&
                      new_speed > pace && old_speed > pace && dt <= 1.0 / 60;
  if (glides && gain < -rounding - (to_ - from_).norm() / 2) {
    fault("loses energy on ice", -gain);
  }
}

void SoakRules::start_jump() {
  const auto& [settings, before, input, dt, after, props, water_level] = step_;
  const auto height_for = [&](double speed) {
    return speed * speed / (2 * step_.settings.gravity);
  };
  const Vec3d run = map_.swap_up(input.velocity + before.drift);
  const double speed = std::max<double>(run.norm(), input.velocity.norm());
  const bool is_level = has_only_a_kerb(from_, run) && !after.blocked;
  const double steepest = std::tan(std::acos(least_normal_z()));
  const double climb = 1.01 * settings.jump_climb * speed * steepest;
  const bool has_room = (is_level || speed == 0) && !is_void_within(from_, 2 * settings.radius);
  const double usual = height_for(settings.jump_speed);
  jump_ = {from_.z(), from_.z(), has_room ? 0.75 * usual : 0,
           is_level && climb > 0 ? 1.25 * usual : 1.1 * height_for(settings.jump_speed + climb)};
}

void SoakRules::check_jump() {
  const auto& [settings, before, input, dt, after, props, water_level] = step_;
  if (!input.impulse.isZero(0) || !input.planes.empty() || after.underground) {
    jump_ = std::nullopt;
    return;
  }
  if (input.jump && is_on_its_feet(before) && !jump_) {
    start_jump();
  }
  // A prop may cut a jump short or be a ramp, and one that moves may throw it.
  if (!jump_ || gap_to_props_ < 2 * (to_ - from_).norm() + millimetre) {
    jump_ = std::nullopt;
    return;
  }
  if (after.stance == Stance::airborne && !after.landed) {
    jump_->peak = std::max(jump_->peak, to_.z());
  }
  // Steering may take a jump from a stand into a hill.
  if (!was_steered_ && !input.velocity.isZero(0)) {
    jump_->lowest_peak = 0;
  }
  if (after.stance != Stance::airborne || after.landed || to_.z() < from_.z()) {
    const double height = jump_->peak - jump_->start;
    ++report_.jumps;
    if (height < jump_->lowest_peak || height > jump_->highest_peak) {
      fault(height < jump_->lowest_peak ? "jumps too low" : "jumps too high", height);
    }
    jump_ = std::nullopt;
  }
}

std::optional<double> SoakRules::height_at(const Vec3d& place) const {
  constexpr double slack = 1e-8;  // For the rounding of coordinates 4,000 km out.
  for (const Facet* facet : oracle_.facets_near(place.x(), place.y(), slack)) {
    if (facet->covers(place.x(), place.y(), slack)) {
      return facet->height_at(place.x(), place.y());
    }
  }
  return std::nullopt;
}

double SoakRules::gap_at(const Vec3d& position) const {
  const double radius = step_.settings.radius;
  const Vec3d centre = position + Vec3d(0, 0, radius);
  double nearest = radius + 2 * millimetre;
  for (const Facet* facet : oracle_.facets_near(centre.x(), centre.y(), nearest)) {
    if (box_is_within(*facet, centre, nearest)) {
      nearest = std::min(nearest, (facet->closest_to(centre) - centre).norm());
    }
  }
  // Far beneath the very rim of a void, rounding decides whether there is ground above.
  const auto is_below = [&](double x, double y) {
    return height_at(centre + Vec3d(x, y, 0) * millimetre).value_or(-far_away) > centre.z();
  };
  const bool is_buried = is_below(0, 0) && is_below(0.3, 0.1) && is_below(-0.3, -0.1);
  return (is_buried ? -nearest : nearest) - radius;
}

bool SoakRules::is_void_within(const Vec3d& place, double reach) const {
  const double pace = std::min({map_.layout.spacing_x, map_.layout.spacing_y, reach}) / 4;
  const int paces = static_cast<int>(reach / pace) + 1;
  for (int row = -paces; row <= paces; ++row) {
    for (int column = -paces; column <= paces; ++column) {
      if (!height_at(place + Vec3d(column, row, 0) * pace)) {
        return true;
      }
    }
  }
  return false;
}

bool SoakRules::could_walk(const Vec3d& from, const Vec3d& way) const {
  const double radius = step_.settings.radius;
  const double least_z = least_normal_z();
  // Nearly always the ground ahead pierces a sphere that has climbed as steeply as it may.
  const double steepest = std::sqrt(1 - least_z * least_z) / least_z;
  if (gap_at(from + way + Vec3d(0, 0, steepest * way.norm() + millimetre)) < 0) {
    return false;
  }
  const Oracle part = oracle_.part_near(from.x(), from.y(), radius + way.norm());
  const int paces = 8 + static_cast<int>(way.norm() / millimetre);
  const double allowed = way.norm() / paces / least_z + millimetre;
  Vec3d centre = from + Vec3d(0, 0, radius);
  for (int pace = 0; pace <= paces; ++pace, centre += way / paces) {
    const Vec3d above = centre + Vec3d(0, 0, allowed);
    const std::optional<Touch> rest = part.sweep(above, above, radius, {0, 0, -2 * allowed});
    if (!rest || rest->fraction == 0 || rest->normal.z() < least_z + 1e-3 || !height_at(centre)) {
      return false;
    }
    centre.z() = above.z() - 2 * allowed * rest->fraction;
  }
  return true;
}

bool SoakRules::has_only_a_kerb(const Vec3d& from, const Vec3d& velocity) const {
  constexpr double kerb = 0.201;
  const Vec3d run(velocity.x(), velocity.y(), 0);
  const Vec3d heading = run.normalized();
  // A kerb that is met at a glancing angle is a long ramp.
  const Vec3d aside = Vec3d(-heading.y(), heading.x(), 0) * step_.settings.radius;
  const double reach = std::max(2.5, 0.6 * run.norm());
  double sloping_way = 0;
  double last = from.z();
  constexpr int paces = 100;
  for (int pace = -paces; pace <= paces; ++pace) {
    const Vec3d place = from + heading * (reach * pace / paces);
    const double left = height_at(place + aside).value_or(far_away);
    const double right = height_at(place - aside).value_or(far_away);
    if (std::abs(left - from.z()) > kerb || std::abs(right - from.z()) > kerb) {
      return false;
    }
    sloping_way += left != right || left != last ? reach / paces : 0;
    last = left;
  }
  return sloping_way < 0.9;
}

void SoakRules::measure_props() {
  const auto& settings = step_.settings;
  const Vec3d up = up_vector(map_.layout.up);
  const Vec3d low = step_.after.position + up * settings.radius;
  const Vec3d high = step_.after.position + up * (settings.height - settings.radius);
  const double reach =
      settings.height + 3 * (step_.input.velocity.norm() + 3) * step_.dt + (to_ - from_).norm();
  gap_to_props_ = far_away;
  fastest_prop_ = 0;
  for (const Prop& prop : step_.props) {
    const PropOracle oracle(prop, map_.layout.up);
    if (oracle.distance(low) < reach) {
      gap_to_props_ = std::min(gap_to_props_, oracle.distance(low, high) - settings.radius);
      fastest_prop_ = std::max<double>(fastest_prop_, prop.velocity.norm());
    }
  }
}

double SoakRules::gap_to_obstacles(double above) const {
  double least = gap_to_props_;
  for (const ContactPlane& plane : step_.input.planes) {
    if (map_.swap_up(plane.normal).z() > above) {
      least = std::min(least, gap_to(map_, plane, step_.settings, step_.after.position));
    }
  }
  return least;
}

double SoakRules::fastest_obstacle() const {
  double fastest = fastest_prop_;
  for (const ContactPlane& plane : step_.input.planes) {
    fastest = std::max<double>(fastest, plane.velocity.norm());
  }
  return fastest;
}

double SoakRules::least_normal_z() const {
  return std::cos(step_.settings.max_slope * std::numbers::pi / 180);
}

bool SoakRules::is_pushed() const {
  return step_.input.jump || !step_.input.impulse.isZero(0) || fastest_obstacle() > 0;
}

void SoakRules::fault(const std::string& kind, double size) {
  if (report_.faults[kind]++ > 0) {
    return;
  }
  const auto& [settings, before, input, dt, after, props, water_level] = step_;
  std::ostringstream text;
  text << std::setprecision(17) << kind << " (" << size << ") at step " << report_.steps << ": dt "
       << dt << std::setprecision(9) << ", radius " << settings.radius << ", max_slope "
       << settings.max_slope << ", step_height " << settings.step_height << ", air_acceleration "
       << settings.air_acceleration << ", skid_deceleration " << settings.skid_deceleration
       << ", input " << input.velocity.transpose() << ", jump " << input.jump << ", impulse "
       << input.impulse.transpose();
  for (const CharacterState* state : {&before, &after}) {
    text << "\n  " << name_of(state->stance) << (state->underground ? " underground" : "")
         << (state->crushed ? " crushed" : "") << " at " << std::setprecision(17)
         << state->position.transpose() << std::setprecision(9) << ", velocity "
         << state->velocity.transpose() << ", drift " << state->drift.transpose() << ", normal "
         << state->ground_normal.transpose();
  }
  for (const ContactPlane& plane : input.planes) {
    if (const double gap = gap_to(map_, plane, settings, after.position); gap < 0.1) {
      text << "\n  a plane " << gap << " away, normal " << plane.normal.transpose() << ", velocity "
           << plane.velocity.transpose();
    }
  }
  for (const Prop& prop : props) {
    if (PropOracle(prop, map_.layout.up).distance(after.position) < 2 * settings.radius + 1) {
      const Rotation& turn = prop.rotation;
      text << "\n  a prop of shape " << static_cast<int>(prop.shape) << " at "
           << std::setprecision(17) << prop.centre.transpose() << std::setprecision(9) << ", sizes "
           << prop.half_extents.transpose() << ' ' << prop.radius << ' ' << prop.half_height
           << ", rotation " << turn.x << ' ' << turn.y << ' ' << turn.z << ' ' << turn.w
           << ", velocity " << prop.velocity.transpose();
    }
  }
  if (water_level) {
    text << "\n  water at " << std::setprecision(17) << *water_level;
  }
  report_.examples.push_back(text.str());
}

}  // namespace terrain::test
