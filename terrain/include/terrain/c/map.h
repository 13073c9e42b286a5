// A terrain and its layout. Any number of threads may query one, or one thread may change it.
#pragma once

#include "terrain/c/base.h"

typedef struct TerrainMap TerrainMap;

enum {
  TERRAIN_DIAGONAL_MAIN,
  TERRAIN_DIAGONAL_ANTI,
  TERRAIN_DIAGONAL_CHECKER,
  TERRAIN_DIAGONAL_ROWS
};
enum { TERRAIN_UP_Z, TERRAIN_UP_Y };
enum {
  TERRAIN_UNITS_UNIFORM,
  TERRAIN_UNITS_DEGREES,
  TERRAIN_UNITS_STRETCHED,
  TERRAIN_UNITS_UNKNOWN
};

/// Sample (c,r) stands at origin + (c·spacing_x, r·spacing_y), at the height
/// height_offset + height_scale·sample.
typedef struct TerrainLayout {
  uint32_t size;
  int32_t columns, rows;  ///< In samples, at least 2 each.
  int32_t diagonal;       ///< TERRAIN_DIAGONAL_...
  double spacing_x, spacing_y;
  double origin_x, origin_y;
  double height_scale, height_offset;
  int32_t up;          ///< TERRAIN_UP_...
  int32_t units;       ///< TERRAIN_UNITS_...
  int32_t has_nodata;  ///< Unless 0, samples that equal `nodata` are voids.
  float nodata;
} TerrainLayout;

TERRAIN_API TerrainStatus terrain_init_layout(TerrainLayout* layout, size_t size);

/// The source of a terrain's storage. The context must outlive the terrain.
typedef struct TerrainAllocator {
  /// Returns null when there is no memory left. If it is null itself, the system allocates.
  void* (*allocate)(void* context, size_t bytes, size_t alignment);
  /// May be null, for an arena.
  void (*release)(void* context, void* memory, size_t bytes, size_t alignment);
  void* context;
} TerrainAllocator;

/// A rectangle of samples or of cells, as the function that takes it says.
typedef struct TerrainRect {
  int32_t column, row, columns, rows;
} TerrainRect;

typedef struct TerrainExtent {
  double min_x, min_y, max_x, max_y;
} TerrainExtent;

typedef struct TerrainHeightRange {
  float lowest, highest;
} TerrainHeightRange;

/// Copies `count` samples of type TERRAIN_U16, TERRAIN_I16 or TERRAIN_F32, row 0 first.
/// `allocator` may be null. Like every function that makes a handle, it gives null on failure.
TERRAIN_API TerrainStatus terrain_from_samples(const TerrainLayout* layout, TerrainType type,
                                               const void* samples, size_t count,
                                               const TerrainAllocator* allocator, TerrainMap** map,
                                               TerrainError* error);

/// Like every `destroy`, it accepts null.
TERRAIN_API void terrain_destroy(TerrainMap* map);

/// `layout` must have been initialised.
TERRAIN_API TerrainStatus terrain_layout(const TerrainMap* map, TerrainLayout* layout);
TERRAIN_API TerrainStatus terrain_sample_type(const TerrainMap* map, TerrainType* type);
TERRAIN_API TerrainStatus terrain_extent(const TerrainMap* map, TerrainExtent* extent);
TERRAIN_API TerrainStatus terrain_memory_bytes(const TerrainMap* map, size_t* bytes);
/// The lowest and highest sample, or NaN after a miss.
TERRAIN_API TerrainStatus terrain_height_range(const TerrainMap* map, TerrainHeightRange* range);
/// The height of one sample, or NaN after a miss.
TERRAIN_API TerrainStatus terrain_sample_height(const TerrainMap* map, int32_t column, int32_t row,
                                                float* height);
