#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/fbx/writer/scene.h"

namespace posebake::fbx {
namespace {

// Programs unpack an embedded image under this name, so it holds nothing that a path could be made of.
std::string embedded_file_name(const Image& image, int index) {
  std::string stem = image.name.substr(0, std::min<size_t>(image.name.rfind('.'), 64));
  const auto plain = [](char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::replace_if(
      stem.begin(), stem.end(), [&](char c) { return !plain(c); }, '_');
  std::string extension = image.mime_type.substr(image.mime_type.find('/') + 1);
  std::erase_if(extension, [&](char c) { return !plain(c); });
  return fmt::format("{}_{}.{}", stem.empty() ? "image" : stem, index, extension == "jpeg" ? "jpg" : extension);
}

bool fbx_can_hold(const Image& image) { return image.mime_type != "image/webp" && image.mime_type != "image/ktx2"; }

}  // namespace

OutMaterials::OutMaterials(OutScene& scene)
    : scene_(scene), plain_(scene.what.model ? plain_materials(*scene.what.model) : std::vector<PlainMaterial>()) {}

std::array<double, 2> OutMaterials::uv(const Primitive& primitive, size_t set, size_t vertex) const {
  const PlainMaterial* material = primitive.material < 0 ? nullptr : &plain_[primitive.material];
  const size_t sampled = material ? material->uv_set : 0;
  const size_t source = set == 0 ? sampled : set == sampled ? 0 : set;
  if (source >= primitive.uvs.size() || primitive.uvs[source].empty()) return {0, 0};
  Vec3 point{primitive.uvs[source][2 * vertex], primitive.uvs[source][2 * vertex + 1], 0};
  if (material && set == 0) point = material->uv_transform.point(point);
  return {point.x, 1 - point.y};
}

void OutMaterials::warn() const {
  const Model* model = scene_.what.model;
  std::vector<std::string> swapped, images, lost;
  for (const auto& [index, object] : materials_) {
    if (index < 0) continue;
    const PlainMaterial& plain = plain_[index];
    const std::string name = printable(model->materials[index].name);
    for (const std::string& key : plain.other_textures) lost.push_back(fmt::format("{} of {}", printable(key), name));
    if (plain.image < 0) continue;
    if (plain.uv_set > 0) swapped.push_back(name);
    if (!fbx_can_hold(model->images[plain.image])) {
      images.push_back(name);
    } else if (std::min({plain.colour[0], plain.colour[1], plain.colour[2]}) < 1) {
      lost.push_back(fmt::format("the tint of {}", name));
    }
  }
  const auto say = [&](Code code, const std::vector<std::string>& names, const char* what, const char* remedy) {
    if (!names.empty())
      scene_.report.warnings.push_back({code, {}, fmt::format("{}: {}", what, listed(names, 5)), remedy});
  };
  say("mesh-changed", swapped, "the UV set of these materials' textures changes places with the first",
      "FBX readers sample the first; the textures look the same");
  say("texture-left-out", images, "FBX readers take no WebP or KTX2, so these materials have no texture",
      "save it as PNG or JPEG");
  say("lost-in-format", lost, "a material is written as a colour or a texture, which leaves out",
      "write glb to keep whole materials, or use --no-mesh");
}

OutObject OutMaterials::material(int index) {
  const auto [entry, is_new] = materials_.try_emplace(index);
  OutObject& object = entry->second;
  if (!is_new) return object;
  const Model& model = *scene_.what.model;
  const PlainMaterial source = index < 0 ? PlainMaterial{} : plain_[index];
  const auto [red, green, blue, alpha] = source.colour;
  object = scene_.add_object("Material", "Material", index < 0 ? "default" : model.materials[index].name, "");
  object.add("Version", 102);
  object.add("ShadingModel", "lambert");
  object.add("MultiLayer", 0);
  OutRecord& properties = object.add("Properties70");
  properties.property("DiffuseColor", "Color", "", "A", double{red}, double{green}, double{blue});
  properties.property("DiffuseFactor", "Number", "", "A", 1.0);
  const double clear = alpha < 1 ? 1 : 0;
  properties.property("TransparentColor", "Color", "", "A", clear, clear, clear);
  properties.property("TransparencyFactor", "Number", "", "A", 1.0 - alpha);
  properties.property("Opacity", "double", "Number", "", double{alpha});
  if (source.image >= 0 && fbx_can_hold(model.images[source.image]))
    scene_.connect(texture(source.image), object, "DiffuseColor");
  return object;
}

OutObject OutMaterials::texture(int image) {
  const auto [entry, is_new] = textures_.try_emplace(image);
  OutObject& object = entry->second;
  if (!is_new) return object;
  const Image& source = scene_.what.model->images[image];
  const std::string file = embedded_file_name(source, image);
  const OutObject video = scene_.add_object("Video", "Video", file, "Clip");
  video.add("Type", "Clip");
  video.add("Properties70").property("Path", "KString", "XRefUrl", "", file);
  video.add("UseMipMap", 0);
  video.add("Filename", file);
  video.add("RelativeFilename", file);
  video.add("Content", Blob{source.bytes});

  object = scene_.add_object("Texture", "Texture", file, "");
  object.add("Type", "TextureVideoClip");
  object.add("Version", 202);
  object.add("Properties70").property("UseMaterial", "bool", "", "", 1);
  object.add("FileName", file);
  object.add("RelativeFilename", file);
  scene_.connect(video, object);
  return object;
}

}  // namespace posebake::fbx
