#include "project/schema.h"

#include "analysis/assertions.h"
#include "commands/audit/limits.h"
#include "graph/graph.h"
#include "manual.h"
#include "project/manifest.h"
#include "timeline/load.h"

namespace posebake::cli {
namespace {

const Option schema_kind{"KIND", "graph|timeline|manifest|limits", "graph, timeline, manifest, or an audit's limits",
                         Option::Count::required};

int run_schema(const Arguments& arguments) {
  const Keys* const files[] = {&graph_keys, &timeline_keys, &manifest_keys, &audit::limit_keys};
  const Keys& keys = *files[arguments.value("KIND").choice(choices_of(schema_kind), "kinds")];
  // A job's `clips` are a graph's.
  std::vector<Key> refined = graph_keys.all();
  refined.push_back({"assertions", "[@]", "", &assertion_keys});
  return write_text_output(arguments, "json", json_schema(keys, refined));
}

}  // namespace

Command schema_command() {
  return {"schema",
          "Print a JSON Schema, for checks and completion in editors",
          {"posebake schema graph -o graph.schema.json"},
          {schema_kind, text_output_option()},
          run_schema};
}

}  // namespace posebake::cli
