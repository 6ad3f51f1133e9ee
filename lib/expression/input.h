#pragma once

#include "base/fields.h"
#include "expression/expression.h"

namespace posebake {

// A value that a timeline feeds to a graph.
struct Input {
  enum class Kind { number, integer, boolean, trigger, vector, rotator };

  std::string name;
  Place place;
  Kind kind = Kind::number;
  Vec3 fallback;  // its default; a number or a bool is in `x`
  int slot = 0;

  static const Keys keys;

  // `float`, or `{type: float, default: 1}`.
  static Input declared(const Value::Entry& entry);

  Type type() const;
  const char* kind_name() const;
  bool steps() const { return kind == Kind::integer || kind == Kind::boolean || kind == Kind::trigger; }

  // A whole value of this input's kind, and one number of it.
  Vec3 read(const Value& value) const;
  double read_part(const Value& value) const;
};

// [x, y, z], or a map from the type's component names.
Vec3 read_triple(const Value& value, Type type = Type::vector);

}  // namespace posebake
