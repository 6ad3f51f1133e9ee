#include "formats/gltf/plain_material.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/gltf/reader/json.h"
#include "math/functions.h"

namespace posebake {
namespace gltf {
namespace {

// Its own image if it has one, since an extension's is in a format that fewer programs read.
int image_of_texture(const Json& texture) {
  if (texture["source"]) return static_cast<int>(texture["source"].whole());
  for (const auto& [name, extension] : texture["extensions"].members()) {
    if (extension["source"]) return static_cast<int>(extension["source"].whole());
  }
  return -1;
}

void read_sampling(const Json& use, PlainMaterial& plain) {
  const Json transform = use["extensions"]["KHR_texture_transform"];
  plain.uv_set = transform["texCoord"].whole(use["texCoord"].whole(0));
  std::array<double, 2> offset{0, 0}, scale{1, 1};
  transform["offset"].numbers(offset);
  transform["scale"].numbers(scale);
  const auto [sine, cosine] = math::sin_cos(math::degrees(transform["rotation"].number(0)));
  plain.uv_transform = {
      Vec3{cosine, -sine, 0} * scale[0], Vec3{sine, cosine, 0} * scale[1], {0, 0, 1}, {offset[0], offset[1], 0}};
}

void list_textures(const Json& object, std::string_view except, std::vector<std::string>& keys) {
  for (const auto& [key, member] : object.members()) {
    if (!member.is_object() || key == "extras" || key == except) continue;
    if (key.ends_with("Texture")) keys.emplace_back(key);
    list_textures(member, except, keys);
  }
}

void read_plain_material(const Json& material, const Json& textures, PlainMaterial& plain) {
  const Json glossy = material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
  const Json surface = glossy ? glossy : material["pbrMetallicRoughness"];
  std::array<double, 4> colour{1, 1, 1, 1};
  surface[glossy ? "diffuseFactor" : "baseColorFactor"].numbers(colour);
  const std::string_view mode = material["alphaMode"].text();
  if (mode != "BLEND") colour[3] = mode == "MASK" && colour[3] < material["alphaCutoff"].number(0.5) ? 0 : 1;
  std::ranges::copy(colour, plain.colour.begin());

  const char* key = glossy ? "diffuseTexture" : "baseColorTexture";
  if (const Json use = surface[key]) {
    plain.image = image_of_texture(use["index"].follow(textures));
    read_sampling(use, plain);
  }
  list_textures(material, key, plain.other_textures);
}

}  // namespace
}  // namespace gltf

std::vector<PlainMaterial> plain_materials(const Model& model) {
  const gltf::JsonFile textures(model.gltf_textures.empty() ? "[]" : std::string_view(model.gltf_textures), {}, false);
  std::vector<PlainMaterial> all;
  all.reserve(model.materials.size());
  for (const Material& material : model.materials) {
    all.push_back({material.base_colour, material.base_colour_image});
    if (material.gltf.empty()) continue;
    const gltf::JsonFile json(material.gltf, Place::of_file(fmt::format("material {}", printable(material.name))),
                              false);
    gltf::read_plain_material(json.root(), textures.root(), all.back());
  }
  return all;
}

}  // namespace posebake
