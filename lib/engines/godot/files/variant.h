#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

// What Godot's text and binary files hold, in one form.
namespace posebake::godot {

struct Animation;
struct Resource;

// How a file names another. Either part may be empty.
struct Link {
  std::string type;  // "PackedScene", "AnimationLibrary"
  std::string path;  // "res://hero.glb"
  std::string uid;   // "uid://bffefrgxjb4sc"
  Place place;
};

// A value and its place. A copy is cheap. Each accessor throws an Error at that place if the value is of another kind.
class Variant {
 public:
  enum class Kind {
    nil,
    boolean,
    number,      // int and float
    text,        // String, StringName and NodePath
    numbers,     // Vector2, Quaternion, Transform3D and the like, and packed arrays of them, flat as in a text file
    bytes,       // PackedByteArray
    array,       // also PackedStringArray
    dictionary,  // a key that is a number is its decimal text
    resource,    // one in the same file
    link,        // one in another file: see Project::resource
  };
  struct Entry;

  Variant() = default;
  static Variant nil(Place place);
  static Variant of_boolean(bool value, Place place);
  static Variant of_number(double value, Place place);
  static Variant of_text(std::string text, Place place);
  static Variant of_numbers(std::vector<double> numbers, Place place);
  static Variant of_bytes(std::string bytes, Place place);
  static Variant of_array(std::vector<Variant> items, Place place);
  static Variant of_dictionary(std::vector<Entry> entries, Place place);
  static Variant of_resource(const Resource& resource, Place place);
  static Variant of_link(Link link, Place place);

  Kind kind() const { return kind_; }
  bool is_nil() const { return kind_ == Kind::nil; }
  const Place& place() const { return place_; }

  // As in Godot, a boolean and a number stand for each other. A number must be finite.
  bool boolean() const;
  double number() const;
  int integer(int least, int most) const;
  const std::string& text() const;
  const std::string& bytes() const;
  std::span<const double> numbers() const;
  std::span<const double> numbers(size_t count) const;  // exactly so many, and finite

  // Nil counts as empty.
  std::span<const Variant> items() const;
  std::span<const Entry> entries() const;
  const Variant* find(std::string_view key) const;
  const Variant& at(std::string_view key) const;

  // The name of a dictionary's entry that has this as its key.
  std::string as_key() const;

  const Resource& resource() const;
  const Link& link() const;

  [[noreturn]] void fail(std::string message, std::string remedy = {}) const;

 private:
  Variant(Kind kind, Place place, std::shared_ptr<const void> held = nullptr);
  template <typename Held>
  const Held& held(Kind kind, std::string_view what) const;

  Kind kind_ = Kind::nil;
  double number_ = 0;
  std::shared_ptr<const void> held_;
  Place place_;
};

struct Variant::Entry {
  std::string name;
  Variant value;
};

// In the file's order. Godot leaves out those that have their default value.
class Properties {
 public:
  // A name that is there keeps its position and takes the value.
  void set(const std::string& name, Variant value);

  const Variant* find(std::string_view name) const;
  std::span<const Variant::Entry> all() const { return entries_; }

  // `otherwise` also stands for nil, which some versions of the editor write.
  bool boolean(std::string_view name, bool otherwise) const;
  double number(std::string_view name, double otherwise) const;
  int integer(std::string_view name, int least, int most, int otherwise) const;
  std::string text(std::string_view name, std::string_view otherwise = {}) const;

 private:
  std::vector<Variant::Entry> entries_;
  std::map<std::string, size_t, std::less<>> index_;
};

// It lives as long as the Project that read it. Within a file a resource can only name earlier ones, but links between
// files may form a cycle.
struct Resource {
  std::string type;  // "AnimationNodeBlend2"
  Place place;
  Properties properties;
  std::shared_ptr<const Animation> imported;  // stands for the properties of a clip that comes from a glTF or FBX
};

}  // namespace posebake::godot
