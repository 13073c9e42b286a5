// Worlds of tiles: attached by hand, read from a .terrain file, or streamed around the players.
#pragma once

#include "terrain/c/load.h"

/// A tile's place, counted in tiles.
typedef struct TerrainTileIndex {
  int32_t column, row;
} TerrainTileIndex;

/// A world with no tile attached. `tile_cells` is a power of two from 16 to 16384, and `allocator`
/// may be null.
TERRAIN_API TerrainStatus terrain_tiled(const TerrainLayout* layout, TerrainType type,
                                        int32_t tile_cells, const TerrainAllocator* allocator,
                                        TerrainMap** world, TerrainError* error);

TERRAIN_API TerrainStatus terrain_tile_counts(const TerrainMap* world, TerrainTileIndex* counts);
/// The world's samples that a tile holds, and the layout with which to build it as a map of its
/// own, on any thread. Both are TERRAIN_OUTSIDE if there is no such tile. `layout` must have been
/// initialised.
TERRAIN_API TerrainStatus terrain_tile_samples(const TerrainMap* world, TerrainTileIndex index,
                                               TerrainRect* samples);
TERRAIN_API TerrainStatus terrain_tile_layout(const TerrainMap* world, TerrainTileIndex index,
                                              TerrainLayout* layout);
TERRAIN_API TerrainStatus terrain_is_attached(const TerrainMap* world, TerrainTileIndex index,
                                              bool* is_attached);

/// Moves the ground out of `tile` into the world, and lays the world's edits over it.
/// The handle stays yours to destroy.
TERRAIN_API TerrainStatus terrain_attach(TerrainMap* world, TerrainTileIndex index,
                                         TerrainMap* tile, TerrainError* error);
/// Hands a tile back with its edits, which the world remembers.
TERRAIN_API TerrainStatus terrain_detach(TerrainMap* world, TerrainTileIndex index,
                                         TerrainMap** tile, TerrainError* error);

/// An open .terrain file, which any number of threads may read. `terrain_load` reads one whole.
typedef struct TerrainBakedFile TerrainBakedFile;

/// Reads the index alone. Of the options, which may be null, the allocator, `max_samples` and
/// `store_floats` apply.
TERRAIN_API TerrainStatus terrain_open_file(const char* path, const TerrainLoadOptions* options,
                                            TerrainBakedFile** file, TerrainError* error);
TERRAIN_API void terrain_destroy_file(TerrainBakedFile* file);
/// The world has the file as its source, and keeps it open. Its void tiles are attached.
TERRAIN_API TerrainStatus terrain_empty_world(const TerrainBakedFile* file, TerrainMap** world,
                                              TerrainError* error);
TERRAIN_API TerrainStatus terrain_read_tile(const TerrainBakedFile* file, TerrainTileIndex index,
                                            TerrainMap** tile, TerrainError* error);

/// Writes a compressed .terrain file, atomically. An untiled map is cut into tiles of `tile_cells`,
/// or of the default size if that is 0. Tiles that are not attached come from `rest`, or if that is
/// null from the world's source.
TERRAIN_API TerrainStatus terrain_save(const TerrainMap* map, const char* path, int32_t tile_cells,
                                       const TerrainBakedFile* rest, TerrainError* error);
/// The same into a larger file, which is faster to write and to read.
TERRAIN_API TerrainStatus terrain_save_uncompressed(const TerrainMap* map, const char* path,
                                                    int32_t tile_cells,
                                                    const TerrainBakedFile* rest,
                                                    TerrainError* error);

/// Keeps the tiles around some positions attached, within a memory budget.
typedef struct TerrainStreamer TerrainStreamer;

typedef struct TerrainStreamingOptions {
  uint32_t size;
  int32_t use_thread;      ///< Starts as 1. With 0, each update prepares one tile itself.
  double radius;           ///< Tiles that come this near to a position are wanted.
  uint64_t memory_budget;  ///< In bytes.
} TerrainStreamingOptions;

TERRAIN_API TerrainStatus terrain_init_streaming_options(TerrainStreamingOptions* options,
                                                         size_t size);

/// Makes a tile, which becomes the library's: on the streamer's thread, or on that of an edit or a
/// save that needs a tile which is not attached.
typedef TerrainStatus (*TerrainTileSource)(void* context, TerrainTileIndex index, TerrainMap** tile,
                                           TerrainError* error);

/// Where an edit or a save reads a tile that is not attached, unless a streamer is running. The
/// world and its clones keep `source` and `context`. A null `source` takes it away.
TERRAIN_API TerrainStatus terrain_set_source(TerrainMap* world, TerrainTileSource source,
                                             void* context, TerrainError* error);

/// The streamer keeps `source` and `context` until it is destroyed. `options` may be null.
TERRAIN_API TerrainStatus terrain_start_streamer(TerrainTileSource source, void* context,
                                                 const TerrainStreamingOptions* options,
                                                 TerrainStreamer** streamer, TerrainError* error);
/// The same from a file, whose handle may be destroyed afterwards.
TERRAIN_API TerrainStatus terrain_stream_file(const TerrainBakedFile* file,
                                              const TerrainStreamingOptions* options,
                                              TerrainStreamer** streamer, TerrainError* error);
/// Likewise from any other map, of which only the wanted tiles are read. It also gives the world,
/// with no tile attached. Both sets of options may be null.
TERRAIN_API TerrainStatus terrain_stream_map(const char* path,
                                             const TerrainLoadOptions* load_options,
                                             int32_t tile_cells,
                                             const TerrainStreamingOptions* options,
                                             TerrainMap** world, TerrainStreamer** streamer,
                                             TerrainError* error);
TERRAIN_API void terrain_destroy_streamer(TerrainStreamer* streamer);

typedef struct TerrainStreamingStatus {
  size_t pending;      ///< Wanted tiles that are still being prepared,
  size_t over_budget;  ///< left out for lack of room,
  size_t failed;       ///< or left out after an error.
  /// The tiles that this call attached and detached. Valid until the next call.
  const TerrainTileIndex* attached;
  size_t attached_count;
  const TerrainTileIndex* detached;
  size_t detached_count;
  size_t reserved[3];
} TerrainStreamingStatus;

/// Attaches the tiles that are ready and orders the rest. Call it between frames. With `wait`, it
/// returns only when none is pending. `status` may be null.
TERRAIN_API TerrainStatus terrain_update_streamer(TerrainStreamer* streamer, TerrainMap* world,
                                                  const TerrainVec3d* positions, size_t count,
                                                  bool wait, TerrainStreamingStatus* status,
                                                  TerrainError* error);
