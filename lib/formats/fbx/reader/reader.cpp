#include "formats/fbx/reader/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/fbx/reader/contents.h"
#include "formats/fbx/reader/keys.h"
#include "formats/fbx/reader/soundness.h"

namespace posebake::fbx {
namespace {

class FbxScene : public Scene {
 public:
  FbxScene(std::string bytes, const std::filesystem::path& file, const ImportOptions& options)
      : contents_(std::move(bytes), file), options_(options) {
    const int version = contents_.document.version();
    path = file;
    files = {file};
    format = fmt::format("FBX {}.{} {}", version / 1000, version % 1000 / 100,
                         contents_.document.binary() ? "binary" : "ASCII");
    metres_per_unit = contents_.settings.metres_per_unit;
    up_axis = contents_.settings.up_axis;
    skeleton = contents_.skeleton;
    for (const Node& node : contents_.nodes) {
      if (node.parent >= 0) continue;
      ++top_nodes;
      const int joint = contents_.joint_of(*node.object);
      if (joint >= 0 && node.unit_scale != 1) folded_scales[joint] = node.unit_scale;
    }
    for (const TakeSpan& span : contents_.takes) takes.emplace_back(span.info).start = span.start;
    notes.non_bones = non_bone_joints(contents_.scene_nodes, contents_.joint_of_node, skeleton);
    skeleton_corrections = corrections_of_rest(contents_);
    for (const Warnings& found : {signs_of_damage(contents_.document), contents_.document.translation_warnings(),
                                  unhonoured_features(contents_)}) {
      import_warnings.insert(import_warnings.end(), found.begin(), found.end());
    }
  }

  Take take(size_t index, Warnings& warnings) const override {
    return sample_take(contents_, contents_.takes.at(index), warnings);
  }

  Corrections take_corrections(size_t index) const override {
    return corrections_of_take(contents_, contents_.takes.at(index));
  }

  Model model(Warnings& warnings, std::vector<std::filesystem::path>& files_read) const override {
    return read_model(contents_, path, options_, warnings, files_read);
  }

  std::vector<FileNode> file_nodes() const override { return file_nodes_of(contents_); }

 private:
  Contents contents_;
  ImportOptions options_;
};

void decode_arrays(const Document& document, const Record& record) {
  if (record.array()) document.numbers(record);
  for (const Record& child : record.children) decode_arrays(document, child);
}

// Assimp follows connections by recursion, and converts a node once for each way that leads to it.
void check_connections(const Document& document) {
  constexpr int deepest = 1000;
  constexpr double most_ways = 1e6;
  const std::span<const Object> objects = document.objects();
  const auto is_followed = [](const Link& link) {
    return link.source_property.empty() && link.target_property.empty();
  };
  struct Reach {
    size_t waiting = 0;
    int depth = 1;
    double ways = 0;
  };
  std::vector<Reach> reach(objects.size());
  std::vector<size_t> ready;
  for (size_t i = 0; i < objects.size(); ++i) {
    for (const Link& link : objects[i].targets) reach[i].waiting += is_followed(link);
    if (reach[i].waiting == 0) ready.push_back(i);
  }
  double node_ways = 0;
  for (size_t next = 0; next < ready.size(); ++next) {
    const Object& object = objects[ready[next]];
    Reach& above = reach[ready[next]];
    above.ways = object.is("Model") ? std::max(above.ways, 1.0) : 0;
    node_ways += above.ways;
    if (above.depth > deepest || node_ways > most_ways) {
      throw Error(document.place_of(object), "the nodes' nesting is past the limit of what Assimp can read",
                  "use --importer exact");
    }
    for (const Link& link : object.sources) {
      if (!is_followed(link)) continue;
      Reach& below = reach[document.index_of(*link.object)];
      below = {below.waiting - 1, std::max(below.depth, above.depth + 1), below.ways + above.ways};
      if (below.waiting == 0) ready.push_back(document.index_of(*link.object));
    }
  }
  if (ready.size() < objects.size()) document.damaged({}, "its objects are connected in a cycle");
}

}  // namespace

bool looks_like_fbx(std::string_view bytes) {
  if (bytes.starts_with(binary_magic.substr(0, 18))) return true;
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.starts_with("; FBX")) return true;
  for (size_t at = 0; (at = bytes.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;
       at = bytes.find('\n', at)) {
    if (bytes[at] != ';') return bytes.substr(at).starts_with("FBXHeaderExtension");
  }
  return false;
}

void vet(std::string_view bytes, const std::filesystem::path& path) {
  const Contents contents(std::string(bytes), path);
  const Document& document = contents.document;
  check_connections(document);
  decode_arrays(document, document.root());
  Warnings unused;
  CurveReader curves(document, contents.settings, unused);
  for (const Object& object : document.objects()) {
    if (object.is("AnimationCurve") && has_keys(object)) curves.read(object, [] { return "a curve"; });
  }
}

std::shared_ptr<const Scene> import_fbx(std::string bytes, const std::filesystem::path& path,
                                        const ImportOptions& options) {
  return std::make_shared<FbxScene>(std::move(bytes), path, options);
}

}  // namespace posebake::fbx
