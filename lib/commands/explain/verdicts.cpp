#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "commands/explain/moment.h"
#include "graph/playback/playback.h"
#include "graph/state_chart.h"

namespace posebake::explaining {
namespace {

// A name, a part of one, or a call whose value comes from earlier ticks.
bool stands_for_a_value(const Expression& expression, const Term& term) {
  if (term.op == Op::component) return stands_for_a_value(expression, expression.terms[term.arguments[0]]);
  return term.op == Op::read || term.op >= Op::interp_to;
}

// Nothing if it is not finite. A run skips some parts of a rule, and explaining them must not fail.
std::optional<Vec3> value_if_finite(const Expression& expression, int term, const Values& values) {
  try {
    return expression.value(term, values);
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool is_true(const Expression& rule, int term, const Values& values) {
  return value_if_finite(rule, term, values).value_or(Vec3{}).x != 0;
}

// Writes the rules that one tick recorded, with their values.
class RuleWriter {
 public:
  RuleWriter(const Moment& moment, const TickReport& tick, Outline& out)
      : program_(moment.graph.program), values_(moment.values_of(tick)), out_(out) {}

  void write_chart(const NodeReport& report, const std::string& when) {
    const StateChart& chart = *report.node->about.chart;
    int round = -1;
    bool has_left = true;
    for (const RuleReport& rule : report.rules) {
      if (std::exchange(round, rule.round) != rule.round) {
        out_.add(1, fmt::format("{}, in {} for {} s{}", chart.name, chart.states[rule.state].name,
                                brief(rule.clock.state_time), when));
        has_left = false;
      }
      write_leg(chart, rule);
      has_left = has_left || rule.taken();
    }
    write_travel(report);
    if (!has_left) return;
    out_.add(1, fmt::format("{}, in {}: {}", chart.name, report.state,
                            chart.states[report.state_index].exits.empty()
                                ? "it has no outgoing transition"
                                : "just entered; its rules are tried on the next tick"));
  }

  void write_conditions(const NodeReport& report) {
    const std::string& noun = report.node->about.state_noun;
    const std::string playing = report.state.empty() ? "no " + noun : std::string(report.state);
    out_.add(1, report.node->name + (noun.empty() ? "" : ", playing " + playing));
    for (const ConditionReport& condition : report.conditions) {
      condition.clock.write_to(values_.slots);
      write_rule(2, fmt::format("{} {}", condition.subject, condition.verb), *condition.rule);
      if (condition.remark != nullptr && holds(*condition.rule)) out_.add(3, condition.remark);
    }
  }

 private:
  using Verdict = RuleReport::Verdict;

  bool holds(const Expression& rule) const { return is_true(rule, rule.root(), values_); }

  static std::string verdict_text(const StateChart& chart, const RuleReport& rule) {
    const Transition& leg = *rule.transition;
    if (rule.taken()) {
      const char* taken = rule.on_path ? "TAKEN by a travel" : "TAKEN";
      if (!chart.has_fade(leg)) return taken;
      return fmt::format("{}, with {} of {}", taken, leg.fade.inertial ? "an inertial blend" : "a fade",
                         leg.fade_text());
    }
    const bool is_open = rule.holds() && rule.verdict != Verdict::leads_to_current_state;
    const char* although = rule.on_path                                 ? "it is next on a travel's path, but "
                           : is_open && (leg.has_rule || !rule.waits()) ? "its rule holds, but "
                                                                        : "";
    return fmt::format("not taken: {}{}", although, rule.obstacle());
  }

  void write_wait(int depth, const RuleReport& rule) {
    const Transition& leg = *rule.transition;
    if (leg.wait == Transition::Wait::exit_time) {
      out_.add(depth, fmt::format("its exit time is {}, and the state has played {} of its length",
                                  brief(leg.exit_time), brief(rule.played)));
    } else if (leg.wait == Transition::Wait::end && rule.clock.time_remaining >= never) {
      out_.add(depth, "it leaves at the state's end, which is not in sight");
    } else if (leg.wait == Transition::Wait::end) {
      out_.add(depth, fmt::format("it leaves {} s before the state's end, which is {} s away", brief(leg.fade.duration),
                                  brief(rule.clock.time_remaining)));
    }
  }

  void write_travel(const NodeReport& report) {
    if (report.path.empty()) return;
    std::string path(report.state);
    for (const int state : report.path) path.append(" -> ").append(report.node->about.chart->states[state].name);
    out_.add(1, fmt::format("{} is travelling: {}", report.node->name, path));
  }

  void write_leg(const StateChart& chart, const RuleReport& rule) {
    const Transition& leg = *rule.transition;
    const int depth = 2 + rule.depth;
    rule.clock.write_to(values_.slots);
    out_.add(depth, fmt::format("{}-> {}{}: {} ({})", leg.from < 0 ? fmt::format("{} ", chart.any_name) : "",
                                leg.to_conduit ? "conduit " : "", chart.target_name(leg), verdict_text(chart, rule),
                                leg.place.to_string()));
    if (leg.has_rule && leg.automatic && !rule.on_path) write_rule(depth + 1, "when", leg.when);
    write_wait(depth + 1, rule);
    if (!rule.remark.empty()) out_.add(depth + 1, rule.remark);
    if (!leg.to_conduit || !rule.holds() || rule.on_path || rule.waits() || rule.verdict == Verdict::outranked) return;
    const Expression& gate = chart.conduits[leg.to].when;
    if (!gate.is_constant()) write_rule(depth + 1, "the conduit is open when", gate);
  }

  void write_rule(int depth, const std::string& lead, const Expression& rule) {
    const std::string filled = with_values(rule, rule.root(), values_);
    const std::string truth = !value_if_finite(rule, rule.root(), values_) ? "not finite"
                              : holds(rule)                                ? "true"
                                                                           : "false";
    out_.add(depth, fmt::format("{} {}  =>  {}", lead, rule.text, filled == truth ? truth : filled + "  =>  " + truth));
    int room = 12;
    write_reasons(depth + 1, rule, rule.root(), true, room);
  }

  // The comparisons and names that decide a part of a rule.
  void write_reasons(int depth, const Expression& rule, int index, bool is_whole, int& room) {
    const Term& term = rule.terms[index];
    const bool truth = is_true(rule, index, values_);
    if (term.op == Op::logical_not || term.op == Op::logical_and || term.op == Op::logical_or) {
      for (int i = 0; i < term.count; ++i) {
        if (term.count == 1 || is_true(rule, term.arguments[i], values_) == truth)
          write_reasons(depth, rule, term.arguments[i], is_whole && term.count == 1, room);
      }
      return;
    }
    const Variable* variable = term.op == Op::read ? program_.variable_at(term.slot) : nullptr;
    if (term.op == Op::constant || --room < 0) return;
    if (variable != nullptr) {
      const Expression& inner = variable->expression;
      out_.add(depth, fmt::format("{} is {}  =>  {}  =>  {}", variable->name, inner.text,
                                  with_values(inner, inner.root(), values_), truth));
      write_reasons(depth + 1, inner, inner.root(), true, room);
    } else if (term.op >= Op::less && term.op <= Op::not_equal) {
      write_comparison(depth, rule, term, truth);
    } else if (!is_whole) {
      out_.add(depth, fmt::format("{} is {}", rule.text_of(index), truth));
    }
  }

  void write_comparison(int depth, const Expression& rule, const Term& term, bool truth) {
    const bool flipped = rule.terms[term.arguments[0]].op == Op::constant;
    const int subject = term.arguments[flipped ? 1 : 0], bound = term.arguments[flipped ? 0 : 1];
    const std::optional<Vec3> value = value_if_finite(rule, subject, values_),
                              limit = value_if_finite(rule, bound, values_);
    if (!value || !limit) return;
    const Type type = rule.terms[subject].type;
    std::string line = fmt::format("{} is {}", rule.text_of(subject), format_value(*value, type));
    const double gap = value->x - limit->x;
    if (type == Type::number && gap != 0) {
      line += fmt::format(", {} {} {}", brief(std::abs(gap)), gap < 0 ? "below" : "above", format_value(*limit, type));
    } else if (type == Type::number && !truth) {
      line += ", exactly on the threshold";
    }
    out_.add(depth, line);
  }

  const Program& program_;
  Values values_;
  Outline& out_;
};

}  // namespace

std::string with_values(const Expression& expression, int term, const Values& values) {
  const Term& own = expression.terms[term];
  if (stands_for_a_value(expression, own)) return format_value(expression.value(term, values), own.type);
  std::string text;
  uint32_t done = own.begin;
  for (int i = 0; i < own.count; ++i) {
    const Term& part = expression.terms[own.arguments[i]];
    // min(a, b, c) is held as two calls with one text.
    if (part.begin < done) continue;
    text += expression.text.substr(done, part.begin - done);
    const std::string filled = with_values(expression, own.arguments[i], values);
    text += text.ends_with('-') && filled.starts_with('-') ? '(' + filled + ')' : filled;
    done = part.end;
  }
  return text + expression.text.substr(done, own.end - std::min(done, own.end));
}

std::string rule_verdicts(const Moment& moment) {
  Outline out;
  for (const TickReport& tick : moment.earlier) {
    for (const NodeReport& report : tick.nodes()) {
      if (std::none_of(report.rules.begin(), report.rules.end(), [](const RuleReport& r) { return r.taken(); }))
        continue;
      RuleWriter(moment, tick, out).write_chart(report, fmt::format(", on tick {} since the frame before", tick.tick));
    }
  }
  RuleWriter writer(moment, moment.tick, out);
  for (const NodeReport& report : moment.tick.nodes()) {
    if (report.node->about.chart != nullptr) writer.write_chart(report, "");
    if (!report.conditions.empty()) writer.write_conditions(report);
  }
  return out.text;
}

}  // namespace posebake::explaining
