#pragma once

#include <map>
#include <optional>

#include "rig/skeleton.h"

namespace posebake::unity {

// Finds joints as Unity does: by the names on the way down from the Animator's own object, which is the root.
class JointPaths {
 public:
  // The root is a joint, or -1 for an object above all the skeleton's joints.
  JointPaths() = default;
  explicit JointPaths(int root) : root_(root) {}

  // The first joint to be given a name under a parent keeps it.
  void add(int parent, const std::string& name, int joint) { children_.try_emplace({parent, name}, joint); }

  int root() const { return root_; }
  std::optional<int> child(int parent, const std::string& name) const;
  std::optional<int> find(std::string_view path) const;

 private:
  int root_ = -1;
  std::map<std::pair<int, std::string>, int> children_;
};

// For each joint of a model, the name that it had before an importer made it unique; its own, for all we know, if that
// is not so numbered.
std::vector<std::string> unnumbered_names(const Skeleton& skeleton);

}  // namespace posebake::unity
