// A step of the character controller.
#include "comparison/scenes.hpp"
#include "peers/jolt_characters.hpp"
#include "work/walkers.hpp"

namespace terrain::bench {
namespace {

using SharedCrowd = Lazy<std::shared_ptr<const Crowd>>;

/// Between a walker's heights over the ground. Jolt keeps 2 cm clear of it, and hops a little.
constexpr float height_tolerance = 0.1F;

SharedCrowd crowd_on(const Scene& scene, std::size_t count) {
  return SharedCrowd(
      [&scene, count] { return std::make_shared<Crowd>(*scene.ours.front().terrain, count); });
}

JoltCharacters in_jolt(const Scene& scene, const Crowd& crowd) {
  JoltCharacters characters(*scene.jolt, {});
  for (const CharacterState& state : crowd.starts) {
    characters.add(state);
  }
  return characters;
}

Runner jolt_runner(const Scene& scene, const std::shared_ptr<const Crowd>& crowd) {
  JoltCharacters characters = in_jolt(scene, *crowd);
  const auto step = [=](std::size_t first, std::span<const CharacterInput> inputs) mutable {
    for (const CharacterInput& input : inputs) {
      characters.step(first++, input, tick_seconds);
    }
  };
  return crowd_runner(*scene.ours.front().terrain, crowd, step,
                      [=](std::size_t walker) { return characters.state_of(walker).position; });
}

void add_step_rows(Rows& rows, const Scene& scene, std::size_t count) {
  const SharedCrowd crowd = crowd_on(scene, count);
  for (const Stored& stored : scene.ours) {
    for (const Calls calls : {Calls::single, Calls::crowd}) {
      const auto ours = [=, &stored] { return walker_runner(*stored.terrain, *crowd, calls); };
      rows.push_back({.work = "character-" + std::to_string(count),
                      .scene = scene.name,
                      .ours = {stored.name + (calls == Calls::single ? "-single" : "-crowd"), ours},
                      .peers = {{"Jolt", [=, &scene] { return jolt_runner(scene, *crowd); }}},
                      .target = calls == Calls::single ? 25.0 : 70.0,
                      .tolerance = height_tolerance});
    }
  }
}

void add_slowest_step_row(Rows& rows, const Scene& scene, std::size_t count) {
  const SharedCrowd crowd = crowd_on(scene, count);
  const Stored& stored = scene.ours.front();
  const auto jolt = [=, &scene] {
    return slowest_step_runner(
        *crowd, [characters = in_jolt(scene, **crowd)](std::size_t walker,
                                                       const CharacterInput& input) mutable {
          characters.step(walker, input, tick_seconds);
        });
  };
  rows.push_back(
      {.work = "character-p99.9",
       .scene = scene.name,
       .ours = {stored.name, [=, &stored] { return slowest_step_runner(*stored.terrain, *crowd); }},
       .peers = {{"Jolt", jolt}}});
}

/// Chasers head straight for a goal, so most of them end up against steep ground.
void add_pushing_row(Rows& rows, const Scene& scene) {
  const Stored& stored = scene.ours.front();
  const Lazy<std::shared_ptr<const Chase>> chase(
      [&stored] { return std::make_shared<Chase>(*stored.terrain); });
  const auto steps = [=, &stored](bool blocked) {
    return [=, &stored] { return replay_runner(*stored.terrain, *chase, blocked); };
  };
  rows.push_back({.work = "character-pushing",
                  .scene = scene.name,
                  .ours = {stored.name, steps(true)},
                  .peers = {{"a free step", steps(false)}},
                  .target = 0.25});
}

const Registration character_rows([](Rows& rows) {
  for (const Scene& scene : scenes()) {
    // Walkers stay where they are, so it takes this many to outgrow the caches.
    const std::size_t count = scene.is_cold ? 200'000 : 1000;
    add_step_rows(rows, scene, count);
    add_slowest_step_row(rows, scene, count);
    if (!scene.is_cold) {
      add_pushing_row(rows, scene);
    }
  }
  add_step_rows(rows, cold_scene(), 50'000);
});

}  // namespace
}  // namespace terrain::bench
