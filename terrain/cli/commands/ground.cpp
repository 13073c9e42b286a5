// `terrain ground`: each point, put on the ground.
#include <array>
#include <memory>

#include "command.hpp"
#include "failure.hpp"
#include "terrain/grounding.hpp"
#include "vector_columns.hpp"

namespace terrain::cli {
namespace {

struct GroundArguments {
  MapArguments map;
  TableArguments table;
  GroundOptions ground;
};

void run_ground(const GroundArguments& arguments) {
  const Map map(arguments.map);
  map.require_one_unit("ground");

  TableCommand command;
  command.inputs = map.inputs({"x", "y", "z"});
  command.use = PointUse::reaching;
  add_position(command.outputs, "g", command.inputs);
  add_vector(command.outputs, "n", ValueKind::float32);
  command.outputs.push_back({.name = "distance", .measure = Measure::height});
  command.query = [&](const Terrain& terrain, const Columns& rows, Answers& answers) {
    std::vector<Answer<GroundPoint<double>>> grounded(rows.rows());
    check(ground(terrain, vectors_in(rows, 0), grounded, arguments.ground));
    store_answers(grounded, answers, [](const GroundPoint<double>& at) {
      return std::array<double, 7>{at.point.x(),  at.point.y(),  at.point.z(), at.normal.x(),
                                   at.normal.y(), at.normal.z(), at.distance};
    });
  };
  run_table_command(map, arguments.table, command);
}

}  // namespace

Command ground_command() {
  const auto arguments = std::make_shared<GroundArguments>();
  Options options = {
      {"--mode", "closest|vertical", "To the closest point (the default), or straight up or down",
       [=](const OptionValue& value) { arguments->ground.mode = value.word<GroundMode>(); }},
      {"--radius", "R", "With --mode vertical: the lowest point of a resting sphere",
       [=](const OptionValue& value) {
         if (arguments->ground.mode != GroundMode::vertical) {
           throw Failure("--radius needs --mode vertical", ExitStatus::bad_usage);
         }
         arguments->ground.radius = value.length();
       }},
      {"--max-distance", "D", "Count points farther from the ground as misses",
       [=](const OptionValue& value) { arguments->ground.max_distance = value.length(); }},
  };
  add_table_options(options, arguments->table);
  add_map_options(options, arguments->map);
  return {"ground", "Put rows of x,y,z on the ground: gx,gy,gz,nx,ny,nz,distance",
          "  echo 215,310,50 | terrain ground island.png --height-range 0,120\n"
          "  terrain ground dem.tif spawns.csv --mode vertical --radius 0.3 -o out.csv",
          options, [=] { run_ground(*arguments); }};
}

}  // namespace terrain::cli
