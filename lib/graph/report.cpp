#include "graph/report.h"

#include "graph/node.h"

namespace posebake {

const char* RuleReport::obstacle() const {
  // clang-format off
  switch (verdict) {
    case Verdict::taken: break;
    case Verdict::rule_is_false: return "its rule is false";
    case Verdict::needs_travel: return "only a travel takes it";
    case Verdict::switched_off: return "it is switched off";
    case Verdict::outranked: return "an earlier transition was taken";
    case Verdict::leads_to_current_state: return "`any` never leads to the current state";
    case Verdict::conduit_is_shut: return "the conduit's does not";
    case Verdict::no_way_on: return "no transition out of the conduit holds";
    case Verdict::waits_for_exit_time: return "it waits for its exit time";
    case Verdict::waits_for_end: return "it waits for the end of its state";
    case Verdict::waits_for_fade: return "it cannot interrupt the fade that is running";
    case Verdict::waits_for_travel: return "a travel is under way, and goes another way";
    case Verdict::blocked: return "an earlier transition is waiting, and blocks it";
  }
  // clang-format on
  return "";
}

void NodeReport::reset(const Node& of, double in_output) {
  node = &of;
  weight = in_output;
  state = section = remark = {};
  state_index = section_index = -1;
  clock = {};
  children.clear();
  weights.clear();
  numbers.clear();
  clips.clear();
  axes.clear();
  fades.clear();
  rules.clear();
  conditions.clear();
  path.clear();
}

void NodeReport::add_child(size_t index, double its_weight) {
  children.push_back({node->children[index], its_weight, static_cast<int>(index)});
}

void NodeReport::add_clip(size_t index, double time, double its_weight) {
  clips.push_back({node->clips[index], time, its_weight, static_cast<int>(index)});
}

const NodeReport* TickReport::find(const Node& node) const {
  for (const NodeReport& report : nodes()) {
    if (report.node == &node) return &report;
  }
  return nullptr;
}

}  // namespace posebake
