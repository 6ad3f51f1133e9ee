#pragma once

#include <map>
#include <set>

#include "bake/bake.h"

// The parts of an explanation.
namespace posebake::explaining {

// All that is known of one frame.
struct Moment {
  Moment(const Run& run, int64_t frame);

  // For evaluating expressions as a tick did.
  Values values_of(const TickReport& report) const { return {report.values, graph.facing, report.tick}; }

  const Graph& graph;
  TickReport tick;                  // the last at or before the frame
  std::vector<TickReport> earlier;  // ticks since the frame before on which a transition was taken
  std::vector<Event> events;
  std::set<int> waiting;  // the slots of triggers that are set, and that nothing has acted on

  Recipe recipe;
  std::vector<Transform> pose;
  std::vector<Measurement> measurements;
};

// Lines of text, each indented by its depth.
class Outline {
 public:
  void add(int depth, std::string_view line);

  std::string text;
};

std::string percent(double weight);
std::string brief(double number);

// "2.9 > 3" for `speed > 3`: the names in a part of an expression give way to their values.
std::string with_values(const Expression& expression, int term, const Values& values);

std::string node_tree(const Moment& moment);
std::string rule_verdicts(const Moment& moment);
std::string joint_sources(const Moment& moment, int joint);

}  // namespace posebake::explaining
