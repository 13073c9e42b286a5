// Maps on grids of their own, blended onto one.
#pragma once

#include <vector>

#include "io/map_source.hpp"

namespace terrain::detail {

/// The rectangle of `grid`'s coordinates that holds all of a map.
Extent extent_on(const Layout& grid, const Layout& map);

/// Its heights are floats in `grid`'s unit. Where maps overlap, the earlier one's are kept.
SourcePointer resampled(std::vector<SourcePointer> maps, Layout grid, std::uint64_t max_samples);

}  // namespace terrain::detail
