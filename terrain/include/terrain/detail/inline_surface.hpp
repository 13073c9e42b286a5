// The bodies of the inline functions in surface.hpp. Not part of the interface.
#pragma once

#include <cstddef>

#include "terrain/detail/facet.hpp"
#include "terrain/surface.hpp"

// Tells the compiler that a call changes no memory, so a loop need not reload what it has read.
#if defined(__GNUC__)
#define TERRAIN_READS_ONLY [[gnu::pure]]
#else
#define TERRAIN_READS_ONLY
#endif

namespace terrain {
namespace detail {

// The whole of each query, compiled in the library, for floats and for doubles.

template <class Scalar>
TERRAIN_READS_ONLY Answer<float> height_by_call(const Grid& grid, Scalar x, Scalar y) noexcept;
template <class Scalar>
TERRAIN_READS_ONLY Answer<Surface> surface_by_call(const Grid& grid, Scalar x, Scalar y) noexcept;

/// The arguments of `heights_at` or `surfaces_at`.
template <class Scalar>
struct PointBatch {
  Strided<const Scalar> xs;
  Strided<const Scalar> ys;
  Strided<float> heights;
  Strided<Vec3> normals;
  Strided<Status> statuses;
  float fallback;
};

template <bool with_normals, class Scalar>
BatchResult batch_by_call(const Terrain& terrain, const PointBatch<Scalar>& batch) noexcept;

/// The unit normal, in the world's axes, of a plane with these slopes.
TERRAIN_INLINE Vec3 world_normal(const SurfaceView& view, StrictFloat slope_x,
                                 StrictFloat slope_y) noexcept {
  const StrictFloat up = reciprocal_root(slope_x * slope_x + slope_y * slope_y + StrictFloat{1});
  // Subtracting, unlike negating, never gives −0.
  const StrictFloat zero = {barrier(0.0F)};
  const float x = (zero - slope_x * up).value;
  const float y = (zero - slope_y * up).value;
  return view.is_z_up ? Vec3(x, y, up.value) : Vec3(x, up.value, y);
}

template <class Scalar>
TERRAIN_INLINE Answer<float> inline_height(const Terrain& terrain, Scalar x, Scalar y) noexcept {
  if constexpr (has_float_barrier) {
    const SurfaceView& view = terrain.surface_view();
    if (PointOnFacet at; find_facet(view, view.height_steps, x, y, at)) [[likely]] {
      return at.height.value;
    }
  }
  return height_by_call(terrain.grid(), x, y);
}

template <class Scalar>
TERRAIN_INLINE Answer<Surface> inline_surface(const Terrain& terrain, Scalar x, Scalar y) noexcept {
  if constexpr (has_float_barrier) {
    const SurfaceView& view = terrain.surface_view();
    if (PointOnFacet at; find_facet(view, view.surface_steps, x, y, at)) [[likely]] {
      return Surface{at.height.value,
                     world_normal(view, at.rise_x * StrictFloat{view.slope_scale[0]},
                                  at.rise_y * StrictFloat{view.slope_scale[1]}),
                     at.row * view.triangles_in_row + 2 * at.column + at.half};
    }
  }
  return surface_by_call(terrain.grid(), x, y);
}

/// Answers a batch's points one by one, from `first` on, and counts the misses.
template <bool with_normals, class Scalar>
TERRAIN_INLINE std::size_t answer_singly(const Terrain& terrain, const PointBatch<Scalar>& batch,
                                         std::size_t first) noexcept {
  std::size_t misses = 0;
  for (std::size_t index = first; index < batch.xs.size(); ++index) {
    Status status = Status::ok;
    if constexpr (with_normals) {
      const Answer<Surface> surface = inline_surface(terrain, batch.xs[index], batch.ys[index]);
      status = surface.status();
      batch.heights[index] = surface.value_or_nan().height;
      batch.normals[index] = surface.value_or_nan().normal;
    } else {
      const Answer<float> height = inline_height(terrain, batch.xs[index], batch.ys[index]);
      status = height.status();
      batch.heights[index] = height.value_or_nan();
    }
    if (status != Status::ok) [[unlikely]] {
      ++misses;
      batch.heights[index] = batch.fallback;
      if (with_normals && is_number({batch.fallback})) {
        batch.normals[index] = terrain.surface_view().is_z_up ? Vec3(0, 0, 1) : Vec3(0, 1, 0);
      }
    }
    if (!batch.statuses.empty()) {
      batch.statuses[index] = status;
    }
  }
  return misses;
}

/// With fewer points, entering the batch kernel takes longer than single queries do.
inline constexpr std::size_t fewest_for_kernel = 16;

template <bool with_normals, class Scalar>
TERRAIN_INLINE BatchResult inline_batch(const Terrain& terrain,
                                        const PointBatch<Scalar>& batch) noexcept {
  const std::size_t count = batch.xs.size();
  const bool is_short_and_sound =
      count < fewest_for_kernel && batch.ys.size() == count && batch.heights.size() == count &&
      (batch.statuses.empty() || batch.statuses.size() == count) &&
      (!with_normals || (batch.normals.size() == count && terrain.surface_view().has_true_slopes));
  if (is_short_and_sound) {
    return answer_singly<with_normals>(terrain, batch, 0);
  }
  // A copy, so that the path above can keep the arguments in registers.
  return batch_by_call<with_normals>(terrain, PointBatch<Scalar>(batch));
}

}  // namespace detail

TERRAIN_INLINE Answer<float> height_at(const Terrain& terrain, float x, float y) noexcept {
  return detail::inline_height(terrain, x, y);
}

TERRAIN_INLINE Answer<float> height_at(const Terrain& terrain, double x, double y) noexcept {
  return detail::inline_height(terrain, x, y);
}

TERRAIN_INLINE Answer<Surface> surface_at(const Terrain& terrain, float x, float y) noexcept {
  return detail::inline_surface(terrain, x, y);
}

TERRAIN_INLINE Answer<Surface> surface_at(const Terrain& terrain, double x, double y) noexcept {
  return detail::inline_surface(terrain, x, y);
}

TERRAIN_INLINE BatchResult heights_at(const Terrain& terrain, Strided<const float> xs,
                                      Strided<const float> ys, Strided<float> heights,
                                      const BatchOptions& options) noexcept {
  return detail::inline_batch<false, float>(
      terrain, {xs, ys, heights, {}, options.statuses, options.fallback});
}

TERRAIN_INLINE BatchResult heights_at(const Terrain& terrain, Strided<const double> xs,
                                      Strided<const double> ys, Strided<float> heights,
                                      const BatchOptions& options) noexcept {
  return detail::inline_batch<false, double>(
      terrain, {xs, ys, heights, {}, options.statuses, options.fallback});
}

TERRAIN_INLINE BatchResult surfaces_at(const Terrain& terrain, Strided<const float> xs,
                                       Strided<const float> ys, Strided<float> heights,
                                       Strided<Vec3> normals,
                                       const BatchOptions& options) noexcept {
  return detail::inline_batch<true, float>(
      terrain, {xs, ys, heights, normals, options.statuses, options.fallback});
}

TERRAIN_INLINE BatchResult surfaces_at(const Terrain& terrain, Strided<const double> xs,
                                       Strided<const double> ys, Strided<float> heights,
                                       Strided<Vec3> normals,
                                       const BatchOptions& options) noexcept {
  return detail::inline_batch<true, double>(
      terrain, {xs, ys, heights, normals, options.statuses, options.fallback});
}

}  // namespace terrain
