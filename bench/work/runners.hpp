// Our own contestants: the library's calls, made as a game would make them. A runner refers to
// its terrain and its queries, which must outlive it.
#pragma once

#include "harness/row.hpp"
#include "work/queries.hpp"

namespace terrain::bench {

constexpr std::size_t points_per_chunk = 4096;
constexpr std::size_t probes_per_chunk = 256;

/// As a batch size: one call for each query.
constexpr std::size_t single_calls = 0;

/// `height_at` or `heights_at`.
template <class Scalar>
Runner height_runner(const Terrain& terrain, const Points<Scalar>& points, std::size_t batch);

/// `surface_at` or `surfaces_at`.
template <class Scalar>
Runner surface_runner(const Terrain& terrain, const Points<Scalar>& points, std::size_t batch);

/// The probing's query. An outcome is the length travelled, or the distance to the ground.
template <class Scalar>
Runner probe_runner(const Terrain& terrain, const Probing& probing,
                    const std::vector<Probe<Scalar>>& probes, std::size_t batch);

}  // namespace terrain::bench
