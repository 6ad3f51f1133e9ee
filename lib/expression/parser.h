#pragma once

#include <functional>
#include <optional>

#include "expression/expression.h"

namespace posebake {

// What names in an expression mean.
class Scope {
 public:
  struct Meaning {
    int slot;
    Type type;
    bool is_time = false;
    std::vector<int> triggers = {};
    std::optional<double> constant = {};  // in place of a slot
  };

  virtual ~Scope() = default;

  // The name is as spelt, backticks included. Throws an Error, at the place that `where` gives, if it is unknown.
  virtual Meaning meaning_of(std::string_view name, const std::function<Place()>& where) = 0;
};

// Terms that have a memory, `weight_of` and `fired` are left without their slots.
Expression parse_expression(std::string text, Place place, Scope& scope);

}  // namespace posebake
