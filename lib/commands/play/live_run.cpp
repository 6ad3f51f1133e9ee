#include "commands/play/live_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/explain/moment.h"
#include "commands/play/message.h"
#include "commands/play/point_solver.h"
#include "graph/state_chart.h"
#include "text/yaml.h"
#include "timeline/load.h"

namespace posebake::play {
namespace {

Scenario unfed_scenario(std::shared_ptr<const LoadedGraph> loaded, const FrameRate& rate) {
  Scenario scenario(std::move(loaded), {});
  scenario.timeline.frame_rate = rate;
  scenario.schedule = schedule_of(scenario.timeline);
  return scenario;
}

Run run_with(const Scenario& scenario, const Kernels& kernels) {
  Run run = scenario.run();
  run.kernels = &kernels;
  return run;
}

// Nothing if a part that the run skipped is not finite.
std::string rule_with_values(const Expression& rule, const Values& values) {
  try {
    return explaining::with_values(rule, rule.root(), values);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

LiveRun::LiveRun(std::shared_ptr<const LoadedGraph> loaded, const FrameRate& rate, const Kernels& kernels)
    : scenario_(unfed_scenario(std::move(loaded), rate)),
      run_(run_with(scenario_, kernels)),
      sequencer_(run_, true, true),
      poser_(run_),
      page_({"", "live", rate, 0, 0, run_.graph.facing}, nullptr),
      columns_(run_.graph, rate, page_),
      pose_(run_.graph.rig.rest),
      pose_before_(identity_pose(run_.graph.rig.layout)),
      inputs_(run_.graph.program.initial_values()) {
  inputs_.facing = run_.graph.facing;
  frame_.pose = pose_.data();
}

page::PageData LiveRun::page_data() { return page_.finish(columns_.details()); }

void LiveRun::make_frame(const std::vector<InputChange>& changes) {
  const std::vector<Input>& inputs = graph().program.inputs();
  if (frames_ == most_frames || script_.keys.size() + changes.size() > most_changes) {
    throw Error({}, fmt::format("a live run ends at {} frames, or {} changes of inputs", most_frames, most_changes),
                "save it, or start again");
  }
  // The last of an input counts. Even a default may need rounding.
  std::map<int, Vec3> wanted;
  for (int index = 0; frames_ == 0 && index < static_cast<int>(inputs.size()); ++index)
    wanted[index] = InputChange(inputs[index], index, inputs[index].fallback).value;
  for (const InputChange& change : changes) wanted[change.index] = change.value;
  std::erase_if(wanted, [&](const auto& each) {
    return each.second == inputs_.get(inputs[each.first].slot, inputs[each.first].type());
  });
  for (const auto& [index, value] : wanted) sequencer_.player().set(inputs[index], value);

  sequencer_.next(frame_, true);
  poser_.pose(frame_, {.poses = true, .digests = true, .reports = true});
  run_.kernels->follow_signs(graph().rig.layout, pose_before_.data(), pose_.data());
  pose_before_ = pose_;
  columns_.record(frame_);

  for (const auto& [index, value] : wanted) {
    script_.keys.push_back({frames_, index, value});
    if (!inputs[index].fires()) inputs_.set(inputs[index].slot, inputs[index].type(), value);
  }
  script_.end = frames_++;
  std::string encoded;
  digests_.encode({&frame_, 1}, encoded);
  digests_.consume({&frame_, 1}, encoded);
}

// [NODE, TRANSITION, "2.9 > 3"] for each rule that the last frame tried.
JsonList LiveRun::rule_values() const {
  JsonList rules;
  if (frames_ == 0 || !failure_.empty()) return rules;
  Values values{frame_.report->values, graph().facing, frame_.index};
  for (const NodeReport& node : frame_.report->nodes()) {
    for (const RuleReport& rule : node.rules) {
      if (!rule.transition->has_rule || !rule.transition->automatic) continue;
      rule.clock.write_to(values.slots);
      rules.emplace_back(JsonList{node.node->id, rule.transition->id, rule_with_values(rule.transition->when, values)});
    }
  }
  return rules;
}

std::string LiveRun::step(const Value& frames) {
  if (frames.items().size() > most_frames_at_once)
    frames.fail(fmt::format("at most {} frames are made at once", most_frames_at_once));
  std::vector<std::vector<InputChange>> changes;
  for (const Value& frame : frames.items()) {
    std::vector<InputChange>& of_frame = changes.emplace_back();
    for (const Value& change : frame.items()) of_frame.emplace_back(graph(), change);
  }
  JsonList hashes, events;
  std::vector<float> rows;
  for (size_t i = 0; i < changes.size() && failure_.empty(); ++i) {
    try {
      make_frame(changes[i]);
    } catch (const Error& error) {
      failure_ = error.diagnostic().render("error");
      break;
    }
    page_.poses.move_row_to(rows);
    page_.signals.move_row_to(rows);
    hashes.emplace_back(digest_text(frame_.digest));
    for (const Event& event : frame_.events) events.emplace_back(page::event_json(event).add("frame", frame_.index));
  }
  return message_of(JsonObject{{"hashes", hashes}, {"events", events}, {"rules", rule_values()}, {"error", failure_}},
                    {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(float)});
}

JsonList LiveRun::changes_for_point(int node, const Value& point) {
  const SpacePlot& space = graph().nodes[node]->about.plot;
  if (space.axes.empty() || point.items().size() != space.axes.size()) point.fail("this is no point of a blend space");
  std::vector<double> at;
  for (const Value& part : point.items()) at.push_back(part.number(-1e9, 1e9));
  return json_list(inputs_for_point(graph(), inputs_, space, at), [](const InputChange& change) {
    return JsonList{change.index, change.value.x, change.value.y, change.value.z};
  });
}

std::string LiveRun::timeline_text() const {
  if (frames_ == 0) throw Error({}, "nothing was played yet");
  const Program& program = graph().program;
  const Schedule& rates = scenario_.schedule;
  std::string text =
      script_.yaml({program.inputs(), rates.frame_rate, rates.tick_rate, program.initial_values().slots});
  Warnings none;
  const Timeline timeline = load_timeline(parse_yaml(std::make_shared<SourceFile>(SourceFile{"the recording", text})),
                                          graph().program.inputs(), none);
  DigestSink baked;
  bake({.graph = graph(),
        .timeline = timeline,
        .schedule = schedule_of(timeline),
        .kernels = run_.kernels,
        .parallel = false},
       baked);
  if (baked.digest() != digests_.digest())
    throw Error({}, "the recording would not bake to the poses that were shown",
                "this is a fault of posebake; please report it with the graph", Fault::system);
  return text;
}

}  // namespace posebake::play
