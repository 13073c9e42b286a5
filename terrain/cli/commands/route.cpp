// `terrain route`: the shortest walk between two points.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "command.hpp"
#include "failure.hpp"
#include "points/given_point.hpp"
#include "system/output.hpp"
#include "table/row_writer.hpp"
#include "walking/ground_on_map.hpp"

namespace terrain::cli {
namespace {

struct RouteArguments {
  MapArguments map;
  CharacterOptions character;
  OptionValue from;
  OptionValue to;
  std::optional<std::string> system;
  std::optional<double> sea_level;
  std::optional<int> precision;
  std::string output = "-";
};

/// Loads the tiles within `width` of the straight way, as overlapping squares along it.
void load_corridor(const Map& map, const GivenPlace& from, const GivenPlace& to, double width) {
  const int steps = static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / width * 2) + 1;
  const double reach = 1.25 * width;
  std::vector<Extent> squares;
  for (int step = 0; step <= steps; ++step) {
    const double x = std::lerp(from.x, to.x, 1.0 * step / steps);
    const double y = std::lerp(from.y, to.y, 1.0 * step / steps);
    squares.push_back({x - reach, y - reach, x + reach, y + reach});
  }
  map.load_areas(squares, "the search for a route", "ask for the route in shorter parts");
}

/// On a map in tiles, it widens a corridor until no way that leaves it could be shorter.
std::vector<Waypoint> find_route(const Map& map, const RouteArguments& arguments) {
  // A route outside the corridor would have to be this much shorter to be worth loading.
  constexpr double least_gain = 1.005;
  constexpr double first_width_in_cells = 64;
  const GivenPlace from(map, arguments.from, arguments.system);
  const GivenPlace to(map, arguments.to, arguments.system);
  const Extent extent = map.terrain().extent();
  const double diagonal = std::hypot(extent.max_x - extent.min_x, extent.max_y - extent.min_y);
  const double straight = std::hypot(to.x - from.x, to.y - from.y);
  const double cell = std::max(map.layout().spacing_x, map.layout().spacing_y);
  const double radius = settings_on(map.layout(), arguments.character).radius;

  for (double width = first_width_in_cells * cell + 2 * radius;; width *= 2) {
    load_corridor(map, from, to, width);
    const bool is_whole = !map.tile_cells() || width >= diagonal;
    const WalkableGround ground = ground_on(map, arguments.character, arguments.sea_level);
    require_standing(map, ground, from);
    require_standing(map, ground, to);
    RouteSearch search = value_of(RouteSearch::make(ground));
    const Route route = search.find(position_on(map, from.x, from.y), position_on(map, to.x, to.y));
    if (route && (is_whole || route.length <= least_gain * std::hypot(straight, 2 * width))) {
      return {route.waypoints.begin(), route.waypoints.end()};
    }
    if (route.status == Status::out_of_memory) {
      throw std::bad_alloc();
    }
    if (!route && (is_whole || route.status != Status::not_loaded)) {
      throw Failure(fmt::format(
          "{}: there is no route: {} cannot be reached from {}. Ground steeper than {} degrees{} "
          "or holes cut it off; terrain render --reachable shows where",
          map.path(), to.name, from.name, ground.settings().max_slope,
          arguments.sea_level ? ", deep water" : ""));
    }
  }
}

/// In the system that the ends came in.
std::string table_of(const Map& map, std::span<const Waypoint> waypoints,
                     const RouteArguments& arguments) {
  const int north = map.layout().up == UpAxis::z ? 1 : 2;
  std::array<std::vector<double>, 3> columns;
  for (const Waypoint& waypoint : waypoints) {
    for (int axis = 0; axis < 3; ++axis) {
      columns[axis].push_back(waypoint.position[axis]);
    }
  }
  const PointSystem system = system_on(map, arguments.system);
  system.from_map(columns[0], columns[north]);
  // The ends are those that were asked for, to the last digit, unless they had to be moved.
  for (const auto& [row, end] : {std::pair(std::size_t{0}, &arguments.from),
                                 std::pair(waypoints.size() - 1, &arguments.to)}) {
    const GivenPlace asked(map, *end, arguments.system);
    const Vec3d& found = waypoints[row].position;
    constexpr double rounding_in_cells = 1e-6;
    if (std::hypot(found.x() - asked.x, found[north] - asked.y) <=
        rounding_in_cells * map.layout().spacing_x) {
      columns[0][row] = end->finite_numbers(2, 2)[0];
      columns[north][row] = end->finite_numbers(2, 2)[1];
    }
  }

  std::array<std::vector<FieldText>, 3> texts;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_height = axis != 0 && axis != north;
    texts[axis].resize(waypoints.size());
    if (arguments.precision) {
      const int decimals = decimals_for(*arguments.precision, system.is_angular() && !is_height);
      write_fixed(columns[axis], decimals, '.', texts[axis].data());
    } else {
      (is_height ? write_floats : write_doubles)(columns[axis], '.', texts[axis].data());
    }
  }
  std::string table = "x,y,z\n";
  for (std::size_t row = 0; row < waypoints.size(); ++row) {
    table +=
        fmt::format("{},{},{}\n", texts[0][row].view(), texts[1][row].view(), texts[2][row].view());
  }
  return table;
}

void run_route(const RouteArguments& arguments) {
  require_table_name(arguments.output);
  const Map map(arguments.map);
  map.require_one_unit("route");
  Output output(arguments.output, map.files());
  output.write(table_of(map, find_route(map, arguments), arguments));
  output.commit();
}

}  // namespace

Command route_command() {
  using Value = const OptionValue&;
  const auto arguments = std::make_shared<RouteArguments>();
  const auto end = [](OptionValue& field) {
    return [&field](Value value) {
      value.finite_numbers(2, 2);
      field = value;
    };
  };
  Options options = {
      {"--from", "X,Y", "Where the route starts", end(arguments->from), true},
      {"--to", "X,Y", "Where it ends", end(arguments->to), true},
      {"--points-crs", "SYSTEM", "Of the ends and the waypoints, such as EPSG:4326 (default: map)",
       [=](Value value) { arguments->system = system_in(value); }},
      {"--sea-level,--water-level", "H", "Keep out of water that is too deep to wade through",
       [=](Value value) { arguments->sea_level = value.number(-1e9, 1e9); }},
      {"-o,--output", "FILE", "Where to write (default: standard output)",
       [=](Value value) { arguments->output = value.text; }},
      {"--precision", "N", "Decimals to print (default: as many as round-trip)",
       [=](Value value) {
         arguments->precision = static_cast<int>(value.whole_number(0, max_precision));
       }},
  };
  add_character_options(options, arguments->character);
  add_map_options(options, arguments->map);
  return {
      "route", "Find the shortest walk between two points: x,y,z",
      "  terrain route island.png --height-range 0,120 --from 230,50 --to 420,280\n"
      "  terrain route dem.tif --metric --points-crs EPSG:4326 --from 7.74,46.02 --to 7.78,45.98",
      options, [=] { run_route(*arguments); }};
}

}  // namespace terrain::cli
