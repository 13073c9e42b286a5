// Steering and stepping a crowd, whose four streams cross on their way to the map's corners.
#include <chrono>
#include <set>

#include "comparison/scenes.hpp"
#include "generator/random.hpp"
#include "peers/detour_crowd.hpp"
#include "terrain/crowd.hpp"
#include "terrain/surface.hpp"

namespace terrain::bench {
namespace {

constexpr std::size_t walkers = 10'000;
constexpr float speed = 3;
constexpr float tick = 1.0F / 60;

struct March {
  /// They start within a square of this width, no two in one cell of a grid that keeps them apart.
  March(const Terrain& terrain, double width)
      : ground(*WalkableGround::build(terrain, {})), middle(terrain.extent().max_x / 2) {
    for (const double x : {0.1, 1.9}) {
      for (const double y : {0.1, 1.9}) {
        const Vec3d goal = *nearest_standing_place(ground, Vec3d(x * middle, y * middle, 0), 50);
        fields.push_back(*FlowField::build(ground, *standing_place(ground, goal)));
      }
    }
    constexpr double pitch = 0.75;
    generator::Random random(1);
    std::set<std::pair<double, double>> taken;
    while (starts.size() < walkers) {
      const double x = middle + pitch * std::round(random.uniform(-0.5, 0.5) * width / pitch);
      const double y = middle + pitch * std::round(random.uniform(-0.5, 0.5) * width / pitch);
      if (is_open_ground(ground, Vec3d(x, y, 0)) &&
          field_of(starts.size()).step_at(Vec3d(x, y, 0)) && taken.emplace(x, y).second) {
        starts.push_back(*place_character(terrain, {}, x, y));
      }
    }
  }

  const FlowField& field_of(std::size_t walker) const { return fields[walker % fields.size()]; }

  WalkableGround ground;
  double middle;
  std::vector<FlowField> fields;
  std::vector<CharacterState> starts;
};

/// A crowd changes as it walks, so every contestant is timed on the same ticks: each figure is of
/// the next half second, after one in which all get going.
Runner ticking(const std::function<void()>& step) {
  constexpr int ticks = 30;
  const auto figure = [=] {
    const auto start = std::chrono::steady_clock::now();
    for (int count = 0; count < ticks; ++count) {
      step();
    }
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    return time.count() / ticks / walkers;
  };
  figure();
  return {.run = {}, .figure = figure};
}

Runner our_runner(const March& march) {
  std::vector<CrowdMember> members;
  for (std::size_t walker = 0; walker < walkers; ++walker) {
    members.push_back({.field = &march.field_of(walker), .speed = speed});
  }
  const auto steering =
      std::make_shared<CrowdSteering>(*CrowdSteering::make(march.ground, walkers));
  return ticking([steering, members, states = march.starts]() mutable {
    if (const BatchResult lost = steering->step(states, members, tick); !lost || *lost > 0) {
      throw std::runtime_error("a member of the crowd is lost");
    }
  });
}

Runner detour_runner(const March& march, const RecastGround& mesh, bool avoids) {
  DetourCrowd crowd(mesh, {}, walkers, avoids);
  for (std::size_t walker = 0; walker < walkers; ++walker) {
    crowd.add(march.starts[walker].position, march.field_of(walker).goal(), speed);
  }
  return ticking([crowd]() mutable { crowd.step(tick); });
}

const Registration crowd_rows([](Rows& rows) {
  const Scene& scene = scenes().front();
  const Stored& stored = scene.ours.front();
  const Lazy<RecastGround> mesh([&scene] { return RecastGround(*scene.square_map, {}); });
  for (const auto& [work, width] : {std::pair("steering-spread", 250), {"steering-dense", 120}}) {
    const Lazy<std::shared_ptr<const March>> march(
        [&stored, side = width] { return std::make_shared<March>(*stored.terrain, side); });
    for (const bool avoids : {true, false}) {
      rows.push_back({.work = work,
                      .scene = scene.name,
                      .ours = {stored.name, [=] { return our_runner(**march); }},
                      .peers = {{avoids ? "DetourCrowd" : "DetourCrowd, no avoidance",
                                 [=] { return detour_runner(**march, *mesh, avoids); }}},
                      .target = avoids ? 10.0 : 0});
    }
  }
});

}  // namespace
}  // namespace terrain::bench
