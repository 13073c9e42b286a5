// Closest points and rest heights for a block of queries, with the bits of single ones.
#pragma once

#include "collision/search/block.hpp"

namespace terrain::detail {

/// As `closest_ground`, where a miss is `too_far`. The measure is the signed distance.
void find_closest_grounds(const Grid& grid, PointPerQuery<double>& points, std::size_t count,
                          float max_distance, Precision precision, BlockContacts& found);

/// As `rest_on_ground`, for spheres of a valid radius. No query is `missing`.
void find_rests(const Grid& grid, PointPerQuery<double>& centres, std::size_t count, double radius,
                BlockContacts& found);

inline Rest rest_in_block(const Grid& grid, const PointPerQuery<double>& centres,
                          const BlockContacts& found, std::size_t query) {
  return {found.contact(grid, query), (0 - found.measure[query]) + centres.z[query] + 0.0};
}

}  // namespace terrain::detail
