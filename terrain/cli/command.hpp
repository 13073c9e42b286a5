// A command as the command line shows it. Only command_line.cpp knows the parser behind it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "map.hpp"
#include "option_values.hpp"
#include "table_command.hpp"

namespace terrain::cli {

struct Option {
  /// Such as "--radius" or "-o,--output". A name without dashes is a positional argument.
  std::string name;
  std::string form;  ///< Of its value. Empty for a flag.
  std::string help;
  /// Called only if the option is given, and in the order of the command's options.
  std::function<void(const OptionValue&)> set;
  bool required = false;
  std::string group = "Options";
  bool repeats = false;  ///< Takes any number of values, and `set` is called for each.
};

using Options = std::vector<Option>;

/// Its options fill in arguments that `run` owns.
struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  Options options;
  std::function<void()> run;
};

/// Each is in the file of its name.
Command info_command();
Command sample_command();
Command ground_command();
Command cast_command();
Command sight_command();
Command viewshed_command();
Command walk_command();
Command route_command();
Command profile_command();
Command mesh_command();
Command render_command();
Command bake_command();

/// The options that commands share, positional arguments included.
void add_map_options(Options& options, MapArguments& map);
void add_read_options(Options& options, ReadOptions& read);
void add_table_options(Options& options, TableArguments& table);
/// For one of those that means nothing to a command.
void remove_option(Options& options, std::string_view name);
/// A system that is known, or `maps_own_system`.
std::string system_in(const OptionValue& value);

}  // namespace terrain::cli
