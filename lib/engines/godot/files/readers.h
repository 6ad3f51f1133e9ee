#pragma once

#include "engines/godot/files/resource_file.h"

// The two forms of a resource file.
namespace posebake::godot {

bool is_binary_resource(std::string_view bytes);
std::unique_ptr<const ResourceFile> read_binary_resource(const std::string& name, std::string_view bytes);

// From the start of a binary file. Throws an Error if that is too short.
std::string uid_of_binary_resource(std::string_view start);

// The other files that it uses, which stand before all its values.
std::vector<Link> links_of_binary_resource(std::string_view bytes, const Place& place);

// The nodes in a binary PackedScene's `_bundled`.
std::vector<NodeRecord> unpack_scene(const Variant& bundle);

[[noreturn]] void refuse_godot3(const Place& place);
[[noreturn]] void refuse_newer_format(const Place& place, int format);

}  // namespace posebake::godot
