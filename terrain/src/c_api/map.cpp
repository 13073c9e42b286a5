#include "c_api/errors.hpp"
#include "terrain/simd.hpp"
#include "terrain/version.h"

namespace terrain::detail {

static_assert(same_number(TERRAIN_DIAGONAL_ANTI, Diagonal::anti) &&
              same_number(TERRAIN_DIAGONAL_CHECKER, Diagonal::checker) &&
              same_number(TERRAIN_DIAGONAL_ROWS, Diagonal::rows) &&
              same_number(TERRAIN_UP_Y, UpAxis::y) &&
              same_number(TERRAIN_UNITS_DEGREES, Units::degrees) &&
              same_number(TERRAIN_UNITS_UNKNOWN, Units::unknown) &&
              same_number(TERRAIN_I16, SampleType::i16) &&
              same_number(TERRAIN_F32, SampleType::f32));

TerrainLayout to_c(const Layout& layout) {
  return {.size = sizeof(TerrainLayout),
          .columns = layout.columns,
          .rows = layout.rows,
          .diagonal = static_cast<std::int32_t>(layout.diagonal),
          .spacing_x = layout.spacing_x,
          .spacing_y = layout.spacing_y,
          .origin_x = layout.origin_x,
          .origin_y = layout.origin_y,
          .height_scale = layout.height_scale,
          .height_offset = layout.height_offset,
          .up = static_cast<std::int32_t>(layout.up),
          .units = static_cast<std::int32_t>(layout.units),
          .has_nodata = layout.nodata ? 1 : 0,
          .nodata = layout.nodata.value_or(0)};
}

Layout layout_from_c(const TerrainLayout* given) {
  const TerrainLayout layout = sized(required(given, "layout"), to_c(Layout{}), "layout");
  return {.columns = layout.columns,
          .rows = layout.rows,
          .spacing_x = layout.spacing_x,
          .spacing_y = layout.spacing_y,
          .origin_x = layout.origin_x,
          .origin_y = layout.origin_y,
          .height_scale = layout.height_scale,
          .height_offset = layout.height_offset,
          .diagonal = enumerator(layout.diagonal, Diagonal::rows, "diagonal"),
          .up = enumerator(layout.up, UpAxis::y, "up"),
          .units = enumerator(layout.units, Units::unknown, "units"),
          .nodata = layout.has_nodata != 0 ? std::optional(layout.nodata) : std::nullopt};
}

SampleType sample_type_from_c(TerrainType type) {
  if (!is_up_to(type, SampleType::f32)) {
    throw CallError{TERRAIN_ERROR_INVALID,
                    "the samples' type must be TERRAIN_U16, TERRAIN_I16 or TERRAIN_F32"};
  }
  return static_cast<SampleType>(type);
}

}  // namespace terrain::detail

using namespace terrain;
using namespace terrain::detail;

const char* terrain_version() { return TERRAIN_VERSION_STRING; }

// The names are literals, so they end in a null.
const char* terrain_simd_target() { return simd_target().data(); }

TerrainStatus terrain_cap_simd_target(const char* name, TerrainError* error) {
  return report(error, [&] { value_of(cap_simd_target(required(name, "name"))); });
}

TerrainStatus terrain_init_layout(TerrainLayout* layout, size_t size) {
  return write_sized(to_c(Layout{}), layout, size);
}

TerrainStatus terrain_from_samples(const TerrainLayout* layout, TerrainType type,
                                   const void* samples, size_t count,
                                   const TerrainAllocator* allocator, TerrainMap** map,
                                   TerrainError* error) {
  return report_handle(map, error, [&] {
    return with_samples(type, samples, count, [&](auto values) {
      return value_of(Terrain::from_samples(layout_from_c(layout), values, from_c(allocator)));
    });
  });
}

void terrain_destroy(TerrainMap* map) { delete map; }

TerrainStatus terrain_layout(const TerrainMap* map, TerrainLayout* layout) {
  if (any_null(map, layout)) {
    return TERRAIN_ERROR_NULL;
  }
  return write_sized(to_c(map->terrain.layout()), layout, layout->size);
}

TerrainStatus terrain_sample_type(const TerrainMap* map, TerrainType* type) {
  if (any_null(map, type)) {
    return TERRAIN_ERROR_NULL;
  }
  *type = static_cast<TerrainType>(map->terrain.sample_type());
  return TERRAIN_OK;
}

TerrainStatus terrain_extent(const TerrainMap* map, TerrainExtent* extent) {
  if (any_null(map, extent)) {
    return TERRAIN_ERROR_NULL;
  }
  const Extent whole = map->terrain.extent();
  *extent = {whole.min_x, whole.min_y, whole.max_x, whole.max_y};
  return TERRAIN_OK;
}

TerrainStatus terrain_memory_bytes(const TerrainMap* map, size_t* bytes) {
  if (any_null(map, bytes)) {
    return TERRAIN_ERROR_NULL;
  }
  *bytes = map->terrain.memory_bytes();
  return TERRAIN_OK;
}

TerrainStatus terrain_height_range(const TerrainMap* map, TerrainHeightRange* range) {
  if (any_null(map, range)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(map->terrain.height_range(), *range);
}

TerrainStatus terrain_sample_height(const TerrainMap* map, int32_t column, int32_t row,
                                    float* height) {
  if (any_null(map, height)) {
    return TERRAIN_ERROR_NULL;
  }
  return deliver(map->terrain.sample_height(column, row), *height);
}
