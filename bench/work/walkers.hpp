// A seeded crowd that runs about a terrain at 5 m/s, in ticks of 60 Hz.
#pragma once

#include <array>
#include <vector>

#include "harness/row.hpp"
#include "terrain/character.hpp"

namespace terrain::bench {

constexpr double tick_seconds = 1.0 / 60;
constexpr std::size_t walkers_per_chunk = 250;

/// Each walker heads along the four sides of a parallelogram in turn, whatever is in its way.
struct Crowd {
  static constexpr std::size_t ticks_per_side = 120;

  /// Walkers start anywhere that is not near a border, steep ground included.
  Crowd(const Terrain& terrain, std::size_t count);

  const std::vector<CharacterInput>& inputs_at(std::size_t tick) const {
    return sides[tick / ticks_per_side % sides.size()];
  }

  std::vector<CharacterState> starts;
  std::array<std::vector<CharacterInput>, 4> sides;
};

/// Steps of walkers that each head straight for a goal, sorted by whether they were blocked.
struct Chase {
  struct Step {
    CharacterState state;
    CharacterInput input;
  };

  explicit Chase(const Terrain& terrain);

  std::vector<Step> blocked;
  std::vector<Step> free;
};

/// Takes one kind of a chase's steps again and again.
Runner replay_runner(const Terrain& terrain, const std::shared_ptr<const Chase>& chase,
                     bool blocked);

/// A runner from `step(first, inputs)`, which moves a chunk of walkers on by a tick. Contestants
/// get through different numbers of ticks, so the answer that they share is a walker's height over
/// the ground, at `position_of(walker)`.
Runner crowd_runner(const Terrain& terrain, const std::shared_ptr<const Crowd>& crowd,
                    std::function<void(std::size_t, std::span<const CharacterInput>)> step,
                    std::function<Vec3d(std::size_t)> position_of);

enum class Calls : std::uint8_t { single, crowd };

Runner walker_runner(const Terrain& terrain, const std::shared_ptr<const Crowd>& crowd, Calls calls,
                     const Environment& environment = {});

/// A runner whose figure is the time that 99.9% of steps stay under, with reading a clock.
/// `step(walker, input)` moves one walker on by a tick.
Runner slowest_step_runner(const std::shared_ptr<const Crowd>& crowd,
                           std::function<void(std::size_t, const CharacterInput&)> step);
Runner slowest_step_runner(const Terrain& terrain, const std::shared_ptr<const Crowd>& crowd);

}  // namespace terrain::bench
