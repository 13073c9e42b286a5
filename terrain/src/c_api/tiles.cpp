#include "c_api/errors.hpp"

using namespace terrain;
using namespace terrain::detail;

TerrainStatus terrain_tiled(const TerrainLayout* layout, TerrainType type, int32_t tile_cells,
                            const TerrainAllocator* allocator, TerrainMap** world,
                            TerrainError* error) {
  return report_handle(world, error, [&] {
    return value_of(Terrain::tiled(layout_from_c(layout), sample_type_from_c(type), tile_cells,
                                   from_c(allocator)));
  });
}

TerrainStatus terrain_tile_counts(const TerrainMap* world, TerrainTileIndex* counts) {
  if (any_null(world, counts)) {
    return TERRAIN_ERROR_NULL;
  }
  *counts = to_c(world->terrain.tile_counts());
  return TERRAIN_OK;
}

TerrainStatus terrain_tile_samples(const TerrainMap* world, TerrainTileIndex index,
                                   TerrainRect* samples) {
  if (any_null(world, samples)) {
    return TERRAIN_ERROR_NULL;
  }
  *samples = to_c(world->terrain.tile_samples(from_c(index)));
  return samples->columns == 0 ? TERRAIN_OUTSIDE : TERRAIN_OK;
}

TerrainStatus terrain_tile_layout(const TerrainMap* world, TerrainTileIndex index,
                                  TerrainLayout* layout) {
  if (any_null(world, layout)) {
    return TERRAIN_ERROR_NULL;
  }
  if (world->terrain.tile_samples(from_c(index)).columns == 0) {
    return TERRAIN_OUTSIDE;
  }
  return write_sized(to_c(world->terrain.tile_layout(from_c(index))), layout, layout->size);
}

TerrainStatus terrain_is_attached(const TerrainMap* world, TerrainTileIndex index,
                                  bool* is_attached) {
  if (any_null(world, is_attached)) {
    return TERRAIN_ERROR_NULL;
  }
  *is_attached = world->terrain.is_attached(from_c(index));
  return TERRAIN_OK;
}

TerrainStatus terrain_attach(TerrainMap* world, TerrainTileIndex index, TerrainMap* tile,
                             TerrainError* error) {
  return report(error, [&] {
    value_of(terrain_of(world).attach(from_c(index), std::move(required(tile, "tile")->terrain)));
  });
}

TerrainStatus terrain_detach(TerrainMap* world, TerrainTileIndex index, TerrainMap** tile,
                             TerrainError* error) {
  return report_handle(tile, error,
                       [&] { return value_of(terrain_of(world).detach(from_c(index))); });
}
