#include "survey/variants.hpp"

#include <cstdlib>

#include "generator/fractal.hpp"
#include "generator/random.hpp"
#include "terrain/edits.hpp"
#include "terrain/load.hpp"
#include "terrain/simd.hpp"

namespace terrain::bench {
namespace {

using generator::Heightmap;

constexpr std::int32_t plain_size = 1025;
constexpr int samples_per_metre = 128;
constexpr double half_speed = 0.5;
constexpr double tiled_speed = 1 / 1.3;

Terrain terrain_of(const Heightmap& map) {
  return value_or_throw(Terrain::from_samples(map.layout, map.samples));
}

Lazy<Terrain> of_size(std::int32_t size) {
  return Lazy([=] { return terrain_of(generator::fractal(size, size)); });
}

/// The plain map after `change(map)`.
Lazy<Terrain> changed(const std::function<void(Heightmap&)>& change) {
  return Lazy([=] {
    Heightmap map = generator::fractal(plain_size, plain_size);
    change(map);
    return terrain_of(map);
  });
}

/// The plain map with `reshape(sample, random)` for each sample.
Lazy<Terrain> reshaped(int (*reshape)(int, generator::Random&)) {
  return changed([=](Heightmap& map) {
    generator::Random random(1);
    for (std::uint16_t& sample : map.samples) {
      sample = static_cast<std::uint16_t>(reshape(sample, random));
    }
  });
}

int flat(int /*sample*/, generator::Random& /*random*/) { return 32768; }

int stepped(int sample, generator::Random& /*random*/) {
  return sample - sample % (3 * samples_per_metre);
}

int spiky(int sample, generator::Random& random) {
  return sample + (random.below(20) == 0 ? random.below(20 * samples_per_metre) : 0);
}

/// Scatters squares of 1 to 8 samples a side, which cover about 2% of the map.
void add_voids(Heightmap& map) {
  generator::Random random(1);
  map.layout.nodata = 0;
  for (int count = 0; count < 800; ++count) {
    const int side = 1 + random.below(8);
    const int column = random.below(plain_size - side);
    const int row = random.below(plain_size - side);
    for (int i = 0; i < side * side; ++i) {
      map.samples[(row + i / side) * plain_size + column + i % side] = 0;
    }
  }
}

/// The plain map with one triangle in 200 cut out.
Terrain with_holes() {
  Terrain terrain = terrain_of(generator::fractal(plain_size, plain_size));
  generator::Random random(1);
  constexpr int triangles = 2 * (plain_size - 1) * (plain_size - 1);
  for (int count = 0; count < triangles / 200; ++count) {
    value_or_throw(set_hole(terrain, random.below(triangles)));
  }
  return terrain;
}

Lazy<Terrain> with_diagonal(Diagonal diagonal) {
  return changed([=](Heightmap& map) { map.layout.diagonal = diagonal; });
}

Lazy<Terrain> with_cells_of(double metres) {
  return changed([=](Heightmap& map) {
    map.layout.spacing_x = map.layout.spacing_y = metres;
    map.layout.height_scale *= metres;
    map.layout.height_offset *= metres;
  });
}

Terrain of_floats() {
  const Heightmap map = generator::fractal(plain_size, plain_size);
  return value_or_throw(Terrain::from_samples(map.float_layout(), map.heights()));
}

Terrain in_tiles() {
  const Layout layout = generator::fractal_layout(plain_size, plain_size);
  Terrain world = value_or_throw(Terrain::tiled(layout, SampleType::u16, 256));
  for (TileIndex tile; tile.row < world.tile_counts().row; ++tile.row) {
    for (tile.column = 0; tile.column < world.tile_counts().column; ++tile.column) {
      const Heightmap map{world.tile_layout(tile),
                          generator::fractal_samples(world.tile_samples(tile))};
      value_or_throw(world.attach(tile, terrain_of(map)));
    }
  }
  return world;
}

void add_simd_targets(std::vector<Variant>& variants) {
  const std::string best(simd_target());
  for (const std::string name : {"scalar", "sse4", "avx2"}) {
    if (name != best && cap_simd_target(name) && simd_target() == name) {
      variants.push_back(
          {.name = "simd-" + name, .terrain = plain_case().terrain, .simd_target = name});
    }
  }
  value_or_throw(cap_simd_target(best));
}

void add_real_maps(std::vector<Variant>& variants, const std::filesystem::path& corpus) {
  const auto add = [&](const char* file, const LoadOptions& options, bool double_positions) {
    const std::filesystem::path path = corpus / "maps" / file;
    variants.push_back({.name = "real-" + path.stem().string(),
                        .terrain = Lazy([=] { return value_or_throw(load(path, options)); }),
                        .double_positions = double_positions});
  };
  add("panda3d_16.png", {.height_range = Interval{0, 120}}, false);
  add("urho3d.png", {.height_range = Interval{0, 64}}, false);
  add("terrarium.png", {.spacing = 30, .encoding = Encoding::terrarium}, false);
  add("srtm_utm_point.tif", {}, true);
}

std::vector<Variant> make_variants() {
  const Lazy<Terrain>& plain = plain_case().terrain;
  std::vector<Variant> variants = {
      {"floats", Lazy<Terrain>(of_floats), half_speed},
      {"y-up", changed([](Heightmap& map) { map.layout.up = UpAxis::y; }), half_speed},
      {"diagonal-anti", with_diagonal(Diagonal::anti), half_speed},
      {"diagonal-checker", with_diagonal(Diagonal::checker), half_speed},
      {"diagonal-rows", with_diagonal(Diagonal::rows), half_speed},
      {"voids", changed(add_voids), half_speed},
      {"holes", Lazy<Terrain>(with_holes), half_speed},
      {"tiles", Lazy<Terrain>(in_tiles), tiled_speed},
      {.name = "double-positions",
       .terrain = plain,
       .target = half_speed,
       .double_positions = true},
      {.name = "half-outside", .terrain = plain, .spread = Spread::half_outside},
      {"flat", reshaped(flat)},
      {"stepped", reshaped(stepped)},
      {"spiky", reshaped(spiky)},
      {"cells-0.1m", with_cells_of(0.1)},
      {"cells-10m", with_cells_of(10)},
      {"size-65", of_size(65)},
      {"size-4097", of_size(4097)},
      {"size-16385", of_size(16385)},
  };
  add_simd_targets(variants);
  if (const char* corpus = std::getenv("TERRAIN_CORPUS_DIR")) {
    add_real_maps(variants, corpus);
  }
  return variants;
}

}  // namespace

const Variant& plain_case() {
  static const Variant plain{"plain", of_size(plain_size)};
  return plain;
}

const std::vector<Variant>& variants() {
  static const std::vector<Variant> all = make_variants();
  return all;
}

}  // namespace terrain::bench
