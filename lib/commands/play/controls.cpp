#include "commands/play/controls.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace posebake::play {
namespace {

constexpr double largest_sent = 1e9;

struct SliderRange {
  double least = 0;
  double most = 1;

  void include(double value) {
    least = std::clamp(value, -largest_sent, least);
    most = std::clamp(value, most, largest_sent);
  }
};

using SliderRanges = std::map<int, SliderRange>;  // by slot

// Widens the range of the value that a term comes from, so that the term can reach a number.
void reach(const Expression& expression, int index, double number, SliderRanges& ranges) {
  const Term& term = expression.terms[index];
  if (term.op == Op::read) return ranges[term.slot].include(number);
  const bool passes_on = term.op == Op::component || term.op == Op::length || term.op == Op::size2d ||
                         term.op == Op::abs || term.op == Op::clamp || has_memory(term.op);
  if (passes_on) return reach(expression, term.arguments[0], number, ranges);
  const int sides = term.op == Op::multiply ? 2 : term.op == Op::divide ? 1 : 0;
  for (int side = 0; side < sides; ++side) {
    const Term& factor = expression.terms[term.arguments[1 - side]];
    if (factor.op != Op::constant || factor.value == 0) continue;
    reach(expression, term.arguments[side], sides == 2 ? number / factor.value : number * factor.value, ranges);
  }
}

void reach_past_comparisons(const Expression& expression, SliderRanges& ranges) {
  for (const Term& term : expression.terms) {
    for (int side = 0; side < 2 && term.op >= Op::less && term.op <= Op::not_equal; ++side) {
      const Term& bound = expression.terms[term.arguments[side]];
      if (bound.op == Op::constant) reach(expression, term.arguments[1 - side], 2 * bound.value, ranges);
    }
  }
}

// Far enough for the axes and choices that each value feeds, and past the numbers that it is compared with.
SliderRanges slider_ranges(const Graph& graph) {
  SliderRanges ranges;
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    const double last_child = std::max(static_cast<double>(node->children.size()) - 1, 0.0);
    for (const auto& [key, expression] : node->expressions) {
      reach_past_comparisons(expression, ranges);
      if (key == "rate") reach(expression, expression.root(), 2, ranges);
      if (key == "index" || key == "value") reach(expression, expression.root(), last_child, ranges);
    }
    for (const SpacePlot::Axis& axis : node->about.plot.axes) {
      for (const double end : {axis.least, axis.most}) reach(*axis.value, axis.value->root(), end, ranges);
    }
  }
  // A variable's slot comes after those that it reads.
  std::map<int, const Expression*, std::greater<>> variables;
  for (const Variable& variable : graph.program.variables()) variables[variable.slot] = &variable.expression;
  for (const auto& [slot, expression] : variables) {
    reach_past_comparisons(*expression, ranges);
    const SliderRange own = ranges[slot];
    for (const double end : {own.least, own.most}) reach(*expression, expression->root(), end, ranges);
  }
  return ranges;
}

JsonObject input_control(const Input& input, SliderRange range) {
  for (int part = 0; part < input.part_count() && !input.fires(); ++part) range.include(2 * input.fallback[part]);
  if (input.part_count() > 1) range = {std::min(range.least, -range.most), std::max(range.most, -range.least)};
  if (input.kind == Input::Kind::rotator) range = {-180, 180};
  return {{"name", input.name},
          {"kind", input.kind_name()},
          {"parts", json_list(input.part_names())},
          {"options", json_list(input.options)},
          {"value", JsonList{input.fallback.x, input.fallback.y, input.fallback.z}},
          {"least", range.least},
          {"most", range.most}};
}

Vec3 sent_value(const Input& input, std::span<const Value> numbers) {
  Vec3 value;
  for (int part = 0; part < input.part_count(); ++part) value[part] = numbers[part].number(-largest_sent, largest_sent);
  if (input.type() == Type::boolean) value.x = numbers[0].integer(0, 1);
  if (input.kind == Input::Kind::request)
    value.x = input.options.empty() ? numbers[0].number(0, largest_sent)
                                    : numbers[0].integer(0, static_cast<int>(input.options.size()) - 1);
  return value;
}

InputChange read_change(const Graph& graph, const Value& sent) {
  if (sent.items().size() != 4) sent.fail("expected an input's index and three numbers");
  const int index = sent.items()[0].integer(0, static_cast<int>(graph.program.inputs().size()) - 1);
  const Input& input = graph.program.inputs()[index];
  return {input, index, sent_value(input, sent.items().subspan(1))};
}

}  // namespace

JsonObject controls_json(const Graph& graph) {
  SliderRanges ranges = slider_ranges(graph);
  const auto constant_json = [](const auto& constant) {
    return JsonObject{{"name", constant.first}, {"value", constant.second}};
  };
  return {{"inputs", json_list(graph.program.inputs(),
                               [&](const Input& input) { return input_control(input, ranges[input.slot]); })},
          {"constants", json_list(graph.program.constants(), constant_json)}};
}

InputChange::InputChange(const Graph& graph, const Value& sent) : InputChange(read_change(graph, sent)) {}

InputChange::InputChange(const Input& input, int its_index, const Vec3& wanted) : index(its_index), value(wanted) {
  // A timeline adds and subtracts a rotator's keys, which is exact for sixteenths of a degree.
  constexpr double angle_steps = 16;
  for (int part = 0; part < input.part_count(); ++part) {
    if (input.kind == Input::Kind::integer) value[part] = std::round(value[part]);
    if (input.kind == Input::Kind::rotator)
      value[part] = math::normalize_angle(std::round(value[part] * angle_steps) / angle_steps);
    value[part] += 0.0;  // a timeline has no -0
  }
}

}  // namespace posebake::play
