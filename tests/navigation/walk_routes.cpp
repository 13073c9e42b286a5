// The full trial: `walk_routes [ROUTES [SEED]]`. With TERRAIN_CORPUS_DIR set, it adds real maps.
// It fails if any route or flow field cannot be walked, and reports the rest.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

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
    for (const auto tally : {&Findings::routes, &Findings::flows, &Findings::places}) {
      (this->*tally).tries += (more.*tally).tries;
      (this->*tally).faults += (more.*tally).faults;
    }
    ratios.insert(ratios.end(), more.ratios.begin(), more.ratios.end());
    std::sort(ratios.begin(), ratios.end());
  }

  void print(const std::string& name) const {
    std::printf("%-24s failed: %zu of %zu routes, %zu of %zu flows; unreachable: %zu of %zu",
                name.c_str(), routes.faults, routes.tries, flows.faults, flows.tries, places.faults,
                places.tries);
    if (!ratios.empty()) {
      std::printf("; lengths: median %.3f, worst %.3f, %td of %zu over 1.03",
                  ratios[ratios.size() / 2], ratios.back(),
                  ratios.end() - std::upper_bound(ratios.begin(), ratios.end(), 1.03),
                  ratios.size());
    }
    std::printf("\n");
    for (const Tally* tally : {&routes, &flows}) {
      for (const std::string& example : tally->examples) {
        std::printf("  FAULT: the character %s\n", example.c_str());
      }
    }
    std::fflush(stdout);
  }

  Tally routes;
  Tally flows;
  Tally places;
  std::vector<double> ratios;
};

bool try_all(std::size_t routes, std::uint64_t seed) {
  std::vector<World> worlds = every_world();
  const std::size_t each = (routes + worlds.size() - 1) / worlds.size();
  Random seeds(seed);
  Findings all;
  for (World& world : worlds) {
    Random random(seeds.bits());
    Findings findings;
    const Layout& layout = world.terrain.layout();
    if (layout.columns * layout.rows <= most_samples_for_lengths && !world.has_props &&
        world.max_drop == 0) {
      findings.ratios = compare_lengths(world, 5, each / 10 + 1, random);
    }
    findings.places = wander(world, each / 2, random);
    findings.flows = walk_flow_fields(world, each / 40, random);
    findings.routes = walk_routes(world, each, random);
    findings.print(world.name);
    all.add(findings);
  }
  all.print("all");
  return all.routes.faults + all.flows.faults == 0;
}

}  // namespace
}  // namespace terrain::test

int main(int count, char** arguments) {
  const std::size_t routes = count > 1 ? std::strtoull(arguments[1], nullptr, 10) : 100'000;
  const std::uint64_t seed = count > 2 ? std::strtoull(arguments[2], nullptr, 10) : 1;
  return terrain::test::try_all(routes, seed) ? EXIT_SUCCESS : EXIT_FAILURE;
}
