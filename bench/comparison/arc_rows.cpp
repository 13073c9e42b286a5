// Arcs beside straight casts between the same two places, and scans beside the batches under them.
#include <cmath>

#include "comparison/scenes.hpp"
#include "terrain/arcs.hpp"
#include "terrain/scans.hpp"

namespace terrain::bench {
namespace {

using Probes = Lazy<std::vector<Probe<float>>>;

constexpr std::size_t batch = 256;

/// With a duration of 1, the arc rises over its chord by an eighth of the gravity.
void add_arcs(Rows& rows, const char* work, const Scene& scene, const Probing& probing, double arch,
              double target) {
  const Lazy<Terrain>& terrain = scene.ours.front().terrain;
  const Probes probes([=, &scene] {
    return make_probes<float>(*terrain, probing, scene.spread, scene.is_cold ? 1 << 19 : 1 << 16);
  });
  const ArcOptions flight = {8 * arch, probing.radius};
  const auto entrant = [=](const char* name, auto cast) {
    return Entrant{name, [=] {
                     return query_runner(
                         probes->size(), batch,
                         [&ground = *terrain, &all = *probes, cast](std::size_t index) {
                           return cast(ground, all[index]);
                         },
                         [](const auto& /*hit*/, std::size_t /*index*/) { return Outcome{}; });
                   }};
  };
  const auto thrown = [=](const Terrain& ground, const Probe<float>& probe) {
    return cast_arc(ground, probe.from,
                    {probe.delta.x(), probe.delta.y(), probe.delta.z() + 4 * arch}, 1, flight);
  };
  const auto straight = [=](const Terrain& ground, const Probe<float>& probe) {
    return flight.radius > 0 ? cast_sphere(ground, probe.from, flight.radius, probe.delta)
                             : raycast(ground, probe.from, probe.delta);
  };
  rows.push_back({.work = work,
                  .scene = scene.name,
                  .ours = entrant("arc", thrown),
                  .peers = {entrant("straight", straight)},
                  .target = target});
}

/// A robot's 17×11 heights, 0.1 m apart.
void add_height_scans(Rows& rows, const Scene& scene) {
  constexpr std::size_t points = std::size_t{17} * 11;
  constexpr std::size_t robots = 4096;
  const Lazy<Terrain>& terrain = scene.ours.front().terrain;
  const auto prepare = [=, &scene](bool in_one_call) {
    const Points<double> places = make_points<double>(*terrain, scene.spread, robots);
    std::vector<Pose> poses(robots);
    for (std::size_t index = 0; index < robots; ++index) {
      const auto half_turn = static_cast<float>(index);
      poses[index] = {{places.xs[index], places.ys[index], 0},
                      {0, 0, std::sin(half_turn), std::cos(half_turn)}};
    }
    std::vector<Vec3> pattern(points);
    for (int index = 0; index < std::ssize(pattern); ++index) {
      const auto [row, column] = std::div(index, 17);
      pattern[index] = Vec3d(0.1 * (column - 8), 0.1 * (row - 5), 0).cast<float>();
    }
    const auto heights = std::make_shared<std::vector<float>>(robots * points);
    const auto by_hand = [=, &ground = *terrain] {
      float* height = heights->data();
      for (const Pose& pose : poses) {
        const double sine = 2.0 * pose.rotation.z * pose.rotation.w;
        const double cosine = 1 - 2.0 * pose.rotation.z * pose.rotation.z;
        for (const Vec3& point : pattern) {
          *height++ = height_at(ground, pose.position.x() + cosine * point.x() - sine * point.y(),
                                pose.position.y() + sine * point.x() + cosine * point.y())
                          .value_or_nan();
        }
      }
    };
    return Runner{.pool = heights->size(),
                  .chunk = heights->size(),
                  .run =
                      [=, &ground = *terrain](std::size_t /*first*/) {
                        in_one_call
                            ? static_cast<void>(scan_heights(ground, poses, pattern, *heights))
                            : by_hand();
                      },
                  .outcome = [=](std::size_t index) { return Outcome{(*heights)[index]}; }};
  };
  rows.push_back({.work = "scan-heights",
                  .scene = scene.name,
                  .ours = {"scan", [=] { return prepare(true); }},
                  .peers = {{"a loop", [=] { return prepare(false); }}},
                  .target = 1,
                  .tolerance = 1e-4F});
}

const Registration arc_rows([](Rows& rows) {
  for (const Scene* const scene : {&scenes()[1], &cold_scene()}) {
    add_arcs(rows, "arc-flat", *scene, sight_line, 0.5, 0.5);
    add_arcs(rows, "arc-shell", *scene, grazing_ray, 50, 0.5);
    add_arcs(rows, "arc-sphere", *scene, long_sweep, 5, 0);
    add_height_scans(rows, *scene);
  }
});

}  // namespace
}  // namespace terrain::bench
