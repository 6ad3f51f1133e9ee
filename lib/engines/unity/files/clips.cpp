#include "engines/unity/files/clips.h"

#include <fmt/core.h>

#include "engines/unity/files/clip_reading.h"
#include "engines/unity/files/clip_source.h"

namespace posebake::unity {

const AnimationClip& Clips::keep(AnimationClip clip) {
  const std::string wanted = clip.name.empty() ? "clip" : clip.name;
  int& uses = name_uses_[wanted];
  clip.name = wanted;
  if (uses++ > 0) {
    while (!name_uses_.try_emplace(clip.name = fmt::format("{} ({})", wanted, uses), 1).second) ++uses;
  }
  return clips_.emplace_back(std::move(clip));
}

std::optional<AnimationClip> Clips::read(const Property& reference, bool with_reference_clip) {
  constexpr int64_t animation_clip_class = 74;
  const Reference target = reference.reference();
  const std::optional<std::filesystem::path> path =
      target.guid.empty() ? reference.file().path() : project_.find(target.guid);
  if (!path) throw Error(project_.not_found(reference, "missing-clip", "this clip"));
  Warnings unused, &warnings = with_reference_clip ? warnings_ : unused;
  if (is_model(*path)) return read_model_clip(project_, *path, target.id, warnings);

  const Object* object = project_.open(*path).find(target.id);
  if (object == nullptr || object->class_id != animation_clip_class) return std::nullopt;
  const Property settings = (*object)["m_AnimationClipSettings"], other = settings["m_AdditiveReferencePoseClip"];
  std::optional<AnimationClip> posed;
  if (with_reference_clip && settings["m_HasAdditiveReferencePose"].flag() && !other.reference().is_null()) {
    posed = read(other, false);
    if (!posed) throw Error(why_no_clip(project_, other, "the clip of the additive reference pose"));
  }
  return read_text_clip(*object, posed ? posed->source : nullptr, warnings);
}

const AnimationClip* Clips::add(const Property& reference, const std::string& name_if_missing) {
  const Reference target = reference.reference();
  if (target.is_null()) return nullptr;
  const auto [entry, is_new] =
      by_reference_.try_emplace({target.guid.empty() ? reference.file().path().string() : target.guid, target.id});
  if (!is_new) return entry->second;
  std::optional<AnimationClip> clip;
  try {
    clip = read(reference, true);
  } catch (const Error& error) {
    // The logic can be checked without it, as in a checkout that has left out Git LFS.
    if (error.fault() == Fault::system) throw;
    clip = AnimationClip{name_if_missing, reference.place()};
    clip->missing = error.diagnostic();
    clip->missing->code = "missing-clip";
  }
  if (clip) entry->second = &keep(std::move(*clip));
  return entry->second;
}

const AnimationClip& Clips::mirrored(const AnimationClip& clip) {
  if (!clip.humanoid) return clip;  // NOLINT(bugprone-return-const-ref-from-parameter): it is one of ours
  if (!twins_.contains(&clip)) {
    ClipSource source = *clip.source;
    source.mirrored = !source.mirrored;
    AnimationClip twin = clip;
    twin.name += " (mirrored)";
    twin.source = std::make_shared<const ClipSource>(std::move(source));
    twins_[&clip] = &keep(std::move(twin));
    twins_[twins_[&clip]] = &clip;
  }
  return *twins_[&clip];
}

}  // namespace posebake::unity
