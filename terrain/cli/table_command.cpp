#include "table_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <thread>

#include "failure.hpp"
#include "miss_report.hpp"
#include "system/output.hpp"
#include "system/progress_bar.hpp"
#include "table/pipeline.hpp"
#include "table/record.hpp"
#include "table/row_writer.hpp"
#include "waiting_blocks.hpp"

namespace terrain::cli {
namespace {

unsigned thread_count(const TableArguments& arguments, const TableCommand& command) {
  if (command.sequential) {
    return 1;
  }
  return arguments.threads > 0 ? arguments.threads : std::thread::hardware_concurrency();
}

}  // namespace

void require_table_name(const std::string& output) {
  constexpr std::array<std::string_view, 10> other_formats = {
      ".geojson", ".json", ".gpx", ".kml", ".kmz", ".shp", ".gpkg", ".xlsx", ".xls", ".ods"};
  if (std::ranges::count(other_formats, lower_case(text_of(path_of(output).extension()))) > 0) {
    throw Failure(output + ": the answers are written as a table; name the output .csv",
                  ExitStatus::bad_usage);
  }
}

void run_table_command(const Map& map, const TableArguments& arguments,
                       const TableCommand& command) {
  File input = File::for_reading(arguments.input);
  Output output(arguments.output, map.files());
  PointTable points(map, input, command.inputs, arguments.read, command.use, output);
  require_table_name(arguments.output);
  TableReader& table = points.reader();
  const PointMapping& mapping = points.mapping();
  if (command.gives_maps_heights && mapping.has_foreign_heights()) {
    fmt::print(stderr,
               "terrain: {}: the new heights are in the map's unit, and the table's own are in "
               "another; terrain ground --mode vertical compares the two\n",
               table.name());
  }
  WriteOptions format = arguments.write;
  format.in_degrees = mapping.is_in_degrees();
  const RowWriter writer(table, command.outputs, format);
  output.write(writer.heading());

  MissReport misses(map, command.inputs, mapping);
  {
    ProgressBar progress("terrain", !input.is_terminal() && !output.is_terminal());
    const auto input_size = static_cast<double>(points.size().value_or(0));
    const auto send = [&](Block& block) {
      output.write(block.output.view());
      misses.add(block);
      if (input_size > 0) {
        progress.show_fraction(static_cast<double>(block.input_end) / input_size);
      } else {
        progress.show_rows(misses.rows());
      }
    };
    const auto write = [&](Block& block) {
      mapping.from_map(command.outputs, block.answers);
      mapping.mark_unplaced(block);
      writer.write(block);
    };
    const TrackOf tracks = map.tracks(command.inputs.required());
    WaitingBlocks waiting(map, command.query, tracks, [&](Block& block) {
      write(block);
      send(block);
    });
    const auto work = [&](Block& block) {
      mapping.to_map(block);
      if (map.answer(command.query, block.rows, command.outputs.size(), block.answers)) {
        write(block);
      } else {
        block.output.keep_first(0);
      }
    };
    const auto deliver = [&](Block& block) {
      if (misses.rows() == 0 && waiting.empty()) {
        mapping.check_first_row(block);
      }
      const bool is_written = block.output.size() > 0 || block.rows.rows() == 0;
      if (is_written && waiting.empty()) {
        send(block);
      } else {
        waiting.add(block, input);
      }
    };
    for_each_block(table, thread_count(arguments, command), work, deliver);
    waiting.flush();
  }
  input.close();  // Windows replaces no file that is open.
  output.commit();
  misses.print(table.name());
}

}  // namespace terrain::cli
