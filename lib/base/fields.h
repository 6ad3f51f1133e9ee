#pragma once

#include <vector>

#include "base/document.h"

namespace posebake {

struct Keys;

// A key that a map may have. The loader, the hints for unknown keys and the JSON Schemas all come from this.
struct Key {
  const char* name;

  // What its value looks like: alternatives split by `|`, each one of text, number, integer, bool, expression, pose,
  // any, 'word', [shape] for a list, {shape} for a map from names, or @ for `nested`. A leading ! means required.
  const char* shape;
  const char* help;
  const Keys* nested = nullptr;

  bool required() const { return shape[0] == '!'; }
};

struct Keys {
  const char* what;  // "a transition"
  std::vector<Key> own;
  std::vector<const Keys*> shared = {};  // further keys that several kinds of map have

  std::vector<Key> all() const;
};

// A map that has been checked for unknown and missing keys.
class Fields {
 public:
  Fields(Value map, const Keys& keys);

  const Value& map() const { return map_; }
  const Place& place() const { return map_.place(); }

  // nullptr if the key is absent or has no value.
  const Value* find(std::string_view key) const;

  // Null, at the map's place, if the key is absent.
  const Value& operator[](std::string_view key) const;

  double number(std::string_view key, double otherwise, double least = -Value::unbounded,
                double most = Value::unbounded) const;
  bool flag(std::string_view key, bool otherwise) const;

  // Refuses a map that has both.
  void exclusive(std::string_view one, std::string_view other) const;

 private:
  Value map_;
  Value absent_;
};

// Refuses a file whose `version` is newer than this program knows. Call it first: such a file may have unknown keys.
void check_version(const Value& document, int newest);

}  // namespace posebake
