#pragma once

#include <deque>

#include "engines/godot/files/variant.h"

namespace posebake::godot {

// A node as one scene file states it: a new one, an instance of another scene, or changes to a node of an instance.
struct NodeRecord : Resource {
  std::string name;
  std::string parent;  // a path from the scene's root; empty for the root itself
  Variant instance;    // a link, or nil
};

struct ModelOrigin;

// A .tscn, .tres, .scn or .res, or what Godot makes of a glTF or FBX.
struct ResourceFile {
  std::deque<Resource> resources;
  const Resource* main = nullptr;             // none in a scene; a model's is its library of clips
  std::vector<NodeRecord> nodes;              // parents first
  std::shared_ptr<const ModelOrigin> origin;  // of a glTF or FBX
};

// Text or binary, plain or compressed, whatever its name says.
std::unique_ptr<const ResourceFile> read_resource_file(const std::string& name, std::string_view bytes);

// The uid that such a file, or an .import, states at its start. Empty if none.
std::string stated_uid(std::string_view start_of_file);

// A file of `[section]` and `key=value` lines, such as an .import. Each section is a resource of that type.
std::unique_ptr<const ResourceFile> read_settings_file(const std::string& name, std::string_view bytes);

}  // namespace posebake::godot
