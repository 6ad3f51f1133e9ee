#include <catch2/catch.hpp>
#include <utility>

#include "base/text.h"
#include "support/files.h"
#include "support/program.h"

using namespace posebake;
using namespace posebake::test;
using Catch::Contains;

TEST_CASE("the tutorial works as it is written") {
  // A YAML block is the file that the text before it last named, and a shell block is run.
  std::string script = "set -e\n", file, closing;
  const std::string tutorial = contents(source_path("docs/tutorial.md"));
  for (const std::string_view line : split(tutorial, '\n')) {
    if (line == "```yaml") {
      script += "cat > " + file + " <<'END'\n";
      closing = "END\n";
    } else if (line == "```sh") {
      closing = "\n";
    } else if (line == "```") {
      script += std::exchange(closing, "");
    } else if (!closing.empty()) {
      script.append(line) += '\n';
    } else if (const size_t end = line.find(".yaml`"); end != std::string_view::npos) {
      const size_t start = line.rfind('`', end) + 1;
      file = line.substr(start, end + 5 - start);
    }
  }
  const Scratch checkout;
  checkout.write("examples/mannequin.glb", contents(source_path("examples/mannequin.glb")));
  std::filesystem::create_directory(checkout / "build");
  std::filesystem::create_symlink(POSEBAKE_PROGRAM, checkout / "build/posebake");
  const Finished done = run_command(checkout.folder(), {"bash", "-c", script});
  INFO(done.err);
  CHECK(done.status == 0);
  CHECK_THAT(done.out, Contains("speed > 5") && Contains("120,4,jumping,1,0") && Contains("it changed"));
}
