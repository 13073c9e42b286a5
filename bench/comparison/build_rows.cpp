// The time to build a terrain from samples, and the memory that it takes.
#include <optional>

#include "comparison/scenes.hpp"

namespace terrain::bench {
namespace {

/// Times `build(input)`, but neither the making of the input nor the release of the result.
template <class Input, class Build>
Entrant builder(const char* name, const Lazy<Input>& input, Build build) {
  return {name, [=] {
            const Input& ready = *input;
            const auto built = std::make_shared<std::optional<decltype(build(ready))>>();
            return Runner{.run = [=, &ready](std::size_t) { built->emplace(build(ready)); },
                          .reset = [=] { built->reset(); }};
          }};
}

template <class Ground>
Entrant bytes_per_sample(const char* name, const Scene& scene, const Lazy<Ground>& ground) {
  const auto figure = [&scene, ground] {
    return static_cast<double>(ground->memory_bytes()) /
           static_cast<double>(scene.map->samples.size());
  };
  return {name, [=] { return Runner{.figure = figure}; }};
}

const Registration build_rows([](Rows& rows) {
  const Scene& scene = cold_scene();
  const Entrant jolt =
      builder("Jolt", scene.square_map, [](const SquareMap& map) { return JoltGround(map); });
  const Entrant integers = builder("u16", scene.map, [](const generator::Heightmap& map) {
    return value_or_throw(Terrain::from_samples(map.layout, map.samples));
  });
  const Entrant floats = builder("f32", scene.square_map, [](const SquareMap& map) {
    const Layout layout{.columns = map.size, .rows = map.size};
    return value_or_throw(Terrain::from_samples(layout, map.heights));
  });
  for (const Entrant& ours : {integers, floats}) {
    rows.push_back(
        {.work = "build", .scene = scene.name, .ours = ours, .peers = {jolt}, .target = 50});
  }
  rows.push_back({.work = "memory-per-sample",
                  .scene = scene.name,
                  .ours = bytes_per_sample("u16", scene, scene.ours.front().terrain),
                  .peers = {bytes_per_sample("Jolt", scene, scene.jolt)},
                  .limit = 2.7,
                  .unit = "B"});
});

}  // namespace
}  // namespace terrain::bench
