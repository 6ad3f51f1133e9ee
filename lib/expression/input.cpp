#include "expression/input.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "expression/tokens.h"

namespace posebake {
namespace {

// In the order of Input::Kind.
const std::vector<std::string> input_kinds{"float",  "int",     "bool",    "trigger",
                                           "vector", "rotator", "vector2", "request"};

Vec3 read_parts(const Value& value, const std::vector<std::string>& parts, const char* kind) {
  const Input any_number;
  Vec3 all;
  if (value.is_map()) {
    for (const auto& [key, number] : value.entries()) {
      all[static_cast<int>(key.choice(parts, "parts"))] = any_number.read_part(number);
    }
    return all;
  }
  if (!value.is_list() || value.items().size() != parts.size()) {
    value.fail(fmt::format("expected a {} of {} numbers", kind, parts.size() == 2 ? "two" : "three"),
               fmt::format("write it as [{}]", listed(parts)));
  }
  for (size_t axis = 0; axis < parts.size(); ++axis)
    all[static_cast<int>(axis)] = any_number.read_part(value.items()[axis]);
  return all;
}

// An engine's names may differ in letter case alone.
size_t read_option(const Value& value, const std::vector<std::string>& options) {
  const auto exact = std::find(options.begin(), options.end(), value.text());
  return exact != options.end() ? exact - options.begin() : value.choice(options, "options");
}

}  // namespace

const Keys Input::keys{
    "an input",
    {{"type", "!'float'|'int'|'bool'|'trigger'|'vector'|'rotator'|'vector2'|'request'", "what kind of value it is"},
     {"options", "[text]", "the names that a request can ask for (it asks for a number)"},
     {"waits", "bool|number", "a trigger stays set until it is acted on, or for at most these seconds (false)"},
     {"default", "number|bool|[number]|{number}", "its value when the timeline has no curve for it"}}};

Input Input::declared(const Value::Entry& entry) {
  Input input{unquoted_name(entry.name()), entry.key.place()};
  const Value* fallback = nullptr;
  const Value* options = nullptr;
  const Value* kind = &entry.value;
  if (entry.value.is_map()) {
    const Fields fields(entry.value, keys);
    kind = fields.find("type");
    fallback = fields.find("default");
    options = fields.find("options");
  }
  input.kind = static_cast<Kind>(kind->choice(input_kinds, "input types"));
  if (input.kind == Kind::request) {
    if (fallback != nullptr) fallback->fail("a request has no default", "make it at time 0, in the timeline");
    input.fallback.x = no_request;
  }
  if (options != nullptr) {
    if (input.kind != Kind::request) options->fail("only a request has options", "write `type: request`");
    for (const Value& option : options->items()) input.options.push_back(option.text());
  }
  if (const Value* waits = entry.value.is_map() ? entry.value.find("waits") : nullptr) {
    if (input.kind != Kind::trigger) waits->fail("only a trigger waits", "write `type: trigger`");
    const std::optional<bool> word = parse_bool(waits->text());
    input.wait = !word ? waits->number(0) : *word ? Value::unbounded : 0;
  }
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
  constexpr Type types[] = {Type::number, Type::number,  Type::boolean, Type::boolean,
                            Type::vector, Type::rotator, Type::vector,  Type::number};
  return types[static_cast<int>(kind)];
}

const char* Input::kind_name() const { return input_kinds[static_cast<int>(kind)].c_str(); }

std::vector<std::string> Input::part_names() const {
  std::vector<std::string> names = component_names(type());
  if (kind == Kind::vector2) names.pop_back();
  return names;
}

std::string Input::format(const Vec3& value) const {
  if (kind == Kind::vector2) return fmt::format("[{:.6g}, {:.6g}]", value.x + 0.0, value.y + 0.0);
  if (kind == Kind::request && value.x == no_request) return "none";
  return options.empty() ? format_value(value, type()) : options[static_cast<size_t>(value.x)];
}

Vec3 Input::read(const Value& value) const {
  return part_count() > 1 ? read_parts(value, part_names(), kind_name()) : Vec3{read_part(value)};
}

double Input::read_part(const Value& value) const {
  // Far inside a double's range, so that no curve overflows between its keys.
  constexpr double largest = 1e100;
  if (type() == Type::boolean) return value.boolean() ? 1 : 0;
  if (kind == Kind::integer) return value.integer(std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
  if (!options.empty()) return static_cast<double>(read_option(value, options));
  return value.number(kind == Kind::request ? 0 : -largest, largest);
}

Vec3 read_triple(const Value& value, Type type) { return read_parts(value, component_names(type), type_name(type)); }

}  // namespace posebake
