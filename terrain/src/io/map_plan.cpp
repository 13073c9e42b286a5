#include "io/map_plan.hpp"

#include <cmath>
#include <limits>

#include "base/option_names.hpp"
#include "gis/systems.hpp"
#include "grid/placement.hpp"
#include "io/engine_surface.hpp"
#include "io/georeferencing.hpp"

namespace terrain::detail {
namespace {

bool uses(const LoadOptions& options, Engine engine) {
  return options.preset && options.preset->engine == engine;
}

bool sets_height_scale(const LoadOptions& options) {
  return options.height_scale || options.height_range;
}

/// An engine takes no notice of where a file says it lies.
const FilePlace* georeference_in_force(const Raster& raster, const LoadOptions& options) {
  return raster.georeference && !options.preset ? &*raster.georeference : nullptr;
}

Interval limits_of(ValueType type) {
  return visit_type(type, []<class T>(T) {
    return Interval{static_cast<double>(std::numeric_limits<T>::lowest()),
                    static_cast<double>(std::numeric_limits<T>::max())};
  });
}

bool can_hold(ValueType type, double value) {
  const Interval limits = limits_of(type);
  return is_floating(type) ||
         (value >= limits.low && value <= limits.high && value == std::floor(value));
}

/// The samples that stand for black and white.
Interval format_range(const Raster& raster, const SampleRule& rule) {
  Interval range = is_floating(raster.pixel.type) ? Interval{0, 1} : limits_of(raster.pixel.type);
  if (raster.highest_value || rule.high_byte) {
    range.high = raster.highest_value.value_or(255);
  }
  range.high *= rule.reduction == Reduction::sum ? 3 : 1;
  return range;
}

void check_encoded(const Raster& raster, bool is_8_bit_rgb) {
  if (!is_8_bit_rgb) {
    refuse_option(option::encoding, " needs an 8-bit RGB image, which this is not; leave it out");
  }
  if (raster.format == MapFormat::jpeg || raster.is_lossy) {
    refuse_data(raster.is_lossy ? "lossy" : "JPEG", " compression has ruined the heights that ",
                option::encoding, " would unpack; fetch the tile as a PNG");
  }
}

void choose_reduction(const Raster& raster, const LoadOptions& options, SampleRule& rule) {
  const PixelFormat pixel = raster.pixel.expanded();
  const bool is_rgb = !pixel.is_grey() && !pixel.unnamed_bands;
  const bool engine_reads_it = raster.format == MapFormat::png && !options.channel;
  rule.high_byte = engine_reads_it && pixel.type == ValueType::u16 &&
                   (uses(options, Engine::raylib) || uses(options, Engine::mujoco));

  if (options.encoding) {
    check_encoded(raster, is_rgb && pixel.type == ValueType::u8);
    rule.reduction =
        *options.encoding == Encoding::terrarium ? Reduction::terrarium : Reduction::terrain_rgb;
  } else if (options.channel) {
    const auto channel = static_cast<std::size_t>(*options.channel);
    rule.place = pixel.place.at(channel);
    if (rule.place == PixelFormat::absent) {
      refuse_option("the file has no channel ", "rgba"[channel], " for ", option::channel,
                    " to read");
    }
  } else if (pixel.unnamed_bands) {
    refuse_data("the file has ", pixel.channels, " bands; say which holds the heights with ",
                with_value(option::channel), ", where r is the first and a the fourth");
  } else if (!is_rgb || (engine_reads_it && uses(options, Engine::mujoco))) {
    rule.place = pixel.place[0];
  } else if (uses(options, Engine::raylib) && (pixel.type == ValueType::u8 || rule.high_byte)) {
    rule.reduction = Reduction::sum;
  } else {
    rule.reduction = Reduction::grey;
  }
}

void choose_storage(const Raster& raster, const LoadOptions& options, SampleRule& rule) {
  const ValueType type = options.encoding ? ValueType::f32 : raster.pixel.type;
  const bool is_signed = type == ValueType::i8 || type == ValueType::i16;
  // A file that scales its values and names its void may mean −32768 as its lowest height.
  const bool spans_its_type = raster.scale != 1 && raster.nodata;
  rule.is_elevation_model = (raster.georeference || options.encoding) && !spans_its_type;

  if (options.nodata && !can_hold(type, *options.nodata)) {
    const Interval limits = limits_of(type);
    refuse_option(
        option::nodata, " is ", *options.nodata, ", which cannot occur among whole numbers from ",
        limits.low, " to ", limits.high,
        raster.format == MapFormat::raw ? phrase("; check ", option::raw_type) : phrase());
  }
  rule.nodata = options.nodata ? options.nodata : raster.nodata;
  if (rule.nodata && (!can_hold(type, *rule.nodata) || std::isnan(*rule.nodata))) {
    rule.nodata.reset();
  }
  if (!rule.nodata && rule.is_elevation_model && type == ValueType::i16) {
    rule.nodata = customary_void;
  }

  if (value_bytes(type) > 2 || (raster.has_gaps && !rule.nodata)) {
    rule.type = SampleType::f32;
  } else {
    rule.type = is_signed ? SampleType::i16 : SampleType::u16;
  }
}

/// The same triangles, when rows are counted from the other end.
Diagonal mirrored(Diagonal diagonal, std::int32_t rows) {
  if (diagonal == Diagonal::main || diagonal == Diagonal::anti) {
    return diagonal == Diagonal::main ? Diagonal::anti : Diagonal::main;
  }
  if (rows % 2 == 0) {
    refuse_option("with y up, an alternating ", option::diagonal,
                  " needs an odd number of rows in a georeferenced map, and this has ", rows,
                  "; choose main or anti");
  }
  return diagonal;
}

/// Nothing if the file names a unit that is no length. An empty name says that it names none.
std::optional<Unit> stated_height_unit(const FilePlace& place, const LoadOptions& options) {
  const std::string name = lower_case(options.encoding ? "m" : place.height_unit);
  if (name.empty() || name == "unknown" || name == "unspecified" || name == "none" || name == "1") {
    return Unit();
  }
  if (name == "m" || name == "metre") {
    return Unit{"metre"};  // Without waking PROJ.
  }
  // As in "meters above sea level".
  const std::optional<Unit> unit = find_length_unit(name);
  return unit ? unit : find_length_unit(name.substr(0, name.find(' ')));
}

void place_by_georeference(const FilePlace& place, const LoadOptions& options, Layout& layout) {
  layout.spacing_x = place.spacing_x;
  layout.spacing_y = place.spacing_y;
  layout.origin_x = place.west;
  layout.origin_y = mirror_if_y_up(layout, place.south);

  Georeference known = georeference_in(options.crs.value_or(place.system));
  known.y.scale = layout.up == UpAxis::y ? -1 : 1;
  known.pixel_is_area = place.pixel_is_area;
  if (place.system_is_lost && known.system_name.empty()) {
    known.system_name = "not in PROJ's database";
    layout.units = Units::unknown;
  }
  // The user's word comes first, then the band's, and then that of the file's system.
  if (sets_height_scale(options)) {
    known.height_unit = {};
  } else if (!known.height_unit.name.empty() && counts_depths(known.system)) {
    known.height_unit.name += " of depth";
    layout.units = Units::unknown;
  } else if (!options.crs || known.height_unit.name.empty()) {
    const std::optional<Unit> stated = stated_height_unit(place, options);
    if (!stated) {
      known.height_unit = {printable(place.height_unit)};
      layout.units = Units::unknown;
    } else if (!stated->name.empty()) {
      known.height_unit = *stated;
    }
  }
  if (known.height_unit.name.empty()) {
    known.height_unit = height_unit_for(known.ground_unit);
  }
  if (options.crs && (options.spacing || options.origin)) {
    // The options place the map, and the file's own numbers may be nowhere in that system.
    layout.georeference = std::make_shared<Georeference>(std::move(known));
  } else {
    settle_units(layout, std::move(known));
  }
}

void scale_heights(const Raster& raster, const LoadOptions& options, const SampleRule& rule,
                   Layout& layout) {
  if (options.height_range) {
    const Interval samples = format_range(raster, rule);
    const Interval heights = *options.height_range;
    layout.height_scale = (heights.high - heights.low) / (samples.high - samples.low);
    layout.height_offset = heights.low - samples.low * layout.height_scale;
    return;
  }
  const double scale = options.height_scale.value_or(1);
  layout.height_scale = scale * raster.scale / (rule.reduction == Reduction::sum ? 3 : 1);
  layout.height_offset = scale * raster.offset + options.height_offset.value_or(0);
}

void place_by_preset(const Raster& raster, const LoadOptions& options, const SampleRule& rule,
                     Interval values, Layout& layout) {
  EngineInput input;
  input.spacing = options.spacing;
  input.up = options.up;
  input.values = values;
  input.has_heights = sets_height_scale(options);
  input.format_range = format_range(raster, rule);
  input.floats = is_floating(raster.pixel.type) || options.encoding;
  input.is_picture = raster.format != MapFormat::raw;
  layout = engine_surface(*options.preset, layout, input);
  layout.diagonal = options.diagonal.value_or(layout.diagonal);
}

void require_finite(OptionName name, double value) {
  if (!std::isfinite(value)) {
    refuse_option(name, " has ", value, " where it needs a finite number");
  }
}

}  // namespace

void check_options(const LoadOptions& options) {
  const Spacing spacing = options.spacing.value_or(1);
  for (const double step : {spacing.x, spacing.y}) {
    if (!(step > 0 && std::isfinite(step))) {
      refuse_option(option::spacing, " is ", step, "; it must be a positive, finite number");
    }
  }
  require_finite(option::origin, options.origin.value_or(Origin{}).x);
  require_finite(option::origin, options.origin.value_or(Origin{}).y);
  require_finite(option::height_scale, options.height_scale.value_or(1));
  require_finite(option::height_offset, options.height_offset.value_or(0));
  if (const auto& range = options.height_range) {
    require_finite(option::height_range, range->low);
    require_finite(option::height_range, range->high);
    if (range->low == range->high) {
      refuse_option(option::height_range, " needs two different heights");
    }
    if (options.height_scale || options.height_offset || options.encoding) {
      refuse_option(option::height_range, " sets both scale and offset, so it cannot go with ",
                    option::height_scale, ", ", option::height_offset, " or ", option::encoding);
    }
  }
  if (options.crs && options.crs->empty()) {
    refuse_option(option::crs, " is empty; give a code such as EPSG:32612");
  }
  if (options.preset && (options.crs || options.metric)) {
    refuse_option(option::preset, " places a map as an engine does, so it cannot go with ",
                  option::crs, " or ", option::metric);
  }
  if (options.metric && options.spacing && !options.crs) {
    refuse_option(option::metric, " works out the spacing; leave out ", option::spacing);
  }
  if (options.encoding && options.channel) {
    refuse_option(option::encoding, " reads three channels and ", option::channel,
                  " one; give only one of them");
  }
  if (options.raw_size && (options.raw_size->columns < 2 || options.raw_size->rows < 2)) {
    refuse_option(option::raw_size, " is ", options.raw_size->columns, "x", options.raw_size->rows,
                  "; a map needs at least 2x2 samples");
  }
}

MapPlan plan_map(const Raster& raster, const LoadOptions& options) {
  MapPlan plan;
  choose_reduction(raster, options, plan.samples);
  choose_storage(raster, options, plan.samples);

  const FilePlace* const place = georeference_in_force(raster, options);
  MapInfo& info = plan.info;
  info.format = raster.format;
  info.bits = raster.bits != 0 ? raster.bits : 8 * value_bytes(raster.pixel.type);
  info.driver = raster.driver;
  info.channels = raster.pixel.channels;
  info.georeferenced = place != nullptr;
  info.pixel_is_area = place != nullptr && place->pixel_is_area;

  const bool file_has_scale = is_floating(raster.pixel.type) || options.encoding ||
                              raster.scale != 1 ||
                              (raster.georeference && raster.pixel.palette.empty());
  info.has_vertical_scale = sets_height_scale(options) || file_has_scale ||
                            (options.preset && sets_vertical_scale(*options.preset));

  const bool from_south = (place != nullptr || options.crs) && options.up != UpAxis::y;
  const bool from_bottom = (uses(options, Engine::mujoco) || uses(options, Engine::unity)) &&
                           raster.format != MapFormat::raw;
  info.row_zero_on_top = (from_south || from_bottom) == options.flip_rows;
  plan.samples.reversed = info.row_zero_on_top == raster.bottom_up;
  return plan;
}

bool needs_sample_range(const LoadOptions& options) {
  return (uses(options, Engine::mujoco) && !sets_height_scale(options)) ||
         (uses(options, Engine::bullet) && !options.preset->bounds);
}

Layout plan_layout(const Raster& raster, const LoadOptions& options, const SampleRule& rule,
                   Interval values) {
  Layout layout;
  layout.columns = raster.columns;
  layout.rows = raster.rows;
  layout.spacing_x = options.spacing.value_or(1).x;
  layout.spacing_y = options.spacing.value_or(1).y;
  layout.diagonal = options.diagonal.value_or(Diagonal::main);
  layout.up = options.up.value_or(UpAxis::z);
  if (rule.nodata && rule.type != SampleType::f32) {
    layout.nodata = static_cast<float>(*rule.nodata);
  }
  scale_heights(raster, options, rule, layout);

  const FilePlace* const place = georeference_in_force(raster, options);
  if ((place != nullptr || options.crs) && layout.up == UpAxis::y) {
    layout.diagonal = mirrored(layout.diagonal, layout.rows);
  }
  if (layout.columns < 2 || layout.rows < 2) {
    // Only a mask is so small, and its place does not count.
  } else if (place != nullptr) {
    place_by_georeference(*place, options, layout);
  } else if (options.preset) {
    place_by_preset(raster, options, rule, values, layout);
  }
  layout.row_zero_on_top = rule.reversed == raster.bottom_up;
  return layout;
}

void check_planned(const Layout& layout, const LoadOptions& options) {
  if (const Result<void> checked = check_layout(layout); !checked) {
    const bool is_users = options.spacing || options.origin || options.preset || options.crs ||
                          options.height_offset || sets_height_scale(options);
    refuse(is_users ? ErrorCode::invalid_argument : ErrorCode::bad_data, checked.error());
  }
}

}  // namespace terrain::detail
