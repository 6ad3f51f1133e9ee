#include "expression/functions.h"

#include <fmt/core.h>

#include "base/text.h"

namespace posebake {
namespace {

constexpr std::string_view type_letters = "bnvrt";

constexpr Function operators[] = {
    {"negative", Op::negate, "nn vv rr"},
    {"+", Op::add, "nnn vvv rrr"},
    {"-", Op::subtract, "nnn vvv rrr"},
    {"*", Op::multiply, "nnn vnv nvv rnr nrr"},
    {"/", Op::divide, "nnn vnv rnr"},
    {"%", Op::modulo, "nnn"},
    {"<", Op::less, "nnb"},
    {"<=", Op::less_equal, "nnb"},
    {">", Op::greater, "nnb"},
    {">=", Op::greater_equal, "nnb"},
    {"==", Op::equal, "nnb bbb vvb rrb"},
    {"!=", Op::not_equal, "nnb bbb vvb rrb"},
    {"and", Op::logical_and, "bbb"},
    {"or", Op::logical_or, "bbb"},
    {"not", Op::logical_not, "bb"},
};

constexpr Function named_functions[] = {
    {"min", Op::min, "nnn"},
    {"max", Op::max, "nnn"},
    {"abs", Op::abs, "nn"},
    {"sign", Op::sign, "nn"},
    {"floor", Op::floor, "nn"},
    {"ceil", Op::ceil, "nn"},
    {"round", Op::round, "nn"},
    {"sqrt", Op::sqrt, "nn"},
    {"clamp", Op::clamp, "nnnn"},
    {"lerp", Op::lerp, "nnnn vvnv rrnr"},
    {"if", Op::choose, "bnnn bbbb bvvv brrr"},
    {"map_range", Op::map_range, "nnnnnn"},
    {"sin", Op::sin, "nn"},
    {"cos", Op::cos, "nn"},
    {"atan2", Op::atan2, "nnn"},
    {"vector", Op::vector, "nnnv"},
    {"length", Op::length, "vn"},
    {"dot", Op::dot, "vvn"},
    {"cross", Op::cross, "vvv"},
    {"normalize", Op::normalize, "vv"},
    {"size2d", Op::size2d, "vn"},
    {"rotator", Op::rotator, "nnnr"},
    {"normalize_angle", Op::normalize_angle, "nn rr"},
    {"delta_rotator", Op::delta_rotator, "rrr"},
    {"look_at", Op::look_at, "vvr"},
    {"direction", Op::direction, "vrn vnn vvn"},
    {"forward", Op::forward, "rv"},
    {"quantize_angle", Op::quantize_angle, "nnn rnr"},
    {"interp_to", Op::interp_to, "nnn vnv rnr"},
    {"interp_angle_to", Op::interp_angle_to, "nnn rnr"},
    {"replicate", Op::replicate, "nnnn bnnb vnnv rnnr"},
    {"weight_of", Op::weight_of, "tn"},
    {"fired", Op::fired, "ttb"},
};

Type type_of_letter(char letter) { return static_cast<Type>(type_letters.find(letter)); }

}  // namespace

std::optional<Type> Function::result_for(std::span<const Type> arguments) const {
  std::string given;
  for (const Type type : arguments) given += type_letters[static_cast<int>(type)];
  for (const std::string_view form : split(forms, ' ')) {
    if (form.substr(0, form.size() - 1) == given) return type_of_letter(form.back());
  }
  return std::nullopt;
}

std::string Function::usage() const {
  std::vector<std::string> ways;
  for (const std::string_view form : split(forms, ' ')) {
    std::vector<std::string> types;
    for (const char letter : form.substr(0, form.size() - 1)) types.emplace_back(type_name(type_of_letter(letter)));
    ways.push_back(fmt::format("({})", listed(types)));
  }
  return listed(ways);
}

const Function* find_function(std::string_view name) {
  for (const std::span<const Function> table : {std::span<const Function>(operators), {named_functions}}) {
    for (const Function& function : table) {
      if (name == function.name) return &function;
    }
  }
  return nullptr;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const Function& function : named_functions) names.emplace_back(function.name);
  return names;
}

}  // namespace posebake
