#include "expression/expression.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace posebake {

const char* type_name(Type type) {
  constexpr const char* names[] = {"bool", "number", "vector", "rotator", "text"};
  return names[static_cast<int>(type)];
}

std::vector<std::string> component_names(Type type) {
  if (type == Type::vector) return {"x", "y", "z"};
  if (type == Type::rotator) return {"pitch", "yaw", "roll"};
  return {};
}

std::string format_value(const Vec3& value, Type type) {
  if (type == Type::boolean) return value.x != 0 ? "true" : "false";
  // Adding 0 turns -0 into 0.
  if (slots_of(type) == 1) return fmt::format("{:.6g}", value.x + 0.0);
  return fmt::format("[{:.6g}, {:.6g}, {:.6g}]", value.x + 0.0, value.y + 0.0, value.z + 0.0);
}

Expression Expression::constant(double value, Type type, Place place) {
  Expression made{format_value({value}, type), std::move(place)};
  made.terms.push_back({.type = type, .value = value, .end = static_cast<uint32_t>(made.text.size())});
  return made;
}

Expression Expression::negated() const {
  constexpr std::string_view opening = "not (";
  Expression made = *this;
  made.text = fmt::format("{}{})", opening, text);
  for (Term& term : made.terms) {
    term.begin += opening.size();
    term.end += opening.size();
  }
  made.terms.push_back({.op = Op::logical_not,
                        .type = Type::boolean,
                        .count = 1,
                        .arguments = {root()},
                        .end = static_cast<uint32_t>(made.text.size())});
  return made;
}

std::string_view Expression::text_of(int term) const {
  return std::string_view(text).substr(terms[term].begin, terms[term].end - terms[term].begin);
}

bool Expression::turns_true(const Values& values, bool& was_true) const {
  const bool before = was_true;
  was_true = holds(values);
  const auto fires = [&](int slot) { return values.slots[slot] != 0; };
  return was_true && (!before || std::any_of(triggers.begin(), triggers.end(), fires));
}

void Expression::fail_not_finite(int term, const Values& values) const {
  const Op op = terms[term].op;
  std::string remedy = op == Op::divide || op == Op::modulo ? "guard the divisor, as in if(b != 0, a / b, 0)"
                       : op == Op::sqrt                     ? "keep the argument at 0 or more, as in sqrt(max(x, 0))"
                                                            : "keep its arguments within a range, as with clamp";
  if (term != root()) remedy = fmt::format("it is part of `{}`\n{}", shortened(text), remedy);
  throw Error(place, fmt::format("`{}` is not a finite number on frame {}", shortened(text_of(term)), values.frame),
              remedy);
}

}  // namespace posebake
