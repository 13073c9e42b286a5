// fuzz_seeds DIRECTORY writes small, sound inputs to DIRECTORY/TARGET for each fuzz target.
#include <array>
#include <filesystem>
#include <fstream>

#include "io/map_files.hpp"
#include "terrain/brushes.hpp"
#include "terrain/changes.hpp"

namespace terrain::test {
namespace {

std::vector<NamedFile> seed_files() {
  const Picture picture{
      9, 3, {0, 0, 1, 2, 3, 3, 3, 1, 0, 1, 1, 1, 1, 2, 3, 0, 0, 2, 3, 2, 1, 0, 0, 0, 1, 2, 3}};
  std::vector<NamedFile> files = in_every_format(picture);
  files.push_back(
      {"corner.asc",
       esri_ascii(picture, "xllcorner 1.5\nyllcorner -2e3\ncellsize 0,5\nNODATA_value -9999\n")});
  files.push_back(
      {"centre.asc", esri_ascii(picture, "xllcenter 7\nyllcenter 46\ndx 1\ndy 0.000833333\n")});
  files.push_back({"2.png", png(picture, 2, png_chunk("PLTE", File(12, 'a')))});
  files.push_back({"4.bmp", bmp(picture, 4, {9, 8, 7, 6})});
  files.push_back({"16.bmp", bmp(picture, 16)});
  files.push_back({"a.raw", File(32, 'a')});
  files.push_back({"plain.csv", "1,2\n-3.5,4e1\n,\n"});
  files.push_back({"comment.csv", "# lat lon\n1.234\t+2\n#N/A 3\n"});
  files.push_back({"titled.csv", "\xef\xbb\xbfWells\r\n\r\nb;X (m);Y\r\n\"a;\n\"\"\";1,5;2\r\n"});
  files.push_back({"map.csv", "easting,northing,longitude,latitude\n1,2,3,4\n"});
#ifdef TERRAIN_WITH_TIFF
  const Shorts keys =
      geo_key_directory({{1024, 2}, {1025, 2}, {2054, 9102}, {4096, 5703}, {4099, 9002}});
  files.push_back(
      {"placed.tif", tiff(picture, 16, Number::signed_whole,
                          {{pixel_scale, Doubles{1, 1, 1}},
                           {tie_points, Doubles(6, 0)},
                           {geo_keys, keys},
                           {gdal_nodata, "-9999"},
                           {gdal_metadata, R"(<Item sample="0" role="scale">0.5</Item>)"}})});
  const Doubles matrix = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  files.push_back({"matrix.tif", tiff(picture, 64, Number::real, {{transformation, matrix}})});
  files.push_back({"palette.tif", tiff(picture, 2, Number::whole,
                                       {{photometric, Shorts{3}}, {colour_map, Shorts(12, 999)}})});
  files.push_back({"sparse.tif", tiff({20, 2, {}}, 8, Number::whole,
                                      {{tile_width, Longs{16}}, {tile_length, Longs{16}}},
                                      {File(256, 'a'), ""})});
  files.push_back(
      {"planes.tif", tiff({2, 2, {}, 3}, 16, Number::real, {{planar_configuration, Shorts{2}}},
                          std::vector(3, File(8, 'a')))});
  files.push_back({"masked.tif", with_tiff_mask(tiff(picture, 8, Number::whole),
                                                {9, 3, std::vector<double>(27, 0)})});
  files.push_back({"lzw.tif", compressed_tiff(picture, 5, 2, false, "wb8")});
#endif
#ifdef TERRAIN_WITH_OPENEXR
  files.push_back({"rgb.exr", exr({3, 3, picture.values, 3}, {.channels = {"R", "G", "B"}})});
#endif
  return files;
}

/// Of each kind, on the map that the target `changes` has.
File some_changes() {
  Terrain terrain = *Terrain::from_samples({.columns = 33, .rows = 20, .nodata = 7},
                                           std::vector<std::uint16_t>(33 * 20, 10));
  const Mark start = *mark(terrain);
  const bool edited = raise_ground(terrain, {16, 16, 1}, -20) && set_hole(terrain, 5) &&
                      paint_material(terrain, {31, 3}, 2) &&
                      paint_layer(terrain, {32, 19, 1}, 1, std::array{1.0F});
  const std::vector<std::byte> bytes = *changes_since(terrain, start);
  return {reinterpret_cast<const char*>(bytes.data()), edited ? bytes.size() : 0};
}

const char* target_for(const std::filesystem::path& extension) {
  if (extension == ".csv") {
    return "tables";
  }
  if (extension == ".asc" || extension == ".pgm" || extension == ".ppm") {
    return "text_maps";
  }
  return extension == ".tif" || extension == ".exr" ? "containers" : "images";
}

}  // namespace
}  // namespace terrain::test

int main(int argc, char** argv) {
  if (argc != 2) {
    return 2;
  }
  for (const terrain::test::NamedFile& file : terrain::test::seed_files()) {
    const std::filesystem::path extension = std::filesystem::path(file.name).extension();
    const auto directory = std::filesystem::path(argv[1]) / terrain::test::target_for(extension);
    std::filesystem::create_directories(directory);
    const char name_choice = extension == ".raw" ? 2 : 0;
    std::ofstream(directory / file.name, std::ios::binary) << file.bytes << name_choice << '\0';
  }
  const auto changes = std::filesystem::path(argv[1]) / "changes";
  std::filesystem::create_directories(changes);
  std::ofstream(changes / "every_kind", std::ios::binary) << terrain::test::some_changes();
}
