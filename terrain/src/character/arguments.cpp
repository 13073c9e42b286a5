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

}  // namespace

std::string_view fault_in(const Grid& grid, const CharacterSettings& settings, double dt) {
  if (grid.layout.units != Units::uniform) {
    return "the map is in degrees, and a character needs one unit on all axes";
  }
  if (!grid.has_cell(0, 0)) {
    return "the terrain is empty";
  }
  if (!is_from(settings.radius, 0.001F, greatest_setting)) {
    return "radius must be from 0.001 to 1e6";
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
  if (!is_from(settings.gravity, 0, greatest_setting)) {
    return "gravity must be from 0 to 1e6; it pulls downwards";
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
  if (!is_from(dt, 0, longest_step)) {
    return "the time step must be from 0 to 60 seconds";
  }
  return {};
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

}  // namespace terrain::detail
