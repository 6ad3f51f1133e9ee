#include "commands/check/rule_scopes.h"

#include <algorithm>
#include <set>

namespace posebake {
namespace {

// What a rule bounds whichever way it holds.
std::vector<int> certain_scope(const Logic& logic, Claim rule, const std::vector<bool>& counts) {
  std::set<int> quantities;
  std::set<Claim> seen;
  for (std::vector<Claim> open{rule}; !open.empty();) {
    const Claim claim = open.back();
    open.pop_back();
    const Logic::Statement& statement = logic.statement(claim);
    if (statement.quantity >= 0 && counts[statement.quantity]) quantities.insert(statement.quantity);
    if (claim >= 0 && seen.insert(claim).second)
      open.insert(open.end(), statement.parts.begin(), statement.parts.end());
  }
  return {quantities.begin(), quantities.end()};
}

}  // namespace

RuleScopes::RuleScopes(const Logic& logic, const std::vector<Claim>& rules, const std::vector<bool>& counts) {
  std::set<std::set<int>> distinct;
  for (const Claim rule : rules) {
    std::set<int> scope;
    for (const Logic::Statement* comparison : logic.comparisons(rule)) scope.insert(comparison->quantity);
    distinct.insert(std::move(scope));
  }
  std::vector<Scope> possible;
  possible.reserve(distinct.size());
  std::vector<std::vector<int>> by_quantity(counts.size());
  for (const std::set<int>& scope : distinct) {
    for (const int quantity : scope) by_quantity[quantity].push_back(static_cast<int>(possible.size()));
    possible.emplace_back(scope.begin(), scope.end());
  }
  rules_held_.resize(possible.size());
  for (const Claim rule : rules) {
    const Scope own = certain_scope(logic, rule, counts);
    some_bound_nothing_ = some_bound_nothing_ || own.empty();
    holders_of_[rule] = nullptr;
    if (own.empty()) continue;
    std::vector<int>& holders = holders_[own];
    if (holders.empty()) {
      holders = by_quantity[own[0]];
      std::erase_if(holders, [&](int scope) { return !std::ranges::includes(possible[scope], own); });
    }
    holders_of_[rule] = &holders;
    for (const int scope : holders) ++rules_held_[scope];
  }
}

bool RuleScopes::fit_in_one(const std::vector<Claim>& rules) const {
  for (const Claim rule : rules) {
    const std::vector<int>* candidates = holders_of_.at(rule);
    if (candidates == nullptr) continue;
    return std::any_of(candidates->begin(), candidates->end(), [&](int scope) {
      return std::all_of(rules.rbegin(), rules.rend(), [&](Claim other) {
        const std::vector<int>* holders = holders_of_.at(other);
        return holders == nullptr || std::binary_search(holders->begin(), holders->end(), scope);
      });
    });
  }
  return true;
}

bool RuleScopes::has_partner(Claim rule) const {
  const std::vector<int>* holders = holders_of_.at(rule);
  return some_bound_nothing_ ||
         std::any_of(holders->begin(), holders->end(), [&](int scope) { return rules_held_[scope] > 1; });
}

}  // namespace posebake
