// What version 2 of the .terrain format adds: the georeference, and compressed tiles.
#include <bit>
#include <cmath>
#include <functional>

#include "terrain/georeference.hpp"
#include "terrain/terrain_file.hpp"
#include "worlds/random_edits.hpp"
#include "worlds/saved_files.hpp"

namespace terrain::test {
namespace {

Georeference mercator_in_feet() {
  return {.system = "EPSG:3857",
          .system_name = "WGS 84 / Pseudo-Mercator (EPSG:3857)",
          .x = {100, 2},
          .y = {-7, -1},
          .ground_unit = {"metre"},
          .height_unit = {"foot", 0.3048},
          .ellipsoid = {6378137, 0.0067},
          .pixel_is_area = true,
          .stretch = {{0, 0, 80, 20}, 2, 2, {{2, 2}, {2, 2.5F}, {3, 2, 0.25F}, {3, 3}}}};
}

/// Smooth in the first tile, a few levels in the second, and void in the last.
float version_2_sample(int column, int row) {
  if ((column >= 32 && row >= 32) || (column == 3 && row == 9)) {
    return no_number;
  }
  return column < 32
             ? static_cast<float>(4096 + column * row) + static_cast<float>(column) / 64
             : static_cast<float>((column * column + 3 * row * row + column * row) % 11) * 0.3F;
}

TEST(TerrainFormat, Version2AlwaysOpens) {
  const LoadedMap map = must(load_map(version_2_path));
  const Terrain& terrain = map.terrain;
  EXPECT_EQ(terrain.layout(),
            (Layout{60, 34, 2, 0.5, 0, 0, 1, 0, Diagonal::rows, UpAxis::y, Units::stretched,
                    std::nullopt, false, std::make_shared<Georeference>(mercator_in_feet())}));
  EXPECT_EQ(terrain.sample_type(), SampleType::f32);
  EXPECT_EQ(map.voids, 28U * 2U + 1U);
  for (std::int32_t row = 0; row < 34; ++row) {
    for (std::int32_t column = 0; column < 60; ++column) {
      const float sample = version_2_sample(column, row);
      ASSERT_EQ(terrain.sample_height(column, row).value_or(-1), std::isnan(sample) ? -1 : sample);
    }
  }
  std::array<Hole, 4> holes{};
  must(read_holes(terrain, {30, 2, 4, 1}, holes));
  EXPECT_EQ(holes, (std::array{Hole::half_0, Hole::half_1, Hole::both, Hole::none}));
  std::array<MaterialId, 3> materials{};
  must(read_materials(terrain, {16, 5, 3, 1}, materials));
  EXPECT_EQ(materials, (std::array<MaterialId, 3>{0, 7, 255}));
  EXPECT_EQ(*layer_at(terrain, 2, 2 * 18, 0.5 * 4), (LayerValue{0.5F, -1, 3, 0}));
}

TEST_F(TerrainFiles, AnyGeoreferenceComesBackAndGivesTheSameSlopesAndRefusals) {
  Georeference moon = {.system = "IAU_2015:30100",
                       .system_name = "Moon",
                       .x = {},
                       .y = {},
                       .ground_unit = {"degree", 1, true},
                       .height_unit = {"kilometre", 1000},
                       .ellipsoid = {1737400, 0},
                       .stretch = {}};
  moon.system.append(5000, ' ');  // Long enough to be compressed, as WKT is.
  const std::pair<Units, Georeference> places[] = {{Units::stretched, mercator_in_feet()},
                                                   {Units::degrees, moon},
                                                   {Units::unknown, {}},
                                                   {Units::uniform, mercator_in_feet()}};
  const auto verdict = [](const Result<void>& check) { return check ? "" : check.error().message; };
  for (const auto& [units, place] : places) {
    for (const bool uncompressed : {false, true}) {
      TestMap map =
          map_of({.columns = 40, .rows = 20}, [](int column, int row) { return column * row; });
      map.layout.units = units;
      map.layout.georeference = std::make_shared<Georeference>(place);
      const Terrain original = map.build();
      must(save(original, path, {.tile_cells = 16, .uncompressed = uncompressed}));
      const Terrain copy = must(load(path));
      EXPECT_EQ(copy.layout(), original.layout());
      EXPECT_EQ(must(must(TerrainFile::open(path)).empty_world()).layout(), original.layout());
      EXPECT_EQ(digest(surface_at(copy, 30.3, 7.1)), digest(surface_at(original, 30.3, 7.1)));
      EXPECT_EQ(verdict(check_shapes(copy.layout())), verdict(check_shapes(original.layout())));
    }
  }
}

TEST_F(TerrainFiles, AGeoreferenceThatMakesNoSenseIsRefused) {
  TestMap map = map_of({.columns = 2, .rows = 2}, [](int, int) { return 0; });
  map.layout.units = Units::stretched;
  map.layout.georeference = std::make_shared<Georeference>(mercator_in_feet());
  must(save(map.build(), path, {.uncompressed = true}));
  const auto is_damaged_with = [&](std::size_t offset, auto value) {
    FileBytes bytes = content_of(path);
    poke(bytes, offset, value);
    reseal(bytes);
    return is_refused(TerrainFile::open(bytes), "georeference");
  };
  const std::size_t start = header_bytes + entry_bytes;
  const std::size_t steps =
      static_cast<std::size_t>(peek<std::uint64_t>(content_of(path), header_bytes)) - 48;
  EXPECT_TRUE(is_damaged_with(84, 0));          // The flag that says there is one.
  EXPECT_TRUE(is_damaged_with(start, -1));      // Its size when decompressed,
  EXPECT_TRUE(is_damaged_with(start, 100));     // though it is not compressed.
  EXPECT_TRUE(is_damaged_with(start + 4, -1));  // The length of the system.
  EXPECT_TRUE(is_damaged_with(steps - 12, 3));  // The stretch's columns.
  EXPECT_TRUE(is_damaged_with(steps - 4, 3));   // The number of its steps.
  EXPECT_TRUE(is_damaged_with(steps, no_number));
}

struct Ground {
  const char* name;
  SampleType type;
  double most_bits;  ///< For each sample: what it takes to tell its noise, and a margin.
  std::function<double(double hill, Random&)> sample;
};

TEST_F(TerrainFiles, CompressionKeepsEveryBitAndLittleMoreThanTheNoise) {
  const auto two_bits = [](double hill, Random& random) {
    return std::floor(hill) + random.below(4);
  };
  const Ground grounds[] = {
      {"level", SampleType::u16, 0.1, [](double, Random&) { return 7; }},
      {"smooth", SampleType::u16, 2.2,
       [](double hill, Random&) { return std::floor(30000 + 20 * hill); }},
      {"across zero", SampleType::i16, 4, two_bits},
      {"8 bits widened", SampleType::u16, 4,
       [&](double hill, Random& random) { return 257 * two_bits(128 + hill / 8, random); }},
      {"white noise", SampleType::i16, 16.1,
       [](double, Random& random) { return random.below(65536) - 32768; }},
      {"whole floats", SampleType::f32, 4, two_bits},
      {"decimals", SampleType::f32, 4.2,
       [&](double hill, Random& random) { return two_bits(hill, random) / 100; }},
      {"four levels", SampleType::f32, 2.6,
       [](double, Random& random) {
         return std::array{-1e9, 1e-40, 0.1, 1e9}[random.below(4)];
       }},
      {"voids", SampleType::f32, 4,
       [&](double hill, Random& random) {
         return hill > 100 ? no_number : two_bits(hill, random);
       }},
      {"any floats", SampleType::f32, 32.1,
       [](double, Random& random) {
         return std::ldexp(random.uniform(-1, 1), random.below(170) - 145);
       }},
  };
  for (const Ground& ground : grounds) {
    Random random(3);
    TestMap map = map_of({.columns = 301, .rows = 203}, [&](int column, int row) {
      return ground.sample(400 * std::sin(column / 90.0) * std::cos(row / 70.0), random);
    });
    map.type = ground.type;
    const Terrain original = map.build();
    must(save(original, folder / "plain.terrain", {.uncompressed = true}));
    must(save(original, path));
    EXPECT_LT(8.0 * static_cast<double>(fs::file_size(path)) / (301 * 203), ground.most_bits)
        << ground.name;
    must(save(must(load(path)), path, {.uncompressed = true}));
    EXPECT_TRUE(content_of(path) == content_of(folder / "plain.terrain")) << ground.name;
  }
}

TEST_F(TerrainFiles, HolesMaterialsAndLayersAreCompressedWithoutLoss) {
  for (const TestMap& map : maps_of_nine_tiles()) {
    Terrain original = map.build();
    decorate(original);
    must(save(original, folder / "plain.terrain", {.uncompressed = true}));
    must(save(original, path));
    EXPECT_LT(fs::file_size(path), fs::file_size(folder / "plain.terrain") * 3 / 4);
    EXPECT_TRUE(bits_in(must(load(path))) == bits_in(original));
    EXPECT_TRUE(bits_in(must(load(folder / "plain.terrain"))) == bits_in(original));
  }
}

/// A compressed part, written from the format's page.
class Part {
 public:
  explicit Part(std::uint32_t levels = 0) { put(levels, 4); }

  /// A grid of 16-bit codes that are all the same, in frames of one run each.
  Part& grid(unsigned predictor, std::uint32_t count, unsigned code) {
    put(predictor, 1);
    for (const unsigned byte : {code & 255U, code >> 8}) {
      put(0xFD2FB528, 4).put(0xA0, 1).put(count, 4).put(count << 3 | 3, 3).put(byte, 1);
    }
    return *this;
  }

  Part& put(std::uint32_t number, int size) {
    for (int place = 0; place < size; ++place) {
      bytes.push_back(static_cast<std::byte>(number >> (8 * place)));
    }
    return *this;
  }

  FileBytes bytes;
};

class CompressedTile : public TerrainFiles {
 protected:
  static constexpr std::uint32_t count = 17 * 17;

  /// A file of one tile of unsigned samples, with this as its record.
  FileBytes file_with(const Part& part, std::int32_t cells = 16) const {
    TestMap map = map_of({.columns = 17, .rows = 17}, [](int, int) { return 0; });
    map.type = SampleType::u16;
    must(save(map.build(), path, {.tile_cells = 16}));
    FileBytes file = content_of(path);
    file.resize(header_bytes + entry_bytes);
    file.insert(file.end(), part.bytes.begin(), part.bytes.end());
    poke(file, 16, std::uint64_t{file.size()});
    poke(file, 24, std::array{cells + 1, cells + 1});
    poke(file, 92, cells);
    reseal(file);
    return file;
  }
};

TEST_F(CompressedTile, IsReadAsTheFormatsPageDescribes) {
  for (const int quarters : {0, 1, 2, 3, 4}) {
    const Terrain terrain = must(load_named(file_with(Part().grid(quarters, count, 5))));
    // The code 5 is an error of −3.
    int slope = 0;
    int first = 0;
    for (int row = 0; row < 17; ++row) {
      slope = static_cast<int>(std::floor((slope * quarters + 2) / 4.0)) - 3;
      first += slope;
      for (int column = 0; column < 17; ++column) {
        ASSERT_EQ(*terrain.sample_height(column, row), 65536 + first + slope * column);
      }
    }
  }
  EXPECT_EQ(*must(load_named(file_with(Part().grid(5, count, 777)))).sample_height(4, 9), 777);
  // The levels are 300, 600 and 900.
  const Part ranked = Part(3).grid(0, 3, 600).grid(5, count, 2);
  EXPECT_EQ(*must(load_named(file_with(ranked))).sample_height(4, 9), 900);
}

TEST_F(CompressedTile, IsRefusedIfItMakesNoSenseUnderASoundChecksum) {
  std::vector<Part> parts = {Part().grid(6, count, 0),
                             Part().grid(0, count - 1, 0),
                             Part().grid(0, count + 1, 0),
                             Part().grid(0, count, 0).put(0, 1),
                             Part(3).grid(0, 3, 600).grid(5, count, 3),
                             Part(~0U).grid(0, 3, 600).grid(5, count, 0)};
  for (Part cut = Part(3).grid(0, 3, 600).grid(5, count, 2); !cut.bytes.empty();) {
    cut.bytes.pop_back();
    parts.push_back(cut);
  }
  for (const Part& part : parts) {
    EXPECT_TRUE(
        is_refused(load_named(file_with(part)), "damaged: tile (0,0) cannot be decompressed"));
  }
}

TEST_F(CompressedTile, CannotAskForMuchMemoryInFewBytes) {
  Part part = Part().grid(0, 16385 * 16385, 0);
  EXPECT_TRUE(is_refused(TerrainFile::open(file_with(part, 16384)), "tile (0,0) makes no sense"));

  // So many bytes could hold the tile, which a read of four samples would decompress whole.
  part.bytes.resize(20000);
  const FileBytes bytes = file_with(part, 16384);
  const TerrainFile file = must(TerrainFile::open(bytes, {.max_samples = 1 << 20}));
  EXPECT_TRUE(is_refused(file.read({0, 0, 2, 2}), "raise the limit with LoadOptions::max_samples"));
}

}  // namespace
}  // namespace terrain::test
