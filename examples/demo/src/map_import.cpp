#include "map_import.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <terrain/georeference.hpp>
#include <terrain/load.hpp>
#include <terrain/proximity.hpp>

namespace demo {
namespace {

/// A larger map is thinned out to this many cells across, or its mesh would be too slow to draw.
constexpr int most_cells = 1024;
constexpr std::uint64_t most_samples = 8193 * 8193;
/// In metres. A narrower map has no room for the walker, and on a wider one floats shake.
constexpr double least_width = 10;
constexpr double most_width = 300'000;
/// No planet has ground this many metres from its datum. A tile in the wrong encoding does.
constexpr double most_height = 30'000;

std::string whole(double number) { return std::to_string(std::llround(number)); }

template <class Value>
std::optional<Value> look_up(const std::map<std::string, Value>& table, const std::string& key) {
  const auto found = table.find(key);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

terrain::LoadOptions options_from(const MapAnswers& answers) {
  using enum terrain::RawType;
  using enum terrain::Encoding;
  using enum terrain::Channel;
  terrain::LoadOptions options = {.max_samples = most_samples};
  options.raw_type = look_up<terrain::RawType>(
      {{"u8", u8}, {"u16", u16}, {"u16be", u16be}, {"i16", i16}, {"i16be", i16be}, {"f32", f32}},
      answers.raw_type);
  if (answers.raw_columns != 0 || answers.raw_rows != 0) {
    options.raw_size = {answers.raw_columns != 0 ? answers.raw_columns : answers.raw_rows,
                        answers.raw_rows != 0 ? answers.raw_rows : answers.raw_columns};
  }
  options.encoding = look_up<terrain::Encoding>(
      {{"terrain_rgb", terrain_rgb}, {"terrarium", terrarium}}, answers.colours);
  options.channel = look_up<terrain::Channel>({{"r", r}, {"g", g}, {"b", b}}, answers.colours);
  return options;
}

/// The library's message up to its advice, which is about options that a visitor cannot set.
std::string cause_of(const terrain::Error& error) {
  const std::string message = error.message_with([](const terrain::OptionMention& option) {
    std::string words = "the " + std::string(option.name);
    std::ranges::replace(words, '_', ' ');
    return words;
  });
  return message.substr(0, message.find("; ")) + ".";
}

MapRefusal refusal_for(const terrain::Error& error, const std::string& bytes,
                       const std::string& name) {
  const auto mentions = [&](std::string_view option) {
    return std::ranges::count(error.options, option, &terrain::OptionMention::name) > 0;
  };
  std::string extension = std::filesystem::path(name).extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  const bool is_raw = extension == ".raw" || extension == ".r8" || extension == ".r16" ||
                      extension == ".r32" || extension == ".bin";
  if (is_raw && (mentions("raw_type") || mentions("raw_size"))) {
    const bool is_square_of_bytes = std::fmod(std::sqrt(bytes.size()), 1) == 0;
    return {cause_of(error), {"raw"}, {.raw_type = is_square_of_bytes ? "u8" : "u16"}};
  }
  if (mentions("encoding") || mentions("channel")) {
    return {cause_of(error), {"colours"}};
  }
  if (extension == ".tif" || extension == ".tiff") {
    return {name + ": this is a TIFF. Convert it to an ESRI ASCII grid or a 16-bit PNG first."};
  }
  if (extension == ".exr") {
    return {name + ": this is an OpenEXR file. Convert it to a 16-bit PNG first."};
  }
  if (mentions("raw_type")) {
    return {name + ": this is no kind of heightmap that the page knows, or it is damaged."};
  }
  return {cause_of(error)};
}

/// Every `step`th sample of a file, with north at the top.
struct Samples {
  int step = 1;
  int columns = 0;
  int rows = 0;
  std::vector<float> heights;
  terrain::HeightRange range;

  double relief() const { return double{range.highest} - range.lowest; }

  /// The mean rise or fall from a sample to the next.
  double roughness() const {
    double sum = 0;
    for (std::size_t index = 1; index < heights.size(); ++index) {
      const float rise =
          index % static_cast<std::size_t>(columns) == 0 ? 0 : heights[index] - heights[index - 1];
      sum += std::isnan(rise) ? 0 : std::abs(rise);
    }
    return sum / static_cast<double>(heights.size());
  }
};

Samples thinned(const terrain::LoadedMap& file) {
  const terrain::Layout& own = file.terrain.layout();
  const int step = (std::max(own.columns, own.rows) - 2) / most_cells + 1;
  Samples samples = {.step = step,
                     .columns = std::max((own.columns - 1) / step + 1, 2),
                     .rows = std::max((own.rows - 1) / step + 1, 2),
                     .heights = {},
                     .range = file.terrain.height_range().value_or({})};
  for (int row = 0; row < samples.rows; ++row) {
    const int from_top = std::min(row * step, own.rows - 1);
    const int own_row = file.info.row_zero_on_top ? from_top : own.rows - 1 - from_top;
    for (int column = 0; column < samples.columns; ++column) {
      const int own_column = std::min(column * step, own.columns - 1);
      samples.heights.push_back(file.terrain.sample_height(own_column, own_row).value_or_nan());
    }
  }
  return samples;
}

/// The metres between samples in the middle of the map, if the file tells and they suit the page.
std::optional<terrain::Spacing> stated_spacing(const terrain::LoadedMap& file, int step) {
  if (!file.info.georeferenced && file.info.format != terrain::MapFormat::terrain) {
    return std::nullopt;
  }
  const terrain::Layout& own = file.terrain.layout();
  const terrain::Extent extent = file.terrain.extent();
  const double x = (extent.min_x + extent.max_x) / 2;
  const double y = (extent.min_y + extent.max_y) / 2;
  const double east = terrain::step_length(own, x, y, own.spacing_x, 0);
  const double north = terrain::step_length(own, x, y, 0, own.spacing_y);
  const double span = std::max(east * (own.columns - 1), north * (own.rows - 1));
  if (!(span >= least_width && span <= most_width)) {
    return std::nullopt;
  }
  return terrain::Spacing(east * step, north * step);
}

/// The limit holds for the longer side.
double greatest_width(const Samples& samples) {
  return most_width * (samples.columns - 1) / (std::max(samples.columns, samples.rows) - 1);
}

/// Asks for what the file leaves out, and suggests sizes that make hills and not needles.
MapRefusal ask_for_size(const std::string& name, const Samples& samples, bool has_heights) {
  constexpr double pleasant_gradient = 0.25;
  constexpr double usual_width = 512;
  constexpr double usual_relief = 80;
  const double pleasant_width = samples.roughness() * (samples.columns - 1) / pleasant_gradient;
  if (has_heights) {
    return {name + ": its heights run from " + whole(samples.range.lowest) + " m to " +
                whole(samples.range.highest) + " m. The page needs its width, from " +
                whole(least_width) + " m to " + whole(std::floor(greatest_width(samples))) + " m.",
            {"width"},
            {.width = std::floor(
                 std::min(std::max(pleasant_width, usual_width), greatest_width(samples)))}};
  }
  const double relief = pleasant_width > 0 ? samples.relief() * usual_width / pleasant_width : 0;
  return {name + ": the file does not say how large its ground is.",
          {"width", "relief"},
          {.width = usual_width, .relief = std::ceil(std::clamp(relief, 1.0, usual_relief))}};
}

void stretch_to(Samples& samples, double relief) {
  const double scale = samples.relief() > 0 ? relief / samples.relief() : 0;
  for (float& height : samples.heights) {
    height = static_cast<float>((double{height} - samples.range.lowest) * scale);
  }
  samples.range = {0, static_cast<float>(samples.relief() * scale)};
}

/// Surveys give the sea as 0, which has to be under water. A picture's lowest twentieth is flooded.
double sea_level_of(const terrain::HeightRange& range, bool has_heights) {
  const double level = has_heights ? 0.5 : range.highest / 20.0;
  return range.lowest < level && level < range.highest ? level : range.lowest - 0.5;
}

terrain::Layout layout_of(const Samples& samples, const terrain::Spacing& spacing) {
  // Floats are finest at the origin, so the game starts there. On the island, it is in the valley.
  return {.columns = samples.columns,
          .rows = samples.rows,
          .spacing_x = spacing.x,
          .spacing_y = spacing.y,
          .origin_x = -std::round(0.42 * (samples.columns - 1)) * spacing.x,
          .origin_y = -std::round(0.635 * (samples.rows - 1)) * spacing.y,
          .up = terrain::UpAxis::y};
}

std::string describe(const terrain::Layout& own, const Samples& samples, double width) {
  const std::string thinning =
      samples.step > 1 ? " (one in " + whole(samples.step) + " shown)" : "";
  const std::string size = width < 10'000 ? whole(width) + " m" : whole(width / 1000) + " km";
  return whole(own.columns) + " × " + whole(own.rows) + " samples" + thinning + ", " + size +
         " wide";
}

}  // namespace

terrain::Result<Landscape, MapRefusal> import_map(const std::string& bytes, const std::string& name,
                                                  const MapAnswers& answers) {
  const terrain::LoadOptions options = options_from(answers);
  const auto file = terrain::load_map(std::as_bytes(std::span(bytes)), options, name);
  if (!file) {
    return refusal_for(file.error(), bytes, name);
  }
  Samples samples = thinned(*file);
  if (options.encoding && std::max(-samples.range.lowest, samples.range.highest) > most_height) {
    return MapRefusal{name + ": read that way, it has ground at " + whole(samples.range.highest) +
                          " m. Try another way.",
                      {"colours"}};
  }

  std::optional<terrain::Spacing> spacing = stated_spacing(*file, samples.step);
  const bool has_heights = spacing || file->info.georeferenced || options.encoding;
  if (!spacing) {
    const bool has_width = answers.width >= least_width && answers.width <= greatest_width(samples);
    if (!has_width || !(has_heights || answers.relief > 0)) {
      return ask_for_size(name, samples, has_heights);
    }
    spacing = answers.width / (samples.columns - 1);
  }
  if (!has_heights) {
    stretch_to(samples, answers.relief);
  }

  auto map = terrain::Terrain::from_samples(layout_of(samples, *spacing), samples.heights);
  if (!map) {
    return MapRefusal{name + ": " + cause_of(map.error())};
  }
  if (!terrain::closest_point(*map, {0, 0, 0})) {
    return MapRefusal{name + ": every triangle touches a void, so there is no ground to stand on."};
  }
  constexpr double alpine_snow_line = 2800;
  return Landscape{
      .map = *std::move(map),
      .sea_level = sea_level_of(samples.range, has_heights),
      .snow_line = has_heights ? alpine_snow_line : std::max(0.72 * samples.relief(), 86.0),
      .description = describe(file->terrain.layout(), samples, spacing->x * (samples.columns - 1))};
}

}  // namespace demo
