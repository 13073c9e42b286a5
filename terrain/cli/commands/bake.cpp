// `terrain bake`: one map, or many adjoining ones, as a .terrain file.
#include "terrain/bake.hpp"

#include <fmt/format.h>

#include <memory>

#include "command.hpp"
#include "failure.hpp"
#include "system/file.hpp"
#include "system/progress_bar.hpp"
#include "table/record.hpp"

namespace terrain::cli {
namespace {

struct BakeArguments {
  MapArguments map;
  std::vector<std::filesystem::path> maps;
  std::string output;
  BakeOptions bake;
};

BakeReport bake_with_progress(const BakeArguments& arguments) {
  ProgressBar progress("terrain");
  BakeOptions options = arguments.bake;
  options.map = arguments.map.options;
  options.memory_budget = arguments.map.memory;
  options.progress = [&](double done) { progress.show_fraction(done); };
  return value_of(bake(arguments.maps, path_of(arguments.output), options));
}

void run_bake(const BakeArguments& arguments) {
  // With `-o *.png`, the first of the maps would become the output.
  if (lower_case(text_of(path_of(arguments.output).extension())) != ".terrain") {
    throw Failure(arguments.output + ": bake writes a .terrain file; name the output .terrain",
                  ExitStatus::bad_usage);
  }
  const BakeReport report = bake_with_progress(arguments);
  for (const SeamMismatch& seam : report.seams) {
    fmt::print(stderr, "terrain: {}; the first was kept\n", describe(seam));
  }
  fmt::print("{}: {} x {} samples in {} x {} tiles of {} cells, {:.2f} MB\n", arguments.output,
             report.layout.columns, report.layout.rows, report.tile_counts.column,
             report.tile_counts.row, report.tile_cells,
             static_cast<double>(report.file_bytes) / 1e6);
}

}  // namespace

Command bake_command() {
  using Value = const OptionValue&;
  const auto arguments = std::make_shared<BakeArguments>();
  Options options = {
      {"-o,--output", "FILE", "The .terrain file to write",
       [=](Value value) { arguments->output = value.text; }, true},
      {"--tile", "CELLS", "A tile's side: a power of two from 16 to 16384 (default: 1024)",
       [=](Value value) {
         arguments->bake.tile_cells = static_cast<std::int32_t>(value.whole_number(16, 16384));
       }},
      {"--uncompressed", "", "Write a larger file that is faster to write and to read",
       [=](Value) { arguments->bake.uncompressed = true; }},
      {"--seam-tolerance", "H", "Accept maps that disagree by this much where they meet",
       [=](Value value) { arguments->bake.seam_tolerance = value.number(); }},
      {"--edges", "shared|abutting", "Whether maps placed by name repeat each other's edges",
       [=](Value value) { arguments->bake.shared_edges = value.word_index() == 0; }},
      {"--flip-name-y", "", "The y in the maps' names counts up the picture",
       [=](Value) { arguments->bake.flip_name_y = true; }},
  };
  add_map_options(options, arguments->map);
  Option& maps = options.front();
  maps.help = "One map, or many that are georeferenced or named like island_x0_y1.png";
  maps.set = [=](Value value) { arguments->maps.push_back(path_of(value.text)); };
  maps.repeats = true;
  return {"bake", "Join maps into a .terrain file, which opens at once and loads by tile",
          "  terrain bake island.png --height-range 0,120 -o island.terrain\n"
          "  terrain bake srtm/*.hgt -o alps.terrain",
          options, [=] { run_bake(*arguments); }};
}

}  // namespace terrain::cli
