#pragma once

namespace terrain::cli {

/// Runs the command that the arguments name, or prints the help that they ask for.
void run_command_line(int argument_count, const char* const* arguments);

}  // namespace terrain::cli
