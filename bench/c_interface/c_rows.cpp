// The C interface, in its shared library, against the same work in C++.
#include <map>

#include "generator/fractal.hpp"
#include "harness/lazy.hpp"
#include "terrain/surface.hpp"
#include "terrain/terrain.h"
#include "work/runners.hpp"
#include "work/walkers.hpp"

namespace terrain::bench {
namespace {

constexpr std::size_t pool = 1 << 18;
constexpr std::size_t probe_pool = 1 << 15;
constexpr std::size_t large_batch = 4096;
constexpr double batch_target = 1 / 1.1;

using Probes = std::vector<Probe<double>>;

/// One map behind both interfaces, and the queries for it.
struct Twins {
  Twins() {
    const generator::Heightmap source = generator::fractal(1025, 1025, 1);
    terrain = value_or_throw(Terrain::from_samples(source.layout, source.samples));
    TerrainLayout layout;
    terrain_init_layout(&layout, sizeof layout);
    layout.columns = layout.rows = source.layout.columns;
    layout.height_scale = source.layout.height_scale;
    layout.height_offset = source.layout.height_offset;
    terrain_from_samples(&layout, TERRAIN_U16, source.samples.data(), source.samples.size(),
                         nullptr, &map, nullptr);
    points = make_points<double>(terrain, Spread::uniform, pool);
    crowd = std::make_shared<Crowd>(terrain, 1000);
  }

  Terrain terrain;
  TerrainMap* map = nullptr;
  Points<double> points;
  std::shared_ptr<const Crowd> crowd;
};

const Twins& twins() {
  static const Twins made;
  return made;
}

TerrainVec3d to_c(const Vec3d& vector) { return {vector.x(), vector.y(), vector.z()}; }

/// A runner from `answer(query, result)`, which writes one result.
template <class Value, class Ask, class Convert>
Runner filling_runner(Ask answer, Convert outcome) {
  const auto results = std::make_shared<std::vector<Value>>(large_batch);
  return {.pool = pool,
          .chunk = large_batch,
          .run =
              [=](std::size_t first) {
                Value* const slots = results->data();
                for (std::size_t slot = 0; slot < large_batch; ++slot) {
                  answer(first + slot, slots + slot);
                }
              },
          .outcome = [=](std::size_t index) { return outcome((*results)[index]); }};
}

Outcome of_height(float height) { return {height}; }
Outcome of_c_surface(const TerrainSurface& at) {
  return {at.height, {at.normal.x, at.normal.y, at.normal.z}};
}
Outcome of_surface(const Surface& at) {
  return {at.height, {at.normal.x(), at.normal.y(), at.normal.z()}};
}

Runner c_height() {
  return filling_runner<float>(
      [&in = twins()](std::size_t i, float* out) {
        terrain_height_at(in.map, in.points.xs[i], in.points.ys[i], out);
      },
      of_height);
}

Runner c_surface() {
  return filling_runner<TerrainSurface>(
      [&in = twins()](std::size_t i, TerrainSurface* out) {
        terrain_surface_at(in.map, in.points.xs[i], in.points.ys[i], out);
      },
      of_c_surface);
}

Runner c_surfaces() {
  const auto heights = std::make_shared<std::vector<float>>(large_batch);
  const auto normals = std::make_shared<std::vector<TerrainVec3>>(large_batch);
  return {.pool = pool,
          .chunk = large_batch,
          .run =
              [=, &in = twins()](std::size_t first) {
                terrain_surfaces_at(in.map, large_batch, {&in.points.xs[first], TERRAIN_F64, 0},
                                    {&in.points.ys[first], TERRAIN_F64, 0}, {heights->data(), 0},
                                    {normals->data(), 0}, nullptr);
              },
          .outcome =
              [=](std::size_t index) {
                return of_c_surface({(*heights)[index], (*normals)[index], 0, 0, 0, {}});
              }};
}

Outcome of_result(const TerrainHit& hit, const Probe<double>& probe) {
  return hit.status == TERRAIN_OK ? Outcome{static_cast<float>(hit.fraction) * probe.length}
                                  : Outcome{};
}

Outcome of_result(const TerrainGroundPoint& closest, const Probe<double>& /*probe*/) {
  return {static_cast<float>(closest.distance)};
}

/// From the single form of a query, `one(probe, result)`, and its batch form.
template <class Value, class One, class Many>
Runner either_form(const Probes& probes, std::size_t batch, One one, Many many) {
  const std::size_t chunk = std::max(batch, probes_per_chunk);
  const auto last_first = std::make_shared<std::size_t>();
  const auto results = std::make_shared<std::vector<Value>>(chunk);
  const auto run = [=, all = probes.data()](std::size_t first) {
    *last_first = first;
    if (batch == single_calls) {
      for (Value& result : *results) {
        one(all[first++], &result);
      }
    } else {
      many(batch, TerrainInput{&all[first].from, TERRAIN_F64, sizeof *all},
           TerrainInput{&all[first].delta, TERRAIN_F64, sizeof *all}, results->data());
    }
  };
  const auto outcome = [=, &probes](std::size_t index) {
    return of_result((*results)[index], probes[*last_first + index]);
  };
  return {.pool = probes.size(), .chunk = chunk, .run = run, .outcome = outcome};
}

Runner c_probes(const Probing& probing, const Probes& probes, std::size_t batch) {
  const TerrainMap* const map = twins().map;
  if (probing.query == Query::ray) {
    return either_form<TerrainHit>(
        probes, batch,
        [=](auto& ray, auto hit) { terrain_raycast(map, to_c(ray.from), to_c(ray.delta), hit); },
        [=](auto... arguments) { terrain_raycasts(map, arguments...); });
  }
  if (probing.query == Query::sphere) {
    const float radius = probing.radius;
    return either_form<TerrainHit>(
        probes, batch,
        [=](auto& step, auto hit) {
          terrain_cast_sphere(map, to_c(step.from), radius, to_c(step.delta), hit);
        },
        [=](auto count, auto froms, auto deltas, auto hits) {
          terrain_cast_spheres(map, count, froms, radius, deltas, hits);
        });
  }
  return either_form<TerrainGroundPoint>(
      probes, batch,
      [=](auto& probe, auto closest) { terrain_closest_point(map, to_c(probe.from), closest); },
      [=](auto count, auto points, auto /*deltas*/, auto closest) {
        terrain_ground_points(map, count, points, nullptr, closest);
      });
}

Runner c_walkers(Calls calls) {
  const Crowd& crowd = *twins().crowd;
  const auto states = std::make_shared<std::vector<TerrainCharacterState>>();
  for (const CharacterState& start : crowd.starts) {
    terrain_place_character(twins().map, nullptr, start.position.x(), start.position.y(),
                            &states->emplace_back());
  }
  // Each chunk of inputs, by where C++ has it.
  std::map<const CharacterInput*, std::vector<TerrainCharacterInput>> c_inputs;
  for (const std::vector<CharacterInput>& side : crowd.sides) {
    for (std::size_t index = 0; index < side.size(); ++index) {
      const Vec3& velocity = side[index].velocity;
      c_inputs[&side[index - index % walkers_per_chunk]].emplace_back().velocity = {
          velocity.x(), velocity.y(), velocity.z()};
    }
  }
  const auto step = [=, map = twins().map](std::size_t first,
                                           std::span<const CharacterInput> inputs) {
    const TerrainCharacterInput* input = c_inputs.at(inputs.data()).data();
    const std::span chunk = std::span(*states).subspan(first, inputs.size());
    if (calls == Calls::crowd) {
      terrain_move_characters(map, nullptr, chunk.size(), chunk.data(), input, tick_seconds);
      return;
    }
    for (TerrainCharacterState& state : chunk) {
      terrain_move_character(map, nullptr, &state, input++, tick_seconds);
    }
  };
  return crowd_runner(twins().terrain, twins().crowd, step, [=](std::size_t walker) {
    const auto [x, y, z] = (*states)[walker].position;
    return Vec3d(x, y, z);
  });
}

/// The yardstick for a single query: C++ behind one more call, as into a shared library.
template <class Value, Answer<Value> (*query)(const Terrain&, double, double), class Convert>
Runner behind_a_call(Convert convert) {
  static Status (*const volatile forward)(const Terrain&, double, double, Answer<Value>*) =
      [](const Terrain& terrain, double x, double y, Answer<Value>* out) {
        return (new (out) Answer<Value>(query(terrain, x, y)))->status();
      };
  return filling_runner<Answer<Value>>(
      [&in = twins()](std::size_t i, Answer<Value>* out) {
        forward(in.terrain, in.points.xs[i], in.points.ys[i], out);
      },
      [=](const Answer<Value>& answer) { return convert(*answer); });
}

void add_row(Rows& rows, std::string work, std::function<Runner()> ours, Entrant peer,
             double target, float tolerance = 1e-6F) {
  rows.push_back({.work = std::move(work),
                  .scene = "warm-1025",
                  .ours = {"C", std::move(ours)},
                  .peers = {std::move(peer)},
                  .target = target,
                  .tolerance = tolerance});
}

void add_surface_rows(Rows& rows) {
  const auto heights = [] { return height_runner(twins().terrain, twins().points, single_calls); };
  const auto surfaces = [](std::size_t batch) {
    return [=] { return surface_runner(twins().terrain, twins().points, batch); };
  };
  const auto called_heights = [] { return behind_a_call<float, height_at>(of_height); };
  const auto called_surfaces = [] { return behind_a_call<Surface, surface_at>(of_surface); };
  add_row(rows, "height", c_height, {"C++", heights}, 0);
  add_row(rows, "height", c_height, {"C++-and-a-call", called_heights}, 1);
  add_row(rows, "surface", c_surface, {"C++", surfaces(single_calls)}, 0);
  add_row(rows, "surface", c_surface, {"C++-and-a-call", called_surfaces}, 1);
  add_row(rows, "surface-batch", c_surfaces, {"C++", surfaces(large_batch)}, batch_target);
}

void add_probe_rows(Rows& rows, const Probing& probing) {
  const Lazy probes(
      [=] { return make_probes<double>(twins().terrain, probing, Spread::uniform, probe_pool); });
  for (const std::size_t batch : {single_calls, large_batch}) {
    const auto in_c = [=] { return c_probes(probing, *probes, batch); };
    const auto in_cpp = [=] { return probe_runner(twins().terrain, probing, *probes, batch); };
    add_row(rows, probing.name + std::string(batch == single_calls ? "" : "-batch"), in_c,
            {"C++", in_cpp}, batch == single_calls ? 0 : batch_target);
  }
}

const Registration c_rows([](Rows& rows) {
  add_surface_rows(rows);
  for (const Probing& probing : {sight_line, sphere_step, closest_to_1m}) {
    add_probe_rows(rows, probing);
  }
  for (const Calls calls : {Calls::single, Calls::crowd}) {
    const auto in_c = [=] { return c_walkers(calls); };
    const auto in_cpp = [=] { return walker_runner(twins().terrain, twins().crowd, calls); };
    add_row(rows, calls == Calls::crowd ? "character-crowd" : "character", in_c, {"C++", in_cpp},
            calls == Calls::crowd ? batch_target : 0, 0.01F);
  }
});

}  // namespace
}  // namespace terrain::bench
