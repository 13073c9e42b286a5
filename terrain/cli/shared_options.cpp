#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <limits>

#include "command.hpp"
#include "failure.hpp"
#include "system/file.hpp"
#include "table/number_writing.hpp"

namespace terrain::cli {
namespace {

using Value = const OptionValue&;

void add_group(Options& options, const std::string& group, Options members) {
  for (Option& option : members) {
    option.group = group;
    options.push_back(std::move(option));
  }
}

Interval interval_in(Value value) {
  const std::vector<double> ends = value.finite_numbers(2, 2);
  return {ends[0], ends[1]};
}

std::array<double, 3> triple_in(Value value) {
  const std::vector<double> numbers = value.finite_numbers(3, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

Options placement_options(LoadOptions& load) {
  return {
      {"--spacing", "DX[,DY]", "Distance between samples (default: the file's, or 1)",
       [&](Value value) {
         const std::vector<double> steps = value.finite_numbers(1, 2);
         load.spacing = Spacing(steps.front(), steps.back());
       }},
      {"--origin", "X,Y", "Where the first sample stands (default: the file's, or 0,0)",
       [&](Value value) {
         const std::vector<double> place = value.finite_numbers(2, 2);
         load.origin = Origin{place[0], place[1]};
       }},
      {"--crs", "SYSTEM", "The map's coordinate system, such as EPSG:32612 (default: the file's)",
       [&](Value value) { load.crs = value.text; }},
      {"--metric", "", "Give a georeferenced map metres on all axes",
       [&](Value) { load.metric = true; }},
      {"--height-range", "LO,HI", "Heights of the format's lowest and highest value",
       [&](Value value) { load.height_range = interval_in(value); }},
      {"--height-scale", "S", "Height of one step of the file's values",
       [&](Value value) { load.height_scale = value.number(); }},
      {"--height-offset", "O", "Height of the value 0",
       [&](Value value) { load.height_offset = value.number(); }},
      {"--diagonal", "main|anti|checker|rows", "How cells are cut into triangles (default: main)",
       [&](Value value) { load.diagonal = value.word<Diagonal>(); }},
      {"--up", "z|y", "The vertical axis (default: z)",
       [&](Value value) { load.up = value.word<UpAxis>(); }},
      {"--flip-rows", "", "Start with the picture's bottom row",
       [&](Value) { load.flip_rows = true; }},
  };
}

Options decoding_options(LoadOptions& load) {
  return {
      {"--raw-size", "COLSxROWS", "Size of a headerless file (default: a square)",
       [&](Value value) {
         const auto sides = value.parts(2, 2, "xX");
         const auto side = [](Value part) {
           return static_cast<int>(part.whole_number(0, std::numeric_limits<int>::max()));
         };
         load.raw_size = RawSize{side(sides[0]), side(sides[1])};
       }},
      {"--raw-type", "u8|u16|u16be|i16|f32|i16be|f32be",
       "Its samples (default: u16, or f32 for .r32)",
       [&](Value value) { load.raw_type = value.word<RawType>(); }},
      {"--encoding", "terrain-rgb|terrarium", "How a map tile packs metres into colours",
       [&](Value value) { load.encoding = value.word<Encoding>(); }},
      {"--channel", "r|g|b|a", "The channel that holds the heights",
       [&](Value value) { load.channel = value.word<Channel>(); }},
      {"--nodata", "V", "The value that marks a void",
       [&](Value value) { load.nodata = value.number(); }},
      {"--max-samples", "N", "Refuse a larger map (default: 1073741824)",
       [&](Value value) { load.max_samples = value.whole_number(1, std::int64_t{1} << 53); }},
  };
}

Options preset_options(LoadOptions& load) {
  const auto preset = [&load](Value value) -> Preset& {
    if (!load.preset) {
      throw Failure(value.option + " needs --preset", ExitStatus::bad_usage);
    }
    return *load.preset;
  };
  return {
      {"--preset", fmt::to_string(fmt::join(engine_names, "|")), "Match this engine's surface",
       [&](Value value) { load.preset = Preset{value.word<Engine>()}; }},
      {"--preset-size", "X,Y,Z", "The terrain's size in Unity, raylib or MuJoCo",
       [=](Value value) { preset(value).size = triple_in(value); }},
      {"--preset-scale", "X,Y,Z", "Its scale in Jolt, Bullet, Godot, Terrain3D or Unreal",
       [=](Value value) { preset(value).scale = triple_in(value); }},
      {"--preset-position", "X,Y,Z", "Its position in the engine",
       [=](Value value) { preset(value).position = triple_in(value); }},
      {"--preset-bounds", "LO,HI", "Bullet's minHeight and maxHeight",
       [=](Value value) { preset(value).bounds = interval_in(value); }},
  };
}

Options mask_options(LoadOptions& load) {
  const auto path_in = [](Value value) {
    if (value.text.empty()) {
      value.refuse("a file");
    }
    return path_of(value.text);
  };
  return {
      {"--holes", "FILE", "An image that is black where the ground has a hole",
       [&load, path_in](Value value) { load.holes = path_in(value); }},
      {"--materials", "FILE", "An image whose values are the cells' materials",
       [&load, path_in](Value value) { load.materials = path_in(value); }},
      {"--mask-channel", "r|g|b|a", "The channel to read in those images",
       [&](Value value) { load.mask_channel = value.word<Channel>(); }},
  };
}

}  // namespace

void add_map_options(Options& options, MapArguments& map) {
  options.insert(
      options.begin(),
      {"MAP", "FILE", "A heightmap, an elevation model, a folder of tiles or a .terrain file",
       [&](Value value) { map.path = value.text; }, true});
  add_group(options, "Placing the map", placement_options(map.options));
  add_group(options, "Reading the map", decoding_options(map.options));
  add_group(options, "Reading the map",
            {{"--memory", "SIZE", "For baking, or for the tiles of a large map (default: 1G)",
              [&](Value value) {
                map.memory = value.bytes();
                map.memory_is_given = true;
              }}});
  add_group(options, "Holes and materials", mask_options(map.options));
  add_group(options, "Matching an engine", preset_options(map.options));
}

std::string system_in(const OptionValue& value) {
  if (value.text.empty()) {
    value.refuse("a coordinate system");
  }
  if (value.text != maps_own_system) {
    if (const Result<Georeference> found = find_system(value.text); !found) {
      throw Failure(found.error(), value.option + ": ");
    }
  }
  return value.text;
}

void add_read_options(Options& options, ReadOptions& read) {
  add_group(options, "Table",
            {
                {"--columns", "A,B,...", "The input columns, by name or by number from 1",
                 [&](Value value) {
                   for (const OptionValue& column : value.parts()) {
                     read.columns.push_back(column.text);
                   }
                 }},
                {"--points-crs", "SYSTEM",
                 "The points' system, such as EPSG:4326 (default: map, or WGS 84 for lon,lat)",
                 [&](Value value) { read.system = system_in(value); }},
                {"--decimal-mark", "point|comma", "For a table in which 1,234 could be either",
                 [&](Value value) { read.decimal_mark = value.word_index() == 0 ? '.' : ','; }},
                {"--input-format", "text|f32|f64", "Text (the default), or little-endian binary",
                 [&](Value value) { read.format = value.word<TableFormat>(); }},
            });
}

void add_table_options(Options& options, TableArguments& table) {
  add_read_options(options, table.read);
  add_group(options, "Table",
            {
                {"TABLE", "FILE", "A table, GPX, GeoJSON or KML (default: standard input)",
                 [&](Value value) { table.input = value.text; }},
                {"--output-format", "text|f32|f64", "Likewise (default: that of the input)",
                 [&](Value value) { table.write.format = value.word<TableFormat>(); }},
                {"-o,--output", "FILE", "Where to write (default: standard output)",
                 [&](Value value) { table.output = value.text; }},
                {"--precision", "N", "Decimals to print (default: as many as round-trip)",
                 [&](Value value) {
                   table.write.precision = static_cast<int>(value.whole_number(0, max_precision));
                 }},
                {"--new-only", "", "Write the new columns without the input's",
                 [&](Value) { table.write.new_only = true; }},
                {"--threads", "N", "Threads to use (default: one for each core)",
                 [&](Value value) {
                   table.threads = static_cast<unsigned>(value.whole_number(0, 1024));
                 }},
            });
}

void remove_option(Options& options, std::string_view name) {
  std::erase_if(options, [&](const Option& option) { return option.name == name; });
}

}  // namespace terrain::cli
