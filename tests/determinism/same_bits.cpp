// Bakes a set of graphs on every instruction set and on 1 to 16 threads, and compares with hashes.txt.
//
//   same_bits                 compares all that is here
//   same_bits --own           compares the hashes of the repository's own files
//   same_bits --real          compares those of the real characters in ../shared; exits with 77 if they are not there
//   same_bits --update        rewrites hashes.txt; after a release, that needs a new hash_version
//   same_bits --std-threads   shares files and graphs among plain threads instead, for ThreadSanitizer
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <thread>

#include "bake/digest.h"
#include "base/limits.h"
#include "base/text.h"
#include "expression/functions.h"
#include "formats/bake_file.h"
#include "project/scenario.h"
#include "text/json.h"
#include "text/yaml.h"

using namespace posebake;
namespace fs = std::filesystem;

namespace {

const fs::path top = POSEBAKE_SOURCE_DIR, here = top / "tests/determinism", shared = top / "../shared";

constexpr int skipped_status = 77;

using Hashes = std::map<std::string, std::string>;

Value yaml_at(const fs::path& file, const std::string& text) { return parse_argument(file.string(), text); }

Scenario scenario_of(LoadedGraph loaded, const ScenarioRequest& request) {
  return {std::make_shared<LoadedGraph>(std::move(loaded)), request};
}

std::string hash_of(const Run& run) {
  DigestSink sink;
  bake(run, sink);
  return digest_text(sink.digest());
}

// The hash, if every way to run it gives the same one.
std::string hash_every_way(const Scenario& scenario) {
  std::set<std::string> hashes;
  Run run = scenario.run();
  for (const int threads : {1, 2, 3, 5, 8, 16}) on_threads(threads, [&] { hashes.insert(hash_of(run)); });
  for (const Kernels& kernels : available_kernels()) {
    run.kernels = &kernels;
    hashes.insert(hash_of(run));
  }
  return listed({hashes.begin(), hashes.end()});
}

std::string write_and_hash(const Scenario& scenario, Format format, const fs::path& path) {
  Warnings warnings;
  Paths files;
  const Model model = scenario.loaded->skeleton->model(warnings, files);
  OutputFile out(path);
  const ExportReport report = bake_into(out, format, scenario.run(), &model, {});
  out.commit();
  Hasher hasher;
  hasher.add(read_file(path, limits::scene_file_bytes));
  for (const std::string& companion : report.companions) hasher.add(companion);
  return hasher.wide_hex();
}

// Writes each of the graph's takes to an FBX file, and returns the keys that make the graph use those.
Value fbx_twins(const Graph& graph, Importing& importing, const fs::path& scratch) {
  const Value declared = read_yaml(top / "examples/mannequin.yaml")
                             .find("clips")
                             ->overridden_by(*read_yaml(here / "everything.yaml").find("clips"));
  std::vector<Value::Entry> clips;
  for (const auto& clip : graph.clips) {
    const Value alone = yaml_at(
        top / "examples/take.yaml",
        fmt::format(
            "{{skeleton: mannequin.glb, clips: {{it: {{file: mannequin.glb, take: {}, loop: false}}}}, output: it}}",
            clip->take));
    const Value duration = Value::scalar(fmt::format("{}", clip->duration), {});
    write_and_hash(scenario_of(load_graph(alone, importing), {.duration = duration}), Format::fbx,
                   scratch / (clip->take + ".fbx"));
    const Value twin = yaml_at(scratch / "twins.yaml", fmt::format("{{file: {}.fbx, take: baked}}", clip->take));
    const Value& own = *declared.find(clip->name);
    clips.push_back({Value::scalar(clip->name, {}), own.is_map() ? own.overridden_by(twin) : twin});
  }
  return yaml_at(scratch / "twins.yaml", "{skeleton: idle.fbx}")
      .overridden_by(Value::map({{Value::scalar("clips", {}), Value::map(clips, {})}}, {}));
}

void check_uses_everything(const Graph& graph, const Graph& clocks) {
  const std::string text = read_file(here / "everything.yaml", limits::text_file_bytes);
  for (const std::string& name : function_names()) {
    if (text.find(" " + name + "(") == std::string::npos && text.find("(" + name + "(") == std::string::npos &&
        text.find("\"" + name + "(") == std::string::npos) {
      throw Error(graph.place, "no expression calls " + name);
    }
  }
  for (const NodeType* type : node_types()) {
    const auto is_it = [&](const auto& node) { return node->used && node->type == type->name; };
    if (!type->is_internal() && std::none_of(graph.nodes.begin(), graph.nodes.end(), is_it) &&
        std::none_of(clocks.nodes.begin(), clocks.nodes.end(), is_it))
      throw Error(graph.place, fmt::format("no node is a {}", type->name));
  }
}

Hashes own_hashes(const fs::path& scratch) {
  Importing importing;
  const ScenarioRequest request{here / "timeline.yaml"};
  const Scenario from_gltf = scenario_of(load_graph(here / "everything.yaml", importing), request);
  const Scenario clocks = scenario_of(load_graph(here / "clocks.yaml", importing), {here / "clocks.timeline.yaml"});
  check_uses_everything(*from_gltf.loaded->graph, *clocks.loaded->graph);
  const Value twins = fbx_twins(*from_gltf.loaded->graph, importing, scratch);
  const Scenario from_fbx = scenario_of(load_graph(here / "everything.yaml", importing, {twins}), request);
  Hashes hashes{{"everything-from-gltf", hash_every_way(from_gltf)}, {"everything-from-fbx", hash_every_way(from_fbx)}};
  hashes["clocks"] = hash_every_way(clocks);
  hashes["retargeted"] = hash_every_way(
      scenario_of(load_graph(top / "examples/retarget.yaml", importing), {top / "examples/locomotion.timeline.yaml"}));
  hashes["godot-tree"] =
      hash_every_way(scenario_of(load_graph(here / "tree.tscn", importing), {here / "tree.timeline.yaml"}));
  hashes["unity"] =
      hash_every_way(scenario_of(load_graph(here / "unity/graph.yaml", importing), {here / "unity/timeline.yaml"}));
  for (size_t format = 0; format < format_names.size(); ++format) {
    hashes["bytes-of-" + format_names[format]] =
        write_and_hash(from_gltf, static_cast<Format>(format), scratch / "out");
  }
  fs::remove_all(scratch);
  return hashes;
}

// One hash for each folder of real_files.txt, of the first two seconds of each file's first and last take. A
// name after a file's puts it into a hash of that name instead.
void add_real_hashes(Hashes& hashes) {
  std::map<std::string, std::set<fs::path>> folders;
  const std::string listing = read_file(here / "real_files.txt", limits::text_file_bytes);
  for (const std::string_view line : split(trimmed(listing), '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    folders[std::string(words.size() > 1 ? words[1] : line.substr(0, line.find('/')))].insert(shared / "data" /
                                                                                              words[0]);
  }
  for (const auto& [folder, files] : folders) {
    Hasher hasher;
    for (const fs::path& file : files) {
      Importing importing;
      const std::vector<TakeInfo> takes = importing.scene(file, importing.options.importer)->takes;
      for (size_t take = 0; take < takes.size(); take += std::max<size_t>(1, takes.size() - 1)) {
        if (takes[take].duration > 100 || importing.scene(file, importing.options.importer)->skeleton.joints.empty())
          continue;
        const Value graph =
            yaml_at(file, fmt::format("{{skeleton: {0}, clips: {{it: {{file: {0}, take: {1}}}}}, output: it}}",
                                      json_string(file.filename().string()), json_string(takes[take].name)));
        hasher.add(hash_of(
            scenario_of(load_graph(graph, importing), {.fps = yaml_at("", "37"), .duration = yaml_at("", "2")}).run()));
      }
    }
    hashes["real-" + folder] = hasher.wide_hex();
  }
  for (const std::string name : {"blend3", "shooter"}) {
    Importing importing;
    const fs::path stem = shared / "workloads" / name;
    hashes["real-workload-" + name] =
        hash_every_way(scenario_of(load_graph(fs::path(stem.string() + ".yaml"), importing),
                                   {.timeline = stem.string() + ".timeline.yaml", .duration = yaml_at("", "12")}));
  }
}

// Debian's TBB is not built for ThreadSanitizer, so what its tasks share is shared here among plain threads.
Hashes hashes_on_plain_threads() {
  Importing importing;
  OnceCache<LoadedGraph> graphs;
  std::vector<std::string> hashes(8);
  std::vector<std::thread> threads;
  threads.reserve(hashes.size());
  for (size_t i = 0; i < hashes.size(); ++i) {
    threads.emplace_back([&, i] {
      const auto load = [&] { return std::make_shared<LoadedGraph>(load_graph(here / "everything.yaml", importing)); };
      const Scenario scenario(graphs.get(std::to_string(i % 2), load), {here / "timeline.yaml"});
      Run run = scenario.run();
      run.parallel = false;
      hashes[i] = hash_of(run);
    });
  }
  for (std::thread& thread : threads) thread.join();
  const std::set<std::string> distinct(hashes.begin(), hashes.end());
  return {{"everything-from-gltf", listed({distinct.begin(), distinct.end()})}};
}

int compare(const Hashes& hashes) {
  const std::string committed = '\n' + read_file(here / "hashes.txt", limits::text_file_bytes);
  int failed = 0;
  for (const auto& [name, hash] : hashes) {
    if (committed.find(fmt::format("\n{} {}\n", name, hash)) != std::string::npos) continue;
    fmt::print("FAIL {}: got {}\n", name, hash);
    ++failed;
  }
  std::vector<std::string> sets;
  for (const Kernels& kernels : available_kernels()) sets.emplace_back(kernels.name);
  fmt::print("same bits on {}: {} passed, {} failed\n", listed(sets), hashes.size() - failed, failed);
  return failed == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::string mode = argc > 1 ? argv[1] : "";
    if (mode == "--std-threads") return compare(hashes_on_plain_threads());
    Hashes hashes;
    if (mode != "--real") hashes = own_hashes(fs::absolute(argv[0]).concat(".scratch"));
    if (mode != "--own" && fs::exists(shared / "data")) {
      add_real_hashes(hashes);
    } else if (mode != "--own") {
      fmt::print("skipped: the real characters in ../shared are not there\n");
      // An update would drop their hashes.
      if (!mode.empty()) return skipped_status;
    }
    if (mode != "--update") return compare(hashes);
    std::string text;
    for (const auto& [name, hash] : hashes) text += fmt::format("{} {}\n", name, hash);
    write_file(here / "hashes.txt", text);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
