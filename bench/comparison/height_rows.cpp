// Heights and normals, one by one and in batches.
#include "comparison/scenes.hpp"
#include "peers/plain_code.hpp"
#include "work/runners.hpp"

namespace terrain::bench {
namespace {

constexpr float jolt_tolerance = 0.03F;
constexpr Target batch_target{50, 35};

/// A batch whose arrays, 24 MB, stream through the caches.
constexpr std::size_t streamed_points = 1 << 20;

Lazy<Points<float>> points_on(const Scene& scene, std::size_t fewest = 1 << 18) {
  // A cold pool has to touch more memory than any cache holds.
  const std::size_t count = scene.is_cold ? 1 << 21 : fewest;
  return Lazy([&scene, count] {
    return make_points<float>(*scene.ours.front().terrain, scene.spread, count);
  });
}

/// `make(layout, samples)`, on the scene's samples of the stored type.
template <class Make>
Entrant on_samples(const std::string& name, const Scene& scene, const Stored& stored, Make make) {
  return {name + "-" + stored.name, [&scene, &stored, make] {
            return stored.type == SampleType::f32
                       ? make(scene.map->float_layout(), scene.square_map->heights)
                       : make(scene.map->layout, scene.map->samples);
          }};
}

void add_height_rows(Rows& rows, const Scene& scene) {
  const Lazy<Points<float>> points = points_on(scene);
  for (const Stored& stored : scene.ours) {
    const auto ours = [=] { return height_runner(*stored.terrain, *points, single_calls); };
    const auto by_hand = [=](const Layout& layout, const auto& samples) {
      return hand_written_runner(layout, samples, *points);
    };
    rows.push_back({.work = "height",
                    .scene = scene.name,
                    .ours = {stored.name + "-single", ours},
                    .peers = {on_samples("by-hand", scene, stored, by_hand)},
                    .target = Target{2.5, 1.1}.on(scene),
                    .tolerance = 1e-3F});
  }
}

void add_surface_rows(Rows& rows, const Scene& scene) {
  const Lazy<Points<float>> points = points_on(scene);
  const Entrant jolt{"Jolt", [&scene, points] { return scene.jolt->surface_runner(*points); }};
  const auto add = [&](const Entrant& ours, const Entrant& peer, double target, float tolerance) {
    rows.push_back({.work = "surface",
                    .scene = scene.name,
                    .ours = ours,
                    .peers = {peer},
                    .target = target,
                    .tolerance = tolerance});
  };
  for (const Stored& stored : scene.ours) {
    const auto ours = [&](const char* form, std::size_t batch) {
      return Entrant{stored.name + form,
                     [=] { return surface_runner(*stored.terrain, *points, batch); }};
    };
    const Entrant batch = ours("-batch", points_per_chunk);
    add(ours("-single", single_calls), jolt, Target{12, 5}.on(scene), jolt_tolerance);
    add(batch, jolt, batch_target.on(scene), jolt_tolerance);
    if (scene.is_cold) {
      const auto loads = [=](const Layout& layout, const auto& samples) {
        return bare_loads_runner(layout, samples, *points);
      };
      add(batch, on_samples("bare-loads", scene, stored, loads), 0.5, 0);
    }
  }
}

/// Apart from the rows above, whose data such a batch would push out of the caches.
void add_streamed_rows(Rows& rows, const Scene& scene) {
  if (scene.spread != Spread::uniform) {
    return;
  }
  const Lazy<Points<float>> points = points_on(scene, streamed_points);
  for (const Stored& stored : scene.ours) {
    const auto ours = [=] { return surface_runner(*stored.terrain, *points, streamed_points); };
    rows.push_back(
        {.work = "surface-million",
         .scene = scene.name,
         .ours = {stored.name + "-batch", ours},
         .peers = {{"Jolt", [&scene, points] { return scene.jolt->surface_runner(*points); }}},
         .target = batch_target.on(scene),
         .tolerance = jolt_tolerance});
  }
}

const Registration height_rows([](Rows& rows) {
  for (const auto add : {add_height_rows, add_surface_rows, add_streamed_rows}) {
    for (const Scene& scene : scenes()) {
      add(rows, scene);
    }
  }
});

}  // namespace
}  // namespace terrain::bench
