#pragma once

#include <set>
#include <string>

namespace posebake {

// What a skeleton's file says that posing has no use for, and that files written from it repeat.
struct SourceNotes {
  // The joints that are plain nodes there, such as an armature or a node that carries a mesh.
  std::set<std::string> non_bones;
  std::string copyright;
};

}  // namespace posebake
