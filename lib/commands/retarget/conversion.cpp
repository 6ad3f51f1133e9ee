#include "commands/retarget/conversion.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/path_text.h"
#include "base/text.h"
#include "formats/scene/anatomy_hints.h"
#include "formats/scene/hierarchy.h"
#include "text/json.h"
#include "text/wording.h"

namespace posebake {
namespace {

// Ten hours at 30 frames a second would be a gigabyte on a small rig.
constexpr double most_converted_frames = 1'000'000;

// The whole rate from 30 up that is nearest to that of the busiest track.
FrameRate rate_of_keys(const Take& take) {
  size_t keys = 0;
  for (const JointTracks& tracks : take.joints)
    keys = std::max({keys, tracks.translation.times.size(), tracks.rotation.times.size()});
  if (keys < 2 || take.duration <= 0) return {};
  const double rate = std::clamp(std::round(static_cast<double>(keys - 1) / take.duration), 1.0, 240.0);
  return {rate * std::ceil(30 / rate), 1};
}

void record_channel(Samples& samples, const Track& track, const Track::Value& rest, const Recording& recording) {
  Track::Value last = rest;
  for (int64_t frame = 0; frame < (track.constant() ? 1 : recording.frames); ++frame) {
    Track::Value value = track.empty() ? rest : track.at(recording.frame_rate.time_of(frame));
    const double sign = samples.width == 4 && dot(to_quat(value), to_quat(last)) < 0 ? -1 : 1;
    for (int i = 0; i < samples.width; ++i) samples.values.push_back(static_cast<float>(value[i] *= sign));
    last = value;
  }
}

Recording record_frames(const Take& take, const Skeleton& skeleton, const FrameRate& rate, const Place& place) {
  const double frames = std::ceil(take.duration * rate.per_second() - 0.01) + 1;
  if (frames > most_converted_frames) {
    throw Error(place,
                fmt::format("take \"{}\" would have {:.0f} frames, and the limit is {:.0f}", take.name, frames,
                            most_converted_frames),
                "lower --fps, or bake a `range` of it from a graph");
  }
  Recording recording{take.name, rate, rate, 0, static_cast<int64_t>(frames)};
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const auto& [t, q, s] = skeleton.joints[joint].rest;
    JointSamples& samples = recording.joints.emplace_back();
    record_channel(samples.translation, take.joints[joint].translation, {t.x, t.y, t.z}, recording);
    record_channel(samples.rotation, take.joints[joint].rotation, {q.x, q.y, q.z, q.w}, recording);
    record_channel(samples.scale, take.joints[joint].scale, {s.x, s.y, s.z}, recording);
  }
  for (size_t curve = 0; curve < skeleton.curves.size(); ++curve) {
    record_channel(recording.curves.emplace_back(Samples{1}), take.curves[curve], {skeleton.curves[curve].rest},
                   recording);
  }
  return recording;
}

void warn_of_lost_curves(const Take& before, const Take& after, const Scene& source, Warnings& warnings) {
  const auto moves = [](const Track& track) { return !track.constant(); };
  const auto lost = std::count_if(before.curves.begin(), before.curves.end(), moves) -
                    std::count_if(after.curves.begin(), after.curves.end(), moves);
  if (lost <= 0) return;
  warnings.push_back({"unbound-channel", Place::of_file(source.path.string()),
                      fmt::format("\"{}\" animates {} that the skeleton lacks", before.name, counted(lost, "curve")),
                      "curves are matched by name; a graph can map them with `rename`"});
}

std::string roles_text(const char* key, const RetargetRig& rig) {
  const std::optional<Humanoid>& body = rig.reading.humanoid;
  std::string text = fmt::format("{}:{}\n", key, body ? "" : "  # no humanoid: " + printable(rig.reading.why_not));
  const RoleJoints roles = body ? roles_of(*body) : rig.given;
  for (const std::string& role : humanoid_roles()) {
    const auto found = roles.find(role);
    if (found == roles.end()) {
      text += fmt::format("  # {}:\n", role);
    } else {
      text += fmt::format("  {}: {}\n", role,
                          found->second < 0 ? "none" : yaml_scalar(rig.skeleton.joints[found->second].name));
    }
  }
  return text;
}

}  // namespace

Conversion::Conversion(const Scene& onto, RetargetRequest request, std::optional<FrameRate> frame_rate)
    : target_{onto.skeleton, anatomy_hints_of(onto)}, request_(std::move(request)), frame_rate_(frame_rate) {}

Recording Conversion::convert(const Scene& source, const HumanoidHints& hints, size_t take, ConvertedTake& outcome,
                              Warnings& warnings) const {
  RetargetRequest request = request_;
  request.place = Place::of_file(source.path.string());
  const Take own = source.take(take, warnings);
  std::optional<RetargetedTake> fitted = fit_take(own, {source.skeleton, hints}, target_, request);
  const Take result =
      fitted ? std::move(fitted->take) : bind_take(own, source.skeleton, target_.skeleton, {}, request.place).take;
  warn_of_lost_curves(own, result, source, warnings);
  const double stated = source.takes[take].frame_rate;
  Recording recording =
      record_frames(result, target_.skeleton,
                    frame_rate_.value_or(stated > 0 ? FrameRate{stated, 1} : rate_of_keys(own)), request.place);
  outcome = {path_text(source.path), own.name, fitted ? std::optional(fitted->report) : std::nullopt};
  return recording;
}

std::string Conversion::map_text(const Scene& source) const {
  const Fields map(request_.map.is_null() ? Value::map({}, {}) : request_.map, retarget_map_keys);
  const Skeleton &theirs = source.skeleton, &ours = target_.skeleton;
  std::string text =
      roles_text("source", read_rig(theirs, with_mapped_roles(anatomy_hints_of(source), map["source"], theirs))) +
      roles_text("skeleton", read_rig(ours, with_mapped_roles(target_.hints, map["skeleton"], ours)));
  const RetargetOptions options = read_retarget_options(map, theirs, ours);
  text +=
      options.chains.empty() ? "chains: []  # each as {source: [FIRST, LAST], skeleton: [FIRST, LAST]}\n" : "chains:\n";
  const auto ends = [](const Skeleton& skeleton, const ChainMap::Ends& chain) {
    return fmt::format("[{}, {}]", yaml_scalar(skeleton.joints[chain.first].name),
                       yaml_scalar(skeleton.joints[chain.last].name));
  };
  for (const ChainMap& chain : options.chains)
    text += fmt::format("  - {{source: {}, skeleton: {}}}\n", ends(theirs, chain.source), ends(ours, chain.target));
  text += fmt::format("feet: {}\nhands: {}\n", options.plants_feet ? "planted" : "free",
                      options.keeps_hands_together ? "together" : "free");
  if (const Value* reference = map.find("additive")) text += "additive: " + reference->text() + '\n';
  return text;
}

void name_takes_apart(std::span<Recording> takes, std::span<const ConvertedTake> origins) {
  std::map<std::string, int> uses, takes_in_file;
  for (const ConvertedTake& origin : origins) {
    ++uses[origin.name];
    ++takes_in_file[origin.file];
  }
  std::vector<std::string> names;
  names.reserve(origins.size());
  for (const ConvertedTake& origin : origins) {
    const std::string stem = valid_utf8(std::filesystem::path(origin.file).stem().string());
    names.push_back(uses[origin.name] == 1            ? origin.name
                    : takes_in_file[origin.file] == 1 ? stem
                                                      : stem + '|' + origin.name);
  }
  make_names_unique(names);
  for (size_t i = 0; i < takes.size(); ++i) takes[i].name = names[i];
}

std::string conversion_text(const std::vector<ConvertedTake>& takes) {
  const auto angles = [](double mean, double worst) { return fmt::format("{:.1f} / {:.1f}", mean, worst); };
  const auto millimetres = [](double a, double b) { return fmt::format("{:.0f} / {:.0f}", 1000 * a, 1000 * b); };
  std::string text;
  for (size_t first = 0, past = 0; first < takes.size(); first = past) {
    std::vector<std::vector<std::string>> rows{
        {"take", "arms, degrees", "legs, degrees", "foot slide, mm", "out of reach, mm"},
        {"", "mean / worst", "mean / worst", "result / source", "feet / hands"}};
    std::optional<double> scale;
    for (; past < takes.size() && takes[past].file == takes[first].file; ++past) {
      const RetargetReport report = takes[past].report.value_or(RetargetReport{});
      rows.push_back({takes[past].name, angles(report.mean_arm_angle, report.worst_arm_angle),
                      angles(report.mean_leg_angle, report.worst_leg_angle),
                      millimetres(report.foot_slide, report.source_foot_slide),
                      millimetres(report.foot_reach, report.hand_reach)});
      if (takes[past].report) scale = report.scale;
      if (!report.is_measured) rows.back() = {takes[past].name, "-", "-", "-", "-"};
    }

    text += printable(takes[first].file) +
            (scale ? fmt::format(": travel scaled by {:.3g}\n", *scale) : ": needs no retargeting\n") +
            aligned(rows, "  ");
  }
  return text;
}

std::string conversion_json(const std::vector<ConvertedTake>& takes) {
  const auto describe = [](const ConvertedTake& take) {
    const RetargetReport report = take.report.value_or(RetargetReport{});
    JsonObject item{{"file", take.file},
                    {"take", take.name},
                    {"bound_by_name", !take.report},
                    {"scale", static_cast<float>(report.scale)}};
    const std::pair<const char*, double> measures[] = {
        {"mean_arm_angle", report.mean_arm_angle}, {"worst_arm_angle", report.worst_arm_angle},
        {"mean_leg_angle", report.mean_leg_angle}, {"worst_leg_angle", report.worst_leg_angle},
        {"foot_slide", report.foot_slide},         {"source_foot_slide", report.source_foot_slide},
        {"foot_reach", report.foot_reach},         {"hand_reach", report.hand_reach}};
    for (const auto& [key, value] : measures)
      item.add(key, report.is_measured ? JsonValue(static_cast<float>(value)) : JsonValue());
    return item;
  };
  return readable_json(JsonObject{{"takes", json_list(takes, describe)}});
}

}  // namespace posebake
