#include "formats/gltf/writer/writer.h"

#include <fmt/core.h>

#include <limits>

#include "formats/gltf/writer/document.h"
#include "text/encoding.h"

namespace posebake::gltf_out {
namespace {

constexpr uint32_t glb_magic = 0x46546C67, glb_version = 2, glb_json_chunk = 0x4E4F534A, glb_binary_chunk = 0x004E4942;
constexpr uint64_t glb_framing_bytes = 12 + 8 + 8;

void add_rest(JsonObject& node, const Transform& rest) {
  const auto& [t, q, s] = rest;
  const Transform none;
  if (t != none.translation) node.add("translation", JsonList{t.x, t.y, t.z});
  if (q != none.rotation) node.add("rotation", JsonList{q.x, q.y, q.z, q.w});
  if (s != none.scale) node.add("scale", JsonList{s.x, s.y, s.z});
}

void add_scene(JsonObject& json, const Document& document) {
  JsonList tops, nodes;
  std::vector<JsonList> children(document.nodes.size());
  for (size_t i = 0; i < document.nodes.size(); ++i) {
    const int parent = document.nodes[i].parent;
    (parent < 0 ? tops : children[parent]).emplace_back(i);
  }
  for (const Node& node : document.nodes) {
    const size_t index = nodes.size();
    JsonObject entry{{"name", node.name}};
    add_if_any(entry, "children", std::move(children[index]));
    if (node.mesh >= 0) entry.add("mesh", node.mesh);
    if (node.skin >= 0) entry.add("skin", node.skin);
    if (index < document.skeleton.joints.size()) {
      add_rest(entry, written_rest(document.skeleton.joints[index]));
    } else {
      entry.add("extras", JsonObject{{"posebake", JsonObject{{"joint", false}}}});
    }
    append(nodes, std::move(entry));
  }
  json.add("scene", 0).add("scenes", JsonList{JsonObject{{"nodes", tops}}});
  add_if_any(json, "nodes", std::move(nodes));
}

// Takes the document's lists. The buffer's `uri`, if it has one, is the last string.
std::string take_json(Document& document, std::string_view uri = {}) {
  JsonObject asset{{"version", "2.0"}, {"generator", "posebake"}};
  if (!document.copyright.empty()) asset.add("copyright", document.copyright);
  JsonObject json{{"asset", asset}};
  add_if_any(json, "extensionsUsed", json_list(document.extensions));
  add_if_any(json, "extensionsRequired", json_list(document.required_extensions));
  add_scene(json, document);
  add_if_any(json, "meshes", std::move(document.meshes));
  add_if_any(json, "skins", std::move(document.skins));
  add_if_any(json, "materials", std::move(document.materials));
  add_if_any(json, "textures", std::move(document.textures));
  add_if_any(json, "samplers", std::move(document.samplers));
  add_if_any(json, "images", std::move(document.images));
  add_if_any(json, "animations", std::move(document.animations));
  add_if_any(json, "accessors", document.buffer.accessors());
  add_if_any(json, "bufferViews", document.buffer.views());
  JsonObject buffer{{"byteLength", document.buffer.size()}};
  if (!uri.empty()) buffer.add("uri", uri);
  json.add("buffers", JsonList{buffer});
  return compact_json(std::move(json));
}

void write_binary(Document& document, OutputFile& out) {
  std::string json = take_json(document);
  json.append(padding(json.size()), ' ');
  const uint64_t total = glb_framing_bytes + json.size() + document.buffer.size();
  if (total > std::numeric_limits<uint32_t>::max()) {
    throw Error(document.place, fmt::format("the bake takes {} MB, and a glb holds no more than 4 GB", total >> 20),
                "bake a shorter duration or a lower frame rate, drop keys with --reduce, or write csv");
  }
  const auto write_words = [&](std::initializer_list<uint32_t> words) { out.write(bytes_of<uint32_t>(words)); };
  write_words(
      {glb_magic, glb_version, static_cast<uint32_t>(total), static_cast<uint32_t>(json.size()), glb_json_chunk});
  out.write(json);
  write_words({static_cast<uint32_t>(document.buffer.size()), glb_binary_chunk});
  document.buffer.write([&](std::string_view bytes) { out.write(bytes); });
}

class Base64Writer {
 public:
  explicit Base64Writer(OutputFile& out) : out_(out) {}

  void write(std::string_view bytes) {
    while (!bytes.empty()) {
      const size_t taken = std::min(bytes.size(), block_bytes - pending_.size());
      pending_ += bytes.substr(0, taken);
      bytes.remove_prefix(taken);
      if (pending_.size() == block_bytes) flush();
    }
  }

  // Only the last block may be short.
  void flush() {
    out_.write(to_base64(pending_));
    pending_.clear();
  }

 private:
  static constexpr size_t block_bytes = 3 << 14;

  OutputFile& out_;
  std::string pending_;
};

// The buffer may be larger than memory would hold as text, so it is streamed into its string.
void write_text(Document& document, OutputFile& out) {
  const std::string json = take_json(document, "data:application/octet-stream;base64,");
  const size_t uri_end = json.rfind('"');
  out.write(std::string_view(json).substr(0, uri_end));
  Base64Writer encoder(out);
  document.buffer.write([&](std::string_view bytes) { encoder.write(bytes); });
  encoder.flush();
  out.write(json.substr(uri_end) + '\n');
}

ExportReport write_document(const Skeleton& skeleton, std::span<const Recording> takes, const Model* model,
                            const ExportOptions& options, OutputFile& out,
                            void (*write_container)(Document&, OutputFile&)) {
  Document document{skeleton, Place::of_file(out.path().string())};
  document.corrections = options.corrections;
  if (skeleton.joints.empty() && !takes.empty()) {
    throw Error(document.place, "there is no joint to write", "use a skeleton file with a skin or an animated node");
  }
  for (const Joint& joint : skeleton.joints) document.nodes.push_back({joint.name, joint.parent});
  if (model != nullptr) add_materials(document, *model);
  add_meshes(document, model);
  if (!document.meshes.empty()) document.copyright = options.source.copyright;
  for (const Recording& take : takes) add_animation(document, take, options);
  write_container(document, out);
  return std::move(document.report);
}

}  // namespace

Transform written_rest(const Joint& joint) {
  const auto& [t, q, s] = joint.rest;
  const auto part = [](double value) { return std::clamp(value, -1.0, 1.0) + 0.0; };
  return {t + Vec3{}, {part(q.x), part(q.y), part(q.z), part(q.w)}, s + Vec3{}};
}

}  // namespace posebake::gltf_out

namespace posebake {

ExportReport write_glb_takes(const Skeleton& skeleton, std::span<const Recording> takes, const Model* model,
                             const ExportOptions& options, OutputFile& out) {
  return gltf_out::write_document(skeleton, takes, model, options, out, gltf_out::write_binary);
}

ExportReport write_glb(const Export& what, OutputFile& out) {
  return write_glb_takes(what.skeleton, {&what.recording, 1}, what.model, what.options, out);
}

ExportReport write_gltf_takes(const Skeleton& skeleton, std::span<const Recording> takes, const Model* model,
                              const ExportOptions& options, OutputFile& out) {
  return gltf_out::write_document(skeleton, takes, model, options, out, gltf_out::write_text);
}

ExportReport write_gltf(const Export& what, OutputFile& out) {
  return write_gltf_takes(what.skeleton, {&what.recording, 1}, what.model, what.options, out);
}

}  // namespace posebake
