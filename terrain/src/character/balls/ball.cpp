// A step is cut into slices. In each, the ball heads for where gravity and the surfaces that it is
// known to lie on would take it. If something is in the way it bounces off, or, too slow for that,
// takes it for one more surface to lie on, and heads off again for the rest of the slice.
#include "terrain/ball.hpp"

#include "character/arguments.hpp"
#include "character/balls/ball_path.hpp"

namespace terrain {
namespace detail {
namespace {

/// In seconds. A slice is cast as a straight line, from which Earth's gravity bends it by 0.3 mm.
constexpr double longest_slice = 1.0 / 60;

class BallStep {
 public:
  BallStep(const Terrain& terrain, const BallSettings& settings, const BallState& state, double dt,
           const Props* props)
      : settings_(settings),
        up_(terrain.layout().up),
        has_moving_props_(store_of(props) != nullptr && props->store()->has_moving_props()),
        path_(terrain, store_of(props), settings.radius, state, dt),
        velocity_{to_z_up(state.velocity, up_), to_z_up(state.spin, up_) * rim_per_spin()} {
    // A dt that is one slice but for rounding is not cut in two.
    const int slices = 1 + static_cast<int>(dt / longest_slice * (1 - arithmetic_rounding));
    for (int slice = 0; slice < slices && path_.status() == Status::ok; ++slice) {
      const Vector start = path_.position();
      path_.wait_until(dt * slice / slices);
      take_slice(dt / slices);
      if (phase_ == BallPhase::resting && path_.position() == start && !has_moving_props_) {
        break;
      }
    }
  }

  Status status() const { return path_.status(); }

  BallState result() const {
    return {.position = to_state<double>(path_.position(), up_),
            .velocity = to_state<float>(velocity_.linear, up_),
            .spin = to_state<float>(velocity_.rim / rim_per_spin(), up_),
            .underground = path_.is_underground(),
            .phase = phase_,
            .bounced = bounced_,
            .impact_speed = static_cast<float>(impact_speed_),
            .normal = to_state<float>(reported_.normal, up_),
            .prop = reported_.prop,
            .material = reported_.material};
  }

 private:
  /// Swapping two axes mirrors the world, which reverses a spin.
  double rim_per_spin() const { return up_ == UpAxis::z ? settings_.radius : -settings_.radius; }

  void take_slice(double time) {
    const double height = path_.position().z;
    const BallVelocity start = velocity_;
    const int rescues = path_.rescues();
    bool has_touched = false;
    bool is_driven = false;
    bool is_steady = false;
    BallContacts contacts;
    // One that rattles in a gap for longer loses the rest of the slice, but none of its speed.
    constexpr int most_stops = 32;
    for (int count = 0; count < most_stops && !contacts.is_full(); ++count) {
      const BallVelocity end =
          held_by(settings_, contacts,
                  {velocity_.linear - upwards * (settings_.gravity * time), velocity_.rim});
      const Vector mean = (velocity_.linear + end.linear) / 2;
      const std::optional<BallPath::Stop> stop = path_.advance(mean * time, time);
      contacts.remove_if([&](const BallContact& contact) {
        const double gap =
            dot(mean - contact.velocity, contact.normal) * time * (stop ? stop->fraction : 1);
        return gap > arithmetic_rounding * settings_.radius;
      });
      if (!stop) {
        velocity_ = end;
        is_steady = velocity_ == start;
        break;
      }
      velocity_ = {velocity_.linear + (end.linear - velocity_.linear) * stop->fraction,
                   velocity_.rim + (end.rim - velocity_.rim) * stop->fraction};
      time *= 1 - stop->fraction;
      meet(stop->contact, contacts);
      has_touched = true;
      is_driven |= stop->contact.velocity != Vector{};
    }
    phase_ = phase_on(contacts, is_steady);
    if (has_touched && !is_driven && path_.rescues() == rescues) {
      limit_energy(start.kinetic_energy() - settings_.gravity * (path_.position().z - height));
    }
  }

  void meet(const BallContact& contact, BallContacts& contacts) {
    const double speed = dot(contact.velocity - velocity_.linear, contact.normal);
    if (speed > impact_speed_ || reported_.normal == Vector{}) {
      impact_speed_ = std::max(speed, 0.0);
      reported_ = contact;
    }
    // A hop of under two slices cannot be seen, and there would be no end of them.
    if (speed * settings_.restitution > settings_.gravity * longest_slice) {
      velocity_ = after_bounce(settings_, contact, velocity_);
      bounced_ = true;
      contacts.shrink_to(0);
    } else {
      contacts.add(contact);
      velocity_ = held_by(settings_, contacts, velocity_);
    }
  }

  BallPhase phase_on(const BallContacts& contacts, bool is_steady) const {
    const bool lies_still =
        is_steady && velocity_.rim == Vector{} &&
        std::any_of(contacts.begin(), contacts.end(), [&](const BallContact& contact) {
          return contact.velocity == velocity_.linear;
        });
    return lies_still         ? BallPhase::resting
           : contacts.empty() ? BallPhase::flying
                              : BallPhase::rolling;
  }

  /// Straight slices only approximate a path that stops or turns, and must not err upwards.
  void limit_energy(double most) {
    const double energy = velocity_.kinetic_energy();
    if (energy > std::max(most, 0.0)) {
      const double scale = std::sqrt(std::max(most, 0.0) / energy);
      velocity_ = {velocity_.linear * scale, velocity_.rim * scale};
    }
  }

  const BallSettings& settings_;
  UpAxis up_;
  bool has_moving_props_;
  BallPath path_;
  BallVelocity velocity_;
  BallPhase phase_ = BallPhase::flying;
  bool bounced_ = false;
  double impact_speed_ = 0;
  BallContact reported_;
};

/// For settings and a time step that have passed.
BallState step(const Terrain& terrain, const BallSettings& settings, BallState state, double dt,
               const Props* props) {
  if (!fault_in(state).empty()) {
    state.status = Status::invalid;
    return state;
  }
  const BallStep taken(terrain, settings, state, dt, props);
  if (taken.status() == Status::ok) {
    const BallPhase last = state.phase;
    state = taken.result();
    state.phase = dt > 0 ? state.phase : last;
  } else if (taken.status() == Status::not_loaded) {
    state.bounced = false;
    state.impact_speed = 0;
  }
  state.status = taken.status();
  return state;
}

}  // namespace
}  // namespace detail

std::string_view name_of(BallPhase phase) noexcept {
  switch (phase) {
    case BallPhase::rolling:
      return "rolling";
    case BallPhase::resting:
      return "resting";
    case BallPhase::flying:
      break;
  }
  return "flying";
}

BallState move_ball(const Terrain& terrain, const BallSettings& settings, const BallState& state,
                    double dt, const Props* props) noexcept {
  if (!detail::fault_in(terrain.grid(), settings, dt, props).empty()) {
    BallState refused = state;
    refused.status = Status::invalid;
    return refused;
  }
  return detail::step(terrain, settings, state, dt, props);
}

BatchResult move_balls(const Terrain& terrain, const BallSettings& settings,
                       Strided<BallState> states, double dt, const Props* props) noexcept {
  if (const std::string_view fault = detail::fault_in(terrain.grid(), settings, dt, props);
      !fault.empty()) {
    return BatchError{fault};
  }
  std::size_t misses = 0;
  for (std::size_t index = 0; index < states.size(); ++index) {
    states[index] = detail::step(terrain, settings, states[index], dt, props);
    misses += states[index].status == Status::ok ? 0 : 1;
  }
  return misses;
}

std::string_view why_ball_is_invalid(const Terrain& terrain, const BallSettings& settings,
                                     const BallState& state, double dt,
                                     const Props* props) noexcept {
  std::string_view fault = detail::fault_in(terrain.grid(), settings, dt, props);
  if (fault.empty()) {
    fault = detail::fault_in(state);
  }
  if (fault.empty() && move_ball(terrain, settings, state, dt, props).status == Status::invalid) {
    fault = "the ball goes beyond the range of a cast";
  }
  return fault;
}

}  // namespace terrain
