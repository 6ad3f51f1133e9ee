#pragma once

#include <optional>
#include <span>

#include "expression/expression.h"

namespace posebake {

// A function or an operator, and the types that it takes.
struct Function {
  const char* name;
  Op op;

  // Each form is its arguments and then its result, a letter for each: bool, number, vector, rotator, text.
  const char* forms;

  std::optional<Type> result_for(std::span<const Type> arguments) const;

  // "(number, number), (vector, vector)"
  std::string usage() const;
};

// nullptr if there is none. Operators are found by their symbols; the negation is "negative".
const Function* find_function(std::string_view name);
std::vector<std::string> function_names();

}  // namespace posebake
