// Two contestants that need no library. Both read square, row-major samples one metre apart.
#pragma once

#include "harness/row.hpp"
#include "work/queries.hpp"

namespace terrain::bench {

/// The height function that games write for themselves, inlined into its loop.
template <class Sample>
Runner hand_written_runner(const Layout& layout, const std::vector<Sample>& samples,
                           const Points<float>& points);

/// The floor under any batch: it only loads each cell's corners, prefetching, from huge pages.
template <class Sample>
Runner bare_loads_runner(const Layout& layout, const std::vector<Sample>& samples,
                         const Points<float>& points);

}  // namespace terrain::bench
