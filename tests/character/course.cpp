#include "character/course.hpp"

#include <Eigen/Geometry>
#include <cmath>
#include <numbers>
#include <sstream>
#include <stdexcept>

#include "terrain/proximity.hpp"

namespace terrain::test {
namespace {

double radians(double angle) { return angle * std::numbers::pi / 180; }

}  // namespace

std::string Conditions::name() const {
  std::ostringstream text;
  text << rate << " Hz, bearing " << bearing << ", cell " << cell << ", origin " << origin
       << ", altitude " << altitude << (up == UpAxis::z ? ", z up" : ", y up") << ", diagonal "
       << static_cast<int>(diagonal);
  return text.str();
}

std::vector<Conditions> conditions_for(const std::vector<double>& bearings,
                                       const std::vector<double>& cells) {
  constexpr std::array origins = {0.0, 8e3, -4e6};
  std::vector<Conditions> all;
  for (const double cell : cells) {
    for (const double bearing : bearings) {
      for (const double rate : {10, 30, 60, 144, 240}) {
        const std::size_t turn = all.size();
        all.push_back({.rate = rate,
                       .bearing = bearing,
                       .cell = cell,
                       .origin = origins[turn % 3],
                       .altitude = turn % 7 < 2 ? 200.0 : 0.0,
                       .up = every_up_axis[turn % 2],
                       .diagonal = every_diagonal[turn / 2 % 4]});
      }
    }
  }
  return all;
}

double tan_degrees(double angle) { return std::tan(radians(angle)); }

Intent going(double speed, double angle) {
  return {.velocity = {speed * std::cos(radians(angle)), speed * std::sin(radians(angle)), 0}};
}

Course::Course(const Conditions& conditions, double reach, const Profile& profile)
    : conditions_(conditions),
      cosine_(std::cos(radians(conditions.bearing))),
      sine_(std::sin(radians(conditions.bearing))),
      props_(conditions.up) {
  const double cell = conditions.cell;
  const int half = static_cast<int>(std::ceil(reach / cell - 1e-9));
  const double corner = conditions.origin - half * cell;
  map_ = map_of({.columns = 2 * half + 1,
                 .rows = 2 * half + 1,
                 .spacing_x = cell,
                 .spacing_y = cell,
                 .origin_x = corner,
                 .origin_y = corner,
                 .diagonal = conditions.diagonal,
                 .up = conditions.up},
                [&](int column, int row) {
                  const double x = (column - half) * cell;
                  const double y = (row - half) * cell;
                  return conditions.altitude +
                         profile(x * cosine_ + y * sine_, y * cosine_ - x * sine_);
                });
  terrain_ = map_.build();
  middle_ = map_.swap_up(Vec3d(conditions.origin, conditions.origin, conditions.altitude));
}

void Course::spawn(const Vec3d& position, const Vec3d& velocity) {
  state_ = {.position = middle_ + to_world(position), .velocity = to_world(velocity).cast<float>()};
  if (conditions_.controller) {
    stepper_ = conditions_.controller(map_, conditions_.settings);
  }
}

void Course::stand_at(double x, double y) {
  const Vec3d place = map_.swap_up(middle_ + to_world({x, y, 0}));
  const Answer<Surface> rest = rest_at(terrain_, place.x(), place.y(), conditions_.settings.radius);
  if (!rest) {
    throw std::invalid_argument("there is no ground to stand on");
  }
  spawn({x, y, rest->height - conditions_.altitude});
  tick();
}

PropId Course::add(const Prop& prop) {
  const Rotation& own = prop.rotation;
  const Eigen::Quaterniond turn = Eigen::AngleAxisd(radians(conditions_.bearing), Vec3d::UnitZ()) *
                                  Eigen::Quaterniond(own.w, own.x, own.y, own.z);
  // Swapping two axes mirrors the world, which reverses a turn.
  const Vec3 axis = map_.swap_up(turn.vec()).cast<float>() * (conditions_.up == UpAxis::z ? 1 : -1);
  Prop placed = prop;
  placed.centre = middle_ + to_world(prop.centre);
  placed.half_extents = map_.swap_up(prop.half_extents).cast<float>();
  placed.rotation = {axis.x(), axis.y(), axis.z(), static_cast<float>(turn.w())};
  placed.velocity = to_world(prop.velocity.cast<double>()).cast<float>();
  const Result<PropChange> added = props_.add(placed);
  if (!added) {
    throw std::invalid_argument(added.error().message);
  }
  if (!prop.velocity.isZero(0)) {
    moving_.push_back(added->id);
  }
  return added->id;
}

PropId Course::add_block(const Vec3d& low, const Vec3d& high, const Vec3& velocity) {
  return add({.centre = (low + high) / 2,
              .half_extents = ((high - low) / 2).cast<float>(),
              .velocity = velocity});
}

void Course::remove(PropId id) {
  std::erase(moving_, id);
  std::ignore = props_.remove(id);
}

void Course::tick(const Intent& intent) {
  std::vector<ContactPlane> planes = intent.planes;
  for (ContactPlane& plane : planes) {
    plane.point = middle_ + to_world(plane.point);
    plane.normal = to_world(plane.normal.cast<double>()).cast<float>();
    plane.velocity = to_world(plane.velocity.cast<double>()).cast<float>();
  }
  const CharacterInput input = {to_world(intent.velocity).cast<float>(), intent.jump,
                                to_world(intent.impulse).cast<float>(), planes};
  before_ = state_.position;
  state_ = stepper_ ? stepper_(state_, input, dt())
                    : move_character(terrain_, conditions_.settings, state_, input, dt(),
                                     {props_.size() > 0 ? &props_ : nullptr, water_level_});
  for (const PropId id : moving_) {
    const Prop& prop = *props_.find(id);
    std::ignore = props_.move(id, prop.centre + prop.velocity.cast<double>() * dt());
  }
  if (state_.status != Status::ok) {
    throw std::runtime_error("a step's status is " + std::string(name_of(state_.status)));
  }
}

void Course::play(double seconds, const Intent& intent, const std::function<void()>& after_tick) {
  for (auto ticks = std::lround(seconds * conditions_.rate); ticks > 0; --ticks) {
    tick(intent);
    if (after_tick) {
      after_tick();
    }
  }
}

Vec3d Course::to_world(const Vec3d& vector) const {
  return map_.swap_up(Vec3d(vector.x() * cosine_ - vector.y() * sine_,
                            vector.x() * sine_ + vector.y() * cosine_, vector.z()));
}

Vec3d Course::to_course(const Vec3d& vector) const {
  const Vec3d on_map = map_.swap_up(vector);
  return {on_map.x() * cosine_ + on_map.y() * sine_, on_map.y() * cosine_ - on_map.x() * sine_,
          on_map.z()};
}

}  // namespace terrain::test
