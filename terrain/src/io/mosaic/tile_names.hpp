// The place that an engine's tile has in its name.
#pragma once

#include <filesystem>
#include <optional>

#include "terrain/grid.hpp"

namespace terrain::detail {

/// From numbers labelled x and y (or z), or col and row, in the file's name. Failing that, from
/// its last two numbers, x first, or from a folder and a name that are both numbers.
std::optional<TileIndex> place_in_name(const std::filesystem::path& path);

}  // namespace terrain::detail
