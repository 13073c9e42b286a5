#include "map.hpp"

#include <fmt/format.h>

#include "failure.hpp"
#include "system/file.hpp"

namespace terrain::cli {

Map::Map(const MapArguments& arguments)
    : path_(arguments.path), loaded_(value_of(load_map(path_of(path_), arguments.options))) {}

std::vector<std::string> Map::horizontal_axes() const {
  return {"x", layout().up == UpAxis::z ? "y" : "z"};
}

// With y up, north is −z, so a column of northings is not a column of z.
InputSchema Map::inputs(std::vector<std::string> names) const {
  return {.names = std::move(names), .geographic = layout().up == UpAxis::z};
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

void Map::require_other_file(const std::string& output) const {
  std::error_code not_there;
  if (output != "-" && std::filesystem::equivalent(path_of(path_), path_of(output), not_there)) {
    throw Failure(output + ": the output would replace the map; give -o another name",
                  ExitStatus::bad_usage);
  }
}

void Map::answer(const Query& query, const Columns& rows, std::size_t outputs,
                 Answers& answers) const {
  answers.reshape(outputs, rows.rows());
  query(terrain(), rows, answers);
}

}  // namespace terrain::cli
