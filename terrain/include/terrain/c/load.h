// Terrain from heightmaps and elevation models, on disk or in memory.
#pragma once

#include "terrain/c/map.h"

/// For a choice that is left to the preset, the file or the default.
enum { TERRAIN_UNSET = -1 };

enum {
  TERRAIN_RAW_U8,
  TERRAIN_RAW_U16,
  TERRAIN_RAW_U16BE,
  TERRAIN_RAW_I16,
  TERRAIN_RAW_F32,
  TERRAIN_RAW_I16BE,
  TERRAIN_RAW_F32BE
};
enum { TERRAIN_ENCODING_TERRAIN_RGB, TERRAIN_ENCODING_TERRARIUM };
enum { TERRAIN_CHANNEL_R, TERRAIN_CHANNEL_G, TERRAIN_CHANNEL_B, TERRAIN_CHANNEL_A };

/// Each field is the tool's option of the same name, and starts as null or TERRAIN_UNSET:
/// `options.height_range = (const double[]){0, 120};`
typedef struct TerrainLoadOptions {
  uint32_t size;
  int32_t diagonal;   ///< TERRAIN_DIAGONAL_...
  int32_t up;         ///< TERRAIN_UP_...
  int32_t raw_type;   ///< TERRAIN_RAW_...
  int32_t encoding;   ///< TERRAIN_ENCODING_...
  int32_t channel;    ///< TERRAIN_CHANNEL_...
  int32_t flip_rows;  ///< Starts as 0.
  uint64_t max_samples;
  const double* spacing;          ///< x, y
  const double* origin;           ///< x, y
  const double* height_scale;     ///< One number.
  const double* height_offset;    ///< One number.
  const double* height_range;     ///< Low, high.
  const double* nodata;           ///< One number.
  const int32_t* raw_size;        ///< Columns, rows.
  const char* preset;             ///< An engine's name, such as "unity". The next four need it.
  const double* preset_size;      ///< x, y, z
  const double* preset_scale;     ///< x, y, z
  const double* preset_position;  ///< x, y, z
  const double* preset_bounds;    ///< Low, high.
  const TerrainAllocator* allocator;
  int64_t store_floats;  ///< Starts as 0. Otherwise as if `terrain_store_floats` followed.
  const char* crs;       ///< Such as "EPSG:32612".
  int64_t metric;        ///< Starts as 0.
} TerrainLoadOptions;

TERRAIN_API TerrainStatus terrain_init_load_options(TerrainLoadOptions* options, size_t size);

/// `path` is UTF-8. `options` may be null.
TERRAIN_API TerrainStatus terrain_load(const char* path, const TerrainLoadOptions* options,
                                       TerrainMap** map, TerrainError* error);

/// The same from memory. `name` may be null; it stands in messages, and is how RAW and SRTM files
/// are known.
TERRAIN_API TerrainStatus terrain_load_bytes(const void* bytes, size_t count, const char* name,
                                             const TerrainLoadOptions* options, TerrainMap** map,
                                             TerrainError* error);
