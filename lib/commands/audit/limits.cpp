#include "commands/audit/limits.h"

#include <algorithm>

#include "timeline/load.h"

namespace posebake::audit {
namespace {

constexpr FindingKind audit_kinds[] = {
    {"loop-seam", Severity::warning, false, "A loop does not end in the pose that it starts in."},
    {"loop-pause", Severity::warning, false, "A loop holds still before its first key."},
    {"foot-slide", Severity::warning, false, "Planted feet move over the ground."},
    {"below-floor", Severity::warning, false, "A foot goes under the floor."},
    {"pop", Severity::warning, false, "A joint jumps in one frame, far more than in those around it."},
    {"flip", Severity::warning, false, "A joint turns over in one frame, or between two keys."},
    {"scale-keys", Severity::warning, false, "A clip scales a joint."},
    {"frame-rate", Severity::warning, false, "A clip has another frame rate than the one that is asked for."},
    {"missing-joint", Severity::warning, false, "A file lacks a joint of the skeleton."},
    {"extra-joint", Severity::warning, false, "A file has a joint that the skeleton lacks."},
    {"wrong-size", Severity::warning, false, "A file's bones are longer or shorter than the skeleton's."},
    {"duplicate-clip", Severity::warning, false, "A clip has the same motion as an earlier one."},
    {"unmatched-glob", Severity::warning, false, "A name or glob of takes fits none."},
    {"no-takes", Severity::note, false, "A file has no animation.", true},
    {"load-warning", Severity::note, false, "Loading a file gave a warning.", true},
    {"bad-input", Severity::error, false, "A file or a take does not load."}};

std::vector<Value> globs_of(const Value& list) {
  std::vector<Value> globs;
  for (const Value& item : list.one_or_more()) globs.push_back(Value::scalar(item.text(), item.place()));
  return globs;
}

}  // namespace

const Keys limit_keys{
    "a file of limits",
    {{"version", "integer", "of this file's format: 1"},
     {"skeleton", "text", "the file whose joints every clip must have"},
     {"fps", "number|text", "the frame rate that every clip must have"},
     {"seam_millimetres", "number", "how far a joint may end from where a loop starts it (0.5% of the size)"},
     {"seam_degrees", "number", "the same for its rotation (3)"},
     {"slide", "number", "metres a second that planted feet may move, in any clip"},
     {"floor_millimetres", "number", "how far a foot may go under the floor (2% of the size)"},
     {"pop_degrees", "number", "how far a joint may suddenly turn in one frame (25)"},
     {"pop_millimetres", "number", "how far a joint may suddenly move in one frame (4% of the size)"},
     {"scale_percent", "number", "how far a joint's scale may leave its rest (1)"},
     {"loops", "text|[text]", "globs of the takes or files that must loop"},
     {"one_shots", "text|[text]", "globs of those that need not"},
     {"silence", "text|[text]", "codes of findings to leave out"},
     {"strict", "bool", "make warnings of all notes"}}};

std::span<const FindingKind> kinds() { return audit_kinds; }

Limits::Limits(const Value& written) {
  check_version(written, 1);
  const Fields fields(written, limit_keys);
  const auto limit = [&](const char* key, double unit) {
    return fields.find(key) != nullptr ? std::optional(fields[key].number(0) * unit) : std::nullopt;
  };
  if (const Value* rate = fields.find("fps")) fps = read_frame_rate(*rate).per_second();
  seam_metres = limit("seam_millimetres", 0.001);
  seam_degrees = limit("seam_degrees", 1);
  slide = limit("slide", 1);
  floor_metres = limit("floor_millimetres", 0.001);
  pop_metres = limit("pop_millimetres", 0.001);
  pop_degrees = limit("pop_degrees", 1);
  scale_change = limit("scale_percent", 0.01).value_or(scale_change);
  loops = globs_of(fields["loops"]);
  one_shots = globs_of(fields["one_shots"]);
  strict = fields.flag("strict", false);
  for (const Value& code : fields["silence"].one_or_more()) silence(code);
}

void Limits::silence(const Value& code) {
  std::vector<std::string> codes;
  for (const FindingKind& kind : audit_kinds) {
    if (kind.severity != Severity::error) codes.emplace_back(kind.code);
  }
  silenced.push_back(codes[code.choice(codes, "codes")]);
}

void Limits::raise(Findings& findings, Diagnostic diagnostic, std::optional<FrameRange> frames,
                   bool may_be_meant) const {
  if (std::ranges::count(silenced, std::string_view(diagnostic.code)) > 0) return;
  Finding& finding = findings.emplace_back(make_finding(std::move(diagnostic), audit_kinds));
  finding.frames = frames;
  if (may_be_meant) finding.severity = Severity::note;
  if (strict) finding.severity = std::max(finding.severity, Severity::warning);
}

}  // namespace posebake::audit
