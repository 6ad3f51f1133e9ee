#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "formats/gltf/writer/document.h"

namespace posebake::gltf_out {
namespace {

// Materials are edited as a tree. The order of keys and the digits that this library gives them are in released bakes.
using Json = nlohmann::json;

// No real material samples more; a broken one must not make us write a million empty sets.
constexpr int most_uv_sets = 16;

struct ImageKind {
  std::string_view magic;
  size_t magic_offset;
  std::string_view mime_type;
  std::string_view extension;  // through which a texture must name such an image
};

constexpr std::array<ImageKind, 4> image_kinds{{{"\x89PNG", 0, "image/png", ""},
                                                {"\xff\xd8\xff", 0, "image/jpeg", ""},
                                                {"WEBP", 8, "image/webp", "EXT_texture_webp"},
                                                {"KTX 20", 1, "image/ktx2", "KHR_texture_basisu"}}};

// By content, since files often state the wrong type.
const ImageKind* kind_of(std::string_view bytes) {
  for (const ImageKind& kind : image_kinds) {
    if (bytes.size() > kind.magic_offset && bytes.substr(kind.magic_offset).starts_with(kind.magic)) return &kind;
  }
  return nullptr;
}

Json parsed(const std::string& text) { return Json::parse(text, nullptr, false); }
RawJson dumped(const Json& json) { return {json.dump(-1, ' ', false, Json::error_handler_t::replace)}; }

// The member as an index below `size`, or -1.
int index_in(const Json& object, const char* key, size_t size) {
  const auto found = object.find(key);
  return found != object.end() && found->is_number_unsigned() && found->get<uint64_t>() < size ? found->get<int>() : -1;
}

// Writes only the textures and images that materials use, and drops uses of those that glTF cannot hold.
class MaterialWriter {
 public:
  MaterialWriter(Document& document, const Model& model)
      : document_(document),
        model_(model),
        textures_(parsed(model.gltf_textures)),
        samplers_(parsed(model.gltf_samplers)) {
    if (!textures_.is_array()) textures_ = Json::array();
    if (!samplers_.is_array()) samplers_ = Json::array();
  }

  void add(const Material& material) {
    Json json = parsed(material.gltf);
    if (!json.is_object()) json = plain_material(material);
    document_.uv_sets_of_material.push_back(0);
    adopt(json);
    append(document_.materials, dumped(json));
  }

 private:
  Json plain_material(const Material& material) {
    Json surface{{"metallicFactor", 0}, {"roughnessFactor", 0.8}};
    for (const float part : material.base_colour) surface["baseColorFactor"].push_back(std::clamp(part, 0.0F, 1.0F));
    if (material.base_colour_image >= 0) {
      surface["baseColorTexture"]["index"] = textures_.size();
      textures_.push_back(Json{{"source", static_cast<size_t>(material.base_colour_image)}});
    }
    Json json{{"name", valid_utf8(material.name)}, {"pbrMetallicRoughness", surface}};
    if (material.base_colour[3] < 1) json["alphaMode"] = "BLEND";
    return json;
  }

  // Renumbers the textures in a part of a material, and notes the extensions and UV sets that it needs.
  void adopt(Json& object) {
    if (const int set = index_in(object, "texCoord", most_uv_sets); set >= 0) need_uv_set(set);
    for (auto member = object.begin(); member != object.end();) {
      const bool walked = member->is_object() && member.key() != "extras";
      if (walked && member.key().ends_with("Texture")) {
        const int written = texture(index_in(*member, "index", textures_.size()));
        if (written < 0) {
          member = object.erase(member);
          continue;
        }
        (*member)["index"] = written;
        need_uv_set(0);
      }
      if (walked && member.key() == "extensions") {
        adopt_extensions(*member);
      }
      if (walked) adopt(*member);
      ++member;
    }
  }

  void adopt_extensions(Json& extensions) {
    for (auto extension = extensions.begin(); extension != extensions.end();) {
      if (extension->is_object()) document_.extensions.insert(extension.key());
      extension = extension->is_object() ? std::next(extension) : extensions.erase(extension);
    }
  }

  void need_uv_set(int set) {
    int& sets = document_.uv_sets_of_material.back();
    sets = std::max(sets, set + 1);
  }

  int texture(int index) {
    if (index < 0) return -1;
    const auto [entry, first_use] = written_textures_.try_emplace(index, -1);
    if (!first_use) return entry->second;
    const Json& source = textures_[index];
    Json json = Json::object();
    name_image(json, source);
    if (const auto extensions = source.find("extensions"); extensions != source.end()) {
      for (const Json& extension : *extensions) name_image(json, extension);
    }
    if (json.empty()) return -1;
    if (!json.contains("source")) document_.required_extensions.insert(json["extensions"].begin().key());
    if (const int used = index_in(source, "sampler", samplers_.size()); used >= 0) json["sampler"] = sampler(used);
    return entry->second = append(document_.textures, dumped(json));
  }

  int sampler(int index) {
    const auto [entry, first_use] = written_samplers_.try_emplace(index, document_.samplers.size());
    if (first_use) append(document_.samplers, dumped(samplers_[index]));
    return entry->second;
  }

  // Makes the texture name the image that `holder` names, in the way that the image's kind calls for.
  void name_image(Json& texture, const Json& holder) {
    const int index = index_in(holder, "source", model_.images.size());
    if (index < 0 || model_.images[index].bytes.empty()) return;
    const Image& image = model_.images[index];
    const ImageKind* kind = kind_of(image.bytes);
    const auto [entry, first_use] = written_images_.try_emplace(index, document_.images.size());
    if (kind == nullptr) {
      if (!first_use) return;
      document_.report.warnings.push_back(
          {"texture-left-out", document_.place,
           fmt::format("texture {} is left out: glTF cannot hold its format", compact_json(image.name)),
           "save it as PNG or JPEG"});
      return;
    }
    if (first_use) {
      const int view = document_.buffer.add_view(Use::image, borrowed(image.bytes));
      append(document_.images, JsonObject{{"name", image.name}, {"mimeType", kind->mime_type}, {"bufferView", view}});
    }
    const std::string extension(kind->extension);
    if (!extension.empty()) document_.extensions.insert(extension);
    (extension.empty() ? texture : texture["extensions"][extension])["source"] = entry->second;
  }

  Document& document_;
  const Model& model_;
  Json textures_;
  Json samplers_;
  std::map<int, int> written_textures_, written_samplers_, written_images_;
};

}  // namespace

void add_materials(Document& document, const Model& model) {
  MaterialWriter writer(document, model);
  for (const Material& material : model.materials) writer.add(material);
}

}  // namespace posebake::gltf_out
