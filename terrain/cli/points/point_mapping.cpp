#include "points/point_mapping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "failure.hpp"

namespace terrain::cli {
namespace {

bool is_same_unit(double metres, double other) {
  // Relative. The two feet differ by a fifth of this, which no header is careful enough to mean.
  constexpr double same_unit = 1e-5;
  return std::abs(metres / other - 1) < same_unit;
}

/// In metres, if the map states any unit.
std::optional<double> height_unit_of(const Layout& layout) {
  const Georeference* const place = layout.georeference.get();
  if (place != nullptr && !(place->system.empty() && place->height_unit.name.empty() &&
                            place->ground_unit.name.empty())) {
    return place->height_unit.metres;
  }
  return layout.units == Units::degrees ? std::optional(1.0) : std::nullopt;
}

void scale(std::span<double> values, double factor) {
  std::ranges::for_each(values, [=](double& value) { value *= factor; });
}

}  // namespace

PointMapping::PointMapping(const Map& map, const TableReader& table,
                           const std::optional<std::string>& system, bool reaches)
    : map_(map), table_(table), point_(pair_named("")), system_(map.terrain()) {
  if (!point_) {
    return;
  }
  choose_system(system);
  drops_strays_ = reaches && system != maps_own_system && (is_stated_ || map.layout().georeference);
  const std::string up(table.schema().up());
  require_clear_height_unit();
  height_scale_ = scale_of(up);
  rise_scale_ = unit_of("d" + up) ? scale_of("d" + up) : height_scale_;
}

std::optional<PointMapping::Pair> PointMapping::pair_named(const std::string& prefix) const {
  const InputSchema& schema = table_.schema();
  const auto x = schema.find(prefix + "x");
  const auto y = schema.find(prefix + std::string(schema.north()));
  return x && y ? std::optional(Pair{*x, *y}) : std::nullopt;
}

std::optional<double> PointMapping::unit_of(const std::string& input) const {
  const std::vector<std::optional<double>>& units = table_.heading().units;
  const std::size_t index = table_.schema().find(input).value_or(units.size());
  if (index < units.size() && units[index]) {
    return units[index];
  }
  const bool is_in_system = input == table_.schema().up() && !system_.height_unit().name.empty();
  return is_in_system ? std::optional(system_.height_unit().metres) : std::nullopt;
}

bool PointMapping::is_in_degrees() const {
  return system_.is_angular() || (system_.is_maps_own() && map_.layout().units == Units::degrees);
}

double PointMapping::level_unit() const {
  return map_.layout().units == Units::uniform
             ? height_scale_
             : unit_of(std::string(table_.schema().up())).value_or(1);
}

bool PointMapping::has_foreign_heights() const {
  const std::optional<double> tables = table_.heading().height_unit;
  const std::optional<double> maps = height_unit_of(map_.layout());
  return tables && maps && !is_same_unit(*tables, *maps);
}

void PointMapping::require_clear_height_unit() const {
  const std::string up(table_.schema().up());
  const auto lacks_unit = [&](const std::string& name) {
    const std::optional<std::size_t> input = table_.schema().find(name);
    return input && table_.has_input(*input) && !unit_of(name) && !unit_of(up);
  };
  const Unit& ground = system_.ground_unit();
  if ((lacks_unit(up) || lacks_unit("t" + up)) && !ground.is_angle && !ground.name.empty() &&
      !is_same_unit(ground.metres, height_unit_of(map_.layout()).value_or(ground.metres))) {
    throw Failure(fmt::format(
        "{0}: {1} may be in the unit of the points' system, the {2}, or in that of the map's "
        "heights; name the column {1}_m or {1}_ft, or give --points-crs a vertical system, such as "
        "+5703 for metres or +6360 for US survey feet",
        table_.name(), lacks_unit(up) ? up : "t" + up, ground.name));
  }
}

void PointMapping::choose_system(const std::optional<std::string>& system) {
  is_stated_ = system || table_.heading().in_degrees;
  if (system == maps_own_system) {
    return;
  }
  const Georeference* const place = map_.layout().georeference.get();
  if (!is_stated_) {
    const std::optional<double> unit = unit_of("x");
    if (unit && place != nullptr && !place->ground_unit.name.empty() &&
        !is_same_unit(*unit, place->ground_unit.metres)) {
      throw Failure(
          fmt::format("{}: x is marked with another unit than the map's, which is the {}; "
                      "name the table's system with --points-crs",
                      table_.name(), place->ground_unit.name));
    }
    return;
  }
  const Result<PointSystem> found = system && system != wgs84
                                        ? PointSystem::named(map_.terrain(), *system)
                                        : PointSystem::of_degrees(map_.terrain());
  // On a mere picture, lon and lat are only other names for x and y.
  if (!found && (system || place != nullptr)) {
    throw Failure(found.error(), table_.name() + ": ");
  }
  if (found) {
    system_ = *found;
  }
}

double PointMapping::scale_of(const std::string& input) const {
  const std::optional<double> unit = unit_of(input);
  if (!unit) {
    return 1;
  }
  if (const std::optional<double> maps = height_unit_of(map_.layout())) {
    return is_same_unit(*unit, *maps) ? 1 : *unit / *maps;
  }
  // A map of no stated unit is in that of the table's x, or in metres.
  if (!is_same_unit(*unit, unit_of("x").value_or(1))) {
    throw Failure(fmt::format(
        "{}: {} is marked with a unit, such as feet, that the map is not known to have; "
        "give --crs (local for plain metres), or take the unit out of the name if the map has the "
        "same",
        table_.name(), input));
  }
  return 1;
}

void PointMapping::to_map(Block& block) const {
  Columns& rows = block.rows;
  if (!point_) {
    return;
  }
  const std::string up(table_.schema().up());
  const std::array<std::pair<std::string, double>, 5> heights = {
      {{up, height_scale_},
       {"d" + up, rise_scale_},
       {"t" + up, unit_of("t" + up) ? scale_of("t" + up) : height_scale_},
       {"eye", scale_of("eye")},
       {"target", scale_of("target")}}};
  if (system_.is_maps_own() && !drops_strays_ &&
      std::ranges::all_of(heights, [](const auto& height) { return height.second == 1; })) {
    return;
  }
  block.given = rows.trimmed();
  if (!system_.is_maps_own()) {
    move_pairs(rows);
  }
  for (const auto& [input, factor] : heights) {
    if (const auto index = table_.schema().find(input)) {
      scale(rows[*index], factor);
    }
  }
  const auto [x, y] = *point_;
  for (std::size_t row = 0; drops_strays_ && row < rows.rows(); ++row) {
    if (is_stray((*block.given)[x][row], (*block.given)[y][row], rows[x][row], rows[y][row])) {
      rows[x][row] = no_number;
    }
  }
}

void PointMapping::move_pairs(Columns& rows) const {
  // A step is in the table's system too, unless that has only angles to offer.
  const std::optional<Pair> point = pair_named("");
  const std::optional<Pair> step = system_.is_angular() ? std::nullopt : pair_named("d");
  const auto add_points_to_steps = [&](double sign) {
    for (std::size_t row = 0; point && step && row < rows.rows(); ++row) {
      rows[step->x][row] += sign * rows[point->x][row];
      rows[step->y][row] += sign * rows[point->y][row];
    }
  };
  add_points_to_steps(1);
  for (const std::optional<Pair>& pair :
       {point, step, pair_named("g"), pair_named("h"), pair_named("t")}) {
    if (pair && table_.has_input(pair->x)) {
      system_.to_map(rows[pair->x], rows[pair->y]);
    }
  }
  add_points_to_steps(-1);
}

bool PointMapping::is_stray(double given_x, double given_y, double x, double y) const {
  if (!system_.is_far_from_map(x, y)) {
    return false;
  }
  return is_stated_ || states_system(map_.layout()) || may_be_degrees(given_x, given_y) ||
         may_be_degrees(given_y, given_x);
}

void PointMapping::from_map(std::span<const OutputColumn> columns, Answers& answers) const {
  std::size_t east = 0;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (columns[column].measure == Measure::east) {
      east = column;
    } else if (columns[column].measure == Measure::north) {
      system_.from_map(answers.values[east], answers.values[column]);
    } else if (columns[column].measure == Measure::height && height_scale_ != 1) {
      scale(answers.values[column], 1 / height_scale_);
    }
  }
}

void PointMapping::mark_unplaced(Block& block) const {
  for (std::size_t row = 0; block.given && point_ && row < block.rows.rows(); ++row) {
    if (std::isnan(block.rows[point_->x][row])) {
      block.answers.statuses[row] = Status::outside;
    }
  }
}

void PointMapping::check_first_row(const Block& block) const {
  if (!point_ || is_stated_ || block.rows.rows() == 0 || map_.layout().units == Units::degrees) {
    return;
  }
  const double first = block.as_given()[point_->x][0];
  const double second = block.as_given()[point_->y][0];
  if (!system_.is_far_from_map(first, second) && (lands_as_gps(map_.terrain(), first, second) ||
                                                  lands_as_gps(map_.terrain(), second, first))) {
    throw Failure(
        fmt::format("{}: {},{} may be in the map's own coordinates, or a longitude and a latitude "
                    "on it; for GPS "
                    "points name the columns lon and lat, or give --points-crs {}, and otherwise "
                    "--points-crs {}",
                    table_.name(), first, second, wgs84, maps_own_system));
  }
}

std::string PointMapping::likely_mistake(double x, double y) const {
  const double swapped_x = y;
  const double swapped_y = x;
  if (system_.lands_on_map(swapped_x, swapped_y)) {
    return is_in_degrees()
               ? "latitude and longitude seem to be swapped; --columns takes the longitude first"
               : "the two coordinates seem to be swapped; --columns puts them in order";
  }
  if (!is_stated_ &&
      (lands_as_gps(map_.terrain(), x, y) || lands_as_gps(map_.terrain(), swapped_x, swapped_y))) {
    return fmt::format(
        "they seem to be GPS points; name the columns {}, or give --points-crs {}{}",
        lands_as_gps(map_.terrain(), x, y) ? "lon,lat" : "lat,lon", wgs84,
        lands_as_gps(map_.terrain(), x, y) ? "" : " and --columns with the longitude first");
  }
  return !is_stated_ && map_.layout().georeference
             ? "if they are in another system than the map's, name it with --points-crs"
             : "";
}

}  // namespace terrain::cli
