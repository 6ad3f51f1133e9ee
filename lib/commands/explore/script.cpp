#include "commands/explore/script.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "base/text.h"
#include "text/wording.h"

namespace posebake::exploring {
namespace {

constexpr double default_longest_seconds = 600;

struct Keyframe {
  double time;
  Vec3 value;
};

// Rounded down to a few decimals, so that it is still reached on that tick and no other.
double written_time(const FrameRate& rate, int64_t tick) {
  const double scale = rate.per_second() <= 200 ? 1e3 : 1e5;
  return std::floor(rate.time_of(tick) * scale + 1e-6) / scale;
}

double written_duration(const Stage& stage, int64_t end) {
  const FrameRate& frames = stage.rates.frame_rate;
  const double last = std::ceil((stage.rates.tick_rate.time_of(end) - time_tolerance) * frames.per_second());
  return written_time(frames, static_cast<int64_t>(last));
}

std::vector<Keyframe> keyframes_of(const Script& script, const Stage& stage, int index) {
  const Input& input = stage.inputs[index];
  const Vec3 start = Values{stage.start}.get(input.slot, input.type());
  std::vector<Keyframe> keyframes;
  for (const Script::Key& key : script.keys) {
    if (key.input != index) continue;
    double time = written_time(stage.rates.tick_rate, key.tick);
    if (keyframes.empty() && key.tick > 0 && !input.fires()) keyframes.push_back({0, start});
    if (script.ramp > 0 && !input.steps() && !keyframes.empty()) {
      const auto tidy = [](double seconds) { return std::round(seconds * 1e5) / 1e5; };
      if (tidy(time - script.ramp) > keyframes.back().time)
        keyframes.push_back({tidy(time - script.ramp), keyframes.back().value});
      time = tidy(keyframes.back().time + script.ramp);
    }
    keyframes.push_back({time, key.value});
  }
  if (keyframes.empty() && start != input.fallback) keyframes.push_back({0, start});
  return keyframes;
}

std::string written_value(const Input& input, const Vec3& value) {
  if (input.type() == Type::boolean) return value.x != 0 ? "true" : "false";
  if (!input.options.empty()) return yaml_scalar(input.format(value));
  if (input.part_count() == 1) return fmt::format("{}", value.x + 0.0);
  if (input.part_count() == 2) return fmt::format("[{}, {}]", value.x + 0.0, value.y + 0.0);
  return fmt::format("[{}, {}, {}]", value.x + 0.0, value.y + 0.0, value.z + 0.0);
}

}  // namespace

Stage::Stage(const Scenario& scenario)
    : graph(*scenario.loaded->graph), inputs(graph.program.inputs()), rates(scenario.schedule) {
  Values values = graph.program.initial_values();
  TimelinePlayer(scenario.timeline).write(0, values);
  start = values.slots;
  held.resize(start.size());
  for (const Curve& curve : scenario.timeline.curves) held[curve.slot] = true;
  for (const Input& input : inputs) {
    if (!input.fires() || start[input.slot] == input.fallback.x) continue;
    throw Error(Place::of_file("--set"),
                fmt::format("a timeline cannot hold the {} \"{}\" at {}", input.kind_name(), input.name,
                            input.format({start[input.slot]})),
                input.kind == Input::Kind::trigger ? "leave it out, or set it to false" : "leave it out");
  }
  last_tick = ticks_in(scenario.timeline.duration.value_or(default_longest_seconds));
}

int64_t Stage::ticks_in(double seconds) const {
  const double ticks = std::ceil((seconds - time_tolerance) * rates.tick_rate.per_second());
  return static_cast<int64_t>(std::clamp(ticks, 0.0, static_cast<double>(limits::frames)));
}

Player Stage::new_player(const Timeline* timeline) const {
  Player player(graph, rates.tick_rate, timeline, {.reports = true, .idle_nodes = false});
  const Values at_start{start};
  for (const Input& input : inputs) player.set(input, at_start.get(input.slot, input.type()));
  return player;
}

void Script::end_at(int64_t tick) {
  end = tick;
  std::erase_if(keys, [&](const Key& key) { return key.tick > tick; });
}

Timeline Script::timeline(const Stage& stage) const {
  Timeline made{{}, written_duration(stage, end), stage.rates.frame_rate, stage.rates.tick_rate};
  for (int index = 0; index < static_cast<int>(stage.inputs.size()); ++index) {
    const Input& input = stage.inputs[index];
    const std::vector<Keyframe> keyframes = keyframes_of(*this, stage, index);
    if (keyframes.empty()) continue;
    if (input.fires()) {
      Trigger& trigger = made.triggers.emplace_back(Trigger{input.slot, input.fallback.x});
      for (const Keyframe& keyframe : keyframes) trigger.firings.push_back({keyframe.time, keyframe.value.x});
      continue;
    }
    const Curve::Shape shape = ramp > 0 && !input.steps() ? Curve::Shape::linear : Curve::Shape::step;
    for (int part = 0; part < input.part_count(); ++part) {
      Curve& curve = made.curves.emplace_back(Curve{input.slot + part, shape, input.kind == Input::Kind::rotator});
      for (const Keyframe& keyframe : keyframes) curve.add_key(keyframe.time, keyframe.value[part]);
    }
  }
  return made;
}

std::string Script::yaml(const Stage& stage) const {
  std::string curves, triggers, requests;
  for (int index = 0; index < static_cast<int>(stage.inputs.size()); ++index) {
    const Input& input = stage.inputs[index];
    const std::vector<Keyframe> keyframes = keyframes_of(*this, stage, index);
    if (keyframes.empty()) continue;
    const bool fires = input.kind == Input::Kind::trigger;
    std::vector<std::string> items;
    items.reserve(keyframes.size());
    for (const Keyframe& keyframe : keyframes) {
      items.push_back(fires ? fmt::format("{}", keyframe.time)
                            : fmt::format("[{}, {}]", keyframe.time, written_value(input, keyframe.value)));
    }
    std::string list = '[' + listed(items, items.size()) + ']';
    if (!input.steps() && ramp == 0) list = fmt::format("{{interpolation: step, keys: {}}}", list);
    if (!input.fires() && keyframes.size() == 1) list = written_value(input, keyframes[0].value);
    (fires ? triggers : input.fires() ? requests : curves) += fmt::format("  {}: {}\n", yaml_scalar(input.name), list);
  }
  std::string text = fmt::format("fps: {}\n", rate_text(stage.rates.frame_rate));
  if (stage.rates.tick_rate != stage.rates.frame_rate)
    text += fmt::format("tick_rate: {}\n", rate_text(stage.rates.tick_rate));
  text += fmt::format("duration: {}\n", written_duration(stage, end));
  const auto section = [](const char* key, const std::string& lines) { return lines.empty() ? "" : key + lines; };
  return text + section("curves:\n", curves) + section("triggers:\n", triggers) + section("requests:\n", requests);
}

}  // namespace posebake::exploring
