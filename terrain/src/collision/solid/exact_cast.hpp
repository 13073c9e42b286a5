// The cast of a shape that the float kernels cannot settle.
#pragma once

#include "collision/sweep/sweep.hpp"
#include "terrain/casts.hpp"

namespace terrain::detail {

/// `buried` is the shape's `burial`.
Answer<Impact> cast_exactly(const Grid& grid, const Sweep& asked, Status buried,
                            Precision precision, CastOptions options);

}  // namespace terrain::detail
