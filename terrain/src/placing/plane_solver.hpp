// The movement, or velocity, nearest to a wanted one that a set of planes allows.
#pragma once

#include <optional>
#include <span>

#include "placing/barrier.hpp"

namespace terrain::detail {

/// Allows the vectors v with normal·v ≥ least. The normal has unit length.
struct Limit {
  Vector normal;
  double least = 0;
};

using Limits = ShortList<Limit, most_barriers + 1>;

/// Nothing if the limits contradict each other.
std::optional<Vector> nearest_allowed(std::span<const Limit> limits, const Vector& wanted);

}  // namespace terrain::detail
