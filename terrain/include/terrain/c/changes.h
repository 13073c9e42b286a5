// Edits as data: to send to other copies of a map, and to undo. After an error nothing has changed.
#pragma once

#include "terrain/c/edits.h"

/// A copy with its own ground and edits. Marks stay behind.
TERRAIN_API TerrainStatus terrain_clone(const TerrainMap* map, TerrainMap** copy,
                                        TerrainError* error);

/// A moment in one map's life. The map keeps history only while it has marks. Either may be
/// destroyed first.
typedef struct TerrainMark TerrainMark;

TERRAIN_API TerrainStatus terrain_mark(TerrainMap* map, TerrainMark** mark, TerrainError* error);
TERRAIN_API void terrain_destroy_mark(TerrainMark* mark);

/// What differs between a mark and now, in a format that is the same on every platform.
typedef struct TerrainChanges TerrainChanges;

TERRAIN_API TerrainStatus terrain_changes_since(const TerrainMap* map, const TerrainMark* mark,
                                                TerrainChanges** changes, TerrainError* error);
/// The bytes are valid until the handle is destroyed.
TERRAIN_API TerrainStatus terrain_changes_bytes(const TerrainChanges* changes, const void** bytes,
                                                size_t* count);
TERRAIN_API void terrain_destroy_changes(TerrainChanges* changes);

// These two write what to draw again into `dirty`. `*dirty_count` is its room on the way in, and
// the number of regions on the way out. If there are more, the last one grows to cover the rest.
// Both may be null.

/// Bytes that are damaged, for another map or for another revision are TERRAIN_ERROR_BAD_DATA.
TERRAIN_API TerrainStatus terrain_apply_changes(TerrainMap* map, const void* bytes, size_t count,
                                                TerrainDirtyRegion* dirty, size_t* dirty_count,
                                                TerrainError* error);
/// Every mark stays valid, so undoing to a later one redoes.
TERRAIN_API TerrainStatus terrain_undo_to(TerrainMap* map, const TerrainMark* mark,
                                          TerrainDirtyRegion* dirty, size_t* dirty_count,
                                          TerrainError* error);

/// A hash of the edits that led here. A copy that was loaded from a saved file is given the
/// saver's.
TERRAIN_API TerrainStatus terrain_revision(const TerrainMap* map, uint64_t* revision);
TERRAIN_API TerrainStatus terrain_set_revision(TerrainMap* map, uint64_t revision,
                                               TerrainError* error);
