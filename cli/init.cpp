#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "commands/init/starter.h"
#include "folders.h"
#include "formats/import.h"
#include "formats/scene/source_space.h"
#include "platform/file_system.h"
#include "project/input_survey.h"
#include "running.h"

namespace posebake::cli {
namespace {

int run_init(const Arguments& arguments) {
  const std::filesystem::path folder = folder_of(arguments);
  const std::filesystem::path graph = folder / "graph.yaml", timeline = folder / "timeline.yaml";
  for (const std::filesystem::path& path : {graph, timeline}) {
    if (arguments.has("--force") || !path_exists(path)) continue;
    throw Error(Place::of_file(path.string()), "this file is already there",
                "choose another folder, or add --force to replace it");
  }
  Paths files;
  for (const std::string& file : arguments.all("FILE")) add_path(files, file);
  Scenes scenes;
  ImportOptions as_stated = import_options_of(arguments);
  const SourceSpace space = std::exchange(as_stated.space, {});
  for (const std::filesystem::path& file : files) scenes.push_back(import_as_stated(file, as_stated));
  // A unit or an axis is meant for the captures that state none, if there are any, and not for the character.
  const bool some_are_guessed = std::ranges::any_of(scenes, [](const auto& scene) { return scene->space_is_guessed; });
  std::vector<StarterFile> named;
  for (size_t i = 0; i < files.size(); ++i) {
    named.push_back({path_from(folder, files[i]), as_stated});
    if (scenes[i]->space_is_guessed || !some_are_guessed) named.back().read_with.space = space;
    scenes[i] = in_source_space(scenes[i], named.back().read_with.space);
    if (scenes[i]->space_is_guessed) print_warnings(scenes[i]->import_warnings);
  }
  Warnings warnings;
  const Starter starter(scenes, named, warnings);
  print_warnings(warnings);
  survey_scenes(run_files(), files, import_options_of(arguments));
  OutputFile graph_file(run_files(), {graph, "the graph", "yaml"});
  OutputFile timeline_file(run_files(), {timeline, "the timeline", "yaml"});
  graph_file.write(starter.graph);
  timeline_file.write(starter.timeline);
  for (OutputFile* file : {&graph_file, &timeline_file}) file->finish();
  for (OutputFile* file : {&graph_file, &timeline_file}) file->commit();
  print(fmt::format("{}\nWrote a graph and a timeline. Bake them with:\n  posebake bake {} {} -o {}\n", starter.summary,
                    shell_word(graph), shell_word(timeline), shell_word(folder / "baked.glb")));
  return done;
}

}  // namespace

Command init_command() {
  return {"init",
          "Write a first graph and timeline for a character",
          {"posebake init hero.fbx idle.fbx run.fbx -o hero"},
          Options{{"FILE", nullptr, "the character and its clips, in any order", Option::Count::at_least_one},
                  {"-o,--out", "DIR", "the folder for graph.yaml and timeline.yaml", Option::Count::required},
                  {"--force", nullptr, "replace those files if they are there"}} +
              import_options(),
          run_init};
}

}  // namespace posebake::cli
