#include "timeline/curve_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.h"

namespace posebake {
namespace {

const Input* input_called(std::string_view wanted, const Value& blamed, std::span<const Input> inputs) {
  std::vector<const Input*> fitting;
  for (const Input& input : inputs) {
    if (trimmed(input.name) == wanted) return &input;
    if (same_letters(input.name, wanted)) fitting.push_back(&input);
  }
  if (fitting.size() > 1) {
    blamed.fail(fmt::format("\"{}\" matches several inputs that differ only in letter case", wanted),
                fmt::format("write \"{}\" or \"{}\"", fitting[0]->name, fitting[1]->name));
  }
  return fitting.empty() ? nullptr : fitting[0];
}

}  // namespace

InputPart find_input(const Value& name, std::span<const Input> inputs) {
  const std::string_view whole = trimmed(name.text()), stem = whole.substr(0, whole.rfind('.'));
  // An engine's names may have dots of their own.
  if (const Input* input = input_called(whole, name, inputs)) return {input, -1};
  const Input* input = input_called(stem, name, inputs);
  if (input == nullptr) {
    std::vector<std::string> names;
    names.reserve(inputs.size());
    for (const Input& each : inputs) names.push_back(each.name);
    name.fail(fmt::format("the graph has no input \"{}\"", shortened(stem)),
              names.empty() ? "declare it under `inputs` in the graph" : suggestion(stem, names, "inputs"));
  }
  const std::vector<std::string> parts = input->part_names();
  if (parts.empty()) name.fail(fmt::format("\"{}\" is a {}, and has no parts", stem, input->kind_name()));
  const Value part = Value::scalar(std::string(whole.substr(stem.size() + 1)), name.place());
  return {input, static_cast<int>(part.choice(parts, "parts"))};
}

bool is_value_of(const Input& input, double number) {
  if (input.type() == Type::boolean) return number == 0 || number == 1;
  if (input.kind == Input::Kind::request) return input.options.empty() && number >= 0 && number <= largest_key;
  if (input.kind != Input::Kind::integer) return std::abs(number) <= largest_key;
  return number == std::floor(number) && std::abs(number) <= std::numeric_limits<int>::max();
}

Curve::Shape read_interpolation(const Value& word) {
  return static_cast<Curve::Shape>(word.choice({"step", "linear", "cubic"}, "interpolations"));
}

CurveBuilder::CurveBuilder(const InputPart& target, Curve::Shape shape, const SharedNumbers& times) : target_(target) {
  const Input& input = *target.input;
  for (int i = 0; i < target.count(); ++i) {
    curves_.push_back({input.slot + target.first() + i, input.steps() ? Curve::Shape::step : shape,
                       input.kind == Input::Kind::rotator, times});
  }
}

void CurveBuilder::refuse_order(double time, const Place& place) const {
  throw Error(place, fmt::format("time {} comes after time {}", time, curves_[0].times.back()),
              "put the keys in order of time");
}

std::optional<Diagnostic> CurveBuilder::add_key(double time, const Vec3& value) {
  std::optional<Diagnostic> warning;
  for (int i = 0; i < static_cast<int>(curves_.size()); ++i) {
    Curve& curve = curves_[i];
    if (curve.is_angle && !curve.times.empty() && !warned_ && std::abs(value[i] - last_written_[i]) >= 360 - 1e-6) {
      warned_ = true;
      warning = {"whole-turn",
                 {},
                 fmt::format("neighbouring keys of \"{}\" are 360 degrees apart ({} and {})", target_.input->name,
                             last_written_[i], value[i]),
                 "a rotator takes the shortest path; to spin it, add keys less than 180 degrees apart"};
    }
    curve.add_key(time, value[i]);
  }
  last_written_ = value;
  return warning;
}

void CurveBuilder::add_to(Timeline& timeline, const Value& name) {
  for (Curve& curve : curves_) {
    if (curve.times.empty()) continue;
    for (const Curve& earlier : timeline.curves) {
      if (earlier.slot == curve.slot)
        name.fail(fmt::format("\"{}\" has two curves", name.text()), "remove one of them");
    }
    curve.finish();
    timeline.last_moment = std::max(timeline.last_moment, curve.times.back());
    timeline.curves.push_back(std::move(curve));
  }
}

void add_trigger(Timeline& timeline, const Input& input, std::vector<Trigger::Firing> firings, const Value& name) {
  for (const Trigger& earlier : timeline.triggers) {
    if (earlier.slot == input.slot) name.fail(fmt::format("\"{}\" is listed twice", input.name), "join the lists");
  }
  std::stable_sort(firings.begin(), firings.end(), [](const auto& a, const auto& b) { return a.time < b.time; });
  if (!firings.empty()) timeline.last_moment = std::max(timeline.last_moment, firings.back().time);
  timeline.triggers.push_back({input.slot, input.fallback.x, std::move(firings)});
}

void warn_of_late_start(const Timeline& timeline, const Place& place, Warnings& warnings) {
  constexpr double late = 600, never = std::numeric_limits<double>::max();
  double first = never;
  for (const Curve& curve : timeline.curves) {
    const bool is_constant = curve.times.size() == 1 && curve.times[0] == 0;
    if (!is_constant) first = std::min(first, curve.times[0]);
  }
  for (const Trigger& trigger : timeline.triggers) {
    if (!trigger.firings.empty()) first = std::min(first, trigger.firings[0].time);
  }
  if (first < late || first == never) return;
  warnings.push_back({"late-first-key", place,
                      fmt::format("the first key is at {} s, and nothing changes from time 0 until then", first),
                      "times are seconds from the start of the run; for a game's clock, use a timeline's `log` key"});
}

}  // namespace posebake
