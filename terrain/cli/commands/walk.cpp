// `terrain walk`: a character that each row steers for one tick.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "command.hpp"
#include "failure.hpp"
#include "points/given_point.hpp"
#include "vector_columns.hpp"
#include "walking/character_options.hpp"

namespace terrain::cli {
namespace {

struct WalkArguments {
  MapArguments map;
  TableArguments table;
  CharacterOptions character;
  std::vector<double> start;  ///< The two horizontal coordinates, all three, or none.
  std::optional<std::string> start_system;
  double rate = 60;
};

/// `--start`, in the map's coordinates.
std::vector<double> start_on(const Map& map, const WalkArguments& arguments) {
  std::vector<double> start = arguments.start;
  if (!start.empty()) {
    place_on_map(map, arguments.start_system, {"--start", "--start-crs"}, start[0],
                 start[start.size() == 3 && map.layout().up == UpAxis::y ? 2 : 1]);
  }
  return start;
}

class Walker {
 public:
  Walker(const Map& map, const WalkArguments& arguments)
      : map_(map),
        settings_(settings_on(map.layout(), arguments.character)),
        dt_(1 / arguments.rate),
        is_z_up_(map.layout().up == UpAxis::z) {
    start_at(start_on(map, arguments));
  }

  /// A row that the controller refuses leaves the character as it was.
  Answer<CharacterState> tick(double along_x, double along_y, bool jump) {
    const auto x = static_cast<float>(along_x);
    const auto y = static_cast<float>(along_y);
    const CharacterInput input = {is_z_up_ ? Vec3(x, y, 0) : Vec3(x, 0, y), jump};
    const Vec3d from = state_.position;
    with_tiles_around(from.x(), is_z_up_ ? from.y() : from.z(), [&] {
      state_ = move_character(map_.terrain(), settings_, state_, input, dt_);
      return state_.status;
    });
    return state_.status == Status::ok ? Answer<CharacterState>(state_) : state_.status;
  }

 private:
  /// Repeats an attempt with ever more of the world around a point, until it lacks no tile.
  void with_tiles_around(double x, double y, auto attempt) const {
    for (double reach = 2 * settings_.radius; attempt() == Status::not_loaded; reach *= 2) {
      map_.load_area({x - reach, y - reach, x + reach, y + reach}, "a step of the walk");
    }
  }

  void start_at(const std::vector<double>& start) {
    const Extent extent = map_.terrain().extent();
    const bool has_height = start.size() == 3;
    const double x = start.empty() ? (extent.min_x + extent.max_x) / 2 : start[0];
    const double y =
        start.empty() ? (extent.min_y + extent.max_y) / 2 : start[has_height && !is_z_up_ ? 2 : 1];
    Answer<CharacterState> placed;
    with_tiles_around(x, y, [&] {
      placed = place_character(map_.terrain(), settings_, x, y);
      return placed.status();
    });
    if (!placed && !(has_height && placed.status() == Status::hole)) {
      throw Failure(fmt::format(
          "{}: the walk's start at {},{} is {}; give --start a point within {}", map_.path(), x, y,
          placed.status() == Status::hole ? "over a hole or void" : "outside the map",
          map_.describe(extent)));
    }
    state_ = has_height ? CharacterState{.position = {start[0], start[1], start[2]}} : *placed;
  }

  const Map& map_;
  CharacterSettings settings_;
  double dt_;
  bool is_z_up_;
  CharacterState state_;
};

void run_walk(const WalkArguments& arguments) {
  const Map map(arguments.map);
  map.require_one_unit("walk");
  Walker walker(map, arguments);

  TableCommand command;
  command.inputs.names = {"vx", "v" + map.horizontal_axes()[1], "jump"};
  add_vector(command.outputs, "", ValueKind::float64);
  command.outputs.push_back(
      {"state",
       ValueKind::word,
       {name_of(Stance::grounded), name_of(Stance::sliding), name_of(Stance::airborne)}});
  command.sequential = true;
  command.query = [&](const Terrain& /*terrain*/, const Columns& rows, Answers& answers) {
    std::vector<Answer<CharacterState>> states(rows.rows());
    for (std::size_t row = 0; row < states.size(); ++row) {
      // An empty field is NaN, and no jump.
      states[row] = walker.tick(rows[0][row], rows[1][row], std::abs(rows[2][row]) > 0);
    }
    store_answers(states, answers, [](const CharacterState& state) {
      return std::array<double, 4>{state.position.x(), state.position.y(), state.position.z(),
                                   static_cast<double>(state.stance)};
    });
  };
  run_table_command(map, arguments.table, command);
}

}  // namespace

Command walk_command() {
  using Value = const OptionValue&;
  const auto arguments = std::make_shared<WalkArguments>();
  Options options = {
      {"--start", "X,Y[,Z]", "Where it starts; on the ground without Z (default: the map's middle)",
       [=](Value value) {
         arguments->start = value.finite_numbers(2, 3);
         value.parts().back().number(-1e15, 1e15);
       }},
      {"--start-crs", "SYSTEM", "The start's system, such as EPSG:4326 (default: map)",
       [=](Value value) { arguments->start_system = system_in(value); }},
      {"--rate", "HZ", "Rows a second (default: 60)",
       [=](Value value) { arguments->rate = value.number(0.1, 1e6); }},
  };
  add_character_options(options, arguments->character);
  add_table_options(options, arguments->table);
  remove_option(options, "--points-crs");
  add_map_options(options, arguments->map);
  return {
      "walk", "Steer a character by rows of vx,vy,jump, one a tick: x,y,z,state",
      "  yes 3,-4,0 | head -600 | terrain walk island.png --height-range 0,120 --start 215,310\n"
      "  terrain walk dem.tif moves.csv --rate 30 --max-slope 35 -o path.csv",
      options, [=] { run_walk(*arguments); }};
}

}  // namespace terrain::cli
