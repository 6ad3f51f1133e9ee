#include "api/keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "timeline/curve_builder.h"

namespace posebake {
namespace {

std::string what_it_takes(const Input& input) {
  if (input.kind == Input::Kind::trigger) return "give true or false; to fire a trigger at certain times, give it keys";
  if (input.kind == Input::Kind::boolean) return "give true or false";
  if (input.kind == Input::Kind::integer) return "give a whole number";
  if (!input.options.empty()) return fmt::format("its options are {}", listed(input.options));
  return input.fires() ? "give a number from 0 up" : "give a finite number";
}

bool can_hold(const Input& input, double number) {
  if (input.kind == Input::Kind::request && number == Input::no_request) return true;
  if (input.options.empty()) return is_value_of(input, number);
  return number >= 0 && number < static_cast<double>(input.options.size()) && number == std::floor(number);
}

class KeyReader {
 public:
  KeyReader(const InputKeys& keys, Scenario& scenario)
      : keys_(keys),
        target_(find_input(keys.name, scenario.loaded->graph->program.inputs())),
        input_(*target_.input),
        width_(target_.count()),
        count_(keys.times ? keys.times->size() : keys.values.size() / width_),
        scenario_(scenario) {
    if (keys.values.size() != count_ * width_) {
      keys.name.fail(fmt::format("\"{}\" has {} numbers for {} keys", name(), keys.values.size(), count_),
                     fmt::format("give {} for each", width_));
    }
    if (count_ == 0 && !(keys.times && input_.fires()))
      keys.name.fail(fmt::format("\"{}\" has no values", name()), "give at least one");
  }

  void add() {
    Timeline& timeline = scenario_.timeline;
    const int first = input_.slot + target_.first();
    const auto is_replaced = [&](const auto& old) { return old.slot >= first && old.slot < first + target_.count(); };
    std::erase_if(timeline.curves, is_replaced);
    std::erase_if(timeline.triggers, is_replaced);
    const Curve::Shape shape = keys_.times ? read_interpolation(keys_.interpolation) : Curve::Shape::linear;
    input_.fires() ? add_firings() : add_curves(shape);
    if (!keys_.times && !timeline.duration) timeline.duration = time_of(count_ - 1);
  }

  void check_length() const {
    const int64_t frames = scenario_.schedule.frames();
    if (keys_.times || static_cast<int64_t>(count_) == frames) return;
    keys_.name.fail(fmt::format("\"{}\" has {} values, and the run has {} frames", name(), count_, frames),
                    "give one for each frame, the first and the last included, or give keys with their times");
  }

 private:
  const std::string& name() const { return keys_.name.text(); }

  double time_of(size_t key) const {
    if (!keys_.times) return scenario_.schedule.frame_rate.time_of(static_cast<int64_t>(key));
    const double time = (*keys_.times)[key];
    if (std::abs(time) <= largest_key && (time >= 0 || !input_.fires())) return time;
    keys_.name.fail(fmt::format("key {} of \"{}\" cannot be at time {}", key, name(), time),
                    "give seconds from the start of the run");
  }

  Vec3 value_of(size_t key) const {
    Vec3 value;
    for (size_t part = 0; part < width_; ++part) {
      const double number = keys_.values[key * width_ + part];
      if (!can_hold(input_, number)) {
        const std::string where = count_ == 1 ? "" : fmt::format(" on {} {}", keys_.times ? "key" : "frame", key);
        keys_.name.fail(fmt::format("\"{}\" cannot be {}{}", name(), number, where), what_it_takes(input_));
      }
      // Adding 0 turns -0 into 0.
      value[static_cast<int>(part)] = input_.steps() ? number + 0.0 : number;
    }
    return value;
  }

  void add_firings() {
    std::vector<Trigger::Firing> firings;
    for (size_t key = 0; key < count_; ++key) {
      const Trigger::Firing firing{time_of(key), value_of(key).x};
      if (firing.value != input_.fallback.x) firings.push_back(firing);
    }
    add_trigger(scenario_.timeline, input_, std::move(firings), keys_.name);
  }

  void add_curves(Curve::Shape shape) {
    CurveBuilder builder(target_, shape);
    for (size_t key = 0; key < count_; ++key) {
      const double time = time_of(key);
      if (!builder.is_next(time)) {
        keys_.name.fail(
            fmt::format("key {} of \"{}\" is at time {}, after one at {}", key, name(), time, time_of(key - 1)),
            "put the keys in order of time");
      }
      if (std::optional<Diagnostic> warning = builder.add_key(time, value_of(key))) {
        warning->place = keys_.name.place();
        scenario_.warnings.push_back(std::move(*warning));
      }
    }
    builder.add_to(scenario_.timeline, keys_.name);
  }

  const InputKeys& keys_;
  InputPart target_;
  const Input& input_;
  size_t width_, count_;
  Scenario& scenario_;
};

}  // namespace

void add_input_keys(Scenario& scenario, std::span<const std::shared_ptr<const InputKeys>> all) {
  if (all.empty()) return;
  std::vector<KeyReader> readers;
  readers.reserve(all.size());
  for (const std::shared_ptr<const InputKeys>& keys : all) readers.emplace_back(*keys, scenario).add();
  const Place& place = all[0]->name.place();
  if (!scenario.timeline.place.file) scenario.timeline.place = place;
  scenario.schedule = schedule_of(scenario.timeline);
  for (const KeyReader& reader : readers) reader.check_length();
  const auto is_late_start = [](const Diagnostic& warning) { return warning.code == "late-first-key"; };
  if (std::ranges::none_of(scenario.warnings, is_late_start))
    warn_of_late_start(scenario.timeline, place, scenario.warnings);
}

}  // namespace posebake
