#pragma once

#include "collision/ray/ray.hpp"

namespace terrain::detail {

/// A ray that falls by drop·fraction² from its straight line: a throw, or with a negative drop a
/// sight line over a curved planet.
struct BentRay : Ray {
  double drop = 0;
};

/// A smaller drop is none, and its reciprocal could overflow.
constexpr double least_drop = 0x1p-100;

/// As for a straight ray, but it may be vertical.
Status trace(const Grid& grid, const BentRay& ray, RayHit& hit);

}  // namespace terrain::detail
