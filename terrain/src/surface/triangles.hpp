// Single triangles of the implicit mesh, written out.
#pragma once

#include "grid/grid.hpp"
#include "terrain/surface.hpp"

namespace terrain::detail {

/// A half that `cell`, the one at (column, row), has.
Triangle triangle_in(const Grid& grid, const Cell& cell, std::int32_t column, std::int32_t row,
                     int half);

}  // namespace terrain::detail
