#include "engines/unity/files/clip_reading.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/time.h"
#include "engines/unity/files/clip_source.h"
#include "engines/unity/files/model_ids.h"
#include "engines/unity/files/text_curves.h"

namespace posebake::unity {
namespace {

constexpr int64_t clip_class = 74, first_old_clip_id = 7'400'000;
constexpr int64_t legacy_rig = 1, no_mask = 3;

// A .meta file's `loopTime` is a .anim's `m_LoopTime`, and so on.
struct ClipSettings {
  Property map;
  bool is_text_clip = false;

  Property operator[](std::string key) const {
    if (!is_text_clip) return map[key];
    key[0] = static_cast<char>(key[0] - 'a' + 'A');
    return map["m_" + key];
  }
};

void warn_of(const AnimationClip& clip, const Property& at, std::string_view what, std::string remedy, Warnings& into) {
  into.push_back({"not-honoured", at.place(), fmt::format("the clip \"{}\" {}", clip.name, what), std::move(remedy)});
}

void warn_of_legacy(const AnimationClip& clip, const Property& at, Warnings& warnings) {
  warn_of(clip, at, "is Legacy, which Unity's Animator refuses; here it plays as Generic", "import it as Generic",
          warnings);
}

void set_extent(AnimationClip& clip, ClipSource& source, double start, double end) {
  if (std::abs(start) > longest_clip || end > longest_clip)
    throw Error(clip.place, "this clip is over the limit of a million seconds", "correct its start and end");
  source.start = start;
  clip.duration = end - start > time_tolerance ? end - start : 0;
}

// `seconds_per_unit` is that of their times.
void read_events(const Property& list, double seconds_per_unit, AnimationClip& clip) {
  for (const Property& event : list.items()) {
    const std::string function = event["functionName"].text();
    const double time = std::clamp(event["time"].number() * seconds_per_unit, 0.0, clip.duration);
    if (!function.empty()) clip.events.push_back({function, time});
  }
}

void read_playback(const ClipSettings& settings, AnimationClip& clip, ClipSource& source, Warnings& warnings) {
  clip.loops = settings["loopTime"].flag();
  clip.cycle_offset = clip.loops ? settings["cycleOffset"].number() : 0;
  source.loop_pose = clip.loops && settings["loopBlend"].flag();
  source.mirrored = clip.humanoid && settings["mirror"].flag();
  if (!clip.humanoid && source.root.node.empty()) return;

  // Each "loop blend" is the editor's Bake Into Pose.
  const bool over_ground = !settings["loopBlendPositionXZ"].flag();
  source.root.axes = {over_ground, !settings["loopBlendPositionY"].flag(), over_ground};
  source.root.yaw = !settings["loopBlendOrientation"].flag();
  source.root.centres = clip.humanoid && !settings["keepOriginalPositionXZ"].flag();
  source.root.faces_ahead = clip.humanoid && !settings["keepOriginalOrientation"].flag();
  const auto unless_original = [&](const char* key) { return settings[key].flag(true) ? Property() : settings[key]; };
  source.root.height_basis = unless_original("keepOriginalPositionY");
  source.root.height_is_of_feet = clip.humanoid && settings["heightFromFeet"].flag();
  if (!clip.humanoid) {
    source.root.ground_basis = unless_original("keepOriginalPositionXZ");
    source.root.heading_basis = unless_original("keepOriginalOrientation");
  }
  for (const auto& [key, label] : {std::pair("orientationOffsetY", "rotation"), std::pair("level", "height")}) {
    if (settings[key].number() == 0) continue;
    warn_of(clip, settings[key], fmt::format("has an offset of its root's {}, which is not honoured", label),
            "put the offset into the animation itself", warnings);
  }
}

// The clips of a model: those that its settings list, or else one for each take.
class ModelClipList {
 public:
  struct Entry {
    std::string name, take;
    Property settings;
  };

  ModelClipList(const Scene& model, const std::filesystem::path& path, const Property& settings) : settings_(settings) {
    if (!settings["importAnimation"].flag(true)) return;
    for (const Property& clip : settings["animations"]["clipAnimations"].items())
      entries_.push_back({clip["name"].text(), clip["takeName"].text(), clip});
    if (!entries_.empty()) return;
    for (const TakeInfo& take : model.takes) entries_.push_back({take.name, take.name});
    // The animation of hero@walk.fbx is called walk.
    const std::string stem = path.stem().string();
    const size_t mark = stem.find('@');
    for (size_t take = 0; take < model.takes.size() && mark != std::string::npos; ++take) {
      if (model.takes.size() > 1 && !has_keys(model, take)) continue;
      entries_.push_back({stem.substr(mark + 1), model.takes[take].name});
      break;
    }
  }

  // Ids are stored so that they outlast a change of name, so those come before a hash.
  const Entry* find(int64_t id) const {
    const std::map<int64_t, std::string> stored = stored_names(settings_, clip_class);
    const auto name = stored.find(id);
    for (const Entry& entry : entries_) {
      if (name != stored.end() && entry.name == name->second) return &entry;
    }
    for (const Entry& entry : entries_) {
      if (entry.settings["internalID"].integer() == id) return &entry;
    }
    std::map<std::string, int> twins;
    for (const Entry& entry : entries_) {
      if (hashed_id("AnimationClip", entry.name, twins[entry.name]++) == id) return &entry;
    }
    // Before ids were hashed they were counted, in twos.
    for (size_t i = 0; i < entries_.size() && stored.empty(); ++i) {
      if (id == first_old_clip_id + 2 * static_cast<int64_t>(i)) return &entries_[i];
    }
    // A package's importer, as for glTF, has ids of its own.
    return settings_.key() == "ScriptedImporter" && entries_.size() == 1 ? entries_.data() : nullptr;
  }

 private:
  static bool has_keys(const Scene& model, size_t take) {
    Warnings said_when_played;
    const std::vector<JointTracks> joints = model.take(take, said_when_played).joints;
    return std::any_of(joints.begin(), joints.end(), [](const JointTracks& own) { return !own.rotation.empty(); });
  }

  Property settings_;
  std::vector<Entry> entries_;
};

// Settings outlast the takes of a model that is exported again, and Unity then makes no clip of them.
std::optional<size_t> take_of(const ModelClipList::Entry& entry, const Scene& model) {
  for (size_t take = 0; take < model.takes.size(); ++take) {
    if (entry.take.empty() || model.takes[take].name == entry.take) return take;
  }
  return std::nullopt;
}

}  // namespace

HumanBones human_bones_of(Project& project, const Property& import_settings) {
  std::vector<Property> listed_bones = import_settings["humanDescription"]["human"].items();
  if (listed_bones.empty()) {
    const std::string copied_from = import_settings["lastHumanDescriptionAvatarSource"].reference().guid;
    if (const std::optional<std::filesystem::path> other = project.find(copied_from))
      listed_bones = project.import_settings(*other)["humanDescription"]["human"].items();
  }
  HumanBones bones;
  for (const Property& bone : listed_bones) bones[bone["humanName"].text()] = bone["boneName"].text();
  return bones;
}

std::optional<AnimationClip> read_model_clip(Project& project, const std::filesystem::path& path, int64_t id,
                                             Warnings& warnings) {
  const Property settings = project.import_settings(path);
  ClipSource source{path};
  source.model = project.model(path);
  const ModelClipList list(*source.model, path, settings);
  const ModelClipList::Entry* entry = list.find(id);
  if (entry == nullptr && settings.key() == "ScriptedImporter") {
    throw Error(settings.place(), fmt::format("a package imports this model, and does not say which clip is {}", id),
                "in Unity, duplicate the clip into a .anim file and play that");
  }
  const std::optional<size_t> index = entry != nullptr ? take_of(*entry, *source.model) : std::nullopt;
  if (!index) return std::nullopt;
  const Property& own = entry->settings;
  AnimationClip clip{entry->name, own ? own["name"].place() : Place::of_file(path.string())};
  if (settings) source.file = settings.file().shared_from_this();
  source.take = *index;
  source.has_lone_root = has_lone_root(*source.model, settings);

  const TakeInfo& take = source.model->takes[source.take];
  const auto time_of = [&](const Property& frame) {
    return frame.number() / (take.frame_rate > 0 ? take.frame_rate : 30) - take.start;
  };
  set_extent(clip, source, own ? time_of(own["firstFrame"]) : 0, own ? time_of(own["lastFrame"]) : take.duration);
  if (own["hasAdditiveReferencePose"].flag()) source.reference_time = time_of(own["additiveReferencePoseFrame"]);
  if (own["maskType"].integer(no_mask) != no_mask) source.mask = own;
  read_events(own["events"], clip.duration, clip);

  clip.humanoid = has_humanoid_rig(settings);
  if (clip.humanoid) source.bones = human_bones_of(project, settings);
  if (settings["animationType"].integer() == legacy_rig) warn_of_legacy(clip, settings["animationType"], warnings);
  if (!clip.humanoid) source.root.node = settings["humanDescription"]["rootMotionBoneName"].text();
  read_playback({own}, clip, source, warnings);
  // A root motion node gives all its motion, whatever the clip's own settings say.
  if (const std::string node = settings["animations"]["motionNodeName"].text(); !node.empty())
    source.root = {node.substr(node.rfind('/') + 1), {true, true, true}, true};
  if (!own["curves"].items().empty()) {
    warn_of(clip, own["curves"], "has curves that drive parameters, which are not honoured",
            "set those parameters in the timeline", warnings);
  }
  clip.source = std::make_shared<const ClipSource>(std::move(source));
  return clip;
}

Diagnostic why_no_clip(Project& project, const Property& reference, std::string_view what) {
  Diagnostic why = project.not_found(reference, "missing-clip", what);
  const std::optional<std::filesystem::path> path = project.find(reference.reference().guid);
  if (!path || !is_model(*path)) return why;
  const ModelClipList list(*project.model(*path), *path, project.import_settings(*path));
  if (const ModelClipList::Entry* entry = list.find(reference.reference().id)) {
    why.message = fmt::format(R"({} is the clip "{}", and {} no longer has its take, "{}")", what, entry->name,
                              path->filename().string(), entry->take);
    why.remedy = "export the model with that take, or choose another Source Take for the clip in Unity";
  }
  return why;
}

AnimationClip read_text_clip(const Object& object, std::shared_ptr<const ClipSource> reference_clip,
                             Warnings& warnings) {
  const ClipSettings settings{object["m_AnimationClipSettings"], true};
  ClipSource source{object.file().path(), object.file().shared_from_this(), object};
  AnimationClip clip{object.name(), object.place()};
  if (clip.name.empty()) clip.name = source.path.stem().string();
  set_extent(clip, source, settings["startTime"].number(), settings["stopTime"].number(1));
  read_playback(settings, clip, source, warnings);
  read_events(object["m_Events"], 1, clip);
  if (settings["hasAdditiveReferencePose"].flag()) {
    source.reference_time = settings["additiveReferencePoseTime"].number();
    source.reference_clip = std::move(reference_clip);
  }
  if (object["m_Legacy"].flag()) warn_of_legacy(clip, object["m_Legacy"], warnings);
  for (const UnplayedCurves& curves : unplayed_curves(object))
    warn_of(clip, curves.first, curves.what, curves.remedy, warnings);
  clip.source = std::make_shared<const ClipSource>(std::move(source));
  return clip;
}

}  // namespace posebake::unity
