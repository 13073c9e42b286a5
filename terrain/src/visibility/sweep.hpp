// The sweep of a view, outwards from the eye and row by row.
//
// Along a sight line, the ground's elevation rises over the triangles that face the eye and falls
// over the others. So all that can hide a sample is a *silhouette edge*, where one of the first
// kind is followed by one of the second. The horizon is the highest of those so far, for each
// direction. Each sample is settled by the first of these that can:
//
//   1. its whole block is beneath the horizon's lower bound, and is never read
//   2. it is beneath the lower bound of its direction's bin, or over the upper one
//   3. it is clearly under or over the very edges that cross that bin
//   4. a line of sight, if it is within rounding of an edge or behind a hole
#pragma once

#include "visibility/findings.hpp"
#include "visibility/view.hpp"

namespace terrain::detail {

void sweep_view(const View& view, Findings& findings);

}  // namespace terrain::detail
