#include "character/soak.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numbers>
#include <sstream>

#include "generator/fractal.hpp"
#include "support/oracle.hpp"
#include "terrain/character.hpp"
#include "terrain/proximity.hpp"

namespace terrain::test {
namespace {

constexpr double millimetre = 1e-3;

/// From the origin to a triangle, or at least `limit` if it is farther than that.
double distance_to(const Vec3d& a, const Vec3d& b, const Vec3d& c, double limit) {
  const Vec3d normal = (b - a).cross(c - a).normalized();
  const double to_plane = std::abs(normal.dot(a));
  if (to_plane >= limit ||
      (a.cross(b).dot(normal) >= 0 && b.cross(c).dot(normal) >= 0 && c.cross(a).dot(normal) >= 0)) {
    return to_plane;
  }
  const auto to_edge = [](const Vec3d& from, const Vec3d& to) {
    return closest_on_segment(from, to, Vec3d::Zero()).norm();
  };
  return std::min({to_edge(a, b), to_edge(b, c), to_edge(c, a)});
}

/// Whether a triangle's box comes within `reach` of a point. It spares most triangles the exact
/// test, and avoids Eigen, which is slow in a sanitized build.
bool box_is_within(const Triangle& triangle, const Vec3d& point, double reach) {
  const std::array<const double*, 4> at = {triangle.corners[0].data(), triangle.corners[1].data(),
                                           triangle.corners[2].data(), point.data()};
  const auto [a, b, c, from] = at;
  double squared = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = std::min(std::min(a[axis], b[axis]), c[axis]);
    const double high = std::max(std::max(a[axis], b[axis]), c[axis]);
    const double gap = from[axis] - std::min(std::max(from[axis], low), high);
    squared += gap * gap;
  }
  return squared < reach * reach;
}

/// One character's life. It works with z up, and turns to the world's axes for the library.
class Life {
 public:
  Life(const Terrain& terrain, Random& random, SoakReport& report)
      : terrain_(terrain), random_(random), report_(report) {
    constexpr std::array rates = {10, 20, 30, 60, 60, 144, 240};
    dt_ = 1.0 / rates[random.below(rates.size())];
    if (random.below(2) == 0) {
      settings_.radius = static_cast<float>(random.uniform(0.15, 0.8));
      settings_.max_slope = static_cast<float>(random.uniform(25, 65));
      settings_.step_height = random.below(4) == 0 ? 0 : static_cast<float>(random.uniform(0, 0.6));
      settings_.air_acceleration = static_cast<float>(random.uniform(0, 40));
      settings_.border_is_wall = random.below(4) != 0;
    }
    least_normal_z_ = std::cos(settings_.max_slope * std::numbers::pi / 180);
  }

  void live(std::uint64_t last_step) {
    const Extent extent = terrain_.extent();
    const double x = random_.uniform(extent.min_x, extent.max_x);
    const double y = random_.uniform(extent.min_y, extent.max_y);
    const Answer<CharacterState> placed = place_character(terrain_, settings_, x, y);
    if (!placed) {
      return;
    }
    state_ = *placed;
    if (random_.below(8) == 0) {
      put_up_planes();
    }
    for (int age = 0; age < 600 && report_.steps < last_step && !state_.underground; ++age) {
      choose_input();
      before_ = state_;
      state_ = move_character(terrain_, settings_, state_, input_, dt_);
      ++report_.steps;
      report_.grounded += state_.stance == Stance::grounded ? 1 : 0;
      report_.sliding += state_.stance == Stance::sliding ? 1 : 0;
      report_.blocked += state_.blocked ? 1 : 0;
      if (state_.status != Status::ok || !state_.position.allFinite() ||
          !state_.velocity.allFinite() || !state_.ground_normal.allFinite()) {
        return fault("not finite");
      }
      check_contact();
      check_planes();
      check_distance();
      check_progress();
    }
  }

 private:
  template <class Vector>
  Vec3d swap_up(const Vector& vector) const {
    return terrain_.layout().up == UpAxis::z ? Vec3d(vector.x(), vector.y(), vector.z())
                                             : Vec3d(vector.x(), vector.z(), vector.y());
  }

  /// Floors, walls and ceilings, all a little clear of the character.
  void put_up_planes() {
    for (int count = 1 + random_.below(3); count > 0; --count) {
      const Vec3 normal = random_direction(random_).cast<float>();
      ContactPlane plane = {state_.position, normal};
      plane.point += normal.cast<double>() * (gap_to(plane) - random_.uniform(0.01, 2));
      planes_.push_back(plane);
    }
    input_.planes = planes_;
  }

  double gap_to(const ContactPlane& plane) const {
    const Vec3d normal = swap_up(plane.normal).normalized();
    const double nearer_end =
        normal.z() > 0 ? settings_.radius : settings_.height - settings_.radius;
    return normal.dot(swap_up(state_.position - plane.point) + Vec3d(0, 0, nearer_end)) -
           settings_.radius;
  }

  bool is_within_reach_of_a_plane(double reach) const {
    return std::ranges::any_of(planes_,
                               [&](const ContactPlane& plane) { return gap_to(plane) < reach; });
  }

  void check_planes() {
    if (is_within_reach_of_a_plane(-millimetre)) {
      fault("in a plane");
    }
  }

  void choose_input() {
    if (random_.uniform(0, 1) < dt_ || input_is_new_) {
      const double speed = random_.below(6) == 0 ? 0 : random_size(random_, 0.5, 16);
      // Headings along the grid's lines meet the most ties.
      const double turn = random_.below(4) == 0 ? random_.below(8) / 8.0 : random_.uniform(0, 1);
      const double angle = 2 * std::numbers::pi * turn;
      input_.velocity = swap_up(Vec3d(std::cos(angle), std::sin(angle), 0) * speed).cast<float>();
      input_is_new_ = false;
    }
    input_.jump = random_.uniform(0, 1) < dt_ / 3;
    input_.impulse = Vec3::Zero();
    if (random_.uniform(0, 1) < dt_ / 10) {
      input_.impulse = (random_direction(random_) * random_size(random_, 1, 30)).cast<float>();
    }
  }

  /// The distance from the lower sphere to the nearest triangle, up to 2 mm.
  double gap_at(const Vec3d& position) {
    const Vec3d centre = swap_up(position) + Vec3d(0, 0, settings_.radius);
    const Vec3d reach = Vec3d::Constant(settings_.radius + 2 * millimetre);
    const std::size_t count =
        *triangles_in_box(terrain_, swap_up(centre - reach), swap_up(centre + reach), triangles_);
    const Vec3d world_centre = swap_up(centre);
    double nearest = reach.x();
    for (std::size_t index = 0; index < std::min(count, triangles_.size()); ++index) {
      if (!box_is_within(triangles_[index], world_centre, nearest)) {
        continue;
      }
      const std::array<Vec3d, 3>& corners = triangles_[index].corners;
      nearest =
          std::min(nearest, distance_to(swap_up(corners[0]) - centre, swap_up(corners[1]) - centre,
                                        swap_up(corners[2]) - centre, nearest));
    }
    const bool is_buried = height_at(terrain_, centre.x(), centre.y()).value_or(-1e9F) > centre.z();
    return (is_buried ? -nearest : nearest) - settings_.radius;
  }

  void check_contact() {
    if (state_.underground) {
      const Vec3d from = swap_up(before_.position);
      const double reach = (state_.position - before_.position).norm() + settings_.radius;
      if (!is_void_within(from, reach)) {
        fault("underground with no way in");
      }
      return;
    }
    if (state_.position == before_.position && state_.stance == before_.stance && has_checked_) {
      return;
    }
    has_checked_ = true;
    const double gap = gap_at(state_.position);
    report_.deepest = std::max(report_.deepest, -gap);
    if (gap < -millimetre) {
      fault("in the ground", -gap);
    }
    if (state_.stance == Stance::grounded && gap > millimetre &&
        !is_within_reach_of_a_plane(millimetre)) {
      fault("grounded in the air");
    }
    if (state_.stance == Stance::grounded &&
        swap_up(state_.ground_normal).z() < least_normal_z_ - 1e-3) {
      fault("grounded on steep ground");
    }
  }

  bool is_void_within(const Vec3d& place, double reach) const {
    const Layout& layout = terrain_.layout();
    const double pace = std::min({layout.spacing_x, layout.spacing_y, reach}) / 4;
    const int paces = static_cast<int>(reach / pace) + 1;
    for (int row = -paces; row <= paces; ++row) {
      for (int column = -paces; column <= paces; ++column) {
        if (!height_at(terrain_, place.x() + column * pace, place.y() + row * pace)) {
          return true;
        }
      }
    }
    return false;
  }

  void check_distance() {
    const double walking = input_.velocity.norm() + before_.drift.norm() + input_.impulse.norm();
    double speed = walking;
    if (before_.stance != Stance::grounded || state_.stance != Stance::grounded || state_.landed) {
      speed = std::max<double>(walking, before_.velocity.norm() + input_.impulse.norm()) +
              (input_.jump ? settings_.jump_speed : 0) +
              (settings_.gravity + settings_.air_acceleration) * dt_;
    }
    const double excess = (state_.position - before_.position).norm() - 1.01 * speed * dt_;
    if (excess > millimetre) {
      fault("farther than its speed explains", excess);
    }
  }

  /// Whether all the ground on its way is walkable, and on the map.
  bool could_walk(const Vec3d& from, const Vec3d& way) const {
    double height = from.z();
    const int paces = 8 + static_cast<int>(way.norm() / millimetre);
    for (int pace = 0; pace <= paces; ++pace) {
      const Vec3d place = from + way * pace / paces;
      const Answer<Surface> rest = rest_at(terrain_, place.x(), place.y(), settings_.radius);
      if (!rest || !height_at(terrain_, place.x(), place.y()) ||
          swap_up(rest->normal).z() < least_normal_z_ ||
          std::abs(rest->height - height) > way.norm() / paces / least_normal_z_ + millimetre) {
        return false;
      }
      height = rest->height;
    }
    return true;
  }

  void check_progress() {
    const double moved = (state_.position - before_.position).norm();
    const bool only_walks = before_.stance == Stance::grounded && !input_.jump &&
                            input_.impulse.isZero(0) && before_.drift.isZero(0);
    const Vec3d way = swap_up(input_.velocity) * dt_;
    if (only_walks && way.isZero(0) && (moved != 0 || state_.stance != Stance::grounded)) {
      fault("moves while idle", moved);
    }
    if (only_walks && moved < way.norm() / 2 && !is_within_reach_of_a_plane(3 * way.norm()) &&
        could_walk(swap_up(before_.position), way)) {
      fault("stuck where it could walk", moved / way.norm());
    }
    time_hanging_ =
        state_.stance != Stance::grounded && moved < 0.01 * dt_ ? time_hanging_ + dt_ : 0;
    if (time_hanging_ > 1) {
      fault("hangs without a footing");
      time_hanging_ = 0;
    }
  }

  void fault(const std::string& kind, double size = 0) {
    if (report_.faults[kind]++ > 0) {
      return;
    }
    std::ostringstream text;
    text << std::setprecision(17) << kind << " (" << size << ") at step " << report_.steps
         << ": dt " << dt_ << ", radius " << settings_.radius << ", max_slope "
         << settings_.max_slope << ", step_height " << settings_.step_height << ", input "
         << input_.velocity.transpose() << ", jump " << input_.jump;
    for (const CharacterState* state : {&before_, &state_}) {
      text << "\n  " << name_of(state->stance) << " at " << state->position.transpose()
           << ", velocity " << state->velocity.transpose() << ", normal "
           << state->ground_normal.transpose();
    }
    for (const ContactPlane& plane : planes_) {
      text << "\n  a plane " << gap_to(plane) << " away, normal " << plane.normal.transpose();
    }
    report_.examples.push_back(text.str());
  }

  const Terrain& terrain_;
  Random& random_;
  SoakReport& report_;
  CharacterSettings settings_;
  double least_normal_z_;
  double dt_;
  std::vector<ContactPlane> planes_;
  CharacterInput input_;
  bool input_is_new_ = true;
  bool has_checked_ = false;
  CharacterState before_;
  CharacterState state_;
  double time_hanging_ = 0;
  std::vector<Triangle> triangles_ = std::vector<Triangle>(1024);
};

/// Hills with every sample moved up or down at random.
TestMap rubble(double cell, double roughness, const Layout& placed) {
  constexpr int size = 129;
  const std::vector<float> hills = generator::fractal(size, size).heights();
  Layout layout = placed;
  layout.columns = layout.rows = size;
  layout.spacing_x = layout.spacing_y = cell;
  Random random(7);
  TestMap map = map_of(layout, [&](int column, int row) {
    return cell * (hills[row * size + column] + random.uniform(-roughness, roughness));
  });
  return map;
}

}  // namespace

SoakReport soak(const Terrain& terrain, std::uint64_t steps, std::uint64_t seed) {
  SoakReport report;
  Random random(seed);
  while (report.steps < steps) {
    Life(terrain, random, report).live(steps);
  }
  return report;
}

std::vector<TestMap> soak_maps() {
  std::vector<TestMap> maps;
  for (const double cell : {0.1, 0.35, 1.0, 10.0}) {
    for (int kind = 0; kind < 5; ++kind) {
      const std::size_t turn = maps.size();
      const Layout layout = {.columns = 97,
                             .rows = 81,
                             .spacing_x = cell,
                             .spacing_y = turn % 4 == 1 ? 1.5 * cell : cell,
                             .origin_x = turn % 3 == 0 ? 5e5 : 0,
                             .origin_y = turn % 3 == 0 ? -4e6 : 0,
                             .diagonal = every_diagonal[turn % 4],
                             .up = every_up_axis[turn / 2 % 2]};
      constexpr std::array reliefs = {Relief::stepped, Relief::spiky, Relief::stepped};
      maps.push_back(kind < 3 ? random_map({.relief = reliefs[kind],
                                            .layout = layout,
                                            .voids = kind == 2,
                                            .seed = turn + 1})
                              : rubble(cell, kind == 3 ? 0.15 : 0.7, layout));
      constexpr std::array names = {"terraces", "needles", "terraces with voids", "rough hills",
                                    "rubble"};
      std::ostringstream name;
      name << names[kind] << ", " << cell << " m";
      maps.back().name = name.str();
    }
  }
  return maps;
}

}  // namespace terrain::test
