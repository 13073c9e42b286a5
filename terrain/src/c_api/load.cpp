#include "c_api/load.hpp"

#include <utility>

#include "c_api/errors.hpp"
#include "terrain/masks.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

static_assert(same_number(TERRAIN_RAW_U16, RawType::u16) &&
              same_number(TERRAIN_RAW_U16BE, RawType::u16be) &&
              same_number(TERRAIN_RAW_I16, RawType::i16) &&
              same_number(TERRAIN_RAW_F32, RawType::f32) &&
              same_number(TERRAIN_RAW_F32BE, RawType::f32be) &&
              same_number(TERRAIN_ENCODING_TERRARIUM, Encoding::terrarium) &&
              same_number(TERRAIN_CHANNEL_A, Channel::a));

TerrainLoadOptions default_load_options() {
  TerrainLoadOptions options = {};
  options.diagonal = options.up = options.raw_type = TERRAIN_UNSET;
  options.encoding = options.channel = TERRAIN_UNSET;
  options.max_samples = LoadOptions{}.max_samples;
  return options;
}

template <class Enum>
std::optional<Enum> choice(std::int32_t value, Enum last, const char* name) {
  return value == TERRAIN_UNSET ? std::nullopt : std::optional(enumerator(value, last, name));
}

std::optional<double> single(const double* value) {
  return value == nullptr ? std::nullopt : std::optional(*value);
}

template <class Pair, class Number>
std::optional<Pair> pair(const Number* values) {
  return values == nullptr ? std::nullopt : std::optional(Pair{values[0], values[1]});
}

std::optional<std::array<double, 3>> triple(const double* values) {
  return values == nullptr ? std::nullopt
                           : std::optional(std::array{values[0], values[1], values[2]});
}

Engine engine_named(std::string_view name) {
  std::string known;
  for (std::size_t index = 0; index < engine_names.size(); ++index) {
    if (engine_names[index] == name) {
      return static_cast<Engine>(index);
    }
    known.append(index == 0 ? "" : ", ").append(engine_names[index]);
  }
  throw CallError{TERRAIN_ERROR_INVALID, std::string(name) + " is not a preset; use " + known};
}

std::optional<Preset> preset_of(const TerrainLoadOptions& options) {
  if (options.preset != nullptr) {
    return Preset{.engine = engine_named(options.preset),
                  .size = triple(options.preset_size),
                  .scale = triple(options.preset_scale),
                  .position = triple(options.preset_position).value_or(Preset{}.position),
                  .bounds = pair<Interval>(options.preset_bounds)};
  }
  for (const auto& [given, name] : {std::pair{options.preset_size, "preset_size"},
                                    {options.preset_scale, "preset_scale"},
                                    {options.preset_position, "preset_position"},
                                    {options.preset_bounds, "preset_bounds"}}) {
    if (given != nullptr) {
      throw CallError{TERRAIN_ERROR_INVALID, std::string("TerrainLoadOptions.") + name +
                                                 " needs TerrainLoadOptions.preset"};
    }
  }
  return std::nullopt;
}

MaskOptions mask_options(std::int32_t channel) {
  return {.channel = choice(channel, Channel::a, "channel")};
}

}  // namespace

LoadOptions detail::load_options(const TerrainLoadOptions* given) {
  const TerrainLoadOptions options = sized(given, default_load_options(), "options");
  return {.spacing = pair<Spacing>(options.spacing),
          .origin = pair<Origin>(options.origin),
          .height_scale = single(options.height_scale),
          .height_offset = single(options.height_offset),
          .height_range = pair<Interval>(options.height_range),
          .diagonal = choice(options.diagonal, Diagonal::rows, "diagonal"),
          .up = choice(options.up, UpAxis::y, "up"),
          .flip_rows = options.flip_rows != 0,
          .raw_size = pair<RawSize>(options.raw_size),
          .raw_type = choice(options.raw_type, RawType::f32be, "raw_type"),
          .encoding = choice(options.encoding, Encoding::terrarium, "encoding"),
          .channel = choice(options.channel, Channel::a, "channel"),
          .nodata = single(options.nodata),
          .preset = preset_of(options),
          .crs = options.crs == nullptr ? std::nullopt : std::optional<std::string>(options.crs),
          .metric = options.metric != 0,
          .max_samples = options.max_samples,
          .allocator = from_c(options.allocator),
          .store_floats = options.store_floats != 0};
}

std::filesystem::path detail::path_from_c(const char* text) {
  const std::string_view bytes = required(text, "path");
  return std::u8string(bytes.begin(), bytes.end());
}

TerrainStatus terrain_init_load_options(TerrainLoadOptions* options, size_t size) {
  return write_sized(default_load_options(), options, size);
}

TerrainStatus terrain_load(const char* path, const TerrainLoadOptions* options, TerrainMap** map,
                           TerrainError* error) {
  return report_handle(map, error,
                       [&] { return value_of(load(path_from_c(path), load_options(options))); });
}

TerrainStatus terrain_load_bytes(const void* bytes, size_t count, const char* name,
                                 const TerrainLoadOptions* options, TerrainMap** map,
                                 TerrainError* error) {
  return report_handle(map, error, [&] {
    return value_of(load(span_of<std::byte>(bytes, count, "bytes"), load_options(options),
                         name == nullptr ? "" : name));
  });
}

TerrainStatus terrain_load_holes(TerrainMap* map, const char* path, int32_t channel,
                                 TerrainError* error) {
  return report(error, [&] {
    value_of(load_holes(terrain_of(map), path_from_c(path), mask_options(channel)));
  });
}

TerrainStatus terrain_load_materials(TerrainMap* map, const char* path, int32_t channel,
                                     TerrainError* error) {
  return report(error, [&] {
    value_of(load_materials(terrain_of(map), path_from_c(path), mask_options(channel)));
  });
}
