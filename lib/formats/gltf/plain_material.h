#pragma once

#include "rig/model.h"

namespace posebake {

// A material as a colour and one texture, for formats that have no more.
struct PlainMaterial {
  std::array<float, 4> colour{1, 1, 1, 1};  // with the opacity that a viewer shows
  int image = -1;

  // The image is sampled at `uv_transform` of this set.
  size_t uv_set = 0;
  Affine uv_transform;

  std::vector<std::string> other_textures;  // by their keys in glTF, such as "normalTexture"
};

// One for each of the model's materials.
std::vector<PlainMaterial> plain_materials(const Model& model);

}  // namespace posebake
