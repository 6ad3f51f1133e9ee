#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/machine_logic.h"
#include "base/text.h"
#include "commands/check/checks.h"

namespace posebake {
namespace {

// How far a rule is from having the wanted value: a comparison's gap, pressed below 1, and 1 for a wrong bool.
class Closeness {
 public:
  Closeness(const Program& program, const Values& values) : program_(program), values_(values) {}

  double distance(const Expression& rule, int index, bool wanted) {
    if ((rule.number(index, values_) != 0) == wanted) return 0;
    const Term& term = rule.terms[index];
    const int32_t* x = term.arguments;
    if (term.op == Op::logical_not) return distance(rule, x[0], !wanted);
    if (term.op == Op::logical_and || term.op == Op::logical_or) {
      const double first = distance(rule, x[0], wanted), second = distance(rule, x[1], wanted);
      return (term.op == Op::logical_and) == wanted ? first + second : std::min(first, second);
    }
    if (term.op >= Op::less && term.op <= Op::not_equal) {
      const double gap = length(rule.value(x[0], values_) - rule.value(x[1], values_));
      return 1e-9 + gap / (1 + gap);
    }
    const Variable* variable = variable_of(term);
    return variable != nullptr ? distance(variable->expression, variable->expression.root(), wanted) : 1;
  }

  // The values of what the rule compares, and of its bools.
  void list_values(const Expression& rule, int index, std::vector<std::string>& found) {
    const Term& term = rule.terms[index];
    if (term.op >= Op::less && term.op <= Op::logical_not) {
      for (int i = 0; i < term.count; ++i) list_values(rule, term.arguments[i], found);
      return;
    }
    if (term.op == Op::constant || (term.op == Op::negate && rule.terms[term.arguments[0]].op == Op::constant)) return;
    const std::string text =
        fmt::format("{} = {}", shortened(rule.text_of(index)), format_value(rule.value(index, values_), term.type));
    if (std::count(found.begin(), found.end(), text) == 0) found.push_back(text);
    if (const Variable* variable = variable_of(term))
      list_values(variable->expression, variable->expression.root(), found);
  }

 private:
  // Only a few are followed, since variables that each read the last one twice double the work at every step.
  const Variable* variable_of(const Term& term) {
    return term.op == Op::read && term.type == Type::boolean && variables_left_-- > 0 ? program_.variable_at(term.slot)
                                                                                      : nullptr;
  }

  const Program& program_;
  const Values& values_;
  int variables_left_ = 16;
};

class TransitionWatcher : public Watcher {
 public:
  explicit TransitionWatcher(const Run& run)
      : program_(run.graph.program),
        machines_(used_charts(run.graph)),
        tries_(run.graph.nodes.size()),
        values_{{}, run.graph.facing} {
    for (const StateChart* machine : machines_) tries_[machine->id].resize(machine->transitions.size());
  }

  void watch(std::span<const Frame> frames, std::string_view /*measured*/) override {
    if (machines_.empty()) return;
    for (const Frame& frame : frames) {
      values_.slots = frame.report->values;
      for (const NodeReport& report : frame.report->nodes()) {
        if (!report.node->used) continue;
        for (const RuleReport& rule : report.rules)
          note_rule(tries_[report.node->id][rule.transition->id], rule, frame.index);
      }
      for (const Event& event : frame.events) {
        // A tick between two frames leaves no report of its rules.
        if (event.route == nullptr || !event.node->used) continue;
        for (const Route::Gate& gate : event.route->gates) tries_[event.node->id][gate.leg->id].taken = true;
      }
    }
  }

  void conclude(Collector& out) const override {
    for (const StateChart* machine : machines_) {
      for (const Transition& transition : machine->transitions) {
        const RuleHistory& tries = tries_[machine->id][transition.id];
        if (tries.taken || transition.is_switched_off() || transition.is_implied) continue;
        out.add(
            "never-taken", {{machine}},
            {transition.place,
             fmt::format("{} is never taken in this run: {}", machine->name_of(transition),
                         why_not(*machine, transition, tries)),
             "if it should be, drive the rule's inputs in the timeline; `posebake explore` writes timelines that do"},
            tries.frame < 0 ? std::nullopt : std::optional(FrameRange{tries.frame, tries.frame}));
      }
    }
  }

 private:
  struct RuleHistory {
    bool taken = false;
    double distance = endless_value;
    int64_t frame = -1;  // on which it came closest
    std::vector<double> slots;
    const char* waits = nullptr;  // what it waited for then
  };

  void note_rule(RuleHistory& tries, const RuleReport& rule, int64_t frame) {
    tries.taken = tries.taken || rule.taken();
    if (tries.taken || tries.distance == 0) return;
    rule.clock.write_to(values_.slots);
    const Expression& when = rule.transition->when;
    double distance = Value::unbounded;
    try {
      distance = rule.holds() ? 0 : std::max(Closeness(program_, values_).distance(when, when.root(), true), 1e-9);
    } catch (const Error&) {
      // A part that the run itself skips may not be finite. Such a frame is the farthest.
      distance = Value::unbounded;
    }
    if (distance >= tries.distance) return;
    tries.distance = distance;
    tries.frame = frame;
    tries.waits = rule.waits() ? rule.obstacle() : nullptr;
    tries.slots = values_.slots;
  }

  std::string why_not(const StateChart& machine, const Transition& transition, const RuleHistory& tries) const {
    const std::string rule = shortened(transition.when.text);
    if (tries.frame < 0) {
      return transition.from < 0
                 ? "no state that it applies in is reached"
                 : fmt::format("it is never tried, since \"{}\" is never {}", machine.source_name(transition),
                               transition.from_conduit ? "passed that far" : "the current state");
    }
    if (tries.waits != nullptr) return fmt::format("it is open on frame {}, but {}", tries.frame, tries.waits);
    if (!transition.automatic) return "only a travel takes it, and none goes this way";
    if (tries.distance == 0) {
      return fmt::format(
          "`{}` holds on frame {}, but {}", rule, tries.frame,
          transition.to_conduit ? "the conduit is shut or an earlier transition wins" : "an earlier transition wins");
    }
    if (tries.distance == Value::unbounded) return fmt::format("`{}` never holds", rule);
    const Values values{tries.slots, values_.facing, tries.frame};
    std::vector<std::string> found;
    try {
      Closeness(program_, values).list_values(transition.when, transition.when.root(), found);
    } catch (const Error&) {
      found.emplace_back("a part that is not finite");
    }
    return fmt::format("`{}` comes closest on frame {}{}", rule, tries.frame,
                       found.empty() ? "" : ", with " + listed(found, 8));
  }

  const Program& program_;
  std::vector<const StateChart*> machines_;
  std::vector<std::vector<RuleHistory>> tries_;  // for each node and each of its transitions
  Values values_;
};

}  // namespace

std::unique_ptr<Watcher> watch_transitions(const Run& run) { return std::make_unique<TransitionWatcher>(run); }

}  // namespace posebake
