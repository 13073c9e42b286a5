// Characters, casts and balls among 10,000 props, and characters in water, against the same work
// on bare ground.
#include <cmath>
#include <numbers>

#include "comparison/scenes.hpp"
#include "generator/random.hpp"
#include "terrain/ball.hpp"
#include "terrain/prop_casts.hpp"
#include "terrain/surface.hpp"
#include "work/walkers.hpp"

namespace terrain::bench {
namespace {

constexpr std::size_t prop_count = 10'000;
constexpr std::size_t chunk = 250;

using SharedProps = std::shared_ptr<Props>;

Vec3d in_world(const Terrain& terrain, double x, double y, double height) {
  return terrain.layout().up == UpAxis::z ? Vec3d(x, y, height) : Vec3d(x, height, y);
}

Vec3d random_place(const Terrain& terrain, generator::Random& random, double over_ground) {
  const Extent extent = terrain.extent();
  const double x = random.uniform(extent.min_x, extent.max_x);
  const double y = random.uniform(extent.min_y, extent.max_y);
  return in_world(terrain, x, y, *height_at(terrain, x, y) + over_ground);
}

/// Of each twenty: seven trees, five rocks, four crates, three kerbs and a house.
Prop random_prop(const Terrain& terrain, generator::Random& random) {
  const Vec3d place = random_place(terrain, random, 0);
  const auto size = static_cast<float>(random.uniform(0.3, 0.8));
  const int kind = random.below(20);
  if (kind < 12) {
    return kind < 7 ? Prop::cylinder(place, size / 2, 5) : Prop::sphere(place, size);
  }
  const Vec3d half = kind < 16   ? in_world(terrain, size, size, size)
                     : kind < 19 ? in_world(terrain, 2, 0.2, 0.15)
                                 : in_world(terrain, 4, 3, 4);
  const Vec3 turn = in_world(terrain, 0, 0, random.uniform(-1, 1)).cast<float>();
  return Prop::box(place, half.cast<float>(), {turn.x(), turn.y(), turn.z(), 1});
}

SharedProps scatter(const Terrain& terrain) {
  auto props = std::make_shared<Props>(terrain.layout().up);
  generator::Random random(2);
  while (props->size() < prop_count) {
    static_cast<void>(props->add(random_prop(terrain, random)));
  }
  return props;
}

/// Places over the ground, each with a level vector of some length.
struct Shots {
  Shots(const Terrain& terrain, std::size_t count, double length) {
    generator::Random random(3);
    while (places.size() < count) {
      places.push_back(random_place(terrain, random, 1.7));
      const double angle = random.uniform(0, 2 * std::numbers::pi);
      vectors.emplace_back(in_world(terrain, std::cos(angle), std::sin(angle), 0) * length);
    }
  }

  std::vector<Vec3d> places;
  std::vector<Vec3d> vectors;
};

Runner step_runner(const Terrain& terrain, const SharedProps& props, Calls calls,
                   std::optional<double> water_level = std::nullopt) {
  const Runner runner = walker_runner(terrain, std::make_shared<Crowd>(terrain, 1000), calls,
                                      {props.get(), water_level});
  return {.pool = runner.pool, .chunk = runner.chunk, .run = [runner, props](std::size_t first) {
            runner.run(first);
          }};
}

Runner cast_runner(const Terrain& terrain, const SharedProps& props, float radius, double length) {
  const auto shots = std::make_shared<Shots>(terrain, 80 * chunk, length);
  return query_runner(shots->places.size(), chunk, [=, &terrain](std::size_t index) {
    const Vec3d& from = shots->places[index];
    const Vec3d& delta = shots->vectors[index];
    const auto fraction_of = [](const auto& hit) {
      return static_cast<float>(hit.value_or_nan().fraction);
    };
    if (radius == 0) {
      return props ? fraction_of(raycast(terrain, *props, from, delta))
                   : fraction_of(raycast(terrain, from, delta));
    }
    return props ? fraction_of(cast_sphere(terrain, *props, from, radius, delta))
                 : fraction_of(cast_sphere(terrain, from, radius, delta));
  });
}

/// Each ball is thrown again every three seconds.
Runner ball_runner(const Terrain& terrain, const SharedProps& props) {
  const auto shots = std::make_shared<Shots>(terrain, 4 * chunk, 8);
  const auto balls = std::make_shared<std::vector<BallState>>(shots->places.size());
  const auto run = [=, &terrain, tick = std::size_t{0}](std::size_t first) mutable {
    tick += first == 0 ? 1 : 0;
    for (std::size_t index = first; index < first + chunk; ++index) {
      if (tick <= 1 || (tick + index) % 180 == 0) {
        (*balls)[index] = {shots->places[index], shots->vectors[index].cast<float>()};
      }
    }
    static_cast<void>(move_balls(terrain, {}, std::span(*balls).subspan(first, chunk), tick_seconds,
                                 props.get()));
  };
  return {.pool = balls->size(), .chunk = chunk, .run = run};
}

Runner move_runner(const Terrain& terrain) {
  const SharedProps props = scatter(terrain);
  const auto ids = std::make_shared<std::vector<PropId>>(prop_count);
  static_cast<void>(props->in_box(Vec3d::Constant(-1e9), Vec3d::Constant(1e9), *ids));
  const auto shots = std::make_shared<Shots>(terrain, 3 * prop_count, 0);
  return query_runner(shots->places.size(), chunk, [=](std::size_t index) {
    return props->move((*ids)[index % prop_count], shots->places[index]) ? 1.0F : 0.0F;
  });
}

const Registration prop_rows([](Rows& rows) {
  const Scene& scene = scenes()[1];
  const Stored& stored = scene.ours.front();
  const auto add = [&](const std::string& work, double target, auto runner) {
    rows.push_back(
        {.work = work,
         .scene = scene.name,
         .ours = {"among props",
                  [=, &stored] { return runner(*stored.terrain, scatter(*stored.terrain)); }},
         .peers = {{"bare ground",
                    [=, &stored] { return runner(*stored.terrain, SharedProps()); }}},
         .target = target});
  };
  add("props-step", 0.5,
      [](auto& terrain, const auto& props) { return step_runner(terrain, props, Calls::single); });
  add("props-crowd", 0.5,
      [](auto& terrain, const auto& props) { return step_runner(terrain, props, Calls::crowd); });
  add("props-ray", 0,
      [](auto& terrain, const auto& props) { return cast_runner(terrain, props, 0, 100); });
  add("props-sphere", 0,
      [](auto& terrain, const auto& props) { return cast_runner(terrain, props, 0.3F, 5); });
  add("props-ball", 0, ball_runner);
  for (const auto& [work, calls, depth] :
       {std::tuple("water-ashore", Calls::crowd, -1000.0F), {"water-deep", Calls::single, 3.0F}}) {
    const auto wet = [&stored, how = calls, over_summit = depth] {
      const Terrain& terrain = *stored.terrain;
      return step_runner(terrain, {}, how, terrain.height_range()->highest + over_summit);
    };
    rows.push_back({.work = work,
                    .scene = scene.name,
                    .ours = {"with water", wet},
                    .peers = {{"bare ground", [&stored, how = calls] {
                                 return step_runner(*stored.terrain, {}, how);
                               }}}});
  }
  rows.push_back({.work = "props-move",
                  .scene = scene.name,
                  .ours = {"to anywhere", [&stored] { return move_runner(*stored.terrain); }},
                  .peers = {}});
});

}  // namespace
}  // namespace terrain::bench
