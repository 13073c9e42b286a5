#include "terrain/map_file.hpp"

#include <mutex>
#include <utility>

#include "grid/edits/ledger.hpp"
#include "grid/grid.hpp"
#include "io/mask_reader.hpp"
#include "io/open_map.hpp"
#include "io/refusal.hpp"
#include "terrain/changes.hpp"

namespace terrain {

struct MapFile::State {
  detail::SourcePointer source;
  LoadOptions options;
};

namespace {

/// Reads the tiles of one world, for any number of threads.
class TileReader {
 public:
  TileReader(detail::SourcePointer source, const LoadOptions& options, std::int32_t tile_cells)
      : source_(std::move(source)),
        allocator_(options.allocator),
        tile_cells_(tile_cells),
        masks_(detail::open_masks(options, source_->header.layout)) {}

  Result<Terrain> read(TileIndex index) noexcept {
    return detail::reporting(source_->header.name, [&]() -> Result<Terrain> {
      const GridRect samples = samples_in(index);
      if (detail::is_empty(detail::cells_within(samples))) {
        detail::refuse_option("it has no ", detail::text_of(index));
      }
      const std::lock_guard lock(mutex_);
      Terrain tile = detail::read_terrain(*source_, samples, allocator_);
      for (detail::MaskReader& mask : masks_) {
        mask.apply(tile, samples.column, samples.row);
      }
      detail::value_or_refuse(set_revision(tile, 0));  // Masks are no edits.
      return tile;
    });
  }

  /// The tiles that lie between the files of a folder.
  std::vector<TileIndex> void_tiles(const Terrain& world) const {
    std::vector<TileIndex> voids;
    detail::for_each_in(world.grid().all_tiles(), [&](std::int32_t column, std::int32_t row) {
      if (masks_.empty() && !source_->covers(world.tile_samples({column, row}))) {
        voids.push_back({column, row});
      }
    });
    return voids;
  }

 private:
  GridRect samples_in(TileIndex index) const {
    const Layout& world = source_->header.layout;
    if (!detail::contains({0, 0, world.columns / tile_cells_ + 1, world.rows / tile_cells_ + 1},
                          {index.column, index.row, 1, 1})) {
      return {};
    }
    return detail::intersection(
        {index.column * tile_cells_, index.row * tile_cells_, tile_cells_ + 1, tile_cells_ + 1},
        detail::all_samples(world));
  }

  detail::SourcePointer source_;
  Allocator allocator_;
  std::int32_t tile_cells_;
  std::vector<detail::MaskReader> masks_;
  std::mutex mutex_;
};

}  // namespace

Result<MapFile> MapFile::open(const std::filesystem::path& path,
                              const LoadOptions& options) noexcept {
  return detail::reporting_path(path, [&](const std::string& /*name*/) -> Result<MapFile> {
    return MapFile(
        std::make_unique<State>(State{detail::open_map({&path, 1}, {.map = options}), options}));
  });
}

Result<MapFile> MapFile::open(std::span<const std::byte> bytes, const LoadOptions& options,
                              std::string_view name) noexcept {
  return detail::reporting(name, [&]() -> Result<MapFile> {
    return MapFile(std::make_unique<State>(State{detail::open_map(bytes, name, options), options}));
  });
}

MapFile::MapFile(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
MapFile::MapFile(MapFile&& other) noexcept = default;
MapFile& MapFile::operator=(MapFile&& other) noexcept = default;
MapFile::~MapFile() = default;

const std::string& MapFile::name() const noexcept { return state_->source->header.name; }
const LoadOptions& MapFile::options() const noexcept { return state_->options; }
const std::vector<std::filesystem::path>& MapFile::files() const noexcept {
  return state_->source->header.files;
}
const MapInfo& MapFile::info() const noexcept { return state_->source->header.info; }
const Layout& MapFile::layout() const noexcept { return state_->source->header.layout; }
SampleType MapFile::sample_type() const noexcept { return state_->source->header.type; }
bool MapFile::reads_rows_alone() const noexcept { return state_->source->header.reads_parts; }

Result<MapSamples> MapFile::read() noexcept { return read(detail::all_samples(layout())); }

Result<MapSamples> MapFile::read_rows(std::int32_t first, std::int32_t count) noexcept {
  return read({0, first, layout().columns, count});
}

Result<MapSamples> MapFile::read(const GridRect& samples) noexcept {
  return detail::reporting(name(), [&]() -> Result<MapSamples> {
    if (detail::is_empty(samples) || !detail::contains(detail::all_samples(layout()), samples)) {
      detail::refuse_option("cannot read ", samples.columns, "x", samples.rows, " samples from ",
                            detail::text_of(samples.column, samples.row), " of ", layout().columns,
                            "x", layout().rows);
    }
    MapSamples part = state_->source->read(samples);
    part.layout = detail::layout_of(layout(), samples);
    return part;
  });
}

Result<TiledMap> in_tiles(MapFile file, std::int32_t tile_cells) noexcept {
  return detail::reporting("map", [&] {
    const std::string name = file.name();
    return detail::reporting(name, [&]() -> Result<TiledMap> {
      Terrain world = detail::value_or_refuse(
          Terrain::tiled(file.layout(), file.sample_type(), tile_cells, file.options().allocator));
      const auto reader =
          std::make_shared<TileReader>(std::move(file.state_->source), file.options(), tile_cells);
      TileSource tiles = [reader](TileIndex index) { return reader->read(index); };
      detail::value_or_refuse(world.set_source(tiles));
      if (file.options().store_floats) {
        detail::value_or_refuse(store_floats(world));
      }
      const std::vector<TileIndex> voids = reader->void_tiles(world);
      for (const TileIndex index : voids) {
        world.grid().ledger().is_replaceable[world.grid().slot_of(index)] = true;
      }
      world.grid().attach_voids(voids);
      return TiledMap{std::move(world), std::move(tiles)};
    });
  });
}

}  // namespace terrain
