// The .terrain file, and the streamer that reads it.
#include "terrain/streaming.hpp"

#include "c_api/errors.hpp"
#include "c_api/load.hpp"
#include "terrain/map_file.hpp"
#include "terrain/terrain_file.hpp"

using namespace terrain;
using namespace terrain::detail;

struct TerrainBakedFile {
  TerrainFile file;
};

struct TerrainStreamer {
  TileStreamer streamer;
};

namespace {

static_assert(sizeof(TileIndex) == sizeof(TerrainTileIndex) &&
              sizeof(Vec3d) == sizeof(TerrainVec3d));

constexpr TerrainStreamingOptions default_streaming_options = {
    0, StreamingOptions{}.use_thread, StreamingOptions{}.radius, StreamingOptions{}.memory_budget};

const TerrainFile& file_of(const TerrainBakedFile* file) { return required(file, "file")->file; }

TileStreamer start(TileSource source, const TerrainStreamingOptions* given) {
  const TerrainStreamingOptions options = sized(given, default_streaming_options, "options");
  const auto budget =
      static_cast<std::size_t>(std::min<std::uint64_t>(options.memory_budget, SIZE_MAX));
  return value_of(
      TileStreamer::start(std::move(source), {options.radius, budget, options.use_thread != 0}));
}

TileSource source_from_c(TerrainTileSource source, void* context) {
  return [source = required(source, "source"), context](TileIndex index) -> Result<Terrain> {
    TerrainMap* made = nullptr;
    TerrainError error = {};
    const TerrainStatus status = source(context, to_c(index), &made, &error);
    const std::unique_ptr<TerrainMap> tile(made);
    if (status != TERRAIN_OK || !tile) {
      return error_from_c(status == TERRAIN_OK ? TERRAIN_ERROR_NULL : status, error);
    }
    return std::move(tile->terrain);
  };
}

TerrainStreamingStatus status_to_c(const StreamingStatus& status) {
  return {.pending = status.pending,
          .over_budget = status.over_budget,
          .failed = status.failed,
          .attached = reinterpret_cast<const TerrainTileIndex*>(status.attached.data()),
          .attached_count = status.attached.size(),
          .detached = reinterpret_cast<const TerrainTileIndex*>(status.detached.data()),
          .detached_count = status.detached.size(),
          .reserved = {}};
}

TerrainStatus save_from_c(const TerrainMap* map, const char* path, SaveOptions options,
                          const TerrainBakedFile* rest, TerrainError* error) {
  return report(error, [&] {
    options.tile_cells = options.tile_cells == 0 ? default_tile_cells : options.tile_cells;
    options.missing_tiles = rest == nullptr ? TileSource() : rest->file.tile_source();
    value_of(save(required(map, "the map")->terrain, path_from_c(path), options));
  });
}

}  // namespace

TerrainStatus terrain_open_file(const char* path, const TerrainLoadOptions* options,
                                TerrainBakedFile** file, TerrainError* error) {
  return report_handle(file, error, [&] {
    return value_of(TerrainFile::open(path_from_c(path), load_options(options)));
  });
}

void terrain_destroy_file(TerrainBakedFile* file) { delete file; }

TerrainStatus terrain_empty_world(const TerrainBakedFile* file, TerrainMap** world,
                                  TerrainError* error) {
  return report_handle(world, error, [&] { return value_of(file_of(file).empty_world()); });
}

TerrainStatus terrain_read_tile(const TerrainBakedFile* file, TerrainTileIndex index,
                                TerrainMap** tile, TerrainError* error) {
  return report_handle(tile, error,
                       [&] { return value_of(file_of(file).read_tile(from_c(index))); });
}

TerrainStatus terrain_save(const TerrainMap* map, const char* path, int32_t tile_cells,
                           const TerrainBakedFile* rest, TerrainError* error) {
  return save_from_c(map, path, {.tile_cells = tile_cells}, rest, error);
}

TerrainStatus terrain_save_uncompressed(const TerrainMap* map, const char* path, int32_t tile_cells,
                                        const TerrainBakedFile* rest, TerrainError* error) {
  return save_from_c(map, path, {.tile_cells = tile_cells, .uncompressed = true}, rest, error);
}

TerrainStatus terrain_init_streaming_options(TerrainStreamingOptions* options, size_t size) {
  return write_sized(default_streaming_options, options, size);
}

TerrainStatus terrain_set_source(TerrainMap* world, TerrainTileSource source, void* context,
                                 TerrainError* error) {
  return report(error, [&] {
    value_of(terrain_of(world).set_source(source == nullptr ? TileSource()
                                                            : source_from_c(source, context)));
  });
}

TerrainStatus terrain_start_streamer(TerrainTileSource source, void* context,
                                     const TerrainStreamingOptions* options,
                                     TerrainStreamer** streamer, TerrainError* error) {
  return report_handle(streamer, error,
                       [&] { return start(source_from_c(source, context), options); });
}

TerrainStatus terrain_stream_file(const TerrainBakedFile* file,
                                  const TerrainStreamingOptions* options,
                                  TerrainStreamer** streamer, TerrainError* error) {
  return report_handle(streamer, error,
                       [&] { return start(file_of(file).tile_source(), options); });
}

TerrainStatus terrain_stream_map(const char* path, const TerrainLoadOptions* load_options,
                                 int32_t tile_cells, const TerrainStreamingOptions* options,
                                 TerrainMap** world, TerrainStreamer** streamer,
                                 TerrainError* error) {
  return report(error, [&] {
    *required(world, "world") = nullptr;
    *required(streamer, "streamer") = nullptr;
    MapFile file = value_of(MapFile::open(path_from_c(path), detail::load_options(load_options)));
    TiledMap map = value_of(in_tiles(std::move(file), tile_cells));
    auto started = std::make_unique<TerrainStreamer>(TerrainStreamer{start(map.tiles, options)});
    *world = std::make_unique<TerrainMap>(TerrainMap{std::move(map.world)}).release();
    *streamer = started.release();
  });
}

void terrain_destroy_streamer(TerrainStreamer* streamer) { delete streamer; }

TerrainStatus terrain_update_streamer(TerrainStreamer* streamer, TerrainMap* world,
                                      const TerrainVec3d* positions, size_t count, bool wait,
                                      TerrainStreamingStatus* status, TerrainError* error) {
  StreamingStatus progress;
  const TerrainStatus outcome = report(error, [&] {
    TileStreamer& tiles = required(streamer, "streamer")->streamer;
    const auto places = span_of<Vec3d>(positions, count, "positions");
    progress = value_of(wait ? tiles.wait(terrain_of(world), places)
                             : tiles.update(terrain_of(world), places));
  });
  if (status != nullptr) {
    *status = status_to_c(progress);
  }
  return outcome;
}
