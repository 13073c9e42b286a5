// A full step of the controller: settle, take the input's jump and impulse, then walk and fly in
// turns until the time is used up. A plain step, which most are, skips all that.
#include "terrain/character.hpp"

#include "base/up_axis.hpp"
#include "character/arguments.hpp"
#include "character/company.hpp"
#include "character/drift.hpp"
#include "character/jumping.hpp"
#include "character/plain_step.hpp"
#include "character/swimming.hpp"
#include "collision/nearest/nearest_blocks.hpp"
#include "collision/nearest/rest_height.hpp"
#include "collision/search/prefetch.hpp"

namespace terrain {
namespace detail {
namespace {

/// The state's stance and ground normal, as far as they are fit to go on from.
struct Posture {
  Stance stance = Stance::airborne;
  Vector normal = upwards;
};

/// How far a normal's squared length may be from 1, as after a host has compressed it.
constexpr double normal_slack = 1e-3;
/// The squared sine of 0.6°: more than rounding can have turned a velocity off its floor.
constexpr double least_throw = 1e-4;

inline bool is_on_its_feet(Stance stance) {
  return stance == Stance::grounded || stance == Stance::wading;
}

inline bool is_on_an_obstacle(const CharacterState& state) {
  return state.plane >= 0 || static_cast<bool>(state.prop);
}

inline Posture posture_of(const Body& body, const CharacterState& state, UpAxis axis) {
  const Vector normal = to_z_up(state.ground_normal, axis);
  const bool is_sound = std::abs(dot(normal, normal) - 1) < normal_slack && normal.z > 0;
  if (!is_on_its_feet(state.stance)) {
    return state.stance == Stance::sliding && is_sound ? Posture{Stance::sliding, normal}
                                                       : Posture{};
  }
  const Vector floor = is_sound && body.can_stand_on(normal) ? normal : upwards;
  // A step leaves the velocity along the terrain, so any that leads off it is the caller's.
  const Vector velocity = to_z_up(state.velocity, axis);
  const double lifting = dot(velocity, floor);
  const bool is_thrown = lifting * lifting > least_throw * dot(velocity, velocity) && lifting > 0 &&
                         velocity.z > 0 && !is_on_an_obstacle(state);
  return {is_thrown ? Stance::airborne : Stance::grounded, floor};
}

Motion motion_of(const CharacterState& state, const Posture& posture, const CharacterInput& input,
                 UpAxis axis) {
  const Vector position = to_z_up(state.position, axis);
  return {.position = position,
          .velocity = to_z_up(state.velocity, axis),
          .drift = horizontal(to_z_up(state.drift, axis)),
          .wanted = horizontal(to_z_up(input.velocity, axis)),
          .ground = {{position, posture.normal, state.triangle, -1, state.material}},
          .stance = posture.stance,
          .began_airborne = posture.stance == Stance::airborne,
          .carried = state.carried && posture.stance != Stance::grounded};
}

CharacterState state_of(const Surroundings& world, const Motion& motion, Stance stance,
                        UpAxis axis) {
  const bool has_ground = motion.stance == Stance::grounded || motion.stance == Stance::sliding;
  const Footing ground = has_ground ? motion.ground : Footing{};
  const PropId prop = world.obstacles.prop_of(ground);
  return {.position = to_state<double>(motion.position, axis),
          .velocity = to_state<float>(motion.velocity, axis),
          .drift = to_state<float>(motion.drift, axis),
          .ground_normal = to_state<float>(ground.normal, axis),
          .plane = prop ? -1 : ground.plane,
          .prop = prop,
          .triangle = ground.triangle,
          .material = ground.material,
          .stance = stance,
          .underground = world.is_underground(),
          .carried = motion.carried,
          .status = Status::ok,
          .blocked = motion.blocked,
          .crushed = motion.crushed,
          .landed = motion.landed,
          .landing_speed = static_cast<float>(motion.landing_speed)};
}

/// A step that is refused changes nothing else. One that waits for a tile reports no events.
CharacterState unmoved(CharacterState state, Status status) {
  state.status = status;
  if (status == Status::not_loaded) {
    state.blocked = false;
    state.landed = false;
    state.landing_speed = 0;
  }
  return state;
}

void drop_spent_drift(const Surroundings& world, Motion& motion) {
  const Vector velocity =
      motion.stance == Stance::grounded
          ? flattened(motion.velocity - world.obstacles.velocity_of(motion.ground))
          : horizontal(motion.velocity);
  motion.drift = drift_left_in(velocity, motion.drift, motion.wanted);
}

void jump_and_knock(Surroundings& world, Motion& motion, const Vector& impulse, bool jumps) {
  const double jump_speed = jumps && !motion.crushed ? world.body().settings.jump_speed : 0;
  if (motion.stance == Stance::grounded && (jump_speed > 0 || impulse.z > 0)) {
    jump(world, motion, jump_speed);
  }
  motion.velocity = motion.velocity + impulse;
  motion.drift = motion.drift + horizontal(impulse);
  motion.carried &= horizontal(impulse) == Vector{};
}

/// At least how far it goes in a step, unless something carries or pushes it.
double longest_way(const Body& body, const Motion& motion, const Vector& wish, double dt) {
  const double speed = magnitude(motion.velocity) + magnitude(motion.drift) + magnitude(wish);
  return (speed + body.settings.gravity * dt) * dt + body.deepest_step();
}

void pass_time(Surroundings& world, Motion& motion, const std::optional<Water>& water,
               const Vector& wish, double dt) {
  // No obstacle moves more than a stride at a time.
  const double strides = world.obstacles.fastest() * dt / world.body().stride;
  const int parts = 1 + static_cast<int>(std::min<double>(strides, Motion::most_moves));
  double now = 0;
  for (int part = 1; part <= parts; ++part) {
    const double end = part == parts ? dt : dt * part / parts;
    while (now < end && !motion.is_pinned && motion.moves_left-- > 0 && !world.met_missing_tile()) {
      now =
          water ? water->move(world, motion, wish, now, end) : walk_or_fly(world, motion, now, end);
    }
  }
}

/// A character that only walks on need not check the ground under it first: its stride finds the
/// ground ahead at the expected height only if that is still there.
inline bool only_walks_on(const CharacterState& state, const Posture& posture,
                          const CharacterInput& input, UpAxis axis, double dt) {
  return posture.stance == Stance::grounded && !is_on_an_obstacle(state) && !state.underground &&
         !input.jump && to_z_up(input.impulse, axis) == Vector{} && input.planes.empty() &&
         horizontal(to_z_up(input.velocity, axis)) != Vector{} && dt > 0;
}

/// One that slips off its footing and regains it within a step has been held up, though no stride
/// was deflected. Its velocity is then what it really moved.
void report_hold_up(Motion& motion, const Vector& start, double dt) {
  const Vector moved = motion.position - start;
  if (4 * dot(moved, moved) < dot(motion.velocity, motion.velocity) * dt * dt) {
    motion.velocity = on_floor(motion.ground, flattened(moved) / dt);
    motion.blocked = true;
  }
}

/// Whether obstacles that have passed through a crushed character still leave it no room.
bool is_still_crushed(const Grid& grid, const Body& body, const CharacterState& state,
                      const CharacterInput& input, NearProps* props, Motion motion) {
  Surroundings world(grid, body, {grid, body, input.planes, props, motion.position, true},
                     state.underground);
  settle(world, motion);
  return motion.crushed;
}

/// The water, if there is any. Without it, a swimmer is in the air.
std::optional<Water> enter_water(const Body& body, const std::optional<double>& level, Stance last,
                                 Motion& motion) {
  if (!level) {
    return std::nullopt;
  }
  if (last == Stance::swimming || last == Stance::diving) {
    motion.stance = Stance::swimming;
    motion.began_airborne = false;
  }
  return Water(body.settings, *level);
}

CharacterState full_step(const Grid& grid, const Body& body, const CharacterState& state,
                         const Posture& posture, const CharacterInput& input, double dt,
                         const std::optional<double>& water_level, NearProps* props,
                         Company company, const std::optional<KnownRest>& known) {
  const UpAxis axis = grid.layout.up;
  Motion motion = motion_of(state, posture, input, axis);
  const bool is_crushed =
      state.crushed && is_still_crushed(grid, body, state, input, props, motion);
  Surroundings world(grid, body, {grid, body, input.planes, props, motion.position, is_crushed},
                     state.underground, known);
  const Vector wish = to_z_up(input.velocity, axis);
  const std::optional<Water> water = enter_water(body, water_level, state.stance, motion);
  if (state.crushed) {
    constexpr double escape_time = 0.1;  // Seconds for each radius.
    motion.longest_escape = body.radius * dt / escape_time + body.feel();
  }
  const bool walks_on =
      company != Company::pressing && only_walks_on(state, posture, input, axis, dt);
  if (!walks_on) {
    settle(world, motion);
  }
  if (posture.stance == Stance::grounded && is_on_an_obstacle(state) &&
      motion.stance != Stance::grounded) {
    // Its floor is gone, so only the velocity tells how that was moving.
    motion.drift = horizontal(motion.velocity) - (state.blocked ? Vector{} : motion.wanted);
    motion.carried = true;
  }
  if (water) {
    water->take_hold(world, motion, wish);
  }
  if (motion.drift != Vector{}) {
    drop_spent_drift(world, motion);
  }
  if (!walks_on) {
    jump_and_knock(world, motion, to_z_up(input.impulse, axis), input.jump);
  }
  const Vector start = motion.position;
  const bool stood = motion.stance == Stance::grounded;
  if (props != nullptr || !input.planes.empty()) {
    world.obstacles.find_fastest(start, longest_way(body, motion, wish, dt));
  }
  pass_time(world, motion, water, wish, dt);
  if (stood && motion.stance == Stance::grounded && world.obstacles.fastest() == 0) {
    report_hold_up(motion, start, dt);
  }
  if (!motion.is_confirmed) {
    settle(world, motion);
  }

  if (world.met_missing_tile()) {
    return unmoved(state, Status::not_loaded);
  }
  return motion.moves_left < 0 || world.has_failed()
             ? unmoved(state, Status::invalid)
             : state_of(world, motion,
                        water ? water->stance_of(motion, state.stance) : motion.stance, axis);
}

/// Apart, so that a step on bare ground need not make room for props on its stack.
HWY_NOINLINE CharacterState full_step_among_props(const Grid& grid, const Body& body,
                                                  const CharacterState& state,
                                                  const Posture& posture,
                                                  const CharacterInput& input, double dt,
                                                  const Environment& environment, Company company,
                                                  const std::optional<KnownRest>& known) {
  NearProps props(*store_of(environment.props), dt);
  return full_step(grid, body, state, posture, input, dt, environment.water_level, &props, company,
                   known);
}

HWY_INLINE void prefetch_ground_under(const Grid& grid, const CharacterState& state) {
  const Vector position = to_z_up(state.position, grid.layout.up);
  prefetch_ground(grid, position.x, position.y);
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

  /// Whether the step may be plain, and so wants the rest of a sphere at `centre`.
  HWY_INLINE bool begin(const Setting& setting, const CharacterState& state,
                        const CharacterInput& input) {
    const auto& [grid, body, environment, dt] = setting;
    is_valid_ = fault_in(body, state, input, dt).empty();
    if (!is_valid_) {
      return false;
    }
    const UpAxis axis = grid.layout.up;
    const Vector position = to_z_up(state.position, axis);
    const Vector wanted = horizontal(to_z_up(input.velocity, axis));
    posture_ = posture_of(body, state, axis);
    company_ = company_of(body, environment, position, wanted, dt);
    distance_ = length(wanted) * dt;
    if (company_ != Company::none || !only_walks_on(state, posture_, input, axis, dt) ||
        to_z_up(state.drift, axis) != Vector{} || !is_one_stride(grid, body, position, distance_)) {
      return false;
    }
    target_ = first_target({position, posture_.normal}, wanted, distance_);
    return true;
  }

  Point<double> centre(const Body& body) const { return target_ + upwards * body.radius; }

  // In these, `next` may be `state`. It is written in place, because copying a fresh one would
  // stall.

  /// Ends the step with that rest, if it is plain after all.
  HWY_INLINE bool end_plainly(const Setting& setting, const CharacterState& state,
                              const CharacterInput& input, const Contact& rest,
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
                   const Contact* rest, CharacterState& next) const {
    std::optional<KnownRest> known;
    if (rest != nullptr) {
      known.emplace(target_, *rest);
      if (setting.body.can_stand_on(known->rest.normal) &&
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
    const Answer<Contact> rest = find_rest(setting);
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
    const Answer<Contact> rest = again.find_rest(setting);
    return rest && again.end_plainly(setting, state, input, *rest, next);
  }

  Answer<Contact> find_rest(const Setting& setting) const {
    return rest_on_ground(setting.grid, {centre(setting.body), {}, setting.body.radius},
                          Precision::full);
  }

  Posture posture_;
  Vector target_;
  double distance_ = 0;
  Company company_ = Company::none;
  bool is_valid_ = false;
};

void step_one(const Step::Setting& setting, const CharacterState& state,
              const CharacterInput& input, CharacterState& next) {
  if (Step step; step.begin(setting, state, input)) {
    step.end_alone(setting, state, input, next);
  } else {
    step.end_in_full(setting, state, input, nullptr, next);
  }
}

/// Steps up to a block of characters, from `first` on.
void step_block(const Step::Setting& setting, Strided<CharacterState> states,
                Strided<const CharacterInput> inputs, std::size_t first, std::size_t count) {
  std::array<Step, block_size> steps;
  PointPerQuery<double> centres;
  QuerySet may_be_plain = 0;
  for (std::size_t query = 0; query < count; ++query) {
    const bool wants_rest = steps[query].begin(setting, read_ahead(states, first + query),
                                               read_ahead(inputs, first + query));
    centres.set(query, wants_rest ? steps[query].centre(setting.body) : Point<double>{no_number});
    may_be_plain |= QuerySet{wants_rest} << query;
  }
  BlockContacts found;
  if (std::popcount(may_be_plain) >= int{least_block}) {
    find_rests(setting.grid, centres, count, setting.body.radius, found);
  }

  QuerySet left = first_queries(count);
  for_each_query(found.touching, [&](std::size_t query) {
    CharacterState& state = states[first + query];
    const Contact rest = rest_in_block(setting.grid, centres, found, query);
    left ^= QuerySet{steps[query].end_plainly(setting, state, inputs[first + query], rest, state)}
            << query;
  });
  for_each_query(
      left, [&](std::size_t query) { prefetch_ground_under(setting.grid, states[first + query]); });
  for_each_query(left, [&](std::size_t query) {
    CharacterState& state = states[first + query];
    const CharacterInput& input = inputs[first + query];
    if (has_query(found.touching, query)) {
      const Contact rest = rest_in_block(setting.grid, centres, found, query);
      steps[query].end_in_full(setting, state, input, &rest, state);
    } else if (has_query(may_be_plain, query)) {
      steps[query].end_alone(setting, state, input, state);
    } else {
      steps[query].end_in_full(setting, state, input, nullptr, state);
    }
  });
}

}  // namespace
}  // namespace detail

std::string_view name_of(Stance stance) noexcept {
  switch (stance) {
    case Stance::grounded:
      return "grounded";
    case Stance::sliding:
      return "sliding";
    case Stance::wading:
      return "wading";
    case Stance::swimming:
      return "swimming";
    case Stance::diving:
      return "diving";
    case Stance::airborne:
      break;
  }
  return "airborne";
}

Answer<CharacterState> place_character(const Terrain& terrain, const CharacterSettings& settings,
                                       double x, double y,
                                       const Environment& environment) noexcept {
  const detail::Grid& grid = terrain.grid();
  if (!detail::fault_in(grid, settings, 0, environment).empty()) {
    return Status::invalid;
  }
  if (const Answer<float> height = detail::height_under(grid, x, y, detail::Precision::full);
      !height) {
    return height.status();
  }
  const Answer<detail::Contact> rest =
      detail::rest_on_ground(grid, {{x, y, 0}, {}, settings.radius}, detail::Precision::full);
  if (!rest) {
    return rest.status();
  }
  CharacterState state;
  state.position = detail::to_world<double>(detail::Vector{x, y, rest->measure}, grid.layout.up);
  state = move_character(terrain, settings, state, {}, 0, environment);
  return state.status == Status::ok ? Answer<CharacterState>(state) : state.status;
}

CharacterState move_character(const Terrain& terrain, const CharacterSettings& settings,
                              const CharacterState& state, const CharacterInput& input, double dt,
                              const Environment& environment) noexcept {
  const detail::Grid& grid = terrain.grid();
  detail::prefetch_ground_under(grid, state);  // The step has work to do while it arrives.
  if (!detail::fault_in(grid, settings, dt, environment).empty()) {
    return detail::unmoved(state, Status::invalid);
  }
  CharacterState next;
  const detail::Body body(grid, settings, environment);
  detail::step_one({grid, body, environment, dt}, state, input, next);
  return next;
}

BatchResult move_characters(const Terrain& terrain, const CharacterSettings& settings,
                            Strided<CharacterState> states, Strided<const CharacterInput> inputs,
                            double dt, const Environment& environment) noexcept {
  const detail::Grid& grid = terrain.grid();
  if (states.size() != inputs.size()) {
    return BatchError{"the views of a batch have unequal lengths"};
  }
  if (const std::string_view fault = detail::fault_in(grid, settings, dt, environment);
      !fault.empty()) {
    return BatchError{fault};
  }
  const detail::Body body(grid, settings, environment);
  const detail::Step::Setting setting = {grid, body, environment, dt};
  std::size_t misses = 0;
  for (std::size_t first = 0; first < states.size(); first += detail::block_size) {
    const std::size_t count = std::min(detail::block_size, states.size() - first);
    const bool is_block = count >= detail::least_block;
    if (is_block) {
      detail::step_block(setting, states, inputs, first, count);
    }
    for (std::size_t index = first; index < first + count; ++index) {
      if (!is_block) {
        detail::step_one(setting, states[index], inputs[index], states[index]);
      }
      misses += states[index].status == Status::ok ? 0 : 1;
    }
  }
  return misses;
}

std::string_view why_invalid(const Terrain& terrain, const CharacterSettings& settings,
                             const CharacterState& state, const CharacterInput& input, double dt,
                             const Environment& environment) noexcept {
  std::string_view fault = detail::fault_in(terrain.grid(), settings, dt, environment);
  if (fault.empty()) {
    fault = detail::fault_in({terrain.grid(), settings, environment}, state, input, dt);
  }
  if (fault.empty() &&
      move_character(terrain, settings, state, input, dt, environment).status == Status::invalid) {
    fault = "the character goes too far, or meets too much, in one step; take shorter steps";
  }
  return fault;
}

}  // namespace terrain
