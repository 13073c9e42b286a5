// Changing the ground: heights, holes, materials and layers. After an error nothing has changed.
//
// Values run row by row over a rectangle of samples or cells, and `count` is how many the array
// holds. `dirty` may be null.
#pragma once

#include "terrain/c/map.h"

/// What a renderer has to draw again.
typedef struct TerrainDirtyRegion {
  TerrainRect cells;         ///< Those whose triangles may have changed.
  TerrainRect shaded_cells;  ///< Those, and the ring around them whose vertex normals may have.
} TerrainDirtyRegion;

/// NaN makes a void. A height that 16-bit storage cannot hold turns it into floats.
TERRAIN_API TerrainStatus terrain_set_heights(TerrainMap* map, TerrainRect samples,
                                              const float* heights, size_t count,
                                              TerrainDirtyRegion* dirty, TerrainError* error);
TERRAIN_API TerrainStatus terrain_read_heights(const TerrainMap* map, TerrainRect samples,
                                               float* heights, size_t count, TerrainError* error);

/// The same with samples as they are stored. `type` must be the map's own, or for setting the one
/// that it was made with.
TERRAIN_API TerrainStatus terrain_set_samples(TerrainMap* map, TerrainRect samples,
                                              TerrainType type, const void* values, size_t count,
                                              TerrainDirtyRegion* dirty, TerrainError* error);
TERRAIN_API TerrainStatus terrain_read_samples(const TerrainMap* map, TerrainRect samples,
                                               TerrainType type, void* values, size_t count,
                                               TerrainError* error);

/// Stores 16-bit samples as floats from now on, with the same heights.
TERRAIN_API TerrainStatus terrain_store_floats(TerrainMap* map, TerrainError* error);

/// Which halves of a cell are cut out. Half 0 holds the cell's edge on its lower row.
enum { TERRAIN_CUT_NONE, TERRAIN_CUT_HALF_0, TERRAIN_CUT_HALF_1, TERRAIN_CUT_BOTH };

TERRAIN_API TerrainStatus terrain_set_holes(TerrainMap* map, TerrainRect cells, const uint8_t* cuts,
                                            size_t count, TerrainDirtyRegion* dirty,
                                            TerrainError* error);
/// The same with one TERRAIN_CUT_... for every cell.
TERRAIN_API TerrainStatus terrain_fill_holes(TerrainMap* map, TerrainRect cells, uint8_t cut,
                                             TerrainDirtyRegion* dirty, TerrainError* error);
TERRAIN_API TerrainStatus terrain_read_holes(const TerrainMap* map, TerrainRect cells,
                                             uint8_t* cuts, size_t count, TerrainError* error);
/// Cuts out one triangle, such as the one that a cast hit, or puts it back.
TERRAIN_API TerrainStatus terrain_set_hole(TerrainMap* map, uint64_t triangle, bool cut,
                                           TerrainDirtyRegion* dirty, TerrainError* error);

TERRAIN_API TerrainStatus terrain_set_materials(TerrainMap* map, TerrainRect cells,
                                                const uint8_t* materials, size_t count,
                                                TerrainDirtyRegion* dirty, TerrainError* error);
TERRAIN_API TerrainStatus terrain_fill_materials(TerrainMap* map, TerrainRect cells,
                                                 uint8_t material, TerrainDirtyRegion* dirty,
                                                 TerrainError* error);
TERRAIN_API TerrainStatus terrain_read_materials(const TerrainMap* map, TerrainRect cells,
                                                 uint8_t* materials, size_t count,
                                                 TerrainError* error);

/// Replace all holes (black) or materials from an image that is the same way up as the map's file.
/// `channel` is TERRAIN_CHANNEL_... or TERRAIN_UNSET.
TERRAIN_API TerrainStatus terrain_load_holes(TerrainMap* map, const char* path, int32_t channel,
                                             TerrainError* error);
TERRAIN_API TerrainStatus terrain_load_materials(TerrainMap* map, const char* path, int32_t channel,
                                                 TerrainError* error);

/// Layers 0 to 7 hold the game's own values, one to four for each sample.
TERRAIN_API TerrainStatus terrain_set_layer(TerrainMap* map, int32_t layer, int32_t channels,
                                            TerrainRect samples, const float* values, size_t count,
                                            TerrainDirtyRegion* dirty, TerrainError* error);
TERRAIN_API TerrainStatus terrain_read_layer(const TerrainMap* map, int32_t layer, int32_t channels,
                                             TerrainRect samples, float* values, size_t count,
                                             TerrainError* error);
/// The blend over the triangle under (x, y), or NaN after a miss.
TERRAIN_API TerrainStatus terrain_layer_at(const TerrainMap* map, int32_t layer, double x, double y,
                                           float values[4]);

/// A point or a rectangle, seen from above, and the ground within `radius` of it. Every field
/// starts as 0. A brush is clipped at the borders, and reads a tile that is not attached from its
/// source.
typedef struct TerrainBrush {
  uint32_t size;
  double x, y;  ///< `y` is the world's z if y is up.
  double radius;
  double hardness;  ///< The share of the radius that has the full effect, before it fades.
  double half_length, half_width;
  double angle;  ///< Of the length, in degrees from x towards the second axis.
} TerrainBrush;

TERRAIN_API TerrainStatus terrain_init_brush(TerrainBrush* brush, size_t size);

/// A negative amount digs.
TERRAIN_API TerrainStatus terrain_raise_ground(TerrainMap* map, const TerrainBrush* brush,
                                               float amount, TerrainDirtyRegion* dirty,
                                               TerrainError* error);
/// Levels every triangle that reaches into the rectangle, and blends back over the radius.
TERRAIN_API TerrainStatus terrain_flatten_ground(TerrainMap* map, const TerrainBrush* brush,
                                                 float height, TerrainDirtyRegion* dirty,
                                                 TerrainError* error);
TERRAIN_API TerrainStatus terrain_paint_material(TerrainMap* map, const TerrainBrush* brush,
                                                 uint8_t material, TerrainDirtyRegion* dirty,
                                                 TerrainError* error);
/// Blends the first one to four channels of a layer towards `value`.
TERRAIN_API TerrainStatus terrain_paint_layer(TerrainMap* map, const TerrainBrush* brush,
                                              int32_t layer, const float* value, size_t channels,
                                              TerrainDirtyRegion* dirty, TerrainError* error);
