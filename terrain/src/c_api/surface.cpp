#include <new>

#include "c_api/arrays.hpp"
#include "c_api/sized_structs.hpp"
#include "terrain/resampling.hpp"

using namespace terrain;
using namespace terrain::detail;

namespace {

constexpr TerrainBatchOptions default_batch_options = {0, c_no_value, nullptr};

/// Checks a batch's arrays, and then calls `ask(xs, ys, heights, options)`.
template <class Scalar, class Ask>
TerrainMisses sample_batch(BatchArrays& arrays, const TerrainInput& xs, const TerrainInput& ys,
                           const TerrainOutput& heights, const TerrainBatchOptions* given,
                           Ask ask) {
  TerrainBatchOptions options = default_batch_options;
  if (!read_sized(given, options)) {
    return TERRAIN_ERROR_STRUCT_SIZE;
  }
  const auto x_view = arrays.input<Scalar>(xs);
  const auto y_view = arrays.input<Scalar>(ys);
  const auto height_view = arrays.output<float>(heights);
  // These batches never answer `invalid`, the one status whose number differs in C.
  const auto statuses =
      options.statuses == nullptr ? Strided<Status>() : arrays.view<Status>(options.statuses, 0);
  if (arrays.status() != TERRAIN_OK) {
    return arrays.status();
  }
  return to_c(ask(x_view, y_view, height_view, BatchOptions{options.fallback, statuses}));
}

static_assert(sizeof(Answer<Surface>) <= sizeof(TerrainSurface) &&
              offsetof(Surface, normal) == offsetof(TerrainSurface, normal) &&
              offsetof(Surface, triangle) == offsetof(TerrainSurface, triangle) &&
              offsetof(Surface, material) == offsetof(TerrainSurface, material));

/// The answer is built in the caller's struct, since a copy would add a tenth to the query's time.
template <class Scalar>
TerrainStatus surface_in_place(const Terrain& terrain, Scalar x, Scalar y, TerrainSurface* out) {
  const auto* const answer = new (out) Answer<Surface>(surface_at(terrain, x, y));
  const auto status = static_cast<std::uint8_t>(answer->status());  // Never `invalid`.
  auto* const bytes = reinterpret_cast<std::uint8_t*>(out);
  bytes[offsetof(TerrainSurface, status)] = status;
  std::memset(bytes + offsetof(TerrainSurface, reserved), 0, sizeof out->reserved);
  return status;
}

}  // namespace

TerrainStatus terrain_height_at(const TerrainMap* map, double x, double y, float* height) {
  if (any_null(map, height)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(height_at(map->terrain, x, y), *height);
}

TerrainStatus terrain_height_at_f(const TerrainMap* map, float x, float y, float* height) {
  if (any_null(map, height)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(height_at(map->terrain, x, y), *height);
}

TerrainStatus terrain_surface_at(const TerrainMap* map, double x, double y,
                                 TerrainSurface* surface) {
  if (any_null(map, surface)) {
    return TERRAIN_ERROR_NULL;
  }
  return surface_in_place(map->terrain, x, y, surface);
}

TerrainStatus terrain_surface_at_f(const TerrainMap* map, float x, float y,
                                   TerrainSurface* surface) {
  if (any_null(map, surface)) {
    return TERRAIN_ERROR_NULL;
  }
  return surface_in_place(map->terrain, x, y, surface);
}

TerrainStatus terrain_slope_at(const TerrainMap* map, double x, double y, float* degrees) {
  if (any_null(map, degrees)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(slope_at(map->terrain, x, y), *degrees);
}

TerrainStatus terrain_slope_of(const TerrainMap* map, TerrainVec3 normal, float* degrees) {
  if (any_null(map, degrees)) {
    return TERRAIN_ERROR_NULL;
  }
  *degrees = slope_of(map->terrain, from_c(normal));
  return *degrees >= 0 ? TERRAIN_OK : TERRAIN_ERROR_INVALID;
}

TerrainStatus terrain_triangle_at(const TerrainMap* map, double x, double y,
                                  TerrainTriangle* triangle) {
  if (any_null(map, triangle)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(triangle_at(map->terrain, x, y), *triangle);
}

TerrainStatus terrain_triangle_of(const TerrainMap* map, uint64_t id, TerrainTriangle* triangle) {
  if (any_null(map, triangle)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(triangle_of(map->terrain, id), *triangle);
}

TerrainStatus terrain_smooth_normal_at(const TerrainMap* map, double x, double y,
                                       TerrainVec3* normal) {
  if (any_null(map, normal)) {
    return TERRAIN_ERROR_NULL;
  }
  const Answer<Vec3> answer = smooth_normal_at(map->terrain, x, y);
  *normal = answer ? to_c(*answer) : TerrainVec3{c_no_value, c_no_value, c_no_value};
  return to_c(answer.status());
}

TerrainStatus terrain_bilinear_height_at(const TerrainMap* map, double x, double y, float* height) {
  if (any_null(map, height)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(bilinear_height_at(map->terrain, x, y), *height);
}

TerrainStatus terrain_nearest_height_at(const TerrainMap* map, double x, double y, float* height) {
  if (any_null(map, height)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(nearest_height_at(map->terrain, x, y), *height);
}

TerrainStatus terrain_init_batch_options(TerrainBatchOptions* options, size_t size) {
  return write_sized(default_batch_options, options, size);
}

TerrainMisses terrain_heights_at(const TerrainMap* map, size_t count, TerrainInput xs,
                                 TerrainInput ys, TerrainOutput heights,
                                 const TerrainBatchOptions* options) {
  BatchArrays arrays(map, count, xs.type);
  const auto ask = [&](const auto&... arguments) { return heights_at(map->terrain, arguments...); };
  return with_scalar(xs.type, [&](auto scalar) {
    return sample_batch<decltype(scalar)>(arrays, xs, ys, heights, options, ask);
  });
}

TerrainMisses terrain_surfaces_at(const TerrainMap* map, size_t count, TerrainInput xs,
                                  TerrainInput ys, TerrainOutput heights, TerrainOutput normals,
                                  const TerrainBatchOptions* options) {
  BatchArrays arrays(map, count, xs.type);
  const Strided<Vec3> normal_view = arrays.output<Vec3>(normals);
  const auto ask = [&](auto x_view, auto y_view, auto height_view, const BatchOptions& batch) {
    return surfaces_at(map->terrain, x_view, y_view, height_view, normal_view, batch);
  };
  return with_scalar(xs.type, [&](auto scalar) {
    return sample_batch<decltype(scalar)>(arrays, xs, ys, heights, options, ask);
  });
}

TerrainMisses terrain_bilinear_heights_at(const TerrainMap* map, size_t count, TerrainInput xs,
                                          TerrainInput ys, TerrainOutput heights,
                                          const TerrainBatchOptions* options) {
  BatchArrays arrays(map, count, TERRAIN_F64);
  return sample_batch<double>(arrays, xs, ys, heights, options, [&](const auto&... arguments) {
    return bilinear_heights_at(map->terrain, arguments...);
  });
}

TerrainMisses terrain_nearest_heights_at(const TerrainMap* map, size_t count, TerrainInput xs,
                                         TerrainInput ys, TerrainOutput heights,
                                         const TerrainBatchOptions* options) {
  BatchArrays arrays(map, count, TERRAIN_F64);
  return sample_batch<double>(arrays, xs, ys, heights, options, [&](const auto&... arguments) {
    return nearest_heights_at(map->terrain, arguments...);
  });
}
