// A node type that no tool has heard of, defined here and nowhere else.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "commands/check/check.h"
#include "commands/explain/explain.h"
#include "commands/explore/explore.h"
#include "commands/report/diagram.h"
#include "commands/report/node_views.h"
#include "commands/trace/trace.h"
#include "formats/bake_file.h"
#include "formats/import.h"
#include "graph/control.h"
#include "graph/load/joints.h"
#include "graph/nodes/reference.h"
#include "support/files.h"
#include "support/stage.h"

namespace posebake::test {
namespace {

using Catch::Contains;

// Moves one joint along its parent's y axis, by its one number.
struct Lift : Operation {
  int joint = 0;

  void run(PosePass& pass, Inputs inputs, Numbers numbers, float* out) const override {
    pass.copy(inputs[0], out);
    out[pass.layout().translation(joint) + lanes] += static_cast<float>(numbers.weight());
  }

  JointOrigin origin_of(int asked, const Rig& /*rig*/, Inputs /*inputs*/, Numbers numbers) const override {
    return {{{0, 1, asked}}, {}, asked == joint ? fmt::format("lifts it by {} m", numbers.weight()) : ""};
  }
};

// Lays a pose over the masked joints of its base, and lifts a joint by a tenth of that weight.
class Carrying : public Node {
 public:
  explicit Carrying(NodeLoader& from)
      : base_(from.pose("base")),
        over_(from.pose("over")),
        weight_(from.number("weight", 1)),
        layer_(from.rig, shares_of(from), Space::local) {
    lift_.joint = find_joint(from.fields["lifts"], from.rig.skeleton);
    labels = {"over"};
  }

  Advance advance(Control& control, const Visit& visit) const override {
    control.advance(*over_, visit.share(fade_in_weight(weight_, control.values)));
    return control.advance(*base_, visit);
  }

  PoseRef emit(Control& control, Recipe& recipe) const override {
    const PoseRef under = control.emit(*base_, recipe);
    const double weight = fade_in_weight(weight_, control.values);
    if (weight == 0) return under;
    return recipe.add(lift_, {recipe.add(layer_, {under, control.emit(*over_, recipe)}, {weight})}, {weight / 10});
  }

  void report(Control& control, NodeReport& report) const override {
    report.add_child(0, 1);
    report.add_child(1, fade_in_weight(weight_, control.values));
    report.weights.push_back({labels[0], report.children[1].weight});
  }

  void describe(NodeDescription& out) const override {
    out.children[1].make_layer(weight_, layer_.shares(), Space::local);
    out.children[1].label = "over";
    out.add_choice(1);
  }

 private:
  static Rows shares_of(NodeLoader& from) {
    Rows shares = from.rig.no_shares();
    const std::vector<double> mask = from.builder.mask(from.fields["mask"]);
    std::copy(mask.begin(), mask.end(), shares.begin());
    return shares;
  }

  const Node* base_;
  const Node* over_;
  Expression weight_;
  BlendLayer layer_;
  Lift lift_;
};

const Keys carrying_keys{"a carrying node",
                         {{"base", "!pose", ""},
                          {"over", "!pose", ""},
                          {"weight", "expression", ""},
                          {"mask", "![text]", ""},
                          {"lifts", "!text", ""}},
                         {&common_node_keys}};
const NodeType carrying_node{"carrying", &carrying_keys, load_node<Carrying>};

// The mannequin aims, and walks with that joint and all below it. The input `load` of 8 gives the weight 1.
Scenario carrying_from(const std::string& joint, const char* load) {
  static const bool added = (add_node_type(carrying_node), true);
  REQUIRE(added);
  const auto loaded = graph_from(R"(
include: [mannequin.yaml]
inputs: {load: float}
nodes:
  aim:
    type: aim_offset
    base: idle
    reference: aim_level_centre
    axes: [{value: 30}]
    samples: [{clip: aim_level_left, at: -90}, {clip: aim_level_centre, at: 0}, {clip: aim_level_right, at: 90}]
  carry: {type: carrying, base: aim, over: walk, weight: load - 7, lifts: hand_l, mask: [)" +
                                 joint + R"(]}
output: carry
)");
  ScenarioRequest request{.fps = Value::scalar("10", {}), .duration = Value::scalar("1", {})};
  if (load != nullptr) request.set.push_back({Value::scalar("load", {}), Value::scalar(load, {})});
  return {loaded, request};
}

std::vector<std::string> codes_in_run(const Scenario& scenario) {
  const Run run = scenario.run();
  FindingsSink sink(run);
  bake(run, sink);
  std::vector<std::string> codes;
  for (const Finding& finding : merged(graph_findings(run.graph), sink.findings())) {
    if (finding.severity != Severity::note) codes.emplace_back(finding.code);
  }
  return codes;
}

}  // namespace

TEST_CASE("a new node's translation reaches the baked file, though no clip moves that joint") {
  const Scenario scenario = carrying_from("upper_arm_l", "7.5");
  const Rig& rig = scenario.loaded->graph->rig;
  const int hand = rig.skeleton.find_joint("hand_l");
  for (const auto& clip : scenario.loaded->graph->clips)
    REQUIRE(rig.layout.first_group() + clip->keys->active_groups() * group_floats <= rig.layout.translation(hand));
  const Scratch scratch;
  OutputFile out(scratch / "out.glb");
  bake_into(out, Format::glb, scenario.run(), nullptr, {});
  out.commit();
  Warnings warnings;
  const auto scene = import_scene(scratch / "out.glb");
  CHECK(scene->take(0, warnings).pose_at(0.5, scene->skeleton)[hand].translation.y ==
        Approx(rig.skeleton.joints[hand].rest.translation.y + 0.05));
}

TEST_CASE("trace and explain know a new node") {
  const Scenario scenario = carrying_from("upper_arm_l", "7.25");
  const Run run = scenario.run();
  const Scratch scratch;
  OutputFile out(scratch / "out.jsonl");
  TraceSink sink(run.graph, TraceFormat::jsonl, {}, out);
  bake(run, sink);
  out.commit();
  const std::string trace = contents(scratch / "out.jsonl");
  const auto nodes = nlohmann::json::parse(trace.substr(0, trace.find('\n')))["nodes"];
  CHECK(nodes["carry"] == nlohmann::json{{"type", "carrying"}, {"weight", 1}, {"weights", {{"over", 0.25}}}});
  CHECK(nodes["carry/over"]["weight"] == 0.25);

  const auto explained = [&](const char* joint) {
    const std::string text = explain_frame(run, 3, run.graph.rig.skeleton.find_joint(joint));
    return text.substr(text.find("\nJoint "));
  };
  CHECK_THAT(explained("hand_l"), Catch::Matches(R"([^]*\n  75% +idle at 0.3 s[^]*\n  25% +walk at 0.3 s[^]*)"));
  CHECK_THAT(explained("hand_l"), Contains("carry (carrying) lifts it by 0.025 m"));
  CHECK_THAT(explained("hand_r"), Catch::Matches(R"([^]*\n  100% +idle at 0.3 s[^]*)") && !Contains("walk at"));
  CHECK_THAT(explained("hand_r"), Contains("has weight 0.25 and a mask weight of 0 in hand_r"));
}

TEST_CASE("check sees through a new node's mask") {
  CHECK(codes_in_run(carrying_from("spine1", "8")) == std::vector<std::string>{"aim-overridden"});
  CHECK(codes_in_run(carrying_from("hand_l", "8")).empty());
  CHECK(codes_in_run(carrying_from("spine1", "0")).empty());
}

TEST_CASE("explore finds the input that gives a new node's child weight") {
  const Exploration exploration(carrying_from("upper_arm_l", nullptr), {});
  CHECK(exploration.coverage.tally(Coverage::Kind::choice).all == 1);
  CHECK(exploration.coverage.tally(Coverage::Kind::choice).reached == 1);
  CHECK_THAT(exploration.timelines.at(0).yaml, Contains("carry: pose 1") && Contains("load:"));
}

TEST_CASE("the report knows a new node") {
  const Scenario scenario = carrying_from("upper_arm_l", "7.25");
  const Graph& graph = *scenario.loaded->graph;
  CHECK_THAT(graphviz_of(graph), Contains(fmt::format("n{} -> n{} [label=\"layer over\"]",
                                                      graph.find_node("carry/over")->id, graph.output->id)));
  page::Table signals(1 << 20);
  const auto view = nlohmann::json::parse(compact_json(page::NodeViews(graph, signals).json())).at(0);
  CHECK(view["type"] == "carrying");
  CHECK(view["parts"] == nlohmann::json{"over"});
  CHECK(view["children"].size() == 2);
}

}  // namespace posebake::test
