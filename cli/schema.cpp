#include "io/schema.h"

#include "diagnose/assertions.h"
#include "graph/graph.h"
#include "manual.h"
#include "timeline/load.h"

namespace posebake::cli {
namespace {

const Option schema_kind{"KIND", "graph|timeline", "graph or timeline", Option::Count::required};

int run_schema(const Arguments& arguments) {
  const Keys* const files[] = {&graph_keys, &timeline_keys};
  const Keys& keys = *files[arguments.value("KIND").choice(choices_of(schema_kind), "kinds")];
  return write_text_output(arguments, json_schema(keys, {{"assertions", "[@]", "", &assertion_keys}}));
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
