#include "character/balls/contact_response.hpp"

#include "collision/search/tolerance.hpp"
#include "placing/plane_solver.hpp"

namespace terrain::detail {
namespace {

/// An impulse along a surface changes the slip by 1 + 1/0.4 times itself.
constexpr double slip_per_impulse = 1 + 1 / inertia_share;

/// Less than this is what the slack of the plane solver leaves of a stop.
constexpr double least_speed = 1e-8;

/// Applies the friction and the rolling resistance that come with a `push` along the normal.
BallVelocity rubbed(const BallSettings& settings, const Vector& normal, const Vector& surface,
                    double push, const BallVelocity& velocity) {
  const Vector relative = velocity.linear - surface;
  const Vector away = normal * dot(relative, normal);
  const Vector slip = relative - away - cross(velocity.rim, normal);
  const Vector grip =
      unit(slip) * -std::min(length(slip) / slip_per_impulse, settings.friction * push);
  const Vector along = relative - away + grip;
  const Vector rim = velocity.rim + cross(grip, normal) / inertia_share;

  // Resistance slows both together, so that a roll stays a roll.
  const double speed = std::max(length(along), length(rim));
  const double loss = settings.rolling_resistance * push / (1 + inertia_share);
  const double kept = speed > loss ? 1 - loss / speed : 0;
  // What rounding leaves of a stop must not wake it.
  const bool stays_down = length(away) <= arithmetic_rounding * push;
  return {surface + along * kept + (stays_down && kept == 0 ? Vector{} : away), rim * kept};
}

}  // namespace

BallVelocity after_bounce(const BallSettings& settings, const BallContact& contact,
                          BallVelocity velocity) {
  const double push =
      (1.0 + settings.restitution) * dot(contact.velocity - velocity.linear, contact.normal);
  velocity.linear = velocity.linear + contact.normal * push;
  return rubbed(settings, contact.normal, contact.velocity, push, velocity);
}

BallVelocity held_by(const BallSettings& settings, const BallContacts& contacts,
                     BallVelocity velocity) {
  if (contacts.empty()) {
    return velocity;
  }
  Limits limits;
  for (const BallContact& contact : contacts) {
    limits.add({contact.normal, dot(contact.normal, contact.velocity)});
  }
  std::optional<Vector> allowed = nearest_allowed(limits, velocity.linear);
  if (!allowed) {
    return {};
  }
  if (length(*allowed - contacts[0].velocity) < least_speed) {
    allowed = contacts[0].velocity;
  }
  // The surfaces rub as one, which moves as the one that pushes most squarely does.
  const Vector push = *allowed - velocity.linear;
  if (push == Vector{}) {
    return velocity;
  }
  const BallContact& main = *std::max_element(
      contacts.begin(), contacts.end(), [&](const BallContact& one, const BallContact& other) {
        return dot(one.normal, push) < dot(other.normal, push);
      });
  velocity = rubbed(settings, unit(push), main.velocity, length(push), {*allowed, velocity.rim});
  velocity.linear = nearest_allowed(limits, velocity.linear).value_or(*allowed);
  return velocity;
}

}  // namespace terrain::detail
