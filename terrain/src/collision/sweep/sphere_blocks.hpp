// Short sweeps of spheres through the open air, for a block of them at once.
#pragma once

#include "collision/search/block.hpp"

namespace terrain::detail {

struct SphereBlock {
  PointPerQuery<double> centres;
  PointPerQuery<double> travels;
  PerQuery<double> times;  ///< Of impact, as a share of the travel, for those found `touching`.
  double radius = 0;       ///< It must be valid.
};

/// Settles the sweeps that are brief, start in the open air, and need no more than the closed form.
void sweep_spheres(const Grid& grid, SphereBlock& spheres, std::size_t count, BlockContacts& found);

}  // namespace terrain::detail
