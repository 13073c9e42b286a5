#include "character/drift.hpp"

namespace terrain::detail {

Vector drift_left_in(const Vector& velocity, const Vector& drift, const Vector& wanted) {
  const Vector direction = unit(drift);
  const double held_in_check = std::max(-dot(wanted, direction), 0.0);
  const double most = std::max(dot(velocity, direction) + held_in_check, 0.0);
  return most < length(drift) ? Vector(direction * most) : drift;
}

Vector drift_after_contact(const Vector& drift, const Vector& before, const Vector& after) {
  const Vector push = unit(horizontal(after - before));
  const double old_part = dot(drift, push);
  const double speed = dot(after, push);
  const double braked = std::max(old_part, std::min(speed, 0.0));
  const double gain = std::max(speed, 0.0) - std::max(dot(before, push), 0.0);
  return drift + push * (braked + gain - old_part);
}

Vector drift_along(const Vector& run, const Vector& drift) {
  const Vector direction = unit(run);
  return direction * std::clamp(dot(drift, direction), 0.0, length(run));
}

Vector drift_after_landing(const Barrier& floor, const Vector& velocity, const Vector& drift,
                           const Vector& wanted) {
  const Vector along = flattened(velocity - floor.normal * dot(floor.normal, velocity));
  const Vector left = drift_left_in(along, flattened(floor.along(drift)), wanted);
  // The most of it that keeps |wanted + drift| within the greater of the two speeds.
  const Vector direction = unit(left);
  const double ahead = dot(wanted, direction);
  const double spare = std::max(dot(along, along) - dot(wanted, wanted), 0.0);
  const double speed = std::min(length(left), std::sqrt(spare + ahead * ahead) - ahead);
  // What rounding left of it must not set off a skid down ice.
  return direction * (speed > arithmetic_rounding * length(velocity) ? speed : 0);
}

Skid::Skid(const Body& body, const Barrier& floor, const Vector& drift, const Vector& wanted,
           double time)
    : velocity_(wanted) {
  if (drift == Vector{}) {
    return;
  }
  const CharacterSettings& settings = body.settings;
  const double speed = length(drift);
  direction_ = drift / speed;
  // Gravity pulls along the path, and the drift takes the part of that which lies in its direction.
  const Vector path = unit(wanted + drift);
  const double pull = settings.gravity * unit(floor.along(path)).z * dot(path, direction_);
  const double loss = (settings.skid_deceleration + pull) * time;
  const bool stops = loss >= speed;
  const double mean = stops ? speed * speed / (2 * loss) : speed - loss / 2;
  // The pull across its way bends it downhill.
  const Vector side = cross(upwards, direction_);
  const Vector bend = side * (stops ? 0 : -settings.gravity * unit(floor.along(side)).z * time);
  const Vector mean_drift = unit(drift + bend / 2) * mean;
  direction_ = unit(drift + bend);
  velocity_ = wanted + mean_drift;
  if (!stops) {
    const double squared = dot(velocity_, velocity_);
    level_squared_speed_ = speed * speed - 2 * settings.skid_deceleration * mean * time;
    cost_of_rise_ = squared > 0 ? 2 * settings.gravity * dot(velocity_, mean_drift) / squared : 0;
  }
}

Vector Skid::drift_after(double rise) const {
  return direction_ * std::sqrt(std::max(level_squared_speed_ - cost_of_rise_ * rise, 0.0));
}

}  // namespace terrain::detail
