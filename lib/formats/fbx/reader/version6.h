#pragma once

#include <map>

#include "formats/fbx/reader/records.h"

// FBX 6 has the same things as FBX 7 in other places: objects go by names and not ids, a mesh lies inside its node,
// and curves lie inside takes. Its records are rearranged into FBX 7's, so that one reader serves both.
namespace posebake::fbx {

// Only the keys of curves keep their old form, until they are asked for. Returns warnings for what is left behind.
Warnings translate_version6(const File& file, Record& root, Arena& arena);

// The Objects and Connections sections that a translation builds.
class Translation {
 public:
  Translation(const File& source, Arena& files_arena) : file(source), arena(files_arena) {}

  // The id for a name such as "Model::Hips", whether or not an object has it. The scene's root is 0.
  int64_t id_of(std::string_view stored_name);

  // Of an object that has no name to go by.
  int64_t new_id() { return ++last_id_; }

  void add_object(std::string_view type, int64_t id, std::string_view stored_name, std::string_view subtype, int line,
                  std::span<Record> children);
  void connect(int64_t source, int64_t target, int line, std::string_view property = {});

  Record number_property(std::string_view name, double number) const;

  // Each kind of warning is given once, at its first place.
  void warn(const Diagnostic& warning);

  // The type of the object with that id; empty if there is none.
  std::string_view type_of(int64_t id) const;

  // A blend shape's weight is a property of the node in FBX 6, and of the mesh in FBX 7.
  int64_t owner_of(int64_t object, std::string_view property) const;

  const File& file;
  Arena& arena;
  std::vector<Record> objects, connections;
  std::map<std::pair<int64_t, std::string_view>, int64_t> mesh_of_shape;  // by the node and the shape's name
  Warnings warnings;

 private:
  std::map<std::string_view, int64_t> ids_;
  std::map<int64_t, std::string_view> types_;
  int64_t last_id_ = 0;
};

// Makes a stack with one layer of each take. What it has translated is taken out of `takes`.
void translate_takes(Record& takes, Translation& translation);

}  // namespace posebake::fbx
