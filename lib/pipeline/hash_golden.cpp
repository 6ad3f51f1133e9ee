#include "pipeline/hash_golden.h"

#include <fmt/core.h>

#include <utility>

#include "base/hasher.h"
#include "base/limits.h"
#include "base/text.h"
#include "commands/diff/describe.h"
#include "text/json.h"
#include "text/wording.h"
#include "timeline/load.h"

namespace posebake {
namespace {

const Keys hash_golden_keys{"a hash golden",
                            {{"version", "!integer", "the format's version"},
                             {"hash_version", "!integer", "the version of the arithmetic"},
                             {"fps", "!text", "frames a second"},
                             {"tick_rate", "!text", "ticks a second"},
                             {"first_frame", "!integer", "the number of the first frame"},
                             {"last_frame", "!integer", "the number of the last frame"},
                             {"skeleton", "!text", "a digest of the joints and curves"},
                             {"seconds", "!{text}", "a digest of each second's poses"},
                             {"events", "[[any]]", "each as [frame, type, node, name]"},
                             {"corrections", "[text]", "the corrections that its poses have had"}}};

std::string short_digest(std::string_view bytes) {
  Hasher hasher;
  hasher.add(bytes);
  return fmt::format("{:016x}", hasher.value());
}

int64_t second_of(int64_t frame, const FrameRate& rate) {
  return static_cast<int64_t>(rate.time_of(frame) + time_tolerance);
}

}  // namespace

HashGoldenSink::HashGoldenSink(const Run& run) {
  std::string names;
  for (const Joint& joint : run.graph.rig.skeleton.joints) names += fmt::format("{} {}\n", joint.parent, joint.name);
  for (const NamedCurve& curve : run.graph.rig.skeleton.curves) names += curve.name + '\n';
  const Schedule& schedule = run.schedule;
  golden_ = {hash_version,         schedule.frame_rate, schedule.tick_rate,
             schedule.first_frame, schedule.last_frame, short_digest(names)};
}

void HashGoldenSink::consume(std::span<const Frame> frames, std::string_view /*encoded*/) {
  for (const Frame& frame : frames) {
    for (const Event& event : frame.events)
      golden_.events.push_back({frame.index, name_of(event.type), event.node->name, std::string(event.name)});
    digests_.append(reinterpret_cast<const char*>(&frame.digest), sizeof(frame.digest));
    const int64_t second = second_of(frame.index, golden_.frame_rate);
    if (frame.index < golden_.last_frame && second_of(frame.index + 1, golden_.frame_rate) == second) continue;
    golden_.seconds[second] = short_digest(digests_);
    digests_.clear();
  }
}

std::string hash_golden_text(const HashGolden& golden) {
  std::string text = fmt::format(
      "# A posebake golden. `posebake verify --update` writes it.\n"
      "version: {}\nhash_version: {}\nfps: {}\ntick_rate: {}\nfirst_frame: {}\nlast_frame: {}\nskeleton: "
      "\"{}\"\nseconds:\n",
      hash_golden_version, golden.arithmetic, rate_text(golden.frame_rate), rate_text(golden.tick_rate),
      golden.first_frame, golden.last_frame, golden.skeleton);
  for (const auto& [second, digest] : golden.seconds) text += fmt::format("  {}: \"{}\"\n", second, digest);
  text += "events:\n";
  for (const auto& [frame, type, node, name] : golden.events)
    text += fmt::format("  - [{}, {}, {}, {}]\n", frame, type, compact_json(node), compact_json(name));
  if (!golden.corrections.empty()) text += fmt::format("corrections: [{}]\n", listed(golden.corrections));
  return text;
}

HashGolden read_hash_golden(const Value& document) {
  check_version(document, hash_golden_version);
  const Fields fields(document, hash_golden_keys);
  HashGolden golden{fields["hash_version"].integer(0, std::numeric_limits<int>::max()),
                    read_frame_rate(fields["fps"]),
                    read_frame_rate(fields["tick_rate"]),
                    fields["first_frame"].integer(0, limits::frames),
                    fields["last_frame"].integer(0, limits::frames),
                    fields["skeleton"].text()};
  for (const auto& [second, digest] : fields["seconds"].entries())
    golden.seconds[static_cast<int64_t>(second.number(0, 1e15))] = digest.text();
  for (const Value& event : fields["events"].items()) {
    const std::span<const Value> parts = event.items();
    if (parts.size() != 4)
      event.fail("an event is [frame, type, node, name]", "`verify --update` writes the file again");
    golden.events.push_back({parts[0].integer(0, limits::frames), parts[1].text(), parts[2].text(), parts[3].text()});
  }
  for (const Value& name : fields["corrections"].items()) golden.corrections.push_back(name.text());
  return golden;
}

HashDifference compare_hashes(const HashGolden& golden, const HashGolden& baked) {
  HashDifference difference;
  std::vector<std::string>& lines = difference.lines;
  std::map<int64_t, std::string> all = golden.seconds;
  all.insert(baked.seconds.begin(), baked.seconds.end());
  std::vector<std::string> seconds;
  for (const auto& [second, digest] : all) {
    if (!golden.seconds.contains(second) || !baked.seconds.contains(second) || baked.seconds.at(second) != digest)
      seconds.push_back(std::to_string(second));
  }
  for (int64_t frame = baked.first_frame, last_second = -1; frame <= baked.last_frame; ++frame) {
    const int64_t second = second_of(frame, baked.frame_rate);
    if (!golden.seconds.contains(second) || golden.seconds.at(second) == baked.seconds.at(second)) continue;
    if (std::exchange(last_second, second) != second) difference.seconds.push_back({frame, frame});
    difference.seconds.back().last = frame;
  }
  difference.in_poses = !seconds.empty();
  if (difference.in_poses) {
    lines.push_back("first difference in second " + seconds[0]);
    lines.push_back(
        fmt::format("poses differ in {} of {} seconds: {}", seconds.size(), all.size(), listed(seconds, 8)));
  }
  if (golden.skeleton != baked.skeleton) lines.emplace_back("the skeleton has other joints, parents or curves");
  if (golden.first_frame != baked.first_frame || golden.last_frame != baked.last_frame) {
    lines.push_back(fmt::format("frames: {}-{} in the golden, {}-{} in the bake", golden.first_frame, golden.last_frame,
                                baked.first_frame, baked.last_frame));
  }
  difference.events = unmatched_events({golden.events, baked.events}, 0);
  describe_events(difference.events[0], "the golden", lines);
  describe_events(difference.events[1], "the bake", lines);
  return difference;
}

}  // namespace posebake
