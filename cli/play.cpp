#include <fmt/core.h>

#include "commands/play/server.h"
#include "folders.h"
#include "platform/file_system.h"
#include "platform/stop_request.h"
#include "running.h"

namespace posebake::cli {
namespace {

std::filesystem::path recordings_folder_of(const Arguments& arguments) {
  std::filesystem::path folder = arguments.has("--record-to") ? arguments.text("--record-to") : ".";
  if (is_folder(folder)) return folder;
  throw Error(Place::of_file(folder.string()), "there is no such folder", "give --record-to one that is there");
}

std::string bake_options_of(const Arguments& arguments) {
  std::string options;
  for (const char* option : {"--output", "--skeleton", "--importer", "--search-path"}) {
    for (const std::string& value : arguments.all(option)) options += fmt::format(" {} {}", option, shell_word(value));
  }
  return options;
}

int run_play(const Arguments& arguments) {
  page::require_bundle();
  const int port = arguments.has("--port") ? arguments.value("--port").integer(0, 65535) : 0;
  const std::filesystem::path folder = recordings_folder_of(arguments);
  play::Preview preview({arguments.text("GRAPH"), graph_changes_of(arguments), request_of(arguments),
                         search_paths_of(arguments), import_options_of(arguments), &kernels_of(arguments),
                         !arguments.has("--no-mesh"), bake_options_of(arguments), print_diagnostic});
  play::Answers answers(preview, folder);
  const play::Server server(answers, port);
  catch_stop_requests();
  print(server.address() + '\n');
  print_status("Open that in a browser. Ctrl-C ends it.");
  while (!stop_was_requested()) preview.update();
  return done;
}

}  // namespace

Command play_command() {
  return {"play",
          "Serve a run's page, which follows each edit and can be steered by hand",
          {"posebake play hero.yaml sprint.yaml", "posebake play player.tscn --record-to tests"},
          Options{{"GRAPH", nullptr, "the graph: a YAML file, a Godot scene or a Unity controller",
                   Option::Count::required},
                  {"TIMELINE", nullptr, "its inputs over time, YAML or CSV"},
                  {"--port", "N", "the port of 127.0.0.1 to listen on (default: a free one)"},
                  {"--record-to", "DIR", "the folder for the timelines that the page saves (default: the working one)"},
                  {"--no-mesh", nullptr, "show the skeleton only"}} +
              scenario_options(),
          on_asked_threads<run_play>};
}

}  // namespace posebake::cli
