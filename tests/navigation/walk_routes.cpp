// The full trial: `walk_routes [ROUTES [SEED [WORLDS [PART [NUMBER]]]]]`. With TERRAIN_CORPUS_DIR
// set, it adds real maps.
//
// WORLDS is a part of their names, and PART is `lengths`, `places`, `flows`,
// `routes` or `margins`. Each part of each world has a seed of its own, so it goes as it does in
// the whole trial. With the NUMBER of a fault, only that case is walked, and each of its steps is
// printed.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "generator/island.hpp"
#include "navigation/trial.hpp"
#include "terrain/load.hpp"

namespace terrain::test {
namespace {

constexpr std::int32_t generated_cells = 160;
/// Plain Dijkstra takes too long on more samples than the island has.
constexpr std::int32_t most_samples_for_lengths = 513 * 513;

std::vector<World> every_world() {
  std::vector<World> worlds = generated_worlds(generated_cells);
  const auto add = [&](const std::filesystem::path& path, const LoadOptions& options) -> World& {
    return worlds.emplace_back(path.filename().string(), or_throw(load(path, options)));
  };
  add(TERRAIN_SOURCE_DIR "/heightmap_data/island.png", {.height_range = {{0, 120}}}).water_level =
      generator::island_sea_level;
  if (const char* const corpus = std::getenv("TERRAIN_CORPUS_DIR")) {
    const std::filesystem::path maps = std::filesystem::path(corpus) / "maps";
    add(maps / "panda3d_16.png", {.height_range = {{0, 120}}});
    add(maps / "urho3d.png", {.spacing = 0.5, .height_range = {{0, 64}}});
    add(maps / "raylib.png", {.spacing = 0.25, .height_range = {{0, 16}}});
    add(maps / "godot.jpg", {.height_range = {{0, 100}}});
    add(maps / "bijou_gully.asc", {});
    add(maps / "hugo_site.asc", {});
    add(maps / "srtm_utm_point.tif", {});
  }
  return worlds;
}

struct Findings {
  void add(const Findings& more) {
    for (const auto tally :
         {&Findings::routes, &Findings::flows, &Findings::margins, &Findings::places}) {
      (this->*tally).tries += (more.*tally).tries;
      (this->*tally).faults += (more.*tally).faults;
    }
    ratios.insert(ratios.end(), more.ratios.begin(), more.ratios.end());
    std::sort(ratios.begin(), ratios.end());
  }

  void print(const std::string& name) const {
    std::printf(
        "%-24s failed: %zu of %zu routes, %zu of %zu flows, %zu of %zu from margins; "
        "unreachable: %zu of %zu",
        name.c_str(), routes.faults, routes.tries, flows.faults, flows.tries, margins.faults,
        margins.tries, places.faults, places.tries);
    if (!ratios.empty()) {
      std::printf("; lengths: median %.3f, worst %.3f, %td of %zu over 1.03",
                  ratios[ratios.size() / 2], ratios.back(),
                  ratios.end() - std::upper_bound(ratios.begin(), ratios.end(), 1.03),
                  ratios.size());
    }
    std::printf("\n");
    for (const auto& [part, tally] : {std::pair("routes", &routes), std::pair("flows", &flows),
                                      std::pair("margins", &margins)}) {
      for (const std::string& example : tally->examples) {
        std::printf("  FAULT in %s, number %s\n", part, example.c_str());
      }
    }
    std::fflush(stdout);
  }

  Tally routes;
  Tally flows;
  Tally margins;
  Tally places;
  std::vector<double> ratios;
};

struct Request {
  std::size_t routes = 100'000;
  std::uint64_t seed = 1;
  std::string worlds;  ///< Part of the names of those to try.
  std::string part;    ///< All of them if it is empty.
  std::optional<Replay> replay;
};

Findings try_world(World& world, std::size_t routes, const Request& request, Random seeds) {
  Random random(0);
  const auto begin = [&](std::string_view part) {
    random = Random(seeds.bits());
    return request.part.empty() || request.part == part;
  };
  Findings findings;
  const Layout& layout = world.terrain.layout();
  if (begin("lengths") && layout.columns * layout.rows <= most_samples_for_lengths &&
      !world.has_props && world.max_drop == 0) {
    findings.ratios = compare_lengths(world, 5, routes / 10 + 1, random);
  }
  if (begin("places")) {
    findings.places = wander(world, routes / 2, random);
  }
  if (begin("flows")) {
    findings.flows = walk_flow_fields(world, routes / 20, random, request.replay);
  }
  const bool walks_routes = begin("routes");
  Random of_routes = random;
  if (begin("margins")) {
    findings.margins = walk_from_margins(world, routes / 20, random, request.replay);
  }
  // These come last, since they dig.
  if (walks_routes) {
    findings.routes = walk_routes(world, routes, of_routes, request.replay);
  }
  return findings;
}

bool try_all(const Request& request) {
  std::vector<World> worlds = every_world();
  const std::size_t each = (request.routes + worlds.size() - 1) / worlds.size();
  Random seeds(request.seed);
  Findings all;
  for (World& world : worlds) {
    const Random random(seeds.bits());
    if (world.name.find(request.worlds) != std::string::npos) {
      const Findings findings = try_world(world, each, request, random);
      findings.print(world.name);
      all.add(findings);
    }
  }
  all.print("all");
  return all.routes.faults + all.flows.faults + all.margins.faults == 0 &&
         100 * all.places.faults <= all.places.tries;
}

}  // namespace
}  // namespace terrain::test

int main(int count, char** arguments) {
  const auto number = [&](int index) { return std::strtoull(arguments[index], nullptr, 10); };
  terrain::test::Request request;
  request.routes = count > 1 ? number(1) : request.routes;
  request.seed = count > 2 ? number(2) : request.seed;
  request.worlds = count > 3 ? arguments[3] : "";
  request.part = count > 4 ? arguments[4] : "";
  if (count > 5) {
    request.replay = {number(5), &std::cout};
  }
  return terrain::test::try_all(request) ? EXIT_SUCCESS : EXIT_FAILURE;
}
