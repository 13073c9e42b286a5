// `terrain profile`: the ground along a route.
#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include "command.hpp"
#include "failure.hpp"
#include "miss_report.hpp"
#include "profile/profiler.hpp"
#include "system/output.hpp"
#include "system/progress_bar.hpp"
#include "table/pipeline.hpp"
#include "table/row_writer.hpp"

namespace terrain::cli {
namespace {

struct ProfileArguments {
  MapArguments map;
  TableArguments table;
  std::optional<double> step;
};

InputSchema route_columns(const Map& map) {
  InputSchema schema = map.inputs(map.horizontal_axes());
  schema.names.emplace_back(schema.up());
  schema.optional = 1;
  schema.takes_next_column = true;
  return schema;
}

std::vector<OutputColumn> profile_columns(const TableReader& route) {
  std::vector<OutputColumn> columns = {
      {"distance"},
      {.name = "x", .measure = Measure::east},
      {.name = std::string(route.schema().north()), .measure = Measure::north}};
  for (const char* name : {"height", "climb", "clearance"}) {
    columns.push_back({name, ValueKind::float32, {}, Measure::height});
  }
  columns.resize(route.has_input(2) ? 6 : 5);
  return columns;
}

/// Writes stations in blocks, so that a leg of any length takes the same memory.
class StationWriter {
 public:
  StationWriter(const Map& map, PointTable& route, WriteOptions options, Output& output)
      : mapping_(route.mapping()),
        columns_(profile_columns(route.reader())),
        writer_(route.reader(), columns_,
                {options.format, options.precision, true, mapping_.is_in_degrees()}),
        output_(output),
        misses_(map, route.reader().schema(), mapping_) {
    output_.write(writer_.header_alone());
  }

  void add(const Station& station) {
    constexpr std::size_t block_rows = 4096;
    if (stations_.size() == block_rows) {
      flush();
    }
    stations_.push_back(station);
  }

  /// The last station stands for this waypoint, which has no place in the map's system.
  void blame(double x, double y) { unplaced_.push_back({stations_.size() - 1, x, y}); }

  void use_decimal_mark(char mark) { block_.decimal_mark = mark; }

  void flush() {
    block_.rows.reshape(2, stations_.size());
    block_.answers.reshape(columns_.size(), stations_.size());
    for (std::size_t row = 0; row < stations_.size(); ++row) {
      const auto& [point, distance, climb, ground] = stations_[row];
      const double height = ground.value_or_nan();
      const std::array<double, 6> values = {distance, point.x, point.y,
                                            height,   climb,   point.z - height};
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        block_.answers.values[column][row] = values[column];
      }
      block_.answers.statuses[row] = ground.status();
      block_.rows[0][row] = point.x;
      block_.rows[1][row] = point.y;
    }
    stations_.clear();
    mapping_.from_map(columns_, block_.answers);
    Columns& given = block_.given.emplace(block_.rows);
    std::ranges::copy(block_.answers.values[1], given[0].begin());
    std::ranges::copy(block_.answers.values[2], given[1].begin());
    for (const auto& [row, x, y] : std::exchange(unplaced_, {})) {
      given[0][row] = x;
      given[1][row] = y;
    }
    misses_.add(block_);
    writer_.write(block_);
    output_.write(block_.output.view());
  }

  const MissReport& misses() const { return misses_; }

 private:
  struct Unplaced {
    std::size_t row;
    double x;
    double y;
  };

  const PointMapping& mapping_;
  std::vector<OutputColumn> columns_;
  RowWriter writer_;
  Output& output_;
  MissReport misses_;
  std::vector<Station> stations_;
  std::vector<Unplaced> unplaced_;
  Block block_;
};

void run_profile(const ProfileArguments& arguments) {
  const Map map(arguments.map);
  map.require_known_units("profile");
  File input = File::for_reading(arguments.table.input);
  Output output(arguments.table.output, map.files());
  output.require_apart_from(input);
  PointTable route(map, input, route_columns(map), arguments.table.read, PointUse::route, output);
  require_table_name(arguments.table.output);

  StationWriter writer(map, route, arguments.table.write, output);
  Profiler profiler(map, route.mapping().level_unit(), arguments.step,
                    [&](const Station& station) { writer.add(station); });
  {
    ProgressBar progress("terrain", !input.is_terminal() && !output.is_terminal());
    std::size_t waypoints = 0;
    const auto follow = [&](Block& block) {
      if (waypoints == 0) {
        route.mapping().check_first_row(block);
      }
      writer.use_decimal_mark(block.decimal_mark);
      for (std::size_t row = 0; row < block.rows.rows(); ++row, ++waypoints) {
        if (waypoints > 0 && route.line_of(waypoints) != route.line_of(waypoints - 1)) {
          profiler.end_line();
        }
        profiler.go_to({block.rows[0][row], block.rows[1][row], block.rows[2][row]});
        if (std::isnan(block.rows[0][row])) {
          writer.blame(block.as_given()[0][row], block.as_given()[1][row]);
        }
      }
      writer.flush();
      progress.show_rows(writer.misses().rows());
    };
    const auto place = [&](Block& block) { route.mapping().to_map(block); };
    for_each_block(route.reader(), 1, place, follow);
    profiler.end_line();
    writer.flush();
  }
  input.close();  // Windows replaces no file that is open.
  output.commit();
  writer.misses().print(input.name());
}

}  // namespace

Command profile_command() {
  const auto arguments = std::make_shared<ProfileArguments>();
  Options options = {
      {"--step", "D", "A row every D along the route (default: at each triangle's edge)",
       [=](const OptionValue& value) { arguments->step = value.number(1e-6, 1e15); }},
  };
  add_table_options(options, arguments->table);
  remove_option(options, "--threads");
  remove_option(options, "--new-only");
  add_map_options(options, arguments->map);
  return {"profile", "Follow a route of x,y and perhaps z: distance,x,y,height,climb",
          "  printf '100,300\\n400,250\\n' | terrain profile island.png --height-range 0,120\n"
          "  terrain profile dem.tif hike.gpx --step 10 --precision 2 -o profile.csv",
          options, [=] { run_profile(*arguments); }};
}

}  // namespace terrain::cli
