#pragma once

#include "base/fields.h"
#include "expression/expression.h"

namespace posebake {

// A value that a timeline feeds to a graph.
struct Input {
  enum class Kind { number, integer, boolean, trigger, vector, rotator, vector2, request };

  // What a request's slot holds on a frame with none. With one, it has the option's index, or the number.
  static constexpr double no_request = -1;

  std::string name;
  Place place;
  Kind kind = Kind::number;
  Vec3 fallback;  // its default; a number or a bool is in `x`
  int slot = 0;
  std::vector<std::string> options = {};  // of a request; with none, it asks for a number from 0 up
  double wait = 0;                        // how many seconds a trigger stays set, if nothing acts on it

  static const Keys keys;

  // `float`, or `{type: float, default: 1}`.
  static Input declared(const Value::Entry& entry);

  Type type() const;
  const char* kind_name() const;
  bool steps() const { return kind == Kind::integer || kind == Kind::boolean || fires(); }

  // Whether it has a value on single frames, and `fallback` on all others.
  bool fires() const { return kind == Kind::trigger || kind == Kind::request; }

  // The numbers that can be set. A vector2 reads as a vector whose z is 0.
  int part_count() const { return kind == Kind::vector2 ? 2 : slots_of(type()); }
  std::vector<std::string> part_names() const;

  // As a message shows a value of it.
  std::string format(const Vec3& value) const;

  // A whole value of this input's kind, and one number of it.
  Vec3 read(const Value& value) const;
  double read_part(const Value& value) const;
};

// [x, y, z], or a map from the type's component names.
Vec3 read_triple(const Value& value, Type type = Type::vector);

}  // namespace posebake
