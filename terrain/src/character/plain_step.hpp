// Most steps are one stride from walkable terrain to walkable terrain, with nothing else going on.
// They take a short path, which keeps the rules of `walk` without its bookkeeping.
#pragma once

#include <hwy/base.h>

#include "character/arguments.hpp"
#include "character/full_step.hpp"
#include "character/stride.hpp"
#include "collision/nearest/rest_height.hpp"

namespace terrain::detail {

inline bool is_inside_borders(const Grid& grid, const Vector& position, double margin) {
  const auto is_inside = [margin](const Axis& axis, double coordinate) {
    return coordinate - axis.origin > margin && axis.to_world(axis.length) - coordinate > margin;
  };
  return is_inside(grid.x, position.x) && is_inside(grid.y, position.y);
}

inline bool is_one_stride(const Grid& grid, const Body& body, const Vector& from, double distance) {
  return distance <= body.stride && is_inside_borders(grid, from, 2 * distance + body.touch);
}

/// Whether the rest at its `first_target` ends the step.
inline bool ends_plain_step(const Body& body, const Vector& from, const Barrier& to,
                            double distance) {
  const double chord = length(to.point - from);
  return body.can_stand_on(to.normal) && !is_too_long(body, chord, distance) &&
         distance - chord <= stride_tolerance * distance;
}

inline double way_of(const CharacterInput& input, UpAxis axis, double dt) {
  return length(horizontal(to_z_up(input.velocity, axis))) * dt;
}

/// One character's step, in two parts around the rest height that a plain step asks for. A crowd
/// finds many of those at once.
class Step {
 public:
  /// What is the same for a whole crowd.
  struct Setting {
    const Grid& grid;
    const Body& body;
    const Environment& environment;
    double dt;
  };

  /// Whether the step may be plain, and so wants the rest of a sphere at `centre`. The caller may
  /// know its company of props, should the step be one stride.
  HWY_INLINE bool begin(const Setting& setting, const CharacterState& state,
                        const CharacterInput& input, const Company* of_props = nullptr) {
    const auto& [grid, body, environment, dt] = setting;
    is_valid_ = fault_in(body, state, input, dt).empty();
    if (!is_valid_) {
      return false;
    }
    const UpAxis axis = grid.layout.up;
    const Vector position = to_z_up(state.position, axis);
    const Vector wanted = horizontal(to_z_up(input.velocity, axis));
    posture_ = posture_of(body, state, axis);
    distance_ = way_of(input, axis, dt);
    company_ = company_of(body, environment, position, distance_, dt,
                          distance_ > body.stride ? nullptr : of_props);
    if (!only_walks_on(state, posture_, input, axis, dt)) {
      settles_first_ = !state.underground;
      target_ = position;
      return false;
    }
    if (company_ != Company::none || to_z_up(state.drift, axis) != Vector{} ||
        !is_one_stride(grid, body, position, distance_)) {
      return false;
    }
    target_ = first_target({position, posture_.normal}, wanted, distance_);
    return true;
  }

  /// Whether it is not plain, and starts with the rest where it is. `centre` is then there.
  bool settles_first() const { return settles_first_; }

  Point<double> centre(const Body& body) const { return target_ + upwards * body.radius; }

  // In these, `next` may be `state`. It is written in place, because copying a fresh one would
  // stall.

  /// Ends the step with that rest, if it is plain after all.
  HWY_INLINE bool end_plainly(const Setting& setting, const CharacterState& state,
                              const CharacterInput& input, const Rest& rest,
                              CharacterState& next) const {
    const UpAxis axis = setting.grid.layout.up;
    const Barrier ground = KnownRest(target_, rest).rest;
    if (!ends_plain_step(setting.body, to_z_up(state.position, axis), ground, distance_)) {
      return false;
    }
    const Vector wanted = horizontal(to_z_up(input.velocity, axis));
    next = {.position = to_state<double>(ground.point, axis),
            .velocity = to_state<float>(on_floor(ground, wanted), axis),
            .ground_normal = to_state<float>(ground.normal, axis),
            .triangle = ground.triangle,
            .material = ground.material,
            .stance = Stance::grounded};
    return true;
  }

  /// Ends any other step. A rest that is known spares it a query.
  void end_in_full(const Setting& setting, const CharacterState& state, const CharacterInput& input,
                   const Rest* rest, CharacterState& next) const {
    std::optional<KnownRest> known;
    if (rest != nullptr) {
      known.emplace(target_, *rest);
      if (!settles_first_ && setting.body.can_stand_on(known->rest.normal) &&
          end_refitted(setting, state, input, known->rest, next)) {
        return;
      }
    }
    const auto& [grid, body, environment, dt] = setting;
    if (!is_valid_) {
      next = unmoved(state, Status::invalid);
    } else if (store_of(environment.props) != nullptr) {
      next = full_step_among_props(grid, body, state, posture_, input, dt, environment, company_,
                                   known);
    } else {
      next = full_step(grid, body, state, posture_, input, dt, environment.water_level, nullptr,
                       company_, known);
    }
  }

  /// Ends a step that may be plain, with a query of its own.
  HWY_INLINE void end_alone(const Setting& setting, const CharacterState& state,
                            const CharacterInput& input, CharacterState& next) const {
    const Answer<Rest> rest = find_rest(setting);
    if (!rest || !end_plainly(setting, state, input, *rest, next)) {
      end_in_full(setting, state, input, rest ? &*rest : nullptr, next);
    }
  }

 private:
  /// Where the slope changes, the first try is too long or too short. Scaled to fit, most are
  /// plain.
  bool end_refitted(const Setting& setting, const CharacterState& state,
                    const CharacterInput& input, const Barrier& first_try,
                    CharacterState& next) const {
    const Vector from = to_z_up(state.position, setting.grid.layout.up);
    const double scale = distance_ / length(first_try.point - from);
    constexpr double least_scale = 0.5;  // Below it there is a ledge, and no mere change of slope.
    if (!(scale >= least_scale && scale <= 1 / least_scale)) {
      return false;
    }
    Step again = *this;
    again.target_ = from + (first_try.point - from) * scale;
    const Answer<Rest> rest = again.find_rest(setting);
    return rest && again.end_plainly(setting, state, input, *rest, next);
  }

  Answer<Rest> find_rest(const Setting& setting) const {
    return rest_on_ground(setting.grid, {centre(setting.body), {}, setting.body.radius},
                          Precision::full);
  }

  Posture posture_;
  Vector target_;
  double distance_ = 0;
  Company company_ = Company::none;
  bool is_valid_ = false;
  bool settles_first_ = false;
};

}  // namespace terrain::detail
