// The interface of the controller, for one character and for a crowd.
#include "terrain/character.hpp"

#include "base/batch_errors.hpp"
#include "character/plain_step.hpp"
#include "collision/nearest/nearest_blocks.hpp"
#include "collision/search/prefetch.hpp"

namespace terrain {
namespace detail {
namespace {

HWY_INLINE void prefetch_ground_under(const Grid& grid, const CharacterState& state) {
  const Vector position = to_z_up(state.position, grid.layout.up);
  prefetch_ground(grid, position.x, position.y);
}

void step_one(const Step::Setting& setting, const CharacterState& state,
              const CharacterInput& input, CharacterState& next) {
  if (Step step; step.begin(setting, state, input)) {
    step.end_alone(setting, state, input, next);
  } else {
    step.end_in_full(setting, state, input, nullptr, next);
  }
}

/// Of a block's characters. False if they are not known.
bool find_companies(const Step::Setting& setting, Strided<CharacterState> states,
                    Strided<const CharacterInput> inputs, std::size_t first,
                    std::span<Company> companies) {
  const PropStore* const props = store_of(setting.environment.props);
  if (props == nullptr) {
    return false;
  }
  const UpAxis up = setting.grid.layout.up;
  std::array<Vector, block_size> places;
  std::array<double, block_size> ways;
  for (std::size_t query = 0; query < companies.size(); ++query) {
    places[query] = to_z_up(states[first + query].position, up);
    ways[query] = way_of(inputs[first + query], up, setting.dt);
  }
  return find_company_of_props(setting.body, *props, std::span(places).first(companies.size()),
                               ways, setting.dt, companies);
}

/// Steps up to a block of characters, from `first` on.
void step_block(const Step::Setting& setting, Strided<CharacterState> states,
                Strided<const CharacterInput> inputs, std::size_t first, std::size_t count) {
  std::array<Company, block_size> companies = {};
  const bool are_known =
      find_companies(setting, states, inputs, first, std::span(companies).first(count));
  std::array<Step, block_size> steps;
  PointPerQuery<double> centres;
  QuerySet may_be_plain = 0;
  int rests_wanted = 0;
  for (std::size_t query = 0; query < count; ++query) {
    Step& step = steps[query];
    const bool looks_plain =
        step.begin(setting, read_ahead(states, first + query), read_ahead(inputs, first + query),
                   are_known ? &companies[query] : nullptr);
    const bool wants_rest = looks_plain || step.settles_first();
    centres.set(query, wants_rest ? step.centre(setting.body) : Point<double>{no_number});
    may_be_plain |= QuerySet{looks_plain} << query;
    rests_wanted += wants_rest ? 1 : 0;
  }
  BlockContacts found;
  if (rests_wanted >= int{least_block}) {
    find_rests(setting.grid, centres, count, setting.body.radius, found);
  }

  QuerySet left = first_queries(count);
  for_each_query(found.touching & may_be_plain, [&](std::size_t query) {
    CharacterState& state = states[first + query];
    const Rest rest = rest_in_block(setting.grid, centres, found, query);
    left ^= QuerySet{steps[query].end_plainly(setting, state, inputs[first + query], rest, state)}
            << query;
  });
  for_each_query(
      left, [&](std::size_t query) { prefetch_ground_under(setting.grid, states[first + query]); });
  for_each_query(left, [&](std::size_t query) {
    CharacterState& state = states[first + query];
    const CharacterInput& input = inputs[first + query];
    if (has_query(found.touching, query)) {
      const Rest rest = rest_in_block(setting.grid, centres, found, query);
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
  const Answer<detail::Rest> rest =
      detail::rest_on_ground(grid, {{x, y, 0}, {}, settings.radius}, detail::Precision::full);
  if (!rest) {
    return rest.status();
  }
  CharacterState state;
  state.position = detail::to_world<double>(detail::Vector{x, y, rest->height}, grid.layout.up);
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
    return detail::unequal_lengths;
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
