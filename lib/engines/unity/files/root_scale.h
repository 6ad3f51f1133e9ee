#pragma once

#include "formats/scene/scene.h"

namespace posebake::unity {

// Our FBX reader moves a root's scale that only undoes the file's unit, such as Blender's 100, into the translations
// below. Unity leaves it on the root, and its .anim files and prefabs count on that. This puts it back.
std::shared_ptr<const Scene> with_root_scales(const std::shared_ptr<const Scene>& scene);

}  // namespace posebake::unity
