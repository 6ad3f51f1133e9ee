#include "command.h"

#include "base/text.h"
#include "text/yaml.h"

namespace posebake::cli {

std::string Option::name() const { return std::string(split(names, ',').back()); }

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Value Arguments::value(const std::string& name) const { return has(name) ? parse_argument(name, text(name)) : Value(); }

Command init_command();
Command inspect_command();
Command audit_command();
Command bake_command();
Command trace_command();
Command check_command();
Command explain_command();
Command report_command();
Command play_command();
Command explore_command();
Command diff_command();
Command batch_command();
Command verify_command();
Command merge_command();
Command retarget_command();

// Those that describe the program.
Command schema_command();
Command manual_command();
Command completion_command();

std::vector<Command> commands() {
  return {
      init_command(),
      inspect_command(),
      audit_command(),
      retarget_command(),
      bake_command(),
      trace_command(),
      check_command(),
      explain_command(),
      report_command(),
      play_command(),
      explore_command(),
      diff_command(),
      batch_command(),
      verify_command(),
      merge_command(),
      // Those that describe the program come last.
      schema_command(),
      manual_command(),
      completion_command(),
  };
}

}  // namespace posebake::cli
