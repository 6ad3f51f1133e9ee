#pragma once

#include "engines/unity/files/clips.h"

// A clip's settings, without its keys. These add to `warnings` what it has that is not honoured.
namespace posebake::unity {

// Nothing if the model has no clip with this id.
std::optional<AnimationClip> read_model_clip(Project& project, const std::filesystem::path& path, int64_t id,
                                             Warnings& warnings);

// For a reference whose file is there and gave no clip. `what` is as for `Project::not_found`.
Diagnostic why_no_clip(Project& project, const Property& reference, std::string_view what);

// `reference_clip` is the one that its `m_AdditiveReferencePoseClip` names, if that is another.
AnimationClip read_text_clip(const Object& object, std::shared_ptr<const ClipSource> reference_clip,
                             Warnings& warnings);

}  // namespace posebake::unity
