#include "io/import/fbx/morphs.h"

namespace posebake::fbx {

std::vector<MorphChannel> morph_channels(const Document& document, const Object& geometry) {
  std::vector<MorphChannel> channels;
  for (const Record& shape : geometry.record->children) {
    if (shape.name != "Shape") continue;
    const std::string_view name = shape.text(0);
    channels.push_back({document.decoded(name), {&geometry, name}, geometry.properties.number(name), &shape});
  }
  for (const Object* deformer : geometry.sources_of("Deformer", "BlendShape")) {
    for (const Object* channel : deformer->sources_of("Deformer", "BlendShapeChannel")) {
      if (channels.size() > most_morph_channels)
        document.damaged(*geometry.record, "it has over a million blend shapes");
      // Maya puts the deformer's name first.
      const bool prefixed = channel->name.starts_with(deformer->name + ".");
      const std::vector<const Object*> shapes = channel->sources_of("Geometry", "Shape");
      channels.push_back(
          {channel->name.substr(prefixed ? deformer->name.size() + 1 : 0),
           {channel, "DeformPercent"},
           channel->properties.own("DeformPercent").number(property_value, (*channel)["DeformPercent"].number(0)),
           shapes.empty() ? nullptr : shapes.back()->record,
           shapes.size() > 1});
    }
  }
  return channels;
}

}  // namespace posebake::fbx
