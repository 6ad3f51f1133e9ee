#pragma once

#include "io/import/fbx/nodes.h"

namespace posebake::fbx {

constexpr size_t most_morph_channels = 1'000'000;

struct MorphChannel {
  std::string name;
  PropertyName percent;
  double rest_percent = 0;
  const Record* shape = nullptr;  // the last one, if there are in-betweens; none for an empty channel
  bool in_betweens = false;
};

// A mesh's blend shapes: deformers since FBX 7.2, and records inside the mesh before.
std::vector<MorphChannel> morph_channels(const Document& document, const Object& geometry);

}  // namespace posebake::fbx
