#include "timeline/script.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "text/wording.h"

namespace posebake {
namespace {

struct Keyframe {
  double time;
  Vec3 value;
};

// Rounded down to a few decimals, so that it is still reached on that tick and no other.
double written_time(const FrameRate& rate, int64_t tick) {
  const double scale = rate.per_second() <= 200 ? 1e3 : 1e5;
  return std::floor(rate.time_of(tick) * scale + 1e-6) / scale;
}

double written_duration(const ScriptBasis& basis, int64_t end) {
  const FrameRate& frames = basis.frame_rate;
  const double last = std::ceil((basis.tick_rate.time_of(end) - time_tolerance) * frames.per_second());
  return written_time(frames, static_cast<int64_t>(last));
}

std::vector<Keyframe> keyframes_of(const Script& script, const ScriptBasis& basis, int index) {
  const Input& input = basis.inputs[index];
  const Vec3 start = Values{basis.start}.get(input.slot, input.type());
  std::vector<Keyframe> keyframes;
  for (const Script::Key& key : script.keys) {
    if (key.input != index) continue;
    double time = written_time(basis.tick_rate, key.tick);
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

void Script::end_at(int64_t tick) {
  end = tick;
  std::erase_if(keys, [&](const Key& key) { return key.tick > tick; });
}

Timeline Script::timeline(const ScriptBasis& basis) const {
  Timeline made{{}, written_duration(basis, end), basis.frame_rate, basis.tick_rate};
  for (int index = 0; index < static_cast<int>(basis.inputs.size()); ++index) {
    const Input& input = basis.inputs[index];
    const std::vector<Keyframe> keyframes = keyframes_of(*this, basis, index);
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

std::string Script::yaml(const ScriptBasis& basis) const {
  std::string curves, triggers, requests;
  for (int index = 0; index < static_cast<int>(basis.inputs.size()); ++index) {
    const Input& input = basis.inputs[index];
    const std::vector<Keyframe> keyframes = keyframes_of(*this, basis, index);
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
  std::string text = fmt::format("fps: {}\n", rate_text(basis.frame_rate));
  if (basis.tick_rate != basis.frame_rate) text += fmt::format("tick_rate: {}\n", rate_text(basis.tick_rate));
  text += fmt::format("duration: {}\n", written_duration(basis, end));
  const auto section = [](const char* key, const std::string& lines) { return lines.empty() ? "" : key + lines; };
  return text + section("curves:\n", curves) + section("triggers:\n", triggers) + section("requests:\n", requests);
}

}  // namespace posebake
