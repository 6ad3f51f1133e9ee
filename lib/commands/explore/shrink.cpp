#include "commands/explore/shrink.h"

#include <utility>

namespace posebake::exploring {
namespace {

// Replaces the script by the candidate, cut to its needed length, if that shows the same.
bool adopt(Script& script, Script candidate, const Shows& shows) {
  const int64_t tick = shows(candidate);
  if (tick < 0) return false;
  candidate.end_at(tick);
  script = std::move(candidate);
  return true;
}

// Runs of keys, halved down to single ones. Returns whether any went.
bool drop_keys(const Stage& stage, Script& script, const Shows& shows) {
  const size_t before = script.keys.size();
  for (size_t run = before; run > 0; run /= 2) {
    for (size_t first = 0; first < script.keys.size();) {
      Script candidate = script;
      const auto from = candidate.keys.begin() + static_cast<std::ptrdiff_t>(first);
      candidate.keys.erase(from, from + static_cast<std::ptrdiff_t>(std::min(run, script.keys.size() - first)));
      // Without a key, a smoothed value may only be later.
      candidate.end = std::min(script.end + stage.ticks_in(0.5), stage.last_tick);
      if (!adopt(script, std::move(candidate), shows)) first += run;
    }
  }
  return script.keys.size() < before;
}

void round_values(const Stage& stage, Script& script, const Shows& shows) {
  for (size_t key = 0; key < script.keys.size(); ++key) {
    const Input& input = stage.inputs[script.keys[key].input];
    for (int part = 0; part < input.part_count() && !input.steps(); ++part) {
      for (const double scale : {0.0, 0.1, 1.0, 10.0, 100.0, 1e3}) {
        if (key >= script.keys.size() || stage.held[input.slot + part]) break;
        Script candidate = script;
        double& value = candidate.keys[key].value[part];
        const double rounded = scale == 0  ? input.fallback[part]
                               : scale < 1 ? 10 * std::round(value / 10)
                                           : std::round(value * scale) / scale;
        if (std::exchange(value, rounded) == rounded || adopt(script, std::move(candidate), shows)) break;
      }
    }
  }
}

}  // namespace

Script shrunk(const Stage& stage, Script script, const Shows& shows) {
  adopt(script, script, shows);
  drop_keys(stage, script, shows);
  round_values(stage, script, shows);
  while (drop_keys(stage, script, shows)) continue;
  return script;
}

Script hoisted(Script script, const Shows& shows) {
  for (size_t key = 0; key < script.keys.size(); ++key) {
    if (script.keys[key].tick == 0) continue;
    Script candidate = script;
    const Script::Key moved{0, script.keys[key].input, script.keys[key].value};
    std::erase_if(candidate.keys, [&](const Script::Key& other) {
      return other.input == moved.input && other.tick <= script.keys[key].tick;
    });
    candidate.keys.insert(candidate.keys.begin(), moved);
    adopt(script, std::move(candidate), shows);
  }
  return script;
}

Script paced(const Stage& stage, Script script, const Shows& shows) {
  const int64_t pause = stage.ticks_in(0.5);
  for (size_t key = 0; key < script.keys.size(); ++key) {
    const int64_t gap = script.keys[key].tick - (key == 0 ? 0 : script.keys[key - 1].tick);
    if (gap >= pause || (gap == 0 && key > 0)) continue;
    for (const int64_t delay : {pause - gap, pause / 3 - gap}) {
      Script candidate = script;
      for (size_t later = key; later < candidate.keys.size(); ++later) candidate.keys[later].tick += delay;
      candidate.end += delay + pause;
      if (delay > 0 && candidate.end <= stage.last_tick && adopt(script, std::move(candidate), shows)) break;
    }
  }
  return script;
}

}  // namespace posebake::exploring
