#include "character/arguments.hpp"

#include "base/up_axis.hpp"
#include "character/motion.hpp"

namespace terrain::detail {
namespace {

constexpr double greatest_setting = 1e6;
constexpr double longest_step = 60;

/// Far beyond any map or speed, and small enough for floats to square.
constexpr double greatest_magnitude = 1e15;

bool is_from(double value, double low, double high) { return value >= low && value <= high; }

/// At least the vector's length, and NaN if it holds one.
template <class Scalar>
double magnitude(const Vector3<Scalar>& vector) {
  const Vector value = to_z_up(vector, UpAxis::z);
  return std::abs(value.x) + std::abs(value.y) + std::abs(value.z);
}

template <class Scalar>
bool is_in_range(const Vector3<Scalar>& vector) {
  return magnitude(vector) <= greatest_magnitude;
}

std::string_view fault_in_water(const CharacterSettings& settings, double level) {
  if (!is_from(level, -greatest_magnitude, greatest_magnitude)) {
    return "the water level is not finite, or is beyond 1e15";
  }
  if (!is_from(settings.swim_immersion, 0.01F, 1)) {
    return "swim_immersion must be from 0.01 to 1; it is a share of the height";
  }
  if (!is_from(settings.wade_immersion, 0, settings.swim_immersion)) {
    return "wade_immersion must be from 0 to swim_immersion";
  }
  if (!is_from(settings.swim_speed_share, 0, 1)) {
    return "swim_speed_share must be from 0 to 1";
  }
  if (!is_from(settings.water_drag, 0.01F, greatest_setting)) {
    return "water_drag must be from 0.01 to 1e6";
  }
  return {};
}

/// What characters and balls have in common.
template <class Settings>
std::string_view fault_in_step(const Grid& grid, const Settings& settings, double dt,
                               const Props* props) {
  if (grid.layout.units != Units::uniform) {
    return "the map is in degrees, and a step needs one unit on all axes";
  }
  if (!grid.has_cell(0, 0)) {
    return "the terrain is empty";
  }
  if (!is_from(settings.radius, 0.001F, greatest_setting)) {
    return "radius must be from 0.001 to 1e6";
  }
  if (!is_from(settings.gravity, 0, greatest_setting)) {
    return "gravity must be from 0 to 1e6; it pulls downwards";
  }
  if (!is_from(dt, 0, longest_step)) {
    return "the time step must be from 0 to 60 seconds";
  }
  if (props != nullptr && props->up() != grid.layout.up) {
    return "the props and the terrain have different up axes";
  }
  return {};
}

}  // namespace

std::string_view fault_in(const Grid& grid, const CharacterSettings& settings, double dt,
                          const Environment& environment) {
  if (const std::string_view fault = fault_in_step(grid, settings, dt, environment.props);
      !fault.empty()) {
    return fault;
  }
  if (!is_from(settings.height, 2 * settings.radius, greatest_setting)) {
    return "height must be from twice the radius to 1e6";
  }
  if (!is_from(settings.max_slope, 0, 90)) {
    return "max_slope must be from 0 to 90 degrees";
  }
  if (!is_from(settings.step_height, 0, greatest_setting)) {
    return "step_height must be from 0 to 1e6";
  }
  if (!is_from(settings.snap_distance, 0, greatest_setting)) {
    return "snap_distance must be from 0 to 1e6";
  }
  if (!is_from(settings.jump_speed, 0, greatest_setting)) {
    return "jump_speed must be from 0 to 1e6";
  }
  if (!is_from(settings.air_acceleration, 0, greatest_setting)) {
    return "air_acceleration must be from 0 to 1e6";
  }
  if (!is_from(settings.skid_deceleration, 0, greatest_setting)) {
    return "skid_deceleration must be from 0 to 1e6";
  }
  if (!is_from(settings.jump_climb, 0, 1)) {
    return "jump_climb must be from 0 to 1";
  }
  return environment.water_level ? fault_in_water(settings, *environment.water_level)
                                 : std::string_view();
}

std::string_view fault_in(const Body& body, const CharacterState& state,
                          const CharacterInput& input, double dt) {
  if (!is_in_range(state.position)) {
    return "the state's position is not finite, or is beyond 1e15";
  }
  if (!is_in_range(state.velocity) || !is_in_range(state.drift)) {
    return "the state's velocity or drift is not finite, or is beyond 1e15";
  }
  if (!is_in_range(input.velocity) || !is_in_range(input.impulse)) {
    return "the input's velocity or impulse is not finite, or is beyond 1e15";
  }
  double fastest = magnitude(input.velocity);
  for (const ContactPlane& plane : input.planes) {
    if (!is_in_range(plane.point) || !is_in_range(plane.normal) || !is_in_range(plane.velocity)) {
      return "a contact plane is not finite, or is beyond 1e15";
    }
    if (magnitude(plane.normal) == 0) {
      return "a contact plane's normal is zero";
    }
    fastest = std::max(fastest, magnitude(plane.velocity));
  }
  if (fastest * dt > body.stride * Motion::most_moves / 4) {
    return "the input or a contact plane goes too far in one step; take shorter steps";
  }
  return {};
}

std::string_view fault_in(const Grid& grid, const BallSettings& settings, double dt,
                          const Props* props) {
  if (!is_from(settings.restitution, 0, 1)) {
    return "restitution must be from 0 to 1";
  }
  if (!is_from(settings.friction, 0, greatest_setting)) {
    return "friction must be from 0 to 1e6";
  }
  if (!is_from(settings.rolling_resistance, 0, greatest_setting)) {
    return "rolling_resistance must be from 0 to 1e6";
  }
  return fault_in_step(grid, settings, dt, props);
}

std::string_view fault_in(const BallState& state) {
  return is_in_range(state.position) && is_in_range(state.velocity) && is_in_range(state.spin)
             ? std::string_view()
             : "the state's position, velocity or spin is not finite, or is beyond 1e15";
}

}  // namespace terrain::detail
