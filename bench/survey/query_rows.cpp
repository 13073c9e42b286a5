// Each query in each variant, with the plain case as its peer.
#include <algorithm>
#include <chrono>

#include "survey/variants.hpp"
#include "terrain/casts.hpp"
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
  for (const std::size_t batch : {1, 7, 100, 1'000'000}) {
    rows.push_back({.work = work,
                    .scene = "batch-size",
                    .ours = entrant_for(std::to_string(batch), prepare, plain_case(), batch),
                    .peers = {entrant_for("one-by-one", prepare, plain_case(), single_calls)}});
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
