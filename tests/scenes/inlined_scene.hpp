// The queries that a host inlines, and so compiles with flags of its own.
#pragma once

#include <span>

#include "terrain/surface.hpp"

namespace terrain::test {

/// Defined in platforms/host_queries.cpp, which each host compiles for itself.
template <class Scalar>
void ask_in_host(const Terrain& terrain, std::span<const Scalar> xs, std::span<const Scalar> ys,
                 std::span<Answer<float>> heights, std::span<Answer<Surface>> surfaces);

}  // namespace terrain::test
