#include <catch2/catch.hpp>
#include <utility>

#include "base/text.h"
#include "support/files.h"
#include "support/program.h"

using namespace posebake;
using namespace posebake::test;
using Catch::Contains;

namespace {

// A YAML block is the file that the text before it last named, and a shell block is run.
Finished follow_tutorial(std::string_view page) {
  std::string script = "set -e\n", file, closing;
  const std::string tutorial = contents(source_path(page));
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
  std::filesystem::copy(source_path("examples"), checkout / "examples", std::filesystem::copy_options::recursive);
  std::filesystem::create_directory(checkout / "build");
  std::filesystem::create_symlink(POSEBAKE_PROGRAM, checkout / "build/posebake");
  return run_command(checkout.folder(), {"bash", "-c", script});
}

}  // namespace

TEST_CASE("the tutorial works as it is written") {
  const Finished done = follow_tutorial("docs/tutorial.md");
  INFO(done.err);
  CHECK(done.status == 0);
  CHECK_THAT(done.out, Contains("speed > 5") && Contains("120,4,jumping,1,0") && Contains("it changed"));
}

TEST_CASE("the Unity tutorial works as it is written", "[slow]") {
  const Finished done = follow_tutorial("docs/unity-tutorial.md");
  INFO(done.err);
  CHECK(done.status == 0);
  CHECK_THAT(done.out, Contains("any-state-to-self") && Contains("it has a fault") && Contains("it changed"));
}
