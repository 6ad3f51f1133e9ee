#pragma once

#include <filesystem>
#include <map>

#include "formats/fbx/reader/nodes.h"
#include "formats/scene/hierarchy.h"
#include "formats/scene/scene.h"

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
  std::vector<SceneNode> scene_nodes;  // `nodes` at rest, converted

  Skeleton skeleton;
  std::vector<int> node_of_object;  // -1 for an object that is no Model
  std::vector<int> joint_of_node;   // -1 for a node that is no joint
  std::map<std::pair<const Object*, std::string_view>, int> curve_of_property;
  std::vector<CurveSource> curve_sources;
  std::vector<TakeSpan> takes;

  int node_of(const Object& object) const { return node_of_object[document.index_of(object)]; }

  int curve_of(const PropertyName& property) const { return curve_of_property.at({property.object, property.name}); }

  // -1 for any object that is no joint.
  int joint_of(const Object& object) const { return node_of(object) < 0 ? -1 : joint_of_node[node_of(object)]; }
};

// A warning for each feature of the file that would move a joint and is not honoured.
Warnings unhonoured_features(const Contents& contents);

std::vector<FileNode> file_nodes_of(const Contents& contents);

Take sample_take(const Contents& contents, const TakeSpan& span, Warnings& warnings);

// Those that change the joints' rest pose, and those that change the take's tracks.
Corrections corrections_of_rest(const Contents& contents);
Corrections corrections_of_take(const Contents& contents, const TakeSpan& span);

Model read_model(const Contents& contents, const std::filesystem::path& scene, const ImportOptions& options,
                 Warnings& warnings, std::vector<std::filesystem::path>& files_read);

}  // namespace posebake::fbx
