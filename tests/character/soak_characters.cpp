// The long soak: `soak_characters [STEPS [SEED]]`. With TERRAIN_CORPUS_DIR set, it adds real maps.
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <utility>

#include "character/soak.hpp"
#include "terrain/load.hpp"

namespace terrain::test {
namespace {

using NamedTerrains = std::vector<std::pair<std::string, Terrain>>;

void add_file(NamedTerrains& terrains, const std::filesystem::path& path,
              const LoadOptions& options) {
  Result<Terrain> terrain = load(path, options);
  if (!terrain) {
    throw std::runtime_error(terrain.error().message);
  }
  terrains.emplace_back(path.filename().string(), *std::move(terrain));
}

NamedTerrains every_terrain() {
  NamedTerrains terrains;
  for (const TestMap& map : soak_maps()) {
    terrains.emplace_back(map.name, map.build());
  }
  add_file(terrains, TERRAIN_SOURCE_DIR "/heightmap_data/island.png", {.height_range = {{0, 120}}});
  if (const char* const corpus = std::getenv("TERRAIN_CORPUS_DIR")) {
    const std::filesystem::path maps = std::filesystem::path(corpus) / "maps";
    add_file(terrains, maps / "panda3d_16.png", {.height_range = {{0, 120}}});
    add_file(terrains, maps / "urho3d.png", {.spacing = 0.5, .height_range = {{0, 64}}});
    add_file(terrains, maps / "raylib.png", {.spacing = 0.25, .height_range = {{0, 16}}});
    add_file(terrains, maps / "godot.jpg", {.height_range = {{0, 100}}});
    add_file(terrains, maps / "bijou_gully.asc", {});
    add_file(terrains, maps / "hugo_site.asc", {});
    add_file(terrains, maps / "srtm_utm_point.tif", {});
  }
  return terrains;
}

bool soak_all(std::uint64_t steps, std::uint64_t seed) {
  const NamedTerrains terrains = every_terrain();
  const std::uint64_t each = (steps + terrains.size() - 1) / terrains.size();
  Random seeds(seed);
  std::uint64_t faults = 0;
  for (const auto& [name, terrain] : terrains) {
    const SoakReport report = soak(terrain, each, seeds.bits());
    std::cout << name << ": " << report.steps << " steps, " << 100 * report.grounded / each
              << "% grounded, " << 100 * report.sliding / each << "% sliding, "
              << 100 * report.blocked / each << "% blocked, at most " << 1000 * report.deepest
              << " mm deep\n";
    for (const auto& [kind, count] : report.faults) {
      std::cout << "  FAULT " << kind << ": " << count << '\n';
      faults += count;
    }
    for (const std::string& example : report.examples) {
      std::cout << example << '\n';
    }
    std::cout.flush();
  }
  std::cout << each * terrains.size() << " steps, " << faults << " faults\n";
  return faults == 0;
}

}  // namespace
}  // namespace terrain::test

int main(int argc, char** argv) {
  try {
    const std::uint64_t steps = argc > 1 ? std::stoull(argv[1]) : 100'000'000;
    const std::uint64_t seed = argc > 2 ? std::stoull(argv[2]) : 1;
    return terrain::test::soak_all(steps, seed) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "soak_characters: " << error.what() << '\n';
    return 2;
  }
}
