#include <fmt/core.h>

#include "engines/unity/nodes/layer.h"

namespace posebake::unity {
namespace {

const Keys synced_layer_keys{
    "a synced Unity layer", {{"states", "![any]", "one for each of its source's"}}, {&common_node_keys}};

[[noreturn]] void refuse_alone(const Node& layer) {
  throw Error(layer.place, fmt::format("\"{}\" is synced to another layer, and cannot run alone", layer.name),
              "run the whole controller");
}

}  // namespace

const NodeType synced_layer_node{"unity.synced_layer", &synced_layer_keys, load_node<SyncedLayer>};

SyncedLayer::SyncedLayer(NodeLoader& from) {
  for (const Value& item : from.fields["states"].items()) {
    const Fields fields(item, state_keys);
    add_state(fields, from);
    labels.push_back(fields["name"].text());
  }
}

Advance SyncedLayer::advance(Control& /*control*/, const Visit& /*visit*/) const { refuse_alone(*this); }
PoseRef SyncedLayer::emit(Control& /*control*/, Recipe& /*recipe*/) const { refuse_alone(*this); }

void SyncedLayer::report(Control& control, NodeReport& report) const {
  mixer(control).report(control, motions, report);
}

void SyncedLayer::describe(NodeDescription& out) const {
  for (size_t state = 0; state < labels.size(); ++state) {
    out.children[state].noun = "state";
    out.children[state].label = labels[state];
  }
  out.keeps_still_channels = true;
}

}  // namespace posebake::unity
