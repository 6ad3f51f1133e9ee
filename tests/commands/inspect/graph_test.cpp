#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "support/files.h"
#include "support/program.h"

namespace posebake::test {

TEST_CASE("inspect lists a graph's inputs and states") {
  const Scratch scratch;
  scratch.write("g.yaml", R"(
inputs: {"`a b`": {type: vector2, default: [1, 2]}, go: {type: request, options: [up]}}
output: {type: state_machine, states: {still: {pose: rest}}})");
  const Finished done = run_posebake(
      scratch.folder(), {"inspect", "g.yaml", "--json", "--skeleton", source_path("examples/mannequin.glb").string()});
  REQUIRE(done.status == 0);
  const auto found = nlohmann::json::parse(done.out);
  CHECK(found["inputs"] ==
        nlohmann::json::parse(R"([{"name": "a b", "type": "vector2", "default": [1, 2], "options": []},
    {"name": "go", "type": "request", "default": null, "options": ["up"]}])"));
  CHECK(found["states"] == nlohmann::json::parse(R"([{"name": "still", "node": "output", "line": 3}])"));
}

}  // namespace posebake::test
