#include "graph/report.h"

namespace posebake {

void NodeReport::reset(const Node& of, double in_output) {
  node = &of;
  weight = in_output;
  state = section = {};
  children.clear();
  weights.clear();
  numbers.clear();
  clips.clear();
  axes.clear();
  fades.clear();
  rules.clear();
}

const NodeReport* TickReport::find(const Node& node) const {
  for (const NodeReport& report : nodes()) {
    if (report.node == &node) return &report;
  }
  return nullptr;
}

}  // namespace posebake
