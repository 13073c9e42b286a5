// Rays, sweeps and closest points.
#include "comparison/scenes.hpp"
#include "peers/jolt_shapes.hpp"
#include "work/runners.hpp"

namespace terrain::bench {
namespace {

/// The rows of one probing on one scene.
class ProbingRows {
 public:
  ProbingRows(Rows& rows, const Probing& probing, const Scene& scene)
      : rows_(rows), probing_(probing), scene_(scene), probes_([&scene, probing] {
          // A cold pool has to touch more memory than any cache holds.
          const std::size_t count = scene.is_cold ? 1 << 19 : 1 << 16;
          const bool is_slow_to_place = probing.tilted || probing.radius > 1;
          return make_probes<float>(*scene.ours.front().terrain, probing, scene.spread,
                                    is_slow_to_place ? count / 4 : count);
        }) {}

  template <class Ground>
  Entrant peer(const char* name, const Lazy<Ground>& ground) const {
    return {name, [ground, probing = probing_, probes = probes_] {
              return ground->probe_runner(probing, *probes);
            }};
  }

  Entrant packets(const char* name, const Lazy<EmbreeGround>& ground) const {
    return {name, [ground, probes = probes_] { return ground->packet_runner(*probes); }};
  }

  void add(std::size_t batch, const std::vector<Entrant>& peers, Target target) {
    // Jolt's heights are up to 9 mm off, and a shallow cast stretches that along its path.
    const float tolerance = probing_.query == Query::closest_point ? 0.02F : 0.1F;
    for (const Stored& stored : scene_.ours) {
      const auto ours = [&stored, batch, probing = probing_, probes = probes_] {
        return probe_runner(*stored.terrain, probing, *probes, batch);
      };
      rows_.push_back({.work = probing_.name,
                       .scene = scene_.name,
                       .ours = {stored.name + (batch == single_calls ? "-single" : "-batch"), ours},
                       .peers = peers,
                       .target = target.on(scene_),
                       .tolerance = tolerance});
    }
  }

  /// Our Jolt shape, for rays.
  void add_shape(const Entrant& height_field) {
    const auto ours = [&stored = scene_.ours.front(), probes = probes_] {
      return shape_ray_runner(*stored.terrain, *probes);
    };
    rows_.push_back({.work = probing_.name,
                     .scene = scene_.name,
                     .ours = {"jolt-shape", ours},
                     .peers = {height_field},
                     .target = 3,
                     .tolerance = 0.1F});
  }

 private:
  Rows& rows_;
  Probing probing_;
  const Scene& scene_;
  Lazy<std::vector<Probe<float>>> probes_;
};

void add_ray_rows(Rows& rows, const Probing& probing) {
  for (const Scene& scene : scenes()) {
    ProbingRows rays(rows, probing, scene);
    const Entrant jolt = rays.peer("Jolt", scene.jolt);
    rays.add(single_calls, {jolt}, {4, 2.5});
    rays.add(probes_per_chunk, {jolt}, {8, 5});
    rays.add_shape(jolt);
    std::vector<Entrant> embree = {rays.peer("Embree-triangles", scene.embree_triangles),
                                   rays.peer("Embree-quads", scene.embree_quads),
                                   rays.peer("Embree-grid", scene.embree_grid)};
    rays.add(single_calls, embree, {1, 1.4});
    embree.insert(embree.end(), {rays.packets("Embree-triangle-packets", scene.embree_triangles),
                                 rays.packets("Embree-quad-packets", scene.embree_quads),
                                 rays.packets("Embree-grid-packets", scene.embree_grid)});
    rays.add(probes_per_chunk, embree, {2.5, 2.5});
  }
}

void add_sweep_rows(Rows& rows, const Probing& probing, Target single, Target batch = {}) {
  for (const Scene& scene : scenes()) {
    ProbingRows sweeps(rows, probing, scene);
    const Entrant jolt = sweeps.peer("Jolt", scene.jolt);
    sweeps.add(single_calls, {jolt}, single);
    if (batch.on(scene) > 0) {
      sweeps.add(probes_per_chunk, {jolt}, batch);
    }
  }
}

void add_closest_point_rows(Rows& rows, const Probing& probing, Target single, Target batch = {}) {
  for (const Scene& scene : scenes()) {
    ProbingRows points(rows, probing, scene);
    const std::vector<Entrant> peers = {points.peer("Jolt", scene.jolt),
                                        points.peer("Embree-triangles", scene.embree_triangles),
                                        points.peer("Embree-quads", scene.embree_quads)};
    points.add(single_calls, peers, single);
    if (batch.on(scene) > 0) {
      points.add(probes_per_chunk, peers, batch);
    }
  }
}

void add_falling_box_rows(Rows& rows) {
  for (const Scene& scene : scenes()) {
    if (scene.spread != Spread::uniform) {
      continue;
    }
    const Lazy<Terrain>& terrain = scene.ours.front().terrain;
    rows.push_back(
        {.work = "1000-boxes",
         .scene = scene.name,
         .ours = {"jolt-shape", [&] { return falling_boxes_runner(*terrain); }},
         .peers = {{"Jolt", [&] { return falling_boxes_runner(*terrain, *scene.jolt); }}},
         .target = 1});
  }
}

const Registration collision_rows([](Rows& rows) {
  for (const Probing& probing : {sight_line, grazing_ray, picking_ray}) {
    add_ray_rows(rows, probing);
  }
  add_sweep_rows(rows, sphere_step, {10, 6}, {30, 35});
  add_sweep_rows(rows, capsule_step, {12, 7}, {30, 35});
  for (const Probing& probing : {tilted_step, long_sweep, large_sweep}) {
    add_sweep_rows(rows, probing, {3, 3});
  }
  add_closest_point_rows(rows, closest_to_1m, {10, 7}, {35, 35});
  add_closest_point_rows(rows, closest_to_10m, {6, 5});
  add_falling_box_rows(rows);
});

}  // namespace
}  // namespace terrain::bench
