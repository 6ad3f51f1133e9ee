#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "analysis/logic.h"

namespace posebake {

// Which quantities a machine's rules are about. A cycle counts as thrash only if one of its rules is about all that the
// others are, and this tells without a solver that most sets of rules have no such one.
class RuleScopes {
 public:
  // `counts` says for each quantity whether it is part of any scope.
  RuleScopes(const Logic& logic, const std::vector<Claim>& rules, const std::vector<bool>& counts);

  // Whether one rule can bound all that these are sure to.
  bool fit_in_one(const std::vector<Claim>& rules) const;

  // Whether that is so for this rule and some other.
  bool has_partner(Claim rule) const;

 private:
  using Scope = std::vector<int>;  // quantities, in order

  // The scopes that rules can have are numbered. For each that a rule is sure to have, those that hold it, in order.
  std::map<Scope, std::vector<int>> holders_;
  std::unordered_map<Claim, const std::vector<int>*> holders_of_;  // nullptr if the rule need bound nothing
  std::vector<int> rules_held_;                                    // by each numbered scope
  bool some_bound_nothing_ = false;
};

}  // namespace posebake
