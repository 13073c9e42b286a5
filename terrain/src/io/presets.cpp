#include "terrain/presets.hpp"

#include <cmath>

#include "base/option_names.hpp"
#include "grid/placement.hpp"
#include "io/engine_surface.hpp"
#include "io/refusal.hpp"

namespace terrain {
namespace detail {
namespace {

using Triple = std::array<double, 3>;

struct EngineRules {
  Diagonal diagonal;
  UpAxis up;
  bool centred;        ///< Otherwise the object's position is that of sample (0,0).
  bool takes_heights;  ///< Otherwise it turns an image into heights by a rule of its own.
  /// Where the user finds the size, for an engine that has one in place of a scale.
  std::string_view size_is;
};

/// In the order of `Engine`.
constexpr std::array<EngineRules, engine_names.size()> engine_rules = {{
    {Diagonal::main, UpAxis::y, false, true, ""},
    {Diagonal::anti, UpAxis::y, true, true, ""},
    {Diagonal::anti, UpAxis::y, true, true, ""},
    {Diagonal::main, UpAxis::y, false, false, "the terrain's width, height and length"},
    {Diagonal::main, UpAxis::z, true, false, "the first three numbers of the hfield's size"},
    {Diagonal::anti, UpAxis::y, false, false, "the size given to GenMeshHeightmap"},
    {Diagonal::main, UpAxis::z, false, false, ""},
    {Diagonal::main, UpAxis::y, false, true, ""},
}};

const EngineRules& rules_of(Engine engine) {
  if (engine > Engine::terrain3d) {
    refuse_option("the preset's engine is none of the named values");
  }
  return engine_rules[static_cast<std::size_t>(engine)];
}

void check_preset(const Preset& preset, const EngineInput& input) {
  const EngineRules& rules = rules_of(preset.engine);
  const std::string_view name = engine_names[static_cast<std::size_t>(preset.engine)];
  const bool has_size = !rules.size_is.empty();
  const OptionName taken = has_size ? option::preset_size : option::preset_scale;
  if (has_size ? preset.scale.has_value() : preset.size.has_value()) {
    refuse_option("the ", name, " preset takes ", taken, ", not ",
                  has_size ? option::preset_scale : option::preset_size);
  }
  if (has_size && !preset.size && !input.has_heights) {
    refuse_option("the ", name, " preset needs ", with_value(taken), ": ", rules.size_is);
  }
  for (const double number : preset.size.value_or(preset.scale.value_or(Triple{1, 1, 1}))) {
    if (!(number > 0 && std::isfinite(number))) {
      refuse_option(taken, " has ", number, "; its numbers must be positive and finite");
    }
  }
  if (preset.engine != Engine::bullet && preset.bounds) {
    refuse_option(option::preset_bounds, " goes with the bullet preset only");
  }
  if (preset.engine != Engine::bullet && input.up && *input.up != rules.up) {
    refuse_option("the ", name, " preset has ", rules.up == UpAxis::y ? "y" : "z",
                  " up; leave out ", option::up);
  }
}

/// Along the columns, along the rows, and up.
Triple in_grid_order(const Triple& triple, UpAxis up) {
  return up == UpAxis::y ? Triple{triple[0], triple[2], triple[1]} : triple;
}

Triple scale_or_size(const Preset& preset, const Layout& layout) {
  const double unit = preset.engine == Engine::unreal ? 100 : 1;
  const Triple scale = preset.scale.value_or(Triple{unit, unit, unit});
  return in_grid_order(preset.size.value_or(scale), layout.up);
}

Spacing engine_spacing(const Preset& preset, const Layout& layout) {
  const Triple numbers = scale_or_size(preset, layout);
  if (!preset.size) {
    return {numbers[0], numbers[1]};
  }
  const double across = preset.engine == Engine::mujoco ? 2 : 1;  // Its sizes are half extents.
  return {across * numbers[0] / (layout.columns - 1), across * numbers[1] / (layout.rows - 1)};
}

/// The samples that an engine with a rule of its own puts at height 0 and at one vertical unit.
Interval unit_interval(Engine engine, const EngineInput& input) {
  const Interval format = input.format_range;
  if (engine == Engine::mujoco) {
    const Interval values = input.values;
    return {values.low, values.high > values.low ? values.high : values.low + 1};
  }
  if (engine == Engine::unreal) {
    // Unreal widens any image to 16 bits, of which 32768 is zero and 128 steps are one unit.
    const double step = (format.high - format.low) / 65535;
    return {format.low + 32768 * step, format.low + (32768 + 128) * step};
  }
  if (engine == Engine::unity && !input.floats && !input.is_picture) {
    return {format.low, format.high + 1};  // Its RAW importer divides by 65536 or 256.
  }
  return format;
}

void engine_heights(const Preset& preset, const EngineInput& input, Layout& layout) {
  const double vertical = scale_or_size(preset, layout)[2];
  if (preset.engine == Engine::bullet) {
    // It centres the surface between the bounds, in height too.
    const double middle_sample = (input.values.low + input.values.high) / 2;
    layout.height_offset =
        preset.bounds ? layout.height_offset - (preset.bounds->low + preset.bounds->high) / 2
                      : -layout.height_scale * middle_sample;
  }
  if (preset.engine == Engine::terrain3d && !input.has_heights && !input.floats) {
    layout.height_scale /= input.format_range.high;  // Its importer reads white as 1.
  }
  if (rules_of(preset.engine).takes_heights) {
    layout.height_scale *= vertical;
    layout.height_offset *= vertical;
  } else if (!input.has_heights) {
    const Interval unit = unit_interval(preset.engine, input);
    layout.height_scale = vertical / (unit.high - unit.low);
    layout.height_offset -= unit.low * layout.height_scale;
  }
}

}  // namespace

Layout engine_surface(const Preset& preset, Layout layout, const EngineInput& input) {
  check_preset(preset, input);
  const EngineRules& rules = rules_of(preset.engine);
  layout.diagonal = rules.diagonal;
  layout.up = input.up.value_or(rules.up);

  const Spacing spacing = input.spacing.value_or(engine_spacing(preset, layout));
  const Triple position = in_grid_order(preset.position, layout.up);
  const double before_position = rules.centred ? 0.5 : 0;
  layout.spacing_x = spacing.x;
  layout.spacing_y = spacing.y;
  layout.origin_x = position[0] - before_position * (layout.columns - 1) * spacing.x;
  layout.origin_y = position[1] - before_position * (layout.rows - 1) * spacing.y;

  engine_heights(preset, input, layout);
  layout.height_offset += position[2];
  return layout;
}

bool sets_vertical_scale(const Preset& preset) {
  return !rules_of(preset.engine).takes_heights || preset.scale;
}

}  // namespace detail

Result<Layout> preset_layout(const Preset& preset, std::int32_t columns, std::int32_t rows,
                             Interval values, std::optional<UpAxis> up) noexcept {
  return detail::reporting("preset", [&]() -> Result<Layout> {
    Layout layout{.columns = columns, .rows = rows};
    if (const Result<void> checked = detail::check_layout(layout); !checked) {
      return checked.error();
    }
    detail::EngineInput input;
    input.up = up;
    input.values = values;
    input.floats = preset.engine == Engine::terrain3d;
    input.format_range = {0, preset.engine == Engine::raylib ? 255.0 : 65535.0};
    layout = detail::engine_surface(preset, layout, input);
    if (const Result<void> checked = detail::check_layout(layout); !checked) {
      return checked.error();
    }
    return layout;
  });
}

}  // namespace terrain
