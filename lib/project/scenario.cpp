#include "project/scenario.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "graph/load/joints.h"
#include "project/timeline_file.h"
#include "run/cycles.h"
#include "timeline/load.h"

namespace posebake {
namespace {

// A constant shapes the graph, so it can be set only where that is loaded. The last setting of a name counts.
void check_constant_was_set(const std::string& name, double loaded, std::span<const Value::Entry> set,
                            const Constants& constants) {
  const auto last = std::find_if(set.rbegin(), set.rend(), [&](const Value::Entry& e) { return e.name() == name; });
  if (last->value.with_constants(std::make_shared<Constants>(constants)).number() == loaded) return;
  last->key.fail(fmt::format("\"{}\" is a constant, and the graph was loaded with it at {}", name, loaded),
                 "give the value where the graph is loaded, or make it an input");
}

// As find_input, whose hints know no constant.
InputPart find_settable(const Value& name, const Program& program) {
  const std::string_view wanted = trimmed(name.text()).substr(0, trimmed(name.text()).find('.'));
  const auto fits = [&](const Input& input) { return same_letters(input.name, wanted); };
  if (program.constants().empty() || std::any_of(program.inputs().begin(), program.inputs().end(), fits))
    return find_input(name, program.inputs());
  std::vector<std::string> names;
  for (const Input& input : program.inputs()) names.push_back(input.name);
  for (const auto& constant : program.constants()) names.push_back(constant.first);
  name.fail(fmt::format("the graph has no input or constant \"{}\"", shortened(name.text())),
            suggestion(wanted, names, "inputs and constants"));
}

int find_root_joint(const Value& name, const Rig& rig, Warnings& warnings) {
  const Skeleton& skeleton = rig.skeleton;
  const int root = find_joint(name, skeleton);
  const auto is_above = [&](int joint) { return joint < 0 || (joint < root && skeleton.branch_end(joint) > root); };
  std::vector<std::string> behind;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    if (joint != root && is_above(rig.parents[joint]) && !is_above(joint))
      behind.push_back(skeleton.joints[joint].name);
  }
  if (!behind.empty()) {
    warnings.push_back(
        {"left-behind", name.place(),
         fmt::format("what is not below \"{}\" does not travel with it: {}", name.text(), listed(behind, 8)),
         "if these deform the mesh, name a joint above them all"});
  }
  const Affine parent = rig.in_model_space(rig.rest.data(), rig.parents[root]).matrix;
  const auto [least, most] = std::minmax({length(parent.x), length(parent.y), length(parent.z)});
  if (most - least > 1e-3 * most) {
    warnings.push_back({"uneven-root-scale", name.place(),
                        fmt::format("\"{}\" is under an uneven scale, so it cannot carry a turn exactly", name.text()),
                        "apply that scale in the authoring tool, or let the top joint carry the root motion"});
  }
  return root;
}

}  // namespace

Scenario::Scenario(std::shared_ptr<const LoadedGraph> of, const ScenarioRequest& request)
    : loaded(std::move(of)), files(loaded->files) {
  const std::span<const Input> inputs = loaded->graph->program.inputs();
  if (!request.timeline.empty()) {
    timeline = request.already_read != nullptr
                   ? *request.already_read
                   : read_timeline(request.timeline, inputs, warnings, loaded->search_paths, request.timeline_text);
    add_path(files, request.timeline);
    for (const std::filesystem::path& file : timeline.files) add_path(files, file);
  }
  if (!request.fps.is_null()) timeline.frame_rate = read_frame_rate(request.fps);
  if (!request.tick_rate.is_null()) timeline.tick_rate = read_frame_rate(request.tick_rate);
  if (!request.duration.is_null()) {
    timeline.duration = request.duration.number(0);
    timeline.place = request.duration.place();
  }
  const Constants& constants = loaded->graph->program.constants();
  for (const auto& [name, value] : request.set) {
    if (const auto constant = constants.find(name.text()); constant != constants.end()) {
      check_constant_was_set(constant->first, constant->second, request.set, constants);
    } else {
      set_input(timeline, find_settable(name, loaded->graph->program), value);
    }
  }
  schedule = request.cycles.is_null() ? schedule_of(timeline)
                                      : schedule_of_cycles(*loaded->graph, timeline, request.cycles, warnings);
  schedule.keep_part(request.from, request.to);
  if (!request.in_world.is_null()) carry = Carry::actor_and_root_motion;
  if (!request.in_place.is_null()) carry = Carry::nothing;
  if (!request.root.is_null()) root_joint = find_root_joint(request.root, loaded->graph->rig, warnings);
  const Value& needs_travel = carry == Carry::nothing ? request.in_place : request.root;
  if (!needs_travel.is_null() && carry != Carry::actor_and_root_motion && !loaded->graph->has_root_motion) {
    warnings.push_back({"no-root-motion", needs_travel.place(),
                        "this changes nothing in a run whose clips have no `root_motion`",
                        "give the clips that travel `root_motion: JOINT`; without it, their travel stays in the pose"});
  }
}

}  // namespace posebake
