#include "terrain/changes.hpp"

#include <algorithm>

#include "c_api/errors.hpp"

using namespace terrain;
using namespace terrain::detail;

struct TerrainMark {
  Mark mark;
};

struct TerrainChanges {
  std::vector<std::byte> bytes;
};

namespace {

void grow_to_cover(TerrainRect& rect, const GridRect& other) {
  const std::int32_t right = std::max(rect.column + rect.columns, other.column + other.columns);
  const std::int32_t top = std::max(rect.row + rect.rows, other.row + other.rows);
  rect.column = std::min(rect.column, other.column);
  rect.row = std::min(rect.row, other.row);
  rect.columns = right - rect.column;
  rect.rows = top - rect.row;
}

template <class Change>
TerrainStatus report_regions(TerrainDirtyRegion* dirty, size_t* dirty_count, TerrainError* error,
                             Change change) {
  std::size_t count = 0;
  const TerrainStatus status = report(error, [&] {
    const auto room =
        span_of<TerrainDirtyRegion>(dirty, dirty_count == nullptr ? 0 : *dirty_count, "dirty");
    for (const DirtyRegion& region : value_of(change())) {
      if (count < room.size()) {
        room[count++] = {to_c(region.cells), to_c(region.shaded_cells)};
      } else if (count > 0) {
        grow_to_cover(room.back().cells, region.cells);
        grow_to_cover(room.back().shaded_cells, region.shaded_cells);
      }
    }
  });
  if (dirty_count != nullptr) {
    *dirty_count = count;
  }
  return status;
}

}  // namespace

TerrainStatus terrain_clone(const TerrainMap* map, TerrainMap** copy, TerrainError* error) {
  return report_handle(copy, error, [&] { return value_of(terrain_of(map).clone()); });
}

TerrainStatus terrain_mark(TerrainMap* map, TerrainMark** mark, TerrainError* error) {
  return report_handle(mark, error, [&] { return value_of(terrain::mark(terrain_of(map))); });
}

void terrain_destroy_mark(TerrainMark* mark) { delete mark; }

TerrainStatus terrain_changes_since(const TerrainMap* map, const TerrainMark* mark,
                                    TerrainChanges** changes, TerrainError* error) {
  return report_handle(changes, error, [&] {
    return value_of(changes_since(terrain_of(map), required(mark, "mark")->mark));
  });
}

TerrainStatus terrain_changes_bytes(const TerrainChanges* changes, const void** bytes,
                                    size_t* count) {
  if (any_null(changes, bytes, count)) {
    return TERRAIN_ERROR_NULL;
  }
  *bytes = changes->bytes.data();
  *count = changes->bytes.size();
  return TERRAIN_OK;
}

void terrain_destroy_changes(TerrainChanges* changes) { delete changes; }

TerrainStatus terrain_apply_changes(TerrainMap* map, const void* bytes, size_t count,
                                    TerrainDirtyRegion* dirty, size_t* dirty_count,
                                    TerrainError* error) {
  return report_regions(dirty, dirty_count, error, [&] {
    return apply_changes(terrain_of(map), span_of<std::byte>(bytes, count, "bytes"));
  });
}

TerrainStatus terrain_undo_to(TerrainMap* map, const TerrainMark* mark, TerrainDirtyRegion* dirty,
                              size_t* dirty_count, TerrainError* error) {
  return report_regions(dirty, dirty_count, error,
                        [&] { return undo_to(terrain_of(map), required(mark, "mark")->mark); });
}

TerrainStatus terrain_revision(const TerrainMap* map, uint64_t* revision) {
  if (any_null(map, revision)) {
    return TERRAIN_ERROR_NULL;
  }
  *revision = terrain::revision(map->terrain);
  return TERRAIN_OK;
}

TerrainStatus terrain_set_revision(TerrainMap* map, uint64_t revision, TerrainError* error) {
  return report(error, [&] { value_of(set_revision(terrain_of(map), revision)); });
}
