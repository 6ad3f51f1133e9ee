#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/text.h"
#include "command.h"
#include "console.h"
#include "math/float_mode.h"
#include "outputs.h"
#include "platform/command_line.h"
#include "platform/system.h"

namespace posebake::cli {
namespace {

void declare(CLI::App& app, const Command& command) {
  CLI::App* sub = app.add_subcommand(command.name, command.summary)->allow_extras();
  std::string footer = command.examples.size() == 1 ? "Example:" : "Examples:";
  for (const char* example : command.examples) footer += fmt::format("\n  {}", example);
  sub->footer(footer);
  for (const Option& option : command.options) {
    if (!option.positional() && option.value == nullptr) {
      sub->add_flag(option.names)->description(option.help)->disable_flag_override();
      continue;
    }
    CLI::Option* added =
        sub->add_option(option.names)->description(option.help)->type_name(option.positional() ? "" : option.value);
    added->multi_option_policy(option.repeats() ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::TakeLast);
    if (option.repeats() && option.positional()) added->expected(1, -1)->allow_extra_args();
  }
}

const Option* option_named(const Command& command, std::string_view word) {
  const auto found = std::ranges::find_if(command.options, [&](const Option& option) {
    return !option.positional() && std::ranges::count(split(option.names, ','), word.substr(0, word.find('='))) > 0;
  });
  return found == command.options.end() ? nullptr : &*found;
}

// CLI11 gives an option that lacks its value the next word, whatever that is. So `--option=` becomes the option and an
// empty word, and another option is refused as a value. Its parser takes the words last first.
std::vector<std::string> words_for_parser(const std::vector<std::string>& given, const std::vector<Command>& all) {
  const auto command =
      std::ranges::find_if(all, [&](const Command& known) { return !given.empty() && given[0] == known.name; });
  std::vector<std::string> words;
  bool in_options = command != all.end();
  for (size_t i = 0; i < given.size(); ++i) {
    std::string word = given[i];
    in_options = in_options && word != "--";
    const Option* option = in_options ? option_named(*command, word) : nullptr;
    const size_t equals = word.find('=');
    if (option == nullptr || option->value == nullptr || (equals != std::string::npos && equals + 1 < word.size())) {
      words.push_back(std::move(word));
    } else if (equals != std::string::npos) {
      words.insert(words.end(), {word.substr(0, equals), ""});
    } else if (i + 1 == given.size() || option_named(*command, given[i + 1]) != nullptr) {
      throw Error({}, fmt::format("{} needs a value: {}", word, option->value),
                  fmt::format("{}; is a variable of the script unset?", option->help));
    } else {
      words.insert(words.end(), {std::move(word), given[++i]});
    }
  }
  std::ranges::reverse(words);
  return words;
}

// Missing and unknown arguments are refused here, to word them like any other error.
Arguments collect(const CLI::App& sub, const Command& command) {
  const std::string see_help =
      fmt::format("for example: {}\n`posebake {} --help` lists the options", command.examples[0], command.name);
  Arguments arguments;
  std::vector<std::string> flags;
  for (const Option& option : command.options) {
    if (!option.positional()) flags.push_back(option.name());
    const CLI::Option* parsed = sub.get_option(option.name());
    if (parsed->count() == 0) continue;
    std::vector<std::string>& words = arguments.given[option.name()] = parsed->results();
    const std::string_view value = option.value == nullptr ? "" : option.value;
    if (option.positional() && value.empty()) {
      if (option.repeats()) words = with_wildcards_expanded(std::move(words));
      run_files().add_inputs({words.begin(), words.end()});
    }
    arguments.may_write |= value == "FILE" || value == "DIR";
  }
  for (const std::string& extra : sub.remaining()) {
    if (extra == "--") continue;
    const std::string flag = extra.substr(0, extra.find('='));
    if (extra.starts_with('-'))
      throw Error({}, fmt::format("{} has no option {}", command.name, flag), suggestion(flag, flags, "options"));
    throw Error({}, fmt::format("\"{}\" is one argument too many", extra), see_help);
  }
  for (const Option& option : command.options) {
    if (option.needed() && !arguments.has(option.name())) {
      throw Error({}, fmt::format("{} needs {}: {}", command.name, split(option.names, ',')[0], option.help), see_help);
    }
  }
  return arguments;
}

int run_command_line(const std::vector<std::string>& given) {
  const std::vector<Command> all = commands();
  CLI::App app("Bakes FBX and glTF clips through an animation graph.", "posebake");
  app.allow_windows_style_options(false);  // /art/hero.yaml is a path there too
  app.set_version_flag("--version", "posebake " POSEBAKE_VERSION);
  app.require_subcommand(0, 1)->allow_extras();
  app.footer(
      "`posebake COMMAND --help` shows a command's options and an example.\n"
      "Exit status: 0 done, 1 a comparison or a check found something, 2 bad usage or input, 3 the system failed.");
  std::vector<std::string> names;
  for (const Command& command : all) {
    declare(app, command);
    names.emplace_back(command.name);
  }
  try {
    app.parse(words_for_parser(given, all));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error({}, error.what(), "--help lists the options");
  }
  if (const std::vector<std::string> extras = app.remaining(); !extras.empty()) {
    throw Error({}, fmt::format("no command \"{}\"", extras[0]), suggestion(extras[0], names, "commands"));
  }
  for (const Command& command : all) {
    if (app.got_subcommand(command.name)) return command.run(collect(*app.get_subcommand(command.name), command));
  }
  print_message(app.help());
  return static_cast<int>(Fault::input);
}

}  // namespace
}  // namespace posebake::cli

int main(int argc, char** argv) {
  using namespace posebake;
  const FloatMode default_mode;
  handle_fatal_signals();
  try {
    const RunFiles files(RunFiles::Scope::program);
    return cli::run_command_line(start_command_line(argc, argv));
  } catch (const Error& error) {
    cli::print_diagnostic(error.diagnostic(), "error");
    return static_cast<int>(error.fault());
  } catch (const std::exception& error) {
    if (is_out_of_resources(error)) {
      cli::print_message(out_of_resources_text);
    } else {
      cli::print_diagnostic({system_fault_code, {}, error.what(), {}}, "error");
    }
  }
  return static_cast<int>(Fault::system);
}
