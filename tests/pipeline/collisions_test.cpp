#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "base/text.h"
#include "project.h"

namespace posebake::test {
namespace {

namespace fs = std::filesystem;
using FileNames = std::vector<std::string>;

FileNames operator+(FileNames first, const FileNames& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Many have no extension or are posebake's own work, so that only knowing them for inputs can save them.
const FileNames of_scene{"body.gltf", "corners", "pixels"};
const FileNames of_graph = of_scene + FileNames{"hero", "graph.yaml", "still.bvh", "turn.bvh", "unplayed.glb"};
const FileNames of_run = of_graph + FileNames{"keys.csv"};
const FileNames of_manifest = of_run + FileNames{"jobs", "other", "theirs.glb", "timeline.yaml"};

struct CommandShape {
  std::string words;  // each FILE is an output
  FileNames inputs;
  FileNames in_folder = {};  // outputs that get their names from the command, in the folder `made`
};

const std::vector<CommandShape> command_shapes{
    {"bake hero keys.csv --format glb -o FILE --curves FILE --depfile FILE", of_run},
    {"bake hero keys.csv --output still --no-mesh --format csv -o FILE --curves FILE", of_run},
    {"trace hero keys.csv --format csv -o FILE", of_run},
    {"report hero keys.csv --format dot -o FILE", of_run},
    {"diff theirs.glb unplayed.glb --skeleton body.gltf --html FILE",
     of_scene + FileNames{"theirs.glb", "unplayed.glb"}},
    {"merge shard1 shard2 --junit FILE --results FILE", {"shard1", "shard2"}},
    {"init body.gltf turn.bvh -o made --force", of_scene + FileNames{"turn.bvh"}, {"graph.yaml", "timeline.yaml"}},
    {"explore hero -o made", of_graph, {"manifest.yaml"}},
    {"batch jobs -o made --junit FILE", of_manifest, {"a.glb", "b.glb", ".posebake/a.glb.stamp"}},
    {"batch jobs -o made --only a --results FILE --markdown FILE", of_manifest, {"a.glb"}},
    {"batch jobs -o made --shard 1/2 --results FILE", of_manifest, {"a.glb"}},
    {"batch jobs --only a --format glb --into FILE --depfile FILE --force", of_manifest},
    {"verify jobs --update --prune --markdown FILE --junit FILE", of_manifest, {"a.glb", "b.glb"}},
    {"verify jobs --update --only a --results FILE", of_manifest, {"a.glb"}},
    // These never read a file, but a forgotten value can hand them one.
    {"schema graph -o FILE", {"graph.yaml", "keys.csv", "turn.bvh", "unplayed.glb"}},
    {"manual -o FILE", {"graph.yaml", "keys.csv", "body.gltf"}},
    {"completion bash -o FILE", {"timeline.yaml", "theirs.glb"}}};

void write_sources(const Project& project) {
  project.write_textured_scene("body.gltf", "corners", "pixels");
  project.write("pixels", png_start);
  project.write("keys.csv", "time,a\n0,0\n1,1\n");
  for (const std::string clip : {"unplayed", "theirs"})
    project.run("bake graph.yaml --duration 0.1 --no-mesh -o " + clip + ".glb");
  project.write("hero", "include: graph.yaml\nskeleton: body.gltf\nclips: {spare: unplayed.glb}\n");
  project.write("other", "skeleton: theirs.glb\nclips: {it: theirs.glb}\ninputs: {a: float}\noutput: it\n");
  project.write("jobs", R"(goldens: made
jobs: [{name: a, graph: hero, timeline: keys.csv, duration: 3}, {name: b, graph: other, timeline: timeline.yaml}])");
  for (const char* shard : {"1", "2"})
    project.run(fmt::format("batch bakes.yaml -o none --dry-run --shard {0}/2 --results shard{0}", shard));
}

class RandomCommandLine {
 public:
  RandomCommandLine(const Scratch& folder, const CommandShape& shape, std::mt19937& random)
      : folder_(folder), shape_(shape), random_(random) {
    fs::create_directories(folder / "deep/er");
    fs::create_directory_symlink("deep/er", folder / "down");
    for (const std::string& name : shape.in_folder) {
      const std::string own = "made/" + name, target = choose(own);
      if (target == own) continue;
      fs::create_directories((folder / own).parent_path());
      link(target, own);
    }
    for (const std::string_view word : split(shape.words, ' '))
      words.push_back(word == "FILE" ? spelling(choose(fmt::format("new{}", words.size()))) : std::string(word));
  }

  std::vector<std::string> words;
  FileNames outputs;
  bool collides = false;

 private:
  std::string choose(const std::string& fresh) {
    const auto one_of = [&](const FileNames& names) { return names[random_() % names.size()]; };
    const size_t roll = random_() % 8;
    std::string name = roll < 2 ? one_of(shape_.inputs) : roll == 2 && !outputs.empty() ? one_of(outputs) : fresh;
    collides = collides || name != fresh;
    outputs.push_back(name);
    return name;
  }

  void link(const std::string& target, const std::string& name) {
    // A hard link has no trace of the other name's extension, and that is all that a command with no inputs has.
    const bool reads = shape_.words.find("-o FILE") == std::string::npos || shape_.inputs.size() > 4;
    if (reads && fs::exists(folder_ / target) && random_() % 2 == 0) {
      fs::create_hard_link(folder_ / target, folder_ / name);
    } else {
      fs::create_symlink(folder_ / target, folder_ / name);
    }
  }

  std::string spelling(const std::string& name) {
    const FileNames prefixes{"", "./", "deep/../", "down/../../", "absent/../", folder_.folder().string() + "//"};
    const std::string& prefix = prefixes[random_() % prefixes.size()];
    if (random_() % 3 > 0) return prefix + name;
    const std::string alias = fmt::format("alias{}", words.size());
    link(name, alias);
    return prefix + alias;
  }

  const Scratch& folder_;
  const CommandShape& shape_;
  std::mt19937& random_;
};

}  // namespace

TEST_CASE("whatever a command's outputs collide with, no input changes") {
  const Project original;
  write_sources(original);
  const auto sources = original.files_in("");
  std::mt19937 random(12);
  int refused = 0, finished = 0;
  for (size_t trial = 0; trial < 12 * command_shapes.size(); ++trial) {
    const Scratch folder;
    for (const auto& [name, bytes] : sources) folder.write(name, bytes);
    const RandomCommandLine line(folder, command_shapes[trial % command_shapes.size()], random);
    const Finished done = run_posebake(folder.folder(), line.words);
    INFO("trial " << trial << ": " << listed(line.words) << " writes " << listed(line.outputs) << '\n' << done.err);
    for (const auto& [name, bytes] : sources) REQUIRE((contents(folder / name) == bytes));
    if (done.err.find("without its HTML page") != std::string::npos) continue;
    REQUIRE((line.collides ? done.status == 2 : done.status <= 1));
    ++(line.collides ? refused : finished);
    for (const std::string& output : line.outputs) REQUIRE((line.collides || !contents(folder / output).empty()));
  }
  CHECK(refused > 50);
  CHECK(finished > 50);
}

}  // namespace posebake::test
