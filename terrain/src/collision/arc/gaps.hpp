// A quick look for voids, holes and missing tiles in a few cells.
#pragma once

#include "grid/grid.hpp"

namespace terrain::detail {

/// So many samples of a row are tested for voids at once. A tile's padding allows it anywhere.
constexpr int void_run = 16;

/// False only if these cells, fewer than `void_run` across, have all their triangles.
bool may_have_gap(const Grid& grid, const GridRect& cells);

}  // namespace terrain::detail
