// `terrain info`: how a map was read.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "command.hpp"
#include "failure.hpp"
#include "system/output.hpp"
#include "terrain/georeference.hpp"
#include "terrain/simd.hpp"

namespace terrain::cli {
namespace {

struct InfoArguments {
  MapArguments map;
  bool json = false;
  bool stats = false;
};

using Statistics = std::optional<MapStatistics>;

/// Reads every sample, and keeps none.
MapStatistics survey(const MapArguments& arguments) {
  LoadOptions options = arguments.options;
  options.cache_bytes = arguments.memory / 4;
  MapFile file = value_of(MapFile::open(path_of(arguments.path), options));
  const Layout& layout = file.layout();
  MapStatistics statistics;
  const auto count = [&](auto values) {
    for (const float value : values) {
      if (std::isnan(value) || value == layout.nodata) {
        ++statistics.voids;
        continue;
      }
      const auto height = static_cast<float>(layout.height_offset + layout.height_scale * value);
      const HeightRange range = statistics.heights.value_or(HeightRange{height, height});
      statistics.heights = {std::min(range.lowest, height), std::max(range.highest, height)};
    }
  };
  constexpr GridRect step = {0, 0, 4096, 256};
  for (std::int32_t row = 0; row < layout.rows; row += step.rows) {
    for (std::int32_t column = 0; column < layout.columns; column += step.columns) {
      const GridRect part = {column, row, std::min(step.columns, layout.columns - column),
                             std::min(step.rows, layout.rows - row)};
      std::visit(count, value_of(file.read(part)).values);
    }
  }
  return statistics;
}

std::string format_of(const MapInfo& info) {
  return info.format == MapFormat::gdal ? info.driver : std::string(format_name(info.format));
}

std::string_view units_name(const Layout& layout) {
  constexpr std::array<std::string_view, 4> names = {"uniform", "degrees", "stretched", "unknown"};
  return names[static_cast<std::size_t>(layout.units)];
}

std::string system_of(const Georeference& place, UpAxis up) {
  if (place.system_name.empty()) {
    return "not stated";
  }
  const bool is_moved =
      place.x != AxisMapping() || place.y != AxisMapping{0, up == UpAxis::y ? -1.0 : 1.0};
  return place.system_name + (is_moved ? ", scaled or moved to the extent below" : "");
}

std::string units_of(const Layout& layout) {
  const Georeference& place = *layout.georeference;
  const std::string ground = place.ground_unit.name.empty() ? "not stated" : place.ground_unit.name;
  const std::string heights = !place.height_unit.name.empty() ? place.height_unit.name
                              : place.ground_unit.is_angle    ? "taken as metre"
                                                              : "taken as the same";
  const std::string_view limit = !check_slopes(layout)   ? " (only heights are answered)"
                                 : !check_shapes(layout) ? " (shapes and walking need --metric)"
                                                         : "";
  return fmt::format("ground: {}; heights: {}{}", ground, heights, limit);
}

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

std::string heights_of(const Map& map, const Statistics& statistics) {
  const std::string scale = map.info().has_vertical_scale
                                ? fmt::format("{:.9g} + {:.9g} * sample",
                                              map.layout().height_offset, map.layout().height_scale)
                                : "the file's own values; --height-range gives them a scale";
  if (!statistics) {
    return fmt::format("not read; --stats reads them ({})", scale);
  }
  const std::optional<HeightRange>& range = statistics->heights;
  return range ? fmt::format("{} to {} ({})", range->lowest, range->highest, scale) : "none";
}

std::string info_as_text(const Map& map, const Statistics& statistics) {
  const Layout& layout = map.layout();
  const MapInfo& info = map.info();
  const auto bytes = static_cast<double>(map.terrain().memory_bytes());
  std::string text;
  const auto line = [&](std::string_view label, std::string_view value) {
    text += fmt::format("{:10}{}\n", label, value);
  };
  line("file", map.path());
  line("format", fmt::format("{}, {} {} of {} bits", format_of(info), info.channels,
                             info.channels == 1 ? "channel" : "channels", info.bits));
  line("size", fmt::format("{} x {} samples", layout.columns, layout.rows));
  line("type", sample_type_name(map.terrain()));
  if (layout.georeference) {
    line("system", system_of(*layout.georeference, layout.up));
    line("units", units_of(layout));
  }
  line("spacing", fmt::format("{:.12g} x {:.12g}{}", layout.spacing_x, layout.spacing_y,
                              layout.units == Units::degrees ? " degrees" : ""));
  line("extent", fmt::format("{}{}", map.describe(map.terrain().extent()), placement_of(info)));
  line("heights", heights_of(map, statistics));
  line("voids", statistics ? fmt::to_string(statistics->voids) : "not counted");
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

std::string info_as_json(const Map& map, const Statistics& statistics) {
  using Json = nlohmann::ordered_json;
  const Layout& layout = map.layout();
  const MapInfo& info = map.info();
  const Extent extent = map.terrain().extent();
  Json json;
  json["file"] = map.path();
  json["format"] = format_of(info);
  json["channels"] = info.channels;
  json["bits"] = info.bits;
  json["columns"] = layout.columns;
  json["rows"] = layout.rows;
  json["type"] = sample_type_name(map.terrain());
  json["spacing"] = {layout.spacing_x, layout.spacing_y};
  json["units"] = units_name(layout);
  if (const auto& place = layout.georeference) {
    const auto stated = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    json["crs"] = stated(place->system_name);
    json["crs_definition"] = stated(place->system);
    json["ground_unit"] = stated(place->ground_unit.name);
    json["height_unit"] = stated(place->height_unit.name);
  }
  json["extent"] = {{"min", {extent.min_x, extent.min_y}}, {"max", {extent.max_x, extent.max_y}}};
  json["georeferenced"] = info.georeferenced;
  json["pixel_is_area"] = info.pixel_is_area;
  json["heights"] = Json();
  if (statistics && statistics->heights) {
    json["heights"] = {{"min", statistics->heights->lowest}, {"max", statistics->heights->highest}};
  }
  json["has_vertical_scale"] = info.has_vertical_scale;
  json["height_scale"] = layout.height_scale;
  json["height_offset"] = layout.height_offset;
  json["voids"] = statistics ? Json(statistics->voids) : Json();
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
  const Map map(arguments.map, Purpose::description);
  const Statistics statistics =
      arguments.stats && !map.statistics() ? survey(arguments.map) : map.statistics();
  Output("-", map.files())
      .write(arguments.json ? info_as_json(map, statistics) : info_as_text(map, statistics));
}

}  // namespace

Command info_command() {
  const auto arguments = std::make_shared<InfoArguments>();
  Options options = {
      {"--json", "", "Print JSON", [=](const OptionValue&) { arguments->json = true; }},
      {"--stats", "", "Read even a large map through, for its heights and voids",
       [=](const OptionValue&) { arguments->stats = true; }},
  };
  add_map_options(options, arguments->map);
  return {"info", "Show how a map is read: size, system, units, extent, heights, voids",
          "  terrain info island.png --height-range 0,120\n"
          "  terrain info dem.tif --json",
          options, [=] { run_info(*arguments); }};
}

}  // namespace terrain::cli
