#include "formats/gltf/reader/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/gltf/reader/animation.h"
#include "formats/gltf/reader/baked.h"
#include "formats/gltf/reader/meshes.h"
#include "formats/gltf/reader/unhonoured.h"
#include "formats/gltf/reader/vrm.h"

namespace posebake::gltf {
namespace {

class GltfScene final : public Scene {
 public:
  GltfScene(std::string bytes, const std::filesystem::path& file, const ImportOptions& options)
      : document_(std::move(bytes), file, options) {
    path = file;
    format = "glTF 2.0";
    nodes_.all = read_nodes(document_, import_warnings);
    warn_of_file(document_, nodes_.all, import_warnings);
    index_animations();
    const std::vector<NamedCurve> morphs = read_morph_curves(document_, is_baked(), nodes_);
    skeleton.curves.insert(skeleton.curves.begin(), morphs.begin(), morphs.end());
    sort_curves(skeleton.curves);
    mark_joints();
    nodes_.joint = choose_joints(nodes_.all, document_.place(), skeleton);
    read_notes();
    stated_roles = read_vrm_roles(document_, nodes_);
    files = document_.buffer_files();
    files.insert(files.begin(), path);
  }

  Take take(size_t index, Warnings& warnings) const override {
    Take result = read_take(document_, animations_.at(index), takes[index], nodes_, skeleton, warnings);
    if (const auto& header = baked_[index]) restore_frame_times(*header, result);
    return result;
  }

  Model model(Warnings& warnings, Paths& files_read) const override {
    Model result;
    try {
      result = read_model(document_, nodes_, warnings, files_read);
      warn_of_meshes(document_, nodes_.all, warnings);
    } catch (const Error& error) {
      const auto& [code, place, message, remedy] = error.diagnostic();
      throw Error(place, message, remedy + "\nposes are not affected: --no-mesh leaves the mesh out", error.fault());
    }
    for (const std::filesystem::path& file : document_.buffer_files()) {
      if (std::find(files.begin(), files.end(), file) == files.end()) files_read.push_back(file);
    }
    return result;
  }

  std::vector<FileNode> file_nodes() const override { return file_nodes_of(document_, nodes_, skeleton); }

  std::optional<Recording> recording(size_t index) const override {
    if (index >= baked_.size() || !baked_[index]) return std::nullopt;
    Warnings ignored;
    return record_take(*baked_[index], take(index, ignored), skeleton, document_.place());
  }

 private:
  bool is_baked() const { return !baked_.empty() && baked_[0]; }

  void read_notes() {
    // Only a skin tells bones from other nodes. A file of nothing but nodes and their keys is taken for a skeleton.
    const auto has = [&](const char* key) { return document_[key].is_array() && document_[key].size() > 0; };
    if (has("skins") || has("meshes")) notes.non_bones = non_bone_joints(nodes_.all, nodes_.joint, skeleton);
    if (const Json asset = document_["asset"]; asset.is_object() && asset["copyright"].is_string())
      notes.copyright = asset["copyright"].text();
  }

  void index_animations() {
    const std::vector<Json> entries = document_["animations"].items();
    std::vector<std::string> names(entries.size());
    for (size_t i = 0; i < entries.size(); ++i) names[i] = name_of(entries[i], "animation", i);
    make_names_unique(names);
    AnimationIndexer indexer(document_);
    CurveAccessors curve_accessors(document_);
    for (size_t i = 0; i < entries.size(); ++i) {
      Animation& animation = animations_.emplace_back(indexer.index(entries[i], names[i]));
      const Json extras = baked_notes(entries[i], document_.place());
      std::vector<std::string> lost;
      for (const Json& curve : extras["curves"].items()) {
        const std::string name = valid_utf8(curve["name"].text());
        skeleton.curves.push_back({name, curve["rest"].number(0)});
        if (curve_accessors.hold(curve)) {
          indexer.add({Property::curve, 0, curve, name}, names[i], animation);
        } else {
          lost.push_back(name);
        }
      }
      if (!lost.empty()) {
        import_warnings.push_back(
            {"curves-lost", document_.place(),
             fmt::format(
                 "another tool has removed or moved the keys of the curves {} of take \"{}\", so they stay at rest",
                 listed(lost), names[i]),
             "use the file as it was baked; tools that prune accessors do not see the use of these"});
      }
      std::optional<Recording>& header = baked_.emplace_back();
      if (extras) header = read_baked_header(extras);
      if (header && !ends_as_stated(*header, animation.last_time)) header.reset();
      takes.push_back(
          header ? TakeInfo{names[i], header->frame_rate.time_of(header->frames - 1), header->frame_rate.per_second()}
                 : TakeInfo{names[i], animation.last_time});
    }
  }

  // The writer marks the nodes that it adds to hold a mesh, to repeat a joint in a skin, or to join several root
  // joints.
  void mark_joints() {
    std::vector<SceneNode>& nodes = nodes_.all;
    std::vector<bool> added(nodes.size());
    for (size_t i = 0; i < nodes.size(); ++i) {
      const Json joint = baked_notes(document_["nodes"].item(i), document_.place())["joint"];
      added[i] = joint && !joint.flag() && nodes[i].joint.rest == Transform{};
    }
    for (const Animation& animation : animations_) {
      for (const Channel& channel : animation.channels) {
        if (channel.property == Property::curve) continue;
        if (channel.property != Property::weights) added[channel.node] = false;
        if (!added[channel.node])
          nodes[channel.node].role = std::max(nodes[channel.node].role, SceneNode::Role::animated);
      }
    }
    for (size_t i = 0; i < nodes.size(); ++i) {
      int& parent = nodes[i].joint.parent;
      if (parent < 0) continue;
      const SceneNode& above = nodes[parent];
      if (added[i] && !added[parent] && above.role != SceneNode::Role::other) nodes[i].role = SceneNode::Role::other;
      if (added[parent] && above.joint.parent < 0) parent = -1;
    }
  }

  Document document_;
  Nodes nodes_;
  std::vector<Animation> animations_;
  std::vector<std::optional<Recording>> baked_;  // for each animation, without samples
};

}  // namespace

bool looks_like_gltf(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return bytes.starts_with("glTF") || trimmed(bytes).starts_with('{');
}

std::shared_ptr<const Scene> import_gltf(std::string bytes, const std::filesystem::path& path,
                                         const ImportOptions& options) {
  return std::make_shared<GltfScene>(std::move(bytes), path, options);
}

}  // namespace posebake::gltf
