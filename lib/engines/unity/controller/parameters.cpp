#include "engines/unity/controller/parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "expression/tokens.h"
#include "math/functions.h"

namespace posebake::unity {
namespace {

using Kind = Parameter::Kind;
using Mode = Condition::Mode;

const char* kind_name(Kind kind) {
  constexpr const char* names[] = {"float", "int", "bool", "trigger"};
  return names[static_cast<int>(kind)];
}

// The position of a code of Unity's among those that it has.
int decode(const Property& code, std::initializer_list<int64_t> known, std::string_view what) {
  const auto* found = std::find(known.begin(), known.end(), code.integer());
  if (found == known.end())
    code.fail(fmt::format("{} is no {} that Unity has", code.integer(), what), "save the controller again in Unity");
  return static_cast<int>(found - known.begin());
}

}  // namespace

bool Condition::holds_at(double value) const {
  // clang-format off
  switch (mode) {
    case Mode::is_true: return value != 0;
    case Mode::is_false: return value == 0;
    case Mode::greater: return value > threshold;
    case Mode::less: return value < threshold;
    case Mode::equal: return value == threshold;
    case Mode::not_equal: break;
  }
  // clang-format on
  return value != threshold;
}

Parameters::Parameters(const Object& controller) {
  for (const Property& item : controller["m_AnimatorParameters"].items()) {
    const auto kind = static_cast<Kind>(decode(item["m_Type"], {1, 3, 4, 9}, "type of parameter"));
    const char* key = kind == Kind::number    ? "m_DefaultFloat"
                      : kind == Kind::integer ? "m_DefaultInt"
                                              : "m_DefaultBool";
    const std::string name = item["m_Name"].text();
    if (name.empty() || !by_name_.emplace(name, static_cast<int>(all_.size())).second) continue;
    all_.push_back({name, item["m_Name"].place(), kind, item[key].number()});
    declared_.push_back(name);
  }
}

int Parameters::read(const Property& name, Kind kind_if_missing) {
  const std::string text = name.text().empty() ? "(none)" : name.text();
  const auto [found, is_missing] = by_name_.emplace(text, static_cast<int>(all_.size()));
  if (is_missing) {
    all_.push_back({text, name.place(), kind_if_missing});
    faults_.push_back(
        {"missing-parameter", name.place(),
         name.text().empty() ? "no parameter is chosen here"
                             : fmt::format("the controller has no parameter \"{}\"", shortened(text)),
         declared_.empty() ? "add it in the Animator window" : suggestion(text, declared_, "parameters")});
  }
  all_[found->second].is_read = true;
  return found->second;
}

void Parameters::note_read(const std::string& name) {
  if (const auto found = by_name_.find(name); found != by_name_.end()) all_[found->second].is_read = true;
}

void Parameters::note_wrong_kind(const Property& name, const Parameter& parameter, std::string_view needed) {
  faults_.push_back({"missing-parameter", name.place(),
                     fmt::format("\"{}\" has the type {}, but is read as {} here", shortened(parameter.name),
                                 kind_name(parameter.kind), needed),
                     "choose the parameter again in the Inspector, or change its type back"});
}

Condition Parameters::condition(const Property& written) {
  const auto mode = static_cast<Mode>(decode(written["m_ConditionMode"], {1, 2, 3, 4, 6, 7}, "kind of condition"));
  const bool wants_bool = mode <= Mode::is_false;
  const Property name = written["m_ConditionEvent"];
  const int index = read(name, wants_bool ? Kind::boolean : mode >= Mode::equal ? Kind::integer : Kind::number);
  if (wants_bool != all_[index].is_bool()) note_wrong_kind(name, all_[index], wants_bool ? "a bool" : "a number");
  return {index, mode, wants_bool ? 0 : written["m_EventTreshold"].number()};
}

std::string Parameters::as_number(const Parameter& parameter) const {
  const std::string name = quoted_name(parameter.name);
  return parameter.is_bool() ? fmt::format("if({}, 1, 0)", name) : name;
}

Value Parameters::number(const Property& name) {
  const Parameter& parameter = all_[read(name, Kind::number)];
  if (parameter.kind != Kind::number) note_wrong_kind(name, parameter, "a float");
  return Value::scalar(as_number(parameter), name.place());
}

std::string Parameters::text_of(const Conditions& conditions) const {
  constexpr const char* signs[] = {"!=", "==", ">", "<", "==", "!="};
  std::string text;
  for (const auto& [index, mode, threshold] : conditions) {
    const Parameter& parameter = all_[index];
    if (!text.empty()) text += " and ";
    text += parameter.is_bool() && mode <= Mode::is_false
                ? fmt::format("{}{}", mode == Mode::is_false ? "not " : "", quoted_name(parameter.name))
                : fmt::format("{} {} {}", as_number(parameter), signs[static_cast<int>(mode)], threshold);
  }
  return text;
}

bool Parameters::has_trigger(const Conditions& conditions) const {
  return std::any_of(conditions.begin(), conditions.end(), [&](const Condition& each) {
    return all_[each.parameter].kind == Kind::trigger && each.mode == Mode::is_true;
  });
}

// Splits on one parameter at a time, at a value in each range that its thresholds cut.
bool Parameters::cover(const std::vector<Conditions>& choices, int& steps) const {
  if (std::any_of(choices.begin(), choices.end(), [](const Conditions& each) { return each.empty(); })) return true;
  if (choices.empty()) return false;
  const int index = choices[0][0].parameter;
  std::set<double> values{0, 1};
  for (const Conditions& choice : choices) {
    for (const auto& [parameter, mode, threshold] : choice) {
      if (parameter != index || all_[index].is_bool()) continue;
      const bool is_whole = all_[index].kind == Kind::integer;
      const double at = is_whole ? math::floor(threshold) : threshold, step = is_whole ? 1 : 1e-12 * (1 + std::abs(at));
      values.insert({at - step, at, at + step});
    }
  }
  return std::all_of(values.begin(), values.end(), [&](double value) {
    if ((steps -= static_cast<int>(choices.size())) < 0) return false;
    std::vector<Conditions> left;
    for (const Conditions& choice : choices) {
      const auto fails = [&](const Condition& each) { return each.parameter == index && !each.holds_at(value); };
      if (std::any_of(choice.begin(), choice.end(), fails)) continue;
      std::erase_if(left.emplace_back(choice), [&](const Condition& each) { return each.parameter == index; });
    }
    return cover(left, steps);
  });
}

bool Parameters::cover_everything(std::span<const Conditions> choices) const {
  int steps = 2000;
  return cover({choices.begin(), choices.end()}, steps);
}

void Parameters::declare(MapWriter& inputs) const {
  for (const Parameter& parameter : all_) {
    MapWriter input(parameter.place);
    input.text("type", kind_name(parameter.kind));
    if (parameter.kind == Kind::trigger) input.flag("waits", true);
    if (parameter.kind == Kind::boolean) input.flag("default", parameter.fallback != 0);
    if (!parameter.is_bool()) input.number("default", parameter.fallback);
    inputs.define(quoted_name(parameter.name), input.value());
  }
}

Warnings Parameters::faults() const {
  Warnings all = faults_;
  for (const Parameter& parameter : all_) {
    if (parameter.is_read) continue;
    all.push_back({"unused-parameter", parameter.place,
                   fmt::format("no transition, tree or state reads the {} \"{}\"", kind_name(parameter.kind),
                               shortened(parameter.name)),
                   "remove it, unless a script reads it"});
  }
  return all;
}

}  // namespace posebake::unity
