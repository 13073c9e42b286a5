#include "work/walkers.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>

#include "generator/random.hpp"
#include "terrain/proximity.hpp"

namespace terrain::bench {
namespace {

constexpr CharacterSettings settings;
constexpr float walking_speed = 5;

Vec3 random_velocity(generator::Random& random, UpAxis up) {
  const auto angle = static_cast<float>(random.uniform(0, 2 * std::numbers::pi));
  const float x = walking_speed * std::cos(angle);
  const float y = walking_speed * std::sin(angle);
  return up == UpAxis::z ? Vec3(x, y, 0) : Vec3(x, 0, y);
}

float height_over_ground(const Terrain& terrain, const Vec3d& position) {
  const bool is_z_up = terrain.layout().up == UpAxis::z;
  const Answer<Surface> rest =
      rest_at(terrain, position.x(), is_z_up ? position.y() : position.z(), settings.radius);
  return rest ? static_cast<float>(is_z_up ? position.z() : position.y()) - rest->height
              : no_answer;
}

}  // namespace

Crowd::Crowd(const Terrain& terrain, std::size_t count) {
  generator::Random random(1);
  const Extent extent = terrain.extent();
  const double margin = std::min(40.0, (extent.max_x - extent.min_x) / 4);
  while (starts.size() < count) {
    const double x = random.uniform(extent.min_x + margin, extent.max_x - margin);
    const double y = random.uniform(extent.min_y + margin, extent.max_y - margin);
    if (const Answer<CharacterState> state = place_character(terrain, settings, x, y)) {
      starts.push_back(*state);
      for (std::size_t side = 0; side < 2; ++side) {
        const Vec3 velocity = random_velocity(random, terrain.layout().up);
        sides[side].push_back({.velocity = velocity});
        sides[side + 2].push_back({.velocity = -velocity});
      }
    }
  }
}

Chase::Chase(const Terrain& terrain) {
  constexpr int ticks = 900;
  constexpr int kept_tick = 8;
  const Crowd crowd(terrain, 1000);
  std::vector<CharacterState> states = crowd.starts;
  for (int tick = 0; tick < ticks; ++tick) {
    for (std::size_t chaser = 0; chaser < states.size(); ++chaser) {
      const CharacterState before = states[chaser];
      Vec3d way = crowd.starts[(chaser + 1) % states.size()].position - before.position;
      way[terrain.layout().up == UpAxis::z ? 2 : 1] = 0;
      const CharacterInput input = {.velocity = (way.normalized() * walking_speed).cast<float>()};
      states[chaser] = move_character(terrain, settings, before, input, tick_seconds);
      if (tick % kept_tick == 0 && before.stance == Stance::grounded) {
        (states[chaser].blocked ? blocked : free).push_back({before, input});
      }
    }
  }
}

Runner replay_runner(const Terrain& terrain, const std::shared_ptr<const Chase>& chase,
                     bool blocked) {
  const std::span<const Chase::Step> steps = blocked ? chase->blocked : chase->free;
  const auto run = [=, &terrain, kept = chase](std::size_t first) {
    for (const Chase::Step& step : steps.subspan(first, walkers_per_chunk)) {
      static_cast<void>(move_character(terrain, settings, step.state, step.input, tick_seconds));
    }
  };
  // As many of each kind, so that both have the same share of the caches.
  const std::size_t pool = std::min(chase->blocked.size(), chase->free.size());
  return {.pool = pool - pool % walkers_per_chunk, .chunk = walkers_per_chunk, .run = run};
}

Runner crowd_runner(const Terrain& terrain, const std::shared_ptr<const Crowd>& crowd,
                    std::function<void(std::size_t, std::span<const CharacterInput>)> step,
                    std::function<Vec3d(std::size_t)> position_of) {
  struct Progress {
    std::size_t tick = 0;
    std::size_t first = 0;
  };
  const auto progress = std::make_shared<Progress>();
  const auto run = [=, step = std::move(step)](std::size_t first) {
    *progress = {progress->tick + (first == 0 ? 1 : 0), first};
    step(first, std::span(crowd->inputs_at(progress->tick)).subspan(first, walkers_per_chunk));
  };
  const auto outcome = [=, &terrain, position_of = std::move(position_of)](std::size_t index) {
    return Outcome{height_over_ground(terrain, position_of(progress->first + index))};
  };
  return {.pool = crowd->starts.size(), .chunk = walkers_per_chunk, .run = run, .outcome = outcome};
}

Runner walker_runner(const Terrain& terrain, const std::shared_ptr<const Crowd>& crowd, Calls calls,
                     const Environment& environment) {
  const auto states = std::make_shared<std::vector<CharacterState>>(crowd->starts);
  const auto step = [=, &terrain](std::size_t first, std::span<const CharacterInput> inputs) {
    const std::span chunk = std::span(*states).subspan(first, inputs.size());
    if (calls == Calls::crowd) {
      static_cast<void>(
          move_characters(terrain, settings, chunk, inputs, tick_seconds, environment));
      return;
    }
    for (std::size_t index = 0; index < chunk.size(); ++index) {
      chunk[index] =
          move_character(terrain, settings, chunk[index], inputs[index], tick_seconds, environment);
    }
  };
  return crowd_runner(terrain, crowd, step,
                      [=](std::size_t walker) { return (*states)[walker].position; });
}

Runner slowest_step_runner(const std::shared_ptr<const Crowd>& crowd,
                           std::function<void(std::size_t, const CharacterInput&)> step) {
  const auto figure = [crowd, step = std::move(step), tick = std::size_t{0}]() mutable {
    using Clock = std::chrono::steady_clock;
    constexpr std::size_t least_steps = 60'000;
    std::vector<std::chrono::duration<double, std::nano>> times;
    times.reserve(least_steps + crowd->starts.size());
    for (; times.size() < least_steps; ++tick) {
      const std::vector<CharacterInput>& inputs = crowd->inputs_at(tick);
      for (std::size_t walker = 0; walker < inputs.size(); ++walker) {
        const Clock::time_point start = Clock::now();
        step(walker, inputs[walker]);
        times.emplace_back(Clock::now() - start);
      }
    }
    const auto rank = times.end() - std::ssize(times) / 1000;
    std::nth_element(times.begin(), rank, times.end());
    return rank->count();
  };
  return {.figure = figure};
}

Runner slowest_step_runner(const Terrain& terrain, const std::shared_ptr<const Crowd>& crowd) {
  const auto states = std::make_shared<std::vector<CharacterState>>(crowd->starts);
  return slowest_step_runner(crowd, [=, &terrain](std::size_t walker, const CharacterInput& input) {
    (*states)[walker] = move_character(terrain, settings, (*states)[walker], input, tick_seconds);
  });
}

}  // namespace terrain::bench
