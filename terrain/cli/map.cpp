#include "map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "failure.hpp"
#include "map_edge.hpp"
#include "system/file.hpp"
#include "terrain/georeference.hpp"
#include "terrain/terrain_file.hpp"

namespace terrain::cli {
namespace {

/// Up to here a map loads in a moment, and is then the faster to query for being one tile.
constexpr double most_samples_whole = 1 << 25;

/// Small tiles read the least for a few points. Beyond so many, their table costs more than that.
std::int32_t tile_cells_for(double samples) {
  constexpr double most_tiles = 1 << 17;
  constexpr std::int32_t largest = 2048;
  std::int32_t cells = 128;
  while (samples / cells / cells > most_tiles && cells < largest) {
    cells *= 2;
  }
  return cells;
}

MapStatistics statistics_of(const Answer<HeightRange>& heights, std::uint64_t voids) {
  return {heights ? std::optional(*heights) : std::nullopt, voids};
}

}  // namespace

Map::Map(const MapArguments& arguments, Purpose purpose)
    : path_(arguments.path),
      files_{path_of(path_), arguments.options.holes, arguments.options.materials} {
  if (is_terrain_file(path_of(path_))) {
    open_baked(arguments);
  } else {
    open_raster(arguments, purpose);
  }
  // A mask has files beside it too. One from a pipe has none, and cannot be read again.
  for (const std::filesystem::path& mask : {arguments.options.holes, arguments.options.materials}) {
    if (std::error_code absent; exists(mask, absent) && !is_fifo(mask, absent)) {
      // The mask has been read, so this fails only if the mask is too narrow to be a map.
      if (const auto file = MapFile::open(mask, {.channel = arguments.options.mask_channel})) {
        files_.insert(files_.end(), file->files().begin(), file->files().end());
      }
    }
  }
}

void Map::open_baked(const MapArguments& arguments) {
  const TerrainFile file = value_of(TerrainFile::open(path_of(path_), arguments.options));
  loaded_.info = file.info();
  statistics_ = statistics_of(file.height_range(), file.voids());
  tile_cells_ = file.tile_cells();
  std::error_code is_pipe;
  streamed_ = std::make_unique<StreamedWorld>(
      path_, TiledMap{value_of(file.empty_world()), file.tile_source()},
      std::filesystem::file_size(path_of(path_), is_pipe), arguments.memory);
}

void Map::open_raster(const MapArguments& arguments, Purpose purpose) {
  LoadOptions options = arguments.options;
  options.cache_bytes = arguments.memory / 16;
  MapFile file = value_of(MapFile::open(path_of(path_), options));
  files_.insert(files_.end(), file.files().begin(), file.files().end());

  // While it loads, a map is held twice, and once with its bounds.
  const double samples = 1.0 * file.layout().columns * file.layout().rows;
  const double bytes = samples * (file.sample_type() == SampleType::f32 ? 8.6 : 4.6);
  const bool fits = bytes <= static_cast<double>(arguments.memory);
  if ((!fits || samples > most_samples_whole) &&
      (file.reads_rows_alone() || purpose == Purpose::description)) {
    loaded_.info = file.info();
    tile_cells_ = tile_cells_for(samples);
    streamed_ = std::make_unique<StreamedWorld>(
        path_, value_of(in_tiles(std::move(file), *tile_cells_)), 0, arguments.memory);
    return;
  }
  if (!fits && arguments.memory_is_given) {
    throw Failure(
        fmt::format("{}: a {} can only be decoded whole, which takes {:.0f} MiB; give more "
                    "--memory, or bake it once",
                    path_, format_name(file.info().format), std::ceil(bytes / (1 << 20))));
  }
  loaded_ = value_of(load_map(std::move(file)));
  statistics_ = statistics_of(loaded_.terrain.height_range(), loaded_.voids);
}

std::vector<std::string> Map::horizontal_axes() const {
  return {"x", layout().up == UpAxis::z ? "y" : "z"};
}

InputSchema Map::inputs(std::vector<std::string> names) const {
  const bool y_up = layout().up == UpAxis::y;
  return {.names = std::move(names), .geographic = !y_up || layout().georeference, .y_up = y_up};
}

std::string Map::describe(const Extent& extent) const {
  return fmt::format("x {:.12g} to {:.12g}, {} {:.12g} to {:.12g}", extent.min_x, extent.max_x,
                     horizontal_axes()[1], extent.min_y, extent.max_y);
}

void Map::require(const Result<void>& allowed, std::string_view purpose,
                  std::string_view need) const {
  if (allowed) {
    return;
  }
  Error error = allowed.error();
  if (info().format == MapFormat::terrain) {
    error.message += "; for a .terrain file, bake the original map again with that option";
  }
  throw Failure(error, fmt::format("{}: {} needs {}, but ", path_, purpose, need));
}

void Map::require_known_units(std::string_view purpose) const {
  require(check_slopes(layout()), purpose, "to know the units");
}

void Map::require_true_slopes(std::string_view purpose) const {
  require_known_units(purpose);
  if (!info().has_vertical_scale) {
    throw Failure(
        fmt::format("{}: {} needs heights in the unit of the spacing, and the file gives no such "
                    "scale; give --height-range LO,HI or --height-scale S",
                    path_, purpose),
        ExitStatus::bad_usage);
  }
}

void Map::require_one_unit(std::string_view purpose) const {
  require(check_shapes(layout()), purpose, "one unit on all three axes");
  require_true_slopes(purpose);
}

bool Map::answer(const Query& query, const Columns& rows, std::size_t outputs,
                 Answers& answers) const {
  answers.reshape(outputs, rows.rows());
  const std::shared_lock lock(tiles_mutex_);
  query(terrain(), rows, answers);
  return !streamed_ || std::ranges::count(answers.statuses, Status::not_loaded) == 0;
}

void Map::complete(const Query& query, const TrackOf& track_of,
                   std::span<const AskedRows> blocks) const {
  const std::lock_guard lock(tiles_mutex_);
  streamed_->complete(query, track_of, blocks);
}

TrackOf Map::tracks(std::size_t inputs) const {
  const std::size_t second = inputs % 3 == 0 && layout().up == UpAxis::y ? 2 : 1;
  return [inputs, second, edge = MapEdge(*this, false)](const Columns& rows, std::size_t row) {
    Track track = {edge.onto_x(rows[0][row]), rows[second][row]};
    if (inputs == 6) {
      track = {rows[0][row], track.y, rows[3][row], rows[3 + second][row]};
    } else if (inputs == 4) {
      track = {track.x, track.y, edge.onto_x(rows[2][row]) - track.x, rows[3][row] - track.y};
    }
    return track;
  };
}

void Map::load_areas(std::span<const Extent> areas, const std::string& purpose,
                     const std::string& advice) const {
  if (!try_load_areas(areas)) {
    streamed_->refuse(purpose, advice);
  }
}

}  // namespace terrain::cli
