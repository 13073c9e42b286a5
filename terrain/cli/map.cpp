#include "map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "failure.hpp"
#include "map_edge.hpp"
#include "system/file.hpp"

namespace terrain::cli {

Map::Map(const MapArguments& arguments)
    : path_(arguments.path),
      files_{path_of(path_), arguments.options.holes, arguments.options.materials} {
  if (is_terrain_file(path_of(path_))) {
    streamed_ = std::make_unique<StreamedWorld>(path_, arguments.options, arguments.memory);
    loaded_.info = streamed_->file().info();
    loaded_.voids = streamed_->file().voids();
  } else {
    loaded_ = value_of(load_map(path_of(path_), arguments.options));
  }
}

Answer<HeightRange> Map::height_range() const {
  return streamed_ ? streamed_->file().height_range() : terrain().height_range();
}

std::optional<std::int32_t> Map::tile_cells() const {
  return streamed_ ? std::optional(streamed_->file().tile_cells()) : std::nullopt;
}

std::vector<std::string> Map::horizontal_axes() const {
  return {"x", layout().up == UpAxis::z ? "y" : "z"};
}

InputSchema Map::inputs(std::vector<std::string> names) const {
  const bool y_up = layout().up == UpAxis::y;
  return {.names = std::move(names), .geographic = !y_up, .y_up = y_up};
}

std::string Map::describe(const Extent& extent) const {
  return fmt::format("x {:.12g} to {:.12g}, {} {:.12g} to {:.12g}", extent.min_x, extent.max_x,
                     horizontal_axes()[1], extent.min_y, extent.max_y);
}

void Map::require_vertical_scale(std::string_view purpose) const {
  if (!info().has_vertical_scale) {
    throw Failure(
        fmt::format("{}: {} needs heights in the unit of the spacing, and the file gives no such "
                    "scale; give --height-range LO,HI or --height-scale S",
                    path_, purpose),
        ExitStatus::bad_usage);
  }
}

void Map::require_one_unit(std::string_view purpose) const {
  if (layout().units == Units::degrees) {
    throw Failure(
        fmt::format("{}: {} needs one unit on all three axes, and this map is in degrees "
                    "with heights in metres; reproject it (gdalwarp does), or give its "
                    "--spacing DX,DY in metres",
                    path_, purpose));
  }
  require_vertical_scale(purpose);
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
  const std::size_t second = inputs > 2 && layout().up == UpAxis::y ? 2 : 1;
  return [inputs, second, edge = MapEdge(*this, false)](const Columns& rows, std::size_t row) {
    Track track = {edge.onto_x(rows[0][row]), rows[second][row]};
    if (inputs == 6) {
      track = {rows[0][row], track.y, rows[3][row], rows[3 + second][row]};
    }
    return track;
  };
}

void Map::load_area(const Extent& area, const std::string& purpose,
                    const std::string& advice) const {
  if (streamed_) {
    streamed_->load_area(area, purpose, advice);
  }
}

}  // namespace terrain::cli
