#include "command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "command.hpp"
#include "failure.hpp"
#include "system/file.hpp"
#include "table/record.hpp"
#include "terrain/version.h"

namespace terrain::cli {
namespace {

void declare_options(CLI::App* parser, const Command& command) {
  parser->footer("");
  for (const Option& option : command.options) {
    CLI::Option* const declared =
        option.form.empty() ? parser->add_flag(option.name, option.help)->disable_flag_override()
                            : parser->add_option(option.name, CLI::callback_t(), option.help)
                                  ->type_name(option.form);
    declared->required(option.required)->group(option.group);
    if (option.repeats) {
      declared->expected(-1)->allow_extra_args()->take_all();
    }
  }
}

/// Such as "--raw-size", or "--raw-size COLSxROWS" where the user is told to give it.
std::string as_typed(const OptionMention& mention, const Command& command) {
  std::string name = "--" + std::string(mention.name);
  std::ranges::replace(name, '_', '-');
  const auto option = std::ranges::find(command.options, name, &Option::name);
  const bool has_form = option != command.options.end() && !option->form.empty();
  return mention.asks_value && has_form ? name + " " + option->form : name;
}

/// An option's last name, unless it has two long ones and the first was typed.
std::string name_among(const Option& option, std::span<const char* const> arguments) {
  const std::size_t comma = option.name.find(',');
  const std::string first = option.name.substr(0, comma);
  const bool is_typed =
      first.starts_with("--") && std::ranges::any_of(arguments, [&](std::string_view argument) {
        return argument.substr(0, argument.find('=')) == first;
      });
  return is_typed ? first : option.name.substr(comma + 1);
}

/// The examples are no footer, because CLI11 2.5 and later would reflow them as a paragraph.
std::string help_of(const CLI::App& app, const std::vector<Command>& commands) {
  const auto asked = std::ranges::find_if(
      commands, [&](const Command& command) { return app.got_subcommand(command.name); });
  return app.help() + (asked == commands.end() ? "" : "Examples:\n" + asked->examples + "\n");
}

void run_parsed(const CLI::App& parser, const Command& command,
                std::span<const char* const> arguments) {
  for (const Option& option : command.options) {
    const std::string name = name_among(option, arguments);
    const std::vector<std::string>& given = parser.get_option(name)->results();
    for (std::size_t index = 0; index < given.size(); ++index) {
      if (option.repeats || index + 1 == given.size()) {
        option.set({name, option.form, given[index]});
      }
    }
  }
  try {
    command.run();
  } catch (const Failure& failure) {
    const Error error = {.message = failure.what(), .options = failure.options()};
    const auto spell = [&](const OptionMention& mention) { return as_typed(mention, command); };
    throw Failure(error.message_with(spell), failure.status());
  }
}

}  // namespace

void run_command_line(int argument_count, const char* const* arguments) {
  const std::vector<Command> commands = {info_command(), sample_command(), ground_command(),
                                         cast_command(), sight_command(),  viewshed_command(),
                                         walk_command(), route_command(),  profile_command(),
                                         mesh_command(), render_command(), bake_command()};

  CLI::App app("Exact, fast answers about the ground in a heightmap.", "terrain");
  app.set_version_flag("--version", "terrain " TERRAIN_VERSION_STRING);
  app.footer("`terrain COMMAND --help` shows a command's options, with examples.");
  app.get_formatter()->column_width(32);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands");
  app.allow_windows_style_options(false);
  app.require_subcommand(1);
  for (const Command& command : commands) {
    CLI::App* const parser = app.add_subcommand(command.name, command.summary);
    // Declaring those of every command would take longer than a small job.
    if (std::count(arguments, arguments + argument_count, command.name) > 0) {
      declare_options(parser, command);
    }
  }

  const std::string first = argument_count > 1 ? arguments[1] : "";
  const auto command = std::find_if(commands.begin(), commands.end(),
                                    [&](const Command& known) { return known.name == first; });
  try {
    app.parse(argument_count, arguments);
  } catch (const CLI::CallForVersion& version) {
    File::for_appending("-").write(std::string(version.what()) + '\n');
    return;
  } catch (const CLI::Success&) {
    File::for_appending("-").write(help_of(app, commands));
    return;
  } catch (const CLI::ParseError& error) {
    if (command != commands.end()) {
      throw Failure(error.what() + ("; see terrain " + first + " --help"), ExitStatus::bad_usage);
    }
  }
  if (command == commands.end()) {
    const std::string cause =
        first.empty() ? "no command given" : excerpt(first) + " is no command";
    throw Failure(cause + "\n" + app.help(), ExitStatus::bad_usage);
  }
  run_parsed(*app.get_subcommand(first), *command, {arguments, arguments + argument_count});
}

}  // namespace terrain::cli
