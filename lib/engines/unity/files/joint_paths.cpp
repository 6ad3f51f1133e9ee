#include "engines/unity/files/joint_paths.h"

#include <set>

#include "base/text.h"

namespace posebake::unity {

std::optional<int> JointPaths::child(int parent, const std::string& name) const {
  const auto found = children_.find({parent, name});
  return found == children_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int> JointPaths::find(std::string_view path) const {
  std::optional<int> joint = root_;
  if (path.empty()) return joint;
  for (const std::string_view name : split(path, '/')) {
    if (joint) joint = child(*joint, std::string(name));
  }
  return joint;
}

std::vector<std::string> unnumbered_names(const Skeleton& skeleton) {
  std::vector<std::string> names = skeleton.joint_names();
  const std::set<std::string> all(names.begin(), names.end());
  for (std::string& name : names) {
    const size_t mark = name.find_last_not_of("0123456789");
    const bool is_numbered = mark != std::string::npos && name[mark] == '_' && mark + 1 < name.size();
    if (is_numbered && all.contains(name.substr(0, mark))) name.resize(mark);
  }
  return names;
}

}  // namespace posebake::unity
