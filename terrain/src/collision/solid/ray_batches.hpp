// Batches of rays and of sight lines, in the caller's own types and up axis.
#pragma once

#include <cstddef>
#include <optional>
#include <variant>

#include "collision/ray/ray_bundle.hpp"
#include "terrain/casts.hpp"

namespace terrain::detail {

template <class Scalar>
struct RayBatch {
  Strided<const Vector3<Scalar>> froms;
  Strided<const Vector3<Scalar>> deltas;
  Strided<Answer<Hit<Scalar>>> hits;
  CastOptions options;
};

template <class Scalar>
struct SightBatch {
  Strided<const Vector3<Scalar>> froms;
  Strided<const Vector3<Scalar>> tos;
  Strided<Sight> sights;
  CastOptions options;
};

/// The ray whose trace is all that `cast_ray` has to do, if there is one. The map has cells, and
/// one unit on every axis.
std::optional<Ray> free_ray(const Grid& grid, const Point<double>& from,
                            const Point<double>& travel, Precision precision);

/// Makes a ray a line of sight, which any ground over it blocks. Underground, only the surface
/// does. The line may leave a triangle a second skin deep, so that no crossing falls between two.
inline Ray as_sight_line(Ray ray, CastOptions options) {
  ray.reach_from_beneath = options.underground ? 2 * ray.skin : RayHit::never;
  return ray;
}

/// The answer of `obstruction`, or the ray whose trace gives it.
using SightPlan = std::variant<Status, Ray>;
SightPlan plan_sight(const Grid& grid, const Point<double>& from, const Point<double>& to,
                     Precision precision, CastOptions options);

/// Whether so many rays are answered sooner together than one by one.
inline bool gains_from_bundles(const Grid& grid, std::size_t count) {
  return count >= RayBundle::fewest_together && grid.has_cell(0, 0);
}

// These return the number of misses. The batch must not be refused, and `gains_from_bundles` must
// hold for it.

std::size_t answer_together(const Grid& grid, const RayBatch<float>& batch);
std::size_t answer_together(const Grid& grid, const RayBatch<double>& batch);
std::size_t answer_together(const Grid& grid, const SightBatch<float>& batch);
std::size_t answer_together(const Grid& grid, const SightBatch<double>& batch);

}  // namespace terrain::detail
