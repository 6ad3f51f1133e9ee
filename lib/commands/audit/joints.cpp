#include "commands/audit/joints.h"

#include <fmt/core.h>

#include "base/text.h"
#include "retarget/name_matching.h"
#include "text/wording.h"

namespace posebake::audit {
namespace {

constexpr size_t most_listed_joints = 8;

double bone_length(const Figure& figure, int joint) {
  return length(figure.skeleton.joints[joint].rest.translation) * figure.units[joint];
}

}  // namespace

void audit_joints(const Figure& own, const Figure& wanted, const Limits& limits, FileAudit& file) {
  const Place place = Place::of_file(file.path);
  const std::vector<std::string> own_names = own.skeleton.joint_names(), names = wanted.skeleton.joint_names();
  std::vector<int> own_of = match_names(own_names, names, {}, "joints", place);
  match_numbered_names(own_names, names, own_of);

  std::vector<bool> is_bound(own_names.size());
  std::vector<double> ratios;
  bool body_lacks = false, body_has_more = false;
  for (int joint = 0; joint < wanted.skeleton.size(); ++joint) {
    if (own_of[joint] < 0) {
      file.missing_joints.push_back(names[joint]);
      body_lacks = body_lacks || wanted.legs.in_body[joint];
      continue;
    }
    is_bound[own_of[joint]] = true;
    if (wanted.legs.in_body[joint] && joint != wanted.legs.hips && bone_length(wanted, joint) > 1e-6)
      ratios.push_back(bone_length(own, own_of[joint]) / bone_length(wanted, joint));
  }
  for (size_t joint = 0; joint < own_names.size(); ++joint) {
    if (is_bound[joint]) continue;
    file.extra_joints.push_back(own_names[joint]);
    body_has_more = body_has_more || own.legs.in_body[joint];
  }

  // Exporters differ in the nodes that they put around a body.
  if (const std::vector<std::string>& missing = file.missing_joints; !missing.empty()) {
    limits.raise(file.findings,
                 {"missing-joint", place,
                  fmt::format("it lacks {} of the skeleton: {}", counted(std::ssize(missing), "joint"),
                              listed(missing, most_listed_joints)),
                  "export the whole skeleton, under the same names"},
                 {}, !body_lacks);
  }
  if (const std::vector<std::string>& extra = file.extra_joints; !extra.empty()) {
    limits.raise(file.findings,
                 {"extra-joint", place,
                  fmt::format("it has {} that the skeleton lacks: {}", counted(std::ssize(extra), "joint"),
                              listed(extra, most_listed_joints)),
                  "export only the skeleton's joints"},
                 {}, !body_has_more);
  }
  if (ratios.empty()) return;
  std::ranges::sort(ratios);
  if (const double usual = ratios[ratios.size() / 2]; std::abs(usual - 1) > 0.05) {
    limits.raise(file.findings,
                 {"wrong-size", place, fmt::format("its bones are {} times as long as the skeleton's", rounded(usual)),
                  "check the unit that it was exported in; if it is for another character, retarget it"});
  }
}

}  // namespace posebake::audit
