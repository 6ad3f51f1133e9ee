#include "commands/inspect/inspect.h"

#include "commands/inspect/graph_view.h"
#include "formats/import.h"
#include "project/graph_search.h"
#include "running.h"

namespace posebake::cli {
namespace {

int inspect_graph(const Arguments& arguments) {
  Importing importing(search_paths_of(arguments), import_options_of(arguments));
  const std::shared_ptr<const LoadedGraph> loaded = graph_at(arguments.text("FILE"), importing, arguments, true);
  print_warnings(loaded->warnings);
  print_warnings(loaded->missing);
  print((arguments.has("--json") ? graph_as_json : graph_as_text)(*loaded->graph, loaded->missing));
  return done;
}

int run_inspect(const Arguments& arguments) {
  if (may_be_graph(arguments.text("FILE"))) return inspect_graph(arguments);
  const std::shared_ptr<const Scene> scene = import_scene(arguments.text("FILE"), import_options_of(arguments));
  Warnings warnings;
  const Inspection inspection(*scene, warnings);
  print_warnings(warnings);
  print(arguments.has("--json") ? inspection.json() : inspection.text());
  return done;
}

}  // namespace

Command inspect_command() {
  return {"inspect",
          "List a file's units, joints and takes, or a graph's inputs and states",
          {"posebake inspect hero.fbx", "posebake inspect moves.glb --json", "posebake inspect player.tscn"},
          Options{{"FILE", nullptr, "an FBX, glTF, BVH or Collada file, or a graph", Option::Count::required},
                  {"--json", nullptr, "print JSON, for scripts"}} +
              graph_file_options() + import_options(),
          run_inspect};
}

}  // namespace posebake::cli
