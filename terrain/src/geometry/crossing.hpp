// Where a quantity that changes evenly passes through zero.
#pragma once

namespace terrain::detail {

/// The fraction of the way from `before` to `after`, which must differ.
inline double crossing_fraction(double before, double after) { return before / (before - after); }

}  // namespace terrain::detail
