// The long soak: `soak_characters [STEPS [SEED [bare|village|flooded]]]`. With TERRAIN_CORPUS_DIR
// set, it adds real maps.
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "character/soak.hpp"
#include "terrain/load.hpp"

namespace terrain::test {
namespace {

void add_file(std::vector<TestMap>& maps, const std::filesystem::path& path,
              const LoadOptions& options) {
  const Result<Terrain> terrain = load(path, options);
  if (!terrain) {
    throw std::runtime_error(terrain.error().message);
  }
  Layout layout = terrain->layout();
  layout.height_scale = 1;
  layout.height_offset = 0;
  layout.nodata = std::nullopt;
  maps.push_back(map_of(layout, [&](int column, int row) {
    return terrain->sample_height(column, row).value_or_nan();
  }));
  maps.back().name = path.filename().string();
}

std::vector<TestMap> every_map() {
  std::vector<TestMap> all = soak_maps();
  add_file(all, TERRAIN_SOURCE_DIR "/heightmap_data/island.png", {.height_range = {{0, 120}}});
  if (const char* const corpus = std::getenv("TERRAIN_CORPUS_DIR")) {
    const std::filesystem::path maps = std::filesystem::path(corpus) / "maps";
    add_file(all, maps / "panda3d_16.png", {.height_range = {{0, 120}}});
    add_file(all, maps / "urho3d.png", {.spacing = 0.5, .height_range = {{0, 64}}});
    add_file(all, maps / "raylib.png", {.spacing = 0.25, .height_range = {{0, 16}}});
    add_file(all, maps / "godot.jpg", {.height_range = {{0, 100}}});
    add_file(all, maps / "bijou_gully.asc", {});
    add_file(all, maps / "hugo_site.asc", {});
    add_file(all, maps / "srtm_utm_point.tif", {});
  }
  return all;
}

Scenery scenery_named(std::string_view name) {
  if (name != "bare" && name != "village" && name != "flooded") {
    throw std::invalid_argument("the scenery must be bare, village or flooded");
  }
  return name == "bare"      ? Scenery::bare
         : name == "village" ? Scenery::village
                             : Scenery::flooded_village;
}

bool soak_all(std::uint64_t steps, std::uint64_t seed, Scenery scenery) {
  const std::vector<TestMap> maps = every_map();
  const std::uint64_t each = (steps + maps.size() - 1) / maps.size();
  Random seeds(seed);
  std::uint64_t faults = 0;
  for (const TestMap& map : maps) {
    const SoakReport report = soak(map, each, seeds.bits(), scenery);
    std::cout << map.name << ": " << report.steps << " steps, " << 100 * report.grounded / each
              << "% grounded, " << 100 * report.sliding / each << "% sliding, "
              << 100 * report.blocked / each << "% blocked, " << report.crushed << " crushed, "
              << report.underground << " underground, " << report.on_props << " on props, "
              << report.in_water << " in water, " << report.coasting << " coasting, "
              << report.jumps << " jumps, at most " << 1000 * report.deepest << " mm deep\n";
    for (const auto& [kind, count] : report.faults) {
      std::cout << "  FAULT " << kind << ": " << count << '\n';
      faults += count;
    }
    for (const std::string& example : report.examples) {
      std::cout << example << '\n';
    }
    std::cout.flush();
  }
  std::cout << each * maps.size() << " steps, " << faults << " faults\n";
  return faults == 0;
}

}  // namespace
}  // namespace terrain::test

int main(int argc, char** argv) {
  try {
    const std::uint64_t steps = argc > 1 ? std::stoull(argv[1]) : 100'000'000;
    const std::uint64_t seed = argc > 2 ? std::stoull(argv[2]) : 1;
    return terrain::test::soak_all(steps, seed,
                                   terrain::test::scenery_named(argc > 3 ? argv[3] : "bare"))
               ? 0
               : 1;
  } catch (const std::exception& error) {
    std::cerr << "soak_characters: " << error.what() << '\n';
    return 2;
  }
}
