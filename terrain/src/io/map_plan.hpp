// The rules by which a file's header and the user's options decide what its pixels mean.
#pragma once

#include <optional>

#include "io/raster.hpp"
#include "terrain/load.hpp"

namespace terrain::detail {

/// How a pixel becomes one value.
enum class Reduction : std::uint8_t {
  channel,  ///< The one at `SampleRule::place`.
  grey,     ///< Red, green and blue, which must agree.
  sum,      ///< Red + green + blue, for raylib.
  terrain_rgb,
  terrarium,
};

struct SampleRule {
  Reduction reduction = Reduction::channel;
  int place = 0;
  bool high_byte = false;  ///< The engine of the preset reads a 16-bit PNG as 8 bits.
  SampleType type = SampleType::u16;
  /// The value that marks a void. Float samples have NaN in its place.
  std::optional<double> nodata;
  /// Whether `customary_void` is one too.
  bool is_elevation_model = false;
  bool reversed = false;  ///< Row 0 is the last that the file stores.
};

/// What SRTM began, and elevation models use without saying so.
inline constexpr std::int16_t customary_void = -32768;

struct MapPlan {
  SampleRule samples;
  MapInfo info;
};

/// Refuses options that make no sense for any file.
void check_options(const LoadOptions& options);

MapPlan plan_map(const Raster& raster, const LoadOptions& options);

/// Whether `plan_layout` looks at `values`.
bool needs_sample_range(const LoadOptions& options);

/// `values` is the lowest and highest sample. The options that move a map are left for later, when
/// it has been joined to any others.
Layout plan_layout(const Raster& raster, const LoadOptions& options, const SampleRule& rule,
                   Interval values);

/// Refuses a layout that no terrain can have, blaming the options if they had a part in it.
void check_planned(const Layout& layout, const LoadOptions& options);

}  // namespace terrain::detail
