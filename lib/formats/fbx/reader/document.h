#pragma once

#include <map>
#include <span>

#include "formats/fbx/reader/lookup.h"
#include "formats/fbx/reader/records.h"
#include "math/vector.h"

// The objects of an FBX file, their properties and the connections between them.
namespace posebake::fbx {

// A property is a record of name, type, label, flags and then values.
constexpr size_t property_flags = 3;
constexpr size_t property_value = 4;

class Properties {
 public:
  Properties() = default;

  // `defaults` is the file's template for this kind of object.
  explicit Properties(const Record& owner, const Properties* defaults = nullptr);

  // An empty record if there is none.
  const Record& own(std::string_view name) const;
  const Record& find(std::string_view name) const;

  double number(std::string_view name, double fallback = 0) const {
    return find(name).number(property_value, fallback);
  }
  int64_t integer(std::string_view name, int64_t fallback = 0) const;
  Vec3 vector(std::string_view name, const Vec3& fallback = {}) const;

 private:
  static std::string_view name_of(const Record& property) { return property.text(0); }

  std::span<const Record> records_;
  Lookup<Record, std::string_view, name_of> by_name_;  // a short list does without
  const Properties* defaults_ = nullptr;
};

struct Object;

// One end's view of a connection. A property's name is empty where the connection meets the object itself.
struct Link {
  const Object* object = nullptr;
  std::string_view source_property;
  std::string_view target_property;
};

struct Object {
  const Record* record = nullptr;
  int64_t id = 0;
  std::string_view type;     // "Model", "Deformer"
  std::string_view subtype;  // "LimbNode", "Skin"
  std::string name;
  Properties properties;
  std::span<Link> sources;  // children, curves, textures: what feeds this object, in the file's order
  std::span<Link> targets;

  [[gnu::always_inline]] const Record& operator[](std::string_view child) const { return (*record)[child]; }

  // An empty subtype matches any.
  [[gnu::always_inline]] bool is(std::string_view a_type, std::string_view a_subtype = {}) const {
    return type == a_type && (a_subtype.empty() || subtype == a_subtype);
  }
  std::vector<const Object*> sources_of(std::string_view a_type, std::string_view a_subtype = {}) const;
  const Object* first_source(std::string_view a_type, std::string_view a_subtype = {}) const;
};

// A record of the Connections section.
struct Connection {
  explicit Connection(const Record& record);

  bool well_formed = false;
  int64_t source = 0, target = 0;
  std::string_view source_property, target_property;
};

// Always in the terms of FBX 7: an older file's records are translated first.
class Document : public File {
 public:
  Document(std::string bytes, std::string name);

  // In the file's order.
  std::span<const Object> objects() const { return objects_; }
  size_t index_of(const Object& object) const { return &object - objects_.data(); }

  // The first object with that id, if any has it.
  const Object* with_id(int64_t id) const { return by_id_.find(id); }

  // What the translation of an FBX 6 file could not carry over.
  const Warnings& translation_warnings() const { return translation_warnings_; }

  Place place_of(const Object& object) const { return place(*object.record); }

 private:
  std::string object_name(const Record& object) const;
  void read_templates();
  void read_objects();
  void read_connections();
  static int64_t id_of(const Object& object) { return object.id; }

  std::map<std::string_view, Properties> templates_;
  std::vector<Object> objects_;
  Lookup<Object, int64_t, id_of> by_id_;
  Warnings translation_warnings_;
};

// A name from the file as messages show it.
std::string in_quotes(std::string_view name);

}  // namespace posebake::fbx
