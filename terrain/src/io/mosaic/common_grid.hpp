// One grid for maps that lie on several, and the option `metric`.
#pragma once

#include <vector>

#include "io/map_source.hpp"

namespace terrain::detail {

/// The finest map's grid, widened to hold the others, which are resampled onto it.
SourcePointer on_one_grid(std::vector<SourcePointer> maps, const LoadOptions& options);

/// The same with metres on all axes. If no scale along each axis makes that grid true to 1%, all
/// the maps are resampled onto a plane that touches the planet in their middle.
SourcePointer in_metres(std::vector<SourcePointer> maps, const LoadOptions& options);

}  // namespace terrain::detail
