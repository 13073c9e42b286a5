// `terrain info`: how a map was read.
#include <fmt/format.h>

#include <array>
#include <memory>
#include <nlohmann/json.hpp>

#include "command.hpp"
#include "system/output.hpp"
#include "terrain/simd.hpp"

namespace terrain::cli {
namespace {

struct InfoArguments {
  MapArguments map;
  bool json = false;
};

std::string_view diagonal_name(const Layout& layout) {
  constexpr std::array<std::string_view, 4> names = {"main", "anti", "checker", "rows"};
  return names[static_cast<std::size_t>(layout.diagonal)];
}

std::string_view sample_type_name(const Terrain& terrain) {
  constexpr std::array<std::string_view, 3> names = {"u16", "i16", "f32"};
  return names[static_cast<std::size_t>(terrain.sample_type())];
}

std::string_view up_name(const Layout& layout) { return layout.up == UpAxis::z ? "z" : "y"; }

std::string_view placement_of(const MapInfo& info) {
  if (!info.georeferenced) {
    return "";
  }
  return info.pixel_is_area ? " (georeferenced; pixels are areas, so half a cell more is covered)"
                            : " (georeferenced; pixels are points)";
}

std::string heights_of(const Map& map) {
  const Answer<HeightRange> range = map.height_range();
  if (!range) {
    return "none";
  }
  const std::string scale = map.info().has_vertical_scale
                                ? fmt::format("{:.9g} + {:.9g} * sample",
                                              map.layout().height_offset, map.layout().height_scale)
                                : "the file's own values; --height-range gives them a scale";
  return fmt::format("{} to {} ({})", range->lowest, range->highest, scale);
}

std::string info_as_text(const Map& map) {
  const Layout& layout = map.layout();
  const MapInfo& info = map.info();
  const auto bytes = static_cast<double>(map.terrain().memory_bytes());
  std::string text;
  const auto line = [&](std::string_view label, std::string_view value) {
    text += fmt::format("{:10}{}\n", label, value);
  };
  line("file", map.path());
  line("format", fmt::format("{}, {} {} of {} bits", format_name(info.format), info.channels,
                             info.channels == 1 ? "channel" : "channels", info.bits));
  line("size", fmt::format("{} x {} samples", layout.columns, layout.rows));
  line("type", sample_type_name(map.terrain()));
  line("spacing", fmt::format("{:.12g} x {:.12g}{}", layout.spacing_x, layout.spacing_y,
                              layout.units == Units::degrees ? " degrees" : ""));
  line("extent", fmt::format("{}{}", map.describe(map.terrain().extent()), placement_of(info)));
  line("heights", heights_of(map));
  line("voids", fmt::to_string(map.voids()));
  line("diagonal", diagonal_name(layout));
  line("up", up_name(layout));
  if (const auto cells = map.tile_cells()) {
    const TileIndex tiles = map.terrain().tile_counts();
    line("tiles", fmt::format("{} x {}, of {} cells a side", tiles.column, tiles.row, *cells));
    line("memory", fmt::format("{:.2f} MB, and tiles as they are needed", bytes / 1e6));
  } else {
    line("memory", fmt::format("{:.2f} MB, {:.2f} bytes a sample", bytes / 1e6,
                               bytes / layout.columns / layout.rows));
  }
  line("simd", simd_target());
  return text;
}

std::string info_as_json(const Map& map) {
  using Json = nlohmann::ordered_json;
  const Layout& layout = map.layout();
  const MapInfo& info = map.info();
  const Extent extent = map.terrain().extent();
  const Answer<HeightRange> range = map.height_range();
  Json json;
  json["file"] = map.path();
  json["format"] = format_name(info.format);
  json["channels"] = info.channels;
  json["bits"] = info.bits;
  json["columns"] = layout.columns;
  json["rows"] = layout.rows;
  json["type"] = sample_type_name(map.terrain());
  json["spacing"] = {layout.spacing_x, layout.spacing_y};
  json["units"] = layout.units == Units::degrees ? "degrees" : "uniform";
  json["extent"] = {{"min", {extent.min_x, extent.min_y}}, {"max", {extent.max_x, extent.max_y}}};
  json["georeferenced"] = info.georeferenced;
  json["pixel_is_area"] = info.pixel_is_area;
  json["heights"] = range ? Json{{"min", range->lowest}, {"max", range->highest}} : Json();
  json["has_vertical_scale"] = info.has_vertical_scale;
  json["height_scale"] = layout.height_scale;
  json["height_offset"] = layout.height_offset;
  json["voids"] = map.voids();
  json["diagonal"] = diagonal_name(layout);
  json["up"] = up_name(layout);
  if (const auto cells = map.tile_cells()) {
    const TileIndex tiles = map.terrain().tile_counts();
    json["tiles"] = {{"columns", tiles.column}, {"rows", tiles.row}, {"cells", *cells}};
  }
  json["memory_bytes"] = map.terrain().memory_bytes();
  json["simd"] = simd_target();
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void run_info(const InfoArguments& arguments) {
  const Map map(arguments.map);
  Output("-", map.files()).write(arguments.json ? info_as_json(map) : info_as_text(map));
}

}  // namespace

Command info_command() {
  const auto arguments = std::make_shared<InfoArguments>();
  Options options = {
      {"--json", "", "Print JSON", [=](const OptionValue&) { arguments->json = true; }},
  };
  add_map_options(options, arguments->map);
  return {"info", "Show how a map is read: size, type, extent, heights, voids, memory",
          "  terrain info island.png --height-range 0,120\n"
          "  terrain info dem.tif --json",
          options, [=] { run_info(*arguments); }};
}

}  // namespace terrain::cli
