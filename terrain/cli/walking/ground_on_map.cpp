#include "walking/ground_on_map.hpp"

#include <fmt/format.h>

#include "failure.hpp"
#include "map_edge.hpp"
#include "points/given_point.hpp"

namespace terrain::cli {

GivenPlace::GivenPlace(const Map& map, const OptionValue& value,
                       const std::optional<std::string>& system)
    : name(value.option + " " + value.text),
      x(value.finite_numbers(2, 2)[0]),
      y(value.finite_numbers(2, 2)[1]) {
  place_on_map(map, system, {value.option, "--points-crs"}, x, y);
  const Extent extent = map.terrain().extent();
  const MapEdge edge(map, false);
  x = edge.onto_x(x);
  y = edge.onto_y(y);
  if (!(x >= extent.min_x && x <= extent.max_x && y >= extent.min_y && y <= extent.max_y)) {
    const auto given = value.finite_numbers(2, 2);
    throw Failure(
        fmt::format("{}: {} {}", map.path(), name, why_outside(map, system, given[0], given[1])));
  }
}

WalkableGround ground_on(const Map& map, const CharacterOptions& character,
                         std::optional<double> sea_level) {
  return value_of(WalkableGround::build(map.terrain(), settings_on(map.layout(), character),
                                        {.environment = {.water_level = sea_level}}));
}

Vec3d position_on(const Map& map, double x, double y) {
  return map.layout().up == UpAxis::z ? Vec3d(x, y, 0) : Vec3d(x, 0, y);
}

void require_standing(const Map& map, const WalkableGround& ground, const GivenPlace& place) {
  const Status status = standing_place(ground, position_on(map, place.x, place.y)).status();
  const auto refuse = [&](const std::string& reason) {
    throw Failure(fmt::format("{}: {} {}", map.path(), place.name, reason));
  };
  if (status == Status::too_steep) {
    refuse(fmt::format("is on ground that is too steep to stand on, with a --max-slope of {}",
                       ground.settings().max_slope));
  } else if (status == Status::too_deep) {
    refuse("is in water that is too deep to wade through");
  } else if (status == Status::hole) {
    refuse("is over a hole or void");
  } else if (status != Status::ok) {
    refuse(fmt::format("is no place to stand ({})", name_of(status)));
  }
}

}  // namespace terrain::cli
