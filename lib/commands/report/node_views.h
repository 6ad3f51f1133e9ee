#pragma once

#include "commands/report/page.h"
#include "graph/graph.h"

namespace posebake::page {

// The nodes that lead to the output, each once and before those that it uses.
std::vector<const Node*> shown_nodes(const Graph& graph);

// Why a transition was not taken, for each number that a machine's verdict signals can hold.
JsonList verdict_texts();

// What the page shows of each node: its weights over time, and its diagram if it is a machine or a blend space.
class NodeViews {
 public:
  NodeViews(const Graph& graph, Table& signals);

  void record(const TickReport& report);
  JsonValue json() const { return views_; }

 private:
  struct Columns {
    int weight = 0;
    int first_part = 0;
    int current = 0;     // the index of a machine's state or a slot's montage, or a clip's time
    int first_axis = 0;  // an input and a position for each
    int alpha = 0;
    int first_verdict = 0;  // one for each exit of the current state
    int verdicts = 0;
  };

  void record_verdicts(const NodeReport& ran, const Columns& own);
  void record_axes(const NodeReport& ran, const Columns& own, const TickReport& report);

  Table& signals_;
  Values values_;
  std::vector<Columns> columns_;  // by a node's id
  JsonList views_;
};

}  // namespace posebake::page
