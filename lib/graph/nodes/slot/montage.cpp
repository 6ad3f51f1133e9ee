#include "graph/nodes/slot/montage.h"

#include <fmt/core.h>

#include "base/text.h"

namespace posebake {
namespace {

constexpr double shortest_section = 1e-3;

const Keys jump_keys{"a jump",
                     {{"to", "!text", "the section to go to"},
                      {"when", "!expression", "its rule, a bool"},
                      {"wait", "bool", "whether it waits for this section's end (true)"},
                      {"duration", "number", "seconds of fade, if it does not wait (0)"}}};

const Keys section_keys{"a section",
                        {{"start", "!number", "seconds into the clip"},
                         {"end", "number", "where it ends (at the next section's start, or the clip's end)"},
                         {"next", "text", "the section that follows (the one that starts where this ends)"},
                         {"loop", "bool", "it follows itself (false)"},
                         {"last", "bool", "the montage ends with it (false)"},
                         {"jumps", "[@]", "rules that choose another section", &jump_keys}}};

int find_section(const Value& name, const std::vector<Section>& sections) {
  std::vector<std::string> known;
  for (const Section& section : sections) {
    if (section.name == name.text()) return static_cast<int>(known.size());
    known.push_back(section.name);
  }
  name.fail(fmt::format("no section \"{}\"", shortened(name.text())), suggestion(name.text(), known, "sections"));
}

void link_section(const Fields& fields, int index, std::vector<Section>& sections, double duration, NodeLoader& from) {
  Section& section = sections[index];
  section.end = duration;
  for (const Section& other : sections) {
    if (other.start > section.start) section.end = std::min(section.end, other.start);
  }
  section.end = std::min(fields.number("end", section.end), duration);
  if (section.end - section.start < shortest_section) {
    fields.map().fail(fmt::format("section \"{}\" has no length", section.name),
                      "let it start before it or the clip ends");
  }
  for (int other = static_cast<int>(sections.size()) - 1; other >= 0; --other) {
    if (std::abs(sections[other].start - section.end) <= time_tolerance) section.next = other;
  }
  const bool loops = fields.flag("loop", false), last = fields.flag("last", false),
             named = fields.find("next") != nullptr;
  if ((loops && last) || (named && (loops || last)))
    fields.map().fail("`next`, `loop` and `last` exclude each other", "keep one");
  section.next = named ? find_section(fields["next"], sections) : loops ? index : last ? -1 : section.next;
  for (const Value& source : fields["jumps"].items()) {
    const Fields jump(source, jump_keys);
    const int to = find_section(jump["to"], sections);
    section.jumps.push_back({to, from.condition(jump, "when", false, Program::Use::rule), jump.flag("wait", true),
                             FadeStyle{jump.number("duration", 0, 0)}, section.name + " -> " + sections[to].name});
    if (section.jumps.back().waits && jump.find("duration") != nullptr) {
      jump["duration"].fail("a jump that waits has no fade", "add `wait: false`, or remove `duration`");
    }
  }
}

std::vector<Section> read_sections(const Fields& montage, double duration, NodeLoader& from) {
  std::vector<Section> sections;
  std::vector<Fields> all;
  for (const Value::Entry& entry : montage["sections"].entries()) {
    const Fields& fields = all.emplace_back(entry.value, section_keys);
    for (const char* key : {"start", "end"}) {
      if (fields.number(key, 0, 0) <= duration + written_time_slack) continue;
      fields[key].fail(
          fmt::format("time {} is past the end of the clip, which lasts {:.6g} s", fields[key].text(), duration),
          "count in seconds from the start of the clip, or of its `range`");
    }
    sections.push_back({entry.name(), fields["start"].number()});
  }
  for (size_t i = 0; i < sections.size(); ++i) link_section(all[i], static_cast<int>(i), sections, duration, from);
  if (sections.empty()) sections.push_back({"", 0, duration, montage.flag("loop", false) ? 0 : -1});
  for (Section& section : sections) {
    size_t passed = 0;
    for (int at = section.next; at >= 0 && passed++ <= sections.size(); at = sections[at].next) {
      section.after += sections[at].end - sections[at].start;
    }
    if (passed > sections.size()) section.after = std::numeric_limits<double>::infinity();
  }
  return sections;
}

}  // namespace

const Keys Montage::keys{
    "a montage",
    {{"clip", "text", "the clip that it plays"},
     {"pose", "pose", "any pose, in place of a clip; it ends with its heaviest player"},
     {"play", "!expression", "starts it when this turns true"},
     {"stop", "expression", "fades it out while this is true"},
     {"blend_in", "number", "seconds (0.2)"},
     {"blend_out", "number", "seconds (0.2)"},
     {"curve", FadeStyle::curve_shape, "the shape of both fades (linear)"},
     {"rate", "expression", "times the clip's own rate (1)"},
     {"loop", "bool", "plays until it is stopped (false)"},
     {"sections", "{@}", "named parts that can loop and jump; it starts in the first", &section_keys},
     {"reference", "text|@", "makes it additive: its difference from this pose is added on top", &Reference::keys},
     {"space", "'local'|'mesh'", "where that difference is taken and added (local)"},
     {"root_motion", "'blend'|'override'|'keep'",
      "override takes the root motion over; keep leaves the source's (blend)"}}};

Montage::Montage(const Value::Entry& entry, NodeLoader& from) : name(entry.name()), place(entry.key.place()) {
  const Fields fields(entry.value, keys);
  fields.exclusive("clip", "pose");
  fields.exclusive("sections", "pose");
  if (const Value* node = fields.find("pose")) {
    pose = from.pose(*node, name);
    from.builder.graph().has_inertia = true;
    if (pose->cached) {
      node->fail(fmt::format("\"{}\" is cached, so a montage cannot start it", pose->name),
                 "write {like: NAME, cached: false} for one with its own clock");
    }
  } else if (const Value* named = fields.find("clip")) {
    clip = &from.clip(*named);
  } else {
    entry.value.fail("a montage needs `clip` or `pose`", "write it as {clip: reload, play: reload_pressed}");
  }
  play = from.condition(fields, "play", false);
  stop = from.condition(fields, "stop", false);
  rate = from.number(fields, "rate", 1);
  blend_in.duration = fields.number("blend_in", FadeStyle::default_duration, 0);
  blend_out.duration = fields.number("blend_out", FadeStyle::default_duration, 0);
  if (const Value* curve = fields.find("curve")) blend_in.curve = blend_out.curve = FadeCurve(*curve);
  fields.exclusive("sections", "loop");
  sections = read_sections(fields, clip != nullptr ? clip->duration : 0, from);
  fields.exclusive("reference", "root_motion");
  if (const Value* word = fields.find("root_motion")) {
    root = static_cast<Root>(word->choice({"blend", "override", "keep"}, "kinds of root motion"));
  }
  if (const Value* written = fields.find("reference")) {
    const Reference& subtracted = reference.emplace(*written, read_space(fields, Space::local), from);
    if (clip != nullptr) difference.emplace(*clip, subtracted, from);
    for (size_t i = 0; pose != nullptr && i < pose->clips.size(); ++i) subtracted.check_use(*pose->clips[i], from);
  } else if (const Value* space = fields.find("space")) {
    space->fail("`space` is only for a montage with a `reference`", "add one, or remove `space`");
  }
}

}  // namespace posebake
