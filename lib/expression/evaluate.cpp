#include <algorithm>

#include "base/time.h"
#include "expression/expression.h"

namespace posebake {
namespace {

Vec3 normalized_angles(const Vec3& r) {
  return {math::normalize_angle(r.x), math::normalize_angle(r.y), math::normalize_angle(r.z)};
}

double clamped(double x, double least, double most) { return std::min(std::max(x, least), most); }

double quantized(double angle, double bits) {
  const double step = std::ldexp(360.0, -static_cast<int>(clamped(bits, 0, 52)));
  return math::normalize_angle(std::floor(math::normalize_angle(angle) / step + 0.5) * step);
}

// The arguments of one term, evaluated when asked for, so that `and`, `or` and `if` skip what they do not need.
struct Arguments {
  const Expression& expression;
  const Term& term;
  const Values& values;

  double operator()(int i) const {
    return at(i).op == Op::constant ? at(i).value : expression.number(term.arguments[i], values);
  }
  Vec3 triple(int i) const {
    return at(i).op == Op::read ? values.get(at(i).slot, at(i).type) : expression.value(term.arguments[i], values);
  }
  const Term& at(int i) const { return expression.terms[term.arguments[i]]; }

  // Negative, zero or positive as the first is less than, equal to or more than the second.
  double order() const {
    if (slots_of(at(0).type) == 3) return triple(0) == triple(1) ? 0 : 1;
    const double first = (*this)(0), gap = first - (*this)(1);
    return (at(0).is_time || at(1).is_time) && std::abs(gap) <= time_tolerance ? 0 : gap;
  }
};

double signed_direction(const Arguments& a) {
  const Vec3 velocity = a.triple(0), facing = a.triple(1);
  if (velocity.x == 0 && velocity.z == 0) return 0;
  const Facing& axes = a.values.facing;
  const Type type = a.at(1).type;
  const double yaw = type == Type::number ? facing.x : type == Type::rotator ? facing.y : axes.rotator_of(facing).y;
  return math::normalize_angle(axes.rotator_of(velocity).y - yaw);
}

// Operations on numbers whose arguments are all needed. They are evaluated left to right before this is called, so
// that every compiler names the same part in an error.
double arithmetic(Op op, const double* x) {
  // clang-format off
  switch (op) {
    case Op::negate: return -x[0];
    case Op::add: return x[0] + x[1];
    case Op::subtract: return x[0] - x[1];
    case Op::multiply: return x[0] * x[1];
    case Op::divide: return x[0] / x[1];
    case Op::modulo: return x[0] - x[1] * std::floor(x[0] / x[1]);
    case Op::min: return std::min(x[0], x[1]);
    case Op::max: return std::max(x[0], x[1]);
    case Op::abs: return std::abs(x[0]);
    case Op::sign: return x[0] > 0 ? 1 : x[0] < 0 ? -1 : 0;
    case Op::floor: return std::floor(x[0]);
    case Op::ceil: return std::ceil(x[0]);
    case Op::round: return std::round(x[0]);
    case Op::sqrt: return std::sqrt(x[0]);
    case Op::clamp: return clamped(x[0], x[1], x[2]);
    case Op::lerp: return x[0] + (x[1] - x[0]) * x[2];
    case Op::map_range: return x[3] + (x[4] - x[3]) * clamped((x[0] - x[1]) / (x[2] - x[1]), 0, 1);
    case Op::sin: return math::sin(x[0]);
    case Op::cos: return math::cos(x[0]);
    case Op::atan2: return math::atan2(x[0], x[1]);
    case Op::normalize_angle: return math::normalize_angle(x[0]);
    default: return quantized(x[0], x[1]);
  }
  // clang-format on
}

double number_of(const Arguments& a) {
  // clang-format off
  switch (a.term.op) {
    case Op::component: return a.triple(0)[a.term.slot];
    case Op::less: return a.order() < 0 ? 1 : 0;
    case Op::less_equal: return a.order() <= 0 ? 1 : 0;
    case Op::greater: return a.order() > 0 ? 1 : 0;
    case Op::greater_equal: return a.order() >= 0 ? 1 : 0;
    case Op::equal: return a.order() == 0 ? 1 : 0;
    case Op::not_equal: return a.order() != 0 ? 1 : 0;
    case Op::logical_and: return a(0) != 0 ? a(1) : 0;
    case Op::logical_or: return a(0) != 0 ? 1 : a(1);
    case Op::logical_not: return 1 - a(0);
    case Op::choose: return a(0) != 0 ? a(1) : a(2);
    case Op::length: return length(a.triple(0));
    case Op::size2d: return length(scaled(a.triple(0), {1, 0, 1}));
    case Op::dot: { const Vec3 first = a.triple(0); return dot(first, a.triple(1)); }
    case Op::direction: return signed_direction(a);
    default: break;
  }
  // clang-format on
  double x[Term::most_arguments] = {};
  for (int i = 0; i < a.term.count; ++i) x[i] = a(i);
  const double result = arithmetic(a.term.op, x);
  const bool wraps = a.term.op == Op::modulo && a.term.is_time && std::abs(result - x[1]) <= time_tolerance;
  return wraps ? 0 : result;
}

Vec3 triple_of(const Arguments& a) {
  if (a.term.op == Op::choose) return a(0) != 0 ? a.triple(1) : a.triple(2);
  Vec3 v[3];
  for (int i = 0; i < a.term.count; ++i) v[i] = a.triple(i);
  const bool angles = a.term.type == Type::rotator;
  // clang-format off
  switch (a.term.op) {
    case Op::negate: return -v[0];
    case Op::add: return v[0] + v[1];
    case Op::subtract: case Op::delta_rotator: return v[0] - v[1];
    case Op::multiply: return a.at(0).type == Type::number ? v[1] * v[0].x : v[0] * v[1].x;
    case Op::divide: return v[0] / v[1].x;
    case Op::lerp: return v[0] + (angles ? normalized_angles(v[1] - v[0]) : v[1] - v[0]) * v[2].x;
    case Op::vector: case Op::rotator: return {v[0].x, v[1].x, v[2].x};
    case Op::cross: return cross(v[0], v[1]);
    case Op::normalize: return normalized(v[0]);
    case Op::look_at: return a.values.facing.rotator_of(v[1] - v[0]);
    case Op::forward: return a.values.facing.direction_of(v[0]);
    case Op::quantize_angle: return {quantized(v[0].x, v[1].x), quantized(v[0].y, v[1].x), quantized(v[0].z, v[1].x)};
    default: return v[0];
  }
  // clang-format on
}

bool reads_slot(Op op) { return op == Op::read || op >= Op::interp_to; }

}  // namespace

double Expression::number(int term, const Values& values) const {
  const Term& own = terms[term];
  if (own.op == Op::constant) return own.value;
  if (reads_slot(own.op)) return values.slots[own.slot];
  const double result = number_of({*this, own, values});
  if (!std::isfinite(result)) fail_not_finite(term, values);
  return result;
}

Vec3 Expression::value(int term, const Values& values) const {
  const Term& own = terms[term];
  if (slots_of(own.type) == 1) return {number(term, values)};
  if (reads_slot(own.op)) return values.get(own.slot, own.type);
  const Vec3 result = triple_of({*this, own, values});
  if (!is_finite(result)) fail_not_finite(term, values);
  return own.type == Type::rotator ? normalized_angles(result) : result;
}

}  // namespace posebake
