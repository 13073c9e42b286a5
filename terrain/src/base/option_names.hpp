// The options that messages name, one to a line. From the first string the tool makes `--raw-size`,
// C makes `TerrainLoadOptions.raw_size` and Python `raw_size=`. The second is for C++.
#pragma once

#include "base/message.hpp"

namespace terrain::detail::option {

inline constexpr OptionName channel = {"channel", "LoadOptions::channel"};
inline constexpr OptionName crs = {"crs", "LoadOptions::crs"};
inline constexpr OptionName diagonal = {"diagonal", "LoadOptions::diagonal"};
inline constexpr OptionName encoding = {"encoding", "LoadOptions::encoding"};
inline constexpr OptionName flip_rows = {"flip_rows", "LoadOptions::flip_rows"};
inline constexpr OptionName height_offset = {"height_offset", "LoadOptions::height_offset"};
inline constexpr OptionName height_range = {"height_range", "LoadOptions::height_range"};
inline constexpr OptionName height_scale = {"height_scale", "LoadOptions::height_scale"};
inline constexpr OptionName holes = {"holes", "LoadOptions::holes"};
inline constexpr OptionName mask_channel = {"mask_channel", "LoadOptions::mask_channel"};
inline constexpr OptionName materials = {"materials", "LoadOptions::materials"};
inline constexpr OptionName max_samples = {"max_samples", "LoadOptions::max_samples"};
inline constexpr OptionName metric = {"metric", "LoadOptions::metric"};
inline constexpr OptionName nodata = {"nodata", "LoadOptions::nodata"};
inline constexpr OptionName origin = {"origin", "LoadOptions::origin"};
inline constexpr OptionName preset = {"preset", "LoadOptions::preset"};
inline constexpr OptionName raw_size = {"raw_size", "LoadOptions::raw_size"};
inline constexpr OptionName raw_type = {"raw_type", "LoadOptions::raw_type"};
inline constexpr OptionName spacing = {"spacing", "LoadOptions::spacing"};
inline constexpr OptionName up = {"up", "LoadOptions::up"};

inline constexpr OptionName preset_bounds = {"preset_bounds", "Preset::bounds"};
inline constexpr OptionName preset_scale = {"preset_scale", "Preset::scale"};
inline constexpr OptionName preset_size = {"preset_size", "Preset::size"};

inline constexpr OptionName edges = {"edges", "BakeOptions::shared_edges"};
inline constexpr OptionName flip_name_y = {"flip_name_y", "BakeOptions::flip_name_y"};
inline constexpr OptionName memory = {"memory", "BakeOptions::memory_budget"};
inline constexpr OptionName seam_tolerance = {"seam_tolerance", "BakeOptions::seam_tolerance"};
inline constexpr OptionName tile = {"tile", "BakeOptions::tile_cells"};

// Of calls that the tool does not make. C has these as arguments.
inline constexpr OptionName channel_of_mask = {"channel", "MaskOptions::channel"};
inline constexpr OptionName missing_tiles = {"rest", "SaveOptions::missing_tiles"};

}  // namespace terrain::detail::option
