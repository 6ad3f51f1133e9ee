#include "commands/diff/describe.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hasher.h"
#include "base/text.h"
#include "text/json.h"
#include "text/wording.h"

namespace posebake {
namespace {

constexpr size_t most_listed = 8;

template <class Item, class Word>
std::vector<std::string> each_as(const std::vector<Item>& items, Word word) {
  std::vector<std::string> words;
  words.reserve(items.size());
  for (const Item& item : items) words.push_back(word(item));
  return words;
}

std::string ranges_text(const std::vector<FrameSpan>& ranges) {
  const auto word = [](const FrameSpan& range) {
    return range.first == range.last ? std::to_string(range.first) : fmt::format("{}-{}", range.first, range.last);
  };
  return listed(each_as(ranges, word), most_listed);
}

JsonList ranges_json(const std::vector<FrameSpan>& ranges) {
  return json_list(ranges, [](const FrameSpan& range) { return JsonList{range.first, range.last}; });
}

std::string event_words(const RecordedEvent& event) {
  return fmt::format("{} \"{}\" of {}", event.type, event.name, event.node);
}

std::string headline_of(const Comparison& comparison) {
  if (comparison.same()) {
    const auto joints =
        std::count_if(comparison.partners.begin(), comparison.partners.end(), [](int i) { return i >= 0; });
    return fmt::format("{}: {} of {}", comparison.options.tolerance.exact() ? "the same" : "within tolerance",
                       counted(static_cast<int64_t>(comparison.frames.size()), "frame"), counted(joints, "joint"));
  }
  const std::optional<int64_t> frame = comparison.first_differing_frame();
  if (frame)
    return fmt::format("first difference on frame {} ({:.6g} s)", *frame, comparison.frame_rate.time_of(*frame));
  if (!comparison.reparented.empty()) return "the hierarchies differ";
  const bool by_rate = comparison.rates_differ && !comparison.options.across_formats;
  return by_rate ? "the frame rates differ" : "the two share no joint or no frame";
}

struct Measure {
  const char *kind, *unit, *json_unit;
  double factor;
  double JointError::*field;
};

constexpr Measure measures[] = {{"position", " mm", "millimetres", 1000, &JointError::position},
                                {"rotation", " degrees", "degrees", 1, &JointError::rotation},
                                {"scale", "%", "percent", 100, &JointError::scale}};

void describe_excess(const Comparison& comparison, std::vector<std::string>& lines) {
  if (!comparison.excess) return;
  const auto& [frame, joint, error, limit] = *comparison.excess;
  for (const Measure& measure : measures) {
    if (error.*measure.field <= limit.*measure.field) continue;
    lines.push_back(fmt::format("over the {0} tolerance of {1:.4g}{2}: {3:.4g}{2} at \"{4}\" on frame {5}",
                                measure.kind, limit.*measure.field * measure.factor, measure.unit,
                                error.*measure.field * measure.factor, comparison.joint_name(joint), frame));
  }
}

JsonValue excess_json(const Comparison& comparison) {
  if (!comparison.excess) return nullptr;
  const auto& [frame, joint, error, limit] = *comparison.excess;
  JsonObject json{{"joint", comparison.joint_name(joint)}, {"frame", frame}};
  for (const Measure& measure : measures) {
    if (error.*measure.field <= limit.*measure.field) continue;
    json.add(measure.json_unit, std::min(error.*measure.field * measure.factor, Value::unbounded));
  }
  return json;
}

// The sign of a unit that one side has wrong: an engine's centimetres, or a BVH's, which states none.
void describe_sizes(const Comparison& comparison, std::vector<std::string>& lines) {
  if (comparison.ranges.empty()) return;
  const auto& [a, b] = comparison.sides;
  const std::vector<ModelJoint> pose_a = a.model_pose(comparison.first_frame),
                                pose_b = b.model_pose(comparison.first_frame);
  double size_a = 0, size_b = 0;
  for (int joint = 0, last = -1; joint < a.skeleton.size(); ++joint) {
    const std::vector<int>& partners = comparison.partners;
    if (partners[joint] < 0) continue;
    if (last >= 0) {
      size_a += length(pose_a[joint].position() - pose_a[last].position());
      size_b += length(pose_b[partners[joint]].position() - pose_b[partners[last]].position());
    }
    last = joint;
  }
  const auto [small, large] = std::minmax(size_a, size_b);
  if (small == 0 || large < 8 * small) return;
  lines.push_back(fmt::format("{} is {:.3g} times the size of {}; check their units", (size_a > size_b ? a : b).name,
                              large / small, (size_a > size_b ? b : a).name));
}

void describe_poses(const Comparison& comparison, std::vector<std::string>& lines) {
  if (!comparison.ranges.empty()) {
    int64_t count = 0;
    for (const FrameSpan& range : comparison.ranges) count += range.last - range.first + 1;
    lines.push_back(fmt::format("poses differ on {} of {} frames: {}", count, comparison.frames.size(),
                                ranges_text(comparison.ranges)));
    lines.push_back(fmt::format("it starts at joint \"{}\"", comparison.joint_name(comparison.origin)));
    describe_excess(comparison, lines);
  }
  const auto add_peak = [&](const Measure& measure, const Peak& peak) {
    if (peak.joint < 0) return;
    lines.push_back(fmt::format("worst {}: {:.4g}{} at \"{}\" on frame {}", measure.kind, peak.error * measure.factor,
                                measure.unit, comparison.joint_name(peak.joint), peak.frame));
  };
  add_peak(measures[0], comparison.position);
  add_peak(measures[1], comparison.rotation);
  if (comparison.scales_differ()) add_peak(measures[2], comparison.scale);
}

// What could not be compared, and what may explain a difference.
void describe_sides(const Comparison& comparison, std::vector<std::string>& lines) {
  const auto& [a, b] = comparison.sides;
  if (comparison.rates_differ) {
    lines.push_back(fmt::format("frame rate: {} in {}, {} in {}; frames are counted at {}", rate_text(*a.own_rate),
                                a.name, rate_text(*b.own_rate), b.name, rate_text(comparison.frame_rate)));
  }
  if (a.has_events && b.has_events && a.recording.tick_rate != b.recording.tick_rate) {
    lines.push_back(fmt::format("tick rate: {} in {}, {} in {}", rate_text(a.recording.tick_rate), a.name,
                                rate_text(b.recording.tick_rate), b.name));
  }
  if (!a.has_hierarchy && !comparison.ranges.empty())
    lines.emplace_back("a csv has no hierarchy, so these errors are local; --skeleton FILE puts them in model space");
  for (const int i : {0, 1}) {
    const Side &own = comparison.sides[i], &other = comparison.sides[1 - i];
    if (!own.has_curves && !other.skeleton.curves.empty())
      lines.push_back(fmt::format("curves were not compared: {} holds none", own.name));
    if (!own.has_events && !other.recording.events.empty())
      lines.push_back(fmt::format("events were not compared: {} holds none", own.name));
  }
}

JsonObject side_json(const Side& side, const OneSided& only) {
  const auto event_json = [](const RecordedEvent& event) {
    return JsonObject{{"frame", event.frame}, {"type", event.type}, {"node", event.node}, {"name", event.name}};
  };
  return {{"file", side.name},
          {"fps", side.own_rate ? side.own_rate->per_second() : JsonValue()},
          {"frames", JsonList{side.first_frame(), side.last_frame()}},
          {"only", JsonObject{{"joints", json_list(only.joints)},
                              {"frames", ranges_json(only.frames)},
                              {"curves", json_list(only.curves)},
                              {"events", json_list(only.events, event_json)}}}};
}

// Values as they stand on the first frame, and a digest of all the frames, so that no change hides in the rounding.
std::string stretch_text(std::initializer_list<const Samples*> channels, int64_t first, int64_t end) {
  std::string text;
  Hasher hasher;
  for (const Samples* channel : channels) {
    text += ' ';
    for (int64_t frame = first; frame < end; ++frame) {
      const float* values = channel->at(frame);
      const float sign = channel->width == 4 && values[3] < 0 ? -1 : 1;
      for (int i = 0; i < channel->width; ++i) {
        const float value = values[i] * sign + 0.0F;
        hasher.add({reinterpret_cast<const char*>(&value), sizeof(value)});
        if (frame == first) text += fmt::format(" {:.4f}", value);
      }
    }
  }
  return fmt::format("{}  #{:08x}\n", text, hasher.value() >> 32);
}

void append_channels(const std::string& name, std::initializer_list<const Samples*> channels,
                     const Recording& recording, std::string& text) {
  if (std::all_of(channels.begin(), channels.end(), [](const Samples* channel) { return channel->constant(); })) {
    text += fmt::format("{} always{}", printable(name), stretch_text(channels, 0, 1));
    return;
  }
  const int64_t step = std::max<int64_t>(std::llround(recording.frame_rate.per_second()), 1);
  for (int64_t first = 0; first < recording.frames; first += step) {
    const int64_t end = std::min(first + step, recording.frames);
    text += fmt::format("{} frames {}-{}{}", printable(name), recording.first_frame + first,
                        recording.first_frame + end - 1, stretch_text(channels, first, end));
  }
}

}  // namespace

void describe_events(const std::vector<RecordedEvent>& events, const std::string& side,
                     std::vector<std::string>& lines) {
  if (events.empty()) return;
  const auto word = [](const RecordedEvent& event) {
    return fmt::format("{} on frame {}", event_words(event), event.frame);
  };
  lines.push_back(fmt::format("events only in {}: {}", side, listed(each_as(events, word), most_listed / 2)));
}

std::vector<std::string> describe(const Comparison& comparison) {
  std::vector<std::string> lines{headline_of(comparison)};
  describe_poses(comparison, lines);
  for (size_t i = 0; i < std::min(comparison.curves.size(), most_listed); ++i) {
    const auto& [name, first, worst, error] = comparison.curves[i];
    lines.push_back(
        fmt::format("curve \"{}\" differs from frame {}, by {:.4g} on frame {}", name, first, error, worst));
  }
  if (comparison.curves.size() > most_listed)
    lines.push_back(fmt::format("{} curves differ in all", comparison.curves.size()));
  if (!comparison.reparented.empty())
    lines.push_back("joints with another parent: " + listed(comparison.reparented, most_listed));
  for (const int i : {0, 1}) {
    const OneSided& only = comparison.only[i];
    const std::string& name = comparison.sides[i].name;
    const auto add = [&](const char* what, bool none, const std::string& list) {
      if (!none) lines.push_back(fmt::format("{} only in {}: {}", what, name, list));
    };
    add("joints", only.joints.empty(), listed(only.joints, most_listed));
    add("frames", only.frames.empty(), ranges_text(only.frames));
    add("curves", only.curves.empty(), listed(only.curves, most_listed));
    describe_events(only.events, name, lines);
  }
  describe_sides(comparison, lines);
  describe_sizes(comparison, lines);
  return lines;
}

std::optional<JointError> tolerance_for_noise(const Comparison& comparison) {
  const auto& [a, b] = comparison.only;
  const bool only_values_differ = comparison.reparented.empty() && !comparison.rates_differ &&
                                  (comparison.options.shared_only || (a.empty() && b.empty()));
  if (!only_values_differ || (comparison.ranges.empty() && comparison.curves.empty())) return std::nullopt;
  const auto is_large = [](const CurveDifference& curve) { return curve.error > most_noise.position; };
  const JointError worst{comparison.position.error, comparison.rotation.error, comparison.scale.error};
  if (worst.exceeds(most_noise) || std::ranges::any_of(comparison.curves, is_large)) return std::nullopt;
  constexpr JointError usual{most_noise.position, 0.01, most_noise.scale};
  return worst.exceeds(usual) ? most_noise : usual;
}

std::string noise_advice(const JointError& tolerance) {
  return fmt::format("this looks like the noise of a re-export, which --position {} --rotation {} allows",
                     tolerance.position, tolerance.rotation);
}

JsonObject comparison_json(const Comparison& comparison) {
  const auto joint_json = [&](int joint) { return joint < 0 ? JsonValue() : comparison.joint_name(joint); };
  const auto peak_json = [&](const Peak& peak, const Measure& measure) -> JsonValue {
    if (peak.joint < 0) return nullptr;
    return JsonObject{{measure.json_unit, std::min(peak.error * measure.factor, Value::unbounded)},
                      {"joint", joint_json(peak.joint)},
                      {"frame", peak.frame}};
  };
  const auto curve_json = [](const CurveDifference& curve) {
    return JsonObject{{"name", curve.name},
                      {"first_frame", curve.first_frame},
                      {"worst_frame", curve.worst_frame},
                      {"error", curve.error}};
  };
  return JsonObject{{"same", comparison.same()},
                    {"fps", comparison.frame_rate.per_second()},
                    {"compared_frames", comparison.frames.size()},
                    {"first_frame", comparison.first_differing_frame()},
                    {"ranges", ranges_json(comparison.ranges)},
                    {"origin", joint_json(comparison.origin)},
                    {"excess", excess_json(comparison)},
                    {"position", peak_json(comparison.position, measures[0])},
                    {"rotation", peak_json(comparison.rotation, measures[1])},
                    {"scale", peak_json(comparison.scale, measures[2])},
                    {"curves", json_list(comparison.curves, curve_json)},
                    {"reparented", json_list(comparison.reparented)},
                    {"a", side_json(comparison.sides[0], comparison.only[0])},
                    {"b", side_json(comparison.sides[1], comparison.only[1])}};
}

std::string animation_text(const Side& side) {
  const Recording& recording = side.recording;
  std::string text =
      fmt::format("frames {}-{}\nfps {}\n", side.first_frame(), side.last_frame(), rate_text(recording.frame_rate));
  if (side.has_events) text += fmt::format("tick rate {}\n", rate_text(recording.tick_rate));
  for (const RecordedEvent& event : recording.events)
    text += fmt::format("event on frame {}: {}\n", side.first_frame() + event.frame, printable(event_words(event)));
  for (size_t i = 0; i < recording.joints.size(); ++i) {
    const Joint& joint = side.skeleton.joints[i];
    const JointSamples& samples = recording.joints[i];
    if (joint.parent >= 0)
      text += printable(fmt::format("{} under {}", joint.name, side.skeleton.joints[joint.parent].name)) + '\n';
    append_channels(joint.name, {&samples.translation, &samples.rotation, &samples.scale}, recording, text);
  }
  for (size_t i = 0; i < recording.curves.size(); ++i)
    append_channels("curve " + side.skeleton.curves[i].name, {&recording.curves[i]}, recording, text);
  return text;
}

}  // namespace posebake
