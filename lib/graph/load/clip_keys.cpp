#include "graph/load/clip_keys.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/map_with.h"
#include "base/text.h"
#include "base/time.h"
#include "graph/load/joints.h"
#include "retarget/retarget_map.h"

namespace posebake {
namespace {

const Keys notify_keys{"a notify",
                       {{"name", "!text", "what its events are called"},
                        {"time", "!number", "seconds into the clip"},
                        {"duration", "number", "makes it a notify state, which begins and ends"},
                        {"end", "number", "the same, given as the time at which it ends"}}};

const Keys marker_keys{"a marker",
                       {{"name", "!text", "such as left or right"}, {"time", "!number", "seconds into the clip"}}};

const Keys root_motion_keys{"root motion",
                            {{"joint", "!text", "the joint whose travel is taken out of the pose"},
                             {"axes", "text", "which of x, y and z to take (xz)"},
                             {"yaw", "bool", "whether to take its turn too (false)"}}};

const Keys reading_keys{"a file",
                        {{"units", "'m'|'cm'|'mm'|'in'|number",
                          "its unit, or metres per unit, in place of what it says or what is guessed"},
                         {"up", "'y'|'z'", "its up axis, in place of what it says or what is guessed"},
                         {"importer", "'exact'|'assimp'", "what reads it, in place of the graph's `importer`"}}};

std::string after_last_bar(const std::string& take) { return take.substr(take.rfind('|') + 1); }

size_t find_take(const Fields& fields, const std::vector<TakeFile::Entry>& takes) {
  const Value& file = fields["file"];
  std::vector<std::string> names, fitting;
  names.reserve(takes.size());
  for (const TakeFile::Entry& take : takes) names.push_back(take.name);
  if (takes.empty()) file.fail(file.text() + " has no animation", "export it with its takes, or name another file");
  const Value* wanted = fields.find("take");
  if (wanted == nullptr) {
    if (takes.size() == 1) return 0;
    file.fail(fmt::format("{} has {} takes, and none is named", file.text(), takes.size()),
              fmt::format("write {}#TAKE with one of: {}", file.text(), listed(names, names.size())));
  }
  size_t found = 0;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i] == wanted->text()) return i;
    if (after_last_bar(names[i]) != wanted->text()) continue;
    found = i;
    fitting.push_back(names[i]);
  }
  if (fitting.size() == 1) return found;
  if (!fitting.empty()) {
    wanted->fail(fmt::format("\"{}\" matches several takes of {}", wanted->text(), file.text()),
                 "write one in full: " + listed(fitting));
  }
  for (std::string& name : names) name = after_last_bar(name);
  wanted->fail(fmt::format("no take \"{}\" in {}", wanted->text(), file.text()),
               suggestion(wanted->text(), names, "takes"));
}

double time_within(double time, const Value& source, const GraphClip& clip) {
  if (time <= clip.duration + written_time_slack) return std::min(time, clip.duration);
  source.fail(fmt::format("time {} is past the end of \"{}\", which lasts {:.6g} s", time, clip.name, clip.duration),
              "count in seconds from the start of the clip, or of its `range`");
}

void read_notifies(const Value& list, GraphClip& clip) {
  for (const Value& item : list.items()) {
    const Fields fields(item, notify_keys);
    fields.exclusive("duration", "end");
    Notify notify{fields["name"].text(), time_within(fields["time"].number(0), fields["time"], clip)};
    if (const Value* end = fields.find("end")) notify.end = time_within(end->number(notify.time), *end, clip);
    if (const Value* span = fields.find("duration"))
      notify.end = time_within(notify.time + span->number(0), *span, clip);
    if (notify.end && reached(notify.time, *notify.end)) {
      item.fail("this notify state ends as it begins", "leave out `duration` and `end` for a single moment");
    }
    const int index = static_cast<int>(clip.notifies.size());
    clip.edges.push_back({notify.time, index, false});
    if (notify.end) clip.edges.push_back({*notify.end, index, true});
    clip.notifies.push_back(std::move(notify));
  }
  std::stable_sort(clip.edges.begin(), clip.edges.end(), [](const GraphClip::Edge& a, const GraphClip::Edge& b) {
    return a.time < b.time || (a.time == b.time && a.is_end && !b.is_end);
  });
}

std::vector<Marker> read_markers(const Value& list, const GraphClip& clip) {
  std::vector<Marker> markers;
  for (const Value& item : list.items()) {
    const Fields fields(item, marker_keys);
    const Marker marker{fields["name"].text(), time_within(fields["time"].number(0), fields["time"], clip)};
    for (const Marker& earlier : markers) {
      if (std::abs(earlier.time - marker.time) > time_tolerance) continue;
      item.fail(fmt::format("markers \"{}\" and \"{}\" are at one time", earlier.name, marker.name), "move one");
    }
    markers.push_back(marker);
  }
  std::sort(markers.begin(), markers.end(), [](const Marker& a, const Marker& b) { return a.time < b.time; });
  return markers;
}

RootMotionSource read_root_motion(const Value& value, const Skeleton& skeleton) {
  if (value.is_scalar()) return {find_joint(value, skeleton)};
  const Fields fields(value, root_motion_keys);
  RootMotionSource source{find_joint(fields["joint"], skeleton)};
  source.yaw = fields.flag("yaw", false);
  if (const Value* axes = fields.find("axes")) {
    const std::string letters = same_letters(axes->text(), "none") ? "" : lower_case(axes->text());
    if (letters.find_first_not_of("xyz") != std::string::npos) {
      axes->fail(fmt::format("\"{}\" does not name axes", axes->text()), "write some of x, y and z, as in xz, or none");
    }
    for (int axis = 0; axis < 3; ++axis) source.axes[axis] = letters.find("xyz"[axis]) != std::string::npos;
  }
  return source;
}

void read_extent(const Fields& fields, ClipRecipe& recipe) {
  GraphClip& clip = *recipe.clip;
  if (const Value* range = fields.find("range")) {
    if (range->items().size() != 2) range->fail("a range is a start and an end", "write it as [0.5, 1.5]");
    const Value &start = range->items()[0], &end = range->items()[1];
    recipe.start = time_within(start.number(0), start, clip);
    clip.duration = time_within(end.number(start.number()), end, clip) - recipe.start;
  }
  if (clip.duration <= time_tolerance) clip.duration = 0;
  recipe.end = recipe.start + clip.duration;
  if (!fields.flag("close_loop", false) || clip.duration == 0) return;
  recipe.closing_frame = recipe.file->frame_length(recipe.take);
  clip.duration += recipe.closing_frame;
}

}  // namespace

const Keys source_keys{"a file", {{"file", "!text", "an FBX, glTF, BVH or Collada file"}}, {&reading_keys}};

const Keys clip_keys{
    "a clip",
    {{"file", "text", "an FBX, glTF, BVH or Collada file (the library that has its take)"},
     {"take", "text", "which of its takes; not needed if it has one, or if a library's has this clip's name"},
     {"loop", "bool", "whether its players loop (true)"},
     {"rate", "number", "how fast it plays (1)"},
     {"range", "[number]", "[start, end] in seconds; equal ends give a single pose"},
     {"close_loop", "bool", "adds the first pose again, one frame after the last key (false)"},
     {"notifies", "[@]", "events at times in the clip", &notify_keys},
     {"markers", "'auto'|[@]", "moments that sync lines up; `auto` finds where each foot lands", &marker_keys},
     {"root_motion", "text|@", "takes a joint's travel out of the pose", &root_motion_keys},
     {"mirror", "bool", "swaps left and right (false)"},
     {"retarget", "bool|@", "plays another humanoid's take; a map corrects what is guessed (the graph's)",
      &retarget_map_keys},
     {"rename", "{text}", "the file's joint and curve names to the skeleton's"},
     {"silence", "text|[text]", "codes that `check` does not report for this clip"}},
    {&reading_keys}};

Value long_form(const Value& clip) {
  const Value* file = clip.is_map() ? clip.find("file") : &clip;
  if (file == nullptr || (clip.is_map() && clip.find("take") != nullptr)) return clip;
  const std::string& text = file->text();
  // A folder's or a take's name may have a # too; the one that counts follows an extension.
  size_t mark = text.find('#');
  for (; mark != std::string::npos; mark = text.find('#', mark + 1)) {
    const size_t dot = text.find_last_of("./\\", mark);
    if (dot != std::string::npos && text[dot] == '.' && mark - dot >= 3 && mark - dot <= 6) break;
  }
  const auto scalar = [&](std::string part) { return Value::scalar(std::move(part), file->place()); };
  std::vector<Value::Entry> entries{{scalar("file"), scalar(text.substr(0, mark))}};
  if (mark != std::string::npos) entries.push_back({scalar("take"), scalar(text.substr(mark + 1))});
  Value parts = Value::map(std::move(entries), clip.place());
  if (!clip.is_map()) return parts;
  return mark == std::string::npos ? clip : clip.overridden_by(parts);
}

Value source_of(const Value& written) {
  if (written.is_map()) return Fields(written, source_keys).map();
  return map_with("file", written);
}

Renames with_renames(Renames renames, const Value& more) {
  for (const auto& [from, to] : more.entries()) renames[from.text()] = to.text();
  return renames;
}

std::vector<std::pair<std::string, size_t>> library_names(const std::vector<TakeFile::Entry>& takes) {
  std::map<std::string, int> uses;
  for (const TakeFile::Entry& take : takes) ++uses[after_last_bar(take.name)];
  std::vector<std::pair<std::string, size_t>> names;
  for (size_t take = 0; take < takes.size(); ++take) {
    names.emplace_back(takes[take].name, take);
    const std::string brief = after_last_bar(takes[take].name);
    if (brief != takes[take].name && uses[brief] == 1) names.emplace_back(brief, take);
  }
  return names;
}

std::string stem_of(const Value& path) {
  const std::string name = path.text().substr(path.text().find_last_of("/\\") + 1);
  const size_t dot = name.rfind('.');
  return dot == 0 ? name : name.substr(0, dot);
}

ClipRecipe read_clip(const Value& name, const Fields& fields, const std::shared_ptr<const TakeFile>& file,
                     const Skeleton& skeleton, const Renames& renames) {
  if (name.text() == "rest") name.fail("\"rest\" is the name of the rest pose", "call this clip something else");
  const std::vector<TakeFile::Entry> takes = file->takes();
  const size_t take = find_take(fields, takes);
  ClipRecipe recipe{std::make_unique<GraphClip>(), file, take};
  GraphClip& clip = *recipe.clip;
  clip = {name.text(), name.place(), fields["file"].text(), takes[take].name, takes[take].duration};
  clip.loop = fields.flag("loop", true);
  clip.rate = fields.number("rate", 1, -1e6, 1e6);
  if (clip.rate != 0 && std::abs(clip.rate) < 1e-6)
    fields["rate"].fail("this rate is all but 0", "write 0, or at least 0.000001");
  read_extent(fields, recipe);
  read_notifies(fields["notifies"], clip);
  if (const Value* markers = fields.find("markers")) {
    recipe.finds_markers = markers->is_scalar() && markers->choice({"auto"}, "words for `markers`") == 0;
    clip.markers = recipe.finds_markers ? std::vector<Marker>() : read_markers(*markers, clip);
  }
  if (const Value* motion = fields.find("root_motion")) recipe.root_motion = read_root_motion(*motion, skeleton);
  for (const Value& code : fields["silence"].one_or_more()) clip.silenced.push_back(code.text());
  recipe.mirrored = fields.flag("mirror", false);
  recipe.retarget = fields["retarget"];
  recipe.renames = with_renames(renames, fields["rename"]);
  return recipe;
}

}  // namespace posebake
