// A terrain in memory, whole or in tiles, into a .terrain file.
#include "base/option_names.hpp"
#include "grid/edits/ledger.hpp"
#include "io/baked/file_writer.hpp"
#include "io/refusal.hpp"
#include "terrain/terrain_file.hpp"

namespace terrain {
namespace detail {
namespace {

void add_tile_of(const Grid& grid, TileIndex index, const TileSource& missing_tiles,
                 FileWriter& writer) {
  if (const Tile* const tile = grid.tile(grid.slot_of(index))) {
    writer.add(*tile, tile->all_samples());
    return;
  }
  if (grid.is_attached(grid.slot_of(index))) {
    writer.add_void();
    return;
  }
  const std::shared_ptr<const TileSource> own = grid.ledger().source();
  if (!missing_tiles && !own) {
    refuse_option(text_of(index), " is not attached; give ", option::missing_tiles);
  }
  const Terrain fetched =
      value_or_refuse(fetch_tile(grid, index, missing_tiles ? missing_tiles : *own));
  writer.add(*fetched.grid().tile(0), all_samples(fetched.layout()));
}

void write_terrain(const Grid& grid, const std::filesystem::path& path,
                   const SaveOptions& options) {
  const std::int32_t tile_cells = grid.is_tiled() ? 1 << grid.tile_shift() : options.tile_cells;
  const Terrain tiling =
      value_or_refuse(Terrain::tiled(grid.layout, grid.coding().type, tile_cells));
  FileWriter writer(path, tiling.grid(), !options.uncompressed);
  for_each_in(tiling.grid().all_tiles(), [&](std::int32_t column, std::int32_t row) {
    if (grid.is_tiled()) {
      add_tile_of(grid, {column, row}, options.missing_tiles, writer);
    } else {
      writer.add(*grid.tile(0), tiling.tile_samples({column, row}));
    }
  });
  writer.keep_rounding_of(grid);
  writer.commit();
}

}  // namespace
}  // namespace detail

Result<void> save(const Terrain& terrain, const std::filesystem::path& path,
                  const SaveOptions& options) noexcept {
  return detail::reporting_path(path, [&](const std::string& /*name*/) -> Result<void> {
    detail::write_terrain(terrain.grid(), path, options);
    return {};
  });
}

}  // namespace terrain
