// Each query in each variant, with the plain case as its peer.
#include <algorithm>
#include <chrono>

#include "survey/variants.hpp"
#include "terrain/casts.hpp"
#include "terrain/proximity.hpp"
#include "terrain/resampling.hpp"
#include "terrain/sight.hpp"
#include "work/runners.hpp"

namespace terrain::bench {
namespace {

constexpr std::size_t point_pool = 1 << 19;
constexpr std::size_t probe_pool = 1 << 15;

/// Prepares a query's runner for a variant and a batch size.
using Prepare = std::function<Runner(const Variant&, std::size_t batch)>;

/// `make(queries)`, as a runner that keeps its queries alive.
template <class Queries, class Make>
Runner owning(Queries queries, Make make) {
  const auto kept = std::make_shared<Queries>(std::move(queries));
  Runner runner = make(*kept);
  runner.run = [kept, run = runner.run](std::size_t first) { run(first); };
  return runner;
}

Prepare point_query(bool with_normals) {
  return [=](const Variant& variant, std::size_t batch) {
    const Terrain& terrain = *variant.terrain;
    const std::size_t pool = std::max(point_pool, batch);
    const auto make = [&](const auto& points) {
      return with_normals ? surface_runner(terrain, points, batch)
                          : height_runner(terrain, points, batch);
    };
    return variant.double_positions
               ? owning(make_points<double>(terrain, variant.spread, pool), make)
               : owning(make_points<float>(terrain, variant.spread, pool), make);
  };
}

Prepare probe_query(const Probing& probing) {
  return [=](const Variant& variant, std::size_t batch) {
    const Terrain& terrain = *variant.terrain;
    const std::size_t pool = std::max(probe_pool, batch);
    const auto make = [&](const auto& probes) {
      return probe_runner(terrain, probing, probes, batch);
    };
    return variant.double_positions
               ? owning(make_probes<double>(terrain, probing, variant.spread, pool), make)
               : owning(make_probes<float>(terrain, probing, variant.spread, pool), make);
  };
}

/// Single calls of `ask(terrain, x, y, point)`, where `point` is a little over the ground at (x,
/// y).
template <class Ask>
Prepare other_query(Ask ask) {
  return [=](const Variant& variant, std::size_t /*batch*/) {
    const Terrain& terrain = *variant.terrain;
    const int second_axis = terrain.layout().up == UpAxis::z ? 1 : 2;
    constexpr Probing near_ground = {"near-ground", Query::closest_point, 0, 0.3};
    return owning(make_probes<double>(terrain, near_ground, variant.spread, probe_pool),
                  [&](const std::vector<Probe<double>>& probes) {
                    const auto answer = [=, &terrain, all = probes.data()](std::size_t i) {
                      const Vec3d& point = all[i].from;
                      return static_cast<float>(
                          ask(terrain, point.x(), point[second_axis], point).has_value());
                    };
                    return query_runner(probes.size(), probes_per_chunk, answer);
                  });
  };
}

Entrant entrant_for(const std::string& name, const Prepare& prepare, const Variant& variant,
                    std::size_t batch) {
  return {name, [=, &variant] {
            Runner runner = prepare(variant, batch);
            runner.simd_target = variant.simd_target;
            return runner;
          }};
}

void add_variant_rows(Rows& rows, const char* work, const Prepare& prepare, std::size_t batch) {
  for (const Variant& variant : variants()) {
    rows.push_back({.work = work,
                    .scene = batch == single_calls ? "single" : "batch",
                    .ours = entrant_for(variant.name, prepare, variant, batch),
                    .peers = {entrant_for("plain", prepare, plain_case(), batch)},
                    .target = variant.target});
  }
}

void add_batch_size_rows(Rows& rows, const char* work, const Prepare& prepare) {
  for (const std::size_t batch : {1, 7, 16, 32, 100, 1'000'000}) {
    rows.push_back({.work = work,
                    .scene = "batch-size",
                    .ours = entrant_for(std::to_string(batch), prepare, plain_case(), batch),
                    .peers = {entrant_for("one-by-one", prepare, plain_case(), single_calls)},
                    .target = 1});
  }
}

/// The time that this share of the rays stay under, each timed alone. It includes reading a clock.
Entrant ray_percentile(const char* name, double share, const Variant& variant,
                       const Lazy<std::vector<Probe<double>>>& rays) {
  const auto figure = [=, &variant] {
    using Clock = std::chrono::steady_clock;
    const Terrain& terrain = *variant.terrain;
    std::vector<std::chrono::duration<double, std::nano>> times;
    times.reserve(rays->size());
    for (const Probe<double>& ray : *rays) {
      const Clock::time_point start = Clock::now();
      static_cast<void>(raycast(terrain, ray.from, ray.delta));
      times.emplace_back(Clock::now() - start);
    }
    const auto rank = times.begin() + static_cast<int>(share * static_cast<double>(times.size()));
    std::nth_element(times.begin(), rank, times.end());
    return rank->count();
  };
  return {name, [=] { return Runner{.figure = figure}; }};
}

void add_worst_ray_rows(Rows& rows, const Probing& probing, const Variant& variant) {
  const Lazy rays([=, &variant] {
    return make_probes<double>(*variant.terrain, probing, variant.spread, probe_pool);
  });
  rows.push_back({.work = probing.name,
                  .scene = variant.name,
                  .ours = ray_percentile("p99.9", 0.999, variant, rays),
                  .peers = {ray_percentile("median", 0.5, variant, rays)}});
}

void add_other_query_rows(Rows& rows) {
  const auto add = [&](const char* work, auto ask) {
    add_variant_rows(rows, work, other_query(ask), single_calls);
  };
  using Land = const Terrain&;
  using At = const Vec3d&;
  add("rest", [](Land land, double x, double y, At) { return rest_at(land, x, y, 0.3F); });
  add("slope", [](Land land, double x, double y, At) { return slope_at(land, x, y); });
  add("triangle", [](Land land, double x, double y, At) { return triangle_at(land, x, y); });
  add("smooth-normal",
      [](Land land, double x, double y, At) { return smooth_normal_at(land, x, y); });
  add("bilinear", [](Land land, double x, double y, At) { return bilinear_height_at(land, x, y); });
  add("range-10m", [](Land land, double x, double y, At) {
    return height_range_in(land, {x - 5, y - 5, x + 5, y + 5});
  });
  add("overlap-sphere",
      [](Land land, double, double, At point) { return overlap_sphere(land, point, 0.3F); });
  add("overlap-capsule", [](Land land, double, double, At point) {
    return overlap_capsule(land, point, point + Vec3d(0.7, 0.7, 0.7), 0.3F);
  });
  add("overlap-log", [](Land land, double, double, At point) {
    return overlap_capsule(land, point, point + Vec3d(10, 10, 10), 0.3F);
  });
  add("clearance-to-middle", [](Land land, double, double, At point) {
    const Extent map = land.extent();
    Vec3d middle = point;
    middle.x() = (map.min_x + map.max_x) / 2;
    middle[land.layout().up == UpAxis::z ? 1 : 2] = (map.min_y + map.max_y) / 2;
    return sight_clearance(land, point, middle);
  });
  add("triangles-in-2m", [](Land land, double, double, At point) {
    static std::array<Triangle, 32> triangles;
    return triangles_in_box(land, point - Vec3d::Ones(), point + Vec3d::Ones(), triangles);
  });
}

const Registration query_rows([](Rows& rows) {
  const auto add_all_forms = [&](const char* work, const Prepare& prepare, std::size_t batch) {
    add_variant_rows(rows, work, prepare, single_calls);
    add_variant_rows(rows, work, prepare, batch);
    add_batch_size_rows(rows, work, prepare);
  };
  add_all_forms("height", point_query(false), points_per_chunk);
  add_all_forms("surface", point_query(true), points_per_chunk);
  for (const Probing& probing : {sight_line, sphere_step, closest_to_1m}) {
    add_all_forms(probing.name, probe_query(probing), probes_per_chunk);
  }
  for (const Probing& probing : {grazing_ray, tilted_step, closest_to_10m}) {
    add_variant_rows(rows, probing.name, probe_query(probing), single_calls);
  }
  for (const Probing& probing : {grazing_ray, picking_ray}) {
    add_variant_rows(rows, probing.name, probe_query(probing), probes_per_chunk);
  }
  add_other_query_rows(rows);
  for (const Probing& probing : {sight_line, grazing_ray}) {
    add_worst_ray_rows(rows, probing, plain_case());
    for (const Variant& variant : variants()) {
      if (variant.name == "spiky" || variant.name == "size-4097") {
        add_worst_ray_rows(rows, probing, variant);
      }
    }
  }
});

}  // namespace
}  // namespace terrain::bench
