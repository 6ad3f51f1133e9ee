#pragma once

#include <map>

#include "graph/control.h"

namespace posebake {

// The clocks of a node's children that run whatever their weight. One that is self-contained is left alone while it has
// none, and is given the ticks that it missed when it is needed: the same bits, and a choice among hundreds of clips
// costs a tick no more than one among a few.
class IdleChildren {
 public:
  // The children of a node that cannot be left alone.
  static std::vector<int> busy_among(std::span<const Node* const> children);

  // Call these in order on each tick. `start_tick` forgets the children that ran on the last. If the node `pauses`
  // those with no weight, all that one can miss is a restart.
  void start_tick(const Control& control, const Visit& visit, const std::vector<int>& busy, bool pauses);
  void need(int64_t child);
  const std::vector<int>& needed() const { return needed_; }  // in order
  Advance advance(Control& control, const Node& child, int index, const Visit& visit);

  // Reports the children that ran. Unless the run has no use for idle nodes, all others catch up and are there too.
  template <class WeightOf>
  void report(Control& control, NodeReport& report, WeightOf weight_of) {
    const std::vector<const Node*>& children = report.node->children;
    for (int i = 0; control.reports_idle_nodes && i < static_cast<int>(children.size()); ++i) {
      if (children[i]->about.is_self_contained) catch_up(control, *children[i], i, ticks_);
      report.add_child(i, weight_of(i));
    }
    for (size_t i = 0; !control.reports_idle_nodes && i < needed_.size(); ++i)
      report.add_child(needed_[i], weight_of(needed_[i]));
  }

 private:
  struct Stretch {
    int64_t end;  // the count of ticks after it
    double dt;
  };

  void catch_up(Control& control, const Node& child, int index, int64_t ticks);

  std::vector<int> needed_;
  std::vector<Stretch> stretches_;  // of ticks with one length, since the last restart
  int64_t ticks_ = 0;
  bool counts_this_tick_ = false;
  double start_share_ = 0;            // at the last restart
  std::map<int, int64_t> ticks_had_;  // by child
};

}  // namespace posebake
