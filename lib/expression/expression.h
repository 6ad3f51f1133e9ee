#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "math/facing.h"

namespace posebake {

// A bool is held as 0 or 1, and a rotator as pitch, yaw and roll. Text is only ever a function's literal argument.
enum class Type : uint8_t { boolean, number, vector, rotator, text };

const char* type_name(Type type);

// x, y, z or pitch, yaw, roll; none for other types.
std::vector<std::string> component_names(Type type);

constexpr int slots_of(Type type) { return type == Type::vector || type == Type::rotator ? 3 : 1; }

// clang-format off
enum class Op : uint8_t {
  constant, read, component,
  negate, add, subtract, multiply, divide, modulo,
  less, less_equal, greater, greater_equal, equal, not_equal, logical_and, logical_or, logical_not,
  min, max, abs, sign, floor, ceil, round, sqrt, clamp, lerp, choose, map_range, sin, cos, atan2,
  vector, length, dot, cross, normalize, size2d,
  rotator, normalize_angle, delta_rotator, look_at, direction, forward, quantize_angle,
  // These have a memory. The program works them out once a tick, and evaluating one reads its slot.
  interp_to, interp_angle_to, replicate,
  // The graph fills these slots at the end of each tick.
  weight_of, fired,
};
// clang-format on

constexpr bool has_memory(Op op) { return op == Op::interp_to || op == Op::interp_angle_to || op == Op::replicate; }

struct Term {
  static constexpr int most_arguments = 5;

  Op op = Op::constant;
  Type type = Type::number;
  bool is_time = false;  // so comparing it allows for the time tolerance
  uint8_t count = 0;
  int32_t arguments[most_arguments] = {};  // earlier terms
  int32_t slot = 0;                        // to read; for `component`, the axis
  double value = 0;
  uint32_t begin = 0, end = 0;  // in the text
};

// Everything that expressions read on one tick.
struct Values {
  static constexpr int time_slot = 0, dt_slot = 1, state_time_slot = 2, time_remaining_slot = 3, first_free_slot = 4;

  std::vector<double> slots;
  Facing facing;
  int64_t frame = 0;  // for messages

  Vec3 get(int slot, Type type) const {
    return slots_of(type) == 1 ? Vec3{slots[slot]} : Vec3{slots[slot], slots[slot + 1], slots[slot + 2]};
  }
  void set(int slot, Type type, const Vec3& value) {
    for (int i = 0; i < slots_of(type); ++i) slots[slot + i] = value[i];
  }
};

// A type-checked expression. Evaluating throws an Error if a part of it is not finite.
struct Expression {
  std::string text;
  Place place;
  std::vector<Term> terms;    // the last is the whole
  std::vector<int> triggers;  // the slots of those that it reads, through variables too

  static Expression constant(double value, Type type, Place place = {});

  // `not (this)`.
  Expression negated() const;

  int root() const { return static_cast<int>(terms.size()) - 1; }
  Type type() const { return terms.back().type; }
  bool is_constant() const { return terms.back().op == Op::constant; }
  std::string_view text_of(int term) const;

  double number(const Values& values) const {
    const Term& whole = terms.back();
    if (whole.op == Op::read) return values.slots[whole.slot];
    return whole.op == Op::constant ? whole.value : number(root(), values);
  }
  bool holds(const Values& values) const { return number(values) != 0; }
  Vec3 value(const Values& values) const { return value(root(), values); }

  // Whether it is true, and either was not on the call before or reads a trigger that fires.
  bool turns_true(const Values& values, bool& was_true) const;

  // One part. A number or a bool is in `x`.
  double number(int term, const Values& values) const;
  Vec3 value(int term, const Values& values) const;

  [[noreturn]] void fail_not_finite(int term, const Values& values) const;
};

// As a trace or a message shows it: 2.5, true, [0, 1, 0].
std::string format_value(const Vec3& value, Type type);

}  // namespace posebake
