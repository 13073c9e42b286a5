// The ground straight above or below (x, y), where y is the world's z if y is up; and its mesh.
// After a miss, a height, slope or smooth normal is NaN.
#pragma once

#include "terrain/c/map.h"

typedef struct TerrainSurface {
  float height;
  TerrainVec3 normal;  ///< Unit length, pointing up.
  uint64_t triangle;
  uint8_t material;
  int8_t status;
  uint8_t reserved[14];
} TerrainSurface;

typedef struct TerrainTriangle {
  TerrainVec3d corners[3];  ///< Counter-clockwise seen from above, starting at the right angle.
  uint64_t id;
  uint8_t material;
  int8_t status;
  uint8_t reserved[14];
} TerrainTriangle;

TERRAIN_API TerrainStatus terrain_height_at(const TerrainMap* map, double x, double y,
                                            float* height);
TERRAIN_API TerrainStatus terrain_surface_at(const TerrainMap* map, double x, double y,
                                             TerrainSurface* surface);

/// The same for floats, of which one that is a border rounded counts as that border.
TERRAIN_API TerrainStatus terrain_height_at_f(const TerrainMap* map, float x, float y,
                                              float* height);
TERRAIN_API TerrainStatus terrain_surface_at_f(const TerrainMap* map, float x, float y,
                                               TerrainSurface* surface);

/// The triangle's angle to the horizontal, or that of a normal that a query returned.
TERRAIN_API TerrainStatus terrain_slope_at(const TerrainMap* map, double x, double y,
                                           float* degrees);
TERRAIN_API TerrainStatus terrain_slope_of(const TerrainMap* map, TerrainVec3 normal,
                                           float* degrees);

TERRAIN_API TerrainStatus terrain_triangle_at(const TerrainMap* map, double x, double y,
                                              TerrainTriangle* triangle);
TERRAIN_API TerrainStatus terrain_triangle_of(const TerrainMap* map, uint64_t id,
                                              TerrainTriangle* triangle);

/// A normal that turns continuously from one triangle to the next.
TERRAIN_API TerrainStatus terrain_smooth_normal_at(const TerrainMap* map, double x, double y,
                                                   TerrainVec3* normal);
/// The samples as GIS tools read them.
TERRAIN_API TerrainStatus terrain_bilinear_height_at(const TerrainMap* map, double x, double y,
                                                     float* height);
TERRAIN_API TerrainStatus terrain_nearest_height_at(const TerrainMap* map, double x, double y,
                                                    float* height);

typedef struct TerrainBatchOptions {
  uint32_t size;
  float fallback;    ///< The height that marks a miss. Starts as NaN.
  int8_t* statuses;  ///< If not null, receives each point's status.
} TerrainBatchOptions;

TERRAIN_API TerrainStatus terrain_init_batch_options(TerrainBatchOptions* options, size_t size);

/// `heights` receives floats, and `normals` TerrainVec3. `options` may be null.
TERRAIN_API TerrainMisses terrain_heights_at(const TerrainMap* map, size_t count, TerrainInput xs,
                                             TerrainInput ys, TerrainOutput heights,
                                             const TerrainBatchOptions* options);
TERRAIN_API TerrainMisses terrain_surfaces_at(const TerrainMap* map, size_t count, TerrainInput xs,
                                              TerrainInput ys, TerrainOutput heights,
                                              TerrainOutput normals,
                                              const TerrainBatchOptions* options);

/// These two read TERRAIN_F64 only.
TERRAIN_API TerrainMisses terrain_bilinear_heights_at(const TerrainMap* map, size_t count,
                                                      TerrainInput xs, TerrainInput ys,
                                                      TerrainOutput heights,
                                                      const TerrainBatchOptions* options);
TERRAIN_API TerrainMisses terrain_nearest_heights_at(const TerrainMap* map, size_t count,
                                                     TerrainInput xs, TerrainInput ys,
                                                     TerrainOutput heights,
                                                     const TerrainBatchOptions* options);

/// The triangles that the queries see. Only the library makes one, so it too can grow.
typedef struct TerrainMesh {
  size_t vertex_count;
  const TerrainVec3* positions;
  const TerrainVec3* normals;
  size_t index_count;
  const uint32_t* indices;  ///< Three for each triangle, counter-clockwise seen from above.
} TerrainMesh;

/// `cells` may be null, for all of them. `origin` is subtracted from every position.
TERRAIN_API TerrainStatus terrain_build_mesh(const TerrainMap* map, const TerrainRect* cells,
                                             TerrainVec3d origin, TerrainMesh** mesh,
                                             TerrainError* error);
TERRAIN_API void terrain_destroy_mesh(TerrainMesh* mesh);

enum { TERRAIN_MESH_OBJ, TERRAIN_MESH_PLY, TERRAIN_MESH_GLB };

/// Writes those triangles to a file, atomically and in constant memory. `format` is
/// TERRAIN_MESH_..., `path` is UTF-8, and `cells` may be null.
TERRAIN_API TerrainStatus terrain_save_mesh(const TerrainMap* map, int32_t format, const char* path,
                                            const TerrainRect* cells, TerrainError* error);
