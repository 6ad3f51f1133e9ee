#pragma once

#include <filesystem>

#include "io/import/fbx/nodes.h"
#include "io/import/scene.h"

namespace posebake::fbx {

// Where a named curve's values come from.
struct CurveSource {
  PropertyName property;
  int component = 0;
  double divisor = 1;  // 100 for a morph weight, which the file has in percent
};

struct TakeSpan {
  const Object* stack = nullptr;
  double start = 0;  // in the file's time
  TakeInfo info;
};

// All that is read from a file at once; takes and meshes are converted from it later.
struct Contents {
  Contents(std::string bytes, const std::filesystem::path& path);

  Document document;
  Settings settings;
  std::vector<Node> nodes;
  Hierarchy at_rest;
  std::vector<Transform> rest;  // of each node

  Skeleton skeleton;
  std::vector<int> node_of_object;   // -1 for an object that is no Model
  std::vector<int> joint_of_node;    // -1 for a node that is no joint
  std::vector<int> curve_of_object;  // for blend shape channels
  std::vector<CurveSource> curve_sources;
  std::vector<TakeSpan> takes;

  int node_of(const Object& object) const { return node_of_object[document.index_of(object)]; }

  // -1 for any object that is no joint.
  int joint_of(const Object& object) const { return node_of(object) < 0 ? -1 : joint_of_node[node_of(object)]; }
};

// The steps of Contents' constructor.
void find_joints(Contents& contents);
void find_named_curves(Contents& contents);
void find_takes(Contents& contents);

// A warning for each feature of the file that would move a joint and is not honoured.
Warnings unhonoured_features(const Contents& contents);

Take sample_take(const Contents& contents, const TakeSpan& span, Warnings& warnings);

}  // namespace posebake::fbx
