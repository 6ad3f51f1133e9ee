#include "expression/input.h"

#include <fmt/core.h>

#include <limits>

#include "base/text.h"

namespace posebake {
namespace {

// In the order of Input::Kind.
const std::vector<std::string> input_kinds{"float", "int", "bool", "trigger", "vector", "rotator"};

}  // namespace

const Keys Input::keys{
    "an input",
    {{"type", "!'float'|'int'|'bool'|'trigger'|'vector'|'rotator'", "what kind of value it is"},
     {"default", "number|bool|[number]|{number}", "its value when the timeline has no curve for it"}}};

Input Input::declared(const Value::Entry& entry) {
  Input input{entry.name(), entry.key.place()};
  const Value* fallback = nullptr;
  const Value* kind = &entry.value;
  if (entry.value.is_map()) {
    const Fields fields(entry.value, keys);
    kind = fields.find("type");
    fallback = fields.find("default");
  }
  input.kind = static_cast<Kind>(kind->choice(input_kinds, "input types"));
  if (fallback == nullptr) return input;
  input.fallback = input.read(*fallback);
  if (input.kind == Kind::rotator) {
    for (int axis = 0; axis < 3; ++axis) input.fallback[axis] = math::normalize_angle(input.fallback[axis]);
  }
  if (input.kind == Kind::trigger && input.fallback.x != 0) {
    fallback->fail("a trigger cannot default to true", "make it a bool, or fire it at time 0");
  }
  return input;
}

Type Input::type() const {
  constexpr Type types[] = {Type::number, Type::number, Type::boolean, Type::boolean, Type::vector, Type::rotator};
  return types[static_cast<int>(kind)];
}

const char* Input::kind_name() const { return input_kinds[static_cast<int>(kind)].c_str(); }

Vec3 Input::read(const Value& value) const {
  return slots_of(type()) == 3 ? read_triple(value, type()) : Vec3{read_part(value)};
}

double Input::read_part(const Value& value) const {
  // Far inside a double's range, so that no curve overflows between its keys.
  constexpr double largest = 1e100;
  if (type() == Type::boolean) return value.boolean() ? 1 : 0;
  if (kind == Kind::integer) return value.integer(std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
  return value.number(-largest, largest);
}

Vec3 read_triple(const Value& value, Type type) {
  const std::vector<std::string> parts = component_names(type);
  const Input any_number;
  Vec3 triple;
  if (value.is_map()) {
    for (const auto& [key, number] : value.entries()) {
      triple[static_cast<int>(key.choice(parts, "parts"))] = any_number.read_part(number);
    }
    return triple;
  }
  if (!value.is_list() || value.items().size() != 3) {
    value.fail(fmt::format("expected a {} of three numbers", type_name(type)),
               fmt::format("write it as [{}]", listed(parts)));
  }
  for (int axis = 0; axis < 3; ++axis) triple[axis] = any_number.read_part(value.items()[axis]);
  return triple;
}

}  // namespace posebake
