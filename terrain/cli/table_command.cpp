#include "table_command.hpp"

#include <algorithm>
#include <thread>

#include "failure.hpp"
#include "miss_report.hpp"
#include "system/output_file.hpp"
#include "system/progress_bar.hpp"
#include "table/pipeline.hpp"
#include "table/row_writer.hpp"

namespace terrain::cli {
namespace {

unsigned thread_count(const TableArguments& arguments, const TableCommand& command) {
  if (command.sequential) {
    return 1;
  }
  return arguments.threads > 0 ? arguments.threads : std::thread::hardware_concurrency();
}

}  // namespace

void run_table_command(const Map& map, const TableArguments& arguments,
                       const TableCommand& command) {
  map.require_other_file(arguments.output);
  File input = File::for_reading(arguments.input);
  OutputFile output(arguments.output);
  if (input.is_same_regular_file(output.file())) {
    throw Failure(input.name() + ": the output is redirected into the table itself; use -o",
                  ExitStatus::bad_usage);
  }
  TableReader table(input, input.name(), command.inputs, arguments.read);
  const RowWriter writer(table, command.outputs, arguments.write);
  output.write(writer.heading());

  MissReport misses(map, command.inputs);
  {
    ProgressBar progress("terrain", !input.is_terminal() && !output.file().is_terminal());
    const auto input_size = static_cast<double>(input.size().value_or(0));
    const auto work = [&](Block& block) {
      map.answer(command.query, block.rows, command.outputs.size(), block.answers);
      writer.write(block);
    };
    const auto deliver = [&](Block& block) {
      output.write(block.output.view());
      misses.add(block.rows, block.answers.statuses);
      if (input_size > 0) {
        progress.show_fraction(static_cast<double>(block.input_end) / input_size);
      } else {
        progress.show_rows(misses.rows());
      }
    };
    for_each_block(table, thread_count(arguments, command), work, deliver);
  }
  output.commit();
  misses.print(table.name());
}

}  // namespace terrain::cli
