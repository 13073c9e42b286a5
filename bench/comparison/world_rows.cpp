// Edits beside Jolt's, a baked map beside its PNG, and tiles beside one grid.
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

#include "comparison/scenes.hpp"
#include "generator/random.hpp"
#include "terrain/edits.hpp"
#include "terrain/terrain_file.hpp"
#include "work/runners.hpp"

namespace terrain::bench {
namespace {

namespace fs = std::filesystem;

/// Each patch has the ground's own heights with a dip or a mound of up to half a metre, kept
/// within the map's range, which is all that Jolt can store.
std::vector<Patch> make_patches(const Terrain& terrain) {
  constexpr std::int32_t side = 32;
  const HeightRange range = *terrain.height_range();
  generator::Random random(1);
  std::vector<Patch> patches(512);
  for (Patch& patch : patches) {
    const std::int32_t blocks = (terrain.layout().columns - side) / 4;
    patch.samples = {4 * random.below(blocks), 4 * random.below(blocks), side, side};
    patch.heights.resize(side * side);
    value_or_throw(read_heights(terrain, patch.samples, patch.heights));
    const auto change = static_cast<float>(random.uniform(-0.5, 0.5));
    for (float& height : patch.heights) {
      height = std::clamp(height + change, range.lowest, range.highest);
    }
  }
  return patches;
}

Runner edit_runner(const Scene& scene, SampleType type, const std::vector<Patch>& patches) {
  const auto terrain = std::make_shared<Terrain>(value_or_throw(
      type == SampleType::f32
          ? Terrain::from_samples(scene.map->float_layout(), scene.square_map->heights)
          : Terrain::from_samples(scene.map->layout, scene.map->samples)));
  const auto last = std::make_shared<GridRect>();
  return {.pool = patches.size(),
          .run =
              [terrain, last, &patches](std::size_t index) {
                *last = patches[index].samples;
                value_or_throw(set_heights(*terrain, *last, patches[index].heights));
              },
          .outcome =
              [terrain, last](std::size_t) {
                return Outcome{*terrain->sample_height(last->column + 9, last->row + 9)};
              }};
}

void add_edit_rows(Rows& rows, const Scene& scene) {
  const Lazy patches([&scene] { return make_patches(*scene.ours.front().terrain); });
  const Entrant jolt = {
      "Jolt", [&scene, patches] { return JoltGround(*scene.square_map).edit_runner(*patches); }};
  for (const Stored& stored : scene.ours) {
    const auto ours = [&scene, &stored, patches] {
      return edit_runner(scene, stored.type, *patches);
    };
    rows.push_back({.work = "edit-32x32",
                    .scene = scene.name,
                    .ours = {stored.name, ours},
                    .peers = {jolt},
                    .target = 10,
                    .tolerance = 0.03F});
  }
}

std::string big_endian_bytes(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

/// 16-bit grey at zlib's default level. Its filter, Sub, is among the quickest to undo.
void write_png(const generator::Heightmap& map, const fs::path& path) {
  std::vector<Bytef> filtered;
  for (std::size_t index = 0; index < map.samples.size(); ++index) {
    const bool starts_row = index % map.layout.columns == 0;
    if (starts_row) {
      filtered.push_back(1);
    }
    const int left = starts_row ? 0 : map.samples[index - 1];
    filtered.push_back(static_cast<Bytef>((map.samples[index] >> 8) - (left >> 8)));
    filtered.push_back(static_cast<Bytef>(map.samples[index] - left));
  }
  uLongf size = compressBound(filtered.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, filtered.data(), filtered.size());
  packed.resize(size);

  const std::string header = "IHDR" + big_endian_bytes(map.layout.columns) +
                             big_endian_bytes(map.layout.rows) + std::string("\x10\0\0\0\0", 5);
  std::ofstream file(path, std::ios::binary);
  file << "\x89PNG\r\n\x1a\n";
  for (const std::string& chunk : {header, "IDAT" + packed, std::string("IEND")}) {
    const uLong check = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
    file << big_endian_bytes(chunk.size() - 4) << chunk << big_endian_bytes(check);
  }
}

/// A file in the temporary folder, written when first used and removed at the end of the run.
template <class Write>
Lazy<std::shared_ptr<fs::path>> scratch_file(const char* extension, Write write) {
  return Lazy([=] {
    const std::string name = "terrain-bench-" + std::to_string(std::random_device()()) + extension;
    std::shared_ptr<fs::path> path(new fs::path(fs::temp_directory_path() / name),
                                   [](fs::path* own) {
                                     fs::remove(*own);
                                     delete own;
                                   });
    write(*path);
    return path;
  });
}

using ScratchFile = Lazy<std::shared_ptr<fs::path>>;

ScratchFile baked(const Stored& stored, const SaveOptions& options) {
  return scratch_file(".terrain", [&stored, options](const fs::path& path) {
    value_or_throw(save(*stored.terrain, path, options));
  });
}

Terrain with_every_tile(const fs::path& path) {
  const TerrainFile file = value_or_throw(TerrainFile::open(path));
  Terrain world = value_or_throw(file.empty_world());
  for (TileIndex tile; tile.row < world.tile_counts().row; ++tile.row) {
    for (tile.column = 0; tile.column < world.tile_counts().column; ++tile.column) {
      value_or_throw(world.attach(tile, value_or_throw(file.read_tile(tile))));
    }
  }
  return world;
}

template <class Open>
Entrant opener(const char* name, const ScratchFile& file, Open open) {
  return {name, [=] {
            const auto opened = std::make_shared<Terrain>();
            return Runner{
                .run = [=, path = *file](std::size_t) { *opened = open(*path); },
                .outcome = [=](std::size_t) { return Outcome{*opened->sample_height(4000, 3000)}; },
                .reset = [=] { *opened = {}; }};
          }};
}

void add_opening_rows(Rows& rows, const Scene& scene) {
  const Entrant png = opener(
      "PNG", scratch_file(".png", [&scene](const fs::path& path) { write_png(*scene.map, path); }),
      [&scene](const fs::path& path) {
        return value_or_throw(load(path, {.height_scale = scene.map->layout.height_scale,
                                          .height_offset = scene.map->layout.height_offset}));
      });
  const auto as_one_grid = [](const fs::path& path) { return value_or_throw(load(path)); };
  for (const bool uncompressed : {true, false}) {
    const ScratchFile terrain = baked(scene.ours.front(), {.uncompressed = uncompressed});
    for (const Entrant& ours : {opener("every-tile", terrain, with_every_tile),
                                opener("one-grid", terrain, as_one_grid)}) {
      rows.push_back({.work = uncompressed ? "open-baked" : "open-baked-compressed",
                      .scene = scene.name,
                      .ours = ours,
                      .peers = {png},
                      .target = uncompressed ? 20.0 : 5.0,
                      .tolerance = 1e-9F});
    }
  }
}

void add_tiled_rows(Rows& rows, const Scene& scene) {
  const Stored& stored = scene.ours.front();
  // The default, unless that would leave the map in one piece.
  const bool is_small = scene.name.ends_with("1025");
  const Lazy tiled([file = baked(stored, {.tile_cells = is_small ? 256 : default_tile_cells})] {
    return with_every_tile(**file);
  });
  const auto add = [&](const std::string& work, std::size_t batch, auto make) {
    rows.push_back({.work = "tiled-" + work + (batch == single_calls ? "" : "-batch"),
                    .scene = scene.name,
                    .ours = {"tiles", [=] { return make(*tiled, batch); }},
                    .peers = {{"one-grid", [=] { return make(*stored.terrain, batch); }}},
                    .target = 1 / 1.3,
                    .tolerance = 1e-9F});
  };
  const Lazy points([&] {
    return make_points<float>(*stored.terrain, scene.spread, scene.is_cold ? 1 << 21 : 1 << 18);
  });
  for (const std::size_t size : {single_calls, points_per_chunk}) {
    add("height", size, [=](const Terrain& terrain, std::size_t batch) {
      return height_runner(terrain, *points, batch);
    });
    add("surface", size, [=](const Terrain& terrain, std::size_t batch) {
      return surface_runner(terrain, *points, batch);
    });
  }
  for (const Probing& probing : {sight_line, grazing_ray, sphere_step, closest_to_1m}) {
    const Lazy probes([&, probing] {
      return make_probes<float>(*stored.terrain, probing, scene.spread, 1 << 17);
    });
    add(probing.name, single_calls, [=](const Terrain& terrain, std::size_t batch) {
      return probe_runner(terrain, probing, *probes, batch);
    });
  }
}

const Registration world_rows([](Rows& rows) {
  const Scene& warm = scenes()[1];
  add_edit_rows(rows, warm);
  add_edit_rows(rows, cold_scene());
  add_opening_rows(rows, cold_scene());
  add_tiled_rows(rows, warm);
  add_tiled_rows(rows, cold_scene());
});

}  // namespace
}  // namespace terrain::bench
