// Presets as the loader uses them: on samples of any depth, beside the other map options.
#pragma once

#include <optional>

#include "terrain/load.hpp"
#include "terrain/presets.hpp"

namespace terrain::detail {

struct EngineInput {
  std::optional<Spacing> spacing;  ///< In place of the preset's.
  std::optional<UpAxis> up;
  Interval values;        ///< The lowest and highest sample.
  Interval format_range;  ///< The samples that stand for black and white.
  bool floats = false;
  bool is_picture = false;  ///< Otherwise the samples are RAW.
  /// The user has scaled the heights, so an engine that reads images by a fixed rule does not.
  bool has_heights = false;
};

/// Puts `layout`, which gives the size and the heights that the engine is handed, where the
/// engine would. Throws a `Refusal`.
Layout engine_surface(const Preset& preset, Layout layout, const EngineInput& input);

/// Whether the preset says how high one step of an image is.
bool sets_vertical_scale(const Preset& preset);

}  // namespace terrain::detail
